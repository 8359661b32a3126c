//! What a study's result has to offer, and the one place where a format is chosen.

use super::{
    board::Look,
    document::{Document, html, terminal},
    json,
};
use crate::chess::pgn::{Game, write_study};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Format {
    Text,
    Json,
    Pgn,
    Html,
    /// Only a result that is one table has it.
    #[cfg_attr(feature = "cli", value(skip))]
    Csv,
    /// What the daemon's page draws, as JSON.
    #[cfg_attr(feature = "cli", value(skip))]
    #[cfg_attr(not(feature = "server"), expect(dead_code))]
    Document,
}

/// Implementing this gives a study's result every format.
pub(crate) trait Report {
    /// What it found, for people: the terminal and the page both draw this.
    fn document(&self) -> Document;

    /// What a list of work calls it.
    #[cfg(feature = "server")]
    fn name(&self) -> String {
        self.document().title
    }

    /// The same for programs, as one line.
    fn json(&self, notes: &[String]) -> String;

    /// The same for a chess program, if it has lines to give.
    fn pgn(&self, _notes: &[String]) -> Vec<Game> {
        Vec::new()
    }

    /// The same for a spreadsheet, if it is one table.
    fn csv(&self) -> Option<String> {
        None
    }
}

/// A result, with what the reader should know about how it came about.
pub(crate) struct WithNotes<Found: ?Sized> {
    pub notes: Vec<String>,
    /// A source could not be had in full. A note says which.
    pub has_gap: bool,
    pub found: Found,
}

impl<Found> WithNotes<Found> {
    pub(crate) fn new(found: Found, notes: Vec<String>) -> Self {
        Self {
            notes,
            has_gap: false,
            found,
        }
    }
}

impl<Found: Report + ?Sized> WithNotes<Found> {
    /// Text has its colours, which the output stream strips where they do not belong.
    pub(crate) fn write(&self, format: Format, look: Look) -> String {
        self.write_with(&self.notes, format, look)
    }

    /// The same with only these notes, for a reader who has seen the others.
    pub(crate) fn write_with(&self, notes: &[String], format: Format, look: Look) -> String {
        let document = || Document {
            notes: notes.to_vec(),
            ..self.found.document()
        };
        match format {
            Format::Text => terminal::document(&document(), look),
            Format::Html => html::document(&document().for_a_page()),
            Format::Document => json::line(&document().for_a_page()),
            Format::Json if self.has_gap => json::as_incomplete(&self.found.json(notes)),
            Format::Json => self.found.json(notes),
            Format::Pgn => {
                let mut games = self.found.pgn(notes);
                games.iter_mut().for_each(Game::name_opening);
                write_study(&games)
            }
            Format::Csv => self.found.csv().unwrap_or_default(),
        }
    }
}
