//! A player's games on Lichess or chess.com: downloaded once, kept, and read like a file. Also
//! releases on GitHub.

mod account;
mod chesscom;
mod client;
mod download;
mod github;
mod lichess;
mod store;
mod transport;

pub(crate) use self::{
    account::{Account, Addresses},
    download::{Download, Sites},
    github::GitHub,
};
