//! What the pool and its workers share: the waiting jobs, and how many engines there are for them.

use std::{
    pin::pin,
    sync::{Mutex, MutexGuard},
    time::Instant,
};

use shakmaty::Move;
use tokio::sync::{Notify, oneshot, watch};

use super::{
    evaluator::{Client, Evaluation, Priority, Request, Work},
    queue::Queue,
    spec::EngineSpec,
    uci::Handshake,
};
use crate::{
    chess::state::CanonicalPosition,
    error::{Error, Result},
};

const ATTEMPTS: usize = 3;

pub(super) enum Task {
    Introduce(oneshot::Sender<Result<(String, Handshake)>>),
    Chances(Box<CanonicalPosition>, oneshot::Sender<Result<Vec<(Move, f64)>>>),
    Search(Box<Request>, oneshot::Sender<Result<(Evaluation, Work)>>),
}

pub(super) struct Job {
    pub task: Task,
    pub priority: Priority,
    pub failures: usize,
}

impl Task {
    pub(super) fn position(&self) -> Option<&CanonicalPosition> {
        match self {
            Self::Introduce(_) => None,
            Self::Chances(position, _) => Some(position),
            Self::Search(request, _) => Some(&request.position),
        }
    }
}

impl Job {
    fn is_abandoned(&self) -> bool {
        match &self.task {
            Task::Introduce(reply) => reply.is_closed(),
            Task::Chances(_, reply) => reply.is_closed(),
            Task::Search(_, reply) => reply.is_closed(),
        }
    }

    pub(super) fn fail(self, error: Error) {
        match self.task {
            Task::Introduce(reply) => drop(reply.send(Err(error))),
            Task::Chances(_, reply) => drop(reply.send(Err(error))),
            Task::Search(_, reply) => drop(reply.send(Err(error))),
        }
    }
}

pub(super) struct Dispatch {
    pub spec: EngineSpec,
    state: Mutex<State>,
    changed: Notify,
    pub closed: watch::Sender<bool>,
}

#[derive(Default)]
pub(super) struct State {
    pub queue: Queue<Job>,
    pub running: usize,
    /// For whom each busy engine works, and since when.
    pub busy: Vec<(Client, Instant)>,
    pub starting: usize,
    /// Hosts that have yet to answer or fail. No work starts until their versions can be compared.
    pub awaited_hosts: usize,
    /// Who the first engine was, which every other must be too.
    pub first_engine: Option<Acquaintance>,
    /// Why no more work is done.
    pub refusal: Option<Error>,
}

#[derive(Clone)]
pub(super) struct Acquaintance {
    pub command: String,
    pub name: String,
    pub findings: String,
}

impl Dispatch {
    pub(super) fn new(spec: EngineSpec) -> Self {
        Self {
            spec,
            state: Mutex::default(),
            changed: Notify::new(),
            closed: watch::Sender::new(false),
        }
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no panic holds this lock")
    }

    /// Changes the state, and lets those who wait look at it again.
    pub(super) fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state());
        self.changed.notify_waiters();
        result
    }

    /// Waits until `attempt` gives something.
    pub(super) async fn when<T>(&self, mut attempt: impl FnMut(&mut State) -> Option<T>) -> T {
        loop {
            let changed = pin!(self.changed.notified());
            if let Some(found) = attempt(&mut self.state()) {
                return found;
            }
            changed.await;
        }
    }

    pub(super) fn post(&self, job: Job) {
        self.update(|state| match &state.refusal {
            _ if job.is_abandoned() => {}
            Some(refusal) => job.fail(refusal.clone()),
            None => state.queue.push(job.priority, job),
        });
    }

    /// Fails the waiting jobs and all later ones.
    pub(super) fn refuse_all(&self, error: &Error) {
        self.update(|state| {
            state.refusal = Some(error.clone());
            state.take_waiting().into_iter().for_each(|job| job.fail(error.clone()));
        });
    }

    /// Gives a job another attempt, unless it has had them all. When a host drops out, each of its
    /// slots may fail the same job once, so `on_host` allows for those.
    pub(super) fn retry(&self, mut job: Job, error: Error, on_host: bool) {
        let slots: usize = self.spec.hosts.iter().map(|host| host.slots).sum();
        job.failures += 1;
        if job.failures < ATTEMPTS + if on_host { slots } else { 0 } {
            tracing::info!("trying again after: {error}");
            self.post(job);
        } else {
            let attempts = job.failures;
            job.fail(Error::Engine(format!("giving up after {attempts} attempts: {error}")));
        }
    }
}

impl State {
    pub(super) fn next_job(&mut self) -> Option<Job> {
        std::iter::from_fn(|| self.queue.pop()).find(|job| !job.is_abandoned())
    }

    pub(super) fn take_waiting(&mut self) -> Vec<Job> {
        std::iter::from_fn(|| self.next_job()).collect()
    }

    /// Whether a search should be given up, to be made again later, because someone is waiting who
    /// has no engine at all. The youngest goes, of a job or of a client who has another engine.
    pub(super) fn must_give_way(&self, search: (Client, Instant)) -> bool {
        let engines_of =
            |client: Client| self.busy.iter().filter(|(other, _)| *other == client).count();
        let can_give_way =
            self.busy.iter().filter(|(client, _)| client.background || engines_of(*client) > 1);
        self.busy.len() == self.running
            && self
                .queue
                .due_before(search.0, search.1.elapsed())
                .any(|waiting| engines_of(waiting) == 0)
            && can_give_way.max_by_key(|(client, started)| (client.background, *started))
                == Some(&search)
    }

    pub(super) fn needs_another_engine(&self) -> bool {
        self.queue.len() > self.running - self.busy.len() + self.starting
    }
}
