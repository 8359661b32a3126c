//! Analyses a study's positions side by side, and counts its work and its progress.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use futures_util::{Stream, StreamExt, stream};
use shakmaty::Move;

use crate::{
    analysis::{Analyser, Analysis, Requester},
    chess::state::GameState,
    engine::evaluator::{Iteration, Limit, Priority, Request, Work, WorkCounter},
    error::Result,
};

/// It is told how many positions are done, and how many are expected in all.
pub(crate) type OnProgress<'a> = &'a (dyn Fn(u64, u64) + Sync);

pub(crate) struct Explorer<'a> {
    /// As the user set it up. A study derives its others from this one.
    pub analyser: &'a Analyser,
    pub(super) requester: Requester,
    on_progress: OnProgress<'a>,
    work: WorkCounter,
    /// Positions that are asked about earlier are searched first.
    asked: AtomicU64,
    done: AtomicU64,
    expected: AtomicU64,
}

impl<'a> Explorer<'a> {
    pub(crate) fn new(
        analyser: &'a Analyser,
        requester: Requester,
        on_progress: OnProgress<'a>,
    ) -> Self {
        Self {
            analyser,
            requester,
            on_progress,
            work: WorkCounter::default(),
            asked: AtomicU64::default(),
            done: AtomicU64::default(),
            expected: AtomicU64::default(),
        }
    }

    pub(crate) fn work(&self) -> Work {
        self.work.total()
    }

    /// So many positions are still to come.
    pub(super) fn expect(&self, positions: usize) {
        (self.expected).store(self.done.load(Relaxed) + positions as u64, Relaxed);
    }

    /// The verdicts on the `played` moves are confirmed.
    pub(super) async fn analyse(
        &self,
        analyser: &Analyser,
        state: &GameState,
        played: &[Move],
    ) -> Result<Analysis> {
        let order = self.asked.fetch_add(1, Relaxed);
        let analysis = (analyser.analyse(state, played, &self.requester, order)).await?;
        self.work.add(analysis.work);
        Ok(analysis)
    }

    /// One search of a position that has moves, so many plies beyond the user's limit.
    pub(super) async fn search(&self, state: &GameState, plies: u8) -> Result<Iteration> {
        (self.search_to(state, self.analyser.settings.limit.deeper(plies))).await
    }

    pub(super) async fn search_to(&self, state: &GameState, limit: Limit) -> Result<Iteration> {
        let priority = Priority {
            client: self.requester.client,
            rank: (0, self.asked.fetch_add(1, Relaxed)),
        };
        let request = Request::new(state.canonical(), limit);
        let (evaluation, work) = self.analyser.evaluator.evaluate(request, priority).await?;
        self.work.add(work);
        Ok(evaluation.last().clone())
    }

    /// Keeps the engines busy with the work on many positions, and gives the results in order.
    pub(super) fn side_by_side<Job: Future>(
        &self,
        jobs: Vec<Job>,
    ) -> impl Stream<Item = Job::Output> {
        let results = stream::iter(jobs).buffered(2 * self.analyser.positions_at_once());
        results.inspect(|_| {
            let done = self.done.fetch_add(1, Relaxed) + 1;
            (self.on_progress)(done, self.expected.load(Relaxed).max(done));
        })
    }
}
