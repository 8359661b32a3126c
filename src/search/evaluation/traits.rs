//! What the men do to each other. A network could work this out from their squares, but it learns
//! from far fewer examples when it is told.

use shakmaty::{
    Bitboard, Color, Square,
    attacks::{bishop_attacks, king_attacks, knight_attacks, queen_attacks, rook_attacks},
};

use super::men::Men;

pub(crate) const TRAITS: usize = 10;

const A_FILE: u64 = 0x0101_0101_0101_0101;
const H_FILE: u64 = A_FILE << 7;
/// For a knight, bishop, rook and queen: with fewer squares than the first it is cramped, and with
/// the second it is free.
const SQUARES: [[u32; 2]; 4] = [[3, 6], [3, 6], [2, 5], [5, 12]];

/// For each trait, the men of either side that have it.
pub(crate) type Traits = [u64; TRAITS];

/// What one side's men attack.
#[derive(Default)]
struct Reach {
    by_role: [u64; 6],
    once: u64,
    twice: u64,
    /// Pieces with few squares, and isolated pawns.
    cramped: u64,
    /// Pieces with many squares, and passed pawns.
    free: u64,
    /// Pieces that bear on a square beside the other king.
    besieging: u64,
}

impl Reach {
    #[inline(always)]
    fn add(&mut self, role: usize, squares: u64) {
        self.by_role[role] |= squares;
        self.twice |= self.once & squares;
        self.once |= squares;
    }

    #[inline(always)]
    fn of(men: Men, side: Color) -> Self {
        let (own, roles, occupied) = (men.side(side), men.roles(), Bitboard(men.occupied()));
        let (pawns, their_pawns) = (roles[0] & own, roles[0] & !own);
        let mut reach = Self::default();
        for captures in [westwards(pawns), eastwards(pawns)] {
            reach.add(0, forwards(captures, side, 1));
        }
        reach.add(5, king_attacks(men.king(side)).0);
        let files = ahead(pawns, side) | pawns | ahead(pawns, !side);
        reach.cramped = pawns & !beside(files);
        reach.free = pawns & !ahead(their_pawns | beside(their_pawns), !side);

        let open = !own & !forwards(beside(their_pawns), !side, 1);
        let ring = king_attacks(men.king(!side)).0;
        let mut piece = |role: usize, square: Square, Bitboard(attacked): Bitboard| {
            reach.add(role, attacked);
            let (squares, [few, many]) = ((attacked & open).count_ones(), SQUARES[role - 1]);
            reach.cramped |= u64::from(squares < few) << square as u32;
            reach.free |= u64::from(squares >= many) << square as u32;
            reach.besieging |= u64::from(attacked & ring != 0) << square as u32;
        };
        for square in Bitboard(roles[1] & own) {
            piece(1, square, knight_attacks(square));
        }
        for square in Bitboard(roles[2] & own) {
            piece(2, square, bishop_attacks(square, occupied));
        }
        for square in Bitboard(roles[3] & own) {
            piece(3, square, rook_attacks(square, occupied));
        }
        for square in Bitboard(roles[4] & own) {
            piece(4, square, queen_attacks(square, occupied));
        }
        reach
    }
}

#[inline(always)]
pub(crate) fn traits(men: Men) -> Traits {
    let [white, black] = [Reach::of(men, Color::White), Reach::of(men, Color::Black)];
    let mut all = of_side(men, Color::White, &white, &black);
    for (men, more) in all
        .iter_mut()
        .zip(of_side(men, Color::Black, &black, &white))
    {
        *men |= more;
    }
    all
}

#[inline(always)]
fn of_side(men: Men, side: Color, ours: &Reach, theirs: &Reach) -> Traits {
    let [pawns, _, _, rooks, queens, kings] = men.roles();
    let [by_pawn, by_knight, by_bishop, by_rook, by_queen, _] = theirs.by_role;
    let own = men.side(side);
    let king = men.king(side);
    let diagonals = bishop_attacks(king, Bitboard(men.occupied())).0;
    let lines = rook_attacks(king, Bitboard(men.occupied())).0;
    let checks = (knight_attacks(king).0 & by_knight)
        | (diagonals & (by_bishop | by_queen))
        | (lines & (by_rook | by_queen));
    let safe_checks = checks & !men.side(!side) & !ours.once;
    let weak_ring = king_attacks(king).0 & theirs.once & !ours.twice;
    let king_if = |squares: u64| if squares == 0 { 0 } else { kings };
    // A king is not attacked or defended as others are, so its traits tell of the squares around it.
    let mut traits = [
        theirs.once,
        !ours.once & !kings,
        (by_pawn & !pawns) | ((by_knight | by_bishop) & (rooks | queens)) | (by_rook & queens),
        theirs.twice | king_if(weak_ring & theirs.twice),
        (theirs.once & ours.twice) | king_if(weak_ring),
        by_bishop | king_if(safe_checks & by_queen),
        by_queen | king_if(safe_checks & (by_knight | by_bishop | by_rook)),
        ours.cramped,
        ours.free,
        ours.besieging,
    ];
    for men in &mut traits {
        *men &= own;
    }
    traits
}

#[inline(always)]
fn westwards(squares: u64) -> u64 {
    (squares & !A_FILE) >> 1
}

#[inline(always)]
fn eastwards(squares: u64) -> u64 {
    (squares & !H_FILE) << 1
}

#[inline(always)]
fn beside(squares: u64) -> u64 {
    westwards(squares) | eastwards(squares)
}

#[inline(always)]
fn forwards(squares: u64, side: Color, ranks: u32) -> u64 {
    side.fold_wb(squares << (8 * ranks), squares >> (8 * ranks))
}

/// All the squares in front of these.
#[inline(always)]
fn ahead(squares: u64, side: Color) -> u64 {
    let mut front = forwards(squares, side, 1);
    for ranks in [1, 2, 4] {
        front |= forwards(front, side, ranks);
    }
    front
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use shakmaty::Position;

    use super::*;
    use crate::chess::{fen, random_games};

    #[test]
    fn pawns_and_pieces_are_cramped_free_or_besieging() {
        let position = fen::read("6k1/5pp1/8/P7/8/3B4/5PP1/6KR w - -", false).unwrap();
        let [.., cramped, free, besieging] = traits(Men::of(position.board()));
        let names = |men| Vec::from_iter(Bitboard(men).into_iter().map(|one| one.to_string()));
        assert_eq!(names(cramped), ["a5"]);
        assert_eq!(names(free), ["h1", "d3", "a5"]);
        assert_eq!(names(besieging), ["h1", "d3"]);
    }

    proptest! {
        #![proptest_config(random_games::seeded(100))]

        #[test]
        fn attackers_and_defenders_are_those_of_the_rules(line in random_games::lines(120)) {
            let board = line.end_position().board();
            let [attacked, loose, _, attacked_twice, ..] = traits(Men::of(board)).map(Bitboard);
            for square in board.occupied() & !board.kings() {
                let side = board.color_at(square).unwrap();
                let count = |by| board.attacks_to(square, by, board.occupied()).count();
                prop_assert_eq!(attacked.contains(square), count(!side) > 0);
                prop_assert_eq!(attacked_twice.contains(square), count(!side) > 1);
                prop_assert_eq!(loose.contains(square), count(side) == 0);
            }
        }
    }
}
