//! Recent searches in memory, in front of the file. Trouble with the file costs one warning and
//! never a result.

use std::collections::HashMap;

use super::{
    Identity,
    database::{Database, Fault, Location, set_aside},
    record::{self, Key},
};
use crate::engine::evaluator::Evaluation;

/// Memory holds between one and two times this many searches, at about half a kilobyte each.
const GENERATION: usize = 7000;

#[derive(Default)]
pub(super) struct Store {
    /// The newer generation first.
    recent: [HashMap<Key, Box<[u8]>>; 2],
    location: Option<Location>,
    database: Option<Database>,
    read_only: bool,
    has_warned: bool,
}

impl Store {
    pub(super) fn open(location: Option<Location>) -> Self {
        let mut store = Self { location, ..Self::default() };
        match store.location.as_ref().map(Database::open).transpose() {
            Ok(database) => store.database = database,
            Err(fault) => store.recover(&fault),
        }
        store
    }

    pub(super) fn get(&mut self, key: &Key) -> Option<Evaluation> {
        if let Some(bytes) = self.recent.iter().find_map(|generation| generation.get(key)) {
            return record::decode(key, bytes);
        }
        let (evaluation, is_stale) = self.attempt(|database| database.get(key))??;
        if is_stale {
            self.write(|database| database.touch(key));
        }
        Some(evaluation)
    }

    pub(super) fn insert(&mut self, key: Key, engine: i64, evaluation: &Evaluation) {
        let bytes = record::encode(&key, evaluation);
        self.write(|database| database.insert(&key, engine, record::reach(evaluation), &bytes));
        if self.recent[0].len() >= GENERATION {
            self.recent.swap(0, 1);
            self.recent[0].clear();
        }
        self.recent[0].insert(key, bytes.into());
    }

    pub(super) fn identity(&mut self, fingerprint: &Key) -> Option<Identity> {
        self.attempt(|database| database.identity(fingerprint))?
    }

    pub(super) fn remember(&mut self, fingerprint: &Key, identity: &Identity) {
        self.write(|database| database.remember(fingerprint, identity));
    }

    fn write<T>(&mut self, change: impl FnOnce(&mut Database) -> Result<T, Fault>) {
        if !self.read_only {
            self.attempt(change);
        }
    }

    fn attempt<T>(&mut self, action: impl FnOnce(&mut Database) -> Result<T, Fault>) -> Option<T> {
        action(self.database.as_mut()?).map_err(|fault| self.recover(&fault)).ok()
    }

    fn recover(&mut self, fault: &Fault) {
        let Some(location) = &self.location else { return };
        let mut consequence = "new searches are not kept".to_owned();
        self.read_only = true;
        if matches!(fault, Fault::Corrupt) {
            self.database = None;
            if !self.has_warned
                && let Ok(aside) = set_aside(&location.path)
            {
                consequence = format!("it is set aside as {}", aside.display());
                (self.database, self.read_only) = (Database::open(location).ok(), false);
            }
        }
        if !std::mem::replace(&mut self.has_warned, true) {
            tracing::warn!(
                "cannot use the cache {}: {fault}; {consequence}",
                location.path.display()
            );
        }
    }
}
