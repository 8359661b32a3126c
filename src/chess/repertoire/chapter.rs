//! One game of a repertoire's file.

use crate::chess::{
    pgn::{self, Game},
    side::Side,
};

#[derive(Debug, Clone)]
pub(crate) struct Chapter {
    pub game: Game,
    /// Who plays its lines, or solves it.
    pub side: Side,
    pub is_puzzle: bool,
}

impl Chapter {
    pub(crate) fn title(&self) -> Option<&str> {
        title(&self.game)
    }
}

pub(super) fn title(game: &Game) -> Option<&str> {
    let names = ["ChapterName", "Event", "PuzzleId"].into_iter();
    let mut titles = names.filter_map(|name| pgn::tag(&game.tags, name));
    titles.find(|title| !["", "?"].contains(&title.trim()))
}

/// The side that its `Orientation` tag names.
pub(super) fn orientation(game: &Game) -> Option<Side> {
    let tag = pgn::tag(&game.tags, "Orientation")?.trim();
    (Side::BOTH.into_iter()).find(|side| side.name().eq_ignore_ascii_case(tag))
}

/// The side that the text names in one of these phrases, with `_` for its colour, unless it names both.
pub(super) fn side_named(text: &str, phrases: &[&str]) -> Option<Side> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let text = format!(" {} ", words.join(" ")).to_lowercase();
    let is_named = |side: Side| {
        let colour = side.name().to_lowercase();
        let spelled = |phrase: &&str| format!(" {} ", phrase.replace('_', &colour));
        phrases.iter().any(|phrase| text.contains(&spelled(phrase)))
    };
    match Side::BOTH.map(is_named) {
        [true, false] => Some(Side::White),
        [false, true] => Some(Side::Black),
        _ => None,
    }
}
