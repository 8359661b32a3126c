//! The gradient of the played move's log loss: `Network::forward`, read from the bottom up.

use rand::{RngExt, rngs::StdRng};

use crate::{
    fit::Example,
    human::network::{
        DIAL_ROWS, DIRECT_ROW, GATE_ROWS, HIDDEN, HIDDEN_ROWS, Network, OUTPUT_ROW, Row,
        SHIFT_ROWS, WIDTH,
    },
};

/// Moves with a smaller error are sampled and scaled up, which keeps the gradient's mean.
const SMALL_ERROR: f32 = 0.02;

/// Adds one example's gradient.
pub(crate) fn add(network: &Network, example: &Example, gradient: &mut [Row], random: &mut StdRng) {
    let (features, rows) = (&example.features, &network.rows);
    let pass = network.forward(features);
    let chances = pass.chances();
    let (mut at_gate, mut at_shift) = (Row::ZERO, Row::ZERO);
    let mut at_pieces = vec![Row::ZERO; features.pieces().count()];

    for (index, ((piece, facts), one)) in features.moves().zip(&pass.moves).enumerate() {
        let mut error = chances[index] as f32 - f32::from(index == example.played);
        if error.abs() < SMALL_ERROR {
            if random.random::<f32>() * SMALL_ERROR >= error.abs() {
                continue;
            }
            error = SMALL_ERROR.copysign(error);
        }
        let mut at_first = Row::ZERO;
        at_first.add(error, &rows[DIRECT_ROW]);
        gradient[DIRECT_ROW].add(error, &one.first);
        for unit in (0..HIDDEN).filter(|&unit| one.hidden[unit] > 0.0) {
            let at_unit = error * rows[OUTPUT_ROW].0[unit];
            gradient[OUTPUT_ROW].0[unit] += error * one.hidden[unit];
            gradient[OUTPUT_ROW].0[HIDDEN + unit] += at_unit;
            gradient[HIDDEN_ROWS + unit].add(at_unit, &one.first);
            at_first.add(at_unit, &rows[HIDDEN_ROWS + unit]);
        }
        let at_first = where_active(&at_first, &one.first);
        at_shift.add(1.0, &at_first);
        at_gate.add(1.0, &product(&at_first, &one.sum));
        let at_sum = product(&at_first, &pass.gate);
        at_pieces[piece].add(1.0, &at_sum);
        spread(&at_sum, facts, gradient);
    }
    for (at_piece, facts) in at_pieces.iter().zip(features.pieces()) {
        spread(at_piece, facts, gradient);
    }

    let mut at_summary = Row::ZERO;
    for unit in (0..WIDTH).filter(|&unit| pass.summary.0[unit] > 0.0) {
        for (row, at_layer) in [(GATE_ROWS + unit, &at_gate), (SHIFT_ROWS + unit, &at_shift)] {
            gradient[row].add(pass.summary.0[unit], at_layer);
            at_summary.0[unit] += at_layer.dot(&rows[row]);
        }
    }
    spread(&at_summary, features.position(), gradient);
    for (row, &dial) in gradient[DIAL_ROWS..].iter_mut().zip(&features.dials) {
        row.add(dial, &at_summary);
    }
}

fn product(one: &Row, other: &Row) -> Row {
    Row::from_fn(|index| one.0[index] * other.0[index])
}

fn where_active(slope: &Row, layer: &Row) -> Row {
    Row::from_fn(|index| if layer.0[index] > 0.0 { slope.0[index] } else { 0.0 })
}

fn spread(slope: &Row, facts: &[u16], gradient: &mut [Row]) {
    let slope = *slope;
    for &fact in facts {
        gradient[usize::from(fact)].add(1.0, &slope);
    }
}
