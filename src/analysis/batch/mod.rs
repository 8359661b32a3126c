//! Analyses a stream of records, and gives them back in their order.

mod plan;
mod selection;
mod shard;

use std::sync::Arc;

use futures_util::{Stream, StreamExt, stream};

pub(crate) use self::{
    plan::{Entry, Plan, Planner, Spot},
    selection::Selection,
    shard::Shard,
};
use super::{Analyser, Errand, reports::PositionReport};
use crate::error::Result;

/// One step of a batch's progress.
pub(crate) enum Step {
    /// The report on the next spot of a plan.
    Position(Arc<Plan>, Box<PositionReport>),
    /// Each of a plan's spots has been reported.
    Record(Arc<Plan>),
}

impl Analyser {
    /// The positions of neighbouring records are searched side by side, so no engine waits between them.
    pub(crate) fn analyse_plans<'a>(
        &'a self,
        plans: impl Stream<Item = Result<Plan>> + 'a,
        errand: &'a Errand,
    ) -> impl Stream<Item = Result<Step>> + 'a {
        let steps = plans.flat_map(|plan| {
            let plan = plan.map(Arc::new);
            let spots = plan.as_ref().map_or(0, |plan| plan.spots.len());
            stream::iter((0..=spots).map(move |index| (plan.clone(), index)))
        });
        let analyse = move |(order, (plan, index)): (usize, (Result<Arc<Plan>>, usize))| async move {
            let plan = plan?;
            let Some(spot) = plan.spots.get(index) else { return Ok(Step::Record(plan)) };
            let analyser = self.for_player(spot.player.or(self.settings.player));
            let mut report =
                analyser.analyse(&spot.state, spot.played.flatten(), errand, order as u64).await?;
            report.played = report.played.or_else(|| spot.unscored_move());
            Ok(Step::Position(plan, Box::new(report)))
        };
        // Twice the usual, since results wait here for those before them.
        steps.enumerate().map(analyse).buffered(self.positions_at_once() * 2)
    }
}
