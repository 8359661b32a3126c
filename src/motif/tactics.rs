//! The named tactics. A pattern on the board counts only if the line goes on to use it.

use shakmaty::{Bitboard, Board, Chess, Color, Position, Role, Square, attacks};

use super::{
    material::{exchange, points, takings},
    reason::Theme,
    sequence::Sequence,
};

#[derive(Debug, Clone, Copy)]
pub(super) struct Tactic {
    pub theme: Theme,
    /// The attacker's move that makes it.
    pub ply: usize,
    /// Where the piece that it is about stands after that move.
    pub square: Square,
}

type Detector = fn(&Sequence, usize, usize) -> Option<Square>;

/// Each tactic, with the latest ply at which it is the point of a line, and not just one turn that
/// the line takes. Of two tactics in one move, the earlier here describes it better.
const DETECTORS: [(Theme, usize, Detector); 8] = [
    (Theme::DiscoveredAttack, 4, discovered_check),
    (Theme::DiscoveredAttack, 2, discovered_attack),
    (Theme::Fork, 2, fork),
    (Theme::Skewer, 2, skewer),
    (Theme::Pin, 4, pinned_piece_is_won),
    (Theme::Pin, 4, pinned_piece_is_helpless),
    (Theme::TrappedPiece, 4, trapped_piece),
    (Theme::Promotion, usize::MAX, promotion),
];

/// The tactics of the attacker's moves up to `last`, which reaps the reward. Earliest first.
pub(super) fn find(line: &Sequence, last: usize) -> Vec<Tactic> {
    let in_move = |ply| {
        let in_time = DETECTORS.into_iter().filter(move |one| ply <= one.1);
        in_time.filter_map(move |(theme, _, detect)| {
            let square = detect(line, ply, last)?;
            Some(Tactic { theme, ply, square })
        })
    };
    let plies = line.attacks().take_while(|&ply| ply <= last);
    plies.flat_map(in_move).collect()
}

fn worth(board: &Board, square: Square) -> i32 {
    board.role_at(square).map_or(0, points)
}

pub(super) fn attackers(board: &Board, square: Square, side: Color) -> Bitboard {
    board.attacks_to(square, side, board.occupied())
}

/// Whether the piece on `from` would gain by taking the one on `target`.
pub(super) fn threatens(board: &Board, from: Square, target: Square) -> bool {
    let Some(owner) = board.color_at(target) else {
        return false;
    };
    let defenders = board.attacks_to(target, owner, board.occupied().without(from));
    worth(board, target) > worth(board, from) || defenders.is_empty()
}

fn fork(line: &Sequence, ply: usize, last: usize) -> Option<Square> {
    let forker = line.moves[ply].to();
    let board = line.after(ply).board();
    let pieces = board.by_color(!line.attacker()) & !board.pawns();
    let targets: Bitboard = (board.attacks_from(forker) & pieces)
        .into_iter()
        .filter(|&target| threatens(board, forker, target))
        .collect();
    // Taking a forker is an answer only if it costs nothing.
    let reply = *line.moves.get(ply + 1)?;
    let is_free = reply.role() == Role::King || points(reply.role()) <= worth(board, forker);
    let is_answered = reply.to() == forker && is_free;
    let is_taken = |&target: &Square| line.capture_of(target, ply).is_some_and(|at| at <= last);
    // The idea is the same where the defender would rather give a greater piece for the forker.
    let is_bought_off = |_: &Square| ply == 0 && reply.to() == forker && !is_free;
    let won =
        (targets.into_iter().find(is_taken)).or_else(|| targets.into_iter().find(is_bought_off))?;
    // A forker that is taken at once wins what the targets shielded, which is another tactic.
    let is_lost = reply.to() == forker && line.moves.get(ply + 2)?.to() != forker;
    (targets.more_than_one() && !is_answered && !is_lost).then_some(won)
}

fn skewer(line: &Sequence, ply: usize, last: usize) -> Option<Square> {
    let &[_, retreat, capture] = line.moves.get(ply..ply + 3)? else {
        return None;
    };
    let front = retreat.from()?;
    let skewered = ply < last
        && attacks::between(capture.from()?, capture.to()).contains(front)
        && capture.from() == Some(line.moves[ply].to())
        && retreat.to() != capture.to()
        && capture.capture()? != Role::Pawn
        && points(retreat.role()) > points(capture.capture()?);
    skewered.then_some(capture.to())
}

fn discovered_check(line: &Sequence, ply: usize, _: usize) -> Option<Square> {
    let played = line.moves[ply];
    let position = line.after(ply);
    let is_uncovered = position.checkers().without(played.to()).any() && !played.is_castle();
    position
        .board()
        .king_of(position.turn())
        .filter(|_| is_uncovered)
}

