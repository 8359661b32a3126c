//! A player's games, each once, and what is known of the sources that they came from.

use std::collections::{HashMap, HashSet};

use chrono::NaiveDate;
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

use super::{
    database::{Library, Outcome, from_json, rows, to_json},
    players::PlayerId,
};
use crate::{
    chess::side::Side,
    error::Result,
    human::scale::Rating,
    input::{Day, identity::Identity},
};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct StoredGame {
    pub line: GameMoves,
    /// Only games that share it can be copies of each other.
    pub digest: String,
    /// In the standard's export format.
    pub pgn: String,
}

/// A game without its text.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct GameMoves {
    pub id: String,
    /// When it was played, or else when it was added.
    pub time: i64,
    pub facts: GameFacts,
    /// A FEN, unless it is the usual position.
    pub start: Option<String>,
    /// The main line, with spaces between its moves.
    pub moves: String,
}

/// What its record meant when it was read, with all that the user had said about its source.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameFacts {
    pub source: String,
    pub record: u64,
    /// The player's, and their name in it.
    pub side: Side,
    pub name: Option<String>,
    pub opponent: Option<String>,
    /// Such as 2024-03-09.
    pub day: Option<String>,
    pub link: Option<String>,
    pub rating: Option<Rating>,
    pub opponents_rating: Option<Rating>,
    /// Neither the game nor the user has said which scale those are on.
    pub is_scale_assumed: bool,
    pub clock: Option<[u32; 2]>,
    pub is_daily: bool,
    /// The player's share of the point.
    pub score: Option<f64>,
}

/// A source when it was last read.
#[derive(Debug, Clone, Default)]
pub(crate) struct SourceState {
    pub fingerprint: String,
    /// For a site: the times of the oldest and the latest game that it has given.
    pub first: Option<i64>,
    pub last: Option<i64>,
}

/// What a reading of a player's sources has found.
#[derive(Default)]
pub(crate) struct Arrivals {
    /// The oldest first.
    pub games: Vec<StoredGame>,
    pub passed_over: Vec<String>,
    /// Each is the id of a game that goes, and of the one that takes its place.
    pub corrected: Vec<(String, String)>,
    pub sources: Vec<(String, SourceState)>,
}

impl GameFacts {
    pub(crate) fn date(&self) -> Option<NaiveDate> {
        self.day.as_ref()?.parse().ok()
    }

    /// Whether the same source now says something else of the game, wherever it stands there.
    pub(crate) fn is_corrected_by(&self, now: &Self) -> bool {
        let record = self.record;
        self.source == now.source
            && *self
                != Self {
                    record,
                    ..now.clone()
                }
    }
}

impl StoredGame {
    fn identity(&self) -> Option<Identity> {
        Identity::of_pgn(&self.pgn, self.line.facts.date().map(Day))
    }
}

fn moves_in(row: &Row) -> Outcome<GameMoves> {
    Ok(GameMoves {
        id: row.get("id")?,
        time: row.get("time")?,
        facts: from_json(row, "facts")?,
        start: row.get("start")?,
        moves: row.get("moves")?,
    })
}

pub(super) fn game_in(row: &Row) -> Outcome<StoredGame> {
    Ok(StoredGame {
        line: moves_in(row)?,
        digest: row.get("digest")?,
        pgn: row.get("pgn")?,
    })
}

