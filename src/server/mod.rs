//! The daemon: thin handlers over the tasks that the command line runs.

mod access;
mod admission;
mod analysis;
mod answers;
mod board;
mod body;
mod connection;
mod drills;
mod edits;
mod engines;
mod error;
mod games;
mod guard;
mod install;
mod jobs;
mod kept_edits;
mod limits;
mod listener;
mod metrics;
mod named_files;
mod openapi;
mod page;
mod parse;
mod players;
mod query;
mod registry;
mod repertoires;
mod routes;
mod sources;
mod state;
mod uploads;
mod verdicts;
mod work;

pub(crate) use self::{access::Access, limits::Limits, listener::Server};
