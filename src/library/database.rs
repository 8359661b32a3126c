//! The file: opening it, its versions, and the transactions through which all else uses it.
//!
//! It has SQLite's plain rollback journal, so a commit is on the disk when it returns, and the one
//! file is the whole library.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::{Duration, SystemTime},
};

use etcetera::BaseStrategy;
use rusqlite::{Connection, ErrorCode, Row, Transaction, TransactionBehavior};
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

/// Each takes a library from the version before it to its own, which is its place from 1.
const MIGRATIONS: &[&str] = &[include_str!("version_1.sql")];
/// "LSLB", which tells our files from other programs' databases.
const APPLICATION_ID: i64 = 0x4C53_4C42;
const PATIENCE: Duration = Duration::from_secs(60);
const DAMAGED: &str = "it is damaged, and is left as it is";

pub(super) type Fault = Box<dyn std::error::Error + Send + Sync>;
pub(super) type Outcome<T> = std::result::Result<T, Fault>;

/// Nothing is opened or made before it is used. Clones share one connection, and every method blocks.
#[derive(Clone)]
pub(crate) struct Library {
    /// `None` where the user has no home.
    path: Option<Arc<Path>>,
    connection: Arc<Mutex<Option<Connection>>>,
    /// Where drills kept their progress before there was a library.
    pub(super) earlier_progress: Option<PathBuf>,
}

/// Seconds since 1970.
pub(crate) fn now() -> i64 {
    let since = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    since.as_secs() as i64
}

/// It changes whenever the file does. `None` if there is no such file.
pub(crate) fn fingerprint(path: &Path) -> Option<String> {
    let file = path.metadata().ok().filter(|file| file.is_file())?;
    let changed = file.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH);
    Some(format!(
        "{} {}",
        file.len(),
        changed.unwrap_or_default().as_nanos()
    ))
}

