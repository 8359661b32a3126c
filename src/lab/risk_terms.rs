//! `lab risk-terms SETUP` prints the second stage's terms, as the program's own analysis finds them.
//!
//! SETUP is a [`Setup`] in JSON. Each line of standard input is a [`Question`], and gets an [`Answer`].

use std::{
    error::Error,
    hint::black_box,
    io,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::Instant,
};

use futures_util::{StreamExt, future::BoxFuture, stream};
use serde::{Deserialize, Serialize};
use shakmaty::Move;

use crate::{
    Line, Options, Scale,
    analysis::{Analyser, Analysis, Effort, Requester, settings},
    app::Workbench,
    chess::{notation, state::GameState},
    error,
    human::{
        Player,
        candidate::Candidate,
        correction::{self, Prior},
        fault::{Situation, shallowness},
        model::{HumanModel, MoveChances, value_of},
        odds::logit,
        prior,
    },
    metric::classify::Thresholds,
    study::review::{Kind, expectation, parameters::REVIEW},
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const CERTAIN_LOGIT: f64 = 30.0;

#[derive(Deserialize)]
struct Setup {
    engine: String,
    depth: u8,
    moves: Moves,
    scale: Scale,
    cache: PathBuf,
    /// A config with an engine named `maia`, which then makes the first guess.
    maia: Option<PathBuf>,
    /// Whether the played move is judged as a review would judge it.
    confirms: bool,
    /// The losses from which a move is bad, for `Answer::faults`.
    thresholds: Vec<(Scale, f64)>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Moves {
    All,
    Likely,
    /// Those of a review's quick look.
    Review,
}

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
    /// The terms of each scored move's chance of being played.
    choice: Vec<Vec<f64>>,
    /// The played move's place among them, if it was scored.
    played: Option<usize>,
    /// The first guess of all the moves without a score.
    unscored_guess: f64,
    /// For each threshold, the terms of the played move's chance of being bad, unless that is certain.
    faults: Vec<Option<Vec<f64>>>,
    /// The chance of a bad move.
    risk: f64,
    /// With all moves, for each: its chance, the logit of its being bad, and its search's shallowness.
    risks: Vec<[f64; 3]>,
    review: Option<Reviewed>,
    /// With all moves: the time that the model takes, every rating of `by_rating` included.
    seconds: Option<f64>,
}

/// The played move in a review. Kinds of error are given by their places.
#[derive(Serialize)]
struct Reviewed {
    /// The terms of its chance of being an error, if it was scored and may be one.
    terms: Option<Vec<f64>>,
    /// The kind that it then seems to be.
    seen: Option<usize>,
    /// Its chance of being bad if it was not scored, and else 0.
    unscored_bad_chance: f64,
    /// The kind of error that it proves to be.
    error: Option<usize>,
    /// Every move that may be an error, with its chance of being played, its terms and its kind.
    suspects: Vec<(f64, Vec<f64>, usize)>,
    /// The chance of a bad move among those without a score.
    unscored_risk: f64,
}

/// Stands between the analysis and its model, and notes the candidates that last passed.
struct Witness {
    model: Arc<dyn HumanModel>,
    player: Player,
    candidates: Mutex<Vec<Candidate>>,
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
        self.model.guesses(state, players)
    }

    fn chances(&self, state: &GameState, player: &Player, candidates: &[Candidate]) -> Vec<f64> {
        if *player == self.player {
            *self.candidates.lock().expect("no panic holds this lock") = candidates.to_vec();
        }
        self.model.chances(state, player, candidates)
    }
}

fn seconds_of_model(state: &GameState, situation: &Situation) -> f64 {
    let start = Instant::now();
    let own = *situation.player;
    let players = Vec::from_iter([own].into_iter().chain(own.across_ratings()));
    black_box(prior::guesses(state, &players));
    black_box(prior::suspicions(state, &players));
    for player in &players {
        let (position, candidates) = (situation.position, situation.candidates);
        black_box(correction::chances(
            position,
            candidates,
            player,
            Prior::Own,
        ));
        black_box(situation.chances());
    }
    start.elapsed().as_secs_f64()
}

/// `quick_look` is what `analyser` made of the position before it knew the move.
async fn reviewed(
    analyser: &Analyser,
    quick_look: &Analysis,
    played: Move,
    order: u64,
) -> Result<Reviewed> {
    let verdict_by = async |analyser: &Analyser| -> Result<_> {
        let (state, requester) = (&quick_look.state, Requester::default());
        let analysis = analyser
            .analyse(state, &[played], &requester, order)
            .await?;
        Ok(analysis.verdict_on(played).ok_or("no verdict")?.clone())
    };
    let quick = verdict_by(analyser).await?;
    let mut error = None;
    if quick.is_mistake() && quick.loss >= REVIEW.suspect_share * analyser.settings.thresholds.bad {
        let deep = verdict_by(&analyser.with_effort(Effort::PLAYED_MOVES)).await?;
        error = deep
            .is_error()
            .then(|| Kind::of(deep.why.as_ref()) as usize);
    }
    let scored = quick_look.verdict_on(played);
    let suspect = scored.and_then(|verdict| expectation::suspect(quick_look, verdict));
    Ok(Reviewed {
        terms: suspect.as_ref().map(|suspect| suspect.terms()),
        seen: suspect.map(|suspect| suspect.kind),
        unscored_bad_chance: match (scored, quick_look.unscored()) {
            (None, Some(chance)) if chance > 0.0 => expectation::unscored_risk(quick_look) / chance,
            _ => 0.0,
        },
        error,
        suspects: (quick_look.moves.iter())
            .filter_map(|verdict| {
                let suspect = expectation::suspect(quick_look, verdict)?;
                Some((
                    quick_look.chance_of(verdict.legal)?,
                    suspect.terms(),
                    suspect.kind,
                ))
            })
            .collect(),
        unscored_risk: expectation::unscored_risk(quick_look),
    })
}

