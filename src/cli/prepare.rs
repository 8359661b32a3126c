//! `prepare`: what to play against an opponent.

use std::path::PathBuf;

use clap::Args;

use super::{
    arguments::{AnalysisFlags, PositionFlags, side},
    document::DocumentFlags,
    exit::{self, Outcome, Stop},
    opponent::{OpponentFlags, with_usual_rating},
    progress, terminal,
};
use crate::{
    app::{Workbench, prepare::PrepareRequest, task::Task},
    chess::side::Side,
    study::prepare::Goal,
};

const EXAMPLES: &str = "\
Examples:
  line_sharpness prepare --side black --games lichess:NAME
  line_sharpness prepare --side white --games club.pgn --opponent Smith -o study.pgn
  line_sharpness prepare --side white --rating 1400 e4 e5";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_args(with_usual_rating))]
pub(super) struct Arguments {
    #[command(flatten)]
    position: PositionFlags,
    /// The side that we play
    #[arg(long, value_parser = side())]
    side: Side,
    /// How many moves we have to learn, from 1 to 200
    #[arg(long, value_name = "N", default_value_t = Goal::USUAL_SIZE)]
    size: usize,
    /// The most that our moves may give up together, along any path
    #[arg(long, value_name = "PAWNS", default_value_t = Goal::USUAL_MAX_LOSS, allow_negative_numbers = true)]
    max_loss: f64,
    /// Keep the moves of this repertoire, and add to them
    #[arg(long, value_name = "FILE")]
    repertoire: Vec<PathBuf>,
    #[command(flatten)]
    document: DocumentFlags,
    #[command(flatten)]
    opponent: OpponentFlags,
    #[command(flatten)]
    analysis: AnalysisFlags,
}

pub(super) async fn run(arguments: Arguments) -> Outcome {
    let Arguments {
        document, opponent, ..
    } = &arguments;
    let (control, bar) = progress::control("positions");
    exit::stop_at_signal(&control);
    let notation = &arguments.position.notation;
    let request = PrepareRequest {
        given: arguments.position.line()?,
        side: arguments.side,
        size: arguments.size,
        max_loss: arguments.max_loss,
        repertoire: (opponent.sources).unfiltered(&arguments.repertoire, notation)?,
        opponent: opponent.request(notation)?,
    };
    request.check()?;
    let inputs = [&arguments.repertoire[..], &opponent.games].concat();
    let mut outputs = document.outputs(&arguments.analysis.inputs(&inputs))?;
    let workbench = Workbench::new(arguments.analysis.options()?);
    let reading = request.read(
        workbench.analyser_noting(workbench.options(), &control.notes)?,
        workbench.options(),
        &workbench,
        &control,
    );
    let task = reading.await?;

    // There is something to read while the engines work.
    let preview = task.preview(&control);
    if document.is_printed_text() {
        terminal::print(&preview)?;
    } else if !opponent.games.is_empty() {
        terminal::print_aside(&preview);
    }
    let written = task
        .run(&control)
        .await?
        .write(document.format(), terminal::look());
    bar.finish_and_clear();
    let rest = written
        .strip_prefix(&preview)
        .filter(|_| document.is_printed_text());
    outputs.write(rest.unwrap_or(&written), &control)?;
    workbench.shut_down().await;
    Stop::after(&control)
}
