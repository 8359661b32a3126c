//! Describes a position and its moves to the network, as lists of facts.
//!
//! The board is turned so that White is always to move.

mod facts;
mod history;
mod moves;
mod scene;

use std::ops::Range;

use shakmaty::{Chess, Move, MoveList, Position};

use self::{facts::Facts, history::History, moves::Outcome, scene::Scene};

pub(crate) struct Features {
    facts: Box<[u16]>,
    position: Range<u16>,
    /// The facts that all the moves of one piece share.
    pieces: Vec<Range<u16>>,
    /// Each move's piece, and its own facts.
    moves: Vec<(u8, Range<u16>)>,
}

impl Features {
    /// The legal moves, and the features that list them in the same order. `recent` has the
    /// moves that led to the position, the latest first.
    pub(crate) fn of(position: &Chess, recent: &[Move]) -> (MoveList, Self) {
        let legal = position.legal_moves();
        let scene = Scene::of(position, recent.first().copied());
        let history = History::of(&scene, recent, position.turn());
        let outcomes: Vec<_> = legal
            .iter()
            .map(|&one| Outcome::of(&scene, position, one))
            .collect();
        let best = outcomes
            .iter()
            .map(|outcome| outcome.gain)
            .max()
            .unwrap_or(0);
        let rivals = outcomes
            .iter()
            .filter(|outcome| outcome.gain == best)
            .count();

        let mut facts = Facts(Vec::with_capacity(2048));
        let whole = facts.group(|facts| {
            scene.describe(position, best, facts);
            history.describe(facts);
        });
        let (mut origins, mut pieces, mut moves) = (Vec::new(), Vec::new(), Vec::new());
        moves.reserve_exact(outcomes.len());
        for outcome in &outcomes {
            let known = origins.iter().position(|&origin| origin == outcome.from);
            let piece = known.unwrap_or_else(|| {
                origins.push(outcome.from);
                pieces.push(facts.group(|facts| {
                    scene.describe_piece(outcome.from, facts);
                    history.describe_piece(outcome.from, facts);
                }));
                pieces.len() - 1
            });
            moves.push((
                piece as u8,
                facts.group(|facts| {
                    outcome.describe(best, rivals, facts);
                    history.describe_move(outcome, facts);
                }),
            ));
        }
        (
            legal,
            Self {
                facts: facts.0[..].into(),
                position: whole,
                pieces,
                moves,
            },
        )
    }

    pub(crate) fn position(&self) -> &[u16] {
        self.slice(&self.position)
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = &[u16]> {
        self.pieces.iter().map(|range| self.slice(range))
    }

    /// For each move, its place in `pieces` and its own facts.
    pub(crate) fn moves(&self) -> impl Iterator<Item = (usize, &[u16])> {
        self.moves
            .iter()
            .map(|(piece, range)| (usize::from(*piece), self.slice(range)))
    }

    /// The same position with only the moves at these places, in this order.
    #[cfg(feature = "lab")]
    pub(crate) fn with_only(&self, places: &[usize]) -> Self {
        let mut facts = Facts(Vec::with_capacity(self.facts.len()));
        let mut copy = |range| facts.group(|facts| facts.0.extend(self.slice(range)));
        let position = copy(&self.position);
        let (mut kept, mut pieces) = (Vec::new(), Vec::new());
        let mut moves = Vec::with_capacity(places.len());
        for &place in places {
            let (piece, range) = &self.moves[place];
            if !kept.contains(piece) {
                kept.push(*piece);
                pieces.push(copy(&self.pieces[usize::from(*piece)]));
            }
            let renumbered = kept.iter().take_while(|&other| other != piece).count();
            moves.push((renumbered as u8, copy(range)));
        }
        Self {
            facts: facts.0[..].into(),
            position,
            pieces,
            moves,
        }
    }

    fn slice(&self, range: &Range<u16>) -> &[u16] {
        &self.facts[range.start.into()..range.end.into()]
    }
}
