//! The static evaluation: a network whose first layer is updated as the men move.
//! `scripts/train-evaluation` writes its weights.

mod endings;
pub(crate) mod inputs;
mod lone_pawn;
pub(crate) mod men;
pub(crate) mod network;
mod traits;

use multiversion::multiversion;
use shakmaty::{Chess, Position};

use self::{
    inputs::{Changes, Inputs, VIEWS, View},
    men::Men,
    network::{NETWORK, Network, Row},
};

/// No static score is larger, so that none is taken for a mate.
const LARGEST: i32 = 10_000;
/// As much as any score counts for, and yet less than a queen against a bare king.
const WON_PAWN: i32 = 930;

/// The first layer's sums for the position that was last seen from one view.
#[derive(Clone)]
struct Accumulator {
    inputs: Inputs,
    sums: Row,
}

/// A search goes from one position to a near one, so only the inputs that differ are added and taken
/// away. The sums are whole numbers, and so do not depend on the way there.
pub(super) struct Scorer {
    network: &'static Network,
    accumulators: Vec<Accumulator>,
    changes: Changes,
}

impl Scorer {
    pub(super) fn new() -> Self {
        let empty = Accumulator {
            inputs: Inputs::default(),
            sums: NETWORK.bias.clone(),
        };
        Self {
            network: &NETWORK,
            accumulators: vec![empty; VIEWS],
            changes: Changes::default(),
        }
    }

    /// Centipawns for the side to move.
    pub(super) fn evaluate(&mut self, position: &Chess) -> i32 {
        if let Some((side, won)) = lone_pawn::verdict(position.board(), position.turn()) {
            let lead = won.map_or(0, |rank| WON_PAWN + 10 * i32::from(rank));
            return if side == position.turn() { lead } else { -lead };
        }
        let score = vectorised(self, position);
        let leader = position.turn() ^ (score < 0);
        score.signum() * endings::corrected(position.board(), leader, score.abs()).min(LARGEST)
    }

    /// Brings a side's accumulator up to date, and gives its place.
    #[inline(always)]
    fn update(&mut self, inputs: &Inputs, view: View) -> usize {
        let accumulator = &mut self.accumulators[view.index()];
        view.compare(&accumulator.inputs, inputs, &mut self.changes);
        self.network.apply(&self.changes, &mut accumulator.sums);
        accumulator.inputs = *inputs;
        view.index()
    }
}

/// Compiled again for processors with wide vectors. Only what is inlined gains by that, so all of
/// its helpers are. Arm's vectors and SSE2 are always there, and need no copy.
#[multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512vl+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn vectorised(scorer: &mut Scorer, position: &Chess) -> i32 {
    centipawns(scorer, position)
}

#[inline(always)]
fn centipawns(scorer: &mut Scorer, position: &Chess) -> i32 {
    let men = Men::of(position.board());
    let inputs = Inputs::of(men);
    let mover = scorer.update(&inputs, View::of(men, position.turn()));
    let waiter = scorer.update(&inputs, View::of(men, !position.turn()));
    let [mover, waiter] = [&scorer.accumulators[mover], &scorer.accumulators[waiter]];
    scorer.network.stages[inputs.stage()].centipawns(&mover.sums, &waiter.sums)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use shakmaty::{EnPassantMode, FromSetup};

    use super::*;
    use crate::chess::{fen, random_games};

    proptest! {
        #![proptest_config(random_games::seeded(200))]

        #[test]
        fn neither_colour_nor_what_came_before_matters(line in random_games::lines(200)) {
            let position = line.end_position();
            let mirrored = position.to_setup(EnPassantMode::Legal).into_mirrored();
            let mirrored = Chess::from_setup(mirrored, position.castles().mode()).unwrap();
            let mut seasoned = Scorer::new();
            for (state, _) in line.steps() {
                seasoned.evaluate(state.position());
            }
            prop_assert_eq!(seasoned.evaluate(position), Scorer::new().evaluate(&mirrored));
        }
    }

    proptest! {
        #![proptest_config(random_games::seeded(50))]

        #[test]
        fn vector_instructions_change_no_score(line in random_games::lines(200)) {
            let position = line.end_position();
            let plain = centipawns(&mut Scorer::new(), position);
            prop_assert_eq!(plain, vectorised(&mut Scorer::new(), position));
        }
    }

    #[test]
    fn material_counts_unless_it_cannot_win() {
        for (position, range) in [
            (
                "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -",
                -20..80,
            ),
            (
                "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -",
                500..1500,
            ),
            ("7k/6pp/8/8/8/Q7/QQQQQ1QQ/RNBQKBNR w - -", 2000..LARGEST + 1),
            ("8/8/3k4/8/8/8/8/1N2K1N1 w - -", -60..60),
            ("7k/8/8/7P/8/5K2/4B3/8 w - -", 0..1),
            ("7k/8/8/7P/8/5K2/3B4/8 w - -", 200..2000),
            ("K7/8/8/8/3Q4/8/6kp/8 w - -", 0..40),
            ("8/8/5k2/8/4P3/8/5K2/8 w - -", 0..1),
            ("8/5k2/5p2/8/8/8/8/K7 w - -", -1000..-900),
            ("8/8/3k4/8/8/8/8/R3K3 b - -", -2000..-500),
        ] {
            let score = Scorer::new().evaluate(&fen::read(position, false).unwrap());
            assert!(range.contains(&score), "{position}: {score}");
        }
    }
}
