//! Gives every legal move a score, spending depth only where a class is in doubt.
//!
//! The searches depend on the position and the settings alone, never on timing.

use std::{cmp::Reverse, sync::Arc};

use futures_util::future::try_join_all;
use shakmaty::{Move, Position};

use super::{Errand, settings::Settings};
use crate::{
    chess::{
        score::{Eval, Mover, Score},
        state::{GameState, Status},
    },
    engine::evaluator::{Enough, Evaluation, Evaluator, Iteration, Limit, Priority, Request, Work},
    error::Result,
    metric::doubt::{Outlook, Trend},
};

pub(super) struct ScoredMove {
    pub candidate: Move,
    pub score: Score<Mover>,
    /// `None` if the move ends the game, and the rules gave the score.
    pub search: Option<Evaluation>,
    /// It captures, promotes or checks.
    forcing: bool,
}

pub(super) struct Scores {
    pub moves: Vec<ScoredMove>,
    pub root: Evaluation,
    pub work: Work,
}

pub(super) struct Scoring<'a> {
    pub evaluator: &'a dyn Evaluator,
    pub settings: &'a Settings,
    pub state: &'a GameState,
    pub errand: &'a Errand,
    /// The position's place among those of its errand.
    pub order: u64,
}

impl ScoredMove {
    pub(super) fn trend(&self) -> Option<Trend> {
        self.search.as_ref().map(|search| trend(&search.iterations, self.forcing))
    }

    /// Its score at each depth of its search.
    pub(super) fn by_depth(&self) -> impl Iterator<Item = (u8, Score<Mover>)> {
        let iterations = self.search.iter().flat_map(|search| &search.iterations);
        iterations.map(|iteration| (iteration.depth, iteration.score.of_previous_move()))
    }

    fn was_cut_short(&self) -> bool {
        self.search.as_ref().is_some_and(|search| !search.complete)
    }
}

fn trend(iterations: &[Iteration], forcing: bool) -> Trend {
    let latest_first = iterations.iter().rev().map(|iteration| iteration.score.of_previous_move());
    Trend::new(iterations.last().map_or(1, |last| last.depth), latest_first, forcing)
}

impl Scoring<'_> {
    /// Scores the moves of a position that has some.
    pub(super) async fn run(&self) -> Result<Scores> {
        // It comes before the moves of earlier positions, so that its own are ready to follow them.
        let first = Priority { client: self.errand.client, rank: (0, self.order) };
        let (root, mut work) = self
            .evaluator
            .evaluate(Request::new(self.state.canonical(), self.settings.limit), first)
            .await?;
        let outlook =
            Outlook::new(root.iterations.iter().rev().map(|one| one.score.of_chosen_move()));
        let position = self.state.position();
        let chosen = root.last().variation.first().and_then(|chosen| chosen.to_move(position).ok());

        let first_pass = position.legal_moves().into_iter().map(|candidate| async move {
            let scored =
                self.score(candidate, (Some(candidate) != chosen).then_some(outlook)).await;
            self.errand.on_move_scored.iter().for_each(|notify| notify());
            scored
        });
        let mut moves = Vec::new();
        for (mut scored, cost) in try_join_all(first_pass).await? {
            work += cost;
            if Some(scored.candidate) == chosen
                && scored.search.is_some()
                && !scored.score.is_mate()
            {
                scored.score = scored.score.max(outlook.best);
            }
            moves.push(scored);
        }

        // The best score may have moved, and every loss with it.
        loop {
            let unsettled = self.unsettled(&moves, outlook.best);
            if unsettled.is_empty() {
                return Ok(Scores { moves, root, work });
            }
            let again = try_join_all(
                unsettled.iter().map(|&index| self.score(moves[index].candidate, None)),
            )
            .await?;
            for (index, (scored, cost)) in unsettled.into_iter().zip(again) {
                work += cost;
                moves[index] = scored;
            }
        }
    }

    /// The moves that were cut short but need the full depth after all.
    fn unsettled(&self, moves: &[ScoredMove], expected_best: Score<Mover>) -> Vec<usize> {
        let position = self.state.position();
        let rank = |index: &usize| {
            (
                moves[*index].score,
                Reverse(crate::chess::notation::uci(position, moves[*index].candidate)),
            )
        };
        let Some(best) = (0..moves.len()).max_by_key(rank) else { return Vec::new() };
        if moves[best].was_cut_short() {
            return vec![best];
        }
        let best = moves[best].score;
        let boundaries = self.settings.thresholds.boundaries(best);
        let reopened = |one: &ScoredMove| {
            one.was_cut_short() && one.trend().is_some_and(|trend| trend.is_reopened(boundaries))
        };
        (0..moves.len()).filter(|&index| best != expected_best && reopened(&moves[index])).collect()
    }

    /// Scores one move. Given an outlook, it may stop as soon as the move's class is plain.
    async fn score(&self, candidate: Move, outlook: Option<Outlook>) -> Result<(ScoredMove, Work)> {
        let child = self.state.after(candidate);
        let forcing =
            candidate.is_capture() || candidate.is_promotion() || child.position().is_check();
        let by_rule = match child.status() {
            Status::Playing => None,
            Status::Checkmate => Some(Eval::Mate(1)),
            Status::Stalemate | Status::Draw => Some(Eval::Cp(0)),
        };
        if let Some(eval) = by_rule {
            return Ok((
                ScoredMove { candidate, score: Score::new(eval), search: None, forcing },
                Work::default(),
            ));
        }
        let enough = outlook.and_then(|outlook| self.stopping_rule(outlook, forcing));
        // The searches known to be long start first, so that short ones fill the end.
        let priority = Priority {
            client: self.errand.client,
            rank: (self.order + 1, u64::from(enough.is_some())),
        };
        let request = Request { enough, ..Request::new(child.canonical(), self.settings.limit) };
        let (search, work) = self.evaluator.evaluate(request, priority).await?;
        let score = search.last().score.of_previous_move();
        Ok((ScoredMove { candidate, score, search: Some(search), forcing }, work))
    }

    fn stopping_rule(&self, outlook: Outlook, forcing: bool) -> Option<Enough> {
        let (Limit::Depth(full_depth), false) = (self.settings.limit, self.settings.exhaustive)
        else {
            return None;
        };
        let boundaries = self.settings.thresholds.boundaries(outlook.best);
        Some(Arc::new(move |so_far| {
            trend(so_far, forcing).is_settled(outlook, boundaries, full_depth)
        }))
    }
}
