//! The network and its forward pass.
//!
//! The rows of a position's facts and of the player's dials add up to a summary, from which come a
//! gate and a shift. The rows of a move's facts add up to its sum, which is gated and shifted, goes
//! through one more layer, and is read by two heads. The sums are the same for every player.

use multiversion::multiversion;

use super::{
    features::Features,
    layers::{Layer, Row, Units, sum},
    player::Player,
    tables::{MOVE_FACTS, POSITION_FACTS},
};

pub(crate) const SUMMARY: usize = 128;
pub(crate) const FIRST: usize = 192;
pub(crate) const SECOND: usize = 64;
pub(crate) const THIRD: usize = 32;
const DIALS: usize = 9;
/// The skill of a rating of 2300. Nearly all stronger players' games are blitz from one collection,
/// so what sets them apart may not be their rating.
const HIGHEST_SKILL: f64 = 1.75;

pub(crate) struct Network {
    pub position_facts: Vec<Row<SUMMARY>>,
    pub dials: Vec<Row<SUMMARY>>,
    pub move_facts: Vec<Row<FIRST>>,
    pub gate: Layer<FIRST>,
    pub shift: Layer<FIRST>,
    pub second: Layer<SECOND>,
    /// In the order of `Question`.
    pub heads: [Head; 2],
}

/// What a head says of a move.
#[derive(Clone, Copy)]
pub(crate) enum Question {
    /// How readily it is played.
    Choice,
    /// How often a move that looks like it, and is played, turns out to be bad.
    Fault,
}

pub(crate) struct Head {
    pub third: Layer<THIRD>,
    pub output: Row<THIRD>,
    /// The weights from the first layer straight to the logit.
    pub direct: Row<FIRST>,
}

/// The inputs that are numbers.
pub(crate) struct Dials(pub [f32; DIALS]);

/// The added rows of the position's facts, and of each move's.
pub(crate) struct Sums {
    position: Row<SUMMARY>,
    pub moves: Vec<Row<FIRST>>,
}

/// How one player sees the position.
pub(crate) struct View {
    #[cfg(feature = "lab")]
    pub summary: Units<SUMMARY>,
    pub gate: Row<FIRST>,
    shift: Row<FIRST>,
}

/// How they see one move: the layers that the heads share.
pub(crate) struct Look {
    pub first: Units<FIRST>,
    pub second: Units<SECOND>,
}

/// The player's skill, as far as the first stage tells ratings apart.
pub(crate) fn known_skill(player: &Player) -> f64 {
    player.skill().min(HIGHEST_SKILL)
}

impl Dials {
    pub(crate) fn of(player: &Player) -> Self {
        let skill = known_skill(player) as f32;
        let leisure = player.leisure() as f32;
        Self([
            1.0,
            skill,
            leisure,
            skill * skill / 2.0,
            leisure * leisure / 2.0,
            skill * leisure,
            player.odds() as f32,
            0.0,
            0.0,
        ])
    }

    /// The last two dials take up what is peculiar to a training game's source, so that it does not
    /// colour the forecasts. `dated` marks games from years ago, when a rating stood for other play.
    #[cfg(feature = "lab")]
    pub(crate) fn in_training(player: &Player, dated: bool) -> Self {
        let mut dials = Self::of(player);
        dials.0[DIALS - 2] = dated.into();
        dials.0[DIALS - 1] = (player.skill() - known_skill(player)) as f32;
        dials
    }
}

impl Head {
    /// The third layer and the logit.
    #[inline(always)]
    pub(crate) fn read(&self, look: &Look) -> (Units<THIRD>, f32) {
        let third = Units::of(&self.third.apply(&look.second));
        let logit = third.values.dot(&self.output) + look.first.values.dot(&self.direct);
        (third, logit)
    }
}