async fn answer(question: &str, setup: &Setup, analyser: &Analyser, order: u64) -> Result<Answer> {
    let question: Question = serde_json::from_str(question)?;
    let state = Line::parse(&question.moves)?.end();
    let position = state.position();
    let played = notation::read_move(position, &question.played)?;
    let player = settings::player(question.rating, Some(question.clock))?;
    let player = player.against(question.opponent);
    let witness = Arc::new(Witness {
        model: Arc::clone(&analyser.human_model),
        player,
        candidates: Mutex::default(),
    });
    let mut analyser = analyser.for_player(Some(player));
    analyser.human_model = witness.clone();
    let requester = Requester::default();
    let analysis = analyser.analyse(&state, &[], &requester, order).await?;
    let candidates = (witness.candidates.lock().expect("no panic holds this lock")).clone();

    let place = candidates.iter().position(|one| one.legal == played);
    let of_played = |ask: fn(&GameState, &[Player]) -> Vec<MoveChances>| {
        value_of(&ask(&state, &[player])[0], played).unwrap_or(0.0)
    };
    let situation = |scale, bad_from| Situation {
        position,
        player: &player,
        candidates: &candidates,
        bad_from,
        scale,
        has_every_move: setup.moves == Moves::All,
    };
    let best = candidates.first().ok_or("no move was scored")?.score;
    let mut faults = Vec::new();
    for &(scale, loss) in &setup.thresholds {
        let [_, bad_from] = Thresholds::new(scale, Some(loss), Some(loss))?.boundaries(best);
        let situation = situation(scale, bad_from);
        faults.push(match place {
            Some(place) => situation.terms(&candidates[place]),
            None => {
                let [guess, suspicion] = [prior::guesses, prior::suspicions].map(of_played);
                Some(situation.unscored_terms(guess, suspicion))
            }
        });
    }
    let risk = analysis.risk.as_ref().ok_or("no risk")?;
    let [_, bad_from] = analysis.settings.thresholds.boundaries(best);
    let own = situation(setup.scale, bad_from);
    let part_of_risk = |one: &Candidate| {
        let certain = || logit(risk.bad_chance_of(one.legal)).signum() * CERTAIN_LOGIT;
        [
            risk.chance_of(one.legal),
            own.logit(one).unwrap_or_else(certain),
            shallowness(one),
        ]
    };
    let every_move = candidates.iter().filter(|_| own.has_every_move);
    let source = setup.maia.as_ref().map_or(Prior::Own, |_| Prior::Maia);
    Ok(Answer {
        choice: correction::terms(position, &candidates, &player, source),
        played: place,
        unscored_guess: 1.0 - candidates.iter().map(|one| one.prior).sum::<f64>(),
        faults,
        risk: risk.blunder,
        risks: every_move.map(part_of_risk).collect(),
        seconds: (setup.moves == Moves::All)
            .then(|| seconds_of_model(&state, &situation(setup.scale, 0.0))),
        review: match setup.confirms {
            true => Some(reviewed(&analyser, &analysis, played, order).await?),
            false => None,
        },
    })
}

#[tokio::main(flavor = "current_thread")]
pub(super) async fn run(arguments: &[String]) -> Result<()> {
    let [setup] = arguments else {
        return Err("usage: lab risk-terms SETUP < QUESTIONS".into());
    };
    let setup: Setup = serde_json::from_str(setup)?;
    let workbench = Workbench::new(Options {
        engine: Some(setup.engine.clone()),
        depth: Some(setup.depth),
        scale: setup.scale,
        cache: Some(setup.cache.clone()),
        config: setup.maia.clone(),
        human_model: setup.maia.as_ref().map(|_| "maia".to_owned()),
        ..Options::default()
    });
    let analyser = workbench.analyser()?.with_effort(match setup.moves {
        Moves::All => Effort::EVERY_MOVE,
        Moves::Likely => Effort::LIKELY_MOVES,
        Moves::Review => Effort::chances_only(REVIEW.quick_depth),
    });
    let questions: Vec<String> = io::stdin().lines().collect::<io::Result<_>>()?;
    let mut answers = stream::iter(questions.iter().zip(0..))
        .map(|(question, order)| answer(question, &setup, &analyser, order))
        .buffered(analyser.positions_at_once());
    while let Some(answer) = answers.next().await {
        println!("{}", serde_json::to_string(&answer?)?);
    }
    workbench.shut_down().await;
    Ok(())
}
