//! A pool of warm single-threaded engines: a cheap handle in front of one worker for each.

use std::sync::{Arc, Mutex};

use futures_util::future::{BoxFuture, join_all};
use tokio::{sync::oneshot, task::JoinHandle};

use super::{
    evaluator::{Evaluation, Evaluator, Priority, Request, Work},
    spec::EngineSpec,
    uci::Handshake,
    worker::{Board, Job, Task, Worker},
};
use crate::error::{Error, Result, refuse};

pub(crate) const MAX_JOBS: usize = 512;

pub(crate) struct Pool {
    board: Arc<Board>,
    size: usize,
    /// Empty until there is work, so that a run that needs no engine starts none.
    workers: Mutex<Vec<JoinHandle<()>>>,
}

impl Pool {
    /// A pool of `jobs` engines, or of one for each core.
    pub(crate) fn new(spec: EngineSpec, jobs: Option<usize>) -> Result<Self> {
        let cores =
            || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_JOBS));
        let size = jobs.unwrap_or_else(cores);
        if !(1..=MAX_JOBS).contains(&size) {
            refuse!("the number of jobs must be from 1 to {MAX_JOBS}, not {size}");
        }
        Ok(Self { board: Arc::new(Board::new(spec)), size, workers: Mutex::default() })
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn spec(&self) -> &EngineSpec {
        &self.board.spec
    }

    /// The engine's name and what it said in its handshake.
    pub(crate) async fn introduction(&self) -> Result<(String, Handshake)> {
        self.submit(Task::Introduce, Priority::default()).await
    }

    async fn submit<T>(
        &self,
        task: impl FnOnce(oneshot::Sender<Result<T>>) -> Task,
        priority: Priority,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.board.post(Job { task: task(reply), priority, failures: 0 });
        {
            let mut workers = self.workers.lock().expect("no panic holds this lock");
            if workers.is_empty() {
                let start = |index| tokio::spawn(Worker::new(Arc::clone(&self.board), index).run());
                workers.extend((0..self.size).map(start));
            }
        }
        answer
            .await
            .unwrap_or_else(|_| Err(Error::Engine("the engines have been shut down".to_owned())))
    }

    /// Lets the engines quit in good order. Dropping the pool kills them instead.
    pub(crate) async fn shut_down(&self) {
        self.board.close();
        let workers = std::mem::take(&mut *self.workers.lock().expect("no panic holds this lock"));
        join_all(workers).await;
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.workers.get_mut().into_iter().flatten().for_each(|worker| worker.abort());
    }
}

impl Evaluator for Pool {
    fn name(&self) -> BoxFuture<'_, Result<(String, Work)>> {
        Box::pin(async { Ok((self.introduction().await?.0, Work::default())) })
    }

    fn evaluate(
        &self,
        request: Request,
        priority: Priority,
    ) -> BoxFuture<'_, Result<(Evaluation, Work)>> {
        Box::pin(self.submit(|reply| Task::Search(Box::new(request), reply), priority))
    }
}
