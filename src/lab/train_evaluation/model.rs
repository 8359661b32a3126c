//! The network of `search/evaluation/network.rs` in floats, with the slopes of its error.

use std::{array, hint};

use rand::{RngExt, rngs::StdRng};
use shakmaty::Color;

use super::examples::Example;
use crate::search::evaluation::{
    inputs::{Changes, Inputs, PLACEMENTS, ROWS, STAGES, View, ZONES},
    network::{CENTIPAWNS, LAST, NARROW, ONE, SECOND_ONE, WIDTH},
};

const HALF: usize = WIDTH / 2;
/// So many floats stay in registers.
const TILE: usize = 128;
/// Errors are measured on a scale that is even up to about this lead, and then logarithmic.
const EVEN_CENTIPAWNS: f32 = 250.0;
/// A larger error on that scale pulls no harder, since it is mostly a tactic that the teacher saw.
const LARGE_ERROR: f32 = 0.2;

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Row(pub [f32; WIDTH]);

/// Weights, or something that has a number for each of them.
#[derive(Clone)]
pub(super) struct Model {
    pub rows: Vec<Row>,
    bias: Row,
    stages: Vec<Stage>,
}

#[derive(Clone)]
struct Stage {
    second: [Row; NARROW],
    second_bias: [f32; NARROW],
    third: [[f32; LAST]; LAST],
    third_bias: [f32; LAST],
    output: [[f32; LAST]; 2],
}

/// How one side sees an example.
#[derive(Default)]
struct Sight {
    side: usize,
    changes: Changes,
    /// The changes are from the family's head, and not from an empty board.
    is_near_head: bool,
}

/// Lists whose memory is used again for each family.
#[derive(Default)]
pub(super) struct Scratch {
    of_head: [Changes; 2],
    sights: [Sight; 2],
}

/// The sums of some errors, and their number.
#[derive(Default)]
pub(super) struct Errors {
    /// In centipawns, but counting for less as the lead grows.
    pub absolute: f64,
    pub count: usize,
}

const ZERO: Row = Row([0.0; WIDTH]);

impl Model {
    pub(super) fn zeroed() -> Self {
        let stage = Stage {
            second: [ZERO; NARROW],
            second_bias: [0.0; NARROW],
            third: [[0.0; LAST]; LAST],
            third_bias: [0.0; LAST],
            output: [[0.0; LAST]; 2],
        };
        Self {
            rows: vec![ZERO; ROWS],
            bias: ZERO,
            stages: vec![stage; STAGES],
        }
    }

    /// All zones start alike, and so do all stages. The traits start without weight.
    pub(super) fn random(random: &mut StdRng) -> Self {
        let mut model = Self::zeroed();
        let mut scatter = |weights: &mut [f32], width: f32| {
            weights.fill_with(|| random.random_range(-width..width));
        };
        for at in 0..PLACEMENTS {
            scatter(&mut model.rows[at].0, 0.05);
        }
        for at in PLACEMENTS..ZONES * PLACEMENTS {
            model.rows[at] = model.rows[at - PLACEMENTS].clone();
        }
        model.bias.0.fill(0.25);
        let mut stage = model.stages[0].clone();
        for row in &mut stage.second {
            scatter(&mut row.0, 0.08);
        }
        scatter(stage.third.as_flattened_mut(), 0.3);
        scatter(stage.output.as_flattened_mut(), 0.2);
        model.stages.fill(stage);
        model
    }

    /// All but `rows`.
    pub(super) fn dense_parts(&mut self) -> Vec<&mut [f32]> {
        let mut parts = vec![&mut self.bias.0[..]];
        for stage in &mut self.stages {
            let (second, floats) = stage.parts();
            parts.extend(second.iter_mut().map(|row| &mut row.0[..]));
            parts.extend(floats);
        }
        parts
    }

    pub(super) fn into_file(mut self) -> Vec<u8> {
        let whole = |row: &Row, one: f32| {
            row.0
                .map(|weight| ((weight * one).round() as i16).to_le_bytes())
        };
        let mut file = Vec::new();
        for row in self.rows.iter().chain([&self.bias]) {
            file.extend(whole(row, ONE.into()).as_flattened());
        }
        for stage in &mut self.stages {
            let (second, floats) = stage.parts();
            for row in second {
                file.extend(whole(row, SECOND_ONE).as_flattened());
            }
            file.extend(
                floats
                    .into_iter()
                    .flatten()
                    .flat_map(|weight| weight.to_le_bytes()),
            );
        }
        file
    }