impl Network {
    pub(crate) fn zeroed() -> Self {
        Self {
            position_facts: vec![Row::ZERO; POSITION_FACTS],
            dials: vec![Row::ZERO; DIALS],
            move_facts: vec![Row::ZERO; MOVE_FACTS],
            gate: Layer::zeroed(SUMMARY),
            shift: Layer::zeroed(SUMMARY),
            second: Layer::zeroed(FIRST),
            heads: [(); 2].map(|()| Head {
                third: Layer::zeroed(SECOND),
                output: Row::ZERO,
                direct: Row::ZERO,
            }),
        }
    }

    /// Every row of weights, in the order of the file.
    pub(crate) fn rows(&mut self) -> Vec<&mut [f32]> {
        let summed = self.position_facts.iter_mut().chain(&mut self.dials);
        let mut rows: Vec<&mut [f32]> = summed.map(|row| &mut row.0[..]).collect();
        rows.extend(self.move_facts.iter_mut().map(|row| &mut row.0[..]));
        rows.extend(self.gate.weights());
        rows.extend(self.shift.weights());
        rows.extend(self.second.weights());
        for head in &mut self.heads {
            rows.extend(head.third.weights());
            rows.extend([&mut head.output.0[..], &mut head.direct.0[..]]);
        }
        rows
    }

    /// Reads rows that are each a little-endian `f32` scale, and a signed byte for each weight.
    pub(crate) fn unpack(mut packed: &[u8]) -> Self {
        const MISFIT: &str = "the weights do not fit the network: run scripts/train-risk";
        let mut network = Self::zeroed();
        for row in network.rows() {
            let (scale, rest) = packed.split_first_chunk().expect(MISFIT);
            let (bytes, rest) = rest.split_at_checked(row.len()).expect(MISFIT);
            let scale = f32::from_le_bytes(*scale);
            for (weight, byte) in row.iter_mut().zip(bytes) {
                *weight = scale * f32::from(byte.cast_signed());
            }
            packed = rest;
        }
        assert!(packed.is_empty(), "{MISFIT}");
        network
    }

    pub(crate) fn sums(&self, features: &Features) -> Sums {
        let of_piece = |facts| sum(&Row::ZERO, &self.move_facts, facts);
        let pieces: Vec<_> = features.pieces().map(of_piece).collect();
        let of_move = |(piece, facts)| sum(&pieces[piece], &self.move_facts, facts);
        Sums {
            position: sum(&Row::ZERO, &self.position_facts, features.position()),
            moves: features.moves().map(of_move).collect(),
        }
    }

    #[inline(always)]
    pub(crate) fn view(&self, sums: &Sums, dials: &Dials) -> View {
        let mut summary = sums.position;
        for (row, &dial) in self.dials.iter().zip(&dials.0) {
            summary.add(dial, row);
        }
        let summary = Units::of(&summary);
        let gate = self.gate.apply(&summary);
        View {
            gate: Row::from_fn(|at| 1.0 + gate.0[at]),
            shift: self.shift.apply(&summary),
            #[cfg(feature = "lab")]
            summary,
        }
    }

    #[inline(always)]
    pub(crate) fn look(&self, view: &View, sum: &Row<FIRST>) -> Look {
        let first = Row::from_fn(|at| sum.0[at] * view.gate.0[at] + view.shift.0[at]);
        let first = Units::of(&first);
        Look {
            second: Units::of(&self.second.apply(&first)),
            first,
        }
    }

    /// One head's logit for each move.
    pub(crate) fn logits(&self, question: Question, sums: &Sums, dials: &Dials) -> Vec<f64> {
        logits(self, &self.heads[question as usize], sums, dials)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn logits(network: &Network, head: &Head, sums: &Sums, dials: &Dials) -> Vec<f64> {
    let view = network.view(sums, dials);
    let mut logits = Vec::with_capacity(sums.moves.len());
    for sum in &sums.moves {
        let (_, logit) = head.read(&network.look(&view, sum));
        logits.push(logit.into());
    }
    logits
}
