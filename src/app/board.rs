//! The tasks of a board that is played on: judging moves, and replying as a person would.

use rand::{SeedableRng, rngs::StdRng};
use shakmaty::Move;

use super::task::{Control, Task};
use crate::{
    analysis::{Analyser, Analysis, Verdict},
    chess::state::GameState,
    error::Result,
    study::{repertoire::Opponent, sparring::SparringPartner},
};

/// Analyses a position, with a verdict on each of the moves that are played in it.
pub(crate) struct JudgeMoves<'a> {
    pub analyser: &'a Analyser,
    pub state: &'a GameState,
    pub played: &'a [Move],
}

/// Draws a move that the opponent might play.
pub(crate) struct Reply<'a> {
    pub analyser: &'a Analyser,
    pub state: &'a GameState,
    pub opponent: Opponent,
    pub seed: u64,
}

impl Task for JudgeMoves<'_> {
    type Output = Result<Analysis>;

    async fn run(self, control: &Control) -> Self::Output {
        let requester = control.requester();
        let Self {
            analyser,
            state,
            played,
        } = self;
        let mut analysis = analyser.analyse(state, played, &requester, 0).await?;
        // The board shows the next position beside a mistake, so the refutation comes from there.
        for &legal in played {
            if analysis.verdict_on(legal).is_some_and(Verdict::is_mistake) {
                let next = analyser
                    .analyse(&state.after(legal), &[], &requester, 0)
                    .await?;
                analysis.refute_with(legal, &next);
                analysis.work += next.work;
            }
        }
        Ok(analysis)
    }
}

impl Task for Reply<'_> {
    type Output = Result<Move>;

    async fn run(self, control: &Control) -> Self::Output {
        let partner = SparringPartner::new(self.analyser, &self.opponent);
        let mut random = StdRng::seed_from_u64(self.seed);
        (partner.choose(self.state, &control.requester(), &mut random)).await
    }
}
