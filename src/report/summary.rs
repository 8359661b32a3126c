//! What many positions come to. It is gathered as they pass, so that none has to be kept.

use serde::Serialize;

use super::{document::Text, phrases::percent, position::words::Ply};
use crate::{
    chess::side::{BySide, Side},
    metric::{classify::Flag, rounded},
};

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct SideSummary {
    pub mean_sharpness: Option<f64>,
    /// The index of its sharpest position, among those that pose a problem.
    pub sharpest_ply: Option<usize>,
    /// With a rating, the chance of no bad move in any of its positions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clean_chance: Option<f64>,
}

#[derive(Default)]
pub(super) struct Totals {
    pub positions: usize,
    has_variations: bool,
    sides: BySide<SideTotals>,
    sharpness: Mean,
}

#[derive(Default)]
struct SideTotals {
    has_positions: bool,
    sharpness: Mean,
    sharpest: Option<Sharpest>,
    /// These two are of the main line, since no game plays every variation.
    clean_chance: Option<f64>,
    errors: usize,
}

struct Sharpest {
    index: usize,

    sharpness: f64,
    name: String,
}

#[derive(Default)]
struct Mean {
    sum: f64,
    count: u32,
}

impl Mean {
    fn add(&mut self, number: f64) {
        self.sum += number;
        self.count += 1;
    }

    fn get(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / f64::from(self.count))
    }
}

impl Totals {
    pub(super) fn add(&mut self, ply: Ply, is_main_line: bool) {
        let analysis = ply.analysis;
        let index = self.positions;
        self.positions += 1;
        self.has_variations |= !is_main_line;
        let side = self.sides.get_mut(analysis.turn());
        side.has_positions = true;
        if analysis.flags.contains(&Flag::Forced) {
            return;
        }
        if is_main_line {
            side.errors += usize::from(ply.verdict().is_some_and(|played| played.is_error()));
            if let Some(risk) = &analysis.risk {
                *side.clean_chance.get_or_insert(1.0) *= 1.0 - risk.blunder;
            }
        }
        let Some(sharpness) = analysis.sharpness() else {
            return;
        };
        self.sharpness.add(sharpness);
        side.sharpness.add(sharpness);
        let poses_a_problem = analysis.poses_a_problem() && !analysis.is_retreat();
        let is_sharpest = (side.sharpest.as_ref()).is_none_or(|other| sharpness > other.sharpness);
        if poses_a_problem && is_sharpest {
            side.sharpest = Some(Sharpest {
                index,
                sharpness,
                name: if ply.played.is_some() {
                    ply.name()
                } else {
                    "the end".to_owned()
                },
            });
        }
    }

    pub(super) fn has_positions_of(&self, side: Side) -> bool {
        self.sides.get(side).has_positions
    }

    /// Over both sides' positions that offer a choice.
    pub(super) fn mean_sharpness(&self) -> Option<f64> {
        self.sharpness.get()
    }

    pub(super) fn errors(&self, side: Side) -> Option<usize> {
        (self.has_positions_of(side)).then(|| self.sides.get(side).errors)
    }

    pub(super) fn summary(&self, side: Side) -> SideSummary {
        let totals = self.sides.get(side);
        SideSummary {
            mean_sharpness: totals.sharpness.get().map(|mean| rounded(mean, 3)),
            sharpest_ply: totals.sharpest.as_ref().map(|sharpest| sharpest.index),
            clean_chance: totals.clean_chance.map(|chance| rounded(chance, 6)),
        }
    }

    /// Such as "White: mean sharpness 0.53, sharpest at 2. Nf3 (0.84), 92% chance of no bad move".
    pub(super) fn in_words(&self, side: Side, names_sharpest: bool) -> Text {
        let summary = self.summary(side);
        let scope = if self.has_variations {
            " on the main line"
        } else {
            ""
        };
        let facts = [
            (summary.mean_sharpness)
                .map(|mean| Text::from("mean sharpness ") + Text::strong(format!("{mean:.2}"))),
            (self.sides.get(side).sharpest.as_ref())
                .filter(|_| names_sharpest)
                .map(|one| format!("sharpest at {} ({:.2})", one.name, one.sharpness).into()),
            (summary.clean_chance)
                .map(|chance| format!("{} chance of no bad move{scope}", percent(chance)).into()),
        ];
        let facts = facts.into_iter().flatten();
        let facts = facts.reduce(|all, next| all + ", " + next);
        Text::from(side.name()) + ": " + facts.unwrap_or_else(|| "no choice to make".into())
    }
}

/// The few weightiest of the things that it is offered. Of equals, the earlier comes first.
pub(super) struct Top<T> {
    most: usize,
    kept: Vec<(f64, T)>,
}

impl<T> Top<T> {
    pub(super) fn new(most: usize) -> Self {
        Self {
            most,
            kept: Vec::new(),
        }
    }

    /// The thing is made only if it is kept.
    pub(super) fn offer(&mut self, weight: f64, make: impl FnOnce() -> T) {
        let place = self.kept.partition_point(|(other, _)| *other >= weight);
        if place < self.most {
            self.kept.insert(place, (weight, make()));
            self.kept.truncate(self.most);
        }
    }

    pub(super) fn take(&mut self) -> Vec<T> {
        self.kept.drain(..).map(|(_, thing)| thing).collect()
    }
}
