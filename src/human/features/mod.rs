//! Describes a position and its moves to the network, as lists of facts.
//!
//! The board is turned so that White is always to move.

mod moves;
mod scene;

use std::ops::Range;

use shakmaty::{Chess, Color, Move, MoveList, Piece, Position, Role};

use self::{moves::Outcome, scene::Scene};
use super::{Player, tables::Table, tactics::MATE};

pub(crate) const DIALS: usize = 6;
const US: Color = Color::White;
const THEM: Color = Color::Black;

pub(crate) struct Features {
    /// The inputs that are numbers: the player's rating and time.
    pub dials: [f32; DIALS],
    facts: Box<[u16]>,
    position: Range<u16>,
    /// The facts that all the moves of one piece share.
    pieces: Vec<Range<u16>>,
    /// Each move's piece, and its own facts.
    moves: Vec<(u8, Range<u16>)>,
}

struct Facts(Vec<u16>);

impl Facts {
    fn add<const AXES: usize>(&mut self, table: Table<AXES>, cell: [usize; AXES]) {
        self.0.push(table.row(cell));
    }

    fn group(&mut self, describe: impl FnOnce(&mut Self)) -> Range<u16> {
        let start = self.0.len() as u16;
        describe(self);
        start..self.0.len() as u16
    }
}

impl Features {
    /// The legal moves, and the features that list them in the same order.
    pub(crate) fn of(
        position: &Chess,
        last_move: Option<Move>,
        player: &Player,
    ) -> (MoveList, Self) {
        let legal = position.legal_moves();
        let scene = Scene::of(position, last_move);
        let outcomes: Vec<_> =
            legal.iter().map(|&one| Outcome::of(&scene, position, one)).collect();
        let best = outcomes.iter().map(|outcome| outcome.gain).max().unwrap_or(0);
        let rivals = outcomes.iter().filter(|outcome| outcome.gain == best).count();

        let mut facts = Facts(Vec::with_capacity(2048));
        let whole = facts.group(|facts| scene.describe(position, best, facts));
        let (mut origins, mut pieces, mut moves) = (Vec::new(), Vec::new(), Vec::new());
        moves.reserve_exact(outcomes.len());
        for outcome in &outcomes {
            let known = origins.iter().position(|&origin| origin == outcome.from);
            let piece = known.unwrap_or_else(|| {
                origins.push(outcome.from);
                pieces.push(facts.group(|facts| scene.describe_piece(outcome.from, facts)));
                pieces.len() - 1
            });
            moves.push((piece as u8, facts.group(|facts| outcome.describe(best, rivals, facts))));
        }
        let (skill, leisure) = (player.skill() as f32, player.leisure() as f32);
        let dials =
            [1.0, skill, leisure, skill * skill / 2.0, leisure * leisure / 2.0, skill * leisure];
        (legal, Self { dials, facts: facts.0[..].into(), position: whole, pieces, moves })
    }

    pub(crate) fn position(&self) -> &[u16] {
        self.slice(&self.position)
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = &[u16]> {
        self.pieces.iter().map(|range| self.slice(range))
    }

    /// For each move, its place in `pieces` and its own facts.
    pub(crate) fn moves(&self) -> impl Iterator<Item = (usize, &[u16])> {
        self.moves.iter().map(|(piece, range)| (usize::from(*piece), self.slice(range)))
    }

    fn slice(&self, range: &Range<u16>) -> &[u16] {
        &self.facts[range.start.into()..range.end.into()]
    }
}

fn role_index(role: Role) -> usize {
    role as usize - 1
}

fn role_or_none(role: Option<Role>) -> usize {
    role.map_or(0, |role| role as usize)
}

fn piece_index(piece: Piece) -> usize {
    role_index(piece.role) + piece.color.fold_wb(0, 6)
}

/// Pawns, in the steps that matter to a player.
fn amount(pawns: i32) -> usize {
    match pawns {
        ..=0 => 0,
        1..=3 => pawns as usize,
        4..=6 => 4,
        _ if pawns < MATE / 2 => 5,
        _ => 6,
    }
}

fn balance(pawns: i32) -> usize {
    6 + amount(pawns) - amount(-pawns)
}

/// A signed number as a place on an axis from `-limit` to `limit`.
fn centred(number: i32, limit: i32) -> usize {
    (number.clamp(-limit, limit) + limit) as usize
}
