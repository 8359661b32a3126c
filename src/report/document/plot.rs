//! Lines as points, by how sound and how sharp they are, and where each part of that is drawn.

use serde::Serialize;

/// The plotted area, in the drawing's own units. The key stands below it.
pub(super) const LEFT: f64 = 56.0;
pub(super) const RIGHT: f64 = 584.0;
pub(super) const TOP: f64 = 16.0;
pub(super) const BOTTOM: f64 = 296.0;
const KEY_TOP: f64 = 356.0;
const KEY_ROW: f64 = 20.0;

#[derive(Serialize)]
pub(crate) struct Plot {
    pub(super) points: Vec<PlotPoint>,
    /// The axes run from minus this many pawns to plus, and from 0 to this index.
    most_pawns: f64,
    most_index: f64,
}

#[derive(Serialize)]
pub(crate) struct PlotPoint {
    pub number: usize,
    pub label: String,
    /// From White's view.
    pub pawns: f64,
    pub index: f64,
    pub error: f64,
}

impl Plot {
    pub(crate) fn new(points: Vec<PlotPoint>) -> Self {
        let end = |least: f64, of: fn(&PlotPoint) -> f64| {
            (2.0 * points.iter().map(of).fold(least, f64::max)).ceil() / 2.0
        };
        Self {
            most_pawns: end(0.5, |point| point.pawns.abs() + 0.05),
            most_index: end(1.5, |point| point.index + point.error),
            points,
        }
    }

    pub(super) fn x(&self, pawns: f64) -> f64 {
        (LEFT + (RIGHT - LEFT) * (0.5 + pawns / self.most_pawns / 2.0)).round()
    }

    pub(super) fn y(&self, index: f64) -> f64 {
        (BOTTOM - (BOTTOM - TOP) * index.max(0.0) / self.most_index).round()
    }

    /// The top of a point's error bar, the point, and the bar's bottom.
    pub(super) fn heights(&self, point: &PlotPoint) -> [f64; 3] {
        [1.0, 0.0, -1.0].map(|errors| self.y(point.index + errors * point.error))
    }

    pub(super) fn pawn_ticks(&self) -> [f64; 5] {
        [-1.0, -0.5, 0.0, 0.5, 1.0].map(|share| share * self.most_pawns)
    }

    pub(super) fn index_ticks(&self) -> Vec<f64> {
        let step = (self.most_index / 3.0).ceil() / 2.0;
        let ticks = (0..).map(|count| f64::from(count) * step);
        ticks.take_while(|&tick| tick <= self.most_index).collect()
    }

    pub(super) fn key_y(&self, row: usize) -> f64 {
        KEY_TOP + KEY_ROW * row as f64
    }

    pub(super) fn height(&self) -> f64 {
        self.key_y(self.points.len())
    }
}
