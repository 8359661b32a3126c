//! Looks quickly at every move of a player, and deeply at those that may matter.

use std::{
    collections::HashMap,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
};

use futures_util::{StreamExt, TryStreamExt, stream};
use shakmaty::{Move, Position, zobrist::Zobrist64};

use super::{
    expectation,
    findings::Review,
    game::{Moment, PlayedGame, ReviewedGame, ReviewedMove},
    topic::{Phase, Standing},
};
use crate::{
    analysis::{Analyser, Analysis, Effort, Requester, Verdict},
    chess::state::{GameState, hash},
    error::{Error, Result},
    metric::classify::Class,
    study::ledger::Ledger,
};

const QUICK_DEPTH: u8 = 9;
/// A move that loses this share of the bad threshold at a glance may well be bad.
const SUSPECT_SHARE: f64 = 0.6;
/// A good move is a find if at least so many peers play a bad one, and at most so many a good one.
const LEAST_RISK_OF_A_FIND: f64 = 0.5;
const MOST_PEERS_WHO_FIND: f64 = 0.35;
/// So that no engine waits while a game's last searches end.
const GAMES_AT_ONCE: usize = 2;

pub(crate) struct Inspection<'a> {
    analyser: &'a Analyser,
    ledger: Ledger,
    /// Oldest first.
    games: &'a [PlayedGame],
    /// In how many games the player made each move.
    plays: HashMap<(Zobrist64, Move), u32>,
    /// Latest first, which is the order of the work.
    finished: Mutex<Vec<ReviewedGame>>,
    asked: AtomicU64,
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
        let played = played.filter(|_| is_theirs && state.choices() > 1)?;
        Some(Turn { ply, state, played })
    };
    steps.filter_map(turn).collect()
}

impl Turn {
    fn key(&self) -> (Zobrist64, Move) {
        (hash(self.state.position()), self.played)
    }
}

impl<'a> Inspection<'a> {
    pub(crate) fn new(
        analyser: &'a Analyser,
        requester: Requester,
        games: &'a [PlayedGame],
    ) -> Self {
        let mut plays = HashMap::new();
        for turn in games.iter().flat_map(turns) {
            *plays.entry(turn.key()).or_default() += 1;
        }
        Self {
            analyser,
            ledger: Ledger::new(requester),
            games,
            plays,
            finished: Mutex::default(),
            asked: AtomicU64::default(),
        }
    }

    /// It may be dropped at any moment. `on_progress` is told how many moves are done, of how many.
    pub(crate) async fn run(&self, on_progress: &(dyn Fn(u64, u64) + Sync)) -> Result<()> {
        let all = self.plays.values().copied().map(u64::from).sum();
        let done = AtomicU64::default();
        let count = || on_progress(done.fetch_add(1, Ordering::Relaxed) + 1, all);
        let latest_first = self.games.iter().rev();
        let reviews = Vec::from_iter(latest_first.map(|game| self.game(game, &count)));
        let mut reviewed = stream::iter(reviews).buffered(GAMES_AT_ONCE);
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
            work: self.ledger.work(),
        }
    }

    async fn game(&self, game: &PlayedGame, count: &(dyn Fn() + Sync)) -> Result<ReviewedGame> {
        let looks = Vec::from_iter(turns(game).into_iter().map(|turn| self.look(game, turn)));
        let moves = stream::iter(looks).buffered(2 * self.analyser.positions_at_once());
        Ok(ReviewedGame {
            moves: moves.inspect(|_| count()).try_collect().await?,
            played: game.clone(),
        })
    }

    async fn look(&self, game: &PlayedGame, turn: Turn) -> Result<ReviewedMove> {
        let order = self.asked.fetch_add(1, Ordering::Relaxed);
        let quick = self
            .analyser
            .for_player(Some(game.player))
            .with_effort(Effort::chances_only(QUICK_DEPTH));
        let (glance, mut verdict) = self.judge(&quick, &turn, order).await?;
        let mut moment = None;
        if self.is_suspect(&turn, &verdict) {
            (_, verdict) = self
                .judge(
                    &self.analyser.with_effort(Effort::PLAYED_MOVES),
                    &turn,
                    order,
                )
                .await?;
            moment = (verdict.is_mistake()).then(|| new_moment(&glance, verdict.clone()));
        } else if is_find(&glance, &verdict) {
            let careful = quick.with_effort(Effort::WITHOUT_TRAPS);
            let (analysis, confirmed) = self.judge(&careful, &turn, order).await?;
            verdict = confirmed;
            let is_notable = verdict.is_mistake() || is_find(&analysis, &verdict);
            moment = is_notable.then(|| new_moment(&analysis, verdict.clone()));
        }
        if let Some(error) = moment.as_mut().filter(|one| one.verdict.is_error()) {
            let of_all = quick
                .with_effort(Effort::EVERY_MOVE.up_to(QUICK_DEPTH))
                .for_player(None);
            let survey = self
                .ledger
                .analyse(&of_all, &turn.state, &[], order)
                .await?;
            let known = [turn.played, verdict.best().legal];
            let good = survey.moves_of(Class::Ok).map(|verdict| verdict.legal);
            error.also_good = good.filter(|legal| !known.contains(legal)).collect();
        }
        Ok(ReviewedMove {
            ply: turn.ply,
            phase: Phase::of(turn.state.position()),
            // Not by the deep look, which only the suspects get.
            standing: Standing::of(glance.moves[0].score),
            time_left: game.time_left(turn.ply),
            eval: verdict.score.eval(),
            expected: expectation::errors(&glance),
            moment: moment.map(Box::new),
        })
    }

    /// It may be an error, or is a lesser mistake that keeps coming back.
    fn is_suspect(&self, turn: &Turn, verdict: &Verdict) -> bool {
        let least_loss = SUSPECT_SHARE * self.analyser.settings.thresholds.bad;
        verdict.is_mistake() && (verdict.loss >= least_loss || self.plays[&turn.key()] > 1)
    }

    async fn judge(
        &self,
        analyser: &Analyser,
        turn: &Turn,
        order: u64,
    ) -> Result<(Analysis, Verdict)> {
        let Turn { state, played, .. } = turn;
        let analysis = self
            .ledger
            .analyse(analyser, state, &[*played], order)
            .await?;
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
        && analysis.difficulty() >= LEAST_RISK_OF_A_FIND
        && peers_who_find <= MOST_PEERS_WHO_FIND
}
