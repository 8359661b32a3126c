//! Who chooses a side's moves.

use std::sync::Arc;

use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};
use shakmaty::{Color, Move, Position};

use crate::{
    analysis::{Requester, beyond_the_data},
    app::{Options, Workbench, opponent::OpponentRequest, task::Control},
    chess::state::GameState,
    engine::evaluator::{Evaluator, Limit, Priority, Request},
    error::{Error, Result, refuse},
    human::COVERED_RATINGS,
    search::quick::{self, Lookahead},
    study::sparring::SparringPartner,
    text::excerpt,
};

pub(crate) const CHOICES: &str =
    "human, human:RATING, random, smart, grandmaster, builtin or a UCI engine";
const PERSON: &str = "human:";
/// Up to this many centipawns are added to each move's worth at random, so that games differ.
const WHIM: i32 = 15;

pub(crate) enum Seat {
    Human,
    Computer(Computer),
}

pub(crate) enum Computer {
    Random,
    Person(Box<SparringPartner>),
    Shallow(Lookahead),
    Engine {
        evaluator: Arc<dyn Evaluator>,
        limit: Limit,
    },
}

impl Seat {
    /// The player that is called so, and its name for the record. An engine is started at once,
    /// so that a faulty one is found out before the game. `games` are those that `human:N` follows.
    pub(crate) async fn named(
        name: &str,
        side: Color,
        games: &OpponentRequest,
        workbench: &Workbench,
    ) -> Result<(Self, String)> {
        let level = name.to_lowercase();
        if let Some(rating) = level.strip_prefix(PERSON) {
            return Self::person(rating, side, games, workbench).await;
        }
        let player = match level.as_str() {
            "human" => Self::Human,
            "random" => Self::Computer(Computer::Random),
            "smart" => Self::Computer(Computer::Shallow(Lookahead::OwnMove)),
            "grandmaster" => Self::Computer(Computer::Shallow(Lookahead::Reply)),
            _ => return Self::engine(name, workbench).await,
        };
        Ok((player, level))
    }

    async fn person(
        rating: &str,
        side: Color,
        games: &OpponentRequest,
        workbench: &Workbench,
    ) -> Result<(Self, String)> {
        let rating = match rating.parse() {
            Ok(rating) => Some(rating),
            Err(_) if rating == "auto" => None,
            Err(_) => refuse!(
                "write a rating after human:, as in human:1500 or human:chesscom:1100, not \"{}\"",
                excerpt(rating)
            ),
        };
        let options = workbench.options().clone().with_rating(rating);
        let analyser = workbench.analyser_for(&options)?;
        let control = Control::default();
        let reading = games.read((!side).into(), &options, workbench, &control);
        let opponent = reading.await?;
        let rating = opponent.player.own_rating();
        if !COVERED_RATINGS.contains(&opponent.player.rating) {
            tracing::warn!("{}", beyond_the_data(&format!("the rating {rating} is")));
        }
        workbench.engine(&options)?.pool.introduction().await?;
        let imitated = opponent
            .name
            .as_ref()
            .filter(|_| opponent.has_enough_games());
        let name = format!(
            "{PERSON}{rating}{}",
            imitated.map_or(String::new(), |name| format!(" as {name}"))
        );
        let partner = SparringPartner::new(&analyser, &opponent);
        Ok((Self::Computer(Computer::Person(Box::new(partner))), name))
    }

    pub(crate) fn is_a_model_of_a_person(&self) -> bool {
        matches!(self, Self::Computer(Computer::Person(_)))
    }

    async fn engine(name: &str, workbench: &Workbench) -> Result<(Self, String)> {
        let options = Options {
            engine: Some(name.to_owned()),
            ..workbench.options().clone()
        };
        let analyser = workbench
            .analyser_for(&options)
            .map_err(|error| match error {
                Error::Engine(why) => Error::Engine(format!("a player is {CHOICES}, but {why}")),
                other => other,
            })?;
        let (name, _) = workbench.engine(&options)?.pool.introduction().await?;
        let engine = Computer::Engine {
            evaluator: analyser.evaluator,
            limit: analyser.settings.limit,
        };
        Ok((Self::Computer(engine), name))
    }

    pub(super) fn is_human(&self) -> bool {
        matches!(self, Self::Human)
    }
}

impl Computer {
    /// Its move in a game that is not over.
    pub(super) async fn choose(&self, state: &GameState, random: &mut StdRng) -> Result<Move> {
        let chosen = match self {
            Self::Random => state.position().legal_moves().choose(random).copied(),
            Self::Person(partner) => {
                Some(partner.choose(state, &Requester::default(), random).await?)
            }
            Self::Shallow(lookahead) => (quick::scores(state, *lookahead).into_iter())
                .max_by_key(|(_, worth)| worth + random.random_range(0..=WHIM))
                .map(|(legal, _)| legal),
            Self::Engine { evaluator, limit } => {
                let request = Request::new(state.canonical(), *limit);
                let (evaluation, _) = evaluator.evaluate(request, Priority::default()).await?;
                let best = evaluation.last().variation.first();
                best.and_then(|best| best.to_move(state.position()).ok())
            }
        };
        chosen.ok_or_else(|| Error::Engine("the engine gave no legal move".to_owned()))
    }
}
