//! Pieces that are chased about, or put where they do little.

use shakmaty::{Chess, File, Position, Role, Square, attacks};

use super::case::{Case, Finding};
use crate::motif::{material::points, reason::Theme, tactics::attackers, wording};

/// In centipawns. A move that loses more has seldom only lost time.
const MOST_FOR_A_TEMPO: i32 = 180;

/// The squares that a piece can go to without being taken by a pawn.
pub(super) fn mobility(position: &Chess, square: Square) -> usize {
    let board = position.board();
    let Some(side) = board.color_at(square) else {
        return 0;
    };
    let is_safe = |to: &Square| (attackers(board, *to, !side) & board.pawns()).is_empty();
    let reach = board.attacks_from(square) & !board.by_color(side);
    reach.into_iter().filter(is_safe).count()
}

/// A lesser man hits a piece that the move has brought out, and the piece has to move again.
pub(super) fn chased(case: &Case) -> Option<Finding> {
    let line = case.refutation;
    // The piece is the one that moved, or one that is drawn out by a recapture.
    let is_drawn_out = line.moves.len() > 3
        && line.moves[1].is_capture()
        && line.moves[1].to() == line.moves[0].to();
    let (ply, brought) = if is_drawn_out {
        (2, line.moves[1])
    } else {
        (0, case.played)
    };
    let &[hit, retreat] = line.moves.get(ply..ply + 2)? else {
        return None;
    };
    let board = line.after(ply).board();
    let is_chased = board.attacks_from(hit.to()).contains(brought.to())
        && points(hit.role()) < points(brought.role())
        && brought.role() != Role::King
        && retreat.from() == Some(brought.to())
        && !retreat.is_capture()
        && case.better.moves.get(ply + 1) != Some(&hit);
    if !is_chased {
        return None;
    }
    let guarded =
        attacks::pawn_attacks(!case.us(), hit.to()) & board.pawns() & board.by_color(!case.us());
    let was_loose = |&pawn: &Square| attackers(line.before(ply).board(), pawn, case.us()).any();
    let kept = guarded
        .into_iter()
        .find(was_loose)
        .filter(|_| hit.role() == Role::Pawn);
    let text = format!(
        "loses time to {}, which hits the {}{}",
        wording::moves(line, ply + 1),
        wording::name(brought.role()),
        kept.map_or(String::new(), |pawn| format!(
            " and keeps the pawn on {pawn}"
        ))
    );
    let weight = if case.loss() > MOST_FOR_A_TEMPO {
        0.95
    } else {
        1.45
    };
    Finding::new(
        weight + f64::from(kept.is_some()) / 4.0,
        Theme::LosesTempo,
        text,
    )
}

pub(super) fn misplaced(case: &Case) -> Option<Finding> {
    let (played, us) = (case.played, case.us());
    let (from, to) = (played.from()?, played.to());
    if played.is_capture() || played.is_castle() || case.after().is_check() {
        return None;
    }
    let board = case.after().board();
    let others = board.by_color(us) & board.bishops();
    let is_shut_in = |&bishop: &Square| {
        let is_still_there = case.ends(5)[0].board().role_at(bishop) == Some(Role::Bishop);
        mobility(case.after(), bishop) <= 1
            && mobility(case.before(), bishop) >= 4
            && is_still_there
    };
    let name = wording::name(played.role());
    let is_piece = !matches!(played.role(), Role::Pawn | Role::King);
    let goes_back = us.relative_rank(to.rank()) < us.relative_rank(from.rank());
    let fall = mobility(case.before(), from).saturating_sub(mobility(case.after(), to));
    let (weight, text) = match others.without(to).into_iter().find(is_shut_in) {
        Some(bishop) => (0.9, format!("shuts in the bishop on {bishop}")),
        None if played.role() == Role::Knight && [File::A, File::H].contains(&to.file()) => (
            1.0,
            format!("puts the knight on the rim on {to}, where it does little"),
        ),
        None if is_piece && (fall >= 4 || (goes_back && fall >= 2)) => {
            (0.7, format!("puts the {name} on {to}, where it is passive"))
        }
        None => return None,
    };
    Finding::new(weight, Theme::PassivePiece, text)
}
