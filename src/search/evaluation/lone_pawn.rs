//! King and pawn against king, solved backwards when it is first met.

use std::sync::LazyLock;

use shakmaty::{
    Bitboard, Board, Color, Rank, Square,
    attacks::{king_attacks, pawn_attacks},
};

/// For each square of White's king, those of Black's on which White wins.
#[derive(Clone, Copy, PartialEq)]
struct Wins {
    white_to_move: [Bitboard; 64],
    black_to_move: [Bitboard; 64],
}

const NONE: Wins = Wins {
    white_to_move: [Bitboard::EMPTY; 64],
    black_to_move: [Bitboard::EMPTY; 64],
};

/// By the square of White's pawn.
static WINS: LazyLock<Vec<Wins>> = LazyLock::new(|| {
    let mut wins = vec![NONE; 64];
    for pawn in (!Bitboard::from(Rank::First)).into_iter().rev() {
        wins[usize::from(pawn)] = match pawn.rank() {
            Rank::Eighth => promoted(pawn),
            _ => solve(pawn, &wins),
        };
    }
    wins
});

/// If the board has this ending: whose the pawn is, and how far it has come if it wins.
pub(super) fn verdict(board: &Board, turn: Color) -> Option<(Color, Option<Rank>)> {
    let pawn = (board.occupied() ^ board.kings()).single_square()?;
    let side = board.color_at(pawn).filter(|_| board.pawns().any())?;
    let [pawn, own, other] = [pawn, board.king_of(side)?, board.king_of(!side)?]
        .map(|square| side.fold_wb(square, square.flip_vertical()));
    let wins = &WINS[usize::from(pawn)];
    let wins = match turn == side {
        true => &wins.white_to_move,
        false => &wins.black_to_move,
    };
    let is_won = wins[usize::from(own)].contains(other);
    Some((side, is_won.then_some(pawn.rank())))
}

/// Where Black's king can stand.
fn room(pawn: Square, king: Square) -> Bitboard {
    match king == pawn {
        true => Bitboard::EMPTY,
        false => !king_attacks(king).with(king).with(pawn),
    }
}

fn around(squares: Bitboard) -> Bitboard {
    (squares.into_iter()).fold(Bitboard::EMPTY, |all, one| all | king_attacks(one))
}

/// The new piece wins unless it is taken. Where a queen would stalemate, a rook or a delay does not.
fn promoted(square: Square) -> Wins {
    let mut wins = NONE;
    for king in Square::ALL {
        let takers = match king_attacks(king).contains(square) {
            true => Bitboard::EMPTY,
            false => king_attacks(square),
        };
        wins.black_to_move[usize::from(king)] = room(square, king) & !takers;
    }
    wins
}

/// `further` is complete for the squares ahead of the pawn.
fn solve(pawn: Square, further: &[Wins]) -> Wins {
    let guarded = pawn_attacks(Color::White, pawn);
    let mut wins = NONE;
    loop {
        let before = wins;
        for king in Square::ALL {
            let at = usize::from(king);
            let pushed = |step: usize| further[usize::from(pawn) + step].black_to_move[at];
            let mut won = pushed(8);
            if pawn.rank() == Rank::Second {
                let passed = Square::from_coords(pawn.file(), Rank::Third);
                if passed != king {
                    won |= pushed(16).without(passed);
                }
            }
            for step in king_attacks(king) {
                won |= wins.black_to_move[usize::from(step)];
            }
            wins.white_to_move[at] = won & room(pawn, king) & !guarded;

            let steps = !(king_attacks(king).with(king) | guarded);
            let escapes = steps & !wins.white_to_move[at];
            wins.black_to_move[at] = room(pawn, king) & around(steps) & !around(escapes);
        }
        if wins == before {
            return wins;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of 163,328 positions with White to move, and 168,024 with Black.
    #[test]
    fn as_many_are_won_as_in_the_tables() {
        let count = |side: fn(&Wins) -> [Bitboard; 64]| -> usize {
            WINS[..56].iter().flat_map(side).map(Bitboard::count).sum()
        };
        assert_eq!(count(|wins| wins.white_to_move), 124_960);
        assert_eq!(count(|wins| wins.black_to_move), 97_604);
    }
}
