//! Analyses a stream of records, and gives their positions back in order.

use std::sync::Arc;

use futures_util::{Stream, StreamExt, stream};

use super::plan::{Plan, PlannedPosition};
use crate::{
    analysis::{Analyser, Analysis, Requester},
    error::Result,
    metric::classify::Class,
};

/// A record that is not yet analysed to its end.
pub(crate) struct PendingRecord {
    pub plan: Arc<Plan>,
    /// How many of its positions are done, if it has been begun.
    pub done: Option<usize>,
}

impl From<Plan> for PendingRecord {
    fn from(plan: Plan) -> Self {
        Self {
            plan: Arc::new(plan),
            done: None,
        }
    }
}

pub(crate) enum Step {
    /// A record begins.
    Record(Arc<Plan>),
    /// The plan's position of this index is analysed.
    Position(Arc<Plan>, usize, Box<Analysis>),
}

/// The positions of neighbouring records are searched side by side, so no engine waits between them.
pub(crate) fn analyse<'a>(
    analyser: &'a Analyser,
    records: impl Stream<Item = Result<PendingRecord>> + 'a,
    requester: &'a Requester,
) -> impl Stream<Item = Result<Step>> + 'a {
    let analyse = move |(order, place): (usize, Result<Place>)| async move {
        let (plan, index) = place?;
        let Some(index) = index else {
            return Ok(Step::Record(plan));
        };
        let analysis = with_refutations(analyser, &plan, index, requester, order as u64).await?;
        Ok(Step::Position(plan, index, Box::new(analysis)))
    };
    let places = records.flat_map(|record| stream::iter(places(record)));
    // Twice the usual, since results wait here for those before them.
    places
        .enumerate()
        .map(analyse)
        .buffered(analyser.positions_at_once() * 2)
}

/// A mistake is refuted as the next position's own row has it. That position is analysed here too,
/// mostly from the cache, so that a row does not depend on when a run was stopped or resumed.
async fn with_refutations(
    analyser: &Analyser,
    plan: &Plan,
    index: usize,
    requester: &Requester,
    order: u64,
) -> Result<Analysis> {
    let analyse = |index: usize| async move {
        let planned = &plan.positions[index];
        let analyser = analyser.for_player(planned.player.or(analyser.settings.player));
        let played = Vec::from_iter(planned.moves());
        (analyser.analyse(&planned.state, &played, requester, order)).await
    };
    let mut analysis = analyse(index).await?;
    let planned = &plan.positions[index];
    let main = planned.played.flatten().map(|legal| (&planned.path, legal));
    let alternatives = planned
        .alternatives
        .iter()
        .map(|(path, legal)| (path, *legal));
    for (path, played) in main.into_iter().chain(alternatives) {
        let is_refuted =
            (analysis.verdict_on(played)).is_some_and(|verdict| verdict.class != Class::Ok);
        let is_next = |other: &PlannedPosition| other.ply == planned.ply + 1 && other.path == *path;
        if is_refuted && let Some(offset) = plan.positions[index..].iter().position(is_next) {
            let next = analyse(index + offset).await?;
            analysis.refute_with(played, &next);
            analysis.work += next.work;
        }
    }
    Ok(analysis)
}

/// A record's beginning, or one of its positions.
type Place = (Arc<Plan>, Option<usize>);

fn places(record: Result<PendingRecord>) -> Vec<Result<Place>> {
    let PendingRecord { plan, done } = match record {
        Ok(record) => record,
        Err(error) => return vec![Err(error)],
    };
    let beginning = done.is_none().then_some(None);
    let positions = (done.unwrap_or(0)..plan.positions.len()).map(Some);
    beginning
        .into_iter()
        .chain(positions)
        .map(|index| Ok((Arc::clone(&plan), index)))
        .collect()
}
