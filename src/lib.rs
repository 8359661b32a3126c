//! How sharp is a chess position? Every legal move is scored by a UCI engine, and sharpness is
//! the share of bad moves among the ok and the bad. Start at [`Analyser`].

mod analysis;
mod cache;
mod chess;
mod cli;
mod engine;
mod error;
mod human;
mod input;
mod metric;
mod play;
mod queens;
mod report;
mod retro;
mod search;
mod server;
mod text;

pub use analysis::{
    Analyser, Options,
    reports::{LineReport, MoveReport, PositionReport, Risk},
};
pub use chess::{line::Line, score::Eval, state::Status};
#[doc(hidden)]
pub use cli::run_command_line;
pub use engine::evaluator::Work;
pub use error::Error;
pub use metric::classify::{Class, Counts, Flag, Scale};
