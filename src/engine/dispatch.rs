//! What a pool and its workers share: the engine's spec, and the pool's place in the schedule.

use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::watch;

use super::{cores::Cores, order::Order, queue::PoolId, schedule::Place, spec::EngineSpec};
use crate::{error::Error, note::Notes};

const ATTEMPTS: usize = 3;

pub(super) struct Dispatch {
    pub spec: EngineSpec,
    pub cores: Cores,
    pub pool: PoolId,
    /// The engine has been seen to give two answers to one question.
    erratic: AtomicBool,
    pub notes: Notes,
    pub closed: watch::Sender<bool>,
}

impl Dispatch {
    pub(super) fn new(mut spec: EngineSpec, cores: &Cores) -> Self {
        let notes = Notes::default();
        notes.warn_of(spec.warnings.drain(..));
        Self {
            spec,
            notes,
            cores: cores.clone(),
            pool: cores.schedule().add_pool(),
            erratic: AtomicBool::new(false),
            closed: watch::Sender::new(false),
        }
    }

    pub(super) fn is_erratic(&self) -> bool {
        self.erratic.load(Ordering::Relaxed)
    }

    pub(super) fn note_erratic(&self, name: &str) {
        self.erratic.store(true, Ordering::Relaxed);
        self.notes.warn(format!(
            "{name} does not repeat itself, so results will vary from run to run. Going on without the cache"
        ));
    }

    pub(super) fn post(&self, order: Order) {
        self.cores
            .update(|schedule| match &schedule.pool(self.pool).refusal {
                _ if order.is_abandoned() => {}
                Some(refusal) => order.fail(refusal.clone()),
                None => schedule.queue.push(self.pool, order.priority, order),
            });
    }

    /// Fails the waiting orders and all later ones.
    pub(super) fn refuse_all(&self, error: &Error) {
        self.cores.update(|schedule| {
            schedule.pool(self.pool).refusal = Some(error.clone());
            for order in schedule.take_waiting(self.pool) {
                order.fail(error.clone());
            }
        });
    }

    /// Gives an order another attempt, unless it has had them all. When a host drops out, each of
    /// its slots may fail the same order once, so a failure there allows for those.
    pub(super) fn retry(&self, mut order: Order, error: Error, place: Place) {
        let spare: usize = match place {
            Place::Local => 0,
            Place::Host => self.spec.hosts.iter().map(|host| host.slots).sum(),
        };
        order.failures += 1;
        if order.failures < ATTEMPTS + spare {
            tracing::info!("trying again after: {error}");
            self.post(order);
        } else {
            let attempts = order.failures;
            order.fail(Error::Engine(format!(
                "giving up after {attempts} attempts: {error}"
            )));
        }
    }
}

impl Drop for Dispatch {
    fn drop(&mut self) {
        self.cores
            .update(|schedule| schedule.remove_pool(self.pool));
    }
}
