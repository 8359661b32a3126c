//! What `find` reports. Serialised, it is the documented JSON.

use serde::Serialize;

use crate::{
    analysis::reports::{PositionReport, Side, Trap},
    chess::{score::Eval, state::Status},
    engine::evaluator::Work,
};

#[derive(Debug, Serialize)]
pub(crate) struct FindReport {
    pub schema: u32,
    pub side: Side,
    pub max_loss: f64,
    /// Of the position after the given moves.
    pub status: Status,
    pub complete: bool,
    pub lines: Vec<FoundLine>,
    pub work: Work,
}

#[derive(Debug, Serialize)]
pub(crate) struct FoundLine {
    pub san: Vec<String>,
    pub uci: Vec<String>,
    /// At its end.
    pub eval: Option<Eval>,
    /// What our moves give up together, in pawns.
    pub loss: f64,
    pub burden: Burden,
    /// The hardest of `traps`.
    pub critical: Option<Moment>,
    pub traps: Vec<Moment>,
    pub positions: Vec<PositionReport>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Burden {
    pub ours: f64,
    pub theirs: f64,
}

/// A position in which the opponent has something to find.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Moment {
    /// An index into `positions`.
    pub ply: usize,
    pub fen: String,
    pub burden: f64,
    pub mistake: Option<Trap>,
}
