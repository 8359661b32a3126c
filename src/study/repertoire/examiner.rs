//! Looks at a repertoire's positions, quickly or with care, and counts the work.

use std::sync::atomic::{AtomicU64, Ordering};

use futures_util::{Stream, StreamExt, stream};
use shakmaty::Move;

use super::{appraisal::Appraisal, opponent::Opponent};
use crate::{
    analysis::{Analyser, Effort, Requester},
    chess::state::GameState,
    engine::evaluator::{Iteration, Work},
    error::Result,
    human::Player,
    metric::classify::Thresholds,
    study::ledger::Ledger,
};

pub(crate) struct Examiner<'a> {
    plain: &'a Analyser,
    expecting: Analyser,
    pub opponent: &'a Opponent,
    ledger: Ledger,
    on_progress: &'a (dyn Fn(u64, u64) + Sync),
    /// Positions that are asked about earlier are searched first.
    asked: AtomicU64,
    done: AtomicU64,
    foreseen: AtomicU64,
}

impl<'a> Examiner<'a> {
    /// `on_progress` is told how many positions are done, and how many are foreseen in all.
    pub(crate) fn new(
        analyser: &'a Analyser,
        opponent: &'a Opponent,
        requester: Requester,
        on_progress: &'a (dyn Fn(u64, u64) + Sync),
    ) -> Self {
        Self {
            plain: analyser,
            expecting: opponent.seen_by(analyser),
            opponent,
            ledger: Ledger::new(requester),
            on_progress,
            asked: AtomicU64::default(),
            done: AtomicU64::default(),
            foreseen: AtomicU64::default(),
        }
    }

    pub(in crate::study) fn thresholds(&self) -> Thresholds {
        self.plain.settings.thresholds
    }

    pub(in crate::study) fn work(&self) -> Work {
        self.ledger.work()
    }

    pub(in crate::study) fn take_work(&self) -> Work {
        self.ledger.take_work()
    }

    /// So many positions are still to come.
    pub(in crate::study) fn foresee(&self, positions: usize) {
        let done = self.done.load(Ordering::Relaxed);
        self.foreseen
            .store(done + positions as u64, Ordering::Relaxed);
    }

    /// The opponent's chances, without a search.
    pub(in crate::study) async fn guess(&self, state: &GameState) -> Result<Appraisal> {
        // The model never waits, and a large repertoire must not keep others from the runtime.
        tokio::task::yield_now().await;
        let model = &self.expecting.human_model;
        Ok(Appraisal {
            chances: model.guess(state, &self.opponent.player).await?,
            ..Appraisal::default()
        })
    }

    /// The moves that are likely in the opponent's games, and those `named`, which are confirmed.
    pub(in crate::study) async fn appraise(
        &self,
        state: &GameState,
        named: &[Move],
        effort: Effort,
    ) -> Result<Appraisal> {
        self.analyse(&self.expecting, state, named, effort).await
    }

    /// The same with care, for someone whose games are not known.
    pub(in crate::study) async fn appraise_for(
        &self,
        player: Player,
        state: &GameState,
        named: &[Move],
    ) -> Result<Appraisal> {
        let analyser = self.plain.for_player(Some(player));
        self.analyse(&analyser, state, named, Effort::WITHOUT_TRAPS)
            .await
    }

    async fn analyse(
        &self,
        analyser: &Analyser,
        state: &GameState,
        named: &[Move],
        effort: Effort,
    ) -> Result<Appraisal> {
        let analyser = analyser.with_effort(effort);
        let order = self.asked.fetch_add(1, Ordering::Relaxed);
        let analysis = self.ledger.analyse(&analyser, state, named, order).await?;
        Ok(analysis.into())
    }

    /// One search of a position that has moves, so many plies beyond the full limit.
    pub(in crate::study) async fn search(&self, state: &GameState, plies: u8) -> Result<Iteration> {
        let order = self.asked.fetch_add(1, Ordering::Relaxed);
        self.ledger
            .search_deeper(self.plain, state, plies, order)
            .await
    }

    /// Keeps the engines busy with the work on many positions, and gives the results in order.
    pub(in crate::study) fn side_by_side<Look: Future>(
        &self,
        looks: Vec<Look>,
    ) -> impl Stream<Item = Look::Output> {
        let results = stream::iter(looks).buffered(2 * self.plain.positions_at_once());
        results.inspect(|_| {
            let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
            (self.on_progress)(done, self.foreseen.load(Ordering::Relaxed).max(done));
        })
    }
}
