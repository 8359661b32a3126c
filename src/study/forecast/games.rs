//! Plays the model of a person against itself.
//!
//! A game counts the risk of each position that it passes, and not whether the move that it drew
//! was bad, which takes far fewer games for the same error. The draws come from a fixed sequence,
//! so the games are the same in every run.

use std::collections::{HashMap, HashSet};

use futures_util::TryStreamExt;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use shakmaty::{Move, zobrist::Zobrist64};

use super::{level, parameters::FORECAST};
use crate::{
    analysis::{Analyser, Analysis, Effort, Risk},
    chess::{
        side::{BySide, Side},
        state::{GameState, hash},
    },
    engine::evaluator::Limit,
    error::Result,
    human::{
        Player,
        model::{MoveChances, value_of},
    },
    metric::{
        classify::{Scale, Thresholds},
        mean,
        stakes::winning_chance,
    },
    study::{explorer::Explorer, graph::Graph},
};

/// Its multiples, taken modulo 1, are spread more evenly than those of any other number.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

pub(crate) struct Games<'a> {
    explorer: &'a Explorer<'a>,
    analyser: Analyser,
    start: GameState,
    player: Player,
    plies: usize,
    /// What each risk is multiplied by.
    level: f64,
    pub(super) graph: Graph,
    /// For each likely move of a position: the risk that it leaves the opponent, by the network alone.
    risks_in_store: HashMap<Zobrist64, MoveChances>,
    pub(super) played: Vec<Game>,
}

pub(super) struct Game {
    state: GameState,
    pub moves: Vec<Move>,
    /// The position in which each move was played.
    pub keys: Vec<Zobrist64>,
    mistakes: BySide<f64>,
    /// How far White's winning chance has moved.
    drift: f64,
    /// White's winning chance as the last move's own search saw it.
    foreseen: Option<f64>,
}

impl<'a> Games<'a> {
    pub(crate) fn new(
        explorer: &'a Explorer<'a>,
        start: GameState,
        player: Player,
        plies: usize,
    ) -> Self {
        let effort = Effort::chances_only(FORECAST.depth);
        let mut analyser = explorer
            .analyser
            .for_player(Some(player))
            .with_effort(effort);
        analyser.settings.thresholds = Thresholds::usual(Scale::Win);
        analyser.settings.exhaustive = false;
        // Thousands of searches by time would be neither quick nor repeatable.
        analyser.settings.limit = match analyser.settings.limit {
            Limit::Nodes(nodes) => Limit::Nodes(nodes.min(8 * FORECAST.most_nodes)),
            Limit::Milliseconds(_) => Limit::Depth(FORECAST.depth),
            depth => depth,
        };
        Self {
            explorer,
            analyser,
            level: level::of(&level::terms(start.position(), &player, plies)),
            start,
            player,
            plies,
            graph: Graph::default(),
            risks_in_store: HashMap::new(),
            played: Vec::new(),
        }
    }

    /// Plays rounds until the error is small enough or the budget is spent, so that a line whose
    /// games differ much gets more of them.
    pub(super) async fn play_enough(&mut self) -> Result<()> {
        let budget = FORECAST.positions_for_a_ply * self.plies;
        for round in 1..=FORECAST.most_rounds {
            self.explorer
                .expect(budget.saturating_sub(self.graph.len()));
            self.play_round(FORECAST.games_in_a_round).await?;

            let is_known = self.error() <= FORECAST.wanted_error * self.total();
            if round >= FORECAST.least_rounds && (is_known || self.graph.len() >= budget) {
                break;
            }
        }
        Ok(())
    }

    /// Plays so many more games, side by side.
    pub(crate) async fn play_round(&mut self, count: usize) -> Result<()> {
        let mut games = Vec::from_iter((0..count).map(|_| Game::new(self.start.clone())));
        for ply in 0..self.plies {
            let is_last = ply + 1 == self.plies;
            self.analyse(&games, is_last).await?;
            // Games in one position, and those with like risks so far, get draws that lie far apart.
            games.sort_by(|a, b| a.total().total_cmp(&b.total()));
            for (index, game) in games.iter_mut().enumerate() {
                let key = hash(game.state.position());
                if let Some(node) = self.graph.get(key) {
                    let draw = (offset(&self.start, ply)
                        + GOLDEN_RATIO * (self.played.len() + index) as f64)
                        .fract();
                    let in_store = self.risks_in_store.get(&key).filter(|_| !is_last);
                    game.play(
                        &node.analysis,
                        in_store.map_or(&[], Vec::as_slice),
                        draw,
                        self.level,
                    );
                }
            }
        }
        self.played.extend(games);
        Ok(())
    }

    /// Adds the games' present positions to the graph.
    async fn analyse(&mut self, games: &[Game], is_last: bool) -> Result<()> {
        let mut seen = HashSet::new();
        let new = games.iter().map(|game| &game.state).filter(|state| {
            let key = hash(state.position());
            state.choices() > 0 && self.graph.get(key).is_none() && seen.insert(key)
        });
        let this = &*self;
        let looks = new.map(|state| async move {
            let analysis = this.explorer.analyse(&this.analyser, state, &[]).await?;
            let in_store = if is_last {
                Vec::new()
            } else {
                this.guess_risks(&analysis).await?
            };
            Result::Ok((analysis, in_store))
        });
        let found: Vec<_> = self
            .explorer
            .side_by_side(looks.collect())
            .try_collect()
            .await?;
        for (analysis, in_store) in found {
            self.risks_in_store
                .insert(hash(analysis.position()), in_store);
            self.graph.add(analysis, &[]);
        }
        Ok(())
    }

