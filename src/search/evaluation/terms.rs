//! The things that the evaluation notices about a side. Each is the index of a row of weights.

use shakmaty::{
    Bitboard, Board, CastlingSide, Chess, Color, Position, Role, Square,
    attacks::{self, bishop_attacks, king_attacks, knight_attacks, rook_attacks},
};

/// Gives each table of terms the index at which it starts.
macro_rules! tables {
    ($start:expr; $name:ident: $size:expr, $($rest:tt)*) => {
        const $name: usize = $start;
        tables!($name + $size; $($rest)*);
    };
    ($start:expr;) => {
        pub(super) const TERM_COUNT: usize = $start;
    };
}

tables! { 0;
    ROLE_ON_SQUARE: 6 * 64,
    ROLE_COUNT: 5 * 9,
    ROLE_FROM_THEIR_KING: 5 * 64,
    PAWN_FROM_OUR_KING: 15 * 8,
    PAWN_BY_RANK_SUPPORT_AND_FRONT: 8 * 6 * 5,
    PASSER_BY_RANK_AND_PATH: 8 * 4,
    PASSER_BY_RANK_AND_OUR_KING: 8 * 8,
    PASSER_BY_RANK_AND_THEIR_KING: 8 * 8,
    MOBILITY: 4 * 28,
    ROLE_BY_PAWNS_ON_FILE: 3 * 4,
    MINOR_BY_RANK_AND_FOOTING: 2 * 8 * 4,
    BISHOP_BY_PAWNS_ON_ITS_COLOUR: 9 * 4,
    ROLE_BY_SQUARES_HIT_NEAR_KING: 4 * 5,
    THREAT: 6 * 5 * 2,
    PAWN_PUSH_THREATS: 3,
    ROLE_BY_CHECK_SAFETY: 4 * 2,
    WEAK_SQUARES_NEAR_THEIR_KING: 9,
    FLIGHTS_OF_THEIR_KING: 9,
    LINES_TO_THEIR_KING: 16,
    SCREEN_OF_THEIR_KING: 2 * 6,
    CASTLING_AND_WINGS: 4 * 2,
    CENTRE_CONTROL: 17,
    SPACE: 17,
    OPPOSITE_BISHOPS: 2,
}

/// More than the terms of any legal position, and a power of two.
const MOST_TERMS: usize = 256;
const A_FILE: u64 = 0x0101_0101_0101_0101;
const H_FILE: u64 = A_FILE << 7;
const WIDE_CENTRE: Bitboard = Bitboard(0x0000_3C3C_3C3C_0000);
const PIECES: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

/// The terms of one side. A term may occur more than once.
pub(super) struct Terms {
    indices: [u16; MOST_TERMS],
    count: u8,
}

impl Terms {
    pub(super) fn as_slice(&self) -> &[u16] {
        &self.indices[..usize::from(self.count)]
    }

    fn add(&mut self, index: usize) {
        self.indices[usize::from(self.count)] = index as u16;
        self.count += 1;
    }
}

/// The terms of the side to move, then of the other.
pub(super) fn of(position: &Chess) -> [Terms; 2] {
    let mut terms = [(); 2].map(|()| Terms { indices: [0; MOST_TERMS], count: 0 });
    let [movers, waiters] = &mut terms;
    let (board, turn) = (position.board(), position.turn());
    let (mut mover, mut waiter) = (Side::new(board, turn), Side::new(board, !turn));
    mover.pieces(&waiter, board, movers);
    waiter.pieces(&mover, board, waiters);
    for (us, them, terms) in [(&mover, &waiter, movers), (&waiter, &mover, waiters)] {
        us.pawns(them, board, terms);
        us.threats(them, board, terms);
        us.king_attack(them, board, terms);
        us.whole_board(them, position, terms);
    }
    terms
}

