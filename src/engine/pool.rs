//! A pool of warm single-threaded engines: a cheap handle in front of one worker for each.

use std::{
    num::NonZeroUsize,
    sync::{Arc, Mutex},
};

use futures_util::future::{BoxFuture, join_all};
use tokio::{sync::oneshot, task::JoinHandle};

use super::{
    cores::Cores,
    dispatch::Dispatch,
    evaluator::{Evaluation, Evaluator, Priority, Request, Series, Work, only_search},
    order::{Order, Question, Reply},
    policy::Policy,
    schedule::Place,
    spec::{Command, EngineSpec},
    uci::Handshake,
    worker::{Slot, Worker},
};
use crate::{
    chess::state::CanonicalPosition,
    error::{Error, Result},
    note::Notes,
};

/// So many local engines start with the first search, since the moves of its position will follow.
/// Any more start only when searches wait.
const EAGER_ENGINES: usize = 8;

pub(crate) struct Pool {
    dispatch: Arc<Dispatch>,
    slots: Vec<Slot>,
    /// Empty until there is work, so that a run that needs no engine starts none.
    workers: Mutex<Vec<JoinHandle<()>>>,
}

impl Pool {
    /// A pool with a local engine for each of the cores, and those of the hosts.
    pub(crate) fn new(spec: EngineSpec, cores: &Cores) -> Self {
        let mut slots = Vec::new();
        let mut add_machine = |command: &Command, place, count, eager| {
            slots.extend((0..count).map(|index| Slot {
                command: command.clone(),
                place,
                is_first: index == 0,
                is_eager: index < eager,
            }));
        };
        if spec.runs_locally {
            let most = spec.most_copies.map_or(usize::MAX, usize::from);
            let count = cores.count().min(most);
            add_machine(&spec.command, Place::Local, count, EAGER_ENGINES);
        }
        for host in &spec.hosts {
            add_machine(&host.command, Place::Host, host.slots, 1);
        }
        Self {
            slots,
            dispatch: Arc::new(Dispatch::new(spec, cores)),
            workers: Mutex::default(),
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn spec(&self) -> &EngineSpec {
        &self.dispatch.spec
    }

    /// What every task that uses this engine should be told.
    pub(crate) fn notes(&self) -> &Notes {
        &self.dispatch.notes
    }

    /// Whether asking again gives the same answer, as far as is known by now.
    pub(crate) fn is_repeatable(&self) -> bool {
        self.spec().is_repeatable() && !self.is_erratic()
    }

    /// Whether the engine was seen to vary, though nothing in its options says that it would.
    pub(crate) fn is_erratic(&self) -> bool {
        self.dispatch.is_erratic()
    }

    /// Takes note of that, and tells the user the first time.
    pub(crate) fn note_erratic(&self, name: &str) {
        self.dispatch.note_erratic(name);
    }

    /// A pool of new processes of the same engine, with no more than one of them here.
    pub(crate) fn fresh_copy(&self) -> Self {
        let spec = EngineSpec {
            most_copies: Some(NonZeroUsize::MIN),
            ..self.spec().clone()
        };
        Self::new(spec, &self.dispatch.cores)
    }

    /// How many engines run, and how many of them are searching.
    pub(crate) fn load(&self) -> [usize; 2] {
        let mut schedule = self.dispatch.cores.schedule();
        let state = schedule.pool(self.dispatch.pool);
        [state.running(), state.busy]
    }

    /// The engine's name and what it said in its handshake.
    pub(crate) async fn introduction(&self) -> Result<(String, Handshake)> {
        self.submit(Question::Introduction, Priority::default())
            .await
    }

    /// The network's own move chances, from an lc0 with [`super::policy::OPTIONS`] set.
    pub(crate) async fn policy(&self, position: CanonicalPosition) -> Result<Policy> {
        let question = |reply| Question::Policy(Box::new(position), reply);
        self.submit(question, Priority::default()).await
    }

    async fn submit<T>(
        &self,
        question: impl FnOnce(Reply<T>) -> Question,
        priority: Priority,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.dispatch.post(Order::new(question(reply), priority));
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
        self.workers
            .get_mut()
            .into_iter()
            .flatten()
            .for_each(|worker| worker.abort());
    }
}

impl Evaluator for Pool {
    fn name(&self) -> BoxFuture<'_, Result<(String, Work)>> {
        Box::pin(async {
            // Once it is known, asking must not wait for a free engine.
            let known = (self.dispatch.cores.schedule())
                .pool(self.dispatch.pool)
                .version
                .as_ref()
                .map(|version| version.name.clone());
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
        let searching = self.evaluate_series(Series::of(request, Vec::new()), priority);
        Box::pin(async { searching.await.map(only_search) })
    }

    fn evaluate_series(
        &self,
        series: Series,
        priority: Priority,
    ) -> BoxFuture<'_, Result<(Vec<Evaluation>, Work)>> {
        Box::pin(self.submit(|reply| Question::Search(Box::new(series), reply), priority))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::time::Duration;

    use futures_util::future::try_join_all;
    use tokio::time::{sleep, timeout};

    use super::*;
    use crate::engine::evaluator::{Client, Limit};

    const PATIENCE: Duration = Duration::from_secs(60);
    const ENDLESS: u8 = 99;
    /// A search takes a moment, or at depth 99 lasts until it is stopped.
    const ENGINE: &str = r#"while read -r line; do case $line in
        uci) echo uciok;;
        isready) echo readyok;;
        "go depth 99") ;;
        go*|stop) sleep 0.02; echo info depth 1 score cp 0; echo bestmove a7a6;;
        quit) exit;;
    esac; done"#;

    fn spec() -> EngineSpec {
        EngineSpec::new(Command {
            program: "sh".into(),
            arguments: vec!["-c".to_owned(), ENGINE.to_owned()],
            directory: None,
        })
    }

    async fn search(pool: &Pool, depth: u8, background: bool) -> Result<()> {
        let request = Request::new(Request::probe().position, Limit::Depth(depth));
        let client = Client { background, id: 1 };
        let priority = Priority {
            client,
            ..Priority::default()
        };
        pool.evaluate(request, priority).await.map(drop)
    }

    async fn until(mut holds: impl FnMut() -> bool) {
        let wait = async {
            while !holds() {
                sleep(Duration::from_millis(2)).await;
            }
        };
        timeout(PATIENCE, wait).await.unwrap();
    }

    #[tokio::test]
    async fn pools_together_keep_to_the_budget() {
        let cores = Cores::new(Some(2)).unwrap();
        let pools = [(); 3].map(|()| Pool::new(spec(), &cores));
        let searches = pools.iter().cycle().take(30);
        let mut most = 0;
        let watch = until(|| {
            most = most.max(pools.iter().map(|pool| pool.load()[1]).sum());
            false
        });
        tokio::select! {
            done = try_join_all(searches.map(|pool| search(pool, 1, false))) => drop(done.unwrap()),
            () = watch => {}
        }
        assert_eq!(most, 2);
    }

    #[tokio::test]
    async fn a_job_gives_way_to_a_person_who_uses_another_engine() {
        let cores = Cores::new(Some(1)).unwrap();
        let [of_job, of_person] = [(); 2].map(|()| Pool::new(spec(), &cores));
        let person = async {
            until(|| of_job.load()[1] == 1).await;
            timeout(PATIENCE, search(&of_person, 1, false)).await
        };
        tokio::select! {
            ended = search(&of_job, ENDLESS, true) => panic!("{ended:?}"),
            answer = person => answer.unwrap().unwrap(),
        }
    }

    #[tokio::test]
    async fn a_pool_that_is_dropped_in_a_search_frees_its_core() {
        let cores = Cores::new(Some(1)).unwrap();
        let [dropped, other] = [(); 2].map(|()| Pool::new(spec(), &cores));
        tokio::select! {
            ended = search(&dropped, ENDLESS, false) => panic!("{ended:?}"),
            () = until(|| dropped.load()[1] == 1) => {}
        }
        drop(dropped);
        let answer = timeout(PATIENCE, search(&other, 1, false)).await;
        answer.unwrap().unwrap();
    }

    #[tokio::test]
    async fn idle_engines_end_and_start_again() {
        let mut spec = spec();
        spec.deadlines.idle = Duration::from_millis(50);
        let pool = Pool::new(spec, &Cores::new(Some(2)).unwrap());
        for _ in 0..2 {
            search(&pool, 1, false).await.unwrap();
            assert!(pool.load()[0] > 0);
            until(|| pool.load() == [0, 0]).await;
        }
    }
}
