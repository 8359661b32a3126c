//! Makes a position's searches: one of each move, and then whatever the steps ask for.
//!
//! Which searches are made depends on the question alone, never on timing.

use futures_util::future::{try_join, try_join_all};
use shakmaty::{Move, Position};

use super::{
    effort::Depth,
    lanes::Lane,
    requester::Requester,
    requests::{Shortcut, Wanted},
    scores::Scores,
    searches::{GLANCE_DEPTH, MoveSearch, Purpose, Question, Search, Searches, position_history},
    verdict::Verdict,
};
use crate::{
    chess::{
        continuation,
        score::{Eval, Outcome, Score},
        state::{GameState, Status},
    },
    engine::evaluator::{Evaluation, Evaluator, Limit, Priority, Request, Series, WorkCounter},
    error::Result,
    metric::{classify::Class, doubt::SHALLOWEST_STAGED},
    motif,
};

/// A search for a reason goes no deeper than this, and stays so many plies below the user's depth.
const PROBE_DEPTH: u8 = 8;
const PLIES_SPARED_ON_PROBES: u8 = 3;

fn probe_limit(full: Limit) -> Limit {
    match full {
        Limit::Depth(depth) => full.brief(
            depth
                .saturating_sub(PLIES_SPARED_ON_PROBES)
                .clamp(1, PROBE_DEPTH),
        ),
        _ => full.brief(PROBE_DEPTH),
    }
}

pub(super) struct Searcher<'a> {
    pub evaluator: &'a dyn Evaluator,
    pub question: &'a Question<'a>,
    pub requester: &'a Requester,
    /// The position's place among those of its requester.
    pub order: u64,
    pub work: WorkCounter,
}

impl<'a> Searcher<'a> {
    /// Makes the searches that a step asks for, again and again, until it asks for none.
    pub(super) async fn run(
        &self,
        searches: &mut Searches<'_>,
        mut step: impl FnMut(&Scores) -> Vec<Wanted>,
    ) -> Result<()> {
        loop {
            let wanted = step(&Scores::of(searches));
            if wanted.is_empty() {
                return Ok(());
            }
            let made = try_join_all(wanted.into_iter().map(|one| self.search(one))).await?;
            searches.later.extend(made);
        }
    }

    /// Gives a move that is not ok its reason, with the shallow searches that this needs. A quick
    /// look makes none, since nobody reads its reasons.
    pub(super) async fn explain(&self, verdict: &mut Verdict) -> Result<()> {
        let Question {
            state, settings, ..
        } = self.question;
        let is_read = matches!(
            settings.effort.depth,
            Depth::Full | Depth::Shallow(SHALLOWEST_STAGED..)
        );
        let needs_evidence = verdict.class != Class::Ok && is_read;
        while needs_evidence
            && let wanted @ [_, ..] = &motif::positions_to_probe(&verdict.as_mistake(state))[..]
        {
            let searches = wanted.iter().map(|position| {
                let canonical = GameState::new(position.clone()).canonical();
                self.evaluate(
                    Request::new(canonical, probe_limit(settings.limit)),
                    (self.order + 1, 1),
                )
            });
            for (position, search) in wanted.iter().zip(try_join_all(searches).await?) {
                let last = search.last();
                let line = continuation::legal_part(position, &last.variation);
                verdict
                    .evidence
                    .add(position, last.score.of_chosen_move(), line);
            }
        }
        verdict.why = verdict.reason(state);
        Ok(())
    }