/// Says whether the game is new. A copy is not, however it was exported.
pub(super) fn add(connection: &Connection, player: PlayerId, game: &StoredGame) -> Outcome<bool> {
    let query =
        "SELECT * FROM games WHERE player = ? AND digest = ? ORDER BY abs(time - ?) LIMIT 200";
    let alike: Vec<_> = rows(
        connection,
        query,
        params![player.0, game.digest, game.line.time],
        game_in,
    )?;
    let own = alike.first().and_then(|_| game.identity());
    let is_original = |other: &StoredGame| {
        let identities = own.as_ref().zip(other.identity());
        identities.is_some_and(|(own, other)| own.is_copy_of(&other, Some(game.line.facts.side)))
    };
    if alike.iter().any(is_original) {
        pass_over(connection, player, &game.line.id)?;
        return Ok(false);
    }
    let GameMoves {
        id,
        time,
        facts,
        start,
        moves,
    } = &game.line;
    let mut insert =
        connection.prepare_cached("INSERT OR IGNORE INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
    Ok(insert.execute(params![
        player.0,
        id,
        game.digest,
        time,
        to_json(facts),
        start,
        moves,
        game.pgn
    ])? > 0)
}

/// Takes a game away for its corrected version, and remembers that, so that no import brings it back.
pub(super) fn replace(
    connection: &Connection,
    player: PlayerId,
    old: &str,
    new: &str,
) -> Outcome<()> {
    for (table, column) in [("reviews", "game"), ("homework", "game"), ("games", "id")] {
        let delete = format!("DELETE FROM {table} WHERE player = ? AND {column} = ?");
        connection.execute(&delete, params![player.0, old])?;
    }
    connection.execute(
        "REPLACE INTO replaced VALUES (?, ?, ?)",
        params![player.0, old, new],
    )?;
    connection.execute(
        "DELETE FROM replaced WHERE player = ? AND id = ?",
        params![player.0, new],
    )?;
    Ok(())
}

fn pass_over(connection: &Connection, player: PlayerId, id: &str) -> Outcome<()> {
    let mut insert =
        connection.prepare_cached("INSERT OR IGNORE INTO passed_over VALUES (?, ?)")?;
    insert.execute(params![player.0, id])?;
    Ok(())
}

impl Library {
    pub(crate) fn sources(&self, player: PlayerId) -> Result<HashMap<String, SourceState>> {
        self.read(|library| {
            rows(
                library,
                "SELECT * FROM sources WHERE player = ?",
                [player.0],
                |row| {
                    let state = SourceState {
                        fingerprint: row.get("fingerprint")?,
                        first: row.get("first")?,
                        last: row.get("last")?,
                    };
                    Ok((row.get("place")?, state))
                },
            )
        })
    }

    pub(crate) fn passed_over(&self, player: PlayerId) -> Result<HashSet<String>> {
        let query = "SELECT id FROM passed_over WHERE player = ?";
        self.read(|library| rows(library, query, [player.0], |row| Ok(row.get(0)?)))
    }

    /// Keeps what a reading of sources has found, all at once, and counts the games that are new.
    pub(crate) fn add_games(&self, player: PlayerId, arrivals: &Arrivals) -> Result<usize> {
        let Arrivals {
            games,
            passed_over,
            corrected,
            sources,
        } = arrivals;
        self.write(|library| {
            for (old, new) in corrected {
                replace(library, player, old, new)?;
            }
            let corrections: HashSet<_> = corrected.iter().map(|(_, new)| new).collect();
            let mut new = 0;
            for game in games {
                new += usize::from(
                    add(library, player, game)? && !corrections.contains(&game.line.id),
                );
            }
            for id in passed_over {
                pass_over(library, player, id)?;
            }
            for (
                place,
                SourceState {
                    fingerprint,
                    first,
                    last,
                },
            ) in sources
            {
                library.execute(
                    "REPLACE INTO sources VALUES (?, ?, ?, ?, ?)",
                    params![player.0, place, fingerprint, first, last],
                )?;
            }
            Ok(new)
        })
    }

    /// The latest first.
    pub(crate) fn moves_of_games(&self, player: PlayerId) -> Result<Vec<GameMoves>> {
        let query = "SELECT id, time, facts, start, moves FROM games WHERE player = ? ORDER BY time DESC, rowid DESC";
        self.read(|library| rows(library, query, [player.0], moves_in))
    }

    /// In the order of the ids.
    pub(crate) fn games(&self, player: PlayerId, ids: &[String]) -> Result<Vec<StoredGame>> {
        let query = "SELECT games.* FROM json_each(?2) AS wanted CROSS JOIN games
            ON games.player = ?1 AND games.id = wanted.value ORDER BY wanted.key";
        self.read(|library| rows(library, query, params![player.0, to_json(&ids)], game_in))
    }
}
