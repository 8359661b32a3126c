//! An engine's line, seen as one side's attempt to win something from the other.

use shakmaty::{Chess, Color, Move, Position, Square};

use super::{
    evidence::{Evidence, passed},
    material::{after, captures_due, exchange, takings},
};
use crate::chess::notation;

/// A gain of this many points, such as the exchange, is what a combination is played for.
pub(super) const SERIOUS: i32 = 2;

/// The attacker moves at the even plies.
#[derive(Clone)]
pub(super) struct Sequence {
    /// The defender's move that came before. What it took counts against the attacker.
    pub provoked_by: Option<Move>,
    pub moves: Vec<Move>,
    /// One more than the moves: each move's position, and then the last.
    positions: Vec<Chess>,
}

/// The material that a sequence wins.
#[derive(Debug, Clone, Copy)]
pub(super) struct Gain {
    pub points: i32,
    /// The attacker's move that wins it.
    pub ply: usize,
}

impl Sequence {
    pub(super) fn new(start: Chess, provoked_by: Option<Move>, line: &[Move]) -> Self {
        let mut sequence = Self {
            provoked_by,
            moves: Vec::new(),
            positions: vec![start],
        };
        sequence.extend(line);
        sequence
    }

    /// Whether nothing is in the air after so many plies: no check, no exchange and no piece to be won.
    fn is_quiet_after(&self, plies: usize) -> bool {
        let position = self.before(plies);
        let can_win = |position: &Chess| !captures_due(position, None).is_empty();
        let last = plies.checked_sub(1).map(|ply| self.moves[ply]);
        last.is_none_or(|last| takings(last) == 0)
            && !can_win(position)
            && passed(position).is_some_and(|position| !can_win(&position))
    }

    pub(super) fn ends_quietly(&self) -> bool {
        self.is_quiet_after(self.moves.len())
    }

    /// The line, followed on by the search of its end until it is quiet.
    pub(super) fn followed_on(mut self, evidence: &Evidence) -> Self {
        let sequel = evidence.on(self.end()).map_or(&[][..], |probe| &probe.line);
        for &next in sequel {
            if self.ends_quietly() {
                break;
            }
            self.extend(&[next]);
        }
        self
    }

    /// The line with the captures that are due at its end, since it may break off in an exchange.
    pub(super) fn settled(&self) -> Self {
        let mut settled = self.clone();
        let last = self.moves.last().copied().or(self.provoked_by);
        settled.extend(&captures_due(self.end(), last));
        // A line's last move was hardly searched, so what it gives away is an accident.
        let plies = self.moves.len();
        if plies > 1 && settled.takes_an_offer(plies) {
            let start = self.positions[0].clone();
            return Self::new(start, self.provoked_by, &self.moves[..plies - 1]).settled();
        }
        settled
    }

    /// Whether a ply captures, and the next takes back.
    pub(super) fn is_taken_back(&self, ply: usize) -> bool {
        matches!(self.moves.get(ply..ply + 2), Some(&[one, next]) if one.is_capture() && next.to() == one.to())
    }

    /// Whether a ply takes a man that has just gone there quietly, and not to block a check.
    pub(super) fn takes_an_offer(&self, ply: usize) -> bool {
        let Some(&[offer, capture]) = self.moves.get(ply.saturating_sub(1)..=ply) else {
            return false;
        };
        capture.to() == offer.to() && takings(offer) == 0 && !self.before(ply - 1).is_check()
    }

    /// Whether the first move takes a man for nothing, and the reply only puts in a trade or a
    /// desperate capture elsewhere.
    pub(super) fn starts_with_a_free_capture(&self) -> bool {
        let &[capture, reply, recapture, ..] = &self.moves[..] else {
            return false;
        };
        let taken = takings(capture);
        let is_free = capture.is_capture()
            && !capture.is_promotion()
            && !capture.is_en_passant()
            && exchange(self.before(0), capture) == taken
            && self.balance(1) == taken;
        let is_aside = reply.to() != capture.to() && recapture.to() == reply.to();
        let is_the_point = self.balance(3) == taken || (self.balance(3) > taken && taken > 1);
        is_free && reply.is_capture() && is_aside && is_the_point
    }

    fn extend(&mut self, line: &[Move]) {
        for &next in line {
            self.positions.push(after(self.end(), next));
            self.moves.push(next);
        }
    }

    /// The same line, with nothing counted for what the move before it took.
    pub(super) fn by_itself(&self) -> Self {
        Self {
            provoked_by: None,
            ..self.clone()
        }
    }

    pub(super) fn attacker(&self) -> Color {
        self.positions[0].turn()
    }

    pub(super) fn before(&self, ply: usize) -> &Chess {
        &self.positions[ply]
    }

    pub(super) fn after(&self, ply: usize) -> &Chess {
        &self.positions[ply + 1]
    }

    pub(super) fn end(&self) -> &Chess {
        &self.positions[self.moves.len()]
    }

    pub(super) fn san(&self, ply: usize) -> String {
        notation::san(self.before(ply), self.moves[ply])
    }

    /// The plies of the attacker's moves.
    pub(super) fn attacks(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.moves.len()).step_by(2)
    }

    /// Whether the attacker's moves up to a ply all check or capture, but for one at most.
    pub(super) fn is_forcing_up_to(&self, last: usize) -> bool {
        let is_quiet = |&ply: &usize| {
            ply <= last && takings(self.moves[ply]) == 0 && !self.after(ply).is_check()
        };
        self.attacks().filter(is_quiet).count() <= 1
    }

    /// The attacker's gain over the first so many plies.
    pub(super) fn balance(&self, plies: usize) -> i32 {
        let signed = |(ply, &played): (usize, &Move)| match ply % 2 {
            0 => takings(played),
            _ => -takings(played),
        };
        let within: i32 = self.moves.iter().take(plies).enumerate().map(signed).sum();
        within - self.provoked_by.map_or(0, takings)
    }

    pub(super) fn final_balance(&self) -> i32 {
        self.balance(self.moves.len())
    }

    /// What the attacker wins and keeps, if anything.
    pub(super) fn gain(&self) -> Option<Gain> {
        let points = self.final_balance();
        let enough = points.min(SERIOUS);
        let holds = |ply: usize| self.balance(ply + 2) >= enough;
        // A check in between may put a recapture off by one move.
        let is_kept = |from: usize| {
            (self.attacks().filter(|&ply| ply > from)).all(|ply| holds(ply) || holds(ply + 2))
        };
        let wins = |&ply: &usize| takings(self.moves[ply]) > 0 && holds(ply) && is_kept(ply);
        let ply = self.attacks().find(wins).filter(|_| points > 0)?;
        Some(Gain { points, ply })
    }

    /// The ply that captures the defender's piece which stands on a square after `ply`, wherever
    /// it has gone by then.
    pub(super) fn capture_of(&self, mut square: Square, ply: usize) -> Option<usize> {
        for (later, played) in self.moves.iter().enumerate().skip(ply + 1) {
            if later % 2 == 0 && played.to() == square && played.is_capture() {
                return Some(later);
            }
            if later % 2 == 1 && played.from() == Some(square) {
                square = played.to();
            }
        }
        None
    }
}
