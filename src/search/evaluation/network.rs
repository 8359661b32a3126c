//! The network's layers, and the file that holds them.
//!
//! Each side has `WIDTH` sums over the inputs. They are clipped, and each of the first half is multiplied
//! by one of the second. Both sides' products feed `NARROW` sums, whose positive and negative parts
//! feed one more layer and the score.
//!
//! The wide layers are in whole numbers. The others add floats in one fixed order, which IEEE 754
//! makes the same on every processor.

use std::{array, hint, sync::LazyLock};

use super::inputs::{Changes, ROWS, STAGES};

pub(crate) const WIDTH: usize = 256;
pub(crate) const NARROW: usize = 16;
pub(crate) const LAST: usize = 2 * NARROW;
/// What stands for 1 in the first layer's sums and products, and in the second's weights.
pub(crate) const ONE: i16 = 511;
pub(crate) const SECOND_ONE: f32 = 1024.0;
/// What an output of 1 stands for.
pub(crate) const CENTIPAWNS: f32 = 400.0;
/// So many sums stay in registers while rows are added to them.
const TILE: usize = 128;

pub(super) static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    Network::read(&mut &include_bytes!("weights.bin")[..]).expect("the weights fit the layers")
});

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Row([i16; WIDTH]);

/// The file has these fields in this order, in little-endian numbers.
pub(super) struct Network {
    rows: Vec<Row>,
    pub bias: Row,
    pub stages: Vec<Stage>,
}

pub(super) struct Stage {
    second: Vec<Row>,
    second_bias: [f32; NARROW],
    /// By input.
    third: Vec<[f32; LAST]>,
    third_bias: [f32; LAST],
    /// The output's weights for the third layer's inputs, and for its results.
    output: [[f32; LAST]; 2],
}

fn numbers<Number, const BYTES: usize, const COUNT: usize>(
    file: &mut &[u8],
    decode: impl Fn([u8; BYTES]) -> Number,
) -> Option<[Number; COUNT]> {
    let (each, _) = file.split_off(..BYTES * COUNT)?.as_chunks();
    Some(array::from_fn(|at| decode(each[at])))
}

fn row(file: &mut &[u8]) -> Option<Row> {
    numbers(file, i16::from_le_bytes).map(Row)
}

fn floats<const COUNT: usize>(file: &mut &[u8]) -> Option<[f32; COUNT]> {
    numbers(file, f32::from_le_bytes)
}

fn several<T>(
    count: usize,
    file: &mut &[u8],
    read: impl Fn(&mut &[u8]) -> Option<T>,
) -> Option<Vec<T>> {
    let mut all = Vec::with_capacity(count);
    for _ in 0..count {
        all.push(read(file)?);
    }
    Some(all)
}

impl Network {
    fn read(file: &mut &[u8]) -> Option<Self> {
        let network = Self {
            rows: several(ROWS, file, row)?,
            bias: row(file)?,
            stages: several(STAGES, file, Stage::read)?,
        };
        file.is_empty().then_some(network)
    }

    /// A sum that wraps on the way comes back when the man is taken away again.
    #[inline(always)]
    pub(super) fn apply(&self, changes: &Changes, Row(sums): &mut Row) {
        for (tile, stored) in sums.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            let weights = |row: u16| &self.rows[usize::from(row)].0.as_chunks::<TILE>().0[tile];
            let mut sums = *stored;
            for &row in &changes.added {
                for (sum, weight) in sums.iter_mut().zip(weights(row)) {
                    *sum = sum.wrapping_add(*weight);
                }
            }
            for &row in &changes.removed {
                for (sum, weight) in sums.iter_mut().zip(weights(row)) {
                    *sum = sum.wrapping_sub(*weight);
                }
            }
            *stored = sums;
        }
    }
}

impl Stage {
    fn read(file: &mut &[u8]) -> Option<Self> {
        Some(Self {
            second: several(NARROW, file, row)?,
            second_bias: floats(file)?,
            third: several(LAST, file, floats)?,
            third_bias: floats(file)?,
            output: [floats(file)?, floats(file)?],
        })
    }

    #[inline(always)]
    pub(super) fn centipawns(&self, mover: &Row, waiter: &Row) -> i32 {
        let mut products = Row([0; WIDTH]);
        let (own, other) = products.0.split_at_mut(WIDTH / 2);
        multiply_halves(mover, own);
        multiply_halves(waiter, other);

        let mut sums = [0; NARROW];
        for (sum, weights) in sums.iter_mut().zip(&self.second) {
            for (&product, &weight) in products.0.iter().zip(&weights.0) {
                *sum = i32::wrapping_add(*sum, i32::from(product) * i32::from(weight));
            }
        }
        let mut third = self.third_bias;
        let mut output = 0.0;
        for (at, (&sum, bias)) in sums.iter().zip(self.second_bias).enumerate() {
            let sum = sum as f32 * const { 1.0 / (ONE as f32 * SECOND_ONE) } + bias;
            // Of its two parts, one is 0.
            let (part, size) = (at + NARROW * usize::from(sum < 0.0), sum.abs());
            output += size * self.output[0][part];
            for (sum, weight) in third.iter_mut().zip(&self.third[part]) {
                *sum += size * weight;
            }
        }
        // Without this, the compiler makes the loop above as narrow as the sum below.
        let third = hint::black_box(third);
        let terms: [f32; LAST] = array::from_fn(|at| positive(third[at]) * self.output[1][at]);
        let quarters: [f32; 4] = array::from_fn(|at| terms[at..].iter().step_by(4).sum());
        ((output + quarters.iter().sum::<f32>()) * CENTIPAWNS) as i32
    }
}

#[inline(always)]
fn positive(number: f32) -> f32 {
    if number > 0.0 { number } else { 0.0 }
}

#[inline(always)]
fn multiply_halves(Row(sums): &Row, products: &mut [i16]) {
    let (first, second) = sums.split_at(WIDTH / 2);
    for ((product, &one), &other) in products.iter_mut().zip(first).zip(second) {
        // Scaled so that the result is the high half of a 16-bit product: one instruction.
        let (one, other) = (one.clamp(0, ONE) << 3, other.clamp(0, ONE) << 4);
        *product = ((i32::from(one) * i32::from(other)) >> 16) as i16;
    }
}
