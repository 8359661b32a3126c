//! `lab risk-terms ENGINE DEPTH CACHE [CONFIG]` prints the second stage's terms, as the program's own
//! analysis finds them. CONFIG has an engine named `maia`, which then makes the first guess.
//!
//! Each line of standard input is a [`Question`], and gets an [`Answer`].

use std::{
    error::Error,
    io,
    sync::{Arc, Mutex},
    time::Instant,
};

use futures_util::{StreamExt, future::BoxFuture, stream};
use serde::{Deserialize, Serialize};

use crate::{
    Line, Options,
    analysis::{Analyser, Requester, settings},
    app::Workbench,
    chess::{notation, state::GameState},
    error,
    human::{
        Player,
        candidate::Candidate,
        correction, fault,
        model::{HumanModel, MoveChances},
    },
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Question {
    moves: String,
    played: String,
    rating: u16,
    opponent: u16,
    clock: [u32; 2],
}

#[derive(Serialize)]
struct Answer {
    /// The terms of each legal move's chance of being played.
    choice: Vec<Vec<f64>>,
    /// The played move's place among them.
    played: usize,
    /// The terms of its chance of being bad, unless the rules settle that.
    fault: Option<Vec<f64>>,
    /// All the time that the human model took, every rating of `by_rating` included.
    seconds: f64,
}

/// Stands between the analysis and its model, and notes what passes.
struct Witness {
    model: Arc<dyn HumanModel>,
    player: Player,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    candidates: Vec<Candidate>,
    bad_from: f64,
    seconds: f64,
}

impl Witness {
    fn note(&self, write: impl FnOnce(&mut Notes)) {
        write(&mut self.notes.lock().expect("no panic holds this lock"));
    }

    fn timed<T>(&self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.note(|notes| notes.seconds += start.elapsed().as_secs_f64());
        result
    }
}

impl HumanModel for Witness {
    fn identity(&self) -> BoxFuture<'_, error::Result<String>> {
        self.model.identity()
    }

    fn guess<'a>(
        &'a self,
        state: &'a GameState,
        player: &'a Player,
    ) -> BoxFuture<'a, error::Result<MoveChances>> {
        self.model.guess(state, player)
    }

    fn guesses<'a>(
        &'a self,
        state: &'a GameState,
        players: &'a [Player],
    ) -> BoxFuture<'a, error::Result<Vec<MoveChances>>> {
        let mut guesses = self.model.guesses(state, players);
        Box::pin(std::future::poll_fn(move |context| {
            self.timed(|| guesses.as_mut().poll(context))
        }))
    }

    fn suspicions(&self, state: &GameState, players: &[Player]) -> Vec<MoveChances> {
        self.timed(|| self.model.suspicions(state, players))
    }

    fn chances(&self, state: &GameState, player: &Player, candidates: &[Candidate]) -> Vec<f64> {
        self.timed(|| self.model.chances(state, player, candidates))
    }

    fn bad_chances(&self, player: &Player, candidates: &[Candidate], bad_from: f64) -> Vec<f64> {
        if *player == self.player {
            self.note(|notes| {
                notes.candidates = candidates.to_vec();
                notes.bad_from = bad_from;
            });
        }
        self.timed(|| self.model.bad_chances(player, candidates, bad_from))
    }
}

async fn answer(question: &str, analyser: &Analyser, order: u64) -> Result<Answer> {
    let question: Question = serde_json::from_str(question)?;
    let state = Line::parse(&question.moves)?.end();
    let played = notation::read_move(state.position(), &question.played)?;
    let player = settings::player(question.rating, Some(question.clock))?;
    let player = player.against(question.opponent);
    let witness = Arc::new(Witness {
        model: Arc::clone(&analyser.human_model),
        player,
        notes: Mutex::default(),
    });
    let mut analyser = analyser.for_player(Some(player));
    analyser.human_model = witness.clone();
    analyser
        .analyse(&state, &[], &Requester::default(), order)
        .await?;

    let notes = witness.notes.lock().expect("no panic holds this lock");
    let played = (notes.candidates.iter())
        .position(|one| one.legal == played)
        .ok_or("the played move was not scored")?;
    let choice = correction::terms(state.position(), &notes.candidates, &player);
    let faults = fault::terms(&notes.candidates, notes.bad_from);
    Ok(Answer {
        choice: choice.into_iter().map(Vec::from).collect(),
        played,
        fault: faults[played].map(Vec::from),
        seconds: notes.seconds,
    })
}

#[tokio::main(flavor = "current_thread")]
pub(super) async fn run(arguments: &[String]) -> Result<()> {
    let ([engine, depth, cache] | [engine, depth, cache, _]) = arguments else {
        return Err("usage: lab risk-terms ENGINE DEPTH CACHE [CONFIG] < QUESTIONS".into());
    };
    let config = arguments.get(3);
    let workbench = Workbench::new(Options {
        engine: Some(engine.clone()),
        depth: Some(depth.parse()?),
        cache: Some(cache.into()),
        config: config.map(Into::into),
        human_model: config.map(|_| "maia".to_owned()),
        ..Options::default()
    });
    let analyser = workbench.analyser()?;
    let questions: Vec<String> = io::stdin().lines().collect::<io::Result<_>>()?;
    let mut answers = stream::iter(questions.iter().zip(0..))
        .map(|(question, order)| answer(question, &analyser, order))
        .buffered(analyser.positions_at_once());
    while let Some(answer) = answers.next().await {
        println!("{}", serde_json::to_string(&answer?)?);
    }
    workbench.shut_down().await;
    Ok(())
}
