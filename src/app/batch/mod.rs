//! The task of analysing many records: its inputs, its output and its sidecar.

mod destination;
mod files;
mod inputs;
mod lock;
mod merge;
mod paths;
#[cfg(feature = "server")]
mod recording;
mod results;
mod sidecar;
mod tally;
mod task;

pub(crate) use self::{
    destination::{Destination, Screen},
    files::FileBatch,
    merge::merge,
    results::OutputError,
    task::Ending,
};
#[cfg(feature = "server")]
pub(crate) use self::{
    recording::Recording,
    task::{Batch, Sink},
};
