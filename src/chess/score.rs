//! Scores that carry their point of view in the type, so that a sign error does not compile.

use std::{cmp::Ordering, fmt, marker::PhantomData};

use serde::{Deserialize, Serialize};
use shakmaty::Color;

/// Beyond ten pawns a game is won, and a mate counts as this much.
pub(crate) const CLAMP_CENTIPAWNS: i32 = 1000;

/// An evaluation. In a report it is from White's view.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Eval {
    /// Hundredths of a pawn.
    Cp(i32),
    /// Moves until mate, negative for the side that is mated.
    Mate(i32),
}

impl Eval {
    pub(crate) fn clamped_centipawns(self) -> i32 {
        match self {
            Self::Cp(centipawns) => centipawns.clamp(-CLAMP_CENTIPAWNS, CLAMP_CENTIPAWNS),
            Self::Mate(moves) if moves > 0 => CLAMP_CENTIPAWNS,
            Self::Mate(_) => -CLAMP_CENTIPAWNS,
        }
    }

    fn negated(self) -> Self {
        match self {
            Self::Cp(centipawns) => Self::Cp(-centipawns),
            Self::Mate(moves) => Self::Mate(-moves),
        }
    }
}

impl fmt::Display for Eval {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&match *self {
            Self::Cp(0) => "0.00".to_owned(),
            Self::Cp(centipawns) => format!("{:+.2}", f64::from(centipawns) / 100.0),
            Self::Mate(moves) => format!("#{moves}"),
        })
    }
}

/// The view of the side to move in the position that an engine searched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ToMove {}

/// The view of the player who chooses among the moves being compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mover {}

/// An [`Eval`] from one view. Greater is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Score<View>(Eval, PhantomData<View>);

impl<View> Score<View> {
    pub(crate) const fn new(eval: Eval) -> Self {
        Self(eval, PhantomData)
    }

    pub(crate) fn eval(self) -> Eval {
        self.0
    }

    pub(crate) fn is_mate(&self) -> bool {
        matches!(self.0, Eval::Mate(_))
    }

    pub(crate) fn clamped_centipawns(self) -> i32 {
        self.0.clamped_centipawns()
    }

    fn rank(&self) -> (i32, i32) {
        match self.0 {
            Eval::Cp(centipawns) => (0, centipawns),
            Eval::Mate(moves) => (if moves > 0 { 1 } else { -1 }, -moves),
        }
    }
}

impl Score<ToMove> {
    /// The score of the move that the search chose.
    pub(crate) fn of_chosen_move(self) -> Score<Mover> {
        Score::new(self.0)
    }

    /// The score of the move that led to the searched position.
    pub(crate) fn of_previous_move(self) -> Score<Mover> {
        Score::new(match self.0 {
            Eval::Mate(moves) if moves <= 0 => Eval::Mate(1 - moves),
            other => other.negated(),
        })
    }
}

impl Score<Mover> {
    pub(crate) fn for_white(self, mover: Color) -> Eval {
        mover.fold_wb(self.0, self.0.negated())
    }
}

impl<View: Eq> Ord for Score<View> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl<View: Eq> PartialOrd for Score<View> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::{Eval::*, *};

    #[test]
    fn quick_mates_rank_first_and_quick_losses_last() {
        let worst_first = [Mate(-1), Mate(-9), Cp(-5000), Cp(0), Cp(5000), Mate(9), Mate(1)];
        assert!(worst_first.map(Score::<Mover>::new).is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn mates_are_counted_from_the_position_before_the_move() {
        let before = |eval| Score::<ToMove>::new(eval).of_previous_move();
        assert_eq!(before(Mate(-2)).eval(), Mate(3));
        assert_eq!(before(Mate(1)).eval(), Mate(-1));
        assert_eq!(before(Cp(30)).for_white(Color::Black), Cp(30));
    }
}
