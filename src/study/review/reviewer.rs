//! Looks quickly at every move of a player, and deeply at those that may matter.

use std::{collections::HashMap, pin::pin, sync::Mutex};

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use shakmaty::{Move, Position, zobrist::Zobrist64};

use super::{
    expectation,
    findings::Review,
    game::{Moment, PlayedGame, ReviewedGame, ReviewedMove},
    parameters::REVIEW,
    topic::{Phase, Standing},
};
use crate::{
    analysis::{Analyser, Analysis, Effort, Verdict},
    chess::state::{GameState, hash},
    error::{Error, Result},
    metric::classify::Class,
    study::explorer::Explorer,
};

pub(crate) struct Reviewer<'a> {
    explorer: &'a Explorer<'a>,
    /// Oldest first.
    games: &'a [PlayedGame],
    /// In how many games the player made each move.
    plays: HashMap<(Zobrist64, Move), usize>,
    /// Latest first, which is the order of the work.
    finished: Mutex<Vec<ReviewedGame>>,
}

/// A move that the player chose.
struct Turn {
    ply: usize,
    state: GameState,
    played: Move,
}

fn turns(game: &PlayedGame) -> Vec<Turn> {
    let steps = game.game.line().steps().into_iter().enumerate();
    let turn = |(ply, (state, played)): (usize, (GameState, Option<Move>))| {
        let is_theirs = state.position().turn() == game.side.colour();
        let played = played.filter(|_| is_theirs && state.played_on().choices() > 1)?;
        Some(Turn { ply, state, played })
    };
    steps.filter_map(turn).collect()
}

impl Turn {
    fn key(&self) -> (Zobrist64, Move) {
        (hash(self.state.position()), self.played)
    }
}

impl<'a> Reviewer<'a> {
    pub(crate) fn new(explorer: &'a Explorer<'a>, games: &'a [PlayedGame]) -> Self {
        let mut plays = HashMap::new();
        for turn in games.iter().flat_map(turns) {
            *plays.entry(turn.key()).or_default() += 1;
        }
        Self {
            explorer,
            games,
            plays,
            finished: Mutex::default(),
        }
    }

    /// Each game is judged by itself, so that its review is the same in any company.
    pub(crate) fn one_by_one(mut self) -> Self {
        self.plays.clear();
        self
    }

    /// The latest first. `later` moves follow this work.
    pub(crate) fn reviews(&self, later: usize) -> impl Stream<Item = Result<ReviewedGame>> {
        self.explorer
            .expect(self.games.iter().flat_map(turns).count() + later);
        let reviews = Vec::from_iter(self.games.iter().rev().map(|game| self.game(game)));
        stream::iter(reviews).buffered(REVIEW.games_at_once)
    }

    /// It may be dropped at any moment.
    pub(crate) async fn run(&self) -> Result<()> {
        let mut reviewed = pin!(self.reviews(0));
        while let Some(game) = reviewed.try_next().await? {
            (self.finished.lock().expect("no panic holds this lock")).push(game);
        }
        Ok(())
    }

    /// Of the games that are finished.
    pub(crate) fn findings(self, player: String) -> Review {
        let mut games = self
            .finished
            .into_inner()
            .expect("no panic holds this lock");
        games.reverse();
        Review {
            player,
            unfinished: self.games.len() - games.len(),
            games,
            work: self.explorer.work(),
        }
    }

    async fn game(&self, game: &PlayedGame) -> Result<ReviewedGame> {
        let looks = Vec::from_iter(turns(game).into_iter().map(|turn| self.look(game, turn)));

        Ok(ReviewedGame {
            moves: self.explorer.side_by_side(looks).try_collect().await?,
            played: game.clone(),
        })
    }

    async fn look(&self, game: &PlayedGame, turn: Turn) -> Result<ReviewedMove> {
        let quick = self
            .explorer
            .analyser
            .for_player(Some(game.player))
            .with_effort(Effort::chances_only(REVIEW.quick_depth));
        let (quick_look, mut verdict) = self.judge(&quick, &turn).await?;
        let mut moment = None;
        if self.is_suspect(&turn, &verdict) {
            (_, verdict) = self
                .judge(
                    &self.explorer.analyser.with_effort(Effort::PLAYED_MOVES),
                    &turn,
                )
                .await?;
            moment = (verdict.is_mistake()).then(|| new_moment(&quick_look, verdict.clone()));
        } else if is_find(&quick_look, &verdict) {
            let careful = quick.with_effort(Effort::WITHOUT_TRAPS);
            let (analysis, confirmed) = self.judge(&careful, &turn).await?;
            verdict = confirmed;
            let is_notable = verdict.is_mistake() || is_find(&analysis, &verdict);
            moment = is_notable.then(|| new_moment(&analysis, verdict.clone()));
        }
        if let Some(error) = moment.as_mut().filter(|one| one.verdict.is_error()) {
            (self.explorer.requester).tell_if_mistake(turn.state.position(), Some(&error.verdict));
            let of_all = quick
                .with_effort(Effort::EVERY_MOVE.up_to(REVIEW.survey_depth))
                .for_player(None);
            let survey = self.explorer.analyse(&of_all, &turn.state, &[]).await?;
            let known = [turn.played, verdict.best().legal];
            let good = survey.moves_of(Class::Ok).map(|verdict| verdict.legal);
            error.also_good = good.filter(|legal| !known.contains(legal)).collect();
        }
        Ok(ReviewedMove {
            ply: turn.ply,
            phase: Phase::of(turn.state.position()),
            // Not by the deep look, which only the suspects get.
            standing: Standing::of(quick_look.moves[0].score),
            time_left: game.time_left(turn.ply),
            eval: verdict.score.eval(),
            expected: expectation::errors(&quick_look),
            moment: moment.map(Box::new),
        })
    }

    /// It may be an error, or is a lesser mistake that keeps coming back.
    fn is_suspect(&self, turn: &Turn, verdict: &Verdict) -> bool {
        let least_loss = REVIEW.suspect_share * self.explorer.analyser.settings.thresholds.bad;
        verdict.is_mistake()
            && (verdict.loss >= least_loss || self.plays.get(&turn.key()) > Some(&1))
    }

    async fn judge(&self, analyser: &Analyser, turn: &Turn) -> Result<(Analysis, Verdict)> {
        let Turn { state, played, .. } = turn;
        let analysis = self.explorer.analyse(analyser, state, &[*played]).await?;
        let verdict = (analysis.verdict_on(*played).cloned())
            .ok_or_else(|| Error::Engine("the move that was played got no score".to_owned()))?;
        Ok((analysis, verdict))
    }
}

fn new_moment(analysis: &Analysis, verdict: Verdict) -> Moment {
    let chance = |legal| analysis.chance_of(legal).unwrap_or(0.0);
    Moment {
        state: analysis.state.clone(),
        risk: analysis.risk.as_ref().map_or(0.0, |risk| risk.blunder),
        own_chance: chance(verdict.legal),
        best_chance: chance(verdict.best().legal),
        also_good: Vec::new(),
        verdict,
    }
}

fn is_find(analysis: &Analysis, verdict: &Verdict) -> bool {
    let good = analysis.moves_of(Class::Ok);
    let peers_who_find: f64 = good.filter_map(|one| analysis.chance_of(one.legal)).sum();
    verdict.class == Class::Ok
        && analysis.difficulty() >= REVIEW.least_risk_of_a_find
        && peers_who_find <= REVIEW.most_peers_who_find
}
