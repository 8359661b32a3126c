//! The program as a user runs it, with real engines. `scripts/test` installs them.

mod analyse;
mod bad_input;
#[cfg(unix)]
mod cache;
mod engines;
#[cfg(unix)]
mod faults;
mod sandbox;
