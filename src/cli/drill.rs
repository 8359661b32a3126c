//! `drill`: practise homework or a repertoire.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{
    arguments::{AnalysisFlags, side},
    console::Terminal,
    exit::{Outcome, Stop},
    opponent::{OpponentFlags, with_usual_rating},
    sources::NotationFlag,
};
use crate::{
    app::{Workbench, drill::DrillRequest, seed, task::Control},
    chess::side::Side,
    error::Error,
    play::drilling,
};

const EXAMPLES: &str = "\
Examples:
  line_sharpness drill

  line_sharpness drill homework.pgn
  line_sharpness drill repertoire.pgn --side black --rating 1900";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_args(with_usual_rating))]
pub(super) struct Arguments {
    /// Homework from `review`, other puzzles with their solutions, or a repertoire [default: what is due today]
    file: Option<PathBuf>,
    /// Who practises [default: the library's only player; for a file, its first]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Take up to this many new cards today [default: 10]
    #[arg(long, value_name = "N")]
    new: Option<u16>,
    /// Bring back all the cards that were dropped
    #[arg(long)]
    undrop: bool,
    /// The side that you play [default: each chapter's, by its Orientation tag or its moves]
    #[arg(long, value_parser = side())]
    side: Option<Side>,
    /// Also ask what is not due yet
    #[arg(long)]
    all: bool,
    /// Keep the progress of a file's drill in this file [default: in the library]
    #[arg(long, value_name = "FILE", requires = "file", conflicts_with_all = ["player", "undrop"])]
    progress: Option<PathBuf>,
    /// Make the opponent's choices repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    opponent: OpponentFlags,
    #[command(flatten)]
    notation: NotationFlag,
    #[command(flatten)]
    analysis: AnalysisFlags,
}

pub(super) async fn run(arguments: Arguments) -> Outcome {
    let files = Vec::from_iter(arguments.file);
    if (files.iter().chain(&arguments.opponent.games)).any(|file| file == Path::new("-")) {
        return Err(
            Error::Input("a drill reads your moves from stdin, so name a file".to_owned()).into(),
        );
    }
    let request = DrillRequest {
        file: (arguments.opponent.sources).unfiltered(&files, &arguments.notation)?,
        side: arguments.side,
        opponent: arguments.opponent.request(&arguments.notation)?,
        progress: arguments.progress,
        asks_all: arguments.all,
        player: arguments.player,
        new_cards: arguments.new.map(usize::from),
        undrops: arguments.undrop,
        seed: seed::or_random(arguments.seed),
    };
    let workbench = Workbench::new(arguments.analysis.options()?);
    let control = Control::default();
    let analyser = workbench.analyser()?;
    let mut training = (request.read(&analyser, workbench.options(), &workbench, &control)).await?;
    drilling::run(&mut training, &mut Terminal::new()).await?;
    workbench.shut_down().await;
    Stop::after(&control)
}