struct Side {
    colour: Color,
    men: Bitboard,
    pawns: Bitboard,
    king: Square,
    /// Turns the board so that this side plays upwards, with its king on the right.
    orientation: usize,
    /// The squares that its pawns attack now, or could after advancing.
    pawn_reach: Bitboard,
    hit_by: [Bitboard; 6],
    hit: Bitboard,
    hit_twice: Bitboard,
}

impl Side {
    fn new(board: &Board, colour: Color) -> Self {
        let men = board.by_color(colour);
        let (pawns, king) = (men & board.pawns(), board.king_of(colour).unwrap_or(Square::A1));
        let (left, right) = (west(forward(colour, pawns)), east(forward(colour, pawns)));
        let mut side = Self {
            colour,
            men,
            pawns,
            king,
            orientation: colour.fold_wb(0, 56) | if file(king) < 4 { 7 } else { 0 },
            pawn_reach: fill_forward(colour, left | right),
            hit_by: [Bitboard::EMPTY; 6],
            hit: Bitboard::EMPTY,
            hit_twice: Bitboard::EMPTY,
        };
        side.note_attacks(Role::Pawn, left);
        side.note_attacks(Role::Pawn, right);
        side.note_attacks(Role::King, king_attacks(king));
        side
    }

    fn note_attacks(&mut self, role: Role, squares: Bitboard) {
        self.hit_by[number(role)] |= squares;
        self.hit_twice |= self.hit & squares;
        self.hit |= squares;
    }

    fn hit_by(&self, role: Role) -> Bitboard {
        self.hit_by[number(role)]
    }

    fn rank(&self, square: Square) -> usize {
        (square.to_usize() ^ self.orientation) >> 3
    }

    fn place(&self, role: Role, square: Square, them: &Self, terms: &mut Terms) {
        let offset = self.rank(square).abs_diff(self.rank(them.king)) * 8
            + file(square).abs_diff(file(them.king));
        terms.add(ROLE_ON_SQUARE + number(role) * 64 + (square.to_usize() ^ self.orientation));
        terms.add(ROLE_FROM_THEIR_KING + number(role) * 64 + offset);
    }

    fn pawns_on_file(&self, square: Square, them: &Self) -> usize {
        let file = Bitboard::from_file(square.file());
        usize::from((self.pawns & file).any()) * 2 + usize::from((them.pawns & file).any())
    }

    fn pieces(&mut self, them: &Self, board: &Board, terms: &mut Terms) {
        let occupied = board.occupied();
        let stuck = self.pawns & forward(them.colour, occupied);
        let room = !(them.hit_by(Role::Pawn) | stuck).with(self.king);
        let near_king = them.hit_by(Role::King) | forward(them.colour, them.hit_by(Role::King));
        // A battery attacks through its front piece.
        let (queens, heavy) = (board.queens() & self.men, board.rooks_and_queens() & self.men);
        for (kind, role) in PIECES.into_iter().enumerate() {
            let mut count = 0;
            for square in self.men & board.by_role(role) {
                let reach = match role {
                    Role::Knight => knight_attacks(square),
                    Role::Bishop => bishop_attacks(square, occupied ^ queens),
                    Role::Rook => rook_attacks(square, occupied ^ heavy),
                    _ => attacks::queen_attacks(square, occupied),
                };
                count += 1;
                self.note_attacks(role, reach);
                self.place(role, square, them, terms);
                terms.add(MOBILITY + kind * 28 + (reach & room).count());
                if (reach & near_king).any() {
                    let squares = (reach & near_king).count().min(4);
                    terms.add(ROLE_BY_SQUARES_HIT_NEAR_KING + kind * 5 + squares);
                }
                if role >= Role::Rook {
                    let pawns = self.pawns_on_file(square, them);
                    terms.add(ROLE_BY_PAWNS_ON_FILE + (kind - 2) * 4 + pawns);
                } else {
                    let footing = usize::from(self.hit_by(Role::Pawn).contains(square)) * 2
                        + usize::from(them.pawn_reach.contains(square));
                    let row = kind * 8 + self.rank(square);
                    terms.add(MINOR_BY_RANK_AND_FOOTING + row * 4 + footing);
                }
                if role == Role::Bishop {
                    let light = Bitboard::LIGHT_SQUARES;
                    let shade = if square.is_light() { light } else { !light };
                    let (all, fixed) = ((self.pawns & shade).count(), (stuck & shade).count());
                    terms.add(BISHOP_BY_PAWNS_ON_ITS_COLOUR + all.min(8) * 4 + fixed.min(3));
                }
            }
            terms.add(ROLE_COUNT + number(role) * 9 + count.min(8));
        }
        terms.add(ROLE_ON_SQUARE + 5 * 64 + (self.king.to_usize() ^ self.orientation));
        terms.add(ROLE_BY_PAWNS_ON_FILE + 2 * 4 + self.pawns_on_file(self.king, them));
    }

