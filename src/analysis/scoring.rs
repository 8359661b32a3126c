//! Gives the moves their scores, spending depth only where a class is in doubt.
//!
//! The searches depend on the position and the settings alone, never on timing.

use std::sync::Arc;

use futures_util::future::{FutureExt, try_join, try_join_all};
use shakmaty::{Move, Position};
use tokio::sync::SetOnce;

use super::{
    effort::Depth,
    preview::{Preview, outlook},
    requester::Requester,
    scores::{ScoredMove, Scores, course, trend},
    settings::Settings,
};
use crate::{
    chess::{
        notation,
        score::{Eval, Outcome, Score},
        state::{GameState, Status},
    },
    engine::evaluator::{Enough, Evaluation, Evaluator, Limit, Priority, Request, Work},
    error::Result,
    metric::{doubt::Outlook, shortlist},
};

/// So many moves take about as long as the rest of the position's own search.
const EARLY_MOVES: usize = 4;

pub(super) struct Scoring<'a> {
    pub evaluator: &'a dyn Evaluator,
    pub settings: &'a Settings,
    pub state: &'a GameState,
    pub requester: &'a Requester,
    /// The position's place among those of its requester.
    pub order: u64,
    /// The moves to score with their chances, if not all.
    pub shortlist: Option<Vec<(Move, f64)>>,
}

/// What lets a move's search stop short of the full depth.
#[derive(Clone, Copy)]
enum Stop {
    Never,
    /// Its class is plain.
    Plain(Outlook),
    /// That, or it has too small a chance for more depth to matter.
    Weighed(Outlook, f64),
    /// The position's own search has scored it, and the human model has seen how it looks at first.
    Early,
}

