//! Which turns the network learns from, and in what form.

use rand::{RngExt, rngs::StdRng};
use shakmaty::{Color, Position};

use super::{
    games::{Result, Turn, Verdict, turns},
    scout::Scout,
};
use crate::human::{
    features::Features,
    network::{Dials, Network, Question},
    odds::softmax,
    tactics::material,
};

/// A position given as a FEN has no past, so the network must do without one too.
const SHARE_WITHOUT_PAST: f64 = 0.08;
/// A FEN may also be followed by a move or two.
const SHARE_WITH_SHORT_PAST: f64 = 0.04;
/// Only a sample is kept of the moves with a smaller chance than this.
const RARE: f64 = 0.035;

pub(super) struct Example {
    pub features: Features,
    pub dials: Dials,
    /// The played move's place among those of `features`.
    pub played: usize,
    /// For each move, the logarithm of the number of moves like it that it stands for.
    pub offsets: Box<[f32]>,
    /// How bad the played move proved, from 0 to 1.
    pub fault: Option<f32>,
    pub dated: bool,
}

impl Example {
    pub(super) fn chances(&self, network: &Network) -> Vec<f64> {
        let sums = network.sums(&self.features);
        let logits = network.logits(Question::Choice, &sums, &self.dials);
        let each = logits.into_iter().zip(&self.offsets);
        softmax(each.map(|(logit, &offset)| logit + f64::from(offset)))
    }

    /// Drops most of the moves that hardly anyone plays, and with them most of the work. Those that
    /// stay are offset by their odds of staying, which leaves the best weights as they were.
    fn thinned(self, scout: &mut Scout, random: &mut StdRng) -> Self {
        let shares = scout.guess_and_learn(&self.features, self.played);
        let share = |place: usize| (shares[place] / RARE).clamp(0.001, 1.0);
        let others = (0..shares.len()).filter(|&place| place != self.played);
        let mut kept = vec![self.played];
        kept.extend(others.filter(|&place| random.random_bool(share(place))));
        Self {
            features: self.features.with_only(&kept),
            played: 0,
            offsets: kept.iter().map(|&one| -share(one).ln() as f32).collect(),
            ..self
        }
    }
}

/// The first moves, lopsided games and the fastest play teach little, so only some are kept.
fn share_kept(turn: &Turn) -> f64 {
    let [white, black] = Color::ALL.map(|side| material(turn.position.board(), side));
    if turn.position.fullmoves().get() <= 2 {
        0.15
    } else if white.abs_diff(black) >= 8 || turn.verdict == Verdict::Won {
        0.4
    } else if turn.player.leisure() < -1.5 {
        0.5
    } else {
        1.0
    }
}

fn example(turn: &Turn, random: &mut StdRng) -> Option<Example> {
    let known = match random.random::<f64>() {
        lot if lot < SHARE_WITHOUT_PAST => 0,
        lot if lot < SHARE_WITHOUT_PAST + SHARE_WITH_SHORT_PAST => random.random_range(1..=3),
        _ => usize::MAX,
    };
    let recent = &turn.recent[..known.min(turn.recent.len())];
    let (moves, features) = Features::of(&turn.position, recent);
    let played = moves.iter().position(|&one| one == turn.played)?;
    (moves.len() > 1).then(|| Example {
        features,
        dials: Dials::in_training(&turn.player, turn.dated),
        played,
        offsets: vec![0.0; moves.len()].into(),
        fault: match turn.verdict {
            Verdict::Fault(fault) => Some(fault),
            Verdict::Won | Verdict::Unknown => None,
        },
        dated: turn.dated,
    })
}

/// With a scout to say which moves are rare, they are thinned.
pub(super) fn examples(
    games: &[&String],
    mut scout: Option<&mut Scout>,
    random: &mut StdRng,
) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for game in games {
        for turn in turns(game, usize::MAX)? {
            if random.random_bool(share_kept(&turn)) {
                examples.extend(example(&turn, random).map(|whole| match &mut scout {
                    Some(scout) => whole.thinned(scout, random),
                    None => whole,
                }));
            }
        }
    }
    Ok(examples)
}
