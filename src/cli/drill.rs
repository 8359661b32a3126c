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
  line_sharpness drill homework.pgn
  line_sharpness drill repertoire.pgn --side black --rating 1900";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_args(with_usual_rating))]
pub(super) struct Arguments {
    /// Homework from `review`, other puzzles with their solutions, or a repertoire
    file: PathBuf,
    /// The side that you play [default: each chapter's, by its Orientation tag or its moves]
    #[arg(long, value_parser = side())]
    side: Option<Side>,
    /// Also ask what is not due yet
    #[arg(long)]
    all: bool,
    /// Keep the progress in this file [default: one in the user's data directory]
    #[arg(long, value_name = "FILE")]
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
    let files = [arguments.file];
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
