//! Long work: the routes under `/v1/jobs`.

mod batch;
mod ending;
pub(super) mod job;
pub(super) mod keeping;
pub(super) mod query;
pub(super) mod result;
pub(super) mod routes;
mod study;
