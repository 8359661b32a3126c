//! What the network is told: each man with its square and its traits, as seen from where a king
//! stands. The engine and the trainer share this file.

use shakmaty::{Bitboard, Color};

use super::{
    men::Men,
    traits::{TRAITS, Traits, traits},
};

/// Two sides, six roles and 64 squares.
pub(crate) const PLACEMENTS: usize = 2 * 6 * 64;
/// Each has a row of weights for every placement.
pub(crate) const ZONES: usize = 6;
/// So has each trait, after the zones.
pub(crate) const ROWS: usize = (ZONES + TRAITS) * PLACEMENTS;
/// A zone on either wing, for either side.
pub(super) const VIEWS: usize = ZONES * 2 * 2;
/// The later layers have a copy for each, by the number of men.
pub(crate) const STAGES: usize = 4;

/// The default is an empty board.
#[derive(Clone, Copy, Default)]
pub(crate) struct Inputs {
    men: Men,
    traits: Traits,
}

impl Inputs {
    #[inline(always)]
    pub(crate) fn of(men: Men) -> Self {
        let traits = traits(men);
        Self { men, traits }
    }

    #[inline(always)]
    pub(crate) fn stage(&self) -> usize {
        (self.men.occupied().count_ones() as usize - 1).min(31) * STAGES / 32
    }
}

/// The board turned and mirrored so that a side's king is at the bottom right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct View {
    zone: usize,
    is_blacks: bool,
    is_mirrored: bool,
}

/// The rows of the first layer to add, and to take away.
#[derive(Default)]
pub(crate) struct Changes {
    pub added: Vec<u16>,
    pub removed: Vec<u16>,
}

impl View {
    #[inline(always)]
    pub(crate) fn of(men: Men, side: Color) -> Self {
        let king = u32::from(men.king(side));
        let (file, rank) = (king % 8, (king / 8) ^ side.fold_wb(0, 7));
        Self {
            is_blacks: side.is_black(),
            is_mirrored: file < 4,
            zone: match rank {
                0 => (file.max(7 - file) as usize - 4).min(2),
                1 => 3,
                2 | 3 => 4,
                _ => 5,
            },
        }
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.zone * 4 + usize::from(self.is_blacks) * 2 + usize::from(self.is_mirrored)
    }

    #[inline(always)]
    fn placement(self, men: Men, square: usize) -> usize {
        let (role, is_blacks) = men.on(square);
        let is_theirs = is_blacks ^ usize::from(self.is_blacks);
        let seen =
            square ^ (56 * usize::from(self.is_blacks)) ^ (7 * usize::from(self.is_mirrored));
        (is_theirs * 6 + role) * 64 + seen
    }

    #[inline(always)]
    pub(crate) fn compare(self, before: &Inputs, after: &Inputs, changes: &mut Changes) {
        self.list_new(before, after, &mut changes.added);
        self.list_new(after, before, &mut changes.removed);
    }

    /// The rows that `after` has and `before` has not.
    #[inline(always)]
    fn list_new(self, before: &Inputs, after: &Inputs, rows: &mut Vec<u16>) {
        rows.clear();
        let moved = before.men.unlike(after.men);
        let mut list = |block: usize, squares: u64| {
            for square in Bitboard(squares) {
                rows.push((block * PLACEMENTS + self.placement(after.men, square.into())) as u16);
            }
        };
        list(self.zone, moved & after.men.occupied());
        let new = |at: usize| after.traits[at] & (moved | !before.traits[at]);
        // Most traits stay as they were, and one branch for each would be hard to predict.
        let changed = (0..TRAITS).fold(0, |any, at| any | u64::from(new(at) != 0) << at);
        for at in Bitboard(changed).into_iter().map(usize::from) {
            list(ZONES + at, new(at));
        }
    }
}
