//! What a player has learnt, and every answer that they gave.

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};

use super::{
    database::{Library, Outcome, rows},
    players::{self, PlayerId},
};
use crate::error::Result;

/// It names no file, so progress follows a position wherever that is written.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Card {
    /// As EPD.
    pub position: String,
    /// Our move in UCI, or "punish" and the opponent's.
    pub task: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Memory {
    pub stability: f32,
    pub difficulty: f32,
    /// Both are seconds since 1970.
    pub reviewed: i64,
    pub due: i64,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Progress {
    pub memories: BTreeMap<Card, Memory>,
    /// The player does not want to be asked these.
    pub dropped: BTreeSet<Card>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Answer {
    pub time: i64,
    /// At the first try.
    pub is_right: bool,
}

pub(super) fn card_in(row: &Row) -> rusqlite::Result<Card> {
    Ok(Card {
        position: row.get("position")?,
        task: row.get("task")?,
    })
}

pub(super) fn memory_in(row: &Row) -> rusqlite::Result<Memory> {
    Ok(Memory {
        stability: row.get("stability")?,
        difficulty: row.get("difficulty")?,
        reviewed: row.get("reviewed")?,
        due: row.get("due")?,
    })
}

/// Of two memories of one card, the later stands.
pub(super) fn remember(
    connection: &Connection,
    player: PlayerId,
    card: &Card,
    memory: Memory,
) -> Outcome<()> {
    let upsert = "INSERT INTO cards VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE
        SET stability = ?4, difficulty = ?5, reviewed = ?6, due = ?7 WHERE reviewed < ?6";
    let Memory {
        stability,
        difficulty,
        reviewed,
        due,
    } = memory;
    let values = params![
        player.0,
        card.position,
        card.task,
        stability,
        difficulty,
        reviewed,
        due
    ];
    connection.prepare_cached(upsert)?.execute(values)?;
    Ok(())
}

/// Who drills where nobody is named: the first player, if there is one.
pub(super) fn first_player(connection: &Connection) -> Outcome<PlayerId> {
    Ok(players::all(connection)?
        .first()
        .map_or(PlayerId::NOBODY, |first| first.id))
}

fn or_first(connection: &Connection, player: Option<PlayerId>) -> Outcome<i64> {
    Ok(player.map_or_else(|| first_player(connection), Ok)?.0)
}

/// Without a player, each of these is about whoever drills where nobody is named.
impl Library {
    pub(crate) fn progress(&self, player: Option<PlayerId>) -> Result<Progress> {
        self.take_over_earlier_progress()?;
        self.read(|library| {
            let player = [or_first(library, player)?];
            let with_memory = |row: &Row| Ok((card_in(row)?, memory_in(row)?));
            Ok(Progress {
                memories: rows(
                    library,
                    "SELECT * FROM cards WHERE player = ?",
                    player,
                    with_memory,
                )?,
                dropped: rows(
                    library,
                    "SELECT * FROM dropped_cards WHERE player = ?",
                    player,
                    |row| Ok(card_in(row)?),
                )?,
            })
        })
    }

    /// `change` gives the memory that replaces the stored one, if any. The card is read and written
    /// at once, since another drill may be running too.
    pub(crate) fn change_card(
        &self,
        player: Option<PlayerId>,
        card: &Card,
        answer: Option<Answer>,
        change: impl FnOnce(Option<Memory>) -> Result<Option<Memory>>,
    ) -> Result<()> {
        self.write(|library| {
            let (player, Card { position, task }) = (or_first(library, player)?, card);
            let query = "SELECT * FROM cards WHERE player = ? AND position = ? AND task = ?";
            let stored = library
                .query_row(query, params![player, position, task], memory_in)
                .optional()?;
            if let Some(Memory {
                stability,
                difficulty,
                reviewed,
                due,
            }) = change(stored)?
            {
                let values = params![player, position, task, stability, difficulty, reviewed, due];
                library.execute("REPLACE INTO cards VALUES (?, ?, ?, ?, ?, ?, ?)", values)?;
            }
            if let Some(Answer { time, is_right }) = answer {
                let values = params![player, position, task, time, is_right];
                library.execute(
                    "INSERT OR IGNORE INTO answers VALUES (?, ?, ?, ?, ?)",
                    values,
                )?;
            }
            Ok(())
        })
    }

    pub(crate) fn drop_cards(&self, player: Option<PlayerId>, cards: &[Card]) -> Result<()> {
        self.write(|library| {
            let player = or_first(library, player)?;
            for Card { position, task } in cards {
                library.execute(
                    "INSERT OR IGNORE INTO dropped_cards VALUES (?, ?, ?)",
                    params![player, position, task],
                )?;
            }
            Ok(())
        })
    }

    /// Brings back every card that was dropped, with the progress that it had.
    pub(crate) fn restore_cards(&self, player: Option<PlayerId>) -> Result<()> {
        self.write(|library| {
            library.execute(
                "DELETE FROM dropped_cards WHERE player = ?",
                [or_first(library, player)?],
            )?;
            Ok(())
        })
    }

    /// Each card's, the oldest first.
    pub(crate) fn answers(&self, player: PlayerId) -> Result<BTreeMap<Card, Vec<Answer>>> {
        let query =
            "SELECT * FROM answers WHERE player = ? ORDER BY position, task, time, is_right";
        let all: Vec<_> = self.read(|library| {
            rows(library, query, [player.0], |row| {
                Ok((
                    card_in(row)?,
                    Answer {
                        time: row.get("time")?,
                        is_right: row.get("is_right")?,
                    },
                ))
            })
        })?;
        let mut answers: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (card, answer) in all {
            answers.entry(card).or_default().push(answer);
        }
        Ok(answers)
    }
}
