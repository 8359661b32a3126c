//! The SQLite file.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use etcetera::BaseStrategy;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, TransactionBehavior, params};

use super::{
    identity::Identity,
    record::{self, Key},
};
use crate::{
    engine::{config::Config, evaluator::Evaluation},
    error::Error,
    note::setting,
    text::printable,
};

pub(crate) const FORMAT_VERSION: i64 = 1;
/// "LSHP", which tells our files from other programs' databases.
const APPLICATION_ID: i64 = 0x4C53_4850;
/// How long to wait for another process's write.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);
/// A merge commits this often, so that other processes never wait long.
const MERGE_BATCH: usize = 2000;

/// Rows are evicted in `rowid` order, and one that is used on a later day gets a new `rowid`.
const SCHEMA: &str = "
    CREATE TABLE searches (key BLOB NOT NULL UNIQUE, engine INTEGER NOT NULL, reach INTEGER NOT NULL,
                           used INTEGER NOT NULL, evaluation BLOB NOT NULL);
    CREATE TABLE engines (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
    CREATE TABLE installations (fingerprint BLOB PRIMARY KEY, engine INTEGER NOT NULL) WITHOUT ROWID;";

#[derive(Debug, Clone)]
pub(crate) struct Location {
    pub path: PathBuf,
    pub max_bytes: u64,
}

impl Location {
    /// The given file, else the config's, else one in the user's cache directory. A file that the
    /// user named and that holds something else is refused.
    pub(crate) fn choose(given: Option<&Path>, config: &Config) -> Result<Self, Error> {
        let usual = || {
            Some(
                etcetera::choose_base_strategy()
                    .ok()?
                    .cache_dir()
                    .join("line_sharpness")
                    .join("cache.sqlite"),
            )
        };
        let named = given.map(Path::to_owned).or_else(|| config.cache_path());
        if let Some(path) = named.as_ref()
            && Some(path) != usual().as_ref()
            && is_something_else(path)
        {
            return Err(Error::Input(format!(
                "{} is not a cache, so it is left as it is. Name another file for {}",
                printable(&path.to_string_lossy()),
                setting("cache")
            )));
        }
        let path = named.or_else(usual);
        let path = path.ok_or_else(|| {
            Error::Io(
                "there is no home directory to keep the cache in, and no other file was named"
                    .to_owned(),
            )
        })?;
        Ok(Self {
            path,
            max_bytes: config.cache_max_bytes(),
        })
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("it is damaged")]
    Corrupt,
    #[error("its format, {0}, is from a newer release")]
    Newer(i64),
    #[error("it is another program's database")]
    Foreign,
    #[error("another process keeps it locked")]
    Locked,
    #[error("{0}")]
    Unusable(String),
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        match (&error, error.sqlite_error_code()) {
            (_, Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
            | (rusqlite::Error::InvalidColumnType(..), _) => Self::Corrupt,
            (_, Some(ErrorCode::DatabaseBusy)) => Self::Locked,
            _ if error.to_string().starts_with("no such") => Self::Corrupt,
            _ => Self::Unusable(error.to_string()),
        }
    }
}

type Result<T, E = Fault> = std::result::Result<T, E>;

pub(crate) struct Database {
    connection: Connection,
    max_bytes: u64,
    /// Written since the size was last checked.
    unchecked_bytes: u64,
}

impl Database {
    /// Opens the file, or makes it.
    pub(crate) fn open(location: &Location) -> Result<Self> {
        Self::open_within(location, PATIENCE)
    }

    /// The same, waiting only so long for another process, now and in each later use.
    pub(super) fn open_within(location: &Location, patience: Duration) -> Result<Self> {
        let unusable = |cause: std::io::Error| Fault::Unusable(cause.to_string());
        // SQLite gives a meaning of its own to names such as `:memory:`.
        let path = std::path::absolute(&location.path).map_err(unusable)?;
        std::fs::create_dir_all(path.parent().unwrap_or(&path)).map_err(unusable)?;
        let mut connection = Connection::open(&path)?;
        connection.busy_timeout(patience)?;
        if !is_initialised(&connection)? {
            initialise(&mut connection, patience)?;
        }
        // In WAL mode this loses nothing when the process is killed, and never corrupts.
        connection
            .execute_batch("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304")?;
        Ok(Self {
            connection,
            max_bytes: location.max_bytes,
            unchecked_bytes: location.max_bytes,
        })
    }

    /// The evaluation, and whether it was last used on an earlier day.
    pub(super) fn get(&self, key: &Key) -> Result<Option<(Evaluation, bool)>> {
        let mut select = self
            .connection
            .prepare_cached("SELECT evaluation, used FROM searches WHERE key = ?")?;
        let row = select
            .query_row([key], |row| {
                Ok((row.get::<_, Vec<u8>>(0)?, row.get::<_, i64>(1)?))
            })
            .optional()?;
        row.map(|(bytes, used)| {
            Ok((
                record::decode(key, &bytes).ok_or(Fault::Corrupt)?,
                used < today(),
            ))
        })
        .transpose()
    }

    /// Puts a search last in the order of eviction.
    pub(super) fn touch(&self, key: &Key) -> Result<()> {
        let update = "UPDATE searches SET used = ?, rowid = (SELECT max(rowid) + 1 FROM searches) WHERE key = ?";
        self.connection
            .prepare_cached(update)?
            .execute(params![today(), key])?;
        Ok(())
    }

    /// Stores a search unless one that went as far is there, and says whether it did.
    pub(super) fn insert(
        &mut self,
        key: &Key,
        engine: i64,
        reach: i64,
        bytes: &[u8],
    ) -> Result<bool> {
        let upsert = "INSERT INTO searches VALUES (?1, ?2, ?3, ?4, ?5)
                      ON CONFLICT (key) DO UPDATE SET reach = ?3, used = ?4, evaluation = ?5 WHERE reach < ?3";
        let changed = self.connection.prepare_cached(upsert)?.execute(params![
            key,
            engine,
            reach,
            today(),
            bytes
        ])?;
        self.unchecked_bytes += bytes.len() as u64;
        if self.unchecked_bytes > self.max_bytes / 64 {
            self.unchecked_bytes = 0;
            self.evict()?;
        }
        Ok(changed > 0)
    }

    /// Drops the least recently used searches until there is room for more.
    fn evict(&self) -> Result<()> {
        while self.bytes()? > self.max_bytes - self.max_bytes / 32 {
            let oldest = "DELETE FROM searches WHERE rowid IN (SELECT rowid FROM searches ORDER BY rowid LIMIT ?)";
            if self
                .connection
                .execute(oldest, [(self.max_bytes / 10_000).clamp(1, 2000) as i64])?
                == 0
            {
                break;
            }
        }
        Ok(())
    }

    pub(crate) fn bytes(&self) -> Result<u64> {
        let used = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        Ok(self
            .connection
            .query_row(used, [], |row| row.get::<_, i64>(0))?
            .unsigned_abs())
    }

    pub(super) fn identity(&self, fingerprint: &Key) -> Result<Option<Identity>> {
        let select =
            "SELECT name, id FROM installations JOIN engines ON id = engine WHERE fingerprint = ?";
        Ok(self
            .connection
            .query_row(select, [fingerprint], |row| {
                Ok(Identity {
                    name: row.get(0)?,
                    id: row.get(1)?,
                })
            })
            .optional()?)
    }

    pub(super) fn remember(&self, fingerprint: &Key, identity: &Identity) -> Result<()> {
        self.add_engine(identity.id, &identity.name)?;
        self.connection.execute(
            "REPLACE INTO installations VALUES (?, ?)",
            params![fingerprint, identity.id],
        )?;
        Ok(())
    }

    fn add_engine(&self, id: i64, name: &str) -> Result<()> {
        self.connection.execute(
            "INSERT OR IGNORE INTO engines VALUES (?, ?)",
            params![id, name],
        )?;
        Ok(())
    }

    /// Each engine's name and its number of searches. Two settings of one engine are two engines.
    pub(crate) fn searches_by_engine(&self) -> Result<Vec<(String, i64)>> {
        let count = "SELECT coalesce(name, '?'), count(*) FROM searches LEFT JOIN engines ON id = engine GROUP BY engine ORDER BY 2 DESC";
        Ok(self
            .connection
            .prepare(count)?
            .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?
            .collect::<Result<_, _>>()?)
    }

    /// Empties the cache, and gives the number of searches that it held.
    pub(crate) fn clear(&self) -> Result<usize> {
        let removed = self.connection.execute("DELETE FROM searches", [])?;
        self.connection
            .execute_batch("DELETE FROM installations; VACUUM")?;
        Ok(removed)
    }

    /// Copies in another cache's searches, and gives the number that were new or went further.
    pub(crate) fn merge(&mut self, other: &Path) -> Result<usize> {
        other
            .metadata()
            .map_err(|cause| Fault::Unusable(cause.to_string()))?;
        let other = Connection::open_with_flags(other, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        other.busy_timeout(PATIENCE)?;
        if !is_initialised(&other)? {
            return Ok(0);
        }
        for engine in other
            .prepare("SELECT id, name FROM engines")?
            .query_map([], |row| Ok((row.get(0)?, row.get::<_, String>(1)?)))?
        {
            let (id, name) = engine?;
            self.add_engine(id, &name)?;
        }
        let mut select =
            other.prepare("SELECT key, engine, evaluation FROM searches ORDER BY rowid")?;
        let mut rows = select.query_map([], |row| {
            Ok((
                row.get::<_, Key>(0)?,
                row.get(1)?,
                row.get::<_, Vec<u8>>(2)?,
            ))
        })?;
        let mut added = 0;
        loop {
            let batch = rows
                .by_ref()
                .take(MERGE_BATCH)
                .collect::<Result<Vec<_>, _>>()?;
            if batch.is_empty() {
                return Ok(added);
            }
            self.connection.execute_batch("BEGIN IMMEDIATE")?;
            for (key, engine, bytes) in batch {
                let reach = record::reach(&record::decode(&key, &bytes).ok_or(Fault::Corrupt)?);
                added += usize::from(self.insert(&key, engine, reach, &bytes)?);
            }
            self.connection.execute_batch("COMMIT")?;
        }
    }
}

/// Whether the file has our tables, or is still empty. Anything else is a fault, found without writing.
fn is_initialised(connection: &Connection) -> Result<bool> {
    let header = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
    match connection.query_row(header, [], |row| {
        Ok((row.get(0)?, row.get(1)?, row.get::<_, i64>(2)?))
    })? {
        (APPLICATION_ID, FORMAT_VERSION, _) => Ok(true),
        (APPLICATION_ID, newer, _) if newer > FORMAT_VERSION => Err(Fault::Newer(newer)),
        (0, 0, 0) => Ok(false),
        _ => Err(Fault::Foreign),
    }
}

/// Whether there is a file that is neither empty nor a cache, whole or damaged.
fn is_something_else(path: &Path) -> bool {
    let length = path.metadata().ok().filter(|file| file.is_file());
    match length.map(|file| file.len()) {
        None | Some(0) => return false,
        // SQLite would take this for an empty database.
        Some(1) => return true,
        Some(_) => {}
    }
    // SQLite is asked first, since closing the file behind its back would drop this process's locks.
    let ask = || {
        let whole_path = Path::new(".").join(path);
        let connection =
            Connection::open_with_flags(whole_path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.busy_timeout(Duration::ZERO)?;
        is_initialised(&connection)
    };
    match ask() {
        Err(Fault::Foreign) => true,
        Err(Fault::Corrupt) => !has_our_header(path),
        _ => false,
    }
}

fn has_our_header(path: &Path) -> bool {
    // SQLite keeps the application's id in the four bytes from 68 on.
    let mut header = [0; 72];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut header));
    read.is_ok() && header.ends_with(&(APPLICATION_ID as u32).to_be_bytes())
}

fn initialise(connection: &mut Connection, patience: Duration) -> Result<()> {
    // Changing the journal mode does not wait for other processes by itself.
    let started = Instant::now();
    while let Err(error) =
        connection.execute_batch("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL")
    {
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy)
            || started.elapsed() > patience
        {
            return Err(error.into());
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    if !is_initialised(&transaction)? {
        transaction.execute_batch(&format!("{SCHEMA} PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION}"))?;
    }
    Ok(transaction.commit()?)
}

/// Renames a damaged cache, with its journal, to a name that is not taken.
pub(crate) fn set_aside(path: &Path) -> std::io::Result<PathBuf> {
    let with = |path: &Path, ending: &str| {
        PathBuf::from([path.as_os_str(), ending.as_ref()].join(std::ffi::OsStr::new("")))
    };
    let mut names = (1..).map(|number| with(path, &format!(".corrupt-{number}")));
    let aside = names.find(|name| !name.exists()).unwrap_or_default();
    std::fs::rename(path, &aside)?;
    for journal in ["-wal", "-shm"] {
        let _ = std::fs::rename(with(path, journal), with(&aside, journal));
    }
    Ok(aside)
}

fn today() -> i64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(0, |time| (time.as_secs() / 86_400) as i64)
}
