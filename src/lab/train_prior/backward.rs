//! The gradient of both heads' log losses: the forward pass, read from the bottom up.
//!
//! A name that starts with `at_` is the slope of the loss at that layer.

use multiversion::multiversion;
use rand::{RngExt, rngs::StdRng};

use super::examples::Example;
use crate::human::{
    layers::{Layer, Row, Units},
    network::{FIRST, Head, Look, Network, Question, SECOND, THIRD},
    odds::{logistic, softmax},
};

/// Moves with a smaller error are sampled and scaled up, which keeps the gradient's mean.
const SMALL_ERROR: f32 = 0.1;
const CHOICE: usize = Question::Choice as usize;
const FAULT: usize = Question::Fault as usize;

/// The slopes at the layers of a `Look`.
struct AtLook {
    first: Row<FIRST>,
    second: Row<SECOND>,
}

/// Adds one example's gradient, which has the network's own shape.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn add(
    network: &Network,
    example: &Example,
    gradient: &mut Network,
    random: &mut StdRng,
) {
    let features = &example.features;
    let sums = network.sums(features);
    let view = network.view(&sums, &example.dials);
    let mut readings = Vec::with_capacity(sums.moves.len());
    for (sum, offset) in sums.moves.iter().zip(&example.offsets) {
        let look = network.look(&view, sum);
        let (third, logit) = network.heads[CHOICE].read(&look);
        readings.push((look, third, logit + offset));
    }
    let chances = softmax(readings.iter().map(|&(_, _, logit)| f64::from(logit)));
    let mut at_gate = Row::ZERO;
    let mut at_shift = Row::ZERO;

    for (index, (piece, facts)) in features.moves().enumerate() {
        let is_played = index == example.played;
        let mut error = chances[index] as f32 - f32::from(is_played);
        if error.abs() < SMALL_ERROR && !is_played {
            if random.random::<f32>() * SMALL_ERROR >= error {
                continue;
            }
            error = SMALL_ERROR;
        }
        let (look, third, _) = &readings[index];
        let mut at_look = AtLook {
            first: Row::ZERO,
            second: Row::ZERO,
        };
        let (head, own) = (&network.heads[CHOICE], &mut gradient.heads[CHOICE]);
        through_head(head, own, look, third, error, &mut at_look);
        if let Some(fault) = example.fault.filter(|_| is_played) {
            let (head, own) = (&network.heads[FAULT], &mut gradient.heads[FAULT]);
            let (third, logit) = head.read(look);
            let error = logistic(logit.into()) as f32 - fault;
            through_head(head, own, look, &third, error, &mut at_look);
        }
        let mut at_first = where_active(&at_look.first, &look.first);
        let own = &mut gradient.second;
        through(
            &network.second,
            own,
            &look.first,
            &at_look.second,
            &mut at_first,
        );
        at_shift.add(1.0, &at_first);
        at_gate.add(1.0, &product(&at_first, &sums.moves[index]));
        let at_sum = product(&at_first, &view.gate);
        spread(&at_sum, facts, &mut gradient.move_facts);
        let of_piece = features.pieces().nth(piece).unwrap_or_default();
        spread(&at_sum, of_piece, &mut gradient.move_facts);
    }

    let (summary, mut at_summary) = (&view.summary, Row::ZERO);
    through(
        &network.gate,
        &mut gradient.gate,
        summary,
        &at_gate,
        &mut at_summary,
    );
    through(
        &network.shift,
        &mut gradient.shift,
        summary,
        &at_shift,
        &mut at_summary,
    );
    spread(
        &at_summary,
        features.position(),
        &mut gradient.position_facts,
    );
    for (row, &dial) in gradient.dials.iter_mut().zip(&example.dials.0) {
        row.add(dial, &at_summary);
    }
}

#[inline(always)]
fn through_head(
    head: &Head,
    gradient: &mut Head,
    look: &Look,
    third: &Units<THIRD>,
    error: f32,
    at_look: &mut AtLook,
) {
    gradient.direct.add(error, &look.first.values);
    at_look.first.add(error, &head.direct);
    gradient.output.add(error, &third.values);
    let at_third = where_active(&Row::from_fn(|at| error * head.output.0[at]), third);
    let own = &mut gradient.third;
    through(
        &head.third,
        own,
        &look.second,
        &at_third,
        &mut at_look.second,
    );
}

/// Adds a layer's own gradient, and the slope at those of its inputs that are active.
#[multiversion(targets("x86_64+avx2"))]
fn through<const INPUTS: usize, const WIDTH: usize>(
    layer: &Layer<WIDTH>,
    gradient: &mut Layer<WIDTH>,
    inputs: &Units<INPUTS>,
    at_outputs: &Row<WIDTH>,
    at_inputs: &mut Row<INPUTS>,
) {
    let at_outputs = *at_outputs;
    gradient.bias.add(1.0, &at_outputs);
    for &unit in inputs.active() {
        let unit = usize::from(unit);
        gradient.rows[unit].add(inputs.values.0[unit], &at_outputs);
        at_inputs.0[unit] += at_outputs.dot(&layer.rows[unit]);
    }
}

#[inline(always)]
fn product<const WIDTH: usize>(one: &Row<WIDTH>, other: &Row<WIDTH>) -> Row<WIDTH> {
    Row::from_fn(|at| one.0[at] * other.0[at])
}

#[inline(always)]
fn where_active<const WIDTH: usize>(slope: &Row<WIDTH>, layer: &Units<WIDTH>) -> Row<WIDTH> {
    Row::from_fn(|at| slope.0[at] * f32::from(layer.values.0[at] > 0.0))
}

#[multiversion(targets("x86_64+avx2"))]
fn spread<const WIDTH: usize>(slope: &Row<WIDTH>, facts: &[u16], gradient: &mut [Row<WIDTH>]) {
    let slope = *slope;
    for &fact in facts {
        gradient[usize::from(fact)].add(1.0, &slope);
    }
}
