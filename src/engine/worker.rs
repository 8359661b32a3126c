//! One engine's keeper: it starts the process, feeds it orders, replaces it when it fails, and
//! ends it when it is idle.

use std::{sync::Arc, time::Duration};

use tokio::time::{sleep, timeout};

use super::{
    cores::Cores,
    dialogue::{Dialogue, Fault, StartFailure},
    dispatch::Dispatch,
    evaluator::{Client, Request, Series},
    order::{Order, Question},
    repetition,
    schedule::{EngineVersion, Place, Schedule, Turn},
    spec::Command,
};
use crate::{chess::fen, error::Error};

/// After each failure to start, the wait doubles from the first of these up to the second.
const BACKOFF: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(60)];

const GIVE_WAY_CHECK: Duration = Duration::from_millis(30);

#[derive(Clone)]
pub(super) struct Slot {
    pub command: Command,
    pub place: Place,
    /// The first of its machine, which speaks for it.
    pub is_first: bool,
    /// It starts with the pool's first order, without waiting to be needed.
    pub is_eager: bool,
}

pub(super) struct Worker {
    dispatch: Arc<Dispatch>,
    slot: Slot,
    dialogue: Option<Dialogue>,
    turn: Option<Turn>,
    /// Why the slot has no engine, when it has none.
    vacancy: Vacancy,
    backoff: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Vacancy {
    NeverStarted,
    Idled,
    Failed,
}

/// An order that is still to be answered.
enum Unfinished {
    Failed(Order, Error),
    GaveWay(Order),
}

impl Worker {
    pub(super) fn new(dispatch: Arc<Dispatch>, slot: Slot) -> Self {
        dispatch.cores.update(|schedule| {
            let pool = schedule.pool(dispatch.pool);
            pool.starting += usize::from(slot.is_eager);
            pool.awaited_machines += usize::from(slot.is_first);
        });
        Self {
            dispatch,
            slot,
            dialogue: None,
            turn: None,
            vacancy: Vacancy::NeverStarted,
            backoff: BACKOFF[0],
        }
    }

    pub(super) async fn run(mut self) {
        let mut closed = self.dispatch.closed.subscribe();
        tokio::select! {
            _ = closed.wait_for(|&closed| closed) => {}
            () = self.work() => {}
        }
        if let Some(dialogue) = self.dialogue.take() {
            dialogue.quit().await;
        }
    }

    async fn work(&mut self) {
        loop {
            while self.dialogue.is_none() {
                self.start().await;
            }
            let next_order = self
                .dispatch
                .cores
                .when(|schedule| schedule.begin_turn(self.dispatch.pool, self.slot.place));
            let Ok((order, turn)) = timeout(self.dispatch.spec.deadlines.idle, next_order).await
            else {
                self.end_idle_engine().await;
                continue;
            };
            self.turn = Some(turn);
            let unfinished = self.perform(order, turn).await;
            self.end_turn();
            match unfinished {
                Some(Unfinished::Failed(order, error)) => {
                    self.dispatch.retry(order, error, self.slot.place);
                }
                Some(Unfinished::GaveWay(mut order)) => {
                    order.times_given_way += 1;
                    self.dispatch.post(order);
                }
                None => {}
            }
        }
    }

    fn end_turn(&mut self) {
        if let Some(turn) = self.turn.take() {
            let engine_lives = self.dialogue.is_some();
            self.dispatch
                .cores
                .update(|schedule| schedule.end_turn(turn, engine_lives));
        }
    }

    async fn end_idle_engine(&mut self) {
        let pool = self.dispatch.pool;
        // It is not idle if it only waits for a core.
        let is_idle = self.dispatch.cores.update(|schedule| {
            let is_idle = schedule.queue.len(pool) == 0;
            *schedule.pool(pool).idle_at(self.slot.place) -= usize::from(is_idle);
            is_idle
        });
        if !is_idle {
            return;
        }
        self.vacancy = Vacancy::Idled;
        if let Some(dialogue) = self.dialogue.take() {
            tracing::info!("ending an idle {}", dialogue.name);
            dialogue.quit().await;
        }
    }

