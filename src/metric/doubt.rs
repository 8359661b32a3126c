//! How far a deeper search may move a score, and so when a move's class is plain.
//!
//! The deep score is modelled as Student's t with two degrees of freedom, whose heavy tails are
//! the tactics still to be seen. `scripts/bench tune` fits the constants.

use super::classify::{Counts, Thresholds};
use crate::chess::score::{CLAMP_CENTIPAWNS, Eval, Mover, Score};

/// Before this depth, up to one of Stockfish's scores in ten is a pawn or more off in a quiet opening.
pub(crate) const SHALLOWEST_STOP: u8 = 8;
/// Under a lower limit, too little is to be saved by stopping early.
pub(crate) const SHALLOWEST_STAGED: u8 = 10;

/// A search's last score is a worse guess at a deep one than a blend with those before it. These
/// are the shares of a move's two scores before its last, and of four of the position's, from two
/// plies before its last. `scripts/bench tune` fits them.
const EARLIER_SHARES: [f64; 2] = [0.2, 0.14];
const POSITIONS_EARLIER_SHARE: f64 = 0.4;
/// In centipawns. A larger change is a discovery, and not noise.
const MOST_STEADYING: f64 = 15.0;
/// A move that scores so much more than the position's own search may be the best after all.
const RIVALS_LEAD: i32 = 18;

/// What makes a trend of a move's scores.
pub(crate) struct Weights {
    /// The centre lies this far from the last score towards the two before it, and then `bias` higher.
    pub smoothing: f64,
    pub bias: f64,
    /// The spread's logarithm: a constant, then the weights of depth, drift, size and being forcing.
    pub spread: [f64; 5],
}

const FITTED: Weights = Weights {
    smoothing: 0.13,
    bias: -5.27,
    spread: [1.55, -0.95, 0.36, 0.44, 0.13],
};

/// Each depth costs more than the last, so more doubt is borne to save it:
/// `TOLERANCE * (depth / full depth) ^ GROWTH`, up to `MOST_DOUBT`.
const TOLERANCE: f64 = 4.5;
const GROWTH: f64 = 6.3;
const MOST_DOUBT: f64 = 0.6;
/// A sacrifice looks plainly bad until it is seen to win, so a bad forcing move gets far less tolerance.
const FORCING_SHARE: f64 = 0.03;
/// The first stop of a forcing move, and that of any move in a position whose own score swings.
const SHALLOWEST_FORCING_STOP: u8 = 12;
const SHALLOWEST_SWINGING_STOP: u8 = 10;
/// In centipawns a depth. A score that swings more is a sign of tactics that are only half seen.
const STEADY_DRIFT: f64 = 30.0;
/// A large lead grows with the depth, so a shallow score is far from the position's deep one. Beyond
/// the first figure, in centipawns, a move within this share of the lead of a threshold is searched as
/// deep as a forcing one.
const GROWING_LEAD: f64 = 200.0;
const GROWING_SHARE: f64 = 0.45;
const REOPENING_DOUBT: f64 = 0.75;
/// How many spreads each score moves, all one way, to give an end of the ratio's range.
const RANGE_WIDTH: f64 = 1.9;

/// What the search of the position itself says about the searches of its moves.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Outlook {
    pub best: Score<Mover>,
    swings: bool,
    /// By how many centipawns `best` is likely to be too high.
    excess: f64,
}

impl Outlook {
    pub(crate) fn new(latest_first: impl Iterator<Item = Score<Mover>>) -> Self {
        let (best, scores) = recent::<6>(latest_first);
        let rise = scores[0] - scores[2..].iter().sum::<f64>() / 4.0;
        let excess = (POSITIONS_EARLIER_SHARE * rise).clamp(-MOST_STEADYING, MOST_STEADYING);
        Self {
            best,
            swings: drift(&scores[..5]) > STEADY_DRIFT,
            excess: if is_blendable(best) { excess } else { 0.0 },
        }
    }

    /// A move's score, such that its distance from `best` is the likeliest in a deep search.
    pub(crate) fn steadied(self, latest_first: impl Iterator<Item = Score<Mover>>) -> Score<Mover> {
        let (latest, [own, earlier @ ..]) = recent::<3>(latest_first);
        if !is_blendable(latest) {
            return latest;
        }
        let pulls = earlier.iter().zip(EARLIER_SHARES);
        let pull: f64 = pulls.map(|(score, share)| share * (score - own)).sum();
        let steadied = own + pull.clamp(-MOST_STEADYING, MOST_STEADYING) + self.excess;
        Score::new(Eval::Cp(steadied.round() as i32))
    }
}

/// A mate, a rout and a dead draw are what they are.
fn is_blendable(score: Score<Mover>) -> bool {
    (1..CLAMP_CENTIPAWNS).contains(&score.clamped_centipawns().abs())
}

