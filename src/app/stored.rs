//! Moves and verdicts as sidecars and the library hold them. A change takes a new version of both formats.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Move, Position, uci::UciMove};

use crate::{
    analysis::Verdict,
    chess::score::{Eval, Outcome, Score},
    metric::classify::Class,
    motif::{Evidence, Reason},
};

/// Its moves are in UCI, and its score is from the mover's view.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct StoredVerdict {
    pub uci: String,
    pub score: Eval,
    pub loss: f64,
    pub class: Class,
    pub depth: u8,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub bound: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<Outcome>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub too_slow: bool,
    /// With spaces between its moves.
    pub line: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Reason>,
}

impl StoredVerdict {
    pub(super) fn new(verdict: &Verdict) -> Self {
        Self {
            uci: write_move(verdict.legal),
            score: verdict.score.eval(),
            loss: verdict.loss,
            class: verdict.class,
            depth: verdict.depth,
            bound: verdict.is_bound,
            table: verdict.table,
            too_slow: verdict.is_too_slow,
            line: write_line(&verdict.line),
            why: verdict.why.clone(),
        }
    }

    pub(super) fn restore(self, position: &Chess) -> Option<Verdict> {
        let mut position = position.clone();
        let mut play = |uci: &str| {
            let legal = read_move(&position, uci)?;
            position.play_unchecked(legal);
            Some(legal)
        };
        let legal = play(&self.uci)?;
        let line: Option<_> = self.line.split_whitespace().map(play).collect();
        Some(Verdict {
            legal,
            score: Score::new(self.score),
            loss: self.loss,
            class: self.class,
            depth: self.depth,
            is_bound: self.bound,
            table: self.table,
            is_too_slow: self.too_slow,
            line: line?,
            why: self.why,
            evidence: Evidence::default(),
            better: None,
        })
    }
}

/// Castling is written as the king taking its rook, which is never ambiguous.
pub(super) fn write_move(legal: Move) -> String {
    UciMove::from_chess960(legal).to_string()
}

pub(super) fn read_move(position: &Chess, uci: &str) -> Option<Move> {
    uci.parse::<UciMove>().ok()?.to_move(position).ok()
}

pub(super) fn write_line(moves: &[Move]) -> String {
    let words: Vec<String> = moves.iter().copied().map(write_move).collect();
    words.join(" ")
}

/// As far as it is legal.
pub(super) fn read_line<'a>(start: &Chess, line: &'a str) -> impl Iterator<Item = Move> + use<'a> {
    let mut position = start.clone();
    line.split_whitespace().map_while(move |uci| {
        let legal = read_move(&position, uci)?;
        position.play_unchecked(legal);
        Some(legal)
    })
}
