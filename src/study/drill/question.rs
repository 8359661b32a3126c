//! What a drill asks, and what it says of an answer.

use serde::Serialize;
use shakmaty::{Chess, Move};

use crate::{analysis::Verdict, chess::line::Line};

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Puzzle,
    Repertoire,
    /// The opponent has made a tempting mistake that the file does not have.
    Punishment,
}

#[derive(Debug, Clone)]
pub(crate) struct Question {
    pub kind: Kind,
    /// A puzzle's name, and the words that set it.
    pub title: String,
    pub introduction: String,
    /// It ends where the player is to move.
    pub line: Line,
    /// It is the first of its line.
    pub is_first: bool,
    /// The opponent's last move was bad.
    pub follows_a_mistake: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Right,
    /// It is not the solution, and solves the problem all the same.
    AlsoGood,
    /// It is good, and the repertoire has another move. The question stands.
    NotInRepertoire,
    /// The question stands.
    Wrong,
    /// The player gave up.
    Shown,
}

#[derive(Debug, Clone)]
pub(crate) struct Feedback {
    pub outcome: Outcome,
    /// Before the move.
    pub position: Chess,
    pub played: Move,
    pub solution: Move,
    /// What the file says of the move.
    pub comment: String,
    pub verdict: Option<Verdict>,
}

/// The questions of one run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct Tally {
    /// At the first try, and without help.
    pub right: usize,
    pub missed: usize,
}

impl Outcome {
    pub(crate) fn ends_the_question(self) -> bool {
        !matches!(self, Self::NotInRepertoire | Self::Wrong)
    }
}
