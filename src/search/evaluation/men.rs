//! A board in four bits a square, which is quick to compare and small to store.

use shakmaty::{Board, Color, Square};

/// Three bits for the role, and one for being Black's.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Men(pub [u64; 4]);

impl Men {
    #[inline(always)]
    pub(crate) fn of(board: &Board) -> Self {
        Self([
            (board.pawns() | board.bishops() | board.queens()).0,
            (board.knights() | board.bishops() | board.kings()).0,
            (board.rooks() | board.queens() | board.kings()).0,
            board.black().0,
        ])
    }

    #[inline(always)]
    pub(super) fn occupied(self) -> u64 {
        self.0[0] | self.0[1] | self.0[2]
    }

    #[inline(always)]
    pub(super) fn side(self, side: Color) -> u64 {
        side.fold_wb(self.occupied() & !self.0[3], self.0[3])
    }

    /// From the pawns to the kings.
    #[inline(always)]
    pub(super) fn roles(self) -> [u64; 6] {
        let [first, second, third, _] = self.0;
        [
            first & !second & !third,
            second & !first & !third,
            first & second,
            third & !first & !second,
            first & third,
            second & third,
        ]
    }

    #[inline(always)]
    pub(super) fn king(self, side: Color) -> Square {
        Square::new((self.roles()[5] & self.side(side)).trailing_zeros() % 64)
    }

    /// The role on a square, counted from 0, and 1 if the man is Black's.
    #[inline(always)]
    pub(super) fn on(self, square: usize) -> (usize, usize) {
        let bit = |plane: usize| (self.0[plane] >> square) as usize & 1;
        (bit(0) + 2 * bit(1) + 4 * bit(2) - 1, bit(3))
    }

    /// The squares on which two boards differ.
    #[inline(always)]
    pub(super) fn unlike(self, other: Self) -> u64 {
        (0..4).fold(0, |any, plane| any | (self.0[plane] ^ other.0[plane]))
    }
}
