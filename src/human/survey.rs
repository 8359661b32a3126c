//! What attacks what on one board.

use shakmaty::{Bitboard, Board, ByColor, Color, Piece, Role, Square, attacks};

use super::tactics::{exchange, reach};

pub(super) struct Survey {
    pub board: Board,
    pub sides: ByColor<Side>,
    /// What is lost on each square if the other side starts taking there.
    loss: [u8; 64],
}

#[derive(Default)]
pub(super) struct Side {
    pub attacks: Bitboard,
    pub pawn_attacks: Bitboard,
    pub mobility: i32,
    /// Its two largest losses by exchange, the larger first.
    pub worst: [i32; 2],
}

impl Survey {
    pub(super) fn of(board: Board) -> Self {
        let mut sides = ByColor::new_with(|color| {
            let mut side = Side::default();
            for role in Role::ALL {
                for square in board.by_piece(role.of(color)) {
                    let attacked = attacks::attacks(square, role.of(color), board.occupied());
                    side.attacks |= attacked;
                    match role {
                        Role::Pawn => side.pawn_attacks |= attacked,
                        _ => side.mobility += (attacked & !board.by_color(color)).count() as i32,
                    }
                }
            }
            side
        });
        let mut loss = [0; 64];
        for color in Color::ALL {
            for square in board.by_color(color) & sides[!color].attacks & !board.kings() {
                let role = board.role_at(square).unwrap_or(Role::Pawn);
                let lost = exchange(&board, square, !color, role, board.occupied());
                loss[square as usize] = lost as u8;
                let [first, second] = sides[color].worst;
                sides[color].worst = [first.max(lost), second.max(first.min(lost))];
            }
        }
        Self { board, sides, loss }
    }

    pub(super) fn loss(&self, square: Square) -> i32 {
        self.loss[square as usize].into()
    }

    /// 0 for a piece that is not attacked, 1 for one that is held, and 2 for one that is lost.
    pub(super) fn danger(&self, square: Square, owner: Color) -> usize {
        usize::from(self.sides[!owner].attacks.contains(square))
            + usize::from(self.loss(square) > 0)
    }

    pub(super) fn attacked_pieces(&self) -> Bitboard {
        let (white, black) = (self.board.white(), self.board.black());
        (white & self.sides.black.attacks) | (black & self.sides.white.attacks)
    }

    pub(super) fn attackers(&self, square: Square, side: Color) -> Bitboard {
        self.board.attacks_to(square, side, self.board.occupied())
    }

    /// The pieces of both sides that bear on a square.
    pub(super) fn watchers(&self, square: Square) -> impl Iterator<Item = Piece> {
        let squares = self.attackers(square, Color::White) | self.attackers(square, Color::Black);
        (squares.into_iter()).filter_map(|square| self.board.piece_at(square))
    }

    pub(super) fn king_zone(&self, side: Color) -> Bitboard {
        self.board
            .king_of(side)
            .map_or(Bitboard::EMPTY, attacks::king_attacks)
    }

    /// How many squares beside the side's king are attacked.
    pub(super) fn king_danger(&self, side: Color) -> usize {
        (self.king_zone(side) & self.sides[!side].attacks).count()
    }

    /// The squares to which the piece on a square can go without being attacked there.
    pub(super) fn safe_reach(&self, square: Square) -> Bitboard {
        self.board
            .piece_at(square)
            .map_or(Bitboard::EMPTY, |piece| {
                reach(&self.board, square, piece) & !self.sides[!piece.color].attacks
            })
    }

    /// The dearest piece that the one on a square shields from an attack along a line.
    pub(super) fn screened(&self, square: Square, owner: Color) -> Option<Role> {
        let (board, occupied) = (&self.board, self.board.occupied());
        let pinners = self.attackers(square, !owner) & board.sliders();
        let behind = pinners.into_iter().flat_map(|pinner| {
            let line = attacks::queen_attacks(square, occupied) & attacks::ray(pinner, square);
            line & board.by_color(owner)
        });
        behind.filter_map(|shielded| board.role_at(shielded)).max()
    }

    /// The side's pieces that must mind an attack by this role: the dearer and the undefended.
    pub(super) fn prey(&self, side: Color, hunter: Role) -> Bitboard {
        let board = &self.board;
        let dearer = match hunter {
            Role::Pawn => !board.pawns(),
            Role::Knight | Role::Bishop => board.rooks_and_queens(),
            Role::Rook => board.queens(),
            Role::Queen | Role::King => Bitboard::EMPTY,
        };
        board.by_color(side) & (dearer | board.kings() | !self.sides[side].attacks)
    }

    /// How many safe moves of the side's pawns and knights would attack two pieces at once.
    pub(super) fn forks(&self, side: Color) -> usize {
        let mut forks = 0;
        for role in [Role::Pawn, Role::Knight] {
            let (mut once, mut twice) = (Bitboard::EMPTY, Bitboard::EMPTY);
            for prey in self.prey(!side, role) & !self.board.pawns() {
                let posts = attacks::attacks(prey, role.of(!side), Bitboard::EMPTY);
                twice |= once & posts;
                once |= posts;
            }
            twice &= !match role {
                Role::Pawn => self.sides[!side].attacks & !self.sides[side].attacks,
                _ => self.sides[!side].attacks,
            };
            if twice.any() {
                for from in self.board.by_piece(role.of(side)) {
                    forks += (reach(&self.board, from, role.of(side)) & twice).count();
                }
            }
        }
        forks
    }

    /// How many of the side's pawns are doubled, and how many of their files are isolated.
    pub(super) fn pawn_flaws(&self, side: Color) -> [usize; 2] {
        let pawns = self.board.by_piece(side.pawn());
        let files = pawns
            .0
            .to_le_bytes()
            .into_iter()
            .fold(0, |files, rank| files | rank);
        let isolated = files & !(files << 1 | files >> 1);
        [
            pawns.count() - files.count_ones() as usize,
            isolated.count_ones() as usize,
        ]
    }

    pub(super) fn passed_pawns(&self, side: Color) -> Bitboard {
        let mut barred = self.board.by_piece((!side).pawn()) | self.sides[!side].pawn_attacks;
        for ranks in [1, 2, 4] {
            barred |= barred.shift(side.fold_wb(-8, 8) * ranks);
        }
        self.board.by_piece(side.pawn()) & !barred
    }
}
