//! Scores one position at one limit, whatever goes wrong.

pub(crate) mod check;
pub(crate) mod config;
pub(crate) mod cores;
mod dialogue;
pub(crate) mod discover;
mod dispatch;
pub(crate) mod evaluator;
mod group;
pub(crate) mod info;
mod lc0;
mod order;
pub(crate) mod policy;
pub(crate) mod pool;
mod process;
mod queue;
pub(crate) mod repetition;
pub(crate) mod scale;
mod schedule;
pub(crate) mod spec;
pub(crate) mod stockfish;
mod transcript;
mod uci;
mod worker;
