//! The words of a drill.

use shakmaty::{Move, Position};

use super::{
    coaching,
    lines::{beginning, numbered},
    style::{of_class, paint},
};
use crate::{
    metric::classify::Class,
    study::drill::{Feedback, Kind, Outcome, Question, Tally},
    text::printable,
};

const HOUR: i64 = 3600;

/// Where a player is with a file.
pub(crate) struct Standing {
    /// So many moves are new or due, of so many.
    pub due: usize,
    pub moves: usize,
    pub tally: Tally,
    /// Seconds until the first move that has been seen is due.
    pub wait: Option<i64>,
}

impl Standing {
    pub(crate) fn text(&self) -> String {
        let Tally { right, missed } = self.tally;
        let score = (right + missed > 0).then(|| format!("{right} right, {missed} missed. "));
        let outlook = match (self.due, self.wait.map(|wait| (wait + HOUR - 1) / HOUR)) {
            (0, Some(..=1)) => "Nothing is due. Come back in an hour.".to_owned(),
            (0, Some(hours @ ..48)) => format!("Nothing is due. Come back in {hours} hours."),
            (0, Some(hours)) => format!("Nothing is due. Come back in {} days.", (hours + 12) / 24),
            (due, _) => format!("Moves that are new or due: {due} of {}.", self.moves),
        };
        score.unwrap_or_default() + &outlook
    }
}

/// What the player is to do.
pub(crate) fn task(question: &Question) -> String {
    let side = question
        .line
        .end_position()
        .turn()
        .fold_wb("White", "Black");
    match question.kind {
        Kind::Puzzle if question.is_first && !question.introduction.is_empty() => {
            printable(&question.introduction)
        }
        Kind::Puzzle if question.is_first => format!("{side} to move: find the best move."),
        Kind::Puzzle => format!("Go on: {side} to move."),
        _ if question.follows_a_mistake => {
            format!("That move is a mistake. {side} to move: punish it.")
        }
        _ => format!("{side} to move: what do you play?"),
    }
}

pub(crate) fn hint(solution: Move) -> String {
    let pieces = ["pawn", "knight", "bishop", "rook", "queen", "king"];
    let from = solution.from().unwrap_or(solution.to());
    format!(
        "Move the {} on {from}.",
        pieces[solution.role() as usize - 1]
    )
}

/// It gives no solution away while the question stands.
pub(crate) fn feedback(feedback: &Feedback) -> String {
    let Feedback {
        position, verdict, ..
    } = feedback;
    let played = numbered(position, &[feedback.played]);
    let good = |words| paint(of_class(Class::Ok), words);
    let line = verdict.as_ref().map(|found| {
        let line = numbered(position, &found.with_line(1 + beginning(&found.line).len()));
        format!("The engine's line is {line}.")
    });
    let note = line.unwrap_or_else(|| printable(&feedback.comment));
    let text = match (feedback.outcome, verdict) {
        (Outcome::Right, _) => format!("{} {played}. {note}", good("Right:")),
        (Outcome::Shown, _) => format!("The move is {played}. {note}"),
        (Outcome::AlsoGood, _) => {
            let solution = numbered(position, &[feedback.solution]);
            format!(
                "{} {played}. The main solution is {solution}.",
                good("Good too:")
            )
        }
        (Outcome::NotInRepertoire, _) => {
            format!(
                "{} {played}, but your repertoire has another. Try again.",
                good("A good move:")
            )
        }
        (Outcome::Wrong, Some(found)) if found.is_mistake() => {
            format!("Wrong: {} Try again.", coaching::warning(position, found))
        }
        (Outcome::Wrong, _) => format!("Wrong: the file rejects {played}. Try again."),
    };
    text.trim_end().to_owned()
}