    /// Counts this engine as starting, if it is needed. After a rest the eager ones all start
    /// again, so that an order does not wait on one host that has gone down meanwhile.
    fn claim_start(&self, schedule: &mut Schedule) -> Option<()> {
        let pool = self.dispatch.pool;
        let wakes_the_pool = self.vacancy == Vacancy::Idled
            && self.slot.is_eager
            && schedule.pool(pool).running() == 0
            && schedule.queue.len(pool) > 0;
        (wakes_the_pool || schedule.needs_another_engine(pool))
            .then(|| schedule.pool(pool).starting += 1)
    }

    async fn start(&mut self) {
        let is_first_start = self.vacancy == Vacancy::NeverStarted;
        let cores = &self.dispatch.cores;
        if !(is_first_start && self.slot.is_eager) {
            cores.when(|schedule| self.claim_start(schedule)).await;
        }
        self.vacancy = Vacancy::Failed;
        let started = self.start_same_engine().await;
        let stranded = cores.update(|schedule| {
            let pool = schedule.pool(self.dispatch.pool);
            pool.starting -= 1;
            *pool.idle_at(self.slot.place) += usize::from(matches!(started, Ok(Some(_))));
            pool.awaited_machines -= usize::from(is_first_start && self.slot.is_first);
            (pool.running() + pool.starting == 0).then(|| schedule.take_waiting(self.dispatch.pool))
        });
        match started {
            Ok(Some(dialogue)) => {
                self.dialogue = Some(dialogue);
                self.backoff = BACKOFF[0];
            }
            Ok(None) => {
                // The first slot has failed meanwhile, and must try these again.
                for order in stranded.into_iter().flatten() {
                    self.dispatch.post(order);
                }
                std::future::pending().await
            }
            Err(failure) => {
                let others_go_on = stranded.is_none();
                self.report(&failure, stranded);
                if others_go_on || self.slot.place == Place::Host {
                    sleep(self.backoff).await;
                    self.backoff = BACKOFF[1].min(self.backoff * 2);
                }
            }
        }
    }

    /// Tells the orders that have no engine left of a failure to start, or else the log.
    fn report(&self, failure: &StartFailure, stranded: Option<Vec<Order>>) {
        let mut schedule = self.dispatch.cores.schedule();
        let pool = schedule.pool(self.dispatch.pool);
        let may_pass = pool.version.is_some() || failure.crashed;
        let is_refusing = pool.refusal.is_some();
        drop(schedule);
        let speaks_for_host = self.slot.place == Place::Host && self.slot.is_first;
        match stranded {
            Some(orders) => {
                for order in orders {
                    let error = failure.error.clone();
                    if may_pass {
                        self.dispatch.retry(order, error, Place::Local);
                    } else {
                        order.fail(error);
                    }
                }
            }
            None if is_refusing => {}
            None if speaks_for_host && self.backoff == BACKOFF[0] => {
                let warning = format!("going on without a host for now: {}", failure.error);
                self.dispatch.notes.warn(warning);
            }
            None => tracing::info!("an engine did not start: {}", failure.error),
        }
    }

    /// Scores from two versions cannot be compared, so the pool never works with both. `None` if
    /// the engine turns out to be one of which this slot should run no copy.
    async fn start_same_engine(&self) -> Result<Option<Dialogue>, StartFailure> {
        let spec = &self.dispatch.spec;
        let command = &self.slot.command;
        let dialogue = Dialogue::start(spec, command).await?;
        let is_further_copy = self.slot.place == Place::Local && !self.slot.is_first;
        if dialogue.is_lc0() && is_further_copy && spec.most_copies.is_none() {
            dialogue.quit().await;
            return Ok(None);
        }
        let mut dialogue = dialogue.prepare(command).await?;
        let findings = match self.findings(&mut dialogue).await {
            Ok(findings) => findings,
            Err(fault) => {
                let last_words = dialogue.last_words().await;
                return Err(StartFailure {
                    error: Error::Engine(format!(
                        "{command} failed its first search: {fault}. {last_words}"
                    )),
                    crashed: true,
                });
            }
        };
        let this = EngineVersion {
            command: command.to_string(),
            name: dialogue.name.clone(),
            findings,
        };
        self.admit(&this).map_err(|error| StartFailure {
            error,
            crashed: false,
        })?;
        Ok(Some(dialogue))
    }

