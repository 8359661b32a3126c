//! The words for a mistake, in every format and front end: the reason, the cost, the refutation
//! and the better move. Where endgame tables decide, the cost is a result and not a number of pawns.

use shakmaty::{Chess, Move, Position};

use super::{
    document::Text,
    lines::{beginning, numbered},
    phrases::percent,
};
use crate::{
    analysis::Verdict,
    chess::{continuation, notation, score::Outcome},
    metric::stakes::winning_chance,
};

/// A move that is not ok, in the position before it.
#[derive(Clone, Copy)]
pub(crate) struct Mistake<'a> {
    pub position: &'a Chess,
    pub verdict: &'a Verdict,
}

impl<'a> Mistake<'a> {
    pub(crate) fn new(position: &'a Chess, verdict: &'a Verdict) -> Self {
        Self { position, verdict }
    }

    /// Such as "3... Nf6? allows Qxf7#".
    pub(crate) fn headline(self) -> Text {
        self.name() + self.reason()
    }

    /// The headline with the moves that lead to it, which start at `start` and end with the mistake.
    pub(super) fn headline_after(self, start: &Chess, path: &[Move]) -> Text {
        let class = self.verdict.class;
        Text::from(numbered(start, path)) + Text::of_class(class, class.mark()) + self.reason()
    }

    /// What follows the headline, such as
    /// "Loses 2.10 (+0.30 to -1.80; winning chance 53% to 34%) after 4. d4 Bb6. Better is g6."
    pub(crate) fn details(self) -> String {
        format!("{}{}. {}", self.cost(), self.refutation(), self.better())
    }

    /// One line on a move that tempts so many, such as "3... Nh6?! (7%) hangs a pawn. Loses 0.71 after 4. d3."
    pub(super) fn as_trap(self, chance: Option<f64>) -> Text {
        let chance = chance.map(|chance| format!(" ({})", percent(chance)));
        self.name() + chance + self.reason() + format!(". {}{}.", self.loss(), self.refutation())
    }

    /// For a player who may try again, so it does not give the better move away.
    pub(crate) fn warning(self) -> Text {
        let better = notation::san(self.position, self.verdict.best().legal);
        let reason = match self.reason() {
            reason if reason.contains(&better) => " misses something much better".to_owned(),
            reason => reason,
        };
        self.name() + reason + format!(". {}{}.", self.cost(), self.refutation())
    }

    /// For a comment that follows the move. The refutation is left out where it is given as moves.
    pub(super) fn comment(self, has_refutation: bool) -> String {
        let why = self.verdict.why.as_ref();
        let reason = why.map_or(String::new(), |why| capitalised(&why.text) + ". ");
        if has_refutation {
            reason + &self.details()
        } else {
            format!("{reason}{}. {}", self.cost(), self.better())
        }
    }

    pub(crate) fn better(self) -> String {
        let best = self.verdict.best().legal;
        format!("Better is {}.", notation::san(self.position, best))
    }

    /// Such as "3... Nf6?".
    pub(super) fn name(self) -> Text {
        let class = self.verdict.class;
        Text::of_class(
            class,
            numbered(self.position, &[self.verdict.legal]) + class.mark(),
        )
    }

    pub(super) fn reason(self) -> String {
        let why = self.verdict.why.as_ref();
        why.map_or(String::new(), |why| format!(" {}", why.text))
    }

    fn loss(self) -> String {
        match Loss::of(self.verdict) {
            Loss::Units(loss) => format!("Loses {loss:.2}"),
            Loss::Draws => "Only draws by the tables".to_owned(),
            Loss::Loses => "Loses by the tables".to_owned(),
            Loss::NoWin => "Gives up a table win".to_owned(),
        }
    }

    /// The loss, with the evals from White's view and the mover's winning chance.
    pub(super) fn cost(self) -> String {
        let scores = [self.verdict.best().score, self.verdict.score];
        let [best, own] = scores.map(|score| score.for_white(self.position.turn()));
        let [before, after] = scores.map(|score| winning_chance(score.eval()));
        let chances = match Loss::of(self.verdict) {
            Loss::Units(_) => format!("; winning chance {before:.0}% to {after:.0}%"),
            _ => String::new(),
        };
        format!("{} ({best} to {own}{chances})", self.loss())
    }

    /// Such as " after 4. d4 Bb6", unless the reason has spelt the line out already.
    fn refutation(self) -> String {
        let after = continuation::after(self.position, &[self.verdict.legal]);
        let line = beginning(&self.verdict.line);
        let first_moves = continuation::sans(&after, line.iter().copied().take(2)).join(" ");
        let reason = self.reason().replace(',', "") + " ";
        if line.is_empty() || reason.contains(&format!(" {first_moves} ")) {
            return String::new();
        }
        format!(" after {}", numbered(&after, line))
    }
}

fn capitalised(text: &str) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    first.to_uppercase() + rest
}

