//! Makes a position's searches: the first ones side by side, and then whatever the steps ask for.
//!
//! Which searches are made depends on the question alone, never on timing.

use futures_util::future::{FutureExt, try_join, try_join_all};
use shakmaty::{Move, Position};
use tokio::sync::SetOnce;

use super::{
    effort::Depth,
    preview::Preview,
    requester::Requester,
    requests::{Shortcut, Wanted},
    scores::Scores,
    searches::{MoveSearch, Purpose, Question, Search, Searches, position_history},
    verdict::Verdict,
};
use crate::{
    chess::{
        continuation, notation,
        score::{Eval, Outcome, Score},
        state::{GameState, Status},
    },
    engine::evaluator::{Evaluation, Evaluator, Limit, Priority, Request, WorkCounter},
    error::Result,
    metric::{classify::Class, doubt::Outlook},
    motif,
};

/// This many moves start while the position's own search runs, which keeps a second engine busy
/// until it ends.
const EARLY_MOVES: usize = 4;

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
        let needs_evidence = verdict.class != Class::Ok && settings.effort.depth == Depth::Full;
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
        let preview = Preview::new(question.settings.first_limit());
        let choice = SetOnce::new();
        let early = self.early_moves();
        let meanwhile = (early.iter()).map(|&legal| self.score_early(legal, &preview, &choice));
        let afterwards = async {
            let position = self.search_position(&preview).await?;
            let chosen = question.choice(&position);
            let _ = choice.set(chosen);
            let outlook = position_history(&position.iterations).outlook();
            let rest = (self.first_moves(chosen, outlook).into_iter())
                .filter(|(legal, _)| !early.contains(legal))
                .map(|(legal, shortcut)| self.score(legal, shortcut))
                .map(|search| search.inspect(|_| self.note_progress()));
            Ok((position, try_join_all(rest).await?))
        };
        let ((position, rest), early) = try_join(afterwards, try_join_all(meanwhile)).await?;
        Ok(Searches {
            question,
            position,
            later: early.into_iter().chain(rest).collect(),
        })
    }

    async fn search_position(&self, preview: &Preview) -> Result<Evaluation> {
        let request = Request {
            enough: Some(preview.listener()),
            ..Request::new(
                self.question.state.canonical(),
                self.question.settings.first_limit(),
            )
        };
        // It comes before the moves of earlier positions, so that its own are ready to follow them.
        let search = self.evaluate(request, (0, self.order)).await?;
        preview.take_from(&search.iterations);
        Ok(search)
    }

    /// Forcing moves come first, since they are searched deeply whatever the position's search finds.
    fn early_moves(&self) -> Vec<Move> {
        let question = self.question;
        if question.shortlist.is_some() {
            return Vec::new();
        }
        let position = question.state.position();
        let mut moves = position.legal_moves().to_vec();
        moves.sort_by_cached_key(|&legal| {
            (!question.is_forcing(legal), notation::uci(position, legal))
        });
        moves.truncate(EARLY_MOVES);
        moves
    }

    /// `choice` will hold the move that the position's search chooses, which needs the full depth.
    async fn score_early(
        &self,
        legal: Move,
        preview: &Preview,
        choice: &SetOnce<Option<Move>>,
    ) -> Result<Search> {
        let shortcut = Shortcut::WhenPlain(preview.outlook().await);
        let mut search = self.score(legal, shortcut).await?;
        if matches!(&search, Search::Move(search) if !search.reached_its_limit())
            && *choice.wait().await == Some(legal)
        {
            search = self.score(legal, Shortcut::None).await?;
        }
        self.note_progress();
        Ok(search)
    }

    /// The engine's choice, and then every other move or those of the shortlist.
    fn first_moves(&self, chosen: Option<Move>, outlook: Outlook) -> Vec<(Move, Shortcut)> {
        let (of_chosen, mut others) = match &self.question.shortlist {
            Some(shortlist) => {
                let likely = (shortlist.iter()).map(|&(legal, chance)| {
                    (legal, Shortcut::WhenPlainOrUnlikely(outlook, chance))
                });
                (Shortcut::Soon, Vec::from_iter(likely))
            }
            None => {
                let legal = self.question.state.position().legal_moves().into_iter();
                let all = legal.map(|legal| (legal, Shortcut::WhenPlain(outlook)));
                (Shortcut::None, all.collect())
            }
        };
        others.retain(|&(legal, _)| Some(legal) != chosen);
        let chosen = chosen.map(|chosen| (chosen, of_chosen));
        chosen.into_iter().chain(others).collect()
    }

    fn note_progress(&self) {
        if let Some(notify) = &self.requester.on_move_scored {
            notify();
        }
    }

    async fn score(&self, legal: Move, shortcut: Shortcut) -> Result<Search> {
        (self.search(self.question.scoring(legal, Purpose::First, shortcut))).await
    }

    async fn search(&self, wanted: Wanted) -> Result<Search> {
        let state = self.question.state;
        // The searches that are known to be long start first, so that short ones fill the end.
        let may_be_short =
            wanted.enough.is_some() && wanted.limit == self.question.settings.first_limit();
        let rank = (self.order + 1, u64::from(may_be_short));
        let request = |position| Request {
            enough: wanted.enough.clone(),
            ..Request::new(position, wanted.limit)
        };
        let Some((legal, purpose)) = wanted.of_move else {
            let search = self.evaluate(request(state.canonical()), rank).await?;
            return Ok(Search::Deeper(search));
        };
        let after = state.after(legal);
        let (score, evaluation, theirs) = match after.status() {
            Status::Checkmate => (Score::new(Eval::Mate(1)), None, None),
            Status::Stalemate | Status::Draw => (Score::new(Eval::Cp(0)), None, None),
            Status::Playing => {
                let search = self.evaluate(request(after.canonical()), rank).await?;
                let theirs = self.evaluator.unhurried_result(after.position())?;
                (search.last().score.of_previous_move(), Some(search), theirs)
            }
        };
        Ok(Search::Move(MoveSearch {
            legal,
            purpose,
            evaluation,
            score,
            is_forcing: self.question.is_forcing(legal),
            unhurried: theirs.map(Outcome::reversed),
        }))
    }

    async fn evaluate(&self, request: Request, rank: (u64, u64)) -> Result<Evaluation> {
        let client = self.requester.client;
        let searching = self.evaluator.evaluate(request, Priority { client, rank });
        let (evaluation, work) = searching.await?;
        self.work.add(work);
        Ok(evaluation)
    }
}
