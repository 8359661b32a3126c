//! A position with its hash key, and a move in 16 bits.

use shakmaty::{
    Bitboard, ByRole, CastlingSide, Chess, Move, Piece, Position, Role, Square,
    attacks::attacks,
    zobrist::{Zobrist64, ZobristValue},
};

use crate::chess::line::Line;

/// An odd number whose multiples spread well over the high bits.
pub(super) const SCRAMBLER: u64 = 0x9E37_79B9_7F4A_7C15;

/// From, to and promotion. Castling goes to the rook's square, so no two legal moves are alike.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct PackedMove(u16);

impl PackedMove {
    pub(super) const NONE: Self = Self(0);

    pub(super) fn new(legal: Move) -> Self {
        let from = legal.from().map_or(0, |square| square as u16);
        Self(
            from | (legal.to() as u16) << 6 | legal.promotion().map_or(0, |role| role as u16) << 12,
        )
    }

    /// Both squares as one number below 4096.
    pub(super) fn squares(self) -> usize {
        usize::from(self.0 & 0xFFF)
    }

    pub(super) fn unpack(self, position: &Chess) -> Option<Move> {
        position
            .legal_moves()
            .into_iter()
            .find(|&legal| Self::new(legal) == self)
    }
}

#[derive(Clone)]
pub(super) struct Node {
    pub position: Chess,
    /// Equal for positions that are the same under the repetition rule.
    pub key: u64,
    pub in_check: bool,
    men_key: u64,
}

impl Node {
    pub(super) fn new(position: Chess) -> Self {
        let men = position.board().iter();
        let men_key = men.fold(0, |key, (square, piece)| key ^ key_of(piece, square));
        Self::with_men_key(position, men_key)
    }

    fn with_men_key(position: Chess, men_key: u64) -> Self {
        let rights = position.castles().castling_rights().0;
        let mut key = men_key ^ (rights ^ rights >> 48).wrapping_mul(SCRAMBLER);
        if position.turn().is_white() {
            key ^= Zobrist64::zobrist_for_white_turn().0;
        }
        if let Some(square) = position
            .maybe_ep_square()
            .and_then(|_| position.legal_ep_square())
        {
            key ^= Zobrist64::zobrist_for_en_passant_file(square.file()).0;
        }
        Self {
            in_check: position.is_check(),
            position,
            key,
            men_key,
        }
    }

    pub(super) fn after(&self, legal: Move) -> Self {
        let mut position = self.position.clone();
        position.play_unchecked(legal);
        Self::with_men_key(position, self.men_key ^ self.change_of_men(legal))
    }

    fn change_of_men(&self, legal: Move) -> u64 {
        let us = self.position.turn();
        match legal {
            Move::Normal {
                role,
                from,
                capture,
                to,
                promotion,
            } => {
                key_of(role.of(us), from)
                    ^ key_of(promotion.unwrap_or(role).of(us), to)
                    ^ capture.map_or(0, |victim| key_of(victim.of(!us), to))
            }
            Move::EnPassant { from, to } => {
                let passed = Square::from_coords(to.file(), from.rank());
                key_of(us.pawn(), from) ^ key_of(us.pawn(), to) ^ key_of((!us).pawn(), passed)
            }
            Move::Castle { king, rook } => {
                let side = CastlingSide::from_queen_side(rook < king);
                let kings = key_of(us.king(), king) ^ key_of(us.king(), side.king_to(us));
                kings ^ key_of(us.rook(), rook) ^ key_of(us.rook(), side.rook_to(us))
            }
            Move::Put { role, to } => key_of(role.of(us), to),
        }
    }

    /// The position with the other side to move, if that is possible.
    pub(super) fn after_passing(&self) -> Option<Self> {
        Some(Self::with_men_key(
            self.position.clone().swap_turn().ok()?,
            self.men_key,
        ))
    }

    /// Where a man of each role would attack the king of the side that waits.
    pub(super) fn checking_squares(&self) -> ByRole<Bitboard> {
        let board = self.position.board();
        let them = !self.position.turn();
        let from = |king, role: Role| attacks(king, role.of(them), board.occupied());
        ByRole::new_with(|role| {
            board
                .king_of(them)
                .map_or(Bitboard::EMPTY, |king| from(king, role))
        })
    }

    /// Nearly every move then captures or checks, and to follow them all would take for ever.
    pub(super) fn is_full_of_queens(&self) -> bool {
        self.position.board().queens().count() > 4
    }

    /// Without pieces, the side to move may well be in zugzwang.
    pub(super) fn mover_has_pieces(&self) -> bool {
        let board = self.position.board();
        (self.position.us() & !board.pawns() & !board.kings()).any()
    }
}

fn key_of(piece: Piece, square: Square) -> u64 {
    Zobrist64::zobrist_for_piece(square, piece).0
}

/// A position to search, with the keys of the earlier ones that it could repeat.
#[derive(Clone)]
pub(super) struct Root {
    pub node: Node,
    pub earlier: Vec<u64>,
}

impl Root {
    pub(super) fn new(position: Chess) -> Self {
        Self {
            node: Node::new(position),
            earlier: Vec::new(),
        }
    }

    pub(super) fn of(line: &Line) -> Self {
        let mut root = Self::new(line.start().clone());
        line.moves().iter().for_each(|&played| root.play(played));
        root
    }

    fn play(&mut self, legal: Move) {
        self.earlier.push(self.node.key);
        if legal.is_zeroing() {
            self.earlier.clear();
        }
        self.node = self.node.after(legal);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::random_games;

    proptest! {
        #![proptest_config(random_games::seeded(100))]

        #[test]
        fn keys_and_packed_moves_stay_true_through_a_game(line in random_games::lines(150)) {
            let steps = line.steps();
            let mut node = Node::new(steps[0].0.position().clone());
            for (state, played) in steps {
                prop_assert_eq!(node.key, Node::new(state.position().clone()).key);
                if let Some(played) = played {
                    prop_assert_eq!(PackedMove::new(played).unpack(&node.position), Some(played));
                    node = node.after(played);
                }
            }
        }
    }
}
