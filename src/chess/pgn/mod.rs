//! PGN: a game as a tree, read from text. Typed moves are read as PGN too.

mod lexer;
mod parser;
mod writer;

pub(crate) use parser::{Start, after, read_game};
use shakmaty::{Chess, Move};
pub(crate) use writer::write_game;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Game {
    pub tags: Vec<(String, String)>,
    pub start: Chess,
    pub main_line: Variation,
    pub result: Option<&'static str>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Variation {
    /// Comments before the first move.
    pub introduction: Vec<String>,
    pub nodes: Vec<Node>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Node {
    /// `None` is a null move.
    pub played: Option<Move>,
    pub glyphs: Vec<u8>,
    pub comments: Vec<String>,
    /// Lines that start with another move in place of this one.
    pub alternatives: Vec<Variation>,
}

/// Why a game could not be read, and on which of its lines, counted from 0.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Fault {
    pub line: usize,
    pub cause: String,
}

/// The value of a tag, whatever the letter case of its name.
pub(crate) fn tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}