fn discovered_attack(line: &Sequence, ply: usize, last: usize) -> Option<Square> {
    let played = line.moves[ply];
    let &[_, reply, capture] = line.moves.get(ply..ply + 3)? else {
        return None;
    };
    let uncovered = ply < last
        && !played.is_castle()
        && capture.capture()? != Role::Pawn
        && line.after(ply).them().contains(capture.from()?)
        && line.after(ply).us().contains(capture.to())
        && attacks::between(capture.from()?, capture.to()).contains(played.from()?)
        && capture.from() != Some(played.to())
        && reply.to() != capture.to();
    uncovered.then_some(capture.to())
}

/// The pieces of the side to move that shield their king, each with the piece that pins it.
pub(super) fn pins(position: &Chess) -> impl Iterator<Item = (Square, Square)> {
    let board = position.board();
    let king = board.king_of(position.turn());
    king.into_iter().flat_map(move |king| {
        let aiming = board.attacks_to(king, !position.turn(), Bitboard::EMPTY) & board.sliders();
        aiming.into_iter().filter_map(move |pinner| {
            let shield = (attacks::between(king, pinner) & board.occupied()).single_square()?;
            position.us().contains(shield).then_some((shield, pinner))
        })
    })
}

fn pinned_piece_is_won(line: &Sequence, ply: usize, last: usize) -> Option<Square> {
    let position = line.after(ply);
    let board = position.board();
    let moved = line.moves[ply].to();
    let is_won = |&(pinned, pinner): &(Square, Square)| {
        let is_attacked = moved == pinner || board.attacks_from(moved).contains(pinned);
        let is_taken = line.capture_of(pinned, ply).is_some_and(|taken| {
            taken <= last && attacks::aligned(pinned, pinner, line.moves[taken].to())
        });
        let can_trade = board.attacks_from(pinned).contains(pinner)
            && worth(board, pinned) <= worth(board, pinner);
        board.role_at(pinned) != Some(Role::Pawn) && is_attacked && is_taken && !can_trade
    };
    pins(position).find(is_won).map(|(pinned, _)| pinned)
}

fn pinned_piece_is_helpless(line: &Sequence, ply: usize, _: usize) -> Option<Square> {
    let position = line.after(ply);
    let board = position.board();
    let king = board.king_of(position.turn())?;
    let moved = line.moves[ply].to();
    let moves_next = line.moves.get(ply + 2).and_then(|next| next.from());
    let is_helpless = |&(pinned, pinner): &(Square, Square)| {
        let reach = board.attacks_from(pinned) & !attacks::ray(pinned, pinner);
        let would_capture = std::iter::once(moved).chain(moves_next).any(|target| {
            (reach & position.them()).contains(target) && threatens(board, pinned, target)
        });
        let would_block_mate = position.is_checkmate()
            && board.role_at(pinned) != Some(Role::Pawn)
            && (reach & attacks::between(king, moved)).any();
        would_capture || would_block_mate
    };
    pins(position).find(is_helpless).map(|(pinned, _)| pinned)
}

fn trapped_piece(line: &Sequence, ply: usize, last: usize) -> Option<Square> {
    let position = line.after(ply);
    // In the middle of an exchange of pieces, one that cannot get away is only being taken back.
    let mut latest = line.moves[ply.saturating_sub(1)..=ply].iter();
    if position.is_check() || latest.any(|&played| takings(played) > 1) {
        return None;
    }
    let board = position.board();
    let legal = position.legal_moves();
    let is_trapped = |&square: &Square| {
        let is_attacked = attackers(board, square, line.attacker())
            .into_iter()
            .any(|from| threatens(board, from, square));
        let mut flights = legal.iter().filter(|one| one.from() == Some(square));
        line.capture_of(square, ply) == Some(last)
            && is_attacked
            && pins(position).all(|(pinned, _)| pinned != square)
            && flights.all(|&flight| exchange(position, flight) < 0)
    };
    let pieces = position.us() & !board.pawns() & !board.kings();
    pieces.into_iter().find(is_trapped)
}

fn promotion(line: &Sequence, ply: usize, _: usize) -> Option<Square> {
    let played = line.moves[ply];
    played.is_promotion().then_some(played.to())
}

/// Whether the move of a pin is the one that pins, and not one that uses a pin already there.
pub(super) fn makes_pin(line: &Sequence, pin: Tactic) -> bool {
    let moved = line.moves[pin.ply].to();
    pins(line.after(pin.ply)).any(|found| found == (pin.square, moved))
}
