//! The words of a drill.

use shakmaty::{Move, Position};

use super::{
    lines::{beginning, numbered},
    mistake::Mistake,
    style::{of_class, paint},
};
use crate::{
    analysis::Verdict,
    metric::classify::{Class, DECIDED_CENTIPAWNS},
    study::drill::{AnswerCounts, DrillSummary, Feedback, Grade, Question, QuestionKind},
    text::printable,
};

const HOUR: i64 = 3600;

pub(crate) fn summary(summary: &DrillSummary) -> String {
    let AnswerCounts { right, missed } = summary.answers;
    let score = (right + missed > 0).then(|| format!("{right} right, {missed} missed. "));
    let outlook = match summary.due {
        0 if summary.later > 0 => format!(
            "That is enough for one sitting. {} more are due: begin again for those.",
            summary.later
        ),
        0 if summary.moves == 0 => "There is nothing to practise yet.".to_owned(),
        0 => nothing_due(summary.wait),
        due => format!("Moves that are new or due: {due} of {}.", summary.moves),
    };
    score.unwrap_or_default() + &outlook
}

/// `wait` is in seconds.
pub(super) fn nothing_due(wait: Option<i64>) -> String {
    match wait.map(|wait| (wait + HOUR - 1) / HOUR) {
        None => "Nothing is due.".to_owned(),
        Some(..=1) => "Nothing is due. Come back in an hour.".to_owned(),
        Some(hours @ ..48) => format!("Nothing is due. Come back in {hours} hours."),
        Some(hours) => format!("Nothing is due. Come back in {} days.", (hours + 12) / 24),
    }
}

/// What the player is to do.
pub(crate) fn task(question: &Question) -> String {
    let turn = question.line.end_position().turn();
    let side = turn.fold_wb("White", "Black");
    let task = match question.kind {
        QuestionKind::Puzzle if question.is_first && !question.introduction.is_empty() => {
            printable(&question.introduction)
        }
        QuestionKind::Puzzle if question.is_first || question.is_retry => {
            format!("{side} to move: find the best move.")
        }
        QuestionKind::Puzzle => format!("Go on: {side} to move."),
        _ if question.follows_a_mistake => {
            format!("That move is a mistake. {side} to move: punish it.")
        }
        _ => format!("{side} to move: what do you play?"),
    };
    if question.is_retry {
        format!("Once more. {task}")
    } else {
        task
    }
}

pub(crate) fn hint(solution: Move) -> String {
    let pieces = ["pawn", "knight", "bishop", "rook", "queen", "king"];
    let from = solution.from().unwrap_or(solution.to());
    let piece = pieces[solution.role() as usize - 1];
    format!("Move the {piece} on {from}.")
}

/// It gives no solution away while the question stands.
pub(crate) fn feedback(feedback: &Feedback) -> String {
    let position = &feedback.position;
    let played = numbered(position, &[feedback.played]);
    let good = |words| paint(of_class(Class::Ok), words);
    let verdict = feedback.verdict.as_ref();
    let objection = verdict.and_then(|verdict| objection(feedback, verdict));
    let note = match verdict.filter(|_| feedback.kind == QuestionKind::Punishment) {
        Some(verdict) => format!("The engine's line is {}.", engine_line(feedback, verdict)),
        None => printable(&feedback.comment),
    };
    let text = match (feedback.grade, objection) {
        (Grade::Right, Some(objection)) => {
            format!("{played} is the file's move, {objection} {note}")
        }
        (Grade::Shown, Some(objection)) => {
            format!("The file's move is {played}, {objection} {note}")
        }
        (Grade::Right, None) => format!("{} {played}. {note}", good("Right:")),
        (Grade::Shown, None) => format!("The move is {played}. {note}"),
        (Grade::AlsoGood, _) => {
            let solution = numbered(position, &[feedback.solution]);
            let praise = good("Good too:");
            format!("{praise} {played}. The main solution is {solution}.")
        }
        (Grade::NotInRepertoire, _) => {
            let praise = good("A good move:");
            format!("{praise} {played}, but your repertoire has another. Try again.")
        }
        (Grade::Wrong, _) => match verdict.filter(|verdict| verdict.is_mistake()) {
            Some(verdict) => format!(
                "Wrong: {} Try again.",
                Mistake::new(position, verdict).warning().painted()
            ),
            None => format!("Wrong: the file rejects {played}. Try again."),
        },
    };
    text.trim_end().to_owned()
}

/// What the engine has against the file's own move: that it is an error, or that the game is lost.
fn objection(feedback: &Feedback, verdict: &Verdict) -> Option<String> {
    let position = &feedback.position;
    let is_lost = verdict.score.clamped_centipawns() <= -DECIDED_CENTIPAWNS;
    if feedback.kind == QuestionKind::Punishment {
        None
    } else if feedback.puzzle_goes_on {
        (verdict.is_error()).then(|| "but the engine takes it for a mistake.".to_owned())
    } else if verdict.is_error() {
        let mistake = Mistake::new(position, verdict);
        let headline = mistake.headline().painted();
        Some(format!("but {headline}. {}", mistake.details()))
    } else {
        is_lost.then(|| {
            format!(
                "but the position is lost: {}.",
                engine_line(feedback, verdict)
            )
        })
    }
}

fn engine_line(feedback: &Feedback, verdict: &Verdict) -> String {
    let line = verdict.with_line(1 + beginning(&verdict.line).len());
    numbered(&feedback.position, &line)
}
