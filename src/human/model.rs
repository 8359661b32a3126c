//! The one seam between analysis and models of human play.

use futures_util::future::BoxFuture;
use shakmaty::Move;

pub(crate) use super::prior::MoveChances;
use super::{candidate::Candidate, fault::Situation, player::Player, prior};
use crate::{chess::state::GameState, error::Result};

/// Says which move a person plays: first at a guess, and then in the light of an engine's scores.
pub(crate) trait HumanModel: Send + Sync {
    /// Equal for two models, on any machine, only if they give the same chances.
    fn identity(&self) -> BoxFuture<'_, Result<String>>;

    /// Each legal move's chance, without a search.
    fn guess<'a>(
        &'a self,
        state: &'a GameState,
        player: &'a Player,
    ) -> BoxFuture<'a, Result<MoveChances>>;

    /// The guess for each player. A model can do most of the work once for them all.
    fn guesses<'a>(
        &'a self,
        state: &'a GameState,
        players: &'a [Player],
    ) -> BoxFuture<'a, Result<Vec<MoveChances>>> {
        Box::pin(async move {
            let mut guesses = Vec::new();
            for player in players {
                guesses.push(self.guess(state, player).await?);
            }
            Ok(guesses)
        })
    }

    /// For each player, each legal move's chance of being bad if they play it, without a search.
    fn suspicions(&self, state: &GameState, players: &[Player]) -> BoxFuture<'_, Vec<MoveChances>> {
        prior::off_the_runtime(prior::suspicions, state, players)
    }

    /// The chance of each candidate, given its guess and its scores. They sum to 1.
    fn chances(&self, state: &GameState, player: &Player, candidates: &[Candidate]) -> Vec<f64>;

    /// The chance that each candidate, if it is played, proves bad in a deep search.
    fn bad_chances(&self, situation: &Situation) -> Vec<f64> {
        situation.chances()
    }
}

/// The number that a list has for this move.
pub(crate) fn value_of(values: &[(Move, f64)], legal: Move) -> Option<f64> {
    let mut values = values.iter();
    values.find_map(|&(other, value)| (other == legal).then_some(value))
}
