//! Syzygy endgame tables: the exact result of a position with few men, with any engine.

mod evaluator;
mod files;
mod handles;
mod prober;
mod setup;

pub(crate) use self::{evaluator::WithTables, setup::find};
