//! The one seam between analysis and engines.

use std::{
    iter::Sum,
    ops::AddAssign,
    sync::{Arc, Mutex},
};

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Position, uci::UciMove};

use crate::{
    chess::{
        fen,
        score::{Outcome, Score, ToMove},
        state::{CanonicalPosition, GameState},
    },
    error::Result,
};

/// Some engines read the count into 32 bits.
pub(crate) const MAX_NODES: u64 = 2_000_000_000;

pub(crate) trait Evaluator: Send + Sync {
    /// The engine's UCI name, and any searching that it took to tell who the engine is.
    fn name(&self) -> BoxFuture<'_, Result<(String, Work)>>;

    /// Searches a position. Dropping the future cancels the search.
    fn evaluate(
        &self,
        request: Request,
        priority: Priority,
    ) -> BoxFuture<'_, Result<(Evaluation, Work)>>;

    /// Makes a series of searches, and gives them in order.
    fn evaluate_series(
        &self,
        series: Series,
        priority: Priority,
    ) -> BoxFuture<'_, Result<(Vec<Evaluation>, Work)>> {
        Box::pin(one_by_one(self, series, priority))
    }

    /// If endgame tables give a position's score: its result were there no fifty-move rule.
    fn unhurried_result(&self, _: &Chess) -> Result<Option<Outcome>> {
        Ok(None)
    }

    /// Whether endgame tables give the scores of the position and of all that its moves lead to.
    fn is_exact_in(&self, position: &Chess) -> Result<bool> {
        let reached = position.legal_moves().into_iter().map(|legal| {
            let mut reached = position.clone();
            reached.play_unchecked(legal);
            reached
        });
        for one in std::iter::once(position.clone()).chain(reached) {
            if self.unhurried_result(&one)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Makes a series' searches as if they had nothing to do with each other.
pub(crate) async fn one_by_one(
    evaluator: &(impl Evaluator + ?Sized),
    series: Series,
    priority: Priority,
) -> Result<(Vec<Evaluation>, Work)> {
    let (mut made, mut total) = (Vec::new(), Work::default());
    while let Some(request) = series.after(&made) {
        let (evaluation, work) = evaluator.evaluate(request, priority).await?;
        made.push(evaluation);
        total += work;
    }
    Ok((made, total))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Limit {
    Depth(u8),
    Nodes(u64),
    Milliseconds(u32),
}

impl Limit {
    /// Whether an engine that repeats itself gives the same result each time.
    pub(crate) fn is_repeatable(self) -> bool {
        !matches!(self, Self::Milliseconds(_))
    }

    /// A quick look: no deeper than `depth`, or an eighth of the nodes or the time.
    pub(crate) fn brief(self, depth: u8) -> Self {
        match self {
            Self::Depth(full_depth) => Self::Depth(full_depth.min(depth)),
            Self::Nodes(nodes) => Self::Nodes(nodes.div_ceil(8)),
            Self::Milliseconds(time) => Self::Milliseconds(time.div_ceil(8)),
        }
    }

    /// A search that sees about `plies` further. Where the limit is not a depth, each ply
    /// doubles it.
    pub(crate) fn deeper(self, plies: u8) -> Self {
        match self {
            Self::Depth(depth) => Self::Depth(depth.saturating_add(plies)),
            Self::Nodes(nodes) => {
                let more = nodes.saturating_mul(2u64.saturating_pow(plies.into()));
                Self::Nodes(more.min(MAX_NODES))
            }
            Self::Milliseconds(time) => {
                Self::Milliseconds(time.saturating_mul(2u32.saturating_pow(plies.into())))
            }
        }
    }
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
        Self {
            position,
            limit,
            only: Vec::new(),
            enough: None,
        }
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
            && self
                .enough
                .as_ref()
                .is_some_and(|enough| enough(iterations))
    }
}

/// From the searches made so far to the next. It must depend on nothing else, and ask for no early
/// stop, which would leave the engine's hash to chance.
pub(crate) type NextSearch = Arc<dyn Fn(&[Evaluation]) -> Option<Request> + Send + Sync>;

/// Searches that one engine makes in turn, keeping what it learns. The first starts from nothing,
/// so the whole repeats as one search does.
#[derive(Clone)]
pub(crate) struct Series {
    pub first: Request,
    pub next: NextSearch,
    /// Tells apart those that begin alike and are meant to run side by side.
    pub variant: usize,
}

impl Series {
    pub(crate) fn of(first: Request, rest: Vec<Request>) -> Self {
        Self {
            first,
            next: Arc::new(move |made| rest.get(made.len() - 1).cloned()),
            variant: 0,
        }
    }

    pub(crate) fn after(&self, made: &[Evaluation]) -> Option<Request> {
        match made {
            [] => Some(self.first.clone()),
            _ => (self.next)(made),
        }
    }
}

/// The result of a series of one search.
pub(crate) fn only_search((mut made, work): (Vec<Evaluation>, Work)) -> (Evaluation, Work) {
    (made.swap_remove(0), work)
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
        self.iterations
            .last()
            .expect("a search without a score is a fault, not an evaluation")
    }

    /// Continues the iterations of an earlier search of the position with those that go further.
    pub(crate) fn add_deeper_to(&self, earlier: &mut Vec<Iteration>) {
        earlier.retain(|one| one.depth < self.last().depth);
        let reached = earlier.last().map(|last| last.depth);
        let deeper = (self.iterations.iter()).filter(|one| Some(one.depth) > reached);
        earlier.extend(deeper.cloned());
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
///
/// ```
/// use line_sharpness::{PositionReport, Work};
///
/// fn nodes_searched(reports: &[PositionReport]) -> u64 {
///     let work: Work = reports.iter().map(|report| report.work).sum();
///     work.nodes
/// }
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Work {
    /// Searches that an engine ran.
    pub searches: u64,
    /// Nodes that the engines reported for them.
    pub nodes: u64,
    /// Searches that were answered without an engine.
    pub cache_hits: u64,
}

/// Adds up the work of searches that run side by side.
#[derive(Default)]
pub(crate) struct WorkCounter(Mutex<Work>);

impl WorkCounter {
    pub(crate) fn add(&self, work: Work) {
        *self.0.lock().expect("no panic holds this lock") += work;
    }

    pub(crate) fn total(&self) -> Work {
        *self.0.lock().expect("no panic holds this lock")
    }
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
