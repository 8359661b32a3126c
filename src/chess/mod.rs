//! Turns what people type into checked chess values.

pub(crate) mod continuation;
pub(crate) mod diagram;
pub(crate) mod dialect;
pub(crate) mod epd;
pub(crate) mod fen;
pub(crate) mod language;
pub(crate) mod line;
pub(crate) mod notation;
pub(crate) mod openings;
pub(crate) mod pgn;
#[cfg(test)]
pub(crate) mod random_games;
pub(crate) mod repertoire;
pub(crate) mod score;
pub(crate) mod side;
pub(crate) mod state;
pub(crate) mod time_control;
pub(crate) mod tree;
pub(crate) mod typed;
mod url;
