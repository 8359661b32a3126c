//! One line in the search, with what it costs us and what it asks of each side.

use std::sync::Arc;

use shakmaty::{Chess, Move, zobrist::Zobrist64};

use super::{
    findings::{Burden, FoundLine, Problem},
    goal::Goal,
    parameters::FIND,
};
use crate::{
    analysis::{Analysis, Verdict},
    chess::{
        side::Side,
        state::{self, GameState},
    },
    metric::{classify::Scale, mean, rounded},
    study::graph::{self, Graph},
};

#[derive(Clone)]
pub(super) struct Branch {
    pub moves: Vec<Move>,
    /// One more than there are moves.
    positions: Vec<Arc<Analysis>>,
    /// Those of the given moves too.
    passed: Vec<Zobrist64>,
    /// What our moves give up, in pawns, by the analyses that the report shows.
    pub loss: f64,
    /// The same by the worst that any search says.
    pub spent: f64,
    /// Both sides have played the engine's first choices.
    pub is_main_line: bool,
}

impl Branch {
    pub(super) fn root(analysis: Arc<Analysis>, passed: Vec<Zobrist64>) -> Self {
        Self {
            moves: Vec::new(),
            positions: vec![analysis],
            passed,
            loss: 0.0,
            spent: 0.0,
            is_main_line: true,
        }
    }

    pub(super) fn last(&self) -> &Analysis {
        &self.positions[self.moves.len()]
    }

    pub(super) fn state(&self) -> &GameState {
        &self.last().state
    }

    pub(super) fn has_passed(&self, position: &Chess) -> bool {
        self.passed.contains(&state::hash(position))
    }

    fn is_best(&self, next: Move) -> bool {
        self.last().best().is_some_and(|best| best.legal == next)
    }

    pub(super) fn stays_main_line(&self, next: Move) -> bool {
        self.is_main_line && self.is_best(next)
    }

    pub(super) fn is_sound(&self, goal: &Goal) -> bool {
        rounded(self.loss, 4) <= goal.max_loss
    }

    /// Sound, with room to spare for a deeper search.
    pub(super) fn is_safe(&self, goal: &Goal) -> bool {
        graph::is_safe(self.spent, goal.max_loss)
    }

    /// Whether the line would stay sound after a move, or even safe, by that move's own score.
    pub(super) fn can_afford(&self, candidate: &Verdict, goal: &Goal, safely: bool) -> bool {
        let pawns = Scale::Pawns.loss(candidate.best().score, candidate.score);
        let fits = if safely {
            graph::is_safe(self.spent + pawns, goal.max_loss)
        } else {
            rounded(self.loss + pawns, 4) <= goal.max_loss
        };
        fits || self.is_best(candidate.legal)
    }

    /// The graph has the positions before and after the move.
    pub(super) fn extended(
        &self,
        next: Move,
        after: Arc<Analysis>,
        graph: &Graph,
        goal: &Goal,
    ) -> Self {
        let mut branch = self.clone();
        if self.last().turn() == goal.side
            && let Some(node) = graph.get(state::hash(self.last().position()))
            && let Some(edge) = node.edge(next)
        {
            let refutation =
                (graph.second_loss(node, edge)).filter(|&loss| loss >= FIND.refutation);
            branch.loss += graph.first_loss(node, edge).max(refutation.unwrap_or(0.0));
            branch.spent += graph.loss(node, edge);
        }
        branch.is_main_line = self.stays_main_line(next);
        branch.passed.push(state::hash(after.position()));
        branch.moves.push(next);
        branch.positions.push(after);
        branch
    }

    /// With a rating, the chance of getting to each position: the opponent need not cooperate.
    fn reaches(&self, goal: &Goal) -> Option<Vec<f64>> {
        let mut reaches = vec![1.0];
        self.positions[0].risk.as_ref()?;
        for (analysis, &played) in self.positions.iter().zip(&self.moves) {
            let is_ours = analysis.turn() == goal.side;
            let chance = if is_ours {
                1.0
            } else {
                analysis.chance_of(played)?
            };
            reaches.push(reaches[reaches.len() - 1] * chance);
        }
        Some(reaches)
    }