/// What any move loses. It is no number where endgame tables gave its score or the best one.
#[derive(Clone, Copy)]
pub(super) enum Loss {
    /// In the unit of the thresholds.
    Units(f64),
    Draws,
    Loses,
    /// From a win in the tables to a score of the engine's.
    NoWin,
}

impl Loss {
    pub(super) fn of(verdict: &Verdict) -> Self {
        match (table_result(verdict.best()), table_result(verdict)) {
            _ if verdict.loss == 0.0 => Self::Units(0.0),
            (_, Some(Outcome::Loss)) => Self::Loses,
            (_, Some(Outcome::Draw)) => Self::Draws,
            (Some(Outcome::Win), _) => Self::NoWin,
            _ => Self::Units(verdict.loss),
        }
    }

    pub(super) fn units(self) -> Option<f64> {
        match self {
            Self::Units(loss) => Some(loss),
            _ => None,
        }
    }
}

/// For a column: "0.97", ">2.10" or "draws".
pub(super) fn loss_in_short(verdict: &Verdict) -> String {
    match Loss::of(verdict) {
        Loss::Units(loss) if verdict.is_bound => format!(">{loss:.2}"),
        Loss::Units(loss) => format!("{loss:.2}"),
        Loss::Draws => "draws".to_owned(),
        Loss::Loses => "loses".to_owned(),
        Loss::NoWin => "no win".to_owned(),
    }
}

/// A move's result for the mover. Beyond the tables it is known too, if its line reaches them.
pub(super) fn table_result(verdict: &Verdict) -> Option<Outcome> {
    let eval = verdict.score.eval();
    (verdict.table).or_else(|| eval.is_from_tables().then(|| eval.outcome()))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{
        chess::{
            line::Line,
            score::{Eval, Score},
        },
        metric::classify::Class,
        motif::{Evidence, Reason, Theme},
    };

    const GIVEN: &str = "e4 e5 Bc4 Nc6 Qh5";

    /// The first of the moves, with the rest as its line.
    fn scored(moves: &str, eval: Eval) -> Verdict {
        let line = Line::parse(&format!("{GIVEN} {moves}")).unwrap();
        Verdict {
            legal: line.moves()[5],
            score: Score::new(eval),
            loss: 0.0,
            class: Class::Ok,
            depth: 10,
            is_bound: false,
            table: None,
            is_too_slow: false,
            line: line.moves()[6..].to_vec(),
            why: None,
            evidence: Evidence::default(),
            better: None,
        }
    }

    fn bad(moves: &str, why: &str) -> Verdict {
        Verdict {
            loss: 2.0,
            class: Class::Bad,
            why: Some(Reason {
                text: why.to_owned(),
                themes: vec![Theme::Positional],
            }),
            better: Some(Arc::new(scored("g6", Eval::Cp(0)))),
            ..scored(moves, Eval::Cp(-200))
        }
    }

    fn said(verdict: &Verdict, say: impl Fn(Mistake) -> String) -> String {
        let line = Line::parse(GIVEN).unwrap();
        say(Mistake::new(line.end_position(), verdict))
    }

    #[test]
    fn the_reason_comes_first_and_the_line_once() {
        let whole = |mistake: Mistake| format!("{}. {}", mistake.headline(), mistake.details());
        let cost = "Loses 2.00 (0.00 to +2.00; winning chance 50% to 32%)";
        assert_eq!(
            said(&bad("Nf6 Qxf7#", "allows Qxf7#"), whole),
            format!("3... Nf6? allows Qxf7#. {cost}. Better is g6.")
        );
        assert_eq!(
            said(&bad("Nh6 d3 d6 Bxh6", "loses a pawn after d3"), whole),
            format!(
                "3... Nh6? loses a pawn after d3. {cost} after 4. d3 d6 5. Bxh6. Better is g6."
            )
        );
        let spelt_out = bad("Nh6 d3 d6 Bxh6", "loses a pawn to d3 d6 Bxh6");
        assert_eq!(
            said(&spelt_out, |trap| trap.as_trap(Some(0.07)).to_string()),
            "3... Nh6? (7%) loses a pawn to d3 d6 Bxh6. Loses 2.00."
        );
    }

    #[test]
    fn a_warning_keeps_the_better_move_to_itself() {
        let verdict = bad("Nh6", "misses g6, which traps the queen");
        let warning = said(&verdict, |mistake| mistake.warning().to_string());
        assert!(warning.starts_with("3... Nh6? misses something much better. Loses 2.00"));
        assert!(!warning.contains("g6"));
    }

    #[test]
    fn a_change_of_result_by_the_tables_is_no_number() {
        let mut verdict = bad("Nh6", "throws away the win");
        verdict.better = Some(Arc::new(scored("g6", Eval::from_tables(Outcome::Win, 9))));
        assert_eq!(loss_in_short(&verdict), "no win");
        (verdict.score, verdict.table) = (Score::new(Eval::Cp(0)), Some(Outcome::Draw));
        assert_eq!(
            said(&verdict, |mistake| mistake.details()),
            "Only draws by the tables (-TB to 0.00). Better is g6."
        );
    }
}
