//! Keeps the file in use through locks, full disks and damage. Each kind of trouble costs one warning
//! and never a result, and what cannot be written now is written when the trouble has passed.

use std::{
    collections::{HashSet, VecDeque},
    mem::{Discriminant, discriminant},
    time::{Duration, Instant},
};

use super::database::{Database, Fault, Location, PATIENCE, set_aside};
use crate::note::Notes;

/// How long one attempt waits for another process. Lookups queue behind it.
const ATTEMPT: Duration = Duration::from_millis(100);
/// How long the last attempt waits, when the program ends.
const LAST_ATTEMPT: Duration = Duration::from_secs(2);
/// How long to leave the file alone after a fault.
const PAUSE: Duration = Duration::from_millis(500);
/// Beyond this many unwritten changes, at about half a kilobyte each, new ones are dropped.
const MAX_BACKLOG: usize = 10_000;

type Change = Box<dyn Fn(&mut Database) -> Result<(), Fault> + Send>;

pub(super) struct Keeper {
    location: Location,
    notes: Notes,
    database: Option<Database>,
    backlog: VecDeque<Change>,
    next_read: Instant,
    next_write: Instant,
    locked_since: Option<Instant>,
    /// The fault is of a kind that does not pass.
    has_given_up: bool,
    has_set_aside: bool,
    warned_of: HashSet<Discriminant<Fault>>,
}

impl Keeper {
    pub(super) fn new(location: Location, notes: Notes) -> Self {
        let mut keeper = Self {
            location,
            notes,
            database: None,
            backlog: VecDeque::new(),
            next_read: Instant::now(),
            next_write: Instant::now(),
            locked_since: None,
            has_given_up: false,
            has_set_aside: false,
            warned_of: HashSet::new(),
        };
        // A daemon should tell of a bad file when it starts.
        keeper.read(|_| Ok(()));
        keeper
    }

    /// `None` if the file cannot be read just now.
    pub(super) fn read<T>(
        &mut self,
        query: impl FnOnce(&mut Database) -> Result<T, Fault>,
    ) -> Option<T> {
        if Instant::now() < self.next_read {
            return None;
        }
        let found = self.attempt(query);
        if found.is_none() {
            self.next_read = Instant::now() + PAUSE;
        } else if self.backlog.is_empty() {
            self.locked_since = None;
        }
        found
    }

    pub(super) fn write(
        &mut self,
        change: impl Fn(&mut Database) -> Result<(), Fault> + Send + 'static,
    ) {
        if !self.has_given_up && self.backlog.len() < MAX_BACKLOG {
            self.backlog.push_back(Box::new(change));
        }
        if Instant::now() >= self.next_write {
            self.write_backlog();
        }
    }

    pub(super) fn time_to_next_attempt(&self) -> Duration {
        if self.backlog.is_empty() || self.has_given_up {
            Duration::MAX
        } else {
            self.next_write.saturating_duration_since(Instant::now())
        }
    }

    pub(super) fn write_backlog(&mut self) {
        while let Some(change) = self.backlog.pop_front() {
            if self.attempt(&change).is_none() {
                self.backlog.push_front(change);
                self.next_write = Instant::now() + PAUSE;
                return;
            }
            self.locked_since = None;
            // A daemon's later requests should not hear of trouble that has passed.
            self.notes.clear();
        }
    }

    pub(super) fn close(mut self) {
        let started = Instant::now();
        self.write_backlog();
        while self.locked_since.is_some() && !self.backlog.is_empty() {
            if started.elapsed() > LAST_ATTEMPT {
                return self.warn(&Fault::Locked, "the last searches are not kept");
            }
            std::thread::sleep(ATTEMPT);
            self.write_backlog();
        }
    }

    fn attempt<T>(&mut self, action: impl FnOnce(&mut Database) -> Result<T, Fault>) -> Option<T> {
        if self.has_given_up {
            return None;
        }
        let outcome = self.open().and_then(action);
        outcome.map_err(|fault| self.recover(&fault)).ok()
    }

    fn open(&mut self) -> Result<&mut Database, Fault> {
        let database = match self.database.take() {
            Some(database) => database,
            None => Database::open_within(&self.location, ATTEMPT)?,
        };
        Ok(self.database.insert(database))
    }

    fn recover(&mut self, fault: &Fault) {
        match fault {
            Fault::Locked => {
                if self.locked_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
                    self.warn(fault, "new searches are written once it is free");
                }
            }
            Fault::Unusable(_) => self.warn(fault, "new searches are not kept while this lasts"),
            Fault::Corrupt if !self.has_set_aside => {
                self.database = None;
                self.has_set_aside = true;
                match set_aside(&self.location.path) {
                    Ok(aside) => {
                        self.warn(fault, &format!("it is set aside as {}", aside.display()))
                    }
                    Err(_) => self.give_up(fault),
                }
            }
            Fault::Corrupt | Fault::Newer(_) | Fault::Foreign => self.give_up(fault),
        }
    }

    fn give_up(&mut self, fault: &Fault) {
        self.database = None;
        self.has_given_up = true;
        self.warn(fault, "new searches are not kept");
    }

    fn warn(&mut self, fault: &Fault, consequence: &str) {
        if self.warned_of.insert(discriminant(fault)) {
            let path = self.location.path.display();
            self.notes.warn(format!(
                "cannot use the cache {path}: {fault}; {consequence}"
            ));
        }
    }
}
