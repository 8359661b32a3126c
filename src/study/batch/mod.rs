//! The positions of many records.

mod options;
mod path;
mod plan;
mod shard;
mod steps;

pub(crate) use self::{
    options::PlanOptions,
    path::{variation_moves, variation_path},
    plan::{Plan, PlannedPosition, Planner},
    shard::Shard,
    steps::{PendingRecord, Step, analyse},
};
