//! Sets the parts up, and runs tasks on them. The command line and the daemon only translate to and from these.

pub(crate) mod analyse;

pub(crate) mod audit;
pub(crate) mod batch;
pub(crate) mod board;
pub(crate) mod compare;
pub(crate) mod drill;
mod exports;
pub(crate) mod find;
pub(crate) mod opponent;
mod options;
pub(crate) mod prepare;
pub(crate) mod repertoire;
pub(crate) mod review;
pub(crate) mod save;
#[cfg(feature = "cli")]
pub(crate) mod seed;
pub(crate) mod sources;
pub(crate) mod study;
pub(crate) mod task;
mod workbench;

pub use self::options::Options;
pub(crate) use self::workbench::Workbench;
