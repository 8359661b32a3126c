//! The program as a user runs it, with real engines. `scripts/test` installs them.
#![cfg(unix)]

mod analyse;
mod bad_input;
mod batch;
mod builtin;
mod cache;
mod daemon;
mod engines;
mod faults;
mod find;
mod hosts;
mod long_runs;
mod moves;
mod play;
mod queens;
mod retro;
mod risk;
mod sandbox;
mod serve;
