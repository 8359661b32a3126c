//! Scores that carry their point of view in the type, so that a sign error does not compile.

use std::{cmp::Ordering, fmt, marker::PhantomData, ops::RangeInclusive};

use serde::{Deserialize, Serialize};
use shakmaty::Color;

/// Beyond ten pawns a game is won, and a mate counts as this much.
pub(crate) const CLAMP_CENTIPAWNS: i32 = 1000;

/// The scores that stand for a win by endgame tables, as in Stockfish since version 16. The nearer
/// the next capture, pawn move or mate, the higher.
const TABLE_WINS: RangeInclusive<i32> = 19_800..=20_000;

/// A game's result with best play, for one side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Outcome {
    Loss,
    Draw,
    Win,
}

impl Outcome {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        }
    }

    /// The other side's.
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

/// An evaluation. In a report it is from White's view.
///
/// ```
/// use line_sharpness::Eval;
///
/// assert_eq!(Eval::Cp(25).to_string(), "+0.25");
/// assert_eq!(Eval::Mate(-2).to_string(), "#-2");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Eval {
    /// Hundredths of a pawn. From 19,800 to 20,000 either way, it is a win by endgame tables.
    Cp(i32),
    /// Moves until mate, negative for the side that is mated.
    Mate(i32),
}

impl Eval {
    /// A result by endgame tables, so many plies from the next capture, pawn move or mate.
    pub(crate) fn from_tables(outcome: Outcome, distance: u32) -> Self {
        let win = TABLE_WINS.end().saturating_sub_unsigned(distance);
        let win = win.max(*TABLE_WINS.start());
        Self::Cp(match outcome {
            Outcome::Win => win,
            Outcome::Draw => 0,
            Outcome::Loss => -win,
        })
    }

    /// Whether it is a win or a loss by endgame tables, and so no number of pawns.
    pub(crate) fn is_from_tables(self) -> bool {
        matches!(self, Self::Cp(centipawns) if TABLE_WINS.contains(&centipawns.saturating_abs()))
    }

    /// What follows `score` in an engine's `info` line.
    pub(crate) fn in_uci(self) -> String {
        match self {
            Self::Cp(centipawns) => format!("cp {centipawns}"),
            Self::Mate(moves) => format!("mate {moves}"),
        }
    }

    /// The result that an exact score stands for.
    pub(crate) fn outcome(self) -> Outcome {
        match self.clamped_centipawns() {
            ..0 => Outcome::Loss,
            0 => Outcome::Draw,
            1.. => Outcome::Win,
        }
    }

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
            Self::Cp(1..) if self.is_from_tables() => "+TB".to_owned(),
            Self::Cp(_) if self.is_from_tables() => "-TB".to_owned(),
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
    fn a_table_win_is_no_number_of_pawns() {
        let near = Eval::from_tables(Outcome::Win, 3);
        let far = Eval::from_tables(Outcome::Win, u32::MAX);
        assert_eq!(format!("{near} {far} {}", far.negated()), "+TB +TB -TB");
        assert!(Score::<Mover>::new(near) > Score::new(far));
    }

    #[test]
    fn quick_mates_rank_first_and_quick_losses_last() {
        let worst_first = [
            Mate(-1),
            Mate(-9),
            Cp(-5000),
            Cp(0),
            Cp(5000),
            Mate(9),
            Mate(1),
        ];
        assert!(
            worst_first
                .map(Score::<Mover>::new)
                .is_sorted_by(|a, b| a < b)
        );
    }

    #[test]
    fn mates_are_counted_from_the_position_before_the_move() {
        let before = |eval| Score::<ToMove>::new(eval).of_previous_move();
        assert_eq!(before(Mate(-2)).eval(), Mate(3));
        assert_eq!(before(Mate(1)).eval(), Mate(-1));
        assert_eq!(before(Cp(30)).for_white(Color::Black), Cp(30));
    }
}