impl Library {
    /// The given file, or the one in the user's data directory.
    pub(crate) fn new(given: Option<&Path>) -> Self {
        let home = etcetera::choose_base_strategy()
            .ok()
            .filter(|_| given.is_none());
        let in_home = |name| Some(home.as_ref()?.data_dir().join("line_sharpness").join(name));
        Self {
            path: (given
                .map(Path::to_owned)
                .or_else(|| in_home("library.sqlite")))
            .map(Arc::from),
            connection: Arc::default(),
            earlier_progress: in_home("progress.sqlite"),
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(crate) fn exists(&self) -> bool {
        self.path().is_some_and(Path::exists)
    }

    /// Makes the file if it is not there, and refuses it if it cannot be used.
    #[cfg(feature = "server")]
    pub(crate) fn check(&self) -> Result<()> {
        self.write(|_| Ok(()))
    }

    pub(super) fn read<T>(&self, work: impl FnOnce(&Transaction) -> Outcome<T>) -> Result<T> {
        self.in_transaction(TransactionBehavior::Deferred, work)
    }

    /// All of it is on the disk when this returns, or none of it.
    pub(super) fn write<T>(&self, work: impl FnOnce(&Transaction) -> Outcome<T>) -> Result<T> {
        self.in_transaction(TransactionBehavior::Immediate, work)
    }

    fn in_transaction<T>(
        &self,
        behaviour: TransactionBehavior,
        work: impl FnOnce(&Transaction) -> Outcome<T>,
    ) -> Result<T> {
        let path = self.path().ok_or_else(|| {
            Error::Io(
                "there is no home directory to keep the library in, and no other file was named"
                    .to_owned(),
            )
        })?;
        let mut connection = self.connection.lock().expect("no panic holds this lock");
        let attempt = || {
            let connection = match &mut *connection {
                Some(open) => open,
                closed => closed.insert(open(path)?),
            };
            let transaction = connection.transaction_with_behavior(behaviour)?;
            // A later release may have moved the file on since it was opened.
            version(&transaction)?;
            let done = work(&transaction)?;
            transaction.commit()?;
            Ok(done)
        };
        attempt().map_err(|fault| explained(fault, path))
    }
}

fn explained(fault: Fault, path: &Path) -> Error {
    let code = fault
        .downcast_ref()
        .and_then(rusqlite::Error::sqlite_error_code);
    let cause = match (fault.downcast_ref::<Error>(), code) {
        (Some(error), _) => return error.clone(),
        (_, Some(ErrorCode::DatabaseCorrupt)) => DAMAGED.to_owned(),
        (_, Some(ErrorCode::NotADatabase)) => {
            "it is damaged or is no library, and is left as it is".to_owned()
        }
        (_, Some(ErrorCode::DatabaseBusy)) => "another program keeps it locked".to_owned(),
        (_, Some(ErrorCode::ConstraintViolation)) => {
            "what this was for has been removed meanwhile".to_owned()
        }
        (_, Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure)) => {
            format!("{fault}. All that was kept before is safe")
        }
        _ => fault.to_string(),
    };
    Error::file("use the library", path, cause)
}

/// 0 for a file that is still empty. Any file that is not for this release is refused.
fn version(connection: &Connection) -> Outcome<usize> {
    let header = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
        FROM pragma_application_id, pragma_user_version";
    let found = connection.query_row(header, [], |row| <(i64, u32, i64)>::try_from(row))?;
    match found {
        (0, 0, 0) => Ok(0),
        (APPLICATION_ID, known, _) if known as usize <= MIGRATIONS.len() => Ok(known as usize),
        (APPLICATION_ID, later, _) => Err(format!(
            "its format, {later}, is from a later release, and it is left as it is"
        ))?,
        _ => Err("it is a database of something else, and is left as it is")?,
    }
}

fn open(path: &Path) -> Outcome<Connection> {
    // A whole path is never taken for one of SQLite's special names.
    let path = std::path::absolute(path)?;
    if path.is_dir() {
        Err("it is a directory")?;
    }
    // SQLite would take a file of one byte for an empty database.
    if path.metadata().is_ok_and(|file| file.len() == 1) {
        Err("it is no library, and is left as it is")?;
    }
    path.parent().map(std::fs::create_dir_all).transpose()?;
    let mut connection = Connection::open(&path)?;
    connection.busy_timeout(PATIENCE)?;
    let is_current = version(&connection)? == MIGRATIONS.len();
    if connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? != "ok" {
        Err(DAMAGED)?;
    }
    connection.pragma_update(None, "foreign_keys", true)?;
    if !is_current {
        // Another process may be at the same point, so the version is read again under the lock.
        let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for migration in &MIGRATIONS[version(&change)?..] {
            change.execute_batch(migration)?;
        }
        change.pragma_update(None, "application_id", APPLICATION_ID)?;
        change.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
        change.commit()?;
    }
    Ok(connection)
}

/// What `read` makes of each row of a query.
pub(super) fn rows<T, All: FromIterator<T>>(
    connection: &Connection,
    query: &str,
    parameters: impl rusqlite::Params,
    mut read: impl FnMut(&Row) -> Outcome<T>,
) -> Outcome<All> {
    let mut statement = connection.prepare_cached(query)?;
    statement
        .query_and_then(parameters, |row| read(row))?
        .collect()
}

pub(super) fn from_json<T: DeserializeOwned>(row: &Row, column: &str) -> Outcome<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(|_| DAMAGED.into())
}

pub(super) fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("what is stored has only string keys")
}

pub(super) fn packed(bytes: &[u8]) -> Outcome<Vec<u8>> {
    Ok(zstd::encode_all(bytes, 0)?)
}

pub(super) fn unpacked(row: &Row, column: &str) -> Outcome<Vec<u8>> {
    zstd::decode_all(row.get_ref(column)?.as_blob()?).map_err(|_| DAMAGED.into())
}

pub(super) fn unpacked_text(row: &Row, column: &str) -> Outcome<String> {
    Ok(String::from_utf8(unpacked(row, column)?)?)
}
