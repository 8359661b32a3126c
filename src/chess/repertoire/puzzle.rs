//! Which games are puzzles, and who is to solve them.

use shakmaty::{Chess, KnownOutcome, Position};

use super::{
    chapter::{self, orientation, side_named},
    moves::Mark,
};
use crate::chess::{
    pgn::{self, Game},
    side::Side,
};

/// `!` and `!!`.
const GOOD_MOVE_GLYPHS: [u8; 2] = [1, 3];

/// Whether its tags or columns say that it is a puzzle.
pub(super) fn is_declared(game: &Game) -> bool {
    pgn::tag(&game.tags, "ChapterMode") == Some("gamebook") || is_from_lichess(game)
}

fn is_from_lichess(game: &Game) -> bool {
    let has = |name| pgn::tag(&game.tags, name).is_some();
    let links_to_one = |(_, value): &(String, String)| value.contains("lichess.org/training/");
    game.start != Chess::new()
        && (has("PuzzleId") || has("Themes") || game.tags.iter().any(links_to_one))
}

/// Who solves it, if the puzzle itself shows that.
pub(super) fn solver(game: &Game) -> Option<Side> {
    let first = Side::from(game.start.turn());
    let nodes = &game.main_line.nodes;
    if let Some(side) = orientation(game) {
        return Some(side);
    }
    if !has_even_length(game) {
        return Some(first);
    }
    // A row of a table has no FEN tag. Lichess's begin with the move that the solver punishes.
    let is_row = game.start != Chess::new() && pgn::tag(&game.tags, "FEN").is_none();
    let opening = nodes.first()?;
    if is_from_lichess(game) || is_row || Mark::of(opening) != Mark::None {
        return Some(first.other());
    }
    let title = chapter::title(game).unwrap_or_default();
    let task = format!("{title} {}", game.main_line.introduction.join(" "));
    let is_praised = (opening.glyphs.iter()).any(|glyph| GOOD_MOVE_GLYPHS.contains(glyph));
    side_named(&task, &["_ to move", "_ to play", "_ mates", "_ wins"])
        .or(is_praised.then_some(first))
        .or_else(|| match outcome(game)? {
            KnownOutcome::Decisive { winner } => Some(winner.into()),
            KnownOutcome::Draw => Some(first),
        })
}

fn outcome(game: &Game) -> Option<KnownOutcome> {
    let results = (game.result.into_iter()).chain(pgn::tag(&game.tags, "Result"));
    let mut written = results.filter_map(|result| result.parse().ok());
    game.end().outcome().known().or(written.next())
}

/// Whether its last move is not by the side that made its first.
pub(super) fn has_even_length(game: &Game) -> bool {
    game.main_line.nodes.len().is_multiple_of(2)
}
