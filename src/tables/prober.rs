//! A position's result under the fifty-move rule, with its true halfmove clock.

use std::collections::HashMap;

use shakmaty::{Board, Chess, Color, Move, Position, zobrist::Zobrist64};
use shakmaty_syzygy::{AmbiguousWdl, Metric, ProbeError, Syzygy, SyzygyError};

use super::files::{Files, damaged};
use crate::{
    chess::{
        score::{Eval, Outcome, Score, ToMove},
        state::{FIFTY_MOVES, hash},
    },
    error::{Error, Result},
};

/// How many positions may be looked into to settle one whose distance is rounded. After that the
/// count is taken to end on the winner's move, as it mostly does.
const MOST_DOUBTFUL_POSITIONS: usize = 1_000;

pub(crate) struct Tables {
    files: Files,
}

/// What the tables say of a position, for the side to move.
#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    pub outcome: Outcome,
    /// Plies to the next capture, pawn move or mate. It is 0 just after one.
    distance: u32,
}

impl Entry {
    pub(super) fn eval(self) -> Eval {
        Eval::from_tables(self.outcome, self.distance)
    }
}

/// The results that were played out, by position and clock.
pub(super) type Settled = HashMap<(Zobrist64, u32), Outcome>;
type Probe<T> = std::result::Result<T, SyzygyError>;

impl Tables {
    pub(super) fn new(files: Files) -> Self {
        Self { files }
    }

    pub(super) fn most_men(&self) -> usize {
        self.files.tablebase.max_pieces()
    }

    /// `None` if the tables do not cover the position.
    pub(super) fn probe(&self, position: &Chess, settled: &mut Settled) -> Result<Option<Entry>> {
        self.if_covered(position, || self.entry(position, settled))
    }

    /// The result were there no fifty-move rule.
    pub(super) fn unhurried_result(&self, position: &Chess) -> Result<Option<Outcome>> {
        self.if_covered(position, || {
            let distance = self.files.tablebase.probe_dtz(position)?;
            Ok(match distance.ignore_rounding().0 {
                ..0 => Outcome::Loss,
                0 => Outcome::Draw,
                1.. => Outcome::Win,
            })
        })
    }

    /// The quickest way to make progress in a win, and the slowest in a loss.
    pub(super) fn best_move(
        &self,
        position: &Chess,
        settled: &mut Settled,
    ) -> Result<Option<Move>> {
        let replies = self.replies(position, settled)?.unwrap_or_default();
        let for_opponent = |(_, entry): &(Move, Entry)| Score::<ToMove>::new(entry.eval());
        Ok(replies
            .into_iter()
            .min_by_key(for_opponent)
            .map(|best| best.0))
    }

    /// Each legal move, with the entry of the position that it leads to.
    fn replies(
        &self,
        position: &Chess,
        settled: &mut Settled,
    ) -> Result<Option<Vec<(Move, Entry)>>> {
        let reply = |legal| Ok((legal, self.entry(&after(position, legal), settled)?));
        self.if_covered(position, || {
            position.legal_moves().into_iter().map(reply).collect()
        })
    }

    fn if_covered<T>(&self, position: &Chess, ask: impl FnOnce() -> Probe<T>) -> Result<Option<T>> {
        let men = position.board().occupied().count();
        if men > self.files.tablebase.max_pieces() || position.castles().any() {
            return Ok(None);
        }
        match ask() {
            Ok(answer) => Ok(Some(answer)),
            Err(SyzygyError::ProbeFailed {
                metric,
                material,
                error,
            }) => Err(self.failure(metric, &material.to_string(), &error)),
            Err(_) => Ok(None),
        }
    }

    fn failure(&self, metric: Metric, material: &str, error: &ProbeError) -> Error {
        let kind = match metric {
            Metric::Wdl => Chess::TBW,
            Metric::Dtz => Chess::TBZ,
        };
        let path = self.files.path_of(material, kind.ext);
        let path = path.unwrap_or(material.as_ref());
        match error {
            ProbeError::Read { error } => Error::file("read the endgame table", path, error),
            _ => damaged(path, "its contents make no sense"),
        }
    }

    fn entry(&self, position: &Chess, settled: &mut Settled) -> Probe<Entry> {
        let at_once = |outcome| Entry {
            outcome,
            distance: 0,
        };
        if position.is_checkmate() {
            return Ok(at_once(Outcome::Loss));
        }
        let clock = position.halfmoves();
        if clock >= FIFTY_MOVES || position.is_insufficient_material() {
            return Ok(at_once(Outcome::Draw));
        }
        let dtz = self.files.tablebase.probe_dtz(position)?;
        let plies = dtz.ignore_rounding().0.unsigned_abs();
        let outcome = match AmbiguousWdl::from_dtz_and_halfmoves(dtz, clock) {
            AmbiguousWdl::Win => Outcome::Win,
            AmbiguousWdl::Loss => Outcome::Loss,
            AmbiguousWdl::MaybeWin => self.settle(position, Outcome::Win, plies, settled)?,
            AmbiguousWdl::MaybeLoss => self.settle(position, Outcome::Loss, plies, settled)?,
            _ => Outcome::Draw,
        };
        let distance = if clock == 0 { 0 } else { plies };
        Ok(Entry { outcome, distance })
    }

    /// Some tables count whole moves, so a distance of `plies` may be one short. Where that ply is
    /// past the hundredth, this finds out whether `claimed` comes in time.
    fn settle(
        &self,
        position: &Chess,
        claimed: Outcome,
        plies: u32,
        settled: &mut Settled,
    ) -> Probe<Outcome> {
        let is_winners_turn = claimed == Outcome::Win;
        let winner = position.turn() ^ !is_winners_turn;
        let key = (hash(position), position.halfmoves());
        if let Some(&known) = settled.get(&key) {
            return Ok(known);
        }
        // A count that ends on the winner's move is odd from the winner's turn.
        let is_too_long = settled.len() >= MOST_DOUBTFUL_POSITIONS;
        if is_too_long || !can_loser_reset_clock(position.board(), winner) {
            let is_true = (plies % 2 == 1) == is_winners_turn;
            return Ok(if is_true { claimed } else { Outcome::Draw });
        }
        // The winner needs one move that wins, and the loser one that does not lose.
        let hoped_for = match claimed {
            Outcome::Win => Outcome::Win,
            _ => Outcome::Draw,
        };
        let mut best = claimed.min(Outcome::Draw);
        for legal in position.legal_moves() {
            let theirs = self.entry(&after(position, legal), settled)?.outcome;
            best = best.max(theirs.reversed());
            if best >= hoped_for {
                break;
            }
        }
        settled.insert(key, best);
        Ok(best)
    }
}

/// Whether the loser might move a pawn or capture, and still lose.
fn can_loser_reset_clock(board: &Board, winner: Color) -> bool {
    let men = board.by_color(winner) & !board.kings();
    let defenders = board.by_color(!winner) & !board.kings();
    let are_minor = men.is_subset(board.knights() | board.bishops());
    let needs_every_man =
        men.count() == 1 || (men.count() == 2 && are_minor && defenders.is_empty());
    (defenders & board.pawns()).any() || !needs_every_man
}

pub(super) fn after(position: &Chess, legal: Move) -> Chess {
    let mut reached = position.clone();
    reached.play_unchecked(legal);
    reached
}