impl Scoring<'_> {
    /// Scores the moves of a position that has some.
    pub(super) async fn run(&self) -> Result<Scores> {
        let preview = Preview::new(self.settings.first_limit());
        let choice = SetOnce::new();
        let early = self.early_moves();
        let before_the_end =
            (early.iter()).map(|&legal| self.score_early(legal, &preview, &choice));
        let afterwards = async {
            let (root, work) = self.search_position(&preview).await?;
            let chosen = self.choice(&root);
            let _ = choice.set(chosen);
            let searches = (self
                .first_searches(chosen, outlook(&root.iterations))
                .into_iter())
            .filter(|(legal, _)| !early.contains(legal))
            .map(|(legal, stop)| self.score(legal, stop).inspect(|_| self.note_progress()));
            Ok((root, chosen, work, try_join_all(searches).await?))
        };
        let ((root, chosen, mut work, later), earlier) =
            try_join(afterwards, try_join_all(before_the_end)).await?;

        let mut moves = Vec::new();
        for (mut scored, cost) in earlier.into_iter().chain(later) {
            work += cost;
            let is_chosen = Some(scored.candidate) == chosen;
            if self.shortlist.is_some() {
                scored.defer_to(root.last(), is_chosen);
            }
            if is_chosen {
                scored.raise_to(root.last().score.of_chosen_move());
            }
            moves.push(scored);
        }

        let mut scores = Scores {
            moves,
            root,
            has_recommendation: false,
            work,
        };
        scores.sort(self.state.position());
        self.reopen(&mut scores).await?;
        Ok(scores)
    }

    async fn search_position(&self, preview: &Preview) -> Result<(Evaluation, Work)> {
        // It comes before the moves of earlier positions, so that its own are ready to follow them.
        let first = Priority {
            client: self.requester.client,
            rank: (0, self.order),
        };
        let request = Request {
            enough: Some(preview.listener()),
            ..Request::new(self.state.canonical(), self.settings.first_limit())
        };
        let (root, work) = self.evaluator.evaluate(request, first).await?;
        preview.take_from(&root.iterations);
        Ok((root, work))
    }

    /// Forcing moves come first, since they are searched deeply whatever the outlook.
    fn early_moves(&self) -> Vec<Move> {
        if self.shortlist.is_some() {
            return Vec::new();
        }
        let mut moves = self.state.position().legal_moves().to_vec();
        moves.sort_by_cached_key(|&legal| {
            let uci = notation::uci(self.state.position(), legal);
            (!is_forcing(legal, &self.state.after(legal)), uci)
        });
        moves.truncate(EARLY_MOVES);
        moves
    }

    /// `choice` will have the move that the position's own search chooses.
    async fn score_early(
        &self,
        legal: Move,
        preview: &Preview,
        choice: &SetOnce<Option<Move>>,
    ) -> Result<(ScoredMove, Work)> {
        let stop = Stop::Plain(preview.outlook().await);
        let (mut scored, mut work) = self.score(legal, stop).await?;
        if scored.was_cut_short() && *choice.wait().await == Some(legal) {
            let (again, cost) = self.score(legal, Stop::Never).await?;
            scored = again;
            work += cost;
        }
        self.note_progress();
        Ok((scored, work))
    }

    fn note_progress(&self) {
        if let Some(notify) = &self.requester.on_move_scored {
            notify();
        }
    }

    fn first_searches(&self, chosen: Option<Move>, outlook: Outlook) -> Vec<(Move, Stop)> {
        let (of_chosen, mut others) = match &self.shortlist {
            Some(shortlist) => {
                let weighed =
                    |&(legal, chance): &(Move, f64)| (legal, Stop::Weighed(outlook, chance));
                (Stop::Early, Vec::from_iter(shortlist.iter().map(weighed)))
            }
            None => {
                let legal = self.state.position().legal_moves().into_iter();
                let plain = legal.map(|legal| (legal, Stop::Plain(outlook)));
                (Stop::Never, plain.collect())
            }
        };
        others.retain(|&(legal, _)| Some(legal) != chosen);
        (chosen.map(|chosen| (chosen, of_chosen)).into_iter())
            .chain(others)
            .collect()
    }

    /// Gives these moves the search that they would have had without a shortlist. Says whether any
    /// lacked it.
    pub(super) async fn include(&self, scores: &mut Scores, moves: &[Move]) -> Result<bool> {
        if self.shortlist.is_none() {
            return Ok(false);
        }
        let lacks_it = |&legal: &Move| scores.of(legal).is_none_or(ScoredMove::was_cut_short);
        let lacking: Vec<Move> = moves.iter().copied().filter(lacks_it).collect();
        let stop = Stop::Plain(outlook(&scores.root.iterations));
        let searches = lacking.iter().map(|&legal| self.score(legal, stop));
        for (scored, cost) in try_join_all(searches).await? {
            scores.work += cost;
            scores.moves.retain(|one| one.candidate != scored.candidate);
            scores.moves.push(scored);
        }
        scores.sort(self.state.position());
        self.reopen(scores).await?;
        Ok(!lacking.is_empty())
    }

    /// Adds a move that a deeper search of the position has chosen, if the shortlist left it out.
    pub(super) async fn include_choice(&self, scores: &mut Scores, chosen: Move) -> Result<()> {
        if scores.of(chosen).is_none() {
            let (scored, cost) = self.score(chosen, Stop::Early).await?;
            scores.work += cost;
            scores.moves.push(scored);
        }
        Ok(())
    }

    /// The move that a search of the position chose.
    pub(super) fn choice(&self, search: &Evaluation) -> Option<Move> {
        let chosen = search.last().variation.first()?;
        chosen.to_move(self.state.position()).ok()
    }

    /// A search that the rest of the position's analysis waits for.
    pub(super) async fn evaluate_next(&self, request: Request) -> Result<(Evaluation, Work)> {
        let priority = Priority {
            client: self.requester.client,
            rank: (self.order + 1, 0),
        };
        self.evaluator.evaluate(request, priority).await
    }

    /// The best score may have moved, and every loss with it. Gives the full depth to the moves
    /// that were cut short but need it after all.
    pub(super) async fn reopen(&self, scores: &mut Scores) -> Result<()> {
        loop {
            let reopened = self.reopened(scores);
            if reopened.is_empty() {
                return Ok(());
            }
            let again = (reopened.iter())
                .map(|&index| self.score(scores.moves[index].candidate, Stop::Never));
            let again = try_join_all(again).await?;
            for (index, (scored, cost)) in reopened.into_iter().zip(again) {
                scores.work += cost;
                scores.moves[index] = scored;
            }
            scores.sort(self.state.position());
        }
    }

    fn reopened(&self, scores: &Scores) -> Vec<usize> {
        let best = scores.best();
        if best.was_cut_short() {
            return vec![0];
        }
        if self.shortlist.is_some() {
            return Vec::new();
        }
        let boundaries = self.settings.thresholds.boundaries(best.score);
        let is_reopened = |one: &ScoredMove| {
            one.was_cut_short()
                && one
                    .trend()
                    .is_some_and(|trend| trend.is_reopened(boundaries))
        };
        (0..scores.moves.len())
            .filter(|&index| is_reopened(&scores.moves[index]))
            .collect()
    }

    async fn score(&self, candidate: Move, stop: Stop) -> Result<(ScoredMove, Work)> {
        let child = self.state.after(candidate);
        let forcing = is_forcing(candidate, &child);
        let by_rule = match child.status() {
            Status::Playing => None,
            Status::Checkmate => Some(Eval::Mate(1)),
            Status::Stalemate | Status::Draw => Some(Eval::Cp(0)),
        };
        if let Some(eval) = by_rule {
            let scored = ScoredMove::new(candidate, Score::new(eval), None, forcing);
            return Ok((scored, Work::default()));
        }
        let enough = self.stopping_rule(stop, forcing);
        // The searches known to be long start first, so that short ones fill the end.
        let priority = Priority {
            client: self.requester.client,
            rank: (self.order + 1, u64::from(enough.is_some())),
        };
        let request = Request {
            enough,
            ..Request::new(child.canonical(), self.settings.first_limit())
        };
        let (search, work) = self.evaluator.evaluate(request, priority).await?;
        let score = search.last().score.of_previous_move();
        let mut scored = ScoredMove::new(candidate, score, Some(search), forcing);
        let theirs = self.evaluator.unhurried_result(child.position())?;
        scored.unhurried = theirs.map(Outcome::reversed);
        Ok((scored, work))
    }

    fn stopping_rule(&self, stop: Stop, forcing: bool) -> Option<Enough> {
        let (Limit::Depth(full_depth), false) =
            (self.settings.first_limit(), self.settings.exhaustive)
        else {
            return None;
        };
        let is_shown = !matches!(self.settings.effort.depth, Depth::Rough(_));
        let shallowest = shortlist::shallowest_stop(full_depth, is_shown);
        let (outlook, chance) = match stop {
            Stop::Never => return None,
            Stop::Early => return Some(Arc::new(move |so_far| course(so_far).depth >= shallowest)),
            Stop::Plain(outlook) => (outlook, None),
            Stop::Weighed(outlook, chance) => (outlook, Some(chance)),
        };
        let boundaries = self.settings.thresholds.boundaries(outlook.best);
        Some(Arc::new(move |so_far| {
            let trend = trend(so_far, forcing);
            let matters_no_more = |chance| {
                course(so_far).depth >= shallowest
                    && shortlist::is_known_well_enough(
                        &trend, chance, outlook, boundaries, full_depth,
                    )
            };
            trend.is_settled(outlook, boundaries, full_depth) || chance.is_some_and(matters_no_more)
        }))
    }
}

fn is_forcing(legal: Move, after: &GameState) -> bool {
    legal.is_capture() || legal.is_promotion() || after.position().is_check()
}