/// The latest score, and the latest few in centipawns. The earliest stands in for missing ones.
fn recent<const COUNT: usize>(
    mut latest_first: impl Iterator<Item = Score<Mover>>,
) -> (Score<Mover>, [f64; COUNT]) {
    let latest = latest_first.next().unwrap_or(Score::new(Eval::Cp(0)));
    let mut scores = [f64::from(latest.clamped_centipawns()); COUNT];
    for back in 1..COUNT {
        scores[back] = latest_first
            .next()
            .map_or(scores[back - 1], |score| score.clamped_centipawns().into());
    }
    (latest, scores)
}

pub(super) fn tolerance(depth: u8, full_depth: u8) -> f64 {
    let progress = f64::from(depth) / f64::from(full_depth);
    (TOLERANCE * progress.powf(GROWTH)).min(MOST_DOUBT)
}

/// The mean change from one depth to the next.
fn drift(scores: &[f64]) -> f64 {
    scores
        .windows(2)
        .map(|pair| (pair[0] - pair[1]).abs())
        .sum::<f64>()
        / (scores.len() - 1) as f64
}

/// What a move's scores so far say about its score in a deep search.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Trend {
    pub(super) depth: u8,
    pub(super) latest: Score<Mover>,
    pub(super) forcing: bool,
    centre: f64,
    spread: f64,
}

impl Trend {
    /// `forcing` says that the move captures, promotes or checks.
    pub(crate) fn new(
        depth: u8,
        latest_first: impl Iterator<Item = Score<Mover>>,
        forcing: bool,
    ) -> Self {
        Self::weighed(&FITTED, depth, latest_first, forcing)
    }

    pub(crate) fn weighed(
        weights: &Weights,
        depth: u8,
        latest_first: impl Iterator<Item = Score<Mover>>,
        forcing: bool,
    ) -> Self {
        let (latest, scores) = recent::<4>(latest_first);
        let terms = [
            1.0,
            f64::from(depth).ln(),
            (drift(&scores) + 10.0).ln(),
            (scores[0].abs() + 100.0).ln(),
            f64::from(forcing),
        ];
        Self {
            depth,
            latest,
            forcing,
            centre: scores[0]
                + weights.smoothing * (scores[1].midpoint(scores[2]) - scores[0])
                + weights.bias,
            spread: terms
                .iter()
                .zip(weights.spread)
                .map(|(term, weight)| term * weight)
                .sum::<f64>()
                .exp(),
        }
    }

    /// Whether the search can stop. `boundaries` are those of [`Thresholds::boundaries`] for the outlook's best.
    pub(crate) fn is_settled(
        &self,
        outlook: Outlook,
        boundaries: [f64; 2],
        full_depth: u8,
    ) -> bool {
        let is_rival = match (self.latest.eval(), outlook.best.eval()) {
            (Eval::Cp(own), Eval::Cp(best)) => own > best + RIVALS_LEAD,
            _ => self.latest > outlook.best,
        };
        if self.depth < SHALLOWEST_STOP || full_depth < SHALLOWEST_STAGED || is_rival {
            return false;
        }
        // A proved mate against the mover stays one.
        if matches!(self.latest.eval(), Eval::Mate(moves) if moves < 0) {
            return true;
        }
        let lead = f64::from(outlook.best.clamped_centipawns().abs());
        let growth = GROWING_SHARE * (lead - GROWING_LEAD);
        let may_grow_across = (boundaries.iter()).any(|one| (one - self.centre).abs() < growth);
        if ((self.forcing || may_grow_across) && self.depth < SHALLOWEST_FORCING_STOP)
            || (outlook.swings && self.depth < SHALLOWEST_SWINGING_STOP)
        {
            return false;
        }
        let may_be_a_sacrifice = self.forcing && self.centre <= boundaries[1];
        let share = if may_be_a_sacrifice {
            FORCING_SHARE
        } else {
            1.0
        };
        self.doubt(boundaries) < share * tolerance(self.depth, full_depth)
    }

    /// Whether a stopped search must go on after all, now that the boundaries have moved.
    pub(crate) fn is_reopened(&self, boundaries: [f64; 2]) -> bool {
        !self.latest.is_mate() && self.doubt(boundaries) > REOPENING_DOUBT
    }

    /// The chance that a deep search gives another class.
    pub(super) fn doubt(&self, boundaries: [f64; 2]) -> f64 {
        let [not_ok, bad] = boundaries.map(|boundary| self.chance_below(boundary));
        match f64::from(self.latest.clamped_centipawns()) {
            score if score > boundaries[0] => not_ok,
            score if score > boundaries[1] => 1.0 - not_ok + bad,
            _ => 1.0 - bad,
        }
    }

