//! What the move lets the opponent do: carry out a threat, take something, or gain time.

use shakmaty::{Chess, Position, Role, Square};

use super::{
    aim,
    case::{Case, Finding},
    king,
};
use crate::motif::{
    evidence::passed,
    material::{MOST_FOR_A_PAWN, exchange, takings},
    reason::Theme,
    sequence::{Gain, SERIOUS, Sequence},
    wording,
};

/// A loss counts if it lasts for so many plies. What a long line wins back is often given by choice.
const LASTING_PLIES: usize = 4;

/// Whether the attacker stays so many points ahead for a while after this ply.
fn lasts(line: &Sequence, ply: usize, points: i32) -> bool {
    let plies = (ply + 2..=ply + LASTING_PLIES).step_by(2);
    line.moves.len() > ply + 1 && plies.into_iter().all(|plies| line.balance(plies) >= points)
}

/// Whether the opponent takes on this square soon after the best move too.
fn falls_anyway(case: &Case, square: Square) -> bool {
    let theirs = case
        .better
        .moves
        .iter()
        .enumerate()
        .skip(1)
        .step_by(2)
        .take(3);
    let mut captures = theirs.filter(|(_, one)| one.is_capture() && one.to() == square);
    captures.any(|(ply, _)| case.better.balance(ply + 2) < 0)
}

pub(super) fn lost_piece(case: &Case) -> Option<Finding> {
    let line = case.refutation;
    let is_lost = |&ply: &usize| {
        let capture = line.moves[ply];
        takings(capture) > 1
            && line.is_forcing_up_to(ply)
            && line.balance(ply + 2) >= SERIOUS
            && lasts(line, ply, 1)
            && !line.takes_an_offer(ply)
            && !falls_anyway(case, capture.to())
    };
    let ply = line.attacks().take(2).find(is_lost)?;
    if case.better.balance(LASTING_PLIES + ply) <= -SERIOUS {
        return None;
    }
    let gain = Gain {
        points: line.balance(ply + 2),
        ply,
    };
    Finding::new(3.0, Theme::HangsPiece, wording::plain_loss(line, gain))
}

/// The move takes a pawn with a piece, and only pawns are ever won for it. The points may come out even.
pub(super) fn piece_for_pawns(case: &Case) -> Option<Finding> {
    let lead_in_pieces = |position: &Chess| {
        let board = position.board();
        let count = |side| (board.by_color(side) & !board.pawns()).count() as i32;
        count(case.us()) - count(!case.us())
    };
    let is_given = case.played.capture() == Some(Role::Pawn)
        && case.reply()?.to() == case.played.to()
        && exchange(case.before(), case.played) <= -SERIOUS;
    if !is_given {
        return None;
    }
    let [left, kept] =
        [case.refutation, case.better].map(|line| lead_in_pieces(line.settled().end()));
    if left >= lead_in_pieces(case.before()).min(kept) {
        return None;
    }
    let text = format!(
        "gives up the {} for too little",
        wording::name(case.played.role())
    );
    Finding::new(2.9, Theme::HangsPiece, text)
}

/// The ply of the refutation that wins a pawn which the best move keeps.
fn pawn_won_at(case: &Case) -> Option<usize> {
    let line = case.refutation;
    // Where both moves take something, the count starts after that.
    let start = -takings(case.played).min(takings(case.best()));
    let ply = line.attacks().take(2).find(|&ply| {
        let capture = line.moves[ply];
        capture.capture() == Some(Role::Pawn)
            && !capture.is_en_passant()
            && line.balance(ply) == start
            && lasts(line, ply, start + 1)
            && !line.takes_an_offer(ply)
            && !falls_anyway(case, capture.to())
            && case.better.balance(ply + 3) >= -start
    })?;
    // Where that only takes back, the pawn that is lost is the one that was taken first.
    if ply > 0 && line.is_taken_back(ply - 1) {
        return (line.moves[0].capture() == Some(Role::Pawn) && !line.is_taken_back(0))
            .then_some(0);
    }
    Some(ply)
}

