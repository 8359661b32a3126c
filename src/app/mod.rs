//! Sets the parts up, and runs tasks on them. The command line and the daemon only translate to and from these.

pub(crate) mod analyse;

pub(crate) mod audit;
pub(crate) mod batch;
pub(crate) mod board;
pub(crate) mod compare;
#[cfg(feature = "server")]
pub(crate) mod drafts;
pub(crate) mod drill;
pub(crate) mod edits;
mod exports;
pub(crate) mod find;
#[cfg(feature = "cli")]
pub(crate) mod install;
#[cfg(feature = "server")]
pub(crate) mod looks;
pub(crate) mod opponent;
mod options;
pub(crate) mod players;
pub(crate) mod prepare;
pub(crate) mod repertoire;
pub(crate) mod review;
pub(crate) mod save;
#[cfg(feature = "cli")]
pub(crate) mod seed;
pub(crate) mod sources;
mod stored;
pub(crate) mod study;
pub(crate) mod task;
mod workbench;

pub use self::options::Options;
pub(crate) use self::workbench::Workbench;
