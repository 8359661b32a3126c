//! How sharp is a chess position? Every legal move is scored by a UCI engine, and sharpness is
//! the share of bad moves among the ok and the bad. Start at [`Analyser`].

// Much that the command line and the daemon use is of no use to the library alone.
#![cfg_attr(not(feature = "server"), allow(dead_code, unused_imports))]

mod analysis;
mod app;
mod cache;
mod chess;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod error;
#[cfg(feature = "cli")]
mod gui;
mod human;
mod input;
#[cfg(feature = "lab")]
mod lab;
mod library;
mod metric;
mod motif;
mod note;
#[cfg(feature = "cli")]
mod play;
#[cfg(feature = "cli")]
mod queens;
mod report;
#[cfg(feature = "cli")]
mod retro;
mod search;
#[cfg(feature = "server")]
mod server;
mod study;
mod tables;
mod text;

pub use analysis::Analyser;
pub use app::Options;
pub use chess::{
    line::Line,
    score::{Eval, Outcome},
    state::Status,
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
pub use engine::evaluator::Work;
pub use error::Error;
#[cfg(feature = "lab")]
#[doc(hidden)]
pub use lab::run_lab;
pub use metric::classify::{Class, Counts, Flag, Scale};
pub use report::{
    line::LineReport,
    position::{MoveReport, PositionReport, Risk},
};
