//! The facts about one move.

use shakmaty::{Bitboard, CastlingSide, Chess, Color, Move, Position, Rank, Role, Square, attacks};

use super::{
    facts::{Facts, THEM, US, amount, balance, centred, piece_index, role_index, role_or_none},
    scene::{Scene, file_state, landing, neighbours, turned_board, turned_move},
};
use crate::human::{
    survey::Survey,
    tables::*,
    tactics::{after_captures, after_checks, cheapest, checkers, escapes, material, reach, worth},
};

const THEIR_HALF: Bitboard = Bitboard(u64::MAX << 32);

pub(super) struct Outcome<'a> {
    scene: &'a Scene,
    pub played: Move,
    pub from: Square,
    pub to: Square,
    pub role: usize,
    pub after: Survey,
    /// The material that the move wins once the captures are over.
    pub gain: i32,
    /// The piece is not simply lost where it lands.
    pub safe: bool,
}

impl<'a> Outcome<'a> {
    pub(super) fn of(scene: &'a Scene, position: &Chess, candidate: Move) -> Self {
        let mut child = position.clone();
        child.play_unchecked(candidate);
        let after = Survey::of(turned_board(child.board(), position.turn()));
        let played = turned_move(candidate, position.turn());
        let to = landing(played, US);
        Self {
            scene,
            played,
            from: played.from().unwrap_or(to),
            to,
            role: role_index(played.role()),
            gain: -after_captures(&after.board, THEM) - scene.lead,
            safe: after.loss(to) <= played.capture().map_or(0, worth),
            after,
        }
    }

    /// `best` is the largest gain of any move, and `rivals` the number of moves that reach it.
    pub(super) fn describe(&self, best: i32, rivals: usize, facts: &mut Facts) {
        self.describe_place(facts);
        self.describe_contest(facts);
        self.describe_aims(facts);
        self.describe_changes(facts);
        self.describe_tactics(facts);
        let rivals = rivals.ilog2() as usize;
        facts.add(REGRET, [amount(best - self.gain), rivals]);
        if let Some((last, earlier)) = &self.scene.last {
            self.describe_answer(*last, earlier, facts);
        }
    }

    fn describe_place(&self, facts: &mut Facts) {
        let (role, to, board) = (self.role, self.to, &self.after.board);
        let offset = |from: Square| {
            (
                (to.file() - from.file()).unsigned_abs() as usize,
                to.rank() - from.rank(),
            )
        };
        let (files, ranks) = offset(self.from);
        let [our_pawn, their_pawn, heavy] = file_state(board, to);
        facts.add(TARGET, [role, to as usize]);
        facts.add(STEP, [role, files, centred(ranks, 7)]);
        facts.add(TARGET_FILE, [role, our_pawn, their_pawn, heavy]);
        match (self.played.promotion(), self.played.castling_side()) {
            (Some(promoted), _) => facts.add(SPECIAL, [role_index(promoted)]),
            (_, Some(CastlingSide::KingSide)) => facts.add(SPECIAL, [5]),
            (_, Some(CastlingSide::QueenSide)) => facts.add(SPECIAL, [6]),
            _ if self.played.is_en_passant() => facts.add(SPECIAL, [0]),
            _ => {}
        }
        for (place, piece) in neighbours(board, to, 2) {
            facts.add(TARGET_NEIGHBOUR, [role, place, piece]);
        }
        if let Some((files, ranks)) = board.king_of(THEM).map(offset) {
            facts.add(TO_THEIR_KING, [role, files, centred(ranks, 5)]);
        }
        if let Some((files, ranks)) = board.king_of(US).map(offset) {
            facts.add(TO_OUR_KING, [role, files, centred(ranks, 3)]);
        }
        if self.played.role() == Role::King {
            for side in Color::ALL {
                let pawns = board.by_piece(side.pawn());
                let nearest = |king: Square| pawns.into_iter().map(|one| king.distance(one)).min();
                if let Some((was, is)) = nearest(self.from).zip(nearest(to)) {
                    let step = centred(is as i32 - was as i32, 1);
                    facts.add(KING_TO_PAWNS, [(side == US).into(), is as usize - 1, step]);
                }
            }
        }
        for side in Color::ALL {
            let passers = self.after.passed_pawns(side);
            if passers.contains(to) {
                let outruns = board.king_of(THEM).is_some_and(|king| {
                    king.distance(Square::from_coords(to.file(), THEM.backrank()))
                        > 8 - to.rank() as u32
                });
                facts.add(
                    PASSER,
                    [to.rank() as usize, outruns.into(), self.safe.into()],
                );
            } else if let Some(pawn) = side.fold_wb(passers.last(), passers.first()) {
                let goal = Square::from_coords(pawn.file(), (!side).backrank());
                let path = attacks::between(pawn, goal).with(goal);
                let covers = board.attacks_from(to).with(to).intersects(path);
                let steps = path.count() - 1;
                facts.add(TO_PASSER, [role, (side == US).into(), steps, covers.into()]);
            }
        }
    }

