//! Asks the engines on a requester's behalf, and adds up the work.

use std::sync::{Mutex, MutexGuard};

use shakmaty::Move;

use crate::{
    analysis::{Analyser, Analysis, Requester},
    chess::state::GameState,
    engine::evaluator::{Iteration, Priority, Request, Work},
    error::Result,
};

pub(super) struct Ledger {
    pub requester: Requester,
    work: Mutex<Work>,
}

impl Ledger {
    pub(super) fn new(requester: Requester) -> Self {
        Self {
            requester,
            work: Mutex::default(),
        }
    }

    pub(super) async fn analyse(
        &self,
        analyser: &Analyser,
        state: &GameState,
        played: &[Move],
        order: u64,
    ) -> Result<Analysis> {
        let analysis = analyser
            .analyse(state, played, &self.requester, order)
            .await?;
        self.count(analysis.work);
        Ok(analysis)
    }

    /// One search of a position that has moves, so many plies beyond the analyser's limit.
    pub(super) async fn search_deeper(
        &self,
        analyser: &Analyser,
        state: &GameState,
        plies: u8,
        order: u64,
    ) -> Result<Iteration> {
        let request = Request::new(state.canonical(), analyser.settings.limit.deeper(plies));
        let priority = Priority {
            client: self.requester.client,
            rank: (0, order),
        };
        let (evaluation, work) = analyser.evaluator.evaluate(request, priority).await?;
        self.count(work);
        Ok(evaluation.last().clone())
    }

    pub(super) fn count(&self, work: Work) {
        *self.locked() += work;
    }

    pub(super) fn work(&self) -> Work {
        *self.locked()
    }

    pub(super) fn take_work(&self) -> Work {
        std::mem::take(&mut self.locked())
    }

    fn locked(&self) -> MutexGuard<'_, Work> {
        self.work.lock().expect("no panic holds this lock")
    }
}
