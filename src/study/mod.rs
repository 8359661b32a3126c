//! Work on many positions.

pub(crate) mod audit;
pub(crate) mod batch;
pub(crate) mod compare;
pub(crate) mod departures;
pub(crate) mod drill;
pub(crate) mod explorer;
pub(crate) mod find;
pub(crate) mod forecast;
mod graph;
pub(crate) mod hardest;
pub(crate) mod line;
pub(crate) mod overview;
pub(crate) mod prepare;
pub(crate) mod ratings;
pub(crate) mod repertoire;
pub(crate) mod review;
pub(crate) mod sparring;
