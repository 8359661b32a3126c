//! One engine's answers, kept under its identity and shared between those who ask at once.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, Weak},
};

use futures_util::future::join_all;
use tokio::{sync::OnceCell, task::spawn_blocking};

use super::{
    database::Location,
    identity::{self, Identity, Role},
    probe::Probe,
    record::Key,
    store::Store,
};
use crate::{
    chess::{fen, state::CanonicalPosition},
    engine::{
        evaluator::{Evaluation, Work},
        pool::Pool,
    },
    error::{Error, Result},
    note::Notes,
};

type Gate = tokio::sync::Mutex<()>;

pub(super) struct Memo {
    pub pool: Arc<Pool>,
    role: Role,
    /// Without a file, answers are still shared within the run.
    store: Store,
    /// Set once the file has been asked who the engine was.
    fingerprint: OnceCell<Key>,
    /// Who the engine said it is, in this run.
    probed: OnceCell<Identity>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Who the engine was when its files last looked as they do now.
    remembered: Option<Identity>,
    trusted_remembered: bool,
    /// The probe's cost, until a report counts it.
    unreported: Work,
    in_flight: HashMap<(Option<Key>, usize), Weak<Gate>>,
}

/// Something to ask an engine, whose answers can be kept.
pub(super) trait Query: Sync {
    fn position(&self) -> &CanonicalPosition;

    /// The key of the answer after these, unless they are all. `latest` is the key of their last.
    fn next_key(&self, engine: i64, answers: &[Evaluation], latest: Option<Key>) -> Option<Key>;

    /// Queries with the same first key wait for each other, unless this differs.
    fn variant(&self) -> usize {
        0
    }

    /// An answer, if what is stored under its key is enough to give it.
    fn replay(&self, stored: Evaluation) -> Option<Evaluation>;

    fn ask(&self, pool: &Pool) -> impl Future<Output = Result<Answers>> + Send;
}

pub(super) type Answers = (Vec<Evaluation>, Work);

impl Memo {
    pub(super) fn new(pool: Arc<Pool>, role: Role, location: Option<Location>) -> Self {
        Self {
            pool,
            role,
            store: Store::open(location),
            fingerprint: OnceCell::new(),
            probed: OnceCell::new(),
            state: Mutex::default(),
        }
    }

    /// Has a task's notes follow those of the engine and of the file.
    pub(super) fn share_notes(&self, notes: &Notes) {
        notes.follow(self.pool.notes());
        if let Some(of_file) = self.store.notes() {
            notes.follow(of_file);
        }
    }

    pub(super) fn has_file(&self) -> bool {
        self.store.has_file()
    }