    fn pawns(&self, them: &Self, board: &Board, terms: &mut Terms) {
        let beside = west(self.pawns) | east(self.pawns);
        let supportable = fill_forward(self.colour, beside);
        let has_neighbour = supportable | fill_forward(them.colour, beside);
        let rammed = forward(them.colour, them.pawns);
        let opposed = fill_forward(them.colour, rammed);
        let doubled = fill_forward(them.colour, forward(them.colour, self.pawns));
        let stoppable = opposed | doubled | them.pawn_reach;
        terms.add(ROLE_COUNT + self.pawns.count().min(8));
        for square in self.pawns {
            let within = |squares: Bitboard| usize::from(squares.contains(square));
            let rank = self.rank(square);
            // Isolated, backward, loose, side by side, defended, or both of the last two.
            let support = within(has_neighbour)
                + within(supportable)
                + within(beside)
                + within(self.hit_by(Role::Pawn)) * 2;
            // Passed, on a half-open file, opposed, rammed, or behind its own pawn.
            let front =
                (within(stoppable) + within(opposed) + within(rammed)).max(within(doubled) * 4);
            let from_king =
                (rank + 7 - self.rank(self.king)) * 8 + file(square).abs_diff(file(self.king));
            self.place(Role::Pawn, square, them, terms);
            terms.add(PAWN_BY_RANK_SUPPORT_AND_FRONT + (rank * 6 + support) * 5 + front);
            terms.add(PAWN_FROM_OUR_KING + from_king);
        }
        for square in self.pawns & !stoppable {
            let (rank, next) = (self.rank(square), forward(self.colour, square.into()));
            let ahead = fill_forward(self.colour, next);
            let path = usize::from((next & board.occupied()).any())
                + usize::from((next & (board.occupied() | them.hit)).any())
                + usize::from((ahead & (board.occupied() | them.hit)).any());
            let steps = |king| next.first().map_or(0, |next| next.distance(king) as usize);
            terms.add(PASSER_BY_RANK_AND_PATH + rank * 4 + path);
            terms.add(PASSER_BY_RANK_AND_OUR_KING + rank * 8 + steps(self.king));
            terms.add(PASSER_BY_RANK_AND_THEIR_KING + rank * 8 + steps(them.king));
        }
    }

    fn threats(&self, them: &Self, board: &Board, terms: &mut Terms) {
        let held = them.hit_by(Role::Pawn) | them.hit_twice | (them.hit & !self.hit_twice);
        for square in (them.men & self.hit).without(them.king) {
            let cheapest = self.hit_by.iter().position(|hit| hit.contains(square)).unwrap_or(0);
            let victim = board.role_at(square).map_or(0, number);
            terms.add(THREAT + (cheapest * 5 + victim) * 2 + usize::from(held.contains(square)));
        }
        let safe = !board.occupied() & !them.hit_by(Role::Pawn) & (self.hit | !them.hit);
        let ahead = forward(self.colour, forward(self.colour, self.pawns) & safe);
        let targets = (west(ahead) | east(ahead)) & them.men & !them.pawns;
        if targets.any() {
            terms.add(PAWN_PUSH_THREATS + 1 + usize::from(targets.more_than_one()));
        }
    }

