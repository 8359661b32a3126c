//! One line in the search, with what it costs us and what it asks of each side.

use std::sync::Arc;

use shakmaty::{Chess, Move, zobrist::Zobrist64};

use super::{
    Goal,
    reports::{Burden, FoundLine, Moment},
};
use crate::{
    analysis::{
        reports::{MoveReport, Played, PositionReport, Side},
        risk,
    },
    chess::{
        notation,
        score::Eval,
        state::{self, GameState},
    },
    human::{self, Player},
    metric::{classify::Class, mean, rounded},
};

/// A move chosen from many for looking sound tends to lose more in a deeper search, so a safe line
/// keeps this share of the allowed loss in reserve for each that is not the engine's first choice.
const DEVIATION_SHARE: f64 = 0.2;
/// While a line grows, using up all the allowed loss counts as this much less burden.
const THRIFT: f64 = 0.04;
/// Whose mistakes are shown when no rating is given.
const CLUB_PLAYER: Player = Player { rating: 1600, base_seconds: 600, increment_seconds: 0 };

#[derive(Clone)]
pub(super) struct Branch {
    pub state: GameState,
    pub moves: Vec<Move>,
    /// One more than there are moves.
    positions: Vec<Arc<(GameState, PositionReport)>>,
    /// Those of the given moves too.
    passed: Vec<Zobrist64>,
    /// Ours, in pawns.
    loss: f64,
    /// What a deeper search may add to that.
    reserve: f64,
    is_main_line: bool,
}

impl Branch {
    pub(super) fn root(state: GameState, report: PositionReport, passed: Vec<Zobrist64>) -> Self {
        let positions = vec![Arc::new((state.clone(), report))];
        Self {
            state,
            moves: Vec::new(),
            positions,
            passed,
            loss: 0.0,
            reserve: 0.0,
            is_main_line: true,
        }
    }

    pub(super) fn last(&self) -> &PositionReport {
        &self.positions[self.moves.len()].1
    }

    pub(super) fn has_passed(&self, position: &Chess) -> bool {
        self.passed.contains(&state::hash(position))
    }

    fn is_best(&self, next: Move) -> bool {
        self.last()
            .moves
            .first()
            .is_some_and(|best| best.uci == notation::uci(self.state.position(), next))
    }

    pub(super) fn stays_main_line(&self, next: Move) -> bool {
        self.is_main_line && self.is_best(next)
    }

    /// In pawns, whatever the scale of the classes.
    fn fall_to(&self, eval: Eval) -> f64 {
        let fall = self.last().eval.map_or(0, Eval::clamped_centipawns) - eval.clamped_centipawns();
        f64::from(if self.last().turn == Side::White { fall } else { -fall }).max(0.0) / 100.0
    }

    pub(super) fn is_sound(&self, goal: &Goal) -> bool {
        rounded(self.loss, 4) <= goal.max_loss
    }

    /// Sound, with room to spare for a deeper search.
    pub(super) fn is_safe(&self, goal: &Goal) -> bool {
        rounded(self.loss + self.reserve, 4) <= goal.max_loss
    }

    /// Whether the line would stay sound after a move, or even safe, by that move's own score.
    pub(super) fn can_afford(&self, candidate: &MoveReport, goal: &Goal, safely: bool) -> bool {
        let is_best = self.last().moves.first().is_some_and(|best| best.uci == candidate.uci);
        let reserve = if safely { self.reserve + DEVIATION_SHARE * goal.max_loss } else { 0.0 };
        is_best || rounded(self.loss + reserve + self.fall_to(candidate.eval), 4) <= goal.max_loss
    }

    pub(super) fn extended(
        &self,
        next: Move,
        state: GameState,
        report: PositionReport,
        goal: &Goal,
    ) -> Self {
        let mut branch = self.clone();
        if self.last().turn == goal.side && !self.is_best(next) {
            // The move's own search may have stopped early. That of the position after it did not.
            let evals = [
                entry(self.last(), self.state.position(), next).map(|one| one.eval),
                report.searched_eval,
            ];
            let loss =
                evals.into_iter().flatten().map(|eval| self.fall_to(eval)).fold(0.0, f64::max);
            let one_ply_deeper = report.eval.map_or(0.0, |eval| self.fall_to(eval));
            branch.loss += loss;
            branch.reserve += (one_ply_deeper - loss).max(0.0) + DEVIATION_SHARE * goal.max_loss;
        }
        branch.is_main_line = self.stays_main_line(next);
        branch.passed.push(state::hash(state.position()));
        branch.moves.push(next);
        branch.positions.push(Arc::new((state.clone(), report)));
        branch.state = state;
        branch
    }