    /// Who can take the piece where it lands, and who takes back.
    fn describe_contest(&self, facts: &mut Facts) {
        let (role, to, after) = (self.role, self.to, &self.after);
        let crowds = [THEM, US].map(|side| after.attackers(to, side));
        let [hunter, guard] =
            crowds.map(|crowd| role_or_none(cheapest(&after.board, crowd).map(|(_, role)| role)));
        facts.add(
            CAPTURE,
            [
                role,
                role_or_none(self.played.capture()),
                amount(after.loss(to)),
            ],
        );
        facts.add(TARGET_CHEAPEST, [role, hunter, guard]);
        if self.safe {
            for watcher in after.watchers(to) {
                let takes = self.played.is_capture();
                facts.add(TARGET_WATCHER, [role, piece_index(watcher), takes.into()]);
            }
        } else if let Some((square, hunter)) = cheapest(&after.board, crowds[0]) {
            // A capture from afar, or backwards, is easily overlooked.
            let range = square.distance(to) as usize - 1;
            let direction = centred(square.rank() - to.rank(), 1);
            facts.add(HUNTER_RANGE, [role_index(hunter), range, direction]);
        }
        if crowds[0].any() {
            facts.add(TARGET_CROWD, [role, crowds[0].count(), crowds[1].count()]);
        }
        if let Some(victim) = self.played.capture() {
            let before = &self.scene.survey;
            let menaced = before.board.attacks_from(to) & before.board.white();
            let menace = menaced
                .into_iter()
                .map(|square| before.danger(square, US))
                .max();
            facts.add(
                VICTIM,
                [role_index(victim), to.rank() as usize, menace.unwrap_or(0)],
            );
        }
        let is_equal =
            |square| after.board.role_at(square).map(worth) == Some(worth(self.played.role()));
        let trades = self.played.capture().map(worth) == Some(worth(self.played.role()));
        if self.safe && crowds[0].any() && (trades || crowds[0].into_iter().any(is_equal)) {
            facts.add(
                TRADE,
                [role, centred(self.scene.lead / 2, 2), trades.into()],
            );
        }
        let beside = attacks::pawn_attacks(US, to);
        let ahead = [8, 16, 32]
            .into_iter()
            .fold(beside, |ahead, step| ahead | ahead.shift(step));
        if self.safe
            && to.rank() >= Rank::Fourth
            && ahead.is_disjoint(after.board.by_piece(THEM.pawn()))
        {
            let held = after.sides[US].pawn_attacks.contains(to);
            facts.add(
                OUTPOST,
                [
                    role,
                    to.rank() as usize - Rank::Fourth as usize,
                    held.into(),
                ],
            );
        }
        let chasers = attacks::pawn_attacks(US, to).shift(8) & after.board.by_piece(THEM.pawn());
        facts.add(
            TARGET_FREEDOM,
            [role, after.safe_reach(to).count(), chasers.any().into()],
        );
    }

