//! The arithmetic of the network's layers.
//!
//! Every sum is made in one fixed order and without fused operations, so the versions for
//! different processors give the same bits.

use multiversion::multiversion;

/// So many sums fit in a processor's registers.
const REGISTERS: usize = 64;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Row<const WIDTH: usize>(pub [f32; WIDTH]);

/// A layer's values, none of them negative. Most are 0, and the next layer skips those.
pub(crate) struct Units<const WIDTH: usize> {
    pub values: Row<WIDTH>,
    active: [u16; WIDTH],
    count: usize,
}

/// A row of weights for each input, and a row of biases.
pub(crate) struct Layer<const WIDTH: usize> {
    pub rows: Vec<Row<WIDTH>>,
    pub bias: Row<WIDTH>,
}

impl<const WIDTH: usize> Row<WIDTH> {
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

    #[inline(always)]
    pub(crate) fn dot(&self, other: &Self) -> f32 {
        let mut lanes = [0.0; 16];
        for (ours, theirs) in (self.0.as_chunks::<16>().0.iter()).zip(other.0.as_chunks::<16>().0) {
            for lane in 0..16 {
                lanes[lane] += ours[lane] * theirs[lane];
            }
        }
        // Without this barrier the compiler works on fewer lanes at a time.
        let lanes = std::hint::black_box(lanes);
        let four: [f32; 4] = std::array::from_fn(|at| {
            (lanes[at] + lanes[at + 8]) + (lanes[at + 4] + lanes[at + 12])
        });
        (four[0] + four[2]) + (four[1] + four[3])
    }
}

impl<const WIDTH: usize> Units<WIDTH> {
    /// The inputs, with 0 for each that is negative.
    #[inline(always)]
    pub(crate) fn of(inputs: &Row<WIDTH>) -> Self {
        let values = Row::from_fn(|at| {
            if inputs.0[at] > 0.0 {
                inputs.0[at]
            } else {
                0.0
            }
        });
        let (mut active, mut count) = ([0; WIDTH], 0);
        for unit in 0..WIDTH {
            active[count % WIDTH] = unit as u16;
            count += usize::from(values.0[unit].to_bits() != 0);
        }
        Self {
            values,
            active,
            count,
        }
    }

    /// The places of those above 0.
    pub(crate) fn active(&self) -> &[u16] {
        &self.active[..self.count]
    }
}

impl<const WIDTH: usize> Layer<WIDTH> {
    pub(crate) fn zeroed(inputs: usize) -> Self {
        Self {
            rows: vec![Row::ZERO; inputs],
            bias: Row::ZERO,
        }
    }

    pub(crate) fn apply<const INPUTS: usize>(&self, inputs: &Units<INPUTS>) -> Row<WIDTH> {
        weighed_sum(&self.bias, &self.rows, inputs.active(), &inputs.values.0)
    }

    pub(crate) fn weights(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let rows = self.rows.iter_mut().chain([&mut self.bias]);
        rows.map(|row| &mut row.0[..])
    }
}

/// `start`, and the rows at these places.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn sum<const WIDTH: usize>(
    start: &Row<WIDTH>,
    rows: &[Row<WIDTH>],
    places: &[u16],
) -> Row<WIDTH> {
    add_rows(start, rows, places, |_| 1.0)
}

#[multiversion(targets("x86_64+avx2"))]
fn weighed_sum<const WIDTH: usize>(
    start: &Row<WIDTH>,
    rows: &[Row<WIDTH>],
    places: &[u16],
    factors: &[f32],
) -> Row<WIDTH> {
    add_rows(start, rows, places, |place| factors[place])
}

#[inline(always)]
fn add_rows<const WIDTH: usize>(
    start: &Row<WIDTH>,
    rows: &[Row<WIDTH>],
    places: &[u16],
    factor: impl Fn(usize) -> f32,
) -> Row<WIDTH> {
    let span = WIDTH.min(REGISTERS);
    let mut total = Row::ZERO;
    for part in 0..WIDTH / span {
        let mut sums = [0.0; REGISTERS];
        sums[..span].copy_from_slice(&start.0[part * span..][..span]);
        for &place in places {
            let factor = factor(place.into());
            let weights = &rows[usize::from(place)].0[part * span..][..span];
            for lane in 0..span {
                sums[lane] += factor * weights[lane];
            }
        }
        total.0[part * span..][..span].copy_from_slice(&sums[..span]);
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_layer_gives_the_bits_of_the_plain_sum() {
        let wave = |at: usize| (at as f32 * 0.37).sin();
        let layer = Layer::<192> {
            rows: Vec::from_iter((0..64).map(|unit| Row::from_fn(|at| wave(unit * 192 + at)))),
            bias: Row::from_fn(wave),
        };
        let inputs = Units::<64>::of(&Row::from_fn(wave));
        let mut plain = layer.bias;
        for (unit, row) in layer.rows.iter().enumerate() {
            plain.add(wave(unit).max(0.0), row);
        }
        assert_eq!(layer.apply(&inputs).0, plain.0);
    }
}
