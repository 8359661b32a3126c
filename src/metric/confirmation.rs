//! When a move's score has to be searched again, and when that search has seen enough.
//!
//! Distances are in centipawns. `scripts/bench verdicts` measures what these rules cost and catch.

use super::{
    classify::Thresholds,
    doubt::{self, Outlook, SHALLOWEST_STOP, Trend},
};
use crate::chess::score::{Mover, Score};

/// From this depth on, scores seldom change a verdict and every further ply is dear.
const TRUSTED_DEPTH: u8 = 14;

/// A score that has just moved so far may be one depth's spike.
const SPIKE: i32 = 150;
/// Scores beyond this jump about, and the game is decided whichever is right.
const DECIDED: i32 = 500;
/// A spike may last for two depths, so a score is judged by its last three.
const RECENT_DEPTHS: usize = 3;
const MOST_PLIES_TO_SETTLE: u8 = 3;

/// A move that is ok by less than this is looked at again if it is played.
const NARROWLY_OK: f64 = 15.0;
/// Of the moves that a lane finds ok by less than this, a fifth or more are mistakes at the full depth.
const CLOSE_CALL: f64 = 30.0;
/// A move is plainly bad if it has been so far beyond the threshold at three depths running.
const PLAINLY_BAD: f64 = 130.0;
const NEAR_THE_THRESHOLD: f64 = 40.0;
const SWING: i32 = 60;
const USUAL_PLIES: u8 = 2;
const PLIES_IN_DOUBT: u8 = 4;

/// Two searches that agree on a quiet move may stop so far short of the full depth, but not before
/// this one.
const PLIES_SPARED_BY_AGREEMENT: u8 = 4;
const SHALLOWEST_AGREEMENT: u8 = 11;

/// A combination looks better and better before it is seen to win.
const RISE: i32 = 150;
const RISE_DEPTHS: usize = 6;
const PLIES_FOR_A_COMBINATION: u8 = 6;

/// A move's score at each depth of a search so far.
pub(crate) struct History {
    pub depth: u8,
    /// Never empty.
    pub latest_first: Vec<Score<Mover>>,
}

/// The scores at which a move stops being ok and starts being bad.
#[derive(Clone, Copy)]
pub(crate) struct Boundaries {
    not_ok: f64,
    bad: f64,
}

impl History {
    /// The lowest and the highest of the latest few scores.
    fn range(&self, depths: usize) -> (i32, i32) {
        let scores = self.latest_first.iter().take(depths);
        let scores = scores.map(|score| score.clamped_centipawns());
        scores.fold((i32::MAX, i32::MIN), |(low, high), score| {
            (low.min(score), high.max(score))
        })
    }

    /// Whether the last depth has changed the score too much to be believed.
    pub(crate) fn has_spike(&self) -> bool {
        self.is_a_spike(self.range(2))
    }

    pub(crate) fn has_recent_spike(&self) -> bool {
        self.is_a_spike(self.range(RECENT_DEPTHS))
    }

    /// Whether another search's score is so much lower that one of the two must be wrong.
    pub(crate) fn is_far_above(&self, other: Score<Mover>) -> bool {
        self.is_a_spike((other.clamped_centipawns(), self.latest()))
    }

    fn is_a_spike(&self, (low, high): (i32, i32)) -> bool {
        let is_decided = low >= DECIDED || high <= -DECIDED;
        high - low >= SPIKE && !is_decided && !self.is_mate()
    }

    pub(crate) fn lowest_recent(&self) -> Score<Mover> {
        let recent = self.latest_first.iter().take(RECENT_DEPTHS).copied();
        recent.fold(self.latest_first[0], Score::min)
    }

    pub(crate) fn trend(&self, is_forcing: bool) -> Trend {
        Trend::new(self.depth, self.latest_first.iter().copied(), is_forcing)
    }

    /// With the latest score steadied, for a move in a position of this outlook.
    pub(crate) fn steadied(mut self, outlook: Outlook) -> Self {
        self.latest_first[0] = outlook.steadied(self.latest_first.iter().copied());
        self
    }

