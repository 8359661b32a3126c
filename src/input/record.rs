//! One record of a file: as it was found, and as a game.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::chess::{
    epd, fen,
    pgn::{self, Fault, Game, Start},
    state, typed,
};

/// A record's tags, operations or other columns, in their order.
pub(crate) type Fields = Vec<(String, String)>;

/// A sidecar stores these, so a change to them takes a new version of its format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct RawRecord {
    /// Both are counted from 1.
    pub number: u64,
    pub line: u64,
    pub(super) content: Content,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Content {
    Game(String),
    Row(String),
    Cells(Fields),
    Unreadable(String),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Record {
    pub game: Game,
    /// No two have the same name.
    pub fields: Fields,
}

impl RawRecord {
    pub(crate) fn read(&self, chess960: bool) -> Result<Record, Fault> {
        let (game, fields) = match &self.content {
            Content::Game(text) => {
                let game = pgn::read_game(text, Start { position: None, chess960 })?;
                if game.tags.is_empty() && game.main_line.nodes.is_empty() {
                    return Err(Fault::from("it holds neither a tag nor a move"));
                }
                let tags = game.tags.clone();
                (game, tags)
            }
            Content::Row(text) => row(text, chess960)?,
            Content::Cells(cells) => table_row(cells.clone(), chess960)?,
            Content::Unreadable(cause) => return Err(Fault::from(cause)),
        };
        Ok(Record { game, fields: with_distinct_names(fields) })
    }
}

impl Record {
    /// A field or tag that has a value. `white_elo` finds `WhiteElo`.
    pub(crate) fn field(&self, name: &str) -> Option<&str> {
        let letters = |name| {
            str::bytes(name)
                .filter(u8::is_ascii_alphanumeric)
                .map(|letter| letter.to_ascii_lowercase())
        };
        let known = self
            .fields
            .iter()
            .chain(&self.game.tags)
            .filter(|(_, value)| !value.trim_matches(['?', '.', ' ']).is_empty());
        known
            .into_iter()
            .find(|(key, _)| letters(key).eq(letters(name)))
            .map(|(_, value)| value.as_str())
    }

    /// What a person would call it.
    pub(crate) fn title(&self) -> Option<String> {
        if let (Some(white), Some(black)) = (self.field("White"), self.field("Black")) {
            return Some(format!("{white} - {black}"));
        }
        ["ChapterName", "name", "id", "PuzzleId", "title", "Event", "White", "Opening"]
            .iter()
            .find_map(|name| self.field(name))
            .map(str::to_owned)
    }
}

fn with_distinct_names(mut fields: Fields) -> Fields {
    let mut seen = HashMap::with_capacity(fields.len());
    for (name, _) in &mut fields {
        let count = seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            *name = format!("{name} ({count})");
        }
    }
    fields
}

fn row(text: &str, chess960: bool) -> Result<(Game, Fields), Fault> {
    let is_position = text.split_whitespace().next().is_some_and(fen::looks_like_placement);
    if is_position && let Ok((mut setup, rest)) = fen::read_leading(text) {
        let position = fen::legal_position(setup.clone(), chess960).map_err(Fault::from)?;
        if rest.is_empty() {
            return Ok((Game::at(position), Fields::new()));
        }
        if epd::are_operations(&position, rest) {
            let operations = epd::operations(rest);
            let operand = |opcode| pgn::tag(&operations, opcode).unwrap_or_default();
            setup.halfmoves = operand("hmvc").parse().unwrap_or(setup.halfmoves);
            setup.fullmoves = operand("fmvn").parse().unwrap_or(setup.fullmoves);
            return Ok((
                Game::at(fen::legal_position(setup, chess960).map_err(Fault::from)?),
                operations,
            ));
        }
    }
    let game = with_content(typed::read_game(None, text, chess960)?, text)?;
    let tags = game.tags.clone();
    Ok((game, tags))
}

/// A bare number reads as a move number and nothing else, which must not pass for the start position.
fn with_content(game: Game, text: &str) -> Result<Game, Fault> {
    if game.main_line.nodes.is_empty()
        && game.tags.is_empty()
        && !text.contains('/')
        && !text.contains("startpos")
    {
        return Err(Fault::from(format!(
            "\"{}\" holds neither a position nor a move",
            crate::text::excerpt(text)
        )));
    }
    Ok(game)
}

fn table_row(mut cells: Fields, chess960: bool) -> Result<(Game, Fields), Fault> {
    let mut take = |key: &str| {
        // A column called `moves` sometimes holds their number.
        let index = cells.iter().position(|(name, cell)| {
            name.eq_ignore_ascii_case(key) && cell.parse::<u32>().is_err()
        })?;
        Some(cells.remove(index).1).filter(|cell| !cell.is_empty())
    };
    let game = match (take("fen"), take("pgn").or_else(|| take("moves"))) {
        (None, None) => return Err(Fault::from("the row has no position and no moves")),
        (None, Some(moves)) => with_content(typed::read_game(None, &moves, chess960)?, &moves)?,
        (Some(position), None) => row(&position, chess960)?.0,
        (Some(position), Some(moves)) => {
            // The FEN is where the moves start, unless it is where they end.
            let given = fen::read(&position, chess960).ok().map(|given| state::hash(&given));
            match typed::read_game(None, &moves, chess960) {
                Ok(game) if Some(state::hash(&game.end())) == given => game,
                _ => typed::read_game(Some(&position), &moves, chess960)?,
            }
        }
    };
    Ok((game, cells))
}