    fn king_attack(&self, them: &Self, board: &Board, terms: &mut Terms) {
        let occupied = board.occupied();
        let thin = !them.hit | them.hit_by(Role::King) | them.hit_by(Role::Queen);
        let weak = self.hit & !them.hit_twice & thin;
        let safe = !them.hit | (weak & self.hit_twice);
        let diagonals = bishop_attacks(them.king, occupied);
        let lines = rook_attacks(them.king, occupied);
        let checking = [knight_attacks(them.king), diagonals, lines, diagonals | lines];
        for (kind, role) in PIECES.into_iter().enumerate() {
            let checks = checking[kind] & self.hit_by(role) & !self.men;
            if checks.any() {
                terms.add(ROLE_BY_CHECK_SAFETY + kind * 2 + usize::from((checks & safe).any()));
            }
        }
        let ring = them.hit_by(Role::King);
        terms.add(WEAK_SQUARES_NEAR_THEIR_KING + (ring & weak).count());
        terms.add(FLIGHTS_OF_THEIR_KING + (ring & !them.men & !self.hit).count());
        terms.add(LINES_TO_THEIR_KING + ((diagonals | lines) & !occupied).count().min(15));
        // One man between a slider and their king is pinned, or can uncover a check.
        let aiming = (bishop_attacks(them.king, Bitboard::EMPTY) & board.bishops_and_queens())
            | (rook_attacks(them.king, Bitboard::EMPTY) & board.rooks_and_queens());
        for slider in aiming & self.men {
            let screen = (attacks::between(slider, them.king) & occupied).single_square();
            if let Some(piece) = screen.and_then(|square| board.piece_at(square)) {
                let ours = usize::from(piece.color == self.colour);
                terms.add(SCREEN_OF_THEIR_KING + ours * 6 + number(piece.role));
            }
        }
    }

    fn whole_board(&self, them: &Self, position: &Chess, terms: &mut Terms) {
        let may_castle = |side| usize::from(position.castles().has(self.colour, side));
        let rights = may_castle(CastlingSide::KingSide) * 2 + may_castle(CastlingSide::QueenSide);
        let apart = (self.orientation ^ them.orientation) & 1;
        terms.add(CASTLING_AND_WINGS + rights * 2 + apart);
        let ours = (self.hit & !them.hit) | (self.hit_twice & !them.hit_twice);
        terms.add(CENTRE_CONTROL + (ours & WIDE_CENTRE).count());
        let their_half = self.colour.fold_wb(Bitboard::NORTH, Bitboard::SOUTH);
        terms.add(SPACE + (self.hit & their_half & !them.hit_by(Role::Pawn)).count() / 2);
        let board = position.board();
        let lone_bishop = |side: &Self| (board.bishops() & side.men).single_square();
        if let (Some(one), Some(other)) = (lone_bishop(self), lone_bishop(them))
            && one.is_light() != other.is_light()
        {
            let has_others = (board.rooks_and_queens() | board.knights()).any();
            terms.add(OPPOSITE_BISHOPS + usize::from(has_others));
        }
    }
}

fn number(role: Role) -> usize {
    role as usize - 1
}

fn file(square: Square) -> usize {
    square.to_usize() & 7
}

fn west(squares: Bitboard) -> Bitboard {
    Bitboard((squares.0 & !A_FILE) >> 1)
}

fn east(squares: Bitboard) -> Bitboard {
    Bitboard((squares.0 & !H_FILE) << 1)
}

fn forward(colour: Color, squares: Bitboard) -> Bitboard {
    Bitboard(colour.fold_wb(squares.0 << 8, squares.0 >> 8))
}

/// The squares, and all that lie in front of them.
fn fill_forward(colour: Color, squares: Bitboard) -> Bitboard {
    let spread = |bits: u64, step| bits | colour.fold_wb(bits << step, bits >> step);
    Bitboard([8, 16, 32].into_iter().fold(squares.0, spread))
}
