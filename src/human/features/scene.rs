//! The facts that hold before any move: about the position, and about each piece that can move.

use shakmaty::{
    Bitboard, Board, CastlingSide, Chess, Color, Move, Position, Role, Square, attacks,
};

use super::facts::{Facts, THEM, US, amount, balance, piece_index, role_index, role_or_none};
use crate::human::{
    survey::Survey,
    tables::*,
    tactics::{after_captures, after_checks, cheapest, checkers, material},
};

pub(super) struct Scene {
    pub survey: Survey,
    /// The last move, and the board before it.
    pub last: Option<(Move, Survey)>,
    /// Our lead in material.
    pub lead: i32,
    /// What a check would win them if it were their turn.
    pub threat: i32,
    /// Our forks and theirs.
    pub forks: [usize; 2],
}

pub(super) fn turned_board(board: &Board, mover: Color) -> Board {
    if mover == US {
        board.clone()
    } else {
        board.clone().into_mirrored()
    }
}

pub(super) fn turned_move(one: Move, mover: Color) -> Move {
    if mover == US { one } else { one.to_mirrored() }
}

/// Where the piece lands. Castling is otherwise written as a move to the rook's square.
pub(super) fn landing(one: Move, side: Color) -> Square {
    one.castling_side()
        .map_or(one.to(), |wing| wing.king_to(side))
}

/// Whether we have another pawn on the square's file, whether they have one, and whether we have
/// a rook or queen there.
pub(super) fn file_state(board: &Board, square: Square) -> [usize; 3] {
    let file = Bitboard::from_file(square.file()).without(square);
    [
        board.by_piece(US.pawn()),
        board.by_piece(THEM.pawn()),
        board.rooks_and_queens() & board.white(),
    ]
    .map(|pieces| pieces.intersects(file).into())
}

/// The pieces within a distance of a square, each with its place in that block of squares.
pub(super) fn neighbours(
    board: &Board,
    centre: Square,
    distance: i32,
) -> impl Iterator<Item = (usize, usize)> {
    let mut block = attacks::king_attacks(centre);
    if distance > 1 {
        block = block
            .into_iter()
            .fold(block, |block, square| block | attacks::king_attacks(square));
    }
    (block.without(centre) & board.occupied())
        .into_iter()
        .filter_map(move |square| {
            let (files, ranks) = (square.file() - centre.file(), square.rank() - centre.rank());
            let place = (files + distance) * (2 * distance + 1) + ranks + distance;
            Some((place as usize, piece_index(board.piece_at(square)?)))
        })
}

/// The board before the side's move, but for a castled rook or a pawn taken en passant.
pub(super) fn undone(board: &Board, last: Move, side: Color) -> Board {
    let mut board = board.clone();
    let arrival = landing(last, side);
    board.discard_piece_at(arrival);
    if let Some(taken) = last.capture().filter(|_| !last.is_en_passant()) {
        board.set_piece_at(arrival, taken.of(!side));
    }
    board.set_piece_at(last.from().unwrap_or(arrival), last.role().of(side));
    board
}

impl Scene {
    pub(super) fn of(position: &Chess, last_move: Option<Move>) -> Self {
        let board = turned_board(position.board(), position.turn());
        let lead = material(&board, US) - material(&board, THEM);
        let threat = if position.is_check() {
            0
        } else {
            let by_captures = after_captures(&board, THEM);
            after_checks(&board, THEM, by_captures) - by_captures
        };
        let last = last_move.map(|last| turned_move(last, position.turn()));
        let last = last.map(|last| (last, Survey::of(undone(&board, last, THEM))));
        let survey = Survey::of(board);
        Self {
            forks: [US, THEM].map(|side| survey.forks(side)),
            survey,
            last,
            lead,
            threat,
        }
    }