    /// For the search of a position: what it says about the searches of its moves.
    pub(crate) fn outlook(&self) -> Outlook {
        Outlook::new(self.latest_first.iter().copied())
    }

    fn latest(&self) -> i32 {
        self.latest_first[0].clamped_centipawns()
    }

    fn is_mate(&self) -> bool {
        self.latest_first[0].is_mate()
    }
}

impl Boundaries {
    pub(crate) fn new(thresholds: &Thresholds, best: Score<Mover>) -> Self {
        let [not_ok, bad] = thresholds.boundaries(best);
        Self { not_ok, bad }
    }

    pub(crate) fn may_be_a_mistake(self, score: Score<Mover>) -> bool {
        f64::from(score.clamped_centipawns()) <= self.not_ok + NARROWLY_OK
    }

    pub(crate) fn is_close_call(self, score: Score<Mover>) -> bool {
        let margin = f64::from(score.clamped_centipawns()) - self.not_ok;
        margin > 0.0 && margin <= CLOSE_CALL
    }

    fn is_near(self, score: Score<Mover>) -> bool {
        (f64::from(score.clamped_centipawns()) - self.bad).abs() < NEAR_THE_THRESHOLD
    }

    /// Whether it has a spike, and is not bad with or without it.
    pub(crate) fn is_unsettled(self, history: &History) -> bool {
        let (_, high) = history.range(2);
        history.has_spike() && f64::from(high) > self.bad
    }

    pub(crate) fn has_settled(self, history: &History, full_depth: u8) -> bool {
        !self.is_unsettled(history)
            || history.depth >= full_depth.saturating_add(MOST_PLIES_TO_SETTLE)
    }

    pub(crate) fn is_plainly_bad(self, history: &History) -> bool {
        let (_, high) = history.range(RECENT_DEPTHS);
        f64::from(high) <= self.bad - PLAINLY_BAD
    }

    /// Whether a move that is inaccurate so far has had too few plies to show all that it loses.
    pub(crate) fn may_yet_be_bad(self, history: &History, full_depth: u8) -> bool {
        let score = f64::from(history.latest());
        let plies = match self.is_near(history.latest_first[0]) {
            true => PLIES_FOR_A_COMBINATION,
            false => PLIES_IN_DOUBT,
        };
        score <= self.not_ok && score > self.bad && history.depth < deeper(full_depth, plies)
    }

    /// Whether a second search gives the class of the `first` score too, with little doubt.
    pub(crate) fn bears_out(
        self,
        history: &History,
        first: Score<Mover>,
        forcing: bool,
        full_depth: u8,
    ) -> bool {
        let class =
            |centipawns: i32| [self.not_ok, self.bad].map(|one| f64::from(centipawns) <= one);
        let (low, high) = history.range(2);
        let doubt = history.trend(forcing).doubt([self.not_ok, self.bad]);
        !forcing
            && history.depth + PLIES_SPARED_BY_AGREEMENT >= full_depth
            && history.depth >= SHALLOWEST_AGREEMENT
            && [low, high].map(class) == [class(first.clamped_centipawns()); 2]
            && doubt < doubt::tolerance(history.depth - 1, full_depth)
    }

    /// Whether a search that has gone deeper than the first may stop. `forcing` says that the move
    /// captures, promotes or checks.
    pub(crate) fn is_confirmed(self, history: &History, forcing: bool, full_depth: u8) -> bool {
        let (low, high) = history.range(2);
        let swings = high - low >= SWING && f64::from(high) > self.bad - NEAR_THE_THRESHOLD;
        let (lowest, _) = history.range(RISE_DEPTHS);
        let rises = forcing
            && history.latest() - lowest >= RISE
            && f64::from(history.latest()) <= self.not_ok
            && history.latest() > -RISE;
        let plies = if history.is_mate() {
            return true;
        } else if rises {
            PLIES_FOR_A_COMBINATION
        } else if swings || self.is_near(history.latest_first[0]) {
            PLIES_IN_DOUBT
        } else if self.is_plainly_bad(history) {
            return true;
        } else {
            USUAL_PLIES
        };
        history.depth >= deeper(full_depth, plies)
    }
}