    /// The network's guess takes no search. It counts for less as the game gets decided.
    async fn guess_risks(&self, analysis: &Analysis) -> Result<MoveChances> {
        let model = &self.analyser.human_model;
        let mut risks = Vec::new();
        for verdict in &analysis.moves {
            let after = analysis.state.after(verdict.legal);
            if analysis.chance_of(verdict.legal) < Some(FORECAST.least_guessed_chance)
                || after.choices() == 0
            {
                continue;
            }
            let guess = model.guess(&after, &self.player).await?;
            let suspicions = model.suspicions(&after, &[self.player]).await.concat();
            let risk: f64 = (suspicions.iter())
                .map(|&(legal, bad)| bad * value_of(&guess, legal).unwrap_or(0.0))
                .sum();
            let chance = winning_chance(verdict.score.eval()) / 100.0;
            risks.push((verdict.legal, risk * 4.0 * chance * (1.0 - chance)));
        }
        Ok(risks)
    }

    fn mean(&self, of: impl Fn(&Game) -> f64) -> f64 {
        mean(self.played.iter().map(of)).unwrap_or(0.0)
    }

    pub(crate) fn total(&self) -> f64 {
        self.mean(Game::total)
    }

    pub(crate) fn mistakes(&self) -> BySide<f64> {
        BySide::new(|side| self.mean(|game| *game.mistakes.get(side)).max(0.0))
    }

    /// The standard error of both sides' mistakes, as if the games were independent. Their even
    /// spread makes the true error a little smaller.
    pub(super) fn error(&self) -> f64 {
        let centre = self.total();
        let variance = self.mean(|game| (game.total() - centre).powi(2));
        (variance / (self.played.len() as f64 - 1.0).max(1.0)).sqrt()
    }

    /// White's expected winning chance at their end. The start's analysis is deeper than the games'.
    pub(crate) fn chance_after(&self, start: &Analysis) -> f64 {
        (start.white_chance() + self.mean(|game| game.drift)).clamp(0.0, 1.0)
    }
}

/// Where the draws of a ply begin. It differs from start to start, so that the errors of many
/// forecasts cancel.
fn offset(start: &GameState, ply: usize) -> f64 {
    let seed = hash(start.position()).0.wrapping_add(ply as u64);
    StdRng::seed_from_u64(seed).random()
}

impl Game {
    fn new(state: GameState) -> Self {
        Self {
            state,
            moves: Vec::new(),
            keys: Vec::new(),
            mistakes: BySide::default(),
            drift: 0.0,
            foreseen: None,
        }
    }

    fn total(&self) -> f64 {
        self.mistakes.white + self.mistakes.black
    }

    /// `draw`, from 0 to 1, picks the move. A game that is over stays as it is.
    fn play(&mut self, analysis: &Analysis, in_store: &[(Move, f64)], draw: f64, level: f64) {
        let Some(risk) = analysis.risk.as_ref().filter(|_| self.state.choices() > 0) else {
            return;
        };
        let side = analysis.turn();
        let played = pick(analysis, risk, draw);
        *self.mistakes.get_mut(side) += level * risk.blunder;
        // The luck of the draw averages to nothing, so taking it out adds no bias.
        *self.mistakes.get_mut(side.other()) -=
            level * FORECAST.luck_weight * luck(risk, in_store, played);

        // The same for the winning chance: it falls by the expected loss in place of the drawn one.
        let losses = Vec::from_iter(
            analysis
                .moves
                .iter()
                .map(|one| (one.legal, one.win_loss() / 100.0)),
        );
        let sign = if side == Side::White { 1.0 } else { -1.0 };
        let now = analysis.white_chance();
        let loss = value_of(&losses, played).unwrap_or(0.0);
        self.drift += self.foreseen.map_or(0.0, |foreseen| now - foreseen);
        self.drift -= sign * (loss - luck(risk, &losses, played));
        self.foreseen = Some(now - sign * loss);

        self.keys.push(hash(self.state.position()));
        self.moves.push(played);
        self.state = self.state.after(played);
    }
}

/// The moves lie side by side from the best to the worst, each as wide as its chance, so that
/// evenly spread draws get the right share of good and bad ones.
fn pick(analysis: &Analysis, risk: &Risk, draw: f64) -> Move {
    let mut chances = risk.chances().clone();
    chances.sort_by(|a, b| b.1.total_cmp(&a.1));
    let rank = |legal| analysis.moves.iter().position(|one| one.legal == legal);
    chances.sort_by_cached_key(|&(legal, _)| rank(legal).unwrap_or(usize::MAX));
    let mut left = draw * chances.iter().map(|(_, chance)| chance).sum::<f64>();
    let drawn = chances.iter().find(|(_, chance)| {
        left -= chance;
        left < 0.0
    });
    drawn.unwrap_or(&chances[0]).0
}

/// How far the played move's value is above the mean of the moves that have one.
fn luck(risk: &Risk, values: &[(Move, f64)], played: Move) -> f64 {
    let chances = || {
        values
            .iter()
            .map(|&(legal, value)| (risk.chance_of(legal), value))
    };
    let covered: f64 = chances().map(|(chance, _)| chance).sum();
    let weighed: f64 = chances().map(|(chance, value)| chance * value).sum();
    (value_of(values, played).filter(|_| covered > 0.0))
        .map_or(0.0, |value| value - weighed / covered)
}
