//! Loss, classes, the ratio and the flags.

use serde::{Deserialize, Serialize};

use super::rounded;
use crate::{
    chess::score::{Eval, Mover, Score},
    error::{Result, refuse},
};

/// The slope of Lichess's winning chance, for each centipawn.
const WINNING_CHANCE_SLOPE: f64 = 0.003_682_08;
pub(crate) const DECIDED_CENTIPAWNS: i32 = 300;

/// The unit in which a move's loss is measured.
///
/// ```
/// use line_sharpness::{Options, Scale};
///
/// // A move is bad if it gives up 15 points of winning chance.
/// let mut options = Options::default();
/// options.scale = Scale::Win;
/// options.bad = Some(15.0);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scale {
    /// Pawns of evaluation.
    #[default]
    Pawns,
    /// Points of winning chance, out of 100.
    Win,
}

/// How much a move loses.
///
/// ```
/// use line_sharpness::Class;
///
/// let played = [Class::Ok, Class::Bad, Class::Inaccurate];
/// assert_eq!(played.into_iter().max(), Some(Class::Bad));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Class {
    /// Less than the `ok` threshold.
    Ok,
    /// Between the thresholds.
    Inaccurate,
    /// The `bad` threshold or more.
    Bad,
}

/// A warning that the ratio misleads.
///
/// ```
/// use line_sharpness::{Flag, PositionReport};
///
/// fn makes_a_puzzle(report: &PositionReport) -> bool {
///     report.flags.contains(&Flag::OnlyMove) && !report.flags.contains(&Flag::Recapture)
/// }
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Flag {
    /// There is one legal move.
    Forced,
    /// One move of several is ok.
    OnlyMove,
    /// Every ok move takes back on the square just captured on.
    Recapture,
    /// One side is three pawns or more ahead, and the result does not hang on finding a move.
    Decided,
}

/// The losses at which a move stops being ok and starts being bad.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub(crate) struct Thresholds {
    /// A move that loses less is ok.
    pub ok: f64,
    /// A move that loses this or more is bad.
    pub bad: f64,
    /// The unit of both.
    pub scale: Scale,
}

/// How many moves are in each class.
///
/// ```
/// fn describe(counts: line_sharpness::Counts) -> String {
///     format!("{} of {} moves hold", counts.ok, counts.legal)
/// }
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Counts {
    pub legal: usize,
    pub ok: usize,
    pub inaccurate: usize,
    pub bad: usize,
}

impl Scale {
    pub(super) fn value(self, centipawns: i32) -> f64 {
        match self {
            Self::Pawns => f64::from(centipawns) / 100.0,
            Self::Win => 100.0 / (1.0 + (-WINNING_CHANCE_SLOPE * f64::from(centipawns)).exp()),
        }
    }

    /// How much worse a score is than the best: the only definition of a loss. It is rounded before
    /// it is classed, so that a report never contradicts itself.
    pub(crate) fn loss(self, best: Score<Mover>, own: Score<Mover>) -> f64 {
        if are_level_by_tables(best.eval(), own.eval()) {
            return 0.0;
        }
        let value = |score: Score<Mover>| self.value(score.clamped_centipawns());
        rounded((value(best) - value(own)).max(0.0), 2)
    }

    /// The inverse of `value`. It is infinite beyond the scale's ends.
    fn centipawns(self, value: f64) -> f64 {
        match self {
            Self::Pawns => value * 100.0,
            Self::Win => -(100.0 / value.max(0.0) - 1.0).ln() / WINNING_CHANCE_SLOPE,
        }
    }

    pub(crate) fn unit(self) -> &'static str {
        match self {
            Self::Pawns => "pawns",
            Self::Win => "points of winning chance",
        }
    }
}

impl Class {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Inaccurate => "inaccurate",
            Self::Bad => "bad",
        }
    }

    /// What follows a move of this class in print.
    pub(crate) fn mark(self) -> &'static str {
        match self {
            Self::Ok => "",
            Self::Inaccurate => "?!",
            Self::Bad => "?",
        }
    }
}

impl Flag {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Forced => "forced",
            Self::OnlyMove => "only_move",
            Self::Recapture => "recapture",
            Self::Decided => "decided",
        }
    }
}

/// Whether a position with these flags has something to find: no forced move, plain recapture or decided game.
pub(crate) fn pose_a_problem(flags: &[Flag]) -> bool {
    flags.iter().all(|&flag| flag == Flag::OnlyMove)
}

/// The risk where there is one, else the sharpness; and nothing where there is nothing to find.
pub(crate) fn difficulty(sharpness: Option<f64>, risk: Option<f64>, flags: &[Flag]) -> f64 {
    risk.or(sharpness)
        .filter(|_| pose_a_problem(flags))
        .unwrap_or(0.0)
}

/// A win by endgame tables is no number of pawns, so it is level with any decided score for that side.
pub(crate) fn are_level_by_tables(one: Eval, other: Eval) -> bool {
    let is_decided = |eval: Eval| eval.clamped_centipawns().abs() >= DECIDED_CENTIPAWNS;
    (one.is_from_tables() || other.is_from_tables())
        && one.outcome() == other.outcome()
        && is_decided(one)
        && is_decided(other)
}

impl Thresholds {
    pub(crate) fn usual(scale: Scale) -> Self {
        let (ok, bad) = match scale {
            Scale::Pawns => (0.5, 1.2),
            Scale::Win => (5.0, 10.0),
        };
        Self { ok, bad, scale }
    }