/// So many plies deeper, short of where that is dear, but one at least.
fn deeper(full_depth: u8, plies: u8) -> u8 {
    let wanted = full_depth.saturating_add(plies).min(TRUSTED_DEPTH);
    wanted.max(full_depth.saturating_add(1))
}

/// The depth to which a played move is searched even if it seems sound, under a limit that needs it.
/// Whoever sets a lower limit than that wants speed above all.
pub(crate) fn second_look(full_depth: u8) -> Option<u8> {
    (SHALLOWEST_STOP..SHALLOWEST_AGREEMENT)
        .contains(&full_depth)
        .then_some(SHALLOWEST_AGREEMENT)
}

/// No move's second search goes further.
pub(crate) fn deepest(full_depth: u8) -> u8 {
    deeper(full_depth, PLIES_FOR_A_COMBINATION).max(full_depth.saturating_add(MOST_PLIES_TO_SETTLE))
}

/// Whether a mistake is measured from a second search of the position. At a trusted depth the
/// first searches stand.
pub(crate) fn needs_recommendation(full_depth: u8) -> bool {
    full_depth.saturating_add(USUAL_PLIES) <= TRUSTED_DEPTH
}

/// Whether that second search may stop. `suspects` are the scores of the moves to be judged by it.
pub(crate) fn can_recommend(
    history: &History,
    thresholds: &Thresholds,
    suspects: &[Score<Mover>],
    full_depth: u8,
) -> bool {
    let boundaries = Boundaries::new(thresholds, history.latest_first[0]);
    let (low, high) = history.range(2);
    let is_in_doubt =
        high - low >= SWING || suspects.iter().any(|&score| boundaries.is_near(score));
    let plies = USUAL_PLIES + u8::from(is_in_doubt);
    history.depth >= deeper(full_depth, plies) && !history.has_spike()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{chess::score::Eval, metric::classify::Scale};

    fn against(best: i32) -> Boundaries {
        let thresholds = Thresholds::new(Scale::Pawns, None, None).unwrap();
        Boundaries::new(&thresholds, Score::new(Eval::Cp(best)))
    }

    /// `scores` starts at depth 1.
    fn history(scores: &[i32]) -> History {
        let latest_first = scores.iter().rev().map(|&cp| Score::new(Eval::Cp(cp)));
        History {
            depth: scores.len() as u8,
            latest_first: latest_first.collect(),
        }
    }

    /// Where the second search stops, after a first to depth 8.
    fn stop(best: i32, scores: &[i32], forcing: bool) -> Option<usize> {
        (9..=scores.len())
            .find(|&depth| against(best).is_confirmed(&history(&scores[..depth]), forcing, 8))
    }

    #[test]
    fn a_spike_is_unsettled_unless_no_class_hangs_on_it() {
        let is_unsettled = |scores: [i32; 2]| against(40).is_unsettled(&history(&scores));
        assert!(is_unsettled([45, -441]) && is_unsettled([-700, -62]));
        assert!(!is_unsettled([45, -8]) && !is_unsettled([-300, -700]));
    }

    #[test]
    fn depth_goes_where_the_verdict_is_in_doubt() {
        let stops = [-600, -170, -110].map(|score| stop(0, &[score; 14], false));
        assert_eq!(stops, [Some(9), Some(10), Some(12)]);
    }

    #[test]
    fn a_forcing_move_is_followed_for_as_long_as_its_score_rises() {
        let scores = [
            60, 60, 60, 60, -32, -75, -75, 47, 196, 205, 224, 186, 664, 627,
        ];
        assert_eq!(stop(570, &scores, true), Some(13));
        assert_eq!(stop(570, &scores, false), Some(9));
    }
}