    /// What tells this engine from another of its name, where there are machines to compare.
    async fn findings(&self, dialogue: &mut Dialogue) -> Result<String, Fault> {
        let spec = &self.dispatch.spec;
        if spec.hosts.is_empty() || !spec.is_repeatable() || self.dispatch.is_erratic() {
            return Ok(String::new());
        }
        let findings = findings_of(dialogue, &Request::probe()).await?;
        let first = (self.dispatch.cores.schedule())
            .pool(self.dispatch.pool)
            .version
            .clone();
        // An engine that differs even from itself need not be another version.
        if first.is_some_and(|first| first.name == dialogue.name && first.findings != findings) {
            let test = repetition::test_search();
            let once = findings_of(dialogue, &test).await?;
            for _ in 0..3 {
                if findings_of(dialogue, &test).await? != once {
                    self.dispatch.note_erratic(&dialogue.name);
                    break;
                }
            }
        }
        Ok(findings)
    }

    fn admit(&self, this: &EngineVersion) -> Result<(), Error> {
        let mut schedule = self.dispatch.cores.schedule();
        let pool = schedule.pool(self.dispatch.pool);
        let first = pool.version.get_or_insert_with(|| this.clone());
        let scores_agree = first.findings == this.findings || self.dispatch.is_erratic();
        if first.name == this.name && scores_agree {
            return Ok(());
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
        // Once work has begun, only this engine is turned away.
        let work_has_begun = pool.awaited_machines == 0;
        drop(schedule);
        if !work_has_begun {
            self.dispatch.refuse_all(&error);
        }
        Err(error)
    }

    async fn perform(&mut self, order: Order, turn: Turn) -> Option<Unfinished> {
        let dialogue = self.dialogue.as_mut().filter(|_| !order.is_abandoned())?;
        let position = order.question.position();
        if let Some(Err(error)) = position.map(|position| dialogue.check_supports(position)) {
            order.fail(error);
            return None;
        }
        let (question, fault) = match order.question {
            Question::Introduction(reply) => {
                let _ = reply.send(Ok((dialogue.name.clone(), dialogue.handshake.clone())));
                return None;
            }
            Question::Policy(position, reply) => match dialogue.policy(&position).await {
                Ok(policy) => {
                    let _ = reply.send(Ok(policy));
                    return None;
                }
                Err(fault) => (Question::Policy(position, reply), fault),
            },
            Question::Search(series, mut reply) => {
                let called_off = async {
                    tokio::select! {
                        () = reply.closed() => {}
                        () = until_giving_way(&self.dispatch.cores, turn, order.times_given_way) => {}
                    }
                };
                match dialogue.search(&series, called_off).await {
                    Ok(outcome) => {
                        self.dialogue.take_if(|_| !outcome.reusable);
                        let Some(answer) = outcome.answer else {
                            let question = Question::Search(series, reply);
                            return Some(Unfinished::GaveWay(Order { question, ..order }));
                        };
                        let _ = reply.send(Ok(answer));
                        return None;
                    }
                    Err(fault) => (Question::Search(series, reply), fault),
                }
            }
        };
        let name = dialogue.name.clone();
        let searched = dialogue.searching.as_ref();
        let fen = fen::write(searched.unwrap_or(&question.position()?.reached));
        let last_words = self.dialogue.take()?.last_words().await;
        let error = Error::Engine(format!("{name} failed on {fen}: {fault}. {last_words}"));
        Some(Unfinished::Failed(Order { question, ..order }, error))
    }
}

impl Drop for Worker {
    /// A pool that ends in the middle of a search must leave its core to the others.
    fn drop(&mut self) {
        self.dialogue = None;
        self.end_turn();
    }
}

async fn findings_of(dialogue: &mut Dialogue, request: &Request) -> Result<String, Fault> {
    let series = Series::of(request.clone(), Vec::new());
    let outcome = dialogue.search(&series, std::future::pending()).await?;
    Ok(outcome
        .answer
        .map(|(made, _)| made[0].findings())
        .unwrap_or_default())
}

async fn until_giving_way(cores: &Cores, turn: Turn, times_so_far: usize) {
    // A command has the engines to itself.
    if turn.client == Client::default() {
        return std::future::pending().await;
    }
    loop {
        sleep(GIVE_WAY_CHECK).await;
        if cores.schedule().must_give_way(turn, times_so_far) {
            return;
        }
    }
}
