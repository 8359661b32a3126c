//! A whole game, between any two of people, simple players and engines.

mod human;
pub(crate) mod load;
pub(crate) mod player;
pub(crate) mod record;
pub(crate) mod session;
