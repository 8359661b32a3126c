//! PGN: a game as a tree, read from text. Typed moves are read as PGN too.

mod lexer;
mod parser;
mod writer;

pub(crate) use parser::{Start, after, read_game};
use shakmaty::{Chess, Move};
pub(crate) use writer::write_game;

use super::line::Line;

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

impl<Cause: Into<String>> From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self { line: 0, cause: cause.into() }
    }
}

impl Game {
    /// A game without tags or moves.
    pub(crate) fn at(start: Chess) -> Self {
        Self { tags: Vec::new(), start, main_line: Variation::default(), result: None }
    }

    pub(crate) fn of(line: &Line) -> Self {
        let mut game = Self::at(line.start().clone());
        game.main_line.nodes = line
            .moves()
            .iter()
            .map(|&played| Node { played: Some(played), ..Node::default() })
            .collect();
        game
    }

    /// The position at the end of the main line.
    pub(crate) fn end(&self) -> Chess {
        self.main_line.nodes.iter().fold(self.start.clone(), |position, node| {
            after(&position, node.played).unwrap_or(position)
        })
    }
}