    /// Rows are too large to return, so this and others write into one.
    fn sum(&self, start: &Row, changes: &Changes, sums: &mut Row) {
        for (tile, stored) in sums.0.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            let weights = |row: &u16| &self.rows[usize::from(*row)].0.as_chunks().0[tile];
            let mut total: [f32; TILE] = start.0.as_chunks().0[tile];
            for row in &changes.added {
                add(&mut total, 1.0, weights(row));
            }
            for row in &changes.removed {
                add(&mut total, -1.0, weights(row));
            }
            *stored = total;
        }
    }

    fn spread(&mut self, slopes: &Row, changes: &Changes) {
        for (rows, sign) in [(&changes.added, 1.0), (&changes.removed, -1.0)] {
            for &row in rows {
                add(&mut self.rows[usize::from(row)].0, sign, &slopes.0);
            }
        }
    }

    /// Adds a family's errors to `errors`, and their slopes to `gradient`.
    pub(super) fn learn(
        &self,
        family: &[Example],
        gradient: &mut Self,
        scratch: &mut Scratch,
        errors: &mut Errors,
    ) {
        let Scratch { of_head, sights } = scratch;
        let head = family[0].men;
        let views = Color::ALL.map(|side| View::of(head, side));
        let (nothing, head) = (Inputs::default(), Inputs::of(head));
        let [mut head_sums, mut head_slopes, mut sums] = [[ZERO; 2], [ZERO; 2], [ZERO; 2]];
        for (side, changes) in of_head.iter_mut().enumerate() {
            views[side].compare(&nothing, &head, changes);
            self.sum(&self.bias, changes, &mut head_sums[side]);
        }
        let [mut of_products, mut of_sums] = [ZERO; 2];
        let mut all_products = vec![ZERO; family.len() - 1];
        let mut lessons = Vec::with_capacity(family.len());
        for (example, products) in family[1..].iter().zip(&mut all_products) {
            let inputs = Inputs::of(example.men);
            for (half, (sight, sums)) in sights.iter_mut().zip(&mut sums).enumerate() {
                let colour = example.turn ^ (half == 1);
                let view = View::of(example.men, colour);
                sight.side = usize::from(colour.is_black());
                sight.is_near_head = view == views[sight.side];
                let (before, start) = match sight.is_near_head {
                    true => (&head, &head_sums[sight.side]),
                    false => (&nothing, &self.bias),
                };
                view.compare(before, &inputs, &mut sight.changes);
                self.sum(start, &sight.changes, sums);
            }
            multiply_halves(&sums, products);
            let at = inputs.stage();
            let stage = &self.stages[at];
            let centipawns = example.centipawns.expect("only the head has no score");
            let slopes = stage.learn(
                products,
                centipawns.into(),
                &mut gradient.stages[at],
                errors,
            );
            of_products.0.fill(0.0);
            add_all(&mut of_products, slopes.into_iter().zip(&stage.second));
            for (half, (sight, sums)) in sights.iter().zip(&sums).enumerate() {
                through_products(sums, &of_products.0[half * HALF..], &mut of_sums);
                gradient.spread(&of_sums, &sight.changes);
                let start = match sight.is_near_head {
                    true => &mut head_slopes[sight.side],
                    false => &mut gradient.bias,
                };
                add(&mut start.0, 1.0, &of_sums.0);
            }
            lessons.push((at, slopes, &*products));
        }
        for (slopes, men) in head_slopes.iter().zip(&*of_head) {
            gradient.spread(slopes, men);
            add(&mut gradient.bias.0, 1.0, &slopes.0);
        }
        // One pass over the second layer serves the whole family.
        for alike in lessons.chunk_by(|one, other| one.0 == other.0) {
            for (at, row) in gradient.stages[alike[0].0].second.iter_mut().enumerate() {
                let terms = alike
                    .iter()
                    .map(|(_, slopes, products)| (slopes[at], *products));
                add_all(row, terms);
            }
        }
    }
}

impl Stage {
    /// In the file's order: the weights that become whole numbers, and those that stay floats.
    fn parts(&mut self) -> (&mut [Row], [&mut [f32]; 4]) {
        let floats = [
            &mut self.second_bias[..],
            self.third.as_flattened_mut(),
            &mut self.third_bias,
            self.output.as_flattened_mut(),
        ];
        (&mut self.second, floats)
    }