    fn burden(&self, goal: &Goal) -> Burden {
        let of = |is_ours: bool| {
            let reports = self.positions.iter().map(|position| &position.1);
            let difficulties = reports
                .filter(|report| {
                    (report.turn == goal.side) == is_ours && report.sharpness.is_some()
                })
                .map(PositionReport::difficulty);
            let burden = match self.positions[0].1.risk {
                Some(_) => 1.0 - difficulties.map(|chance| 1.0 - chance).product::<f64>(),
                None => mean(difficulties).unwrap_or(0.0),
            };
            rounded(burden, 3)
        };
        Burden { ours: of(true), theirs: of(false) }
    }

    pub(super) fn merit(&self, goal: &Goal) -> f64 {
        let burden = self.burden(goal);
        burden.theirs - if goal.one_sided { burden.ours } else { 0.0 }
    }

    /// Its merit, less something for having little loss left to spend.
    pub(super) fn promise(&self, goal: &Goal) -> f64 {
        let unspent_matters = self.moves.len() + 2 <= goal.plies && goal.max_loss > 0.0;
        self.merit(goal)
            - if unspent_matters {
                THRIFT * ((self.loss + self.reserve) / goal.max_loss).min(1.0)
            } else {
                0.0
            }
    }

    /// We play another move somewhere, and the two lines never meet again after they part.
    pub(super) fn really_differs_from(&self, other: &Self, side: Side) -> bool {
        let shared =
            self.moves.iter().zip(&other.moves).take_while(|(one, other)| one == other).count();
        let after_parting = |branch: &Self| {
            branch.passed[branch.passed.len() - (branch.moves.len() - shared)..].to_vec()
        };
        let ours = |branch: &Self| {
            let steps = branch.positions.iter().zip(&branch.moves);
            steps
                .filter(|(position, _)| position.1.turn == side)
                .map(|(_, &played)| played)
                .collect::<Vec<_>>()
        };
        let (own_moves, other_moves, other_positions) =
            (ours(self), ours(other), after_parting(other));
        let has_own_idea = own_moves.iter().any(|played| !other_moves.contains(played))
            || (own_moves.is_empty() && shared == 0);
        has_own_idea
            && !after_parting(self).iter().any(|position| other_positions.contains(position))
    }

    pub(super) fn report(&self, goal: &Goal) -> FoundLine {
        let mut positions = Vec::new();
        let mut traps = Vec::new();
        for (ply, (state, report)) in self.positions.iter().map(|position| &**position).enumerate()
        {
            let played =
                self.moves.get(ply).and_then(|&played| entry(report, state.position(), played));
            positions.push(PositionReport {
                played: played.cloned().map(Played::Scored),
                ..report.clone()
            });
            if report.turn != goal.side && report.poses_a_problem() {
                let mistake = tempting_mistake(state, report)
                    .map(|mistake| risk::trap(state.position(), mistake));
                traps.push(Moment {
                    ply,
                    fen: report.fen.clone(),
                    burden: rounded(report.difficulty(), 3),
                    mistake,
                });
            }
        }
        let played = || positions.iter().filter_map(PositionReport::played);
        FoundLine {
            san: played().map(|one| one.san.clone()).collect(),
            uci: played().map(|one| one.uci.clone()).collect(),
            eval: self.last().eval.or(played().next_back().map(|last| last.eval)),
            loss: rounded(self.loss, 2),
            burden: self.burden(goal),
            critical: traps.iter().rev().max_by(|a, b| a.burden.total_cmp(&b.burden)).cloned(),
            traps,
            positions,
        }
    }
}

fn entry<'a>(report: &'a PositionReport, position: &Chess, played: Move) -> Option<&'a MoveReport> {
    let uci = notation::uci(position, played);
    report.moves.iter().find(|one| one.uci == uci)
}

/// The mistake that costs players most: likely to be played, and dear.
fn tempting_mistake<'a>(state: &GameState, report: &'a PositionReport) -> Option<&'a MoveReport> {
    let chances = human::move_chances(state.position(), state.last_move(), &CLUB_PLAYER);
    let mistakes = chances.into_iter().filter_map(|(candidate, chance)| {
        let one =
            entry(report, state.position(), candidate).filter(|one| one.class != Class::Ok)?;
        Some((
            one,
            one.probability.unwrap_or(chance) * one.loss.min(2.0 * report.settings.thresholds.bad),
        ))
    });
    mistakes.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(one, _)| one)
}
