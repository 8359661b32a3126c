//! A model of human play from lc0 with one of Maia's networks, asked once for each position.

use std::{num::NonZeroUsize, sync::Arc};

use futures_util::future::BoxFuture;
use shakmaty::Position;

use super::{
    database::Location,
    identity::Role,
    memo::{Answers, Memo, Query},
    record::{self, Key},
};
use crate::{
    chess::{
        fen,
        state::{CanonicalPosition, GameState},
    },
    engine::{
        cores::Cores,
        evaluator::{Evaluation, Evaluator, Work},
        policy,
        pool::Pool,
        spec::EngineSpec,
    },
    error::{Error, Result},
    human::{
        Player,
        candidate::Candidate,
        correction::{self, Prior},
        model::{HumanModel, MoveChances},
    },
    note::Notes,
};

pub(crate) struct Maia(Memo);

impl Maia {
    pub(crate) fn new(
        mut spec: EngineSpec,
        cores: &Cores,
        location: Option<Location>,
    ) -> Result<Self> {
        for (option, value) in policy::OPTIONS {
            spec.set_option(option, value)?;
        }
        // One node takes a moment, and each copy would load the network.
        spec.most_copies.get_or_insert(NonZeroUsize::MIN);
        let pool = Arc::new(Pool::new(spec, cores));
        Ok(Self(Memo::new(pool, Role::HumanModel, location)))
    }

    pub(crate) fn share_notes(&self, notes: &Notes) {
        self.0.share_notes(notes);
    }

    pub(crate) async fn shut_down(&self) {
        self.0.pool.shut_down().await;
    }
}

impl HumanModel for Maia {
    fn identity(&self) -> BoxFuture<'_, Result<String>> {
        Box::pin(async {
            let identity = self.0.identity_to_keep().await?;
            Ok(format!("lc0 network {:016x}", identity.id))
        })
    }

    /// The rating is that of the network, whoever the player is.
    fn guess<'a>(
        &'a self,
        state: &'a GameState,
        _: &'a Player,
    ) -> BoxFuture<'a, Result<MoveChances>> {
        Box::pin(async {
            if state.position().legal_moves().is_empty() {
                return Ok(Vec::new());
            }
            let (stored, _) = self.0.answer(&PolicyQuery(state.canonical())).await?;
            let chances = record::policy_of(&stored[0]).chances(state.position());
            Ok(chances.expect("only a whole policy is an answer"))
        })
    }

    fn guesses<'a>(
        &'a self,
        state: &'a GameState,
        players: &'a [Player],
    ) -> BoxFuture<'a, Result<Vec<MoveChances>>> {
        Box::pin(async {
            let Some(anyone) = players.first() else {
                return Ok(Vec::new());
            };
            Ok(vec![self.guess(state, anyone).await?; players.len()])
        })
    }

    fn chances(&self, state: &GameState, player: &Player, candidates: &[Candidate]) -> Vec<f64> {
        correction::chances(state.position(), candidates, player, Prior::Maia)
    }
}

struct PolicyQuery(CanonicalPosition);

impl Query for PolicyQuery {
    fn position(&self) -> &CanonicalPosition {
        &self.0
    }

    fn next_key(&self, engine: i64, answers: &[Evaluation], _: Option<Key>) -> Option<Key> {
        (answers.is_empty()).then(|| record::policy_key(engine, &self.0))
    }

    fn replay(&self, stored: Evaluation) -> Option<Evaluation> {
        let chances = record::policy_of(&stored).chances(&self.0.reached);
        chances.map(|_| stored)
    }

    async fn ask(&self, pool: &Pool) -> Result<Answers> {
        let policy = pool.policy(self.0.clone()).await?;
        match self.replay(record::stored_policy(&policy)) {
            Some(whole) => Ok((vec![whole], Work::default())),
            None => Err(Error::Engine(format!(
                "{} failed on {}: it did not give every move's chance",
                pool.name().await?.0,
                fen::write(&self.0.reached)
            ))),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::{cache::database::Database, chess::line::Line, engine::spec::Command};

    const PLAYER: Player = Player {
        rating: 1500,
        given: None,
        opponent_lead: 0,
        base_seconds: 600,
        increment_seconds: 0,
    };

    fn location(machine: &Path) -> Location {
        Location {
            path: machine.join("cache.sqlite"),
            max_bytes: 1 << 20,
        }
    }

    fn maia(machine: &Path) -> Maia {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engines/lc0.py");
        let weights = format!("--weights={}", machine.join("weights").display());
        let spec = EngineSpec::new(Command {
            program: "python3".into(),
            arguments: vec![script.to_owned(), weights],
            directory: None,
        });
        Maia::new(spec, &Cores::new(Some(2)).unwrap(), Some(location(machine))).unwrap()
    }

    fn machine(weights: &str) -> tempfile::TempDir {
        let directory = tempfile::tempdir().unwrap();
        std::fs::write(directory.path().join("weights"), weights).unwrap();
        directory
    }

    #[tokio::test]
    async fn its_identity_follows_the_weights_and_not_their_path() {
        let [here, there] = [machine("93"), machine("93")];
        let identity = maia(here.path()).identity().await.unwrap();
        assert_eq!(maia(there.path()).identity().await.unwrap(), identity);
        std::fs::write(here.path().join("weights"), "92.5").unwrap();
        assert_ne!(maia(here.path()).identity().await.unwrap(), identity);
    }

    #[tokio::test]
    async fn a_stored_guess_survives_a_merge_and_starts_no_engine() {
        let [here, there] = [machine("93"), machine("93")];
        let state = Line::parse("4k3/8/8/8/8/8/4P3/4K3 w - -").unwrap().end();
        let first = maia(here.path());
        let guess = first.guess(&state, &PLAYER).await.unwrap();
        assert!(guess.iter().any(|(_, chance)| (chance - 0.93).abs() < 1e-4));
        first.shut_down().await;

        let mut merged = Database::open(&location(there.path())).unwrap();
        assert_eq!(merged.merge(&location(here.path()).path).unwrap(), 1);
        let again = maia(here.path());
        assert_eq!(again.guess(&state, &PLAYER).await.unwrap(), guess);
        assert_eq!(again.0.pool.load(), [0, 0]);
    }
}
