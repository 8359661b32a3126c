//! Checks a verdict before it is said, with second and deeper searches.
//!
//! Like the first searches, these never depend on timing.

use std::sync::Arc;

use futures_util::future::try_join_all;
use shakmaty::Move;

use super::{
    scores::{ScoredMove, Scores, Scrutiny, course, own_course},
    scoring::Scoring,
};
use crate::{
    chess::{
        score::{Mover, Score},
        state::GameState,
    },
    engine::evaluator::{Enough, Limit, Request},
    error::Result,
    metric::{
        classify::Class,
        confirmation::{self, Yardstick},
    },
};

/// With a shortlist, a trap's first search was shallow, and so its second need not be as deep.
const PLIES_SPARED_ON_LIKELY_TRAPS: u8 = 2;

#[derive(Clone, Copy)]
pub(super) struct Checks<'a> {
    scoring: &'a Scoring<'a>,
    /// Endgame tables have given the scores.
    pub is_exact: bool,
    /// The checks are those of a depth that is so much lower.
    spared_plies: u8,
}

impl<'a> Checks<'a> {
    pub(super) fn new(scoring: &'a Scoring<'a>) -> Result<Self> {
        let is_exact = scoring.evaluator.is_exact_in(scoring.state.position())?;
        Ok(Self {
            scoring,
            is_exact,
            spared_plies: 0,
        })
    }

    pub(super) fn for_traps(self) -> Self {
        match self.scoring.shortlist {
            Some(_) => Self {
                spared_plies: PLIES_SPARED_ON_LIKELY_TRAPS,
                ..self
            },
            None => self,
        }
    }

    /// Searches on until no score is a spike, and the best move does not rest on one search alone.
    pub(super) async fn settle(&self, scores: &mut Scores) -> Result<()> {
        if self.is_exact {
            return Ok(());
        }
        // Not the best move's score, which may be a spike.
        let mut expected = scores.root.last().score.of_chosen_move();
        if own_course(&scores.root.iterations).has_spike() {
            expected = self.recommend(scores, &[]).await?;
            self.scoring.reopen(scores).await?;
        }
        let yardstick = self.yardstick(expected);
        loop {
            let unsettled: Vec<Move> = (scores.moves.iter())
                .filter(|one| one.scrutiny == Scrutiny::First && self.may_be_settled(one))
                .filter(|one| {
                    one.course()
                        .is_some_and(|course| yardstick.is_unsettled(&course))
                })
                .map(|one| one.candidate)
                .collect();
            if !unsettled.is_empty() {
                self.search_on(scores, &unsettled, Scrutiny::Settled, yardstick)
                    .await?;
            } else if let Some(best) = self.disputed_best(scores) {
                self.search_on(scores, &[best], Scrutiny::Confirmed, yardstick)
                    .await?;
            } else {
                return Ok(());
            }
            self.scoring.reopen(scores).await?;
        }
    }

    /// Confirms those of the moves that may be mistakes, and the move to play instead. Says whether
    /// that took any search.
    pub(super) async fn confirm(&self, scores: &mut Scores, moves: &[Move]) -> Result<bool> {
        let suspects = self.suspects(scores, moves);
        if suspects.is_empty() {
            return Ok(false);
        }
        let yardstick = self.yardstick(scores.best().score);
        let is_plain = |&legal: &Move| {
            let course = scores.of(legal).and_then(|one| one.course());
            course.is_some_and(|course| yardstick.is_plainly_bad(&course))
        };
        let stands = scores.has_recommendation
            || self.spared_plies > 0
            || scores.best().score.is_mate()
            || matches!(self.scoring.settings.first_limit(), Limit::Depth(depth) if !confirmation::needs_recommendation(depth));
        if !stands && !suspects.iter().all(is_plain) {
            self.recommend(scores, &suspects).await?;
        }
        let suspects = self.suspects(scores, moves);
        let yardstick = self.yardstick(scores.best().score);
        self.search_on(scores, &suspects, Scrutiny::Confirmed, yardstick)
            .await?;
        Ok(true)
    }

    /// A search that a shortlist has stopped early is expected to be unsteady.
    fn may_be_settled(&self, one: &ScoredMove) -> bool {
        let is_complete = one.search.as_ref().is_some_and(|search| search.complete);
        self.scoring.shortlist.is_none() || is_complete
    }

