//! What a drill asks, and what it says of an answer.

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Move};

use crate::{analysis::Verdict, chess::line::Line};

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum QuestionKind {
    Puzzle,
    Repertoire,
    /// The opponent has made a tempting mistake that the file does not have.
    Punishment,
}

#[derive(Debug, Clone)]
pub(crate) struct Question {
    /// Counts the questions of one drill, from 1.
    pub number: usize,
    pub kind: QuestionKind,
    /// A puzzle's name, and the words that set it.
    pub title: String,
    pub introduction: String,
    /// It ends where the player is to move.
    pub line: Line,
    /// It is the first of its line.
    pub is_first: bool,
    /// It was missed a moment ago, and is asked again on its own.
    pub is_retry: bool,
    /// The opponent's last move was bad.
    pub follows_a_mistake: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Grade {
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
    pub grade: Grade,
    pub kind: QuestionKind,
    /// Before the move.
    pub position: Chess,
    pub played: Move,
    pub solution: Move,
    /// The puzzle has more moves to ask for, so no line may be shown yet.
    pub puzzle_goes_on: bool,
    /// What the file says of the move. A puzzle's comments all come at its end.
    pub comment: String,
    pub verdict: Option<Verdict>,
}

/// The questions of one run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct AnswerCounts {
    /// At the first try.
    pub right: usize,
    pub missed: usize,
}

/// How far a drill has come. The library stores it.
#[cfg(feature = "server")]
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bookmark {
    pub(super) asked: usize,
    pub(super) answers: AnswerCounts,
    pub(super) open: Option<(super::Card, super::schedule::Recall)>,
}

/// Where a player is with a file.
pub(crate) struct DrillSummary {
    /// So many of its moves are new or due.
    pub due: usize,
    pub moves: usize,
    /// So many more are due, and wait for the next sitting.
    pub later: usize,
    pub answers: AnswerCounts,
    /// Seconds until the first move that has been seen is due.
    pub wait: Option<i64>,
}

impl Grade {
    pub(crate) fn ends_the_question(self) -> bool {
        !matches!(self, Self::NotInRepertoire | Self::Wrong)
    }
}
