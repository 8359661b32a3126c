//! What is known of simple endings, of which games hold too few to learn from.

use shakmaty::{Bitboard, Board, Color, File, Rank, Square};

pub(super) fn corrected(board: &Board, leader: Color, lead: i32) -> i32 {
    if (board.pawns() & board.by_color(leader)).any() {
        return if is_corner_held(board, leader) {
            0
        } else {
            lead
        };
    }
    if is_queen_held_off(board, leader) {
        return lead / 32;
    }
    let [ours, theirs] = [leader, !leader].map(|side| board.material_side(side));
    let [force, defence] = [ours, theirs].map(|men| {
        3 * i32::from(men.knight + men.bishop) + 5 * i32::from(men.rook) + 9 * i32::from(men.queen)
    });
    let only_two_knights = force == 6 && ours.knight == 2;
    if force - defence < 4 || only_two_knights {
        return lead / if force <= 6 { 16 } else { 2 };
    }
    match (board.king_of(leader), board.king_of(!leader)) {
        (Some(hunter), Some(hunted)) if defence == 0 && theirs.pawn == 0 => {
            lead.max(500) / 4 + 600 + 60 * force + cornering(board, hunter, hunted)
        }
        _ => lead,
    }
}

/// The leader has only a rook's pawns, and no bishop that could drive the other king from their corner.
fn is_corner_held(board: &Board, leader: Color) -> bool {
    let men = board.by_color(leader) & !board.kings();
    [File::A, File::H].into_iter().any(|file| {
        let corner = Square::from_coords(file, (!leader).backrank());
        let other_shade = match corner.is_light() {
            true => Bitboard::DARK_SQUARES,
            false => Bitboard::LIGHT_SQUARES,
        };
        // A pawn on the next file could be taken, or be forced to give itself up.
        let next_file = Bitboard::from(if file == File::A { File::B } else { File::G });
        men.is_subset((board.pawns() & file) | (board.bishops() & other_shade))
            && (board.pawns() & next_file).is_empty()
            && (board.king_of(!leader)).is_some_and(|king| king.distance(corner) <= 1)
    })
}

/// A rook's or bishop's pawn on the seventh rank draws by stalemate, while the queen's king is far.
fn is_queen_held_off(board: &Board, leader: Color) -> bool {
    let files = Bitboard::from(File::A) | File::C | File::F | File::H;
    let pawns = board.pawns() & files & leader.relative_rank(Rank::Second);
    let (Some(pawn), Some(hunter), Some(hunted)) =
        (pawns.first(), board.king_of(leader), board.king_of(!leader))
    else {
        return false;
    };
    board.occupied().count() == 4
        && (board.queens() & board.by_color(leader)).any()
        && hunted.distance(pawn) == 1
        && hunter.distance(pawn) > 3
}

/// Rewards driving a bare king to the edge, and with bishop and knight to the bishop's corner.
fn cornering(board: &Board, hunter: Square, hunted: Square) -> i32 {
    let file = i32::from(hunted.file());
    let rank = i32::from(hunted.rank());
    let outwards = match board.bishops().single_square() {
        Some(bishop) if board.rooks_and_queens().is_empty() => {
            3 * if bishop.is_light() {
                file - rank
            } else {
                file + rank - 7
            }
            .abs()
        }
        _ => (2 * file - 7).abs() + (2 * rank - 7).abs(),
    };
    15 * outwards - 30 * hunter.distance(hunted) as i32
}