pub(super) fn lost_pawn(case: &Case) -> Option<Finding> {
    let (line, ply) = (case.refutation, pawn_won_at(case)?);
    let text = format!(
        "loses {} to {}",
        wording::piece(line, ply, line.moves[ply].to()),
        wording::moves(line, ply + 1)
    );
    let weight = if case.loss() > MOST_FOR_A_PAWN {
        1.0
    } else {
        1.6
    };
    Finding::new(weight - 0.12 * ply as f64, Theme::HangsPiece, text)
}

/// Had the mover passed, the opponent would have played the same, and the best move stops that.
pub(super) fn ignored_threat(case: &Case) -> Option<Finding> {
    let (line, reply) = (case.refutation, case.own_reply()?);
    let probe = case.evidence.on(&passed(case.before())?)?;
    let if_passed = -probe.score.clamped_centipawns();
    let was_there = probe.line.first() == Some(&reply)
        && 2 * (case.best_score - if_passed) >= case.best_score - case.score;
    if !was_there {
        return None;
    }
    let san = line.san(0);
    let aim = aim::of(line, -case.score, case.evidence);
    let under_fire = squares_under_fire(case);
    let (weight, text) = if let [first, second] = under_fire[..] {
        (
            2.2,
            format!("ignores {san} and the attack on {first} and {second}"),
        )
    } else if reply.is_capture() && line.balance(2) > 0 {
        let taken = wording::piece(line, 0, reply.to());
        (
            2.0,
            format!("ignores the threat of {san}, which takes {taken}"),
        )
    } else if let Some(aim) = aim.filter(|_| !reply.is_capture()) {
        (
            aim.weight + 0.6,
            format!("ignores the threat of {san}, which {}", aim.text),
        )
    } else if line.moves.len() > 2 && is_forcing(line, 0) && is_forcing(line, 2) {
        (
            1.55,
            format!("ignores the threat of {}", wording::moves(line, 3)),
        )
    } else {
        return None;
    };
    Finding::new(weight, Theme::IgnoresThreat, text)
}

fn is_forcing(line: &Sequence, ply: usize) -> bool {
    line.moves[ply].is_capture() || line.after(ply).is_check()
}

/// Where a quiet reply bears on one man and so threatens another: the two squares.
fn squares_under_fire(case: &Case) -> Vec<Square> {
    let line = case.refutation;
    let Some(threat) = aim::follow_up(line, -case.score, case.evidence) else {
        return Vec::new();
    };
    let (next, pressed) = (threat.moves[0], aim::pressed(line));
    let board = line.after(0).board();
    let guards = pressed & board.attacks_to(next.to(), case.us(), board.occupied());
    let guard = guards
        .first()
        .filter(|_| next.is_capture() && !pressed.contains(next.to()));
    guard.map_or(Vec::new(), |guard| vec![guard, next.to()])
}

pub(super) fn strong_reply(case: &Case) -> Option<Finding> {
    let (line, reply) = (case.refutation, case.own_reply()?);
    let san = line.san(0);
    if let Some(aim) = aim::of(line, -case.score, case.evidence) {
        let text = format!("allows {san}, which {}", aim.text);
        return Finding::new(0.9 * aim.weight, Theme::AllowsThreat, text);
    }
    let is_a_blow = exchange(line.before(0), reply) < 0 && is_forcing(line, 0);
    let (weight, text) = match line.moves.len() {
        3.. if is_a_blow => (
            1.4,
            format!("allows the combination {}", wording::moves(line, 3)),
        ),
        _ if line.after(0).is_check() && king::checks(line) >= 2 && !line.is_taken_back(0) => {
            (0.9, format!("allows a run of checks, starting with {san}"))
        }
        _ => return None,
    };
    Finding::new(weight, Theme::AllowsThreat, text)
}
