//! Every bound on what clients can ask. docs/daemon.md states them.

use std::time::Duration;

pub(super) const BODY_BYTES: usize = 1 << 20;
pub(super) const LINE_PLIES: usize = 600;
/// With the pipes and the cache, this stays under the usual limit of 1024 open files.
pub(super) const CONNECTIONS: usize = 700;

pub(super) const RUNNING_JOBS: usize = 8;
/// A refused record counts as one.
pub(super) const JOB_POSITIONS: usize = 10_000;
/// Every position repeats its record's fields, so their size is bounded too.
pub(super) const JOB_BYTES: usize = 64 << 20;
pub(super) const KEPT_JOBS: usize = 64;
pub(super) const KEPT_JOB_BYTES: usize = 128 << 20;
pub(super) const KEPT_ANSWER_BYTES: usize = 16 << 20;

/// For a request's head, which also ends an idle connection; for its body; and for a stalled answer.
pub(super) const SLOW_CLIENT: Duration = Duration::from_secs(10);
pub(super) const DRAIN: Duration = Duration::from_secs(30);

/// The limits that flags set.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    pub depth: u8,
    /// Analysis requests in hand at once.
    pub requests: usize,
}
