//! The games that were downloaded, and which stretches of a player's past they cover.

use std::{
    io::Write,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, OptionalExtension, Params, params};

use super::account::Account;
use crate::{
    chess::time_control::Speed,
    error::{Error, Result},
    input::{Day, filters::Filters},
};

const VERSION: u32 = 1;
/// Times are milliseconds since 1970.
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS games (
        account TEXT, id TEXT, time INTEGER NOT NULL, speed TEXT NOT NULL, json TEXT NOT NULL,
        PRIMARY KEY (account, id));
    CREATE INDEX IF NOT EXISTS games_by_time ON games (account, time, speed);
    CREATE TABLE IF NOT EXISTS spans (
        account TEXT, speeds TEXT, first INTEGER NOT NULL, last INTEGER,
        PRIMARY KEY (account, speeds, last));
    CREATE TABLE IF NOT EXISTS months (
        account TEXT, month TEXT, etag TEXT, is_final INTEGER NOT NULL,
        PRIMARY KEY (account, month));";
const MATCHING: &str = "FROM games WHERE account = ?1 AND time >= ?2
    AND (?3 = '' OR (speed != '' AND instr(?3, speed)))";
/// Only a span of every speed counts. Those that were stored for some speeds came from Lichess's
/// search index, which may have lacked games.
const SPANS: &str = "FROM spans WHERE account = ?1 AND speeds = ''";

pub(super) struct Game {
    pub id: String,
    pub time: i64,
    pub speed: Option<Speed>,
    pub json: String,
}

/// One of chess.com's monthly pages.
#[derive(Default)]
pub(super) struct Month {
    pub etag: Option<String>,
    /// No game can be added to it.
    pub is_final: bool,
}

/// One account's games, seen through the filters.
pub(super) struct Store {
    connection: Connection,
    path: PathBuf,
    account: String,
    speeds: String,
    /// The start of the time that is wanted.
    pub since: i64,
    last: Option<u32>,
}

impl Store {
    pub(super) fn open(path: &Path, account: &Account, filters: &Filters) -> Result<Self> {
        let open = || -> rusqlite::Result<(Connection, u32)> {
            let connection = Connection::open(path)?;
            connection.busy_timeout(Duration::from_secs(60))?;
            let version = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
            if version == 0 {
                connection.execute_batch(SCHEMA)?;
                connection.pragma_update(None, "user_version", VERSION)?;
            }
            Ok((connection, version))
        };
        let (connection, version) = open().map_err(|cause| failure(path, cause))?;
        if version > VERSION {
            return Err(failure(path, "a newer release wrote it"));
        }
        let speeds = filters.speeds.iter().copied();
        Ok(Self {
            connection,
            path: path.to_owned(),
            account: account.to_string(),
            speeds: speeds.map(Speed::name).collect::<Vec<_>>().join(","),
            since: filters.since.map_or(0, Day::milliseconds),
            last: filters.last.map(Into::into),
        })
    }

    /// How many games are still wanted beside those from this time on. `None` is all that there are.
    pub(super) fn lacking_before(&self, time: i64) -> Result<Option<i64>> {
        let Some(last) = self.last else {
            return Ok(None);
        };
        let sql = format!("SELECT count(*) {MATCHING}");
        let found = self.number(
            &sql,
            params![self.account, time.max(self.since), self.speeds],
        )?;
        Ok(Some((i64::from(last) - found.unwrap_or(0)).max(0)))
    }

    /// Writes the wanted games as NDJSON, the latest first, and counts them.
    pub(super) fn export(&self, out: &mut impl Write) -> Result<u64> {
        let mut write = || -> Result<u64, Box<dyn std::error::Error>> {
            let sql = format!("SELECT json {MATCHING} ORDER BY time DESC, id DESC LIMIT ?4");
            let mut statement = self.connection.prepare(&sql)?;
            let limit = self.last.map_or(-1, i64::from);
            let mut rows =
                statement.query(params![self.account, self.since, self.speeds, limit])?;
            let mut count = 0;
            while let Some(row) = rows.next()? {
                writeln!(out, "{}", row.get::<_, String>(0)?)?;
                count += 1;
            }
            out.flush()?;
            Ok(count)
        };
        write().map_err(|cause| Error::file("copy the games in", &self.path, cause))
    }

    /// The latest stretch, at or before this time, that no download has covered.
    pub(super) fn gap_up_to(&self, mut time: i64) -> Result<RangeInclusive<i64>> {
        let covering = format!("SELECT min(first) {SPANS} AND ?2 BETWEEN first AND last");
        while let Some(first) = self.number(&covering, params![self.account, time])? {
            time = first - 1;
        }
        let below = format!("SELECT max(last) {SPANS} AND last < ?2");
        let covered = self.number(&below, params![self.account, time])?;
        Ok(covered.map_or(self.since, |last| self.since.max(last + 1))..=time)
    }

    /// Keeps these games, which with those already kept are all that there are in the span.
    pub(super) fn add_span(&self, games: &[Game], span: Option<RangeInclusive<i64>>) -> Result<()> {
        self.add(games, || match span.filter(|span| !span.is_empty()) {
            Some(span) => self.connection.execute(
                "INSERT OR REPLACE INTO spans VALUES (?1, '', ?2, ?3)",
                params![self.account, span.start(), span.end()],
            ),
            None => Ok(0),
        })
    }

    /// chess.com lists only months with games, so one that gave none is never final.
    pub(super) fn month(&self, name: &str) -> Result<Month> {
        let sql = "SELECT etag, is_final AND EXISTS (
                SELECT 1 FROM games WHERE account = ?1 AND id = ?2 || '/000000')
            FROM months WHERE account = ?1 AND month = ?2";
        let found = self
            .connection
            .query_row(sql, params![self.account, name], |row| {
                Ok(Month {
                    etag: row.get(0)?,
                    is_final: row.get(1)?,
                })
            });
        let found = found
            .optional()
            .map_err(|cause| failure(&self.path, cause))?;
        Ok(found.unwrap_or_default())
    }

    pub(super) fn add_month(&self, games: &[Game], name: &str, month: &Month) -> Result<()> {
        self.add(games, || {
            self.connection.execute(
                "INSERT OR REPLACE INTO months VALUES (?1, ?2, ?3, ?4)",
                params![self.account, name, month.etag, month.is_final],
            )
        })
    }

    /// The games and the note of what they cover are kept together, or not at all.
    fn add(&self, games: &[Game], note: impl FnOnce() -> rusqlite::Result<usize>) -> Result<()> {
        let write = || {
            let transaction = self.connection.unchecked_transaction()?;
            for game in games {
                let speed = game.speed.map_or("", Speed::name);
                transaction.execute(
                    "INSERT OR REPLACE INTO games VALUES (?1, ?2, ?3, ?4, ?5)",
                    params![self.account, game.id, game.time, speed, game.json],
                )?;
            }
            note()?;
            transaction.commit()
        };
        write().map_err(|cause| failure(&self.path, cause))
    }

    fn number(&self, sql: &str, parameters: impl Params) -> Result<Option<i64>> {
        self.connection
            .query_row(sql, parameters, |row| row.get(0))
            .map_err(|cause| failure(&self.path, cause))
    }
}

fn failure(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::file("keep downloaded games in", path, cause)
}
