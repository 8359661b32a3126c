//! An opponent who plays as a person would, mistakes included.

use rand::{rngs::StdRng, seq::IndexedRandom};
use shakmaty::Move;

use super::repertoire::Opponent;
use crate::{
    analysis::{Analyser, Effort, Requester},
    chess::state::GameState,
    error::{Error, Result},
};

/// The model's second stage needs scores, and deeper ones change its chances little.
const DEPTH: u8 = 6;

pub(crate) struct SparringPartner(Analyser);

impl SparringPartner {
    pub(crate) fn new(analyser: &Analyser, opponent: &Opponent) -> Self {
        Self(
            opponent
                .seen_by(analyser)
                .with_effort(Effort::chances_only(DEPTH)),
        )
    }

    /// Draws a move by its chance, in a game that is not over.
    pub(crate) async fn choose(
        &self,
        state: &GameState,
        requester: &Requester,
        random: &mut StdRng,
    ) -> Result<Move> {
        let analysis = self.0.analyse(state, &[], requester, 0).await?;
        let chances = analysis.risk.as_ref().map(|risk| risk.chances());
        (chances.and_then(|chances| draw(chances, random)))
            .ok_or_else(|| Error::Input("the game is over".to_owned()))
    }
}

/// One of the moves, each as often as its share of the chances.
pub(crate) fn draw(chances: &[(Move, f64)], random: &mut StdRng) -> Option<Move> {
    let drawn = chances.choose_weighted(random, |&(_, chance)| chance.max(f64::MIN_POSITIVE));
    drawn.ok().map(|&(legal, _)| legal)
}
