//! The one seam between analysis and engines.

use std::{iter::Sum, ops::AddAssign, sync::Arc};

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;

use crate::{
    chess::{
        fen,
        score::{Score, ToMove},
        state::{CanonicalPosition, GameState},
    },
    error::Result,
};

pub(crate) trait Evaluator: Send + Sync {
    /// The engine's UCI name, and any searching that it took to tell who the engine is.
    fn name(&self) -> BoxFuture<'_, Result<(String, Work)>>;

    /// Searches a position. Dropping the future cancels the search.
    fn evaluate(
        &self,
        request: Request,
        priority: Priority,
    ) -> BoxFuture<'_, Result<(Evaluation, Work)>>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Limit {
    Depth(u8),
    Milliseconds(u32),
}

/// Says whether the iterations so far are enough. It must depend on nothing else, so that a
/// stored search, replayed, ends where a fresh one would.
pub(crate) type Enough = Arc<dyn Fn(&[Iteration]) -> bool + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Request {
    pub position: CanonicalPosition,
    pub limit: Limit,
    /// The moves to choose from, or none for all. Not every engine honours this.
    pub only: Vec<UciMove>,
    /// Ends the search before its limit.
    pub enough: Option<Enough>,
}

impl Request {
    pub(crate) fn new(position: CanonicalPosition, limit: Limit) -> Self {
        Self { position, limit, only: Vec::new(), enough: None }
    }

    /// A small fixed search, whose result tells one engine or network from another.
    pub(crate) fn probe() -> Self {
        let middlegame = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2PBPN2/PP1N1PPP/R2Q1RK1 b - -";
        let position = fen::read(middlegame, false).expect("the probe position is legal");
        Self::new(GameState::new(position).canonical(), Limit::Depth(5))
    }

    /// Whether the search stops after these iterations, short of its limit.
    pub(crate) fn stops_after(&self, iterations: &[Iteration]) -> bool {
        let short =
            |last: &Iteration| matches!(self.limit, Limit::Depth(depth) if last.depth < depth);
        iterations.last().is_some_and(short)
            && self.enough.as_ref().is_some_and(|enough| enough(iterations))
    }
}

/// What a search had found when it finished one depth.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Iteration {
    pub depth: u8,
    pub score: Score<ToMove>,
    /// The true score is at least `score`.
    pub lower_bound: bool,
    /// Since the search began.
    pub nodes: u64,
    /// Wins, draws and losses in a thousand games.
    pub wdl: Option<[u16; 3]>,
    /// The start of the principal variation, as the engine wrote it.
    pub variation: Vec<UciMove>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Evaluation {
    /// Shallowest first, and never empty.
    pub iterations: Vec<Iteration>,
    /// The engine ended the search itself, so asking again would not go deeper.
    pub complete: bool,
}

impl Evaluation {
    pub(crate) fn last(&self) -> &Iteration {
        self.iterations.last().expect("a search without a score is a fault, not an evaluation")
    }

    /// Each depth's score and line. Node counts are left out: Glaurung's carry over between searches.
    pub(crate) fn findings(&self) -> String {
        let describe = |one: &Iteration| {
            let moves: Vec<String> = one.variation.iter().map(UciMove::to_string).collect();
            format!("{} {} {};", one.depth, one.score.eval(), moves.join(" "))
        };
        self.iterations.iter().map(describe).collect()
    }

    /// What a fresh search for `request` would give, if this one went far enough to tell.
    pub(crate) fn replay(mut self, request: &Request) -> Option<Self> {
        match (1..=self.iterations.len())
            .find(|&count| request.stops_after(&self.iterations[..count]))
        {
            Some(count) => {
                self.iterations.truncate(count);
                self.complete = false;
                Some(self)
            }
            None => self.complete.then_some(self),
        }
    }
}

/// Who waits for a search. Each client's searches take turns with the others'.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Client {
    /// Nobody is looking, so interactive clients go first.
    pub background: bool,
    pub id: u64,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Priority {
    pub client: Client,
    /// Among one client's searches, the lowest goes first.
    pub rank: (u64, u64),
}

/// What was asked of engines.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Work {
    /// Searches that an engine ran.
    pub searches: u64,
    /// Nodes that the engines reported for them.
    pub nodes: u64,
    /// Searches that were answered without an engine.
    pub cache_hits: u64,
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        self.searches += other.searches;
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.cache_hits += other.cache_hits;
    }
}

impl Sum for Work {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}
