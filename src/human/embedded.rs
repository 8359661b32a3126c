//! The model whose weights are inside the program.

use futures_util::{FutureExt, future::BoxFuture};

use super::{
    candidate::Candidate,
    correction::{self, Prior},
    model::{HumanModel, MoveChances},
    player::Player,
    prior,
};
use crate::{chess::state::GameState, error::Result};

/// Change it whenever the weights, the features or the correction change.
pub(crate) const IDENTITY: &str = "embedded 5";

pub(crate) struct Embedded;

impl HumanModel for Embedded {
    fn identity(&self) -> BoxFuture<'_, Result<String>> {
        Box::pin(async { Ok(IDENTITY.to_owned()) })
    }

    fn guess<'a>(
        &'a self,
        state: &'a GameState,
        player: &'a Player,
    ) -> BoxFuture<'a, Result<MoveChances>> {
        let guesses = prior::off_the_runtime(prior::guesses, state, &[*player]);
        Box::pin(guesses.map(|mut guesses| Ok(guesses.remove(0))))
    }

    fn guesses<'a>(
        &'a self,
        state: &'a GameState,
        players: &'a [Player],
    ) -> BoxFuture<'a, Result<Vec<MoveChances>>> {
        Box::pin(prior::off_the_runtime(prior::guesses, state, players).map(Ok))
    }

    fn chances(&self, state: &GameState, player: &Player, candidates: &[Candidate]) -> Vec<f64> {
        correction::chances(state.position(), candidates, player, Prior::Own)
    }
}
