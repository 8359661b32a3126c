//! One engine's keeper: it starts the process, feeds it searches, and replaces it when it fails.

use std::{
    pin::pin,
    sync::{Arc, Mutex, MutexGuard},
};

use tokio::sync::{Notify, oneshot, watch};

use super::{
    evaluator::{Evaluation, Priority, Request, Work},
    queue::Queue,
    session::Session,
    spec::EngineSpec,
    uci::Handshake,
};
use crate::error::{Error, Result};

const ATTEMPTS: u32 = 3;
/// So many engines start with the first search, since the moves of its position will follow.
/// Any more start only when searches wait.
const EAGER_WORKERS: usize = 8;

pub(super) enum Task {
    Introduce(oneshot::Sender<Result<(String, Handshake)>>),
    Search(Box<Request>, oneshot::Sender<Result<(Evaluation, Work)>>),
}

pub(super) struct Job {
    pub task: Task,
    pub priority: Priority,
    pub failures: u32,
}

impl Job {
    fn is_abandoned(&self) -> bool {
        match &self.task {
            Task::Introduce(reply) => reply.is_closed(),
            Task::Search(_, reply) => reply.is_closed(),
        }
    }

    fn fail(self, error: Error) {
        match self.task {
            Task::Introduce(reply) => drop(reply.send(Err(error))),
            Task::Search(_, reply) => drop(reply.send(Err(error))),
        }
    }
}

/// What the pool and its workers share.
pub(super) struct Board {
    pub spec: EngineSpec,
    state: Mutex<State>,
    posted: Notify,
    closed: watch::Sender<bool>,
}

#[derive(Default)]
struct State {
    queue: Queue<Job>,
    running_engines: usize,
    busy_engines: usize,
    starting_engines: usize,
}

impl Board {
    pub(super) fn new(spec: EngineSpec) -> Self {
        Self {
            spec,
            state: Mutex::default(),
            posted: Notify::new(),
            closed: watch::Sender::new(false),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no panic holds this lock")
    }

    pub(super) fn post(&self, job: Job) {
        if !*self.closed.borrow() {
            self.state().queue.push(job.priority, job);
            self.posted.notify_waiters();
        }
    }

    pub(super) fn close(&self) {
        self.closed.send_replace(true);
        self.state().queue = Queue::default();
    }

    /// Waits until `attempt` gives something.
    async fn when<T>(&self, mut attempt: impl FnMut(&mut State) -> Option<T>) -> T {
        loop {
            let posted = pin!(self.posted.notified());
            if let Some(found) = attempt(&mut self.state()) {
                return found;
            }
            posted.await;
        }
    }

    /// Gives a job another attempt, unless it has had them all.
    fn retry(&self, mut job: Job, error: Error) {
        job.failures += 1;
        if job.failures < ATTEMPTS {
            tracing::info!("trying again after: {error}");
            self.post(job);
        } else {
            job.fail(Error::Engine(format!("giving up after {ATTEMPTS} attempts: {error}")));
        }
    }
}

impl State {
    fn next_job(&mut self) -> Option<Job> {
        std::iter::from_fn(|| self.queue.pop()).find(|job| !job.is_abandoned())
    }

    fn needs_another_engine(&self) -> bool {
        self.queue.len() > self.running_engines - self.busy_engines + self.starting_engines
    }
}

pub(super) struct Worker {
    board: Arc<Board>,
    eager: bool,
    session: Option<Session>,
    has_ever_started: bool,
}

impl Worker {
    pub(super) fn new(board: Arc<Board>, index: usize) -> Self {
        Self { board, eager: index < EAGER_WORKERS, session: None, has_ever_started: false }
    }

    pub(super) async fn run(mut self) {
        let mut closed = self.board.closed.subscribe();
        tokio::select! {
            _ = closed.wait_for(|&closed| closed) => {}
            () = self.work() => {}
        }
        if let Some(session) = self.session {
            session.quit().await;
        }
    }

    async fn work(&mut self) {
        loop {
            if self.session.is_none() {
                self.start().await;
                continue;
            }
            let take = |state: &mut State| state.next_job().inspect(|_| state.busy_engines += 1);
            let job = self.board.when(take).await;
            self.board.posted.notify_waiters();
            let retry = self.perform(job).await;
            {
                let mut state = self.board.state();
                state.busy_engines -= 1;
                state.running_engines -= usize::from(self.session.is_none());
            }
            if let Some((job, error)) = retry {
                self.board.retry(job, error);
            }
        }
    }

    async fn start(&mut self) {
        let eager = std::mem::take(&mut self.eager);
        let claim = |state: &mut State| {
            (eager || state.needs_another_engine()).then(|| state.starting_engines += 1)
        };
        self.board.when(claim).await;
        let started = Session::start(&self.board.spec, &self.board.spec.command).await;
        let mut state = self.board.state();
        state.starting_engines -= 1;
        match started {
            Ok(session) => {
                state.running_engines += 1;
                (self.session, self.has_ever_started) = (Some(session), true);
            }
            // Others can do the work, so this costs only speed.
            Err(failure) if state.running_engines > 0 && !self.has_ever_started => {
                tracing::info!("an engine did not start: {}", failure.error);
            }
            Err(failure) => {
                let waiting: Vec<Job> = std::iter::from_fn(|| state.next_job()).collect();
                drop(state);
                for job in waiting {
                    if failure.crashed || self.has_ever_started {
                        self.board.retry(job, failure.error.clone());
                    } else {
                        job.fail(failure.error.clone());
                    }
                }
            }
        }
    }

    /// Does a job, or gives it back with what went wrong.
    async fn perform(&mut self, job: Job) -> Option<(Job, Error)> {
        let session = self.session.as_mut()?;
        let (request, mut reply) = match job.task {
            Task::Search(request, reply) => (request, reply),
            Task::Introduce(reply) => {
                let _ = reply.send(Ok((session.name.clone(), session.handshake.clone())));
                return None;
            }
        };
        if let Err(error) = session.check_supports(&request) {
            let _ = reply.send(Err(error));
            return None;
        }
        match session.search(&request, reply.closed()).await {
            Ok(outcome) => {
                if let Some(answer) = outcome.answer {
                    let _ = reply.send(Ok(answer));
                }
                self.session.take_if(|_| !outcome.reusable);
                None
            }
            Err(fault) => {
                let (name, fen) =
                    (session.name.clone(), crate::chess::fen::write(&request.position.reached));
                let last_words = self.session.take()?.last_words().await;
                let error = Error::Engine(format!("{name} failed on {fen}: {fault}. {last_words}"));
                Some((Job { task: Task::Search(request, reply), ..job }, error))
            }
        }
    }
}
