//! Scores one position at one limit, whatever goes wrong.

pub(crate) mod check;
pub(crate) mod config;
pub(crate) mod discover;
mod dispatch;
pub(crate) mod evaluator;
mod info;
pub(crate) mod policy;
pub(crate) mod pool;
mod process;
mod queue;
mod session;
pub(crate) mod spec;
mod transcript;
mod uci;
mod worker;