    /// Gives the slopes of the second layer's sums, and leaves its weights to the caller.
    fn learn(
        &self,
        products: &Row,
        centipawns: f32,
        gradient: &mut Self,
        errors: &mut Errors,
    ) -> [f32; NARROW] {
        let mut second = self.second_bias;
        for (sum, weights) in second.iter_mut().zip(&self.second) {
            *sum += dot(&products.0, &weights.0);
        }
        let parts: [f32; LAST] = array::from_fn(|at| {
            (second[at % NARROW] * if at < NARROW { 1.0 } else { -1.0 }).max(0.0)
        });
        let mut third = self.third_bias;
        for (part, weights) in parts.iter().zip(&self.third) {
            add(&mut third, *part, weights);
        }
        let third = third.map(|sum| sum.max(0.0));
        let output = dot(&parts, &self.output[0]) + dot(&third, &self.output[1]);

        let lead = output * CENTIPAWNS / EVEN_CENTIPAWNS;
        let error = lead.asinh() - (centipawns / EVEN_CENTIPAWNS).asinh();
        errors.absolute += f64::from(error.abs() * EVEN_CENTIPAWNS);
        errors.count += 1;
        let slope = error.clamp(-LARGE_ERROR, LARGE_ERROR) / (1.0 + lead * lead).sqrt();

        add(&mut gradient.output[0], slope, &parts);
        add(&mut gradient.output[1], slope, &third);
        let of_third: [f32; LAST] = array::from_fn(|at| {
            if third[at] > 0.0 {
                slope * self.output[1][at]
            } else {
                0.0
            }
        });
        add(&mut gradient.third_bias, 1.0, &of_third);
        let of_second = array::from_fn(|at| {
            let (part, sign) = if second[at] > 0.0 {
                (at, 1.0)
            } else {
                (NARROW + at, -1.0)
            };
            add(&mut gradient.third[part], parts[part], &of_third);
            sign * (slope * self.output[0][part] + dot(&self.third[part], &of_third))
        });
        add(&mut gradient.second_bias, 1.0, &of_second);
        of_second
    }
}

#[inline(always)]
fn clipped(sum: f32) -> f32 {
    let positive = if sum > 0.0 { sum } else { 0.0 };
    if positive < 1.0 { positive } else { 1.0 }
}

fn multiply_halves(sides: &[Row; 2], products: &mut Row) {
    for (half, Row(sums)) in products.0.as_chunks_mut::<HALF>().0.iter_mut().zip(sides) {
        for at in 0..HALF {
            half[at] = clipped(sums[at]) * clipped(sums[HALF + at]);
        }
    }
}

/// From the slopes of one side's products to those of its sums.
fn through_products(Row(sums): &Row, of_products: &[f32], Row(slopes): &mut Row) {
    for (at, &slope) in of_products[..HALF].iter().enumerate() {
        let (one, other) = (sums[at], sums[HALF + at]);
        let through = |own: f32, partner: f32| {
            if (own > 0.0) & (own < 1.0) {
                slope * clipped(partner)
            } else {
                0.0
            }
        };
        (slopes[at], slopes[HALF + at]) = (through(one, other), through(other, one));
    }
}

/// Adds the rows, each times its factor.
#[inline(always)]
fn add_all<'a>(sum: &mut Row, terms: impl Iterator<Item = (f32, &'a Row)> + Clone) {
    for (tile, stored) in sum.0.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
        let mut total = *stored;
        for (factor, row) in terms.clone() {
            add(&mut total, factor, &row.0.as_chunks().0[tile]);
        }
        *stored = total;
    }
}

#[inline(always)]
pub(super) fn add<const COUNT: usize>(sums: &mut [f32; COUNT], factor: f32, terms: &[f32; COUNT]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum = term.mul_add(factor, *sum);
    }
}

#[inline(always)]
fn dot<const COUNT: usize>(one: &[f32; COUNT], other: &[f32; COUNT]) -> f32 {
    let mut lanes = [0.0f32; 32];
    for (one, other) in (one.as_chunks::<32>().0.iter()).zip(other.as_chunks::<32>().0) {
        for at in 0..32 {
            lanes[at] = one[at].mul_add(other[at], lanes[at]);
        }
    }
    // Without this, the compiler makes the loop above as narrow as the sums below.
    let lanes = hint::black_box(lanes);
    let eight: [f32; 8] =
        array::from_fn(|at| (lanes[at] + lanes[8 + at]) + (lanes[16 + at] + lanes[24 + at]));
    let four: [f32; 4] = array::from_fn(|at| eight[at] + eight[4 + at]);
    (four[0] + four[2]) + (four[1] + four[3])
}
