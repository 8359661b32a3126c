//! Practice: puzzles and repertoires as questions, which come back when they are due.

mod deck;
mod question;
mod schedule;
mod session;
#[cfg(test)]
mod tests;

pub(crate) use self::{
    deck::Deck,
    question::{AnswerCounts, DrillSummary, Feedback, Grade, Question, QuestionKind},
    schedule::{Attempt, Card, Memory, Schedule},
    session::Drill,
};