    fn burden(&self, goal: &Goal) -> Burden {
        let reaches = self.reaches(goal);
        let of = |is_ours: bool| {
            let turns = (self.positions.iter().enumerate())
                .filter(|(_, one)| (one.turn() == goal.side) == is_ours && !one.is_over())
                .map(|(ply, analysis)| (ply, analysis.difficulty()));
            let Some(reaches) = &reaches else {
                return mean(turns.map(|(_, difficulty)| difficulty)).unwrap_or(0.0);
            };
            // Their bad move leaves the line, which their reach allows for. Ours does not.
            let mut unharmed = 1.0;
            turns.fold(0.0, |sum, (ply, risk)| {
                let here = reaches[ply] * unharmed * risk;
                unharmed *= if is_ours { 1.0 - risk } else { 1.0 };
                sum + here
            })
        };
        Burden {
            ours: rounded(of(true), 3),
            theirs: rounded(of(false).min(1.0), 3),
        }
    }

    pub(super) fn merit(&self, goal: &Goal) -> f64 {
        let burden = self.burden(goal);
        burden.theirs - if goal.one_sided { burden.ours } else { 0.0 }
    }

    pub(super) fn reach(&self, goal: &Goal) -> Option<f64> {
        self.reaches(goal)?.pop()
    }

    /// How a line ranks while it grows: its merit, plus what the opponents who are still in it may
    /// yet do wrong, less a little for the loss that it has used up.
    pub(super) fn promise(&self, goal: &Goal) -> f64 {
        let unspent_matters = self.moves.len() + 2 <= goal.plies && goal.max_loss > 0.0;
        if !unspent_matters {
            return self.merit(goal);
        }
        let spent = (self.spent / goal.max_loss).min(1.0);
        let reach = self.reach(goal).unwrap_or(0.0);
        self.merit(goal) + FIND.usual_risk_ahead * reach - FIND.thrift * spent
    }

    fn moves_of(&self, side: Side) -> Vec<Move> {
        let steps = self.positions.iter().zip(&self.moves);
        steps
            .filter(|(analysis, _)| analysis.turn() == side)
            .map(|(_, &played)| played)
            .collect()
    }

    /// The positions that it reaches once `shared` moves have been played.
    fn passed_after(&self, shared: usize) -> &[Zobrist64] {
        &self.passed[self.passed.len() - (self.moves.len() - shared)..]
    }

    /// We play another move somewhere, and the two lines never meet again after they part.
    pub(super) fn really_differs_from(&self, other: &Self, side: Side) -> bool {
        let pairs = self.moves.iter().zip(&other.moves);
        let shared = pairs.take_while(|(one, other)| one == other).count();
        let own_moves = self.moves_of(side);
        let other_moves = other.moves_of(side);
        let has_own_idea = own_moves.iter().any(|played| !other_moves.contains(played))
            || (own_moves.is_empty() && shared == 0);
        let meets_again = (self.passed_after(shared).iter())
            .any(|position| other.passed_after(shared).contains(position));
        has_own_idea && !meets_again
    }

    /// The positions in which the opponent has something to find, with their plies.
    pub(super) fn problems(&self, side: Side) -> impl Iterator<Item = (usize, &Analysis)> {
        let positions = self.positions.iter().map(Arc::as_ref).enumerate();
        positions.filter(move |(_, analysis)| analysis.turn() != side && analysis.poses_a_problem())
    }

    pub(super) fn found(&self, goal: &Goal, problems: Vec<Problem>) -> FoundLine {
        let mut positions = self.positions.clone();
        for (ply, &played) in self.moves.iter().enumerate() {
            Arc::make_mut(&mut positions[ply]).refute_with(played, &self.positions[ply + 1]);
        }
        FoundLine {
            moves: self.moves.clone(),
            positions,
            loss: rounded(self.loss, 2),
            burden: self.burden(goal),
            reach: self.reach(goal),
            problems,
        }
    }
}
