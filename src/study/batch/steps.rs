//! Analyses a stream of records, and gives their positions back in order.

use std::sync::Arc;

use futures_util::{Stream, StreamExt, stream};

use super::plan::Plan;
use crate::{
    analysis::{Analyser, Analysis, Requester},
    error::Result,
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
        let planned = &plan.positions[index];
        let analyser = analyser.for_player(planned.player.or(analyser.settings.player));
        let played: Vec<_> = planned.moves().collect();
        let analysis = analyser
            .analyse(&planned.state, &played, requester, order as u64)
            .await?;
        Ok(Step::Position(plan, index, Box::new(analysis)))
    };
    let places = records.flat_map(|record| stream::iter(places(record)));
    // Twice the usual, since results wait here for those before them.
    places
        .enumerate()
        .map(analyse)
        .buffered(analyser.positions_at_once() * 2)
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
