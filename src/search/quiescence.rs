//! Plays out the captures at the end of a line, so that only quiet positions are judged.

use shakmaty::{Chess, Move, MoveList, Position, Rank, Role, attacks::attacks};

use super::{
    exchange::immediate_gain,
    node::{Node, PackedMove},
    ordering::{Arrival, Picker, is_quiet},
    searcher::Searcher,
    value::{DRAW, MAX_PLY, is_loss, mated_at},
};

/// A capture is passed over if its victim and this much more would still not reach alpha.
const HOPE: i32 = 200;
/// Further than this beyond the main search, only recaptures are tried.
const FREE_PLIES: u32 = 6;

impl Searcher<'_> {
    pub(super) fn quiesce(&mut self, node: &Node, alpha: i32, beta: i32, ply: usize) -> i32 {
        self.captures(node, alpha, beta, ply, 0)
    }

    fn captures(&mut self, node: &Node, mut alpha: i32, beta: i32, ply: usize, beyond: u32) -> i32 {
        self.enter(node, ply);
        if self.is_aborted || ply >= MAX_PLY || self.is_drawn(node, ply) {
            return DRAW;
        }
        // The table is left alone here: fetching an entry takes nearly as long as evaluating.
        let position = &node.position;
        let standing = if node.in_check {
            mated_at(ply)
        } else {
            self.evaluate(node)
        };
        if standing >= beta {
            return standing;
        }
        let mut moves = MoveList::new();
        if has_only_plain_captures(node) {
            add_plain_captures(position, &mut moves);
        } else {
            moves = position.legal_moves();
            if moves.is_empty() && !node.in_check {
                return DRAW;
            }
            moves.retain(|one| node.in_check || is_worth_playing_out(*one));
        }
        let context = self.context(node, ply);
        let free_plies = if node.is_full_of_queens() {
            1
        } else {
            FREE_PLIES
        };
        if beyond >= free_plies && !node.in_check {
            moves.retain(|one| context.recent[0].is_on(one.to()));
        }
        if moves.is_empty() {
            return standing;
        }
        let mut picker = Picker::new(&mut moves, PackedMove::NONE);
        let mut best = standing;
        while let Some(candidate) = picker.next(position, self.history, &context) {
            // One way out of check is enough to show that it is not mate.
            if !is_loss(best) && (is_quiet(candidate) || picker.has_reached_bad_captures()) {
                break;
            }
            alpha = alpha.max(best);
            let child = node.after(candidate);
            let hope = standing + immediate_gain(candidate) + HOPE;
            if hope <= alpha && !node.in_check && !child.in_check {
                best = best.max(hope);
                continue;
            }
            self.frames[ply].played = Arrival::new(context.mover, candidate);
            best = best.max(-self.captures(&child, -beta, -alpha, ply + 1, beyond + 1));
            if best >= beta || self.is_aborted {
                break;
            }
        }
        best
    }
}

fn is_worth_playing_out(legal: Move) -> bool {
    legal
        .promotion()
        .map_or(legal.is_capture(), |role| role == Role::Queen)
}

/// No check, promotion or en passant is to be thought of, and stalemate is unlikely.
fn has_only_plain_captures(node: &Node) -> bool {
    let position = &node.position;
    !node.in_check
        && node.mover_has_pieces()
        && position.maybe_ep_square().is_none()
        && (position.our(Role::Pawn) & position.turn().relative_rank(Rank::Seventh)).is_empty()
}

/// Several times quicker than sifting the captures from all the legal moves.
fn add_plain_captures(position: &Chess, moves: &mut MoveList) {
    let board = position.board();
    let turn = position.turn();
    let Some(king) = board.king_of(turn) else {
        return;
    };
    for role in Role::ALL {
        for from in position.our(role) {
            for to in attacks(from, role.of(turn), board.occupied()) & position.them() {
                let king = if role == Role::King { to } else { king };
                if board
                    .attacks_to(king, !turn, board.occupied().without(from))
                    .without(to)
                    .is_empty()
                {
                    moves.push(Move::Normal {
                        role,
                        from,
                        capture: board.role_at(to),
                        to,
                        promotion: None,
                    });
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;
    use crate::chess::random_games;

    proptest! {
        #![proptest_config(random_games::seeded(100))]

        #[test]
        fn the_plain_captures_are_the_legal_ones(line in random_games::lines(150)) {
            let nodes = line.steps().into_iter().map(|(state, _)| Node::new(state.position().clone()));
            for node in nodes.filter(has_only_plain_captures) {
                let mut found = MoveList::new();
                add_plain_captures(&node.position, &mut found);
                let legal = node.position.legal_moves().into_iter().filter(|&one| is_worth_playing_out(one));
                prop_assert_eq!(HashSet::<Move>::from_iter(found), legal.collect());
            }
        }
    }
}
