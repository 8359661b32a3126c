//! Shallow searches that a reason may rest on, beside the engine's two lines. `analysis` makes them.

use shakmaty::{Chess, Move, zobrist::Zobrist64};

use crate::chess::{
    pgn,
    score::{Mover, Score},
    state::hash,
};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Evidence(Vec<Probe>);

/// One search. The score is that of the side to move.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Probe {
    key: Zobrist64,
    pub score: Score<Mover>,
    pub line: Vec<Move>,
}

impl Evidence {
    pub(crate) fn add(&mut self, position: &Chess, score: Score<Mover>, line: Vec<Move>) {
        let key = hash(position);
        self.0.push(Probe { key, score, line });
    }

    pub(super) fn on(&self, position: &Chess) -> Option<&Probe> {
        let key = hash(position);
        self.0.iter().find(|probe| probe.key == key)
    }
}

/// The position if the side to move could pass, whose search shows the threat. None can in check.
pub(super) fn passed(position: &Chess) -> Option<Chess> {
    pgn::after(position, None)
}