    fn probe(&self, fingerprint: Key) -> Probe<'_> {
        Probe {
            pool: &self.pool,
            role: self.role,
            fingerprint,
        }
    }

    /// Looks up who the engine was, the first time, and gives the fingerprint of its files.
    async fn recall(&self) -> Key {
        let recall = async || {
            let spec = self.pool.spec().clone();
            let role = self.role;
            let fingerprint = spawn_blocking(move || identity::fingerprint(&spec, role)).await;
            let Ok(fingerprint) = fingerprint else {
                // The runtime is shutting down.
                return std::future::pending().await;
            };
            let remembered = self.store.identity(fingerprint).await;
            // One that was erratic stays so, since it may well pass the test now and then.
            if let Some(known) = &remembered
                && *known
                    == self
                        .probe(fingerprint)
                        .identity_without_findings(&known.name)
            {
                self.pool.note_erratic(&known.name);
            }
            self.state().remembered = remembered;
            fingerprint
        };
        *self.fingerprint.get_or_init(recall).await
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no panic holds this lock")
    }

    /// Who the engine is. It is started only if that is not remembered.
    pub(super) async fn identity(&self) -> Result<Identity> {
        self.recall().await;
        let remembered = self.state().remembered.clone();
        match remembered {
            Some(identity) => Ok(identity),
            None => self.probed_identity().await.cloned(),
        }
    }

    /// The identity, for a file that keeps it. If the engine then proves to be another, that is an error.
    pub(super) async fn identity_to_keep(&self) -> Result<Identity> {
        let identity = self.identity().await?;
        self.state().trusted_remembered = true;
        Ok(identity)
    }

    /// What it took to tell who the engine is, the first time that this is asked.
    pub(super) fn take_unreported_work(&self) -> Work {
        std::mem::take(&mut self.state().unreported)
    }

    /// A wrapper or another host can change its engine without touching a file here, so nothing
    /// is stored under a remembered identity until the running engine has confirmed it.
    async fn probed_identity(&self) -> Result<&Identity> {
        let confirm = async || {
            let fingerprint = self.recall().await;
            let probe = self.probe(fingerprint);
            let before = self.state().remembered.clone();
            let (identity, work) = probe.identify(before.as_ref()).await?;
            if before.as_ref() != Some(&identity) {
                self.store.remember(fingerprint, identity.clone()).await;
            }
            let mut state = self.state();
            state.unreported += work;
            state.remembered = Some(identity.clone());
            let has_changed = |before: &Identity| {
                before.name != identity.name || (before.id != identity.id && probe.has_findings())
            };
            match before.filter(has_changed) {
                Some(before) if state.trusted_remembered => Err(changed(&before, &identity)),
                _ => Ok(identity),
            }
        };
        self.probed.get_or_try_init(confirm).await
    }

    pub(super) async fn answer(&self, query: &impl Query) -> Result<Answers> {
        let in_context = |error| match error {
            Error::Engine(cause) => Error::Engine(format!(
                "cannot analyse {}: {cause}",
                fen::write(&query.position().reached)
            )),
            other => other,
        };
        let mut engine = 0;
        if self.has_file() {
            engine = self.identity().await.map_err(in_context)?.id;
            if !self.probed.initialized()
                && let Some(hit) = self.look_up(engine, query).await
            {
                return Ok(hit);
            }
            engine = self.probed_identity().await.map_err(in_context)?.id;
        }
        if self.pool.is_erratic() {
            return query.ask(&self.pool).await;
        }
        let mut key = query.next_key(engine, &[], None);
        let gate = self.gate_at((key, query.variant()));
        let _inside = gate.lock().await;
        if let Some(hit) = self.look_up(engine, query).await {
            return Ok(hit);
        }
        let (answers, work) = query.ask(&self.pool).await?;
        let mut insertions = Vec::new();
        for (before, answer) in answers.iter().enumerate() {
            insertions.extend(key.map(|key| self.store.insert(key, engine, answer)));
            key = query.next_key(engine, &answers[..=before], key);
        }
        join_all(insertions).await;
        Ok((answers, work))
    }

    async fn look_up(&self, engine: i64, query: &impl Query) -> Option<Answers> {
        let (mut answers, mut latest) = (Vec::new(), None);
        while let Some(key) = query.next_key(engine, &answers, latest) {
            answers.push(query.replay(self.store.get(key).await?)?);
            latest = Some(key);
        }
        if self.has_file() {
            // The engine may have proved to be another meanwhile.
            let mut state = self.state();
            state.remembered.as_ref().filter(|now| now.id == engine)?;
            state.trusted_remembered = true;
        }
        let work = Work {
            cache_hits: u64::from(self.has_file()) * answers.len() as u64,
            ..Work::default()
        };
        Some((answers, work))
    }

    /// Those who want the same answer queue here, and all but the first find it stored.
    fn gate_at(&self, key: (Option<Key>, usize)) -> Arc<Gate> {
        let in_flight = &mut self.state().in_flight;
        if let Some(gate) = in_flight.get(&key).and_then(Weak::upgrade) {
            return gate;
        }
        if in_flight.len() == in_flight.capacity() {
            in_flight.retain(|_, gate| gate.strong_count() > 0);
        }
        let gate = Arc::default();
        in_flight.insert(key, Arc::downgrade(&gate));
        gate
    }
}

fn changed(before: &Identity, now: &Identity) -> Error {
    let now = if now.name == before.name {
        "another build or network of that name"
    } else {
        &now.name
    };
    Error::Engine(format!(
        "the engine has changed since it was last used, from {} to {now}. The cache now knows: run the command again",
        before.name
    ))
}