    /// Searches the position, which must have moves, and each move that is to be scored.
    pub(super) async fn begin(&self) -> Result<Searches<'a>> {
        let question = self.question;
        let (position, mut scored) = match question.depth_in_lanes() {
            Some(full_depth) => self.in_lanes(full_depth).await?,
            None if question.is_staged() => (self.search_position().await?, Vec::new()),
            None => try_join(self.search_position(), self.every_move()).await?,
        };
        let outlook = position_history(&position.iterations).outlook();
        let mut rest = question.first_moves(question.choice(&position), outlook);
        rest.retain(|(legal, _)| scored.iter().all(|one| one.legal != *legal));
        let rest = (rest.into_iter()).map(|(legal, shortcut)| self.score(legal, shortcut));
        scored.extend(try_join_all(rest).await?);
        let mut glances = Vec::new();
        if question.settings.player.is_some() && question.is_steadied() {
            let moves = Vec::from_iter(scored.iter().map(|one| one.legal));
            glances = self.in_a_row(&moves, GLANCE_DEPTH).await?;
        }
        Ok(Searches {
            question,
            position,
            later: scored.into_iter().map(Search::Move).collect(),
            glances,
        })
    }

    /// It comes before the moves of earlier positions, so that its own are ready to follow them.
    async fn search_position(&self) -> Result<Evaluation> {
        let Question {
            state, settings, ..
        } = self.question;
        let request = Request::new(state.canonical(), settings.first_limit());
        self.evaluate(request, (0, self.order)).await
    }

    async fn in_lanes(&self, full_depth: u8) -> Result<(Evaluation, Vec<MoveSearch>)> {
        let lanes = Lane::all(self.question, full_depth);
        let series = lanes.iter().map(|lane| {
            let series = lane.series(self.requester.on_move_scored.clone());
            self.evaluate_series(series)
        });
        let mut made = try_join_all(series).await?;
        let mut scored = Vec::new();
        for (lane, made) in lanes.iter().zip(&made) {
            for (legal, search) in lane.progress(made).scored {
                scored.push(self.move_search(legal, Purpose::InLane, Some(search))?);
            }
        }
        Ok((made.swap_remove(0).swap_remove(0), scored))
    }

    /// Where every move gets the whole limit, none needs to wait for the position's search.
    async fn every_move(&self) -> Result<Vec<MoveSearch>> {
        let Question {
            state, settings, ..
        } = self.question;
        let moves = state.position().legal_moves();
        if let (Limit::Depth(depth @ ..=GLANCE_DEPTH), false) =
            (settings.first_limit(), settings.exhaustive)
        {
            let searches = self.in_a_row(&moves, depth).await?.into_iter();
            return (searches.inspect(|_| self.note_progress()))
                .map(|(legal, search)| self.move_search(legal, Purpose::First, Some(search)))
                .collect();
        }
        try_join_all(
            moves
                .into_iter()
                .map(|legal| self.score(legal, Shortcut::None)),
        )
        .await
    }

    /// Searches the moves that do not end the game, with one `ucinewgame` for them all.
    async fn in_a_row(&self, moves: &[Move], depth: u8) -> Result<Vec<(Move, Evaluation)>> {
        let state = self.question.state;
        let afters = moves.iter().map(|&legal| (legal, state.after(legal)));
        let (moves, mut requests): (Vec<Move>, Vec<Request>) = afters
            .filter(|(_, after)| after.status() == Status::Playing)
            .map(|(legal, after)| (legal, Request::new(after.canonical(), Limit::Depth(depth))))
            .unzip();
        if requests.is_empty() {
            return Ok(Vec::new());
        }
        let made = self.evaluate_series(Series::of(requests.remove(0), requests));
        Ok(moves.into_iter().zip(made.await?).collect())
    }

    fn note_progress(&self) {
        if let Some(notify) = &self.requester.on_move_scored {
            notify();
        }
    }

    async fn score(&self, legal: Move, shortcut: Shortcut) -> Result<MoveSearch> {
        let wanted = self.question.scoring(legal, Purpose::First, shortcut);
        let search = self.search_move(legal, Purpose::First, &wanted).await;
        search.inspect(|_| self.note_progress())
    }

    async fn search(&self, wanted: Wanted) -> Result<Search> {
        Ok(match wanted.of_move {
            Some((legal, purpose)) => {
                Search::Move(self.search_move(legal, purpose, &wanted).await?)
            }
            None => Search::Deeper(self.search_as(&wanted, self.question.state).await?),
        })
    }

    async fn search_move(
        &self,
        legal: Move,
        purpose: Purpose,
        wanted: &Wanted,
    ) -> Result<MoveSearch> {
        let after = self.question.state.after(legal);
        let search = match after.status() {
            Status::Playing => Some(self.search_as(wanted, &after).await?),
            _ => None,
        };
        self.move_search(legal, purpose, search)
    }

    async fn search_as(&self, wanted: &Wanted, state: &GameState) -> Result<Evaluation> {
        // The searches that are known to be long start first, so that short ones fill the end.
        let may_be_short =
            wanted.enough.is_some() && wanted.limit == self.question.settings.first_limit();
        let request = Request {
            enough: wanted.enough.clone(),
            ..Request::new(state.canonical(), wanted.limit)
        };
        (self.evaluate(request, (self.order + 1, may_be_short.into()))).await
    }

    /// Without an evaluation, the move ends the game.
    fn move_search(
        &self,
        legal: Move,
        purpose: Purpose,
        evaluation: Option<Evaluation>,
    ) -> Result<MoveSearch> {
        let after = self.question.state.after(legal);
        let (score, theirs) = match &evaluation {
            Some(search) => (
                search.last().score.of_previous_move(),
                self.evaluator.unhurried_result(after.position())?,
            ),
            None if after.status() == Status::Checkmate => (Score::new(Eval::Mate(1)), None),
            None => (Score::new(Eval::Cp(0)), None),
        };
        Ok(MoveSearch {
            legal,
            purpose,
            evaluation,
            score,
            is_forcing: self.question.is_forcing(legal),
            unhurried: theirs.map(Outcome::reversed),
        })
    }

    async fn evaluate(&self, request: Request, rank: (u64, u64)) -> Result<Evaluation> {
        let client = self.requester.client;
        let searching = self.evaluator.evaluate(request, Priority { client, rank });
        let (evaluation, work) = searching.await?;
        self.work.add(work);
        Ok(evaluation)
    }

    async fn evaluate_series(&self, series: Series) -> Result<Vec<Evaluation>> {
        let priority = Priority {
            client: self.requester.client,
            rank: (self.order + 1, 0),
        };
        let (made, work) = self.evaluator.evaluate_series(series, priority).await?;
        self.work.add(work);
        Ok(made)
    }
}
