//! The file that keeps what a player has learnt. Unlike the cache, it cannot be made again.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use etcetera::BaseStrategy;
use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};

use crate::{
    error::{Error, Result},
    study::drill::{Attempt, Card, Memory},
};

const FORMAT_VERSION: i64 = 1;
/// "LSDR", which tells our files from other programs' databases.
const APPLICATION_ID: i64 = 0x4C53_4452;
const PATIENCE: Duration = Duration::from_secs(5);
const SCHEMA: &str = "
    CREATE TABLE cards (position TEXT NOT NULL, task TEXT NOT NULL, stability REAL NOT NULL,
                        difficulty REAL NOT NULL, reviewed INTEGER NOT NULL, due INTEGER NOT NULL,
                        PRIMARY KEY (position, task)) WITHOUT ROWID";
const MEMORY: &str = "stability, difficulty, reviewed, due";

type Fault = Box<dyn std::error::Error>;

pub(super) struct ProgressFile {
    path: PathBuf,
    connection: Connection,
}

fn usual_path() -> Result<PathBuf> {
    let home = etcetera::choose_base_strategy().map_err(|_| {
        Error::Io(
            "there is no home directory to keep the progress in, and no other file was named"
                .to_owned(),
        )
    })?;
    Ok(home
        .data_dir()
        .join("line_sharpness")
        .join("progress.sqlite"))
}

fn connect(path: &Path) -> Result<Connection, Fault> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    // A whole path is never taken for one of SQLite's special names.
    let mut connection = Connection::open(std::path::absolute(path)?)?;
    connection.busy_timeout(PATIENCE)?;
    let set_up = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let number = |query| set_up.query_row(query, [], |row| row.get::<_, i64>(0));
    let tables = number("SELECT count(*) FROM sqlite_schema")?;
    match (
        number("PRAGMA application_id")?,
        number("PRAGMA user_version")?,
    ) {
        (0, _) if tables == 0 => {
            set_up.execute_batch(SCHEMA)?;
            set_up.pragma_update(None, "application_id", APPLICATION_ID)?;
            set_up.pragma_update(None, "user_version", FORMAT_VERSION)?;
        }
        (APPLICATION_ID, FORMAT_VERSION) => {}
        (APPLICATION_ID, other) => Err(format!("its format, {other}, is from a newer release"))?,
        _ => Err("it is a database of something else")?,
    }
    set_up.commit()?;
    Ok(connection)
}

impl ProgressFile {
    /// The given file, or one in the user's data directory. It is made if it is not there.
    pub(super) fn open(given: Option<&Path>) -> Result<Self> {
        let path = given.map_or_else(usual_path, |path| Ok(path.to_owned()))?;
        let connection =
            connect(&path).map_err(|cause| Error::file("keep the progress in", &path, cause))?;
        Ok(Self { path, connection })
    }

    pub(super) fn read(&self) -> Result<BTreeMap<Card, Memory>> {
        let query = format!("SELECT {MEMORY}, position, task FROM cards");
        let read = self.connection.prepare(&query).and_then(|mut rows| {
            let cards = rows.query_map([], |row| {
                let card = Card {
                    position: row.get("position")?,
                    task: row.get("task")?,
                };
                Ok((card, memory_in(row)?))
            });
            cards?.collect()
        });
        read.map_err(|cause| Error::file("read the progress in", &self.path, cause))
    }

    /// It is on the disk when this returns.
    pub(super) fn record(&mut self, attempt: &Attempt, now: i64) -> Result<()> {
        update(&mut self.connection, attempt, now)
            .map_err(|cause| Error::file("keep the progress in", &self.path, cause))
    }
}

fn memory_in(row: &Row) -> rusqlite::Result<Memory> {
    Ok(Memory {
        stability: row.get(0)?,
        difficulty: row.get(1)?,
        reviewed: row.get(2)?,
        due: row.get(3)?,
    })
}

/// The card is read and written in one transaction, since another drill may have the file open too.
fn update(connection: &mut Connection, attempt: &Attempt, now: i64) -> Result<(), Fault> {
    let Card { position, task } = &attempt.card;
    let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let query = format!("SELECT {MEMORY} FROM cards WHERE position = ? AND task = ?");
    let stored = change.query_row(&query, [position, task], memory_in);
    if let Some(new) = attempt.memory_after(stored.optional()?, now)? {
        change.execute(
            "REPLACE INTO cards VALUES (?, ?, ?, ?, ?, ?)",
            params![
                position,
                task,
                new.stability,
                new.difficulty,
                new.reviewed,
                new.due
            ],
        )?;
    }
    Ok(change.commit()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Version 1 as it was released, so this text is never changed.
    const STORED: &str = "
        PRAGMA application_id = 1280525394;
        CREATE TABLE cards (position TEXT NOT NULL, task TEXT NOT NULL, stability REAL NOT NULL,
                            difficulty REAL NOT NULL, reviewed INTEGER NOT NULL, due INTEGER NOT NULL,
                            PRIMARY KEY (position, task)) WITHOUT ROWID;
        INSERT INTO cards VALUES ('7k/8/8/8/8/8/8/KR6 w - -', 'b1b7', 2.5, 4.0, 100, 200);";

    fn opened(version: i64) -> Result<BTreeMap<Card, Memory>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        let contents = format!("{STORED} PRAGMA user_version = {version};");
        let connection = Connection::open(file.path()).unwrap();
        connection.execute_batch(&contents).unwrap();
        ProgressFile::open(Some(file.path()))?.read()
    }

    #[test]
    fn version_1_opens_and_a_later_one_is_refused() {
        let (card, memory) = opened(1).unwrap().pop_first().unwrap();
        assert_eq!(
            (&card.task[..], memory.stability, memory.due),
            ("b1b7", 2.5, 200)
        );
        assert!(opened(2).unwrap_err().to_string().contains("newer release"));
    }
}
