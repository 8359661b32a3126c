//! The king: its safety while queens are on, and its activity in an ending.

use shakmaty::{Bitboard, Board, Chess, Color, Position, Role, Square, attacks};

use super::{
    aim,
    case::{Case, Finding},
};
use crate::motif::{reason::Theme, sequence::Sequence, wording};

/// In the units of `danger`: about a queen and a rook that bear on a king.
pub(super) const NOTABLE_DANGER: f64 = 6.0;
pub(super) const NOTABLE_DIFFERENCE: f64 = 3.0;
/// The plies of a line over which the danger is averaged, since it jumps with each move.
const PLIES: [usize; 4] = [4, 5, 6, 7];
/// With at most so many pieces on the board, the king is a fighting piece.
const ENDING_PIECES: usize = 2;

/// The pieces that bear on the squares around a king, and the open files beside it. Without a queen
/// there is seldom an attack.
fn danger(position: &Chess, side: Color) -> f64 {
    let board = position.board();
    let theirs = board.by_color(!side);
    let Some(king) = board
        .king_of(side)
        .filter(|_| (theirs & board.queens()).any())
    else {
        return 0.0;
    };
    let zone = attacks::king_attacks(king).with(king);
    let force = |from: Square| match board.role_at(from) {
        _ if (board.attacks_from(from) & zone).is_empty() => 0.0,
        Some(Role::Queen) => 4.0,
        Some(Role::Rook) => 3.0,
        Some(Role::Knight | Role::Bishop) => 2.0,
        _ => 1.0,
    };
    let own_pawns = board.pawns() & board.by_color(side);
    let beside = (zone & Bitboard::from_rank(king.rank())).into_iter();
    let open = beside.filter(|square| (Bitboard::from_file(square.file()) & own_pawns).is_empty());
    theirs.into_iter().map(force).sum::<f64>() + open.count() as f64
}

fn adds_danger(line: &Sequence, ply: usize) -> bool {
    let defender = !line.attacker();
    danger(line.after(ply), defender) > danger(line.before(ply), defender)
}

/// For one side's king: after the mistake, and after the best move.
pub(super) fn dangers(case: &Case, side: Color) -> [f64; 2] {
    [0, 1].map(|line| {
        let each = PLIES.map(|plies| danger(case.ends(plies)[line], side));
        each.iter().sum::<f64>() / PLIES.len() as f64
    })
}

/// Among the attacker's first three moves.
pub(super) fn checks(line: &Sequence) -> usize {
    line.attacks()
        .take(3)
        .filter(|&ply| line.after(ply).is_check())
        .count()
}

/// The move itself walks the king out, or takes a pawn from its cover, and checks or an attack follow.
pub(super) fn exposed(case: &Case) -> Option<Finding> {
    let (line, played) = (case.refutation, case.played);
    let board = case.after().board();
    let (king, from) = (board.king_of(case.us())?, played.from()?);
    let has_queen = (board.queens() & board.by_color(!case.us())).any();
    let [after_played, after_best] = dangers(case, case.us());
    let checks_at_once = case.own_reply().is_some() && line.after(0).is_check();
    let is_checked_later = case.better.moves.len() > 1 && case.better.after(1).is_check();
    let is_attacked =
        after_played >= NOTABLE_DANGER && after_played - after_best >= NOTABLE_DIFFERENCE / 2.0;
    if !has_queen || !(is_attacked || (checks_at_once && !is_checked_later)) {
        return None;
    }
    // The line is told up to the first move that bears on the king.
    let ply = line
        .attacks()
        .take(3)
        .find(|&ply| line.after(ply).is_check() || adds_danger(line, ply))?;
    let san = wording::moves(line, ply + 1);
    let text = match played.role() {
        _ if played.is_castle() && is_attacked => {
            format!("castles into an attack that starts with {san}")
        }
        Role::King if !played.is_castle() => format!("exposes the king on {king} to {san}"),
        Role::Pawn if king.distance(from) <= 2 && king.file().distance(from.file()) <= 1 => {
            format!("loosens the cover of the king on {king}, and allows {san}")
        }
        _ if checks_at_once && loses_castling(case) => {
            format!("allows {san}, which drives the king out")
        }
        _ => return None,
    };
    Finding::new(2.1, Theme::KingSafety, text)
}

