//! A file that keeps one person's drill progress and nothing else, as `--progress` names one.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, params};

use super::{
    cards::{self, Card, Memory, card_in, memory_in},
    database::{Library, Outcome, fingerprint, rows},
};
use crate::error::{Error, Result};

const FORMAT_VERSION: i64 = 1;
/// "LSDR", which tells our files from other programs' databases.
const APPLICATION_ID: i64 = 0x4C53_4452;
const PATIENCE: Duration = Duration::from_secs(5);
const SCHEMA: &str = "
    CREATE TABLE cards (position TEXT NOT NULL, task TEXT NOT NULL, stability REAL NOT NULL,
                        difficulty REAL NOT NULL, reviewed INTEGER NOT NULL, due INTEGER NOT NULL,
                        PRIMARY KEY (position, task)) WITHOUT ROWID";

pub(crate) struct ProgressFile {
    path: PathBuf,
    connection: Connection,
}

fn connect(path: &Path) -> Outcome<Connection> {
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
    /// It is made if it is not there.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let connection =
            connect(path).map_err(|cause| Error::file("keep the progress in", path, cause))?;
        Ok(Self {
            path: path.to_owned(),
            connection,
        })
    }

    pub(crate) fn read(&self) -> Result<BTreeMap<Card, Memory>> {
        let with_memory = |row: &Row| Ok((card_in(row)?, memory_in(row)?));
        rows(&self.connection, "SELECT * FROM cards", [], with_memory)
            .map_err(|cause| Error::file("read the progress in", &self.path, cause))
    }

    /// As [`Library::change_card`]. It is on the disk when this returns.
    pub(crate) fn change_card(
        &mut self,
        card: &Card,
        change: impl FnOnce(Option<Memory>) -> Result<Option<Memory>>,
    ) -> Result<()> {
        let Card { position, task } = card;
        let update = || -> Outcome<()> {
            let file = self
                .connection
                .transaction_with_behavior(TransactionBehavior::Immediate)?;
            let query = "SELECT * FROM cards WHERE position = ? AND task = ?";
            let stored = file
                .query_row(query, [position, task], memory_in)
                .optional()?;
            if let Some(Memory {
                stability,
                difficulty,
                reviewed,
                due,
            }) = change(stored)?
            {
                file.execute(
                    "REPLACE INTO cards VALUES (?, ?, ?, ?, ?, ?)",
                    params![position, task, stability, difficulty, reviewed, due],
                )?;
            }
            Ok(file.commit()?)
        };
        update().map_err(|cause| Error::file("keep the progress in", &self.path, cause))
    }
}

impl Library {
    /// Takes in the usual file of progress, whenever that has changed, and leaves it as it is.
    pub(super) fn take_over_earlier_progress(&self) -> Result<()> {
        let path = self.earlier_progress.as_deref();
        let Some((path, fingerprint)) = path.and_then(|path| Some((path, fingerprint(path)?)))
        else {
            return Ok(());
        };
        let query = "SELECT count(*) FROM taken_over WHERE fingerprint = ?";
        if self.read(|library| Ok(library.query_row(query, [&fingerprint], |row| row.get(0))?))? {
            return Ok(());
        }
        let memories = ProgressFile::open(path)?.read()?;
        self.write(|library| {
            let player = cards::first_player(library)?;
            for (card, memory) in memories {
                cards::remember(library, player, &card, memory)?;
            }
            library.execute(
                "INSERT OR IGNORE INTO taken_over VALUES (?)",
                [&fingerprint],
            )?;
            Ok(())
        })
    }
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
        ProgressFile::open(file.path())?.read()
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
