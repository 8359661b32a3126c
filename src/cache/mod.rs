//! Never searches twice: an evaluator in front of the pool that remembers what it was told.

pub(crate) mod database;
mod identity;
mod record;
mod store;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, Weak},
};

use futures_util::future::BoxFuture;
use tokio::sync::OnceCell;

pub(crate) use self::{database::Location, identity::Identity};
use self::{record::Key, store::Store};
use crate::{
    chess::fen,
    engine::{
        evaluator::{Evaluation, Evaluator, Limit, Priority, Request, Work},
        pool::Pool,
    },
    error::{Error, Result},
};

type Turn = tokio::sync::Mutex<()>;

pub(crate) struct Cache {
    pool: Arc<Pool>,
    /// Without a file, searches are still shared within the run.
    has_file: bool,
    fingerprint: Key,
    /// Who the engine said it is, in this run.
    probed: OnceCell<Identity>,
    state: Mutex<State>,
}

struct State {
    store: Store,
    /// Who the engine was when its files last looked as they do now.
    remembered: Option<Identity>,
    trusted_remembered: bool,
    /// The probe's cost, until a report counts it.
    unreported: Work,
    in_flight: HashMap<Key, Weak<Turn>>,
}

impl Cache {
    pub(crate) fn new(pool: Arc<Pool>, location: Option<Location>) -> Self {
        let location = location.filter(|_| pool.spec().is_repeatable());
        let fingerprint = identity::fingerprint(pool.spec());
        let has_file = location.is_some();
        let mut store = Store::open(location);
        let remembered = store.identity(&fingerprint);
        let state = State {
            store,
            remembered,
            trusted_remembered: false,
            unreported: Work::default(),
            in_flight: HashMap::new(),
        };
        Self { pool, has_file, fingerprint, probed: OnceCell::new(), state: Mutex::new(state) }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no panic holds this lock")
    }

    /// Who the engine is. It is started only if that is not remembered.
    pub(crate) async fn identity(&self) -> Result<Identity> {
        let remembered = self.state().remembered.clone();
        match remembered {
            Some(identity) => Ok(identity),
            None => self.probed_identity().await.cloned(),
        }
    }

    /// A wrapper or another host can change its engine without touching a file here, so nothing
    /// is stored under a remembered identity until the running engine has confirmed it.
    async fn probed_identity(&self) -> Result<&Identity> {
        let probe = || async {
            let (identity, work) = identity::probe(&self.pool).await?;
            let mut state = self.state();
            state.unreported += work;
            let before = state.remembered.replace(identity.clone());
            if before.as_ref() != Some(&identity) {
                state.store.remember(&self.fingerprint, &identity);
                if let Some(before) = before.filter(|_| state.trusted_remembered) {
                    let (was, is) = (before.name, identity.name);
                    return Err(Error::Engine(format!(
                        "the engine has changed since it was last used, from {was} to {is}. The cache now knows: run the command again"
                    )));
                }
            }
            Ok(identity)
        };
        self.probed.get_or_try_init(probe).await
    }

    async fn answer(&self, request: Request, priority: Priority) -> Result<(Evaluation, Work)> {
        let in_context = |error| match error {
            Error::Engine(cause) => Error::Engine(format!(
                "cannot analyse {}: {cause}",
                fen::write(&request.position.reached)
            )),
            other => other,
        };
        let mut engine = 0;
        if self.has_file {
            engine = self.identity().await.map_err(in_context)?.id;
            if let Some(hit) = self.look_up(&record::key(engine, &request), &request) {
                return Ok(hit);
            }
            engine = self.probed_identity().await.map_err(in_context)?.id;
        }
        let key = record::key(engine, &request);
        let turn = self.turn_at(key);
        let _turn = turn.lock().await;
        if let Some(hit) = self.look_up(&key, &request) {
            return Ok(hit);
        }
        let (evaluation, work) = self.pool.evaluate(request, priority).await?;
        self.state().store.insert(key, engine, &evaluation);
        Ok((evaluation, work))
    }

    fn look_up(&self, key: &Key, request: &Request) -> Option<(Evaluation, Work)> {
        let mut state = self.state();
        let evaluation = state.store.get(key)?.replay(request)?;
        state.trusted_remembered = true;
        Some((evaluation, Work { cache_hits: self.has_file.into(), ..Work::default() }))
    }

    /// Those who want the same search queue here, and all but the first find it done.
    fn turn_at(&self, key: Key) -> Arc<Turn> {
        let in_flight = &mut self.state().in_flight;
        in_flight.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            if in_flight.len() == in_flight.capacity() {
                in_flight.retain(|_, turn| turn.strong_count() > 0);
            }
            let turn = Arc::default();
            in_flight.insert(key, Arc::downgrade(&turn));
            turn
        })
    }
}

impl Evaluator for Cache {
    fn name(&self) -> BoxFuture<'_, Result<(String, Work)>> {
        Box::pin(async {
            let name =
                if self.has_file { self.identity().await?.name } else { self.pool.name().await?.0 };
            Ok((name, std::mem::take(&mut self.state().unreported)))
        })
    }

    fn evaluate(
        &self,
        request: Request,
        priority: Priority,
    ) -> BoxFuture<'_, Result<(Evaluation, Work)>> {
        if matches!(request.limit, Limit::Depth(_)) && self.pool.spec().is_repeatable() {
            Box::pin(self.answer(request, priority))
        } else {
            self.pool.evaluate(request, priority)
        }
    }
}
