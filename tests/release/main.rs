//! What the releases promised, and a snapshot of each output format.
//!
//! Their own binaries wrote or accepted everything in `stored/` and the three lists, so none of it
//! is ever written anew. The snapshots follow the product: after a change that is meant to show,
//! run the tests with `INSTA_UPDATE=always`, and read the difference.
#![cfg(unix)]

#[path = "../cli/daemon.rs"]
#[expect(dead_code, reason = "the command-line tests use the rest")]
mod daemon;
mod fixtures;
mod formats;
mod interface;
mod library;
#[path = "../cli/sandbox.rs"]
#[expect(dead_code, reason = "the command-line tests use the rest")]
mod sandbox;
#[path = "../cli/site_mock.rs"]
#[expect(dead_code, reason = "the command-line tests use the rest")]
mod site_mock;
mod stored;
