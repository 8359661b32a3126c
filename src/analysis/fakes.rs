//! An evaluator and a human model for tests, which need no process.

use std::sync::{Arc, Mutex};

use futures_util::{FutureExt, future::BoxFuture};
use shakmaty::{Chess, Move, Position, uci::UciMove, zobrist::Zobrist64};

use super::{
    analyser::Analyser,
    effort::Effort,
    settings::{self, Settings},
};
use crate::{
    chess::{
        line::Line,
        notation,
        score::{Eval, Score},
        state::{self, GameState},
    },
    engine::evaluator::{Evaluation, Evaluator, Iteration, Limit, Priority, Request, Work},
    error::Result,
    human::{
        Player,
        candidate::Candidate,
        fault::Situation,
        model::{HumanModel, MoveChances},
    },
    metric::classify::{Scale, Thresholds},
};

type Judge = Box<dyn Fn(&Chess, u8) -> i32 + Send + Sync>;

/// Takes each score from a function of the position and the depth, and chooses the move whose
/// position scores worst for the opponent.
pub(crate) struct FakeEvaluator {
    judge: Judge,
    /// Each position that was asked about, with the depth that its search reached.
    pub searched: Mutex<Vec<(Zobrist64, u8)>>,
}

impl FakeEvaluator {
    /// `judge` gives centipawns for the side to move.
    pub(crate) fn new(judge: impl Fn(&Chess, u8) -> i32 + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self {
            judge: Box::new(judge),
            searched: Mutex::default(),
        })
    }

    /// The position after each of these lines has these centipawns for White. Any other is level.
    pub(crate) fn scripted(lines: &[(&str, i32)]) -> Arc<Self> {
        let known: Vec<_> = lines
            .iter()
            .map(|&(line, score)| (key(line), score))
            .collect();
        Self::new(move |position, _| {
            let found = known.iter().find(|(key, _)| *key == state::hash(position));
            found.map_or(0, |&(_, score)| position.turn().fold_wb(score, -score))
        })
    }

    fn choice(&self, position: &Chess, depth: u8) -> Option<UciMove> {
        let for_opponent = |legal: &Move| {
            let mut after = position.clone();
            after.play_unchecked(*legal);
            (self.judge)(&after, depth)
        };
        let best = position.legal_moves().into_iter().min_by_key(for_opponent);
        best.map(|best| best.to_uci(position.castles().mode()))
    }
}

impl Evaluator for FakeEvaluator {
    fn name(&self) -> BoxFuture<'_, Result<(String, Work)>> {
        Box::pin(async { Ok(("Fake".to_owned(), Work::default())) })
    }

    fn evaluate(&self, request: Request, _: Priority) -> BoxFuture<'_, Result<(Evaluation, Work)>> {
        let Limit::Depth(full_depth) = request.limit else {
            panic!("a fake searches by depth")
        };
        let position = &request.position.reached;
        let choice = self.choice(position, full_depth);
        let iteration = |depth: u8| Iteration {
            depth,
            score: Score::new(Eval::Cp((self.judge)(position, depth))),
            lower_bound: false,
            nodes: depth.into(),
            wdl: None,
            variation: Vec::from_iter(choice),
        };
        let whole = Evaluation {
            iterations: (1..=full_depth).map(iteration).collect(),
            complete: true,
        };
        let evaluation = whole.replay(&request).unwrap();
        let last = evaluation.last();
        self.searched
            .lock()
            .unwrap()
            .push((state::hash(position), last.depth));
        let work = Work {
            searches: 1,
            nodes: last.nodes,
            cache_hits: 0,
        };
        Box::pin(async move { Ok((evaluation, work)) })
    }
}

/// Gives one move this chance wherever it is legal, shares the rest evenly, and ignores the scores.
pub(crate) struct FakeHuman {
    pub favourite: &'static str,
    pub chance: f64,
}

impl HumanModel for FakeHuman {
    fn identity(&self) -> BoxFuture<'_, Result<String>> {
        Box::pin(async { Ok(format!("fond of {}", self.favourite)) })
    }

    fn guess<'a>(
        &'a self,
        state: &'a GameState,
        _: &'a Player,
    ) -> BoxFuture<'a, Result<MoveChances>> {
        let moves = state.position().legal_moves();
        let favourite = notation::read_move(state.position(), self.favourite).ok();
        let count = moves.len() as f64;
        let chance = |legal: Move| match favourite {
            Some(favourite) if count > 1.0 && favourite == legal => self.chance,
            Some(_) if count > 1.0 => (1.0 - self.chance) / (count - 1.0),
            _ => 1.0 / count,
        };
        let chances = moves.iter().map(|&legal| (legal, chance(legal))).collect();
        Box::pin(async { Ok(chances) })
    }

    fn chances(&self, _: &GameState, _: &Player, candidates: &[Candidate]) -> Vec<f64> {
        let priors = || candidates.iter().map(|candidate| candidate.prior);
        let total: f64 = priors().sum();
        priors().map(|prior| prior / total).collect()
    }

    fn suspicions(&self, _: &GameState, players: &[Player]) -> BoxFuture<'_, Vec<MoveChances>> {
        Box::pin(std::future::ready(vec![Vec::new(); players.len()]))
    }

    /// It takes the search at its word.
    fn bad_chances(&self, situation: &Situation) -> Vec<f64> {
        let is_bad = |one: &Candidate| f64::from(one.is_at_most(situation.bad_from));
        situation.candidates.iter().map(is_bad).collect()
    }
}

/// With a human model, it analyses for a player rated 1500.
pub(crate) fn analyser(
    evaluator: Arc<FakeEvaluator>,
    depth: u8,
    human: Option<FakeHuman>,
) -> Analyser {
    let settings = Settings {
        limit: Limit::Depth(depth),
        exhaustive: false,
        effort: Effort::EVERY_MOVE,
        thresholds: Thresholds::new(Scale::Pawns, None, None).unwrap(),
        player: human
            .as_ref()
            .map(|_| settings::player(1500, None).unwrap()),
        metrics: false,
    };
    let indifferent = FakeHuman {
        favourite: "",
        chance: 0.0,
    };
    Analyser {
        evaluator,
        human_model: Arc::new(human.unwrap_or(indifferent)),
        settings,
        anyone: settings::player(1500, None).unwrap(),
        engines: 1,
    }
}

pub(crate) fn state(line: &str) -> GameState {
    Line::parse(line).unwrap().end()
}

pub(crate) fn key(line: &str) -> Zobrist64 {
    state::hash(state(line).position())
}

/// The result of work that, with these fakes, never has to wait.
pub(crate) fn at_once<T>(work: impl Future<Output = Result<T>>) -> T {
    let mut work = std::pin::pin!(work);
    // A stream of many futures yields now and then, even when all are ready.
    std::iter::repeat_with(|| work.as_mut().now_or_never())
        .take(100_000)
        .flatten()
        .next()
        .unwrap()
        .unwrap()
}
