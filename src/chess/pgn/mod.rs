//! PGN: a game as a tree, read from text. Typed moves are read as PGN too.

#[cfg(feature = "server")]
mod branches;
pub(crate) mod commands;
pub(crate) mod engine_line;
mod game;
mod graft;
mod lexer;
mod opening_tags;
mod parser;
mod reading;
pub(crate) mod result;
mod study;
mod tags;
mod writer;

#[cfg(feature = "server")]
pub(crate) use branches::Branches;
pub(crate) use game::{Fault, Game, Node, Variation, after, tag};
pub(crate) use lexer::{leading_tag_name, read_tags, starts_with_tag, tag_length};
pub(crate) use parser::Start;
pub(crate) use reading::{Reading, check_size, read};
pub(crate) use study::write_study;
pub(crate) use tags::tag_name_for;
pub(crate) use writer::{Export, write_game};