    /// What the piece attacks, defends and pins, and what it could attack next.
    fn describe_aims(&self, facts: &mut Facts) {
        let (role, to, after, board) = (self.role, self.to, &self.after, &self.after.board);
        let piece = self.played.promotion().unwrap_or(self.played.role()).of(US);
        let seen = board.attacks_from(to);
        let seen_before = self.scene.survey.board.attacks_from(self.from);
        for square in seen & after.attacked_pieces() {
            if let Some(other) = board.piece_at(square) {
                let danger = after.danger(square, other.color);
                let is_new = !seen_before.contains(square);
                facts.add(CONTACT, [role, piece_index(other), danger, is_new.into()]);
                if other.color == THEM && other.role != Role::King && is_new && self.safe {
                    let pinned = after.screened(square, THEM) > Some(other.role.max(Role::Bishop));
                    let exits = after.safe_reach(square).count();
                    facts.add(CORNERS, [role_index(other.role), exits, pinned.into()]);
                }
            }
        }
        for square in seen & !seen_before & board.white() & !after.attacked_pieces() {
            let was_loose = !self.scene.survey.sides[US].attacks.contains(square);
            let friend = board.role_at(square).filter(|&friend| friend != Role::King);
            if let Some(friend) =
                friend.filter(|_| self.safe && (was_loose || board.sliders().contains(square)))
            {
                facts.add(SUPPORT, [role, role_index(friend), was_loose.into()]);
            }
        }
        let behind = attacks::attacks(to, piece, board.occupied() & !seen) & !seen;
        for square in behind & board.black() & !board.pawns() {
            let screen = (attacks::between(to, square) & board.occupied()).first();
            if let Some((screen, target)) = screen
                .and_then(|screen| board.piece_at(screen))
                .zip(board.role_at(square))
            {
                let slider = role.saturating_sub(role_index(Role::Bishop));
                facts.add(X_RAY, [slider, piece_index(screen), role_index(target)]);
            }
        }
        if self.safe {
            let [was, is] = [seen_before, seen].map(|all| (all & THEIR_HALF).count() as i32);
            facts.add(INROADS, [role, centred(is - was, 3)]);
        }
        let pressed = seen & after.king_zone(THEM);
        if pressed.any() {
            let shared = pressed
                .into_iter()
                .filter(|&one| after.attackers(one, US).more_than_one());
            facts.add(KING_PRESSURE, [role, pressed.count(), shared.count()]);
        }
        let posts = after.safe_reach(to);
        for square in after.prey(THEM, piece.role) & !seen {
            let lines = attacks::attacks(square, piece.role.of(THEM), board.occupied());
            if let Some(target) = board.role_at(square).filter(|_| lines.intersects(posts)) {
                facts.add(NEXT_TARGET, [role, role_index(target)]);
            }
        }
    }

    fn describe_changes(&self, facts: &mut Facts) {
        let (before, after, safe) = (&self.scene.survey, &self.after, usize::from(self.safe));
        let stayed = (before.board.occupied() & after.board.occupied()).without(self.to);
        for square in (before.attacked_pieces() | after.attacked_pieces()) & stayed {
            let Some(piece) = after.board.piece_at(square) else {
                continue;
            };
            let [was, is] = [before, after].map(|survey| survey.danger(square, piece.color));
            if was != is {
                facts.add(DANGER_CHANGE, [piece_index(piece), was, is, safe]);
            }
        }
        let worst = |side| [before, after].map(|survey| amount(survey.sides[side].worst[0]));
        let [was, is] = worst(THEM);
        facts.add(OUR_WORST, worst(US));
        if was + is > 0 {
            facts.add(THEIR_WORST, [was, is, safe]);
        }
        if after.sides[THEM].worst[1] > 0 {
            facts.add(DOUBLE_THREAT, [amount(after.sides[THEM].worst[1]), safe]);
        }
        for (index, side) in [US, THEM].into_iter().enumerate() {
            let freed = (after.sides[side].mobility - before.sides[side].mobility) / 2;
            if freed != 0 {
                facts.add(MOBILITY, [index, centred(freed, 4)]);
            }
            let [was, is] = [before, after].map(|survey| survey.king_danger(side));
            if was != is {
                facts.add(KING_DANGER, [index, was, is]);
            }
            let [was, is] = [before, after].map(|survey| survey.pawn_flaws(side));
            if was != is {
                let change = |flaw: usize| centred(is[flaw] as i32 - was[flaw] as i32, 1);
                facts.add(PAWN_FLAWS, [index, change(0), change(1)]);
            }
            let (was, is) = (self.scene.forks[index], after.forks(side));
            if was != is {
                facts.add(FORKS, [index, was, is]);
            }
        }
    }

