//! An evaluator in front of a pool, which never makes a search twice.

use std::sync::Arc;

use futures_util::future::BoxFuture;

use super::{
    database::Location,
    identity::{Identity, Role},
    memo::{Answers, Memo, Query},
    record::{self, Key},
};
use crate::{
    chess::state::CanonicalPosition,
    engine::{
        evaluator::{Evaluation, Evaluator, Priority, Request, Series, Work, only_search},
        pool::Pool,
    },
    error::Result,
    note::Notes,
};

pub(crate) struct Cache(Memo);

impl Cache {
    pub(crate) fn new(pool: Arc<Pool>, location: Option<Location>) -> Self {
        let location = location.filter(|_| pool.spec().is_repeatable());
        Self(Memo::new(pool, Role::Searcher, location))
    }

    pub(crate) fn share_notes(&self, notes: &Notes) {
        self.0.share_notes(notes);
    }

    /// The identity, for a file that keeps it. If the engine then proves to be another, that is an error.
    pub(crate) async fn identity_to_keep(&self) -> Result<Identity> {
        self.0.identity_to_keep().await
    }
}

impl Evaluator for Cache {
    fn name(&self) -> BoxFuture<'_, Result<(String, Work)>> {
        Box::pin(async {
            let name = if self.0.has_file() {
                self.0.identity().await?.name
            } else {
                self.0.pool.name().await?.0
            };
            Ok((name, self.0.take_unreported_work()))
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
    ) -> BoxFuture<'_, Result<Answers>> {
        if series.first.limit.is_repeatable() && self.0.pool.is_repeatable() {
            Box::pin(async move { self.0.answer(&Searches { series, priority }).await })
        } else {
            self.0.pool.evaluate_series(series, priority)
        }
    }
}

struct Searches {
    series: Series,
    priority: Priority,
}

impl Query for Searches {
    fn position(&self) -> &CanonicalPosition {
        &self.series.first.position
    }

    fn next_key(&self, engine: i64, made: &[Evaluation], latest: Option<Key>) -> Option<Key> {
        let own = record::key(engine, &self.series.after(made)?);
        Some(latest.map_or(own, |earlier| record::key_after(earlier, own)))
    }

    fn variant(&self) -> usize {
        self.series.variant
    }

    /// Only a search that stands alone has a rule for stopping.
    fn replay(&self, stored: Evaluation) -> Option<Evaluation> {
        stored.replay(&self.series.first)
    }

    async fn ask(&self, pool: &Pool) -> Result<Answers> {
        pool.evaluate_series(self.series.clone(), self.priority)
            .await
    }
}
