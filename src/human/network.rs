//! The network and its forward pass. Every weight is in a row of one width.
//!
//! The rows of a position's facts add up to its summary, from which come a gate and a shift. The
//! rows of a move's facts add up to its sum, which is gated, shifted and read by a hidden layer.

use std::{array, hint::black_box};

use super::{
    features::{DIALS, Features},
    softmax,
    tables::INPUTS,
};

pub(crate) const WIDTH: usize = 128;
pub(crate) const HIDDEN: usize = 32;

// Where each layer's rows start, after those of the facts.
pub(crate) const DIAL_ROWS: usize = INPUTS;
pub(crate) const GATE_ROWS: usize = DIAL_ROWS + DIALS;
pub(crate) const SHIFT_ROWS: usize = GATE_ROWS + WIDTH;
pub(crate) const HIDDEN_ROWS: usize = SHIFT_ROWS + WIDTH;
/// The weights from a move's first layer straight to its logit.
pub(crate) const DIRECT_ROW: usize = HIDDEN_ROWS + HIDDEN;
/// The weights from the hidden layer to the logit, and then the hidden layer's biases.
pub(crate) const OUTPUT_ROW: usize = DIRECT_ROW + 1;
pub(crate) const ROWS: usize = OUTPUT_ROW + 1;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Row(pub [f32; WIDTH]);

pub(crate) struct Network {
    pub rows: Vec<Row>,
}

/// Every layer's values for one position.
#[allow(dead_code, reason = "examples/train_prior reads the layers")]
pub(crate) struct Pass {
    pub summary: Row,
    pub gate: Row,
    pub moves: Vec<MovePass>,
}

#[allow(dead_code, reason = "examples/train_prior reads the layers")]
pub(crate) struct MovePass {
    pub sum: Row,
    pub first: Row,
    pub hidden: [f32; HIDDEN],
    pub logit: f32,
}

impl Row {
    pub(crate) const ZERO: Self = Self([0.0; WIDTH]);

    #[inline(always)]
    pub(crate) fn from_fn(value: impl Fn(usize) -> f32) -> Self {
        let mut row = Self::ZERO;
        for index in 0..WIDTH {
            row.0[index] = value(index);
        }
        row
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, factor: f32, other: &Self) {
        for index in 0..WIDTH {
            self.0[index] += factor * other.0[index];
        }
    }

    /// Adds by halves, an order that the compiler can vectorise and that every machine shares.
    #[inline(always)]
    pub(crate) fn dot(&self, other: &Self) -> f32 {
        let mut lanes = [0.0; 16];
        for start in (0..WIDTH).step_by(16) {
            for (lane, total) in lanes.iter_mut().enumerate() {
                *total += self.0[start + lane] * other.0[start + lane];
            }
        }
        // Without this barrier the compiler works four lanes at a time, and training takes longer.
        let mut lanes = black_box(lanes);
        for half in [8, 4, 2, 1] {
            for lane in 0..half {
                lanes[lane] += lanes[lane + half];
            }
        }
        lanes[0]
    }
}

impl Network {
    /// Reads rows that are each a little-endian `f32` scale, and a signed byte for each weight.
    pub(crate) fn unpack(packed: &[u8]) -> Self {
        let (rows, _) = packed.as_chunks::<{ 4 + WIDTH }>();
        assert_eq!(rows.len(), ROWS, "the weights do not fit the tables: run scripts/train-risk");
        let unpack_row = |bytes: &[u8; 4 + WIDTH]| {
            let scale = f32::from_le_bytes(array::from_fn(|index| bytes[index]));
            Row::from_fn(|index| scale * f32::from(bytes[4 + index].cast_signed()))
        };
        Self { rows: rows.iter().map(unpack_row).collect() }
    }

    pub(crate) fn forward(&self, features: &Features) -> Pass {
        let dials = self.mix(DIAL_ROWS, &features.dials);
        let summary = self.sum(&dials, features.position());
        let summary = Row::from_fn(|index| summary.0[index].max(0.0));
        let (gate, shift) = (self.mix(GATE_ROWS, &summary.0), self.mix(SHIFT_ROWS, &summary.0));
        let gate = Row::from_fn(|index| 1.0 + gate.0[index]);
        let pieces: Vec<Row> = features.pieces().map(|facts| self.sum(&Row::ZERO, facts)).collect();
        let (outputs, biases) = self.rows[OUTPUT_ROW].0.split_at(HIDDEN);
        let moves = features.moves().map(|(piece, facts)| {
            let sum = self.sum(&pieces[piece], facts);
            let first = Row::from_fn(|at| (sum.0[at] * gate.0[at] + shift.0[at]).max(0.0));
            let (mut hidden, mut logit) = ([0.0; HIDDEN], first.dot(&self.rows[DIRECT_ROW]));
            for (unit, value) in hidden.iter_mut().enumerate() {
                *value = (first.dot(&self.rows[HIDDEN_ROWS + unit]) + biases[unit]).max(0.0);
                logit += *value * outputs[unit];
            }
            MovePass { sum, first, hidden, logit }
        });
        Pass { summary, gate, moves: moves.collect() }
    }

    fn sum(&self, start: &Row, facts: &[u16]) -> Row {
        let mut sum = *start;
        for &fact in facts {
            sum.add(1.0, &self.rows[usize::from(fact)]);
        }
        sum
    }

    fn mix(&self, first_row: usize, factors: &[f32]) -> Row {
        let mut sum = Row::ZERO;
        for (row, &factor) in self.rows[first_row..].iter().zip(factors) {
            sum.add(factor, row);
        }
        sum
    }
}

impl Pass {
    pub(crate) fn chances(&self) -> Vec<f64> {
        softmax(self.moves.iter().map(|one| f64::from(one.logit)))
    }
}
