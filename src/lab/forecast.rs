//! Forecasts from many starts with few games each, for `scripts/bench forecast levels`.

use std::{error::Error, io};

use futures_util::{StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    analysis::{Effort, Requester, settings},
    app::{Options, Workbench},
    chess::line::Line,
    study::{
        explorer::Explorer,
        forecast::{Games, level},
    },
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The search of the start gives only the winning chance, and at the full depth would cost more than the games.
const START_DEPTH: u8 = 10;

#[derive(Deserialize)]
struct Question {
    moves: String,
    rating: u16,
    clock: [u32; 2],
}

async fn answer(
    explorer: &Explorer<'_>,
    question: &str,
    plies: usize,
    count: usize,
) -> Result<Value> {
    let question: Question = serde_json::from_str(question)?;
    let state = Line::parse(&question.moves)?.end();
    let analyser = explorer
        .analyser
        .with_effort(Effort::PLAYED_MOVES.up_to(START_DEPTH));
    let start = analyser
        .analyse(&state, &[], &Requester::default(), 0)
        .await?;
    let player = settings::player(question.rating, Some(question.clock))?;
    let terms = level::terms(state.position(), &player, plies);
    let mut games = Games::new(explorer, state, player, plies);
    games.play_round(count).await?;
    Ok(json!({
        "mistakes": games.total(),
        "terms": terms,
        "level": level::of(&terms),
        "now": start.white_chance(),
        "then": games.chance_after(&start),
    }))
}

#[tokio::main(flavor = "current_thread")]
pub(super) async fn run(arguments: &[String]) -> Result<()> {
    let [plies, count] = arguments else {
        return Err("usage: lab forecast PLIES GAMES < QUESTIONS".into());
    };
    let (plies, count) = (plies.parse()?, count.parse()?);
    let workbench = Workbench::new(Options {
        no_cache: true,
        ..Options::default()
    });
    let analyser = workbench.analyser()?;
    let explorer = Explorer::new(&analyser, Requester::default(), &|_, _| {});
    let questions: Vec<String> = io::stdin().lines().collect::<io::Result<_>>()?;
    let mut answers = stream::iter(&questions)
        .map(|question| answer(&explorer, question, plies, count))
        .buffered(analyser.engines);
    while let Some(answer) = answers.next().await {
        println!("{}", answer?);
    }
    workbench.shut_down().await;
    Ok(())
}
