//! Weak pawns, and passed ones.

use shakmaty::{Bitboard, Chess, Color, File, Position, Rank, Role, Square};

use super::case::{Case, Finding};
use crate::motif::{reason::Theme, sequence::Sequence};

/// In centipawns. A loss that is larger is about more than a weak pawn.
const MOST_FOR_A_WEAKNESS: i32 = 250;

fn pawns(position: &Chess, side: Color) -> Bitboard {
    position.board().pawns() & position.board().by_color(side)
}

fn neighbours(file: File) -> Bitboard {
    let files = [-1, 1].into_iter().filter_map(|step| file.offset(step));
    files.fold(Bitboard::EMPTY, |all, file| all | Bitboard::from_file(file))
}

fn doubled(position: &Chess, side: Color) -> Vec<File> {
    let own = pawns(position, side);
    let is_doubled = |&file: &File| (own & Bitboard::from_file(file)).more_than_one();
    File::ALL.into_iter().filter(is_doubled).collect()
}

fn isolated(position: &Chess, side: Color) -> Vec<File> {
    let own = pawns(position, side);
    let is_isolated = |&file: &File| {
        (own & Bitboard::from_file(file)).any() && (own & neighbours(file)).is_empty()
    };
    File::ALL.into_iter().filter(is_isolated).collect()
}

fn is_passed(position: &Chess, pawn: Square, side: Color) -> bool {
    let blockers =
        pawns(position, !side) & (neighbours(pawn.file()) | Bitboard::from_file(pawn.file()));
    let is_behind =
        |other: Square| side.relative_rank(other.rank()) <= side.relative_rank(pawn.rank());
    blockers.into_iter().all(is_behind)
}

/// A weakness that comes at once, is still there later, and does not come after the best move.
pub(super) fn weakened(case: &Case) -> Option<Finding> {
    // A pawn that is simply taken is lost, whatever that does to its neighbours.
    if case.reply()?.is_capture() && !case.played.is_capture() && !case.refutation.is_taken_back(0)
    {
        return None;
    }
    if case.loss() > MOST_FOR_A_WEAKNESS {
        return None;
    }
    let us = case.us();
    let [[soon, _], [later, after_best]] = [3, 7].map(|plies| case.ends(plies));
    let new = |weak: fn(&Chess, Color) -> Vec<File>| {
        let is_in = |position, file| weak(position, us).contains(&file);
        let mut files = weak(soon, us).into_iter();
        files.find(|&file| {
            is_in(later, file) && !is_in(case.before(), file) && !is_in(after_best, file)
        })
    };
    let (weight, weakness) = match (new(doubled), new(isolated)) {
        (Some(file), other) if other == Some(file) => {
            (1.4, format!("doubled and isolated {file}-pawns"))
        }
        (Some(file), _) => (1.05, format!("doubled {file}-pawns")),
        (_, Some(file)) => (0.9, format!("an isolated {file}-pawn")),
        _ => return None,
    };
    case.reply()?;
    let text = format!("leaves {weakness} after {}", case.refutation.san(0));
    Finding::new(weight, Theme::PawnStructure, text)
}

/// The first of the attacker's first two moves that pushes or makes a passed pawn far up the board.
fn runner(line: &Sequence) -> Option<(usize, Square)> {
    let side = line.attacker();
    let pushes = |&ply: &usize| {
        let pushed = line.moves[ply];
        pushed.role() == Role::Pawn
            && !pushed.is_promotion()
            && side.relative_rank(pushed.to().rank()) >= Rank::Fifth
            && is_passed(line.after(ply), pushed.to(), side)
            && line
                .moves
                .get(ply + 1)
                .is_none_or(|reply| reply.to() != pushed.to())
    };
    let ply = line.attacks().take(2).find(pushes)?;
    Some((ply, line.moves[ply].to()))
}

pub(super) fn passed_pawn(case: &Case) -> Option<Finding> {
    let is_in = |line: &Sequence, played| line.moves.iter().take(4).any(|&one| one == played);
    let weight = |side: Color, square: Square| match side.relative_rank(square.rank()) {
        Rank::Fifth => 1.0,
        _ => 1.5,
    };
    let ours =
        runner(case.better).filter(|&(ply, _)| ply == 0 && !is_in(case.refutation, case.best()));
    if let Some((_, square)) = ours {
        let text = format!(
            "misses {}, which gets the passed pawn going",
            case.better.san(0)
        );
        return Finding::new(
            case.weight_of_a_miss(weight(case.us(), square)),
            Theme::PassedPawn,
            text,
        );
    }
    let line = case.refutation;
    let (ply, square) = runner(line).filter(|&(ply, _)| !is_in(case.better, line.moves[ply]))?;
    let text = format!(
        "lets their passed {}-pawn advance with {}",
        square.file(),
        line.san(ply)
    );
    Finding::new(weight(!case.us(), square), Theme::PassedPawn, text)
}
