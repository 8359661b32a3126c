//! The positions that a study has analysed, joined by their moves, each with its chance and its cost.
//! `find`, `prepare`, `audit` and the forecast all add to one of these and walk it.

mod node;
mod positions;
mod soundness;

pub(super) use self::{
    node::{Edge, Node},
    positions::Graph,
    soundness::is_safe,
};
