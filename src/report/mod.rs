//! What is said of a result, in each format.
//!
//! A study's result implements [`format::Report`] in a file named after its command. It says what
//! it found once, as a [`document::Document`], and `mistake` words its mistakes.

mod annotation;
pub(crate) mod audit;
pub(crate) mod batch;
pub(crate) mod board;
#[cfg(feature = "server")]
pub(crate) mod choices;
pub(crate) mod compare;
mod departures;
pub(crate) mod document;
pub(crate) mod drill;
pub(crate) mod find;
mod forecast;
pub(crate) mod format;
mod game;
#[cfg(feature = "cli")]
pub(crate) mod gui;
pub(crate) mod json;
pub(crate) mod line;
pub(crate) mod lines;
pub(crate) mod mistake;
mod mistake_pgn;
#[cfg(feature = "cli")]
pub(crate) mod news;
#[cfg(feature = "cli")]
pub(crate) mod openings;
mod phrases;
pub(crate) mod player;
pub(crate) mod playthrough;
pub(crate) mod position;
pub(crate) mod prepare;
mod repertoire;
#[cfg(feature = "cli")]
pub(crate) mod retro;
pub(crate) mod review;
mod spreadsheet;
pub(crate) mod style;
mod summary;
#[cfg(feature = "server")]
pub(crate) mod verdict;
