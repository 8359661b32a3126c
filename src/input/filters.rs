//! Which of a source's games are wanted: the latest, those since a day, those at a speed.

use std::{collections::BTreeSet, num::NonZeroU32};

use super::{
    day::{DateOrder, Day},
    record::RawRecord,
    tags::customary_clock,
};
use crate::chess::time_control::{Speed, TimeControl};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Filters {
    /// Applied after the others.
    pub last: Option<NonZeroU32>,
    pub since: Option<Day>,
    /// None of them means all.
    pub speeds: BTreeSet<Speed>,
}

impl Filters {
    /// Whether the record's day and speed are wanted. `None` if it does not say.
    pub(crate) fn admit(&self, record: &RawRecord, order: DateOrder) -> Option<bool> {
        if (self.since.is_none() && self.speeds.is_empty()) || record.is_unreadable() {
            return Some(true);
        }
        let tags = record.tags();
        if let Some(since) = self.since
            && tags.day(order)? < since
        {
            return Some(false);
        }
        if self.speeds.is_empty() {
            return Some(true);
        }
        // chess.com draws its own lines between the speeds.
        let speed = match tags.get("TimeClass") {
            Some(class) => class.parse().ok(),
            None => {
                let clock = record.clock(&tags.0).seconds();
                TimeControl(clock.or_else(|| customary_clock(&tags.0))?).speed()
            }
        };
        Some(speed.is_some_and(|speed| self.speeds.contains(&speed)))
    }
}
