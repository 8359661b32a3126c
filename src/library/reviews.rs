//! What engines have found: the reviews of games, the homework in them, and answers to gaps.

use std::collections::HashMap;

use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::{
    cards::Card,
    database::{Library, from_json, packed, rows, to_json, unpacked_text},
    players::PlayerId,
};
use crate::error::Result;

/// Every result says how it came about.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct MadeBy {
    /// Its UCI name.
    pub engine: String,
    /// Such as "depth 15".
    pub search: String,
    /// The versions of the analysis and of the model of a person, and what counted as a mistake.
    pub method: String,
}

pub(crate) struct StoredReview {
    pub made_by: MadeBy,
    pub totals: ErrorTotals,
    /// What was said of each move, as JSON.
    pub moves: String,
}

/// One game's errors, and those expected of a peer: hanging material, tactics allowed, chances
/// missed, and positional ones.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct ErrorTotals {
    pub moves: usize,
    pub actual: [u32; 4],
    pub expected: [f64; 4],
}

/// An error that makes a puzzle.
#[derive(Debug, Clone)]
pub(crate) struct Homework {
    pub game: String,
    pub ply: u32,
    /// The game's.
    pub time: i64,
    pub worth: f64,
    /// One for each move of the solution. Never empty.
    pub cards: Vec<Card>,
}

pub(crate) struct Puzzle {
    pub homework: Homework,
    pub pgn: String,
}

impl Library {
    /// A game that has a review keeps it.
    pub(crate) fn add_review(
        &self,
        player: PlayerId,
        game: &str,
        review: &StoredReview,
        puzzles: &[Puzzle],
    ) -> Result<()> {
        self.write(|library| {
            let StoredReview {
                made_by,
                totals,
                moves,
            } = review;
            let values = params![
                player.0,
                game,
                to_json(made_by),
                to_json(totals),
                packed(moves.as_bytes())?
            ];
            if library.execute(
                "INSERT OR IGNORE INTO reviews VALUES (?, ?, ?, ?, ?)",
                values,
            )? == 0
            {
                return Ok(());
            }
            for Puzzle { homework, pgn } in puzzles {
                let Homework {
                    ply,
                    time,
                    worth,
                    cards,
                    ..
                } = homework;
                let values = params![
                    player.0,
                    game,
                    ply,
                    time,
                    worth,
                    to_json(cards),
                    packed(pgn.as_bytes())?
                ];
                library.execute("INSERT INTO homework VALUES (?, ?, ?, ?, ?, ?, ?)", values)?;
            }
            Ok(())
        })
    }

    /// By game.
    pub(crate) fn totals(
        &self,
        player: PlayerId,
    ) -> Result<HashMap<String, (ErrorTotals, MadeBy)>> {
        self.read(|library| {
            rows(
                library,
                "SELECT game, totals, made_by FROM reviews WHERE player = ?",
                [player.0],
                |row| {
                    Ok((
                        row.get("game")?,
                        (from_json(row, "totals")?, from_json(row, "made_by")?),
                    ))
                },
            )
        })
    }

    /// By game, for those of the games that have one.
    pub(crate) fn reviews(
        &self,
        player: PlayerId,
        games: &[String],
    ) -> Result<HashMap<String, StoredReview>> {
        let query =
            "SELECT * FROM reviews WHERE player = ? AND game IN (SELECT value FROM json_each(?))";
        self.read(|library| {
            rows(library, query, params![player.0, to_json(&games)], |row| {
                let review = StoredReview {
                    made_by: from_json(row, "made_by")?,
                    totals: from_json(row, "totals")?,
                    moves: unpacked_text(row, "moves")?,
                };
                Ok((row.get("game")?, review))
            })
        })
    }

    /// In the order in which it was added.
    pub(crate) fn homework(&self, player: PlayerId) -> Result<Vec<Homework>> {
        let query =
            "SELECT game, ply, time, worth, cards FROM homework WHERE player = ? ORDER BY rowid";
        self.read(|library| {
            rows(library, query, [player.0], |row| {
                Ok(Homework {
                    game: row.get("game")?,
                    ply: row.get("ply")?,
                    time: row.get("time")?,
                    worth: row.get("worth")?,
                    cards: from_json(row, "cards")?,
                })
            })
        })
    }

    /// As PGN, with a chapter for each.
    pub(crate) fn puzzles(&self, player: PlayerId, homework: &[&Homework]) -> Result<String> {
        let query = "SELECT pgn FROM homework WHERE player = ? AND game = ? AND ply = ?";
        self.read(|library| {
            let chapter = |one: &&Homework| {
                rows::<_, String>(
                    library,
                    query,
                    params![player.0, one.game, one.ply],
                    |row| unpacked_text(row, "pgn"),
                )
            };
            homework.iter().map(chapter).collect()
        })
    }

    /// Lines with spaces between their moves, by position.
    pub(crate) fn suggestions(&self, player: PlayerId) -> Result<HashMap<String, String>> {
        let query = "SELECT position, line FROM suggestions WHERE player = ?";
        self.read(|library| rows(library, query, [player.0], |row| Ok(row.try_into()?)))
    }

    pub(crate) fn add_suggestions(
        &self,
        player: PlayerId,
        lines: &[(String, String)],
        made_by: &MadeBy,
    ) -> Result<()> {
        self.write(|library| {
            for (position, line) in lines {
                library.execute(
                    "REPLACE INTO suggestions VALUES (?, ?, ?, ?)",
                    params![player.0, position, to_json(made_by), line],
                )?;
            }
            Ok(())
        })
    }
}