    fn describe_tactics(&self, facts: &mut Facts) {
        let (board, safe) = (&self.after.board, usize::from(self.safe));
        let taken = material(board, US) - material(board, THEM) - self.scene.lead;
        facts.add(OUTCOME, [balance(self.gain), amount(taken)]);
        let checking = checkers(board, THEM);
        if checking.any() {
            let discovered = checking != Bitboard::from(self.to);
            let kind = usize::from(discovered) + usize::from(checking.more_than_one());
            facts.add(CHECK, [self.role, kind, safe]);
            let ways_out = escapes(board, THEM).count();
            facts.add(ESCAPES, [ways_out, safe]);
            if ways_out == 0 {
                facts.add(MATES, [self.role]);
            }
            return;
        }
        // A move that plainly drops a piece needs no closer look, and most moves do.
        if !self.safe && self.gain < -1 {
            return;
        }
        let theirs = -self.gain - self.scene.lead;
        let extra = after_checks(board, THEM, theirs) - theirs;
        if extra > 0 || self.scene.threat > 0 {
            facts.add(
                OUTCOME_WITH_CHECKS,
                [balance(-extra), (self.scene.threat > 0).into()],
            );
        }
        let ours = self.scene.lead + taken + self.after.sides[THEM].worst[0];
        let follow_up = after_checks(board, US, ours) - ours;
        if follow_up > 0 {
            facts.add(FOLLOW_UP, [amount(follow_up), safe]);
        }
    }

    fn describe_answer(&self, last: Move, earlier: &Survey, facts: &mut Facts) {
        let (before, after, safe) = (&self.scene.survey, &self.after, usize::from(self.safe));
        let arrival = landing(last, THEM);
        let left = last.from().unwrap_or(arrival);
        facts.add(
            TARGET_NEAR_LAST,
            [arrival, left].map(|square| self.to.distance(square) as usize),
        );
        if self.to == arrival {
            facts.add(RECAPTURE, [self.role, last.is_capture().into(), safe]);
        } else if after.board.attacks_from(self.to).contains(arrival) {
            facts.add(HITS_LAST, [self.role, role_index(last.role()), safe]);
        }
        if self.to != arrival {
            let was_open =
                reach(&earlier.board, self.from, self.played.role().of(US)).contains(self.to);
            let [was, is] = [earlier, before].map(|survey| survey.attackers(self.to, THEM).count());
            if (!was_open || was != is) && !self.played.is_castle() {
                let guards = centred(is as i32 - was as i32, 1);
                facts.add(NEW_CHANCE, [self.role, was_open.into(), safe, guards]);
            }
            if self.played.is_capture() {
                facts.add(
                    NEW_PREY,
                    [earlier, before].map(|survey| amount(survey.loss(self.to))),
                );
            }
        }
        let threat = |survey: &Survey| {
            let hit = survey.board.attacks_from(arrival) & survey.board.white();
            amount(
                hit.into_iter()
                    .map(|square| survey.loss(square))
                    .max()
                    .unwrap_or(0),
            )
        };
        if self.to != arrival && threat(before) > 0 {
            facts.add(LAST_THREAT, [threat(before), threat(after)]);
        }
    }
}
