//! One engine's keeper: it starts the process, feeds it jobs, and replaces it when it fails.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::{
    dispatch::{Acquaintance, Dispatch, Job, State, Task},
    evaluator::{Client, Request},
    session::{Session, StartFailure},
    spec::Command,
};
use crate::{chess::fen, error::Error};

/// After each failure to start, the wait doubles from the first of these up to the second.
const BACKOFF: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(60)];

const GIVE_WAY_CHECK: Duration = Duration::from_millis(30);

#[derive(Clone)]
pub(super) struct Slot {
    pub command: Command,
    pub is_on_host: bool,
    /// The first of its machine, which speaks for it.
    pub is_first: bool,
    /// It starts without waiting to be needed.
    pub is_eager: bool,
}

pub(super) struct Worker {
    dispatch: Arc<Dispatch>,
    slot: Slot,
    session: Option<Session>,
    is_first_start: bool,
    backoff: Duration,
}

impl Worker {
    pub(super) fn new(dispatch: Arc<Dispatch>, slot: Slot) -> Self {
        dispatch.update(|state| {
            state.starting += usize::from(slot.is_eager);
            state.awaited_hosts += usize::from(slot.is_first);
        });
        Self { dispatch, slot, session: None, is_first_start: true, backoff: BACKOFF[0] }
    }

    pub(super) async fn run(mut self) {
        let mut closed = self.dispatch.closed.subscribe();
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
            while self.session.is_none() {
                self.start().await;
            }
            let take = |state: &mut State| {
                let job = (state.awaited_hosts == 0).then(|| state.next_job())??;
                let turn = (job.priority.client, Instant::now());
                state.busy.push(turn);
                Some((job, turn))
            };
            let (job, turn) = self.dispatch.when(take).await;
            let unfinished = self.perform(job, turn).await;
            self.dispatch.update(|state| {
                state.queue.charge(turn.0, turn.1.elapsed());
                if let Some(index) = state.busy.iter().position(|other| *other == turn) {
                    state.busy.swap_remove(index);
                }
                state.running -= usize::from(self.session.is_none());
            });
            match unfinished {
                Some((job, Some(error))) => self.dispatch.retry(job, error, self.slot.is_on_host),
                Some((job, None)) => self.dispatch.post(job),
                None => {}
            }
        }
    }

    async fn start(&mut self) {
        let is_first_start = std::mem::take(&mut self.is_first_start);
        if !(is_first_start && self.slot.is_eager) {
            self.dispatch
                .when(|state| state.needs_another_engine().then(|| state.starting += 1))
                .await;
        }
        let started = self.start_same_engine().await;
        let stranded = self.dispatch.update(|state| {
            state.starting -= 1;
            state.running += usize::from(started.is_ok());
            state.awaited_hosts -= usize::from(is_first_start && self.slot.is_first);
            (state.running + state.starting == 0)
                .then(|| (state.take_waiting(), state.first_engine.is_some()))
        });
        let failure = match started {
            Ok(session) => {
                (self.session, self.backoff) = (Some(session), BACKOFF[0]);
                return;
            }
            Err(failure) => failure,
        };
        let others_go_on = stranded.is_none();
        match stranded {
            Some((jobs, has_ever_worked)) if has_ever_worked || failure.crashed => {
                jobs.into_iter().for_each(|job| {
                    self.dispatch.retry(job, failure.error.clone(), self.slot.is_on_host)
                });
            }
            Some((jobs, _)) => jobs.into_iter().for_each(|job| job.fail(failure.error.clone())),
            None if self.slot.is_on_host && self.slot.is_first && self.backoff == BACKOFF[0] => {
                tracing::warn!("going on without a host for now: {}", failure.error);
            }
            None => tracing::info!("an engine did not start: {}", failure.error),
        }
        if others_go_on || self.slot.is_on_host {
            tokio::time::sleep(self.backoff).await;
            self.backoff = BACKOFF[1].min(self.backoff * 2);
        }
    }

    /// Scores from two versions cannot be compared, so the pool refuses to go on with both.
    async fn start_same_engine(&self) -> Result<Session, StartFailure> {
        let (spec, command) = (&self.dispatch.spec, self.slot.command.to_string());
        let mut session = Session::start(spec, &self.slot.command).await?;
        let mut findings = String::new();
        if !spec.hosts.is_empty() && spec.is_repeatable() {
            match session.search(&Request::probe(), std::future::pending()).await {
                Ok(outcome) => {
                    findings.extend(outcome.answer.map(|(evaluation, _)| evaluation.findings()))
                }
                Err(fault) => {
                    let error = Error::Engine(format!(
                        "{command} failed its first search: {fault}. {}",
                        session.last_words().await
                    ));
                    return Err(StartFailure { error, crashed: true });
                }
            }
        }
        let this = Acquaintance { command, name: session.name.clone(), findings };
        let first = self.dispatch.state().first_engine.get_or_insert_with(|| this.clone()).clone();
        if (&first.name, &first.findings) == (&this.name, &this.findings) {
            return Ok(session);
        }
        let but = if first.name == this.name {
            ", and they score a test position differently"
        } else {
            ""
        };
        let error = Error::Engine(format!(
            "the engine versions differ: {} is {}, {} is {}{but}",
            first.command, first.name, this.command, this.name
        ));
        self.dispatch.refuse_all(&error);
        Err(StartFailure { error, crashed: false })
    }

    /// Does a job, or gives it back: with what went wrong, or without if it had to give way.
    async fn perform(&mut self, job: Job, turn: (Client, Instant)) -> Option<(Job, Option<Error>)> {
        let session = self.session.as_mut()?;
        if let Some(Err(error)) =
            job.task.position().map(|position| session.check_supports(position))
        {
            job.fail(error);
            return None;
        }
        let (task, fault) = match job.task {
            Task::Introduce(reply) => {
                let _ = reply.send(Ok((session.name.clone(), session.handshake.clone())));
                return None;
            }
            Task::Chances(position, reply) => match session.move_chances(&position).await {
                Ok(chances) => {
                    let _ = reply.send(Ok(chances));
                    return None;
                }
                Err(fault) => (Task::Chances(position, reply), fault),
            },
            Task::Search(request, mut reply) => {
                let called_off = async {
                    tokio::select! {
                        () = reply.closed() => {}
                        () = until_giving_way(&self.dispatch, turn) => {}
                    }
                };
                match session.search(&request, called_off).await {
                    Ok(outcome) => {
                        self.session.take_if(|_| !outcome.reusable);
                        let Some(answer) = outcome.answer else {
                            return Some((Job { task: Task::Search(request, reply), ..job }, None));
                        };
                        let _ = reply.send(Ok(answer));
                        return None;
                    }
                    Err(fault) => (Task::Search(request, reply), fault),
                }
            }
        };
        let (name, fen) = (session.name.clone(), fen::write(&task.position()?.reached));
        let last_words = self.session.take()?.last_words().await;
        Some((
            Job { task, ..job },
            Some(Error::Engine(format!("{name} failed on {fen}: {fault}. {last_words}"))),
        ))
    }
}

async fn until_giving_way(dispatch: &Dispatch, turn: (Client, Instant)) {
    // A command has the engines to itself.
    if turn.0 == Client::default() {
        return std::future::pending().await;
    }
    loop {
        tokio::time::sleep(GIVE_WAY_CHECK).await;
        if dispatch.state().must_give_way(turn) {
            return;
        }
    }
}
