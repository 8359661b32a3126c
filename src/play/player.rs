//! Who chooses a side's moves.

use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};
use shakmaty::{Move, Position};

use crate::{
    analysis::{Analyser, Options},
    chess::state::GameState,
    engine::{
        config::Config,
        evaluator::{Evaluator, Limit, Priority, Request},
        pool::Pool,
    },
    error::{Error, Result},
    search::quick::{self, Sight},
};

pub(crate) const CHOICES: &str = "human, random, smart, grandmaster, builtin or a UCI engine";
/// Up to this many centipawns are added to each move's worth at random, so that games differ.
const WHIM: i32 = 15;

pub(crate) enum Player {
    Human,
    Computer(Computer),
}

pub(crate) enum Computer {
    Random,
    Glancing(Sight),
    Engine { pool: Pool, limit: Limit },
}

impl Player {
    /// The player that is called so, and its name for the record. An engine is started at once,
    /// so that a faulty one is found out before the game.
    pub(crate) async fn seat(name: &str, options: &Options) -> Result<(Self, String)> {
        let level = name.to_lowercase();
        let player = match level.as_str() {
            "human" => Self::Human,
            "random" => Self::Computer(Computer::Random),
            "smart" => Self::Computer(Computer::Glancing(Sight::OwnMove)),
            "grandmaster" => Self::Computer(Computer::Glancing(Sight::Reply)),
            _ => return Self::seat_engine(name, options).await,
        };
        Ok((player, level))
    }

    async fn seat_engine(name: &str, options: &Options) -> Result<(Self, String)> {
        let options = Options { engine: Some(name.to_owned()), no_cache: true, ..options.clone() };
        let spec = Analyser::engine_spec(&options, &Config::load(options.config.as_deref())?);
        let spec = spec.map_err(|error| match error {
            Error::Engine(why) => Error::Engine(format!("a player is {CHOICES}, but {why}")),
            other => other,
        })?;
        let (pool, limit) = (Pool::new(spec, Some(1))?, Analyser::new(&options)?.settings.limit);
        let (name, _) = pool.introduction().await?;
        Ok((Self::Computer(Computer::Engine { pool, limit }), name))
    }

    pub(super) fn is_human(&self) -> bool {
        matches!(self, Self::Human)
    }

    pub(super) async fn leave(&self) {
        if let Self::Computer(Computer::Engine { pool, .. }) = self {
            pool.shut_down().await;
        }
    }
}

impl Computer {
    /// Its move in a game that is not over.
    pub(super) async fn choose(&self, state: &GameState, random: &mut StdRng) -> Result<Move> {
        let chosen = match self {
            Self::Random => state.position().legal_moves().choose(random).copied(),
            Self::Glancing(sight) => (quick::glance(state, *sight).into_iter())
                .max_by_key(|(_, worth)| worth + random.random_range(0..=WHIM))
                .map(|(legal, _)| legal),
            Self::Engine { pool, limit } => {
                let request = Request::new(state.canonical(), *limit);
                let (evaluation, _) = pool.evaluate(request, Priority::default()).await?;
                let best = evaluation.last().variation.first();
                best.and_then(|best| best.to_move(state.position()).ok())
            }
        };
        chosen.ok_or_else(|| Error::Engine("the engine gave no legal move".to_owned()))
    }
}
