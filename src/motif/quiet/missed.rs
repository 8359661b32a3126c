//! What the best move would have done.

use shakmaty::{Position, Role};

use super::{
    aim,
    case::{Case, Finding},
    king,
};
use crate::motif::{material::exchange, reason::Theme, wording};

pub(super) fn attack_on_the_king(case: &Case) -> Option<Finding> {
    let line = case.better;
    let [after_played, after_best] = king::dangers(case, !case.us());
    let has_checks = king::checks(line) >= 2 && line.after(0).is_check();
    let weight = match after_best - after_played {
        _ if after_best < king::NOTABLE_DANGER || case.best_score < 100 => return None,
        0.0.. if has_checks => 1.8,
        king::NOTABLE_DIFFERENCE.. => 1.0,
        _ => return None,
    };
    let text = format!(
        "misses an attack on the king, starting with {}",
        line.san(0)
    );
    Finding::new(case.weight_of_a_miss(weight), Theme::MissedIdea, text)
}

pub(super) fn strong_move(case: &Case) -> Option<Finding> {
    let (line, best) = (case.better, case.best());
    // A move that the mistake only puts off is not missed.
    if case.refutation.moves.get(1) == Some(&best) {
        return None;
    }
    let san = line.san(0);
    let wins_a_pawn = best.capture() == Some(Role::Pawn)
        && !case.played.is_capture()
        && !best.is_en_passant()
        // A pawn that could be taken back, and costs less than one, is given by choice.
        && (exchange(case.before(), best) > 0 || case.loss() >= 100)
        && [2, 4, 6].into_iter().any(|plies| line.balance(plies) > 0)
        && line.balance(6) + case.refutation.balance(5) > 0;
    let aim = aim::of(line, case.best_score, case.evidence);
    let (weight, theme, text) = match aim {
        _ if wins_a_pawn => {
            let pawn = wording::piece(line, 0, best.to());
            (
                1.4,
                Theme::MissedCapture,
                format!("misses {san}, which takes {pawn}"),
            )
        }
        Some(aim) if prepares_the_mistake(case) => (
            aim.weight,
            Theme::MissedIdea,
            format!("comes too soon, since {san} has to be played first"),
        ),
        Some(aim) => (
            aim.weight,
            Theme::MissedIdea,
            format!("misses {san}, which {}", aim.text),
        ),
        None if exchange(case.before(), best) < 0 && best.is_capture() && line.moves.len() > 2 => (
            1.2,
            Theme::MissedIdea,
            format!("misses the sacrifice {}", wording::moves(line, 3)),
        ),
        None if line.after(0).is_check() && king::checks(line) >= 2 && !line.is_taken_back(0) => (
            0.8,
            Theme::MissedIdea,
            format!("misses a run of checks, starting with {san}"),
        ),
        None => return None,
    };
    Finding::new(case.weight_of_a_miss(weight), theme, text)
}

/// The best move's line soon takes something for good, which the other line does not.
pub(super) fn later_gain(case: &Case) -> Option<Finding> {
    let line = case.better;
    let is_gain = |&ply: &usize| {
        let keeps = |plies| {
            line.balance(plies) > 0 && line.balance(plies) + case.refutation.balance(plies - 1) > 0
        };
        let capture = line.moves[ply];
        capture.is_capture()
            && !capture.is_en_passant()
            && line.balance(ply) == 0
            && line.moves.len() > ply + 1
            && !line.takes_an_offer(ply)
            && line.moves[ply - 1].to() != capture.to()
            && keeps(ply + 2)
            && keeps(ply + 4)
    };
    let ply = line.attacks().skip(1).take(2).find(is_gain)?;
    if case.refutation.moves.get(1) == Some(&case.best()) {
        return None;
    }
    let prey = wording::piece(line, ply, line.moves[ply].to());
    let text = format!(
        "misses {}, which takes {prey}",
        wording::moves(line, ply + 1)
    );
    Finding::new(
        case.weight_of_a_miss(1.3 - 0.1 * ply as f64),
        Theme::MissedIdea,
        text,
    )
}

/// What the best move threatens is the very move that was played.
fn prepares_the_mistake(case: &Case) -> bool {
    let threat = aim::follow_up(case.better, case.best_score, case.evidence);
    threat.is_some_and(|threat| threat.moves[0] == case.played)
}