    pub(crate) fn chance_below(&self, boundary: f64) -> f64 {
        if boundary < -f64::from(CLAMP_CENTIPAWNS) {
            return 0.0;
        }
        let distance = (boundary - self.centre) / self.spread;
        0.5 + distance / (2.0 * (2.0 + distance * distance).sqrt())
    }
}

/// The ratio if every move near a threshold fell on its better side, and on its worse.
/// `moves` is sorted best first; one without a trend has an exact score.
pub(crate) fn sharpness_range(
    thresholds: &Thresholds,
    moves: &[(Score<Mover>, Option<Trend>)],
) -> Option<[f64; 2]> {
    let (best, _) = *moves.first()?;
    let ratio_if_shifted = |spreads: f64| {
        let shifted =
            moves
                .iter()
                .enumerate()
                .map(|(index, &(score, trend))| match (score.eval(), trend) {
                    (Eval::Cp(centipawns), Some(trend)) if index > 0 => Score::new(Eval::Cp(
                        centipawns + (spreads * trend.spread).round() as i32,
                    )),
                    _ => score,
                });
        Counts::of(shifted.map(|score| thresholds.class(thresholds.loss(best, score)))).sharpness()
    };
    Some([
        ratio_if_shifted(RANGE_WIDTH)?,
        ratio_if_shifted(-RANGE_WIDTH)?,
    ])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::metric::classify::Scale;

    fn steady(depth: u8, centipawns: i32, forcing: bool) -> Trend {
        Trend::new(
            depth,
            std::iter::repeat(Score::new(Eval::Cp(centipawns))),
            forcing,
        )
    }

    /// The depth at which a search for depth 15 stops, when the best move scores 0.
    fn stop(centipawns: i32, forcing: bool) -> u8 {
        stop_after(&[0], centipawns, forcing)
    }

    /// `position` has the scores of the position's own search, the latest first.
    fn stop_after(position: &[i32], centipawns: i32, forcing: bool) -> u8 {
        let outlook = Outlook::new(position.iter().map(|&cp| Score::new(Eval::Cp(cp))));
        let boundaries = Thresholds::new(Scale::Pawns, None, None)
            .unwrap()
            .boundaries(outlook.best);
        (1..15)
            .find(|&depth| steady(depth, centipawns, forcing).is_settled(outlook, boundaries, 15))
            .unwrap_or(15)
    }

    #[test]
    fn plain_moves_stop_early_doubtful_ones_late_and_rivals_never() {
        assert_eq!([stop(-600, false), stop(-3, false)], [8, 8]);
        assert!(stop(-46, false) >= 11 && stop(-117, false) >= 11);
        assert_eq!(stop(20, false), 15);
        assert!(stop(-300, true) > stop(-300, false));
    }

    #[test]
    fn a_position_whose_score_swings_delays_every_stop() {
        assert_eq!(stop_after(&[0, 20, -10, 15, 0], -600, false), 8);
        assert_eq!(stop_after(&[0, 120, -10, 15, 0], -600, false), 10);
        assert_eq!(stop_after(&[0, 0, 0, 0, 0, 900], -600, false), 8);
    }

    #[test]
    fn a_large_lead_is_given_depth_to_grow() {
        assert_eq!(stop_after(&[700], 420, false), 12);
        assert_eq!(stop_after(&[700], -300, false), 8);
    }

    #[test]
    fn noise_is_blended_away_but_not_a_discovery_or_a_draw() {
        let scores = |all: &[i32]| Vec::from_iter(all.iter().map(|&cp| Score::new(Eval::Cp(cp))));
        let steadied = |position: &[i32], own: &[i32]| {
            let outlook = Outlook::new(scores(position).into_iter());
            outlook
                .steadied(scores(own).into_iter())
                .clamped_centipawns()
        };
        assert_eq!(steadied(&[30], &[-20]), -20);
        assert_eq!(steadied(&[30], &[-20, -40, -70]), -31);
        assert_eq!(steadied(&[30, 30, 10], &[-20]), -12);
        assert_eq!(steadied(&[30], &[-600, -20]), -585);
        assert_eq!(steadied(&[30], &[0, -200]), 0);
    }

    #[test]
    fn the_range_comes_from_the_moves_near_a_threshold() {
        let range = |scores: &[i32]| {
            let moves: Vec<_> = scores
                .iter()
                .map(|&cp| (Score::new(Eval::Cp(cp)), Some(steady(15, cp, false))))
                .collect();
            sharpness_range(&Thresholds::new(Scale::Pawns, None, None).unwrap(), &moves).unwrap()
        };
        assert_eq!(range(&[0, -85, -500]), [0.5, 0.5]);
        assert_eq!(range(&[0, -50, -120, -500]), [0.333, 0.667]);
    }
}
