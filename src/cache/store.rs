//! Recent answers in memory, in front of the file.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
};

use super::{
    database::Location,
    disk::Disk,
    identity::Identity,
    record::{self, Key},
};
use crate::{engine::evaluator::Evaluation, note::Notes};

/// Memory holds between one and two times this many searches, at about half a kilobyte each.
const GENERATION: usize = 7000;

/// The newer generation first.
type Generations = [HashMap<Key, Box<[u8]>>; 2];

pub(super) struct Store {
    recent: Mutex<Generations>,
    disk: Option<Arc<Disk>>,
}

impl Store {
    pub(super) fn open(location: Option<Location>) -> Self {
        Self {
            recent: Mutex::default(),
            disk: location.map(Disk::at),
        }
    }

    pub(super) fn notes(&self) -> Option<&Notes> {
        self.disk.as_ref().map(|disk| &disk.notes)
    }

    pub(super) fn has_file(&self) -> bool {
        self.disk.is_some()
    }

    fn recent(&self) -> MutexGuard<'_, Generations> {
        self.recent.lock().expect("no panic holds this lock")
    }

    pub(super) async fn get(&self, key: Key) -> Option<Evaluation> {
        if let Some(bytes) = self.recent().iter().find_map(|one| one.get(&key)) {
            return record::decode(&key, bytes);
        }
        let stored = self.disk.as_ref()?.run(move |keeper| {
            let (evaluation, is_stale) = keeper.read(|database| database.get(&key))??;
            if is_stale {
                keeper.write(move |database| database.touch(&key));
            }
            Some(evaluation)
        });
        stored.await?
    }

    pub(super) async fn insert(&self, key: Key, engine: i64, evaluation: &Evaluation) {
        let bytes = record::encode(&key, evaluation);
        self.keep_recent(key, &bytes);
        let Some(disk) = &self.disk else { return };
        let reach = record::reach(evaluation);
        let written = disk.run(move |keeper| {
            keeper.write(move |database| database.insert(&key, engine, reach, &bytes).map(drop));
        });
        written.await;
    }

    fn keep_recent(&self, key: Key, bytes: &[u8]) {
        let mut recent = self.recent();
        if recent[0].len() >= GENERATION {
            recent.swap(0, 1);
            recent[0].clear();
        }
        recent[0].insert(key, bytes.into());
    }

    pub(super) async fn identity(&self, fingerprint: Key) -> Option<Identity> {
        let disk = self.disk.as_ref()?;
        let stored =
            disk.run(move |keeper| keeper.read(|database| database.identity(&fingerprint)));
        stored.await??
    }

    pub(super) async fn remember(&self, fingerprint: Key, identity: Identity) {
        let Some(disk) = &self.disk else { return };
        let written = disk.run(move |keeper| {
            keeper.write(move |database| database.remember(&fingerprint, &identity));
        });
        written.await;
    }
}