fn loses_castling(case: &Case) -> bool {
    let answer = case.refutation.moves.get(1);
    case.after().castles().has_color(case.us())
        && answer.is_some_and(|one| one.role() == Role::King)
}

pub(super) fn attacked(case: &Case) -> Option<Finding> {
    let line = case.refutation;
    let [after_played, after_best] = dangers(case, case.us());
    let difference = after_played - after_best;
    if after_played < NOTABLE_DANGER || difference < NOTABLE_DIFFERENCE / 2.0 {
        return None;
    }
    // The attack is named by the first move that adds to it.
    let ply = line.attacks().take(2).find(|&ply| adds_danger(line, ply))?;
    let king = case.after().board().king_of(case.us())?;
    let text = format!(
        "allows {} and an attack on the king on {king}",
        wording::moves(line, ply + 1)
    );
    // An attack that is only a little stronger than after the best move is told if nothing else is.
    let weight = match difference < NOTABLE_DIFFERENCE {
        true => 0.75,
        false => (0.5 + difference / 4.0).min(2.0),
    };
    Finding::new(weight, Theme::KingSafety, text)
}

fn is_an_ending(board: &Board) -> bool {
    let pieces = board.occupied() & !board.pawns() & !board.kings();
    pieces.count() <= ENDING_PIECES + usize::from(board.pawns().count() <= 8)
        && board.queens().is_empty()
}

/// 0 in the centre, and 6 in a corner.
fn remoteness(square: Square) -> u32 {
    let from_centre = |coordinate: u32| coordinate.abs_diff(3).min(coordinate.abs_diff(4));
    from_centre(square.file().into()) + from_centre(square.rank().into())
}

pub(super) fn outplayed_in_the_ending(case: &Case) -> Option<Finding> {
    let (line, best, us) = (case.refutation, case.best(), case.us());
    if !is_an_ending(case.before().board()) || case.played.is_promotion() {
        return None;
    }
    let advance = |side: Color, from: Square, to: Square| {
        side.relative_rank(to.rank()) > side.relative_rank(from.rank())
    };
    let kings = |line: usize, side| case.ends(6)[line].board().king_of(side);
    let is_our_king_better = remoteness(kings(1, us)?) < remoteness(kings(0, us)?)
        || advance(us, kings(0, us)?, kings(1, us)?);
    let king = case.after().board().king_of(us)?;
    let is_a_step_in = remoteness(best.to()) <= remoteness(king) || advance(us, king, best.to());
    let walks_in = case.own_reply().filter(|reply| {
        reply.role() == Role::King
            && !reply.is_capture()
            && (reply
                .from()
                .is_some_and(|from| advance(!us, from, reply.to()))
                || !aim::targets(line).is_empty())
    });
    let (weight, text) = match walks_in {
        _ if best.role() == Role::King
            && !best.is_capture()
            && is_our_king_better
            && is_a_step_in =>
        {
            let weight = if case.played.role() == Role::King {
                1.25
            } else {
                1.0
            };
            (
                weight,
                format!(
                    "leaves the king passive, where {} brings it into play",
                    case.better.san(0)
                ),
            )
        }
        Some(_) if case.after().is_check() => (
            1.1,
            format!("only drives their king forward, with {}", line.san(0)),
        ),
        Some(_) if advance(!us, kings(1, !us)?, kings(0, !us)?) => {
            (1.1, format!("lets their king in with {}", line.san(0)))
        }
        _ => return None,
    };
    Finding::new(weight, Theme::PassivePiece, text)
}
