//! Tells whose lines these are from their shape. A repertoire has one move for its owner and several
//! for the opponent, and its lines end with the owner's move.

use std::collections::HashMap;

use shakmaty::{Move, Position, zobrist::Zobrist64};

use super::{
    chapter::{self, side_named},
    moves::{self, Mark},
};
use crate::chess::{
    pgn::Game,
    side::{BySide, Side},
    state::hash,
};

/// With so many alternatives, all for one side, a chapter needs no title to show whose it is.
const PLAIN_ALTERNATIVES: usize = 3;

#[derive(Default)]
pub(super) struct Shape {
    /// Each side's moves beyond the first in a position.
    alternatives: BySide<usize>,
    /// The lines that end with each side's move.
    endings: BySide<usize>,
}

impl Shape {
    pub(super) fn of<'a>(games: impl IntoIterator<Item = &'a Game>) -> Self {
        let mut shape = Self::default();
        let mut seen: HashMap<Zobrist64, Vec<Move>> = HashMap::new();
        for game in games {
            moves::follow(game, (), |occurrence, ()| {
                // It may be our warning or their trap, so it says nothing.
                if !occurrence.is_main_line && Mark::of(occurrence.node) != Mark::None {
                    return None;
                }
                let mover = occurrence.position.turn().into();
                let moves = seen.entry(hash(occurrence.position)).or_default();
                if !moves.contains(&occurrence.played) {
                    *shape.alternatives.get_mut(mover) += usize::from(!moves.is_empty());
                    moves.push(occurrence.played);
                }
                *shape.endings.get_mut(mover) += usize::from(occurrence.ends_its_line);
                Some(())
            });
        }
        shape
    }

    pub(super) fn owner(&self) -> Option<Side> {
        let by_alternatives = far_ahead(self.alternatives).map(Side::other);
        by_alternatives.or(far_ahead(self.endings))
    }

    fn has_nothing_against(&self, side: Side) -> bool {
        *self.alternatives.get(side) == 0 && *self.endings.get(side.other()) == 0
    }
}

/// The side that has more than twice as many.
fn far_ahead(counts: BySide<usize>) -> Option<Side> {
    (Side::BOTH.into_iter()).find(|&side| *counts.get(side) > 2 * counts.get(side.other()))
}

/// The side that a title such as "Black: Caro-Kann" names, if the moves agree. It takes both, since
/// a repertoire for White may well have a chapter called "Options for Black".
pub(super) fn named_in_title(game: &Game) -> Option<Side> {
    let side = side_named(chapter::title(game)?, &["_"])?;
    Shape::of([game]).has_nothing_against(side).then_some(side)
}

/// The owner of a chapter whose moves leave no doubt.
pub(super) fn plain_from_moves(game: &Game) -> Option<Side> {
    let shape = Shape::of([game]);
    (Side::BOTH.into_iter()).find(|&side| {
        shape.has_nothing_against(side)
            && *shape.alternatives.get(side.other()) >= PLAIN_ALTERNATIVES
    })
}
