//! An evaluator in front of a pool, which never makes a search twice.

use std::sync::Arc;

use futures_util::future::BoxFuture;

use super::{
    database::Location,
    identity::{Identity, Role},
    memo::{Memo, Query},
    record::{self, Key},
};
use crate::{
    chess::state::CanonicalPosition,
    engine::{
        evaluator::{Evaluation, Evaluator, Priority, Request, Work},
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
        if request.limit.is_repeatable() && self.0.pool.is_repeatable() {
            Box::pin(async move { self.0.answer(&Search { request, priority }).await })
        } else {
            self.0.pool.evaluate(request, priority)
        }
    }
}

struct Search {
    request: Request,
    priority: Priority,
}

impl Query for Search {
    fn position(&self) -> &CanonicalPosition {
        &self.request.position
    }

    fn key(&self, engine: i64) -> Key {
        record::key(engine, &self.request)
    }

    fn replay(&self, stored: Evaluation) -> Option<Evaluation> {
        stored.replay(&self.request)
    }

    async fn ask(&self, pool: &Pool) -> Result<(Evaluation, Work)> {
        pool.evaluate(self.request.clone(), self.priority).await
    }
}