    fn yardstick(&self, best: Score<Mover>) -> Yardstick {
        Yardstick::new(&self.scoring.settings.thresholds, best)
    }

    fn suspects(&self, scores: &Scores, moves: &[Move]) -> Vec<Move> {
        let best = scores.best();
        let yardstick = self.yardstick(best.score);
        (scores.moves.iter())
            .filter(|one| !self.is_exact && moves.contains(&one.candidate))
            .filter(|one| one.candidate != best.candidate && !one.is_certain())
            .filter(|one| yardstick.may_be_a_mistake(one.score))
            .map(|one| one.candidate)
            .collect()
    }

    /// The best move, if it makes a mistake of the one that the position's own search chose.
    fn disputed_best(&self, scores: &Scores) -> Option<Move> {
        let thresholds = &self.scoring.settings.thresholds;
        let best = scores.best();
        let chosen = scores.of(self.scoring.choice(&scores.root)?)?;
        let class = thresholds.class(thresholds.loss(best.score, chosen.score));
        (class != Class::Ok && !best.is_certain()).then_some(best.candidate)
    }

    /// The best of thirty shallow scores is too high more often than not. A deeper search of the
    /// position gives a fairer one, for the price of a single move's.
    async fn recommend(&self, scores: &mut Scores, suspects: &[Move]) -> Result<Score<Mover>> {
        let thresholds = self.scoring.settings.thresholds;
        let suspects: Vec<_> = (suspects.iter())
            .filter_map(|&legal| Some(scores.of(legal)?.score))
            .collect();
        let request = self.deeper_request(self.scoring.state, |full_depth| {
            Arc::new(move |so_far| {
                confirmation::can_recommend(&own_course(so_far), &thresholds, &suspects, full_depth)
            })
        });
        let (search, work) = self.scoring.evaluate_next(request).await?;
        scores.work += work;
        scores.has_recommendation = true;
        if let Some(chosen) = self.scoring.choice(&search) {
            self.scoring.include_choice(scores, chosen).await?;
            scores.recommend(chosen, search.last());
            scores.sort(self.scoring.state.position());
        }
        Ok(search.last().score.of_chosen_move())
    }

    /// Only a search by depth can be stopped by a rule, which is made for the full depth.
    fn deeper_request(&self, state: &GameState, rule: impl FnOnce(u8) -> Enough) -> Request {
        match self.scoring.settings.first_limit() {
            Limit::Depth(depth) => Request {
                enough: Some(rule(depth.saturating_sub(self.spared_plies))),
                ..Request::new(
                    state.canonical(),
                    Limit::Depth(confirmation::deepest(depth)),
                )
            },
            other => Request::new(state.canonical(), other.deeper(1)),
        }
    }

    async fn search_on(
        &self,
        scores: &mut Scores,
        moves: &[Move],
        scrutiny: Scrutiny,
        yardstick: Yardstick,
    ) -> Result<()> {
        let state = self.scoring.state;
        let chosen = self
            .scoring
            .choice(&scores.root)
            .filter(|_| !scores.has_recommendation);
        let mut pending: Vec<_> = (scores.moves.iter_mut())
            .filter(|one| moves.contains(&one.candidate))
            .collect();
        let searches = pending.iter().map(|one| {
            let rule = |full_depth| stopping_rule(one, scrutiny, yardstick, full_depth);
            let request = self.deeper_request(&state.after(one.candidate), rule);
            self.scoring.evaluate_next(request)
        });
        let searches = try_join_all(searches).await?;
        for (one, (search, work)) in pending.iter_mut().zip(searches) {
            one.rescore(search, scrutiny);
            if scrutiny == Scrutiny::Settled && Some(one.candidate) == chosen {
                one.raise_to(scores.root.last().score.of_chosen_move());
            }
            scores.work += work;
        }
        scores.sort(state.position());
        Ok(())
    }
}

fn stopping_rule(
    one: &ScoredMove,
    scrutiny: Scrutiny,
    yardstick: Yardstick,
    full_depth: u8,
) -> Enough {
    let first_depth = one.depth();
    let forcing = one.forcing;
    Arc::new(move |so_far| {
        let course = course(so_far);
        let has_seen_enough = match scrutiny {
            Scrutiny::Confirmed => yardstick.is_confirmed(&course, forcing, full_depth),
            _ => course.depth >= full_depth,
        };
        course.depth > first_depth && has_seen_enough && yardstick.has_settled(&course, full_depth)
    })
}
