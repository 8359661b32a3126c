//! Counts a batch's records and positions, and notes what the user should know about them.

use crate::{
    analysis::{Analysis, Risk, beyond_the_data},
    app::sources::remarks::{self, Warnings},
    human::scale::Rating,
    note::{Notes, setting},
    study::batch::Plan,
};

#[derive(Default)]
pub(super) struct BatchTally {
    pub notes: Notes,
    warnings: Warnings,
    /// Those that were not refused.
    pub records: u64,
    planned_positions: usize,
    pub analysed_positions: usize,
    unrated_records: u64,
    is_beyond_the_data: bool,
}

impl BatchTally {
    pub(super) fn new(notes: &Notes) -> Self {
        Self {
            notes: notes.clone(),
            ..Self::default()
        }
    }

    pub(super) fn record(&mut self, plan: &Plan) {
        self.records += u64::from(plan.record.is_ok());
        self.planned_positions += plan.positions.len();
        if let Some(message) = remarks::fault_in(plan) {
            self.notes.fault(message);
        }
        self.notes.warn_of(self.warnings.about_plan(plan));
    }

    pub(super) fn position(&mut self, plan: &Plan, index: usize, analysis: &Analysis) {
        self.analysed_positions += 1;
        self.unrated_records += u64::from(index == 0 && plan.lacks_rating());
        // A rating that the user gave was checked at the start.
        self.is_beyond_the_data |= plan.positions[index].player.is_some()
            && analysis.risk.as_ref().is_some_and(Risk::is_beyond_the_data);
    }

    /// Adds the notes on the batch as a whole. A shard may well have no position.
    pub(super) fn finish(&self, is_shard: bool) {
        if !is_shard && self.planned_positions == 0 && self.records > 0 {
            let [player, side, from, to] = ["player", "side", "from_ply", "to_ply"].map(setting);
            (self.notes).warn(format!(
                "no position matches {player}, {side}, {from} and {to}"
            ));
        }
        if self.unrated_records > 0 {
            self.notes.warn(format!(
                "{} of the records lack a player's rating, and {} stands in for it",
                self.unrated_records,
                Rating::default().rating
            ));
        }
        if self.is_beyond_the_data {
            self.notes.warn(beyond_the_data("some ratings are"));
        }
        self.notes.warn_of(self.warnings.untold());
    }
}