    /// `best` is the most material that any move wins.
    pub(super) fn describe(&self, position: &Chess, best: i32, facts: &mut Facts) {
        let (survey, board, mover) = (&self.survey, &self.survey.board, position.turn());
        for (square, piece) in board {
            facts.add(PLACEMENT, [piece_index(piece), square as usize]);
            let danger = survey.danger(square, piece.color);
            let defended = survey.sides[piece.color].attacks.contains(square);
            if danger > 0 || !defended {
                facts.add(ATTACKED, [piece_index(piece), danger, defended.into()]);
            }
            if danger > 0 {
                facts.add(ATTACKED_ON, [(piece.color == US).into(), square as usize]);
            }
        }
        let rights = |side| {
            let has = |wing| usize::from(position.castles().has(side, wing));
            2 * has(CastlingSide::KingSide) + has(CastlingSide::QueenSide)
        };
        facts.add(CASTLING, [rights(mover), rights(!mover)]);
        facts.add(MATERIAL, [balance(self.lead)]);
        facts.add(
            PHASE,
            [(material(board, US) + material(board, THEM)) as usize / 5],
        );
        facts.add(
            COLOUR_AND_CHECK,
            [(mover == US).into(), checkers(board, US).any().into()],
        );
        facts.add(
            STAKES,
            [US, THEM].map(|side| amount(survey.sides[side].worst[0])),
        );
        facts.add(BEST_OUTCOME, [balance(best), (self.threat > 0).into()]);
        if let Some((last, ref earlier)) = self.last {
            let arrival = landing(last, THEM);
            facts.add(LAST_ARRIVAL, [role_index(last.role()), arrival as usize]);
            facts.add(
                LAST_CAPTURE,
                [role_or_none(last.capture()), amount(survey.loss(arrival))],
            );
            facts.add(LAST_DEPARTURE, [last.from().unwrap_or(arrival) as usize]);
            facts.add(
                OUR_NEW_STAKES,
                [earlier, survey].map(|one| amount(one.sides[US].worst[0])),
            );
        }
    }

    pub(super) fn describe_piece(&self, from: Square, facts: &mut Facts) {
        let (survey, board) = (&self.survey, &self.survey.board);
        let role = role_index(board.role_at(from).unwrap_or(Role::King));
        let attackers = survey.attackers(from, THEM);
        let hunter = role_or_none(cheapest(board, attackers).map(|(_, role)| role));
        let (defended, lost) = (
            survey.sides[US].attacks.contains(from),
            survey.loss(from) > 0,
        );
        let [our_pawn, their_pawn, heavy] = file_state(board, from);
        facts.add(ORIGIN, [role, from as usize]);
        facts.add(ORIGIN_CONTEST, [role, hunter, defended.into(), lost.into()]);
        facts.add(ORIGIN_FREEDOM, [role, survey.safe_reach(from).count()]);
        facts.add(ORIGIN_FILE, [role, our_pawn, their_pawn, heavy]);
        for (place, piece) in neighbours(board, from, 1) {
            facts.add(ORIGIN_NEIGHBOUR, [role, place, piece]);
        }
        for square in board.attacks_from(from) & survey.attacked_pieces() {
            if let Some(piece) = board.piece_at(square) {
                let danger = survey.danger(square, piece.color);
                facts.add(ORIGIN_CONTACT, [role, piece_index(piece), danger]);
            }
        }
        for watcher in survey.watchers(from) {
            facts.add(ORIGIN_WATCHER, [role, piece_index(watcher)]);
        }
        for square in board.attacks_from(from) & board.white() & survey.attacked_pieces() {
            if let Some(guarded) = board.role_at(square) {
                let other_guards = survey.attackers(square, US).count() - 1;
                facts.add(ORIGIN_GUARDS, [role, role_index(guarded), other_guards]);
            }
        }
        if let Some(shielded) = survey.screened(from, US) {
            facts.add(ORIGIN_SCREENS, [role, role_index(shielded)]);
        }
        if let Some((last, ref earlier)) = self.last {
            let [was, is] = [earlier, survey].map(|survey| survey.danger(from, US));
            if was + is > 0 {
                facts.add(ORIGIN_NEW_DANGER, [role, was, is]);
            }
            let arrival = landing(last, THEM);
            let hit = if attackers.contains(arrival) {
                survey.danger(from, US)
            } else {
                0
            };
            facts.add(
                ORIGIN_NEAR_LAST,
                [role, from.distance(arrival).saturating_sub(1) as usize, hit],
            );
        }
    }
}
