//! A pool of warm single-threaded engines: a cheap handle in front of one worker for each.

use std::sync::{Arc, Mutex};

use futures_util::future::{BoxFuture, join_all};
use shakmaty::Move;
use tokio::{sync::oneshot, task::JoinHandle};

use super::{
    dispatch::{Dispatch, Job, Task},
    evaluator::{Evaluation, Evaluator, Priority, Request, Work},
    spec::EngineSpec,
    uci::Handshake,
    worker::{Slot, Worker},
};
use crate::{
    chess::state::CanonicalPosition,
    error::{Error, Result, refuse},
};

const MAX_JOBS: usize = 512;
/// So many local engines start with the first search, since the moves of its position will follow.
/// Any more start only when searches wait.
const EAGER_ENGINES: usize = 8;

pub(crate) struct Pool {
    dispatch: Arc<Dispatch>,
    slots: Vec<Slot>,
    /// Empty until there is work, so that a run that needs no engine starts none.
    workers: Mutex<Vec<JoinHandle<()>>>,
}

/// The cores that this process may use. Slurm does not always enforce what it granted.
fn usable_cores() -> usize {
    let granted = std::env::var("SLURM_CPUS_PER_TASK").ok().and_then(|count| count.parse().ok());
    granted
        .or_else(|| std::thread::available_parallelism().ok())
        .map_or(1, |cores| cores.get().min(MAX_JOBS))
}

impl Pool {
    /// A pool of `jobs` local engines, or of one for each core, and those of the hosts.
    pub(crate) fn new(spec: EngineSpec, jobs: Option<usize>) -> Result<Self> {
        let jobs = jobs.unwrap_or_else(usable_cores);
        if !(1..=MAX_JOBS).contains(&jobs) {
            refuse!("the number of jobs must be from 1 to {MAX_JOBS}, not {jobs}");
        }
        let local = spec.runs_locally.then_some((&spec.command, jobs, false));
        let machines = local
            .into_iter()
            .chain(spec.hosts.iter().map(|host| (&host.command, host.slots, true)));
        let slots = machines.flat_map(|(command, count, is_on_host)| {
            let eager = if is_on_host { 1 } else { EAGER_ENGINES };
            (0..count).map(move |index| Slot {
                command: command.clone(),
                is_on_host,
                is_first: index == 0,
                is_eager: index < eager,
            })
        });
        Ok(Self {
            slots: slots.collect(),
            dispatch: Arc::new(Dispatch::new(spec)),
            workers: Mutex::default(),
        })
    }

    pub(crate) fn size(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn spec(&self) -> &EngineSpec {
        &self.dispatch.spec
    }

    /// How many engines run, and how many of them are searching.
    pub(crate) fn load(&self) -> [usize; 2] {
        let state = self.dispatch.state();
        [state.running, state.busy.len()]
    }

    /// The engine's name and what it said in its handshake.
    pub(crate) async fn introduction(&self) -> Result<(String, Handshake)> {
        self.submit(Task::Introduce, Priority::default()).await
    }

    /// Each legal move's chance, from an lc0 with [`super::policy::OPTIONS`] set.
    pub(crate) async fn move_chances(
        &self,
        position: CanonicalPosition,
    ) -> Result<Vec<(Move, f64)>> {
        self.submit(|reply| Task::Chances(Box::new(position), reply), Priority::default()).await
    }

    async fn submit<T>(
        &self,
        task: impl FnOnce(oneshot::Sender<Result<T>>) -> Task,
        priority: Priority,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.dispatch.post(Job { task: task(reply), priority, failures: 0 });
        {
            let mut workers = self.workers.lock().expect("no panic holds this lock");
            if workers.is_empty() {
                // All are made before any runs, so that each knows of the others.
                let made: Vec<Worker> = self
                    .slots
                    .iter()
                    .map(|slot| Worker::new(Arc::clone(&self.dispatch), slot.clone()))
                    .collect();
                workers.extend(made.into_iter().map(|worker| tokio::spawn(worker.run())));
            }
        }
        answer.await.unwrap_or_else(|_| Err(shut_down()))
    }

    /// Lets the engines quit in good order. Dropping the pool kills them instead.
    pub(crate) async fn shut_down(&self) {
        self.dispatch.refuse_all(&shut_down());
        self.dispatch.closed.send_replace(true);
        let workers = std::mem::take(&mut *self.workers.lock().expect("no panic holds this lock"));
        join_all(workers).await;
    }
}

fn shut_down() -> Error {
    Error::Engine("the engines have been shut down".to_owned())
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.workers.get_mut().into_iter().flatten().for_each(|worker| worker.abort());
    }
}

impl Evaluator for Pool {
    fn name(&self) -> BoxFuture<'_, Result<(String, Work)>> {
        Box::pin(async {
            // Once it is known, asking must not wait for a free engine.
            let known = self.dispatch.state().first_engine.as_ref().map(|first| first.name.clone());
            let name = match known {
                Some(name) => name,
                None => self.introduction().await?.0,
            };
            Ok((name, Work::default()))
        })
    }

    fn evaluate(
        &self,
        request: Request,
        priority: Priority,
    ) -> BoxFuture<'_, Result<(Evaluation, Work)>> {
        Box::pin(self.submit(|reply| Task::Search(Box::new(request), reply), priority))
    }
}