    pub(crate) fn new(scale: Scale, ok: Option<f64>, bad: Option<f64>) -> Result<Self> {
        let usual = Self::usual(scale);
        let (ok, bad) = (ok.unwrap_or(usual.ok), bad.unwrap_or(usual.bad));
        let largest = match scale {
            Scale::Pawns => 20.0,
            Scale::Win => 100.0,
        };
        for (name, threshold) in [("ok", ok), ("bad", bad)] {
            if !(threshold > 0.0 && threshold <= largest) {
                refuse!(
                    "the {name} threshold must be above 0 and at most {largest} {}, not {threshold}",
                    scale.unit()
                );
            }
        }
        if ok > bad {
            refuse!("the thresholds are out of order: ok ({ok}) must not be above bad ({bad})");
        }
        Ok(Self { ok, bad, scale })
    }

    pub(crate) fn loss(&self, best: Score<Mover>, own: Score<Mover>) -> f64 {
        self.scale.loss(best, own)
    }

    pub(crate) fn class(&self, loss: f64) -> Class {
        if loss < self.ok {
            Class::Ok
        } else if loss >= self.bad {
            Class::Bad
        } else {
            Class::Inaccurate
        }
    }

    /// The scores, in centipawns, at which a move stops being ok and starts being bad.
    pub(crate) fn boundaries(&self, best: Score<Mover>) -> [f64; 2] {
        if best.eval().is_from_tables() && best.clamped_centipawns() > 0 {
            return [DECIDED_CENTIPAWNS.into(); 2];
        }
        let best = self.scale.value(best.clamped_centipawns());
        [self.ok, self.bad].map(|threshold| self.scale.centipawns(best - threshold))
    }
}

impl Counts {
    pub(crate) fn of(classes: impl IntoIterator<Item = Class>) -> Self {
        let mut counts = Self::default();
        for class in classes {
            counts.legal += 1;
            *match class {
                Class::Ok => &mut counts.ok,
                Class::Inaccurate => &mut counts.inaccurate,
                Class::Bad => &mut counts.bad,
            } += 1;
        }
        counts
    }

    pub(crate) fn sharpness(&self) -> Option<f64> {
        (self.legal > 0).then(|| rounded(self.bad as f64 / (self.ok + self.bad) as f64, 3))
    }

    pub(crate) fn flags(&self, is_decided: bool, every_ok_move_recaptures: bool) -> Vec<Flag> {
        let all_are_scored = self.ok + self.inaccurate + self.bad == self.legal;
        let all = [
            (Flag::Forced, self.legal == 1),
            (
                Flag::OnlyMove,
                all_are_scored && self.legal > 1 && self.ok == 1,
            ),
            (Flag::Recapture, every_ok_move_recaptures),
            (Flag::Decided, is_decided),
        ];
        all.into_iter()
            .filter_map(|(flag, holds)| holds.then_some(flag))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::score::Eval::{self, Cp, Mate};

    fn class(scale: Scale, best: Eval, own: Eval) -> Class {
        let thresholds = Thresholds::new(scale, None, None).unwrap();
        thresholds.class(thresholds.loss(Score::new(best), Score::new(own)))
    }

    #[test]
    fn a_table_result_is_level_with_a_decided_score() {
        use crate::chess::score::Outcome;
        let thresholds = Thresholds::new(Scale::Pawns, None, None).unwrap();
        let loss = |best, own| thresholds.loss(Score::new(best), Score::new(own));
        let [won, lost] = [Outcome::Win, Outcome::Loss].map(|one| Eval::from_tables(one, 9));
        assert_eq!(loss(won, Eval::Cp(450)), 0.0);
        assert_eq!(loss(Eval::Cp(-450), lost), 0.0);
        assert_eq!(loss(won, Eval::Cp(0)), loss(Eval::Mate(9), Eval::Cp(0)));
        assert_eq!(loss(Eval::Cp(0), lost), loss(Eval::Cp(0), Eval::Mate(-9)));
    }

    #[test]
    fn a_threshold_belongs_to_the_worse_class() {
        for best in -300..300 {
            let classes =
                [49, 50, 119, 120].map(|loss| class(Scale::Pawns, Cp(best), Cp(best - loss)));
            assert_eq!(
                classes,
                [Class::Ok, Class::Inaccurate, Class::Inaccurate, Class::Bad]
            );
        }
    }

    #[test]
    fn a_slower_win_is_ok_and_walking_into_mate_is_bad() {
        assert_eq!(class(Scale::Pawns, Mate(1), Cp(1500)), Class::Ok);
        assert_eq!(class(Scale::Pawns, Cp(-500), Mate(-3)), Class::Bad);
    }

    #[test]
    fn winning_chance_forgives_a_loss_in_a_won_position() {
        assert_eq!(class(Scale::Win, Cp(0), Cp(-150)), Class::Bad);
        assert_eq!(class(Scale::Win, Cp(900), Cp(750)), Class::Ok);
        let thresholds = Thresholds::new(Scale::Win, None, None).unwrap();
        assert_eq!(
            thresholds.boundaries(Score::new(Cp(0))).map(f64::round),
            [-54.0, -110.0]
        );
        assert_eq!(
            thresholds.boundaries(Score::new(Mate(-1))),
            [f64::NEG_INFINITY; 2]
        );
    }

    #[test]
    fn impossible_thresholds_are_refused() {
        for (ok, bad) in [
            (1.3, 1.2),
            (0.0, 1.0),
            (f64::NAN, 1.0),
            (0.5, f64::INFINITY),
            (50.0, 120.0),
        ] {
            assert!(Thresholds::new(Scale::Pawns, Some(ok), Some(bad)).is_err());
        }
    }
}
