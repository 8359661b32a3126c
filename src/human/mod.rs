//! Which move a person plays: a small network, trained on rated games, that needs no engine.

pub(crate) mod book;
pub(crate) mod candidate;
pub(crate) mod correction;
pub(crate) mod embedded;
pub(crate) mod errors;
pub(crate) mod fault;
pub(crate) mod features;
pub(crate) mod layers;
pub(crate) mod model;
pub(crate) mod network;
pub(crate) mod odds;
pub(crate) mod openings;
pub(crate) mod player;
pub(crate) mod prior;
pub(crate) mod scale;
mod survey;
pub(crate) mod tables;
pub(crate) mod tactics;

pub(crate) use player::{COVERED_RATINGS, Player};

#[cfg(test)]
mod tests;
