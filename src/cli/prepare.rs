//! `prepare`: what to play against an opponent.

use std::path::PathBuf;

use clap::Args;

use super::{
    arguments::{AnalysisFlags, PositionFlags, side},
    document::DocumentFlags,
    exit::Outcome,
    opponent::{OpponentFlags, with_usual_rating},
    study::Run,
};
use crate::{
    app::{Workbench, prepare::PrepareRequest},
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
    /// Keep the repertoire of this player of the library [default: its only one]
    #[arg(long, value_name = "NAME", conflicts_with = "repertoire")]
    player: Option<String>,
    /// Keep no repertoire, even if the library has one
    #[arg(long, conflicts_with_all = ["repertoire", "player"])]
    no_repertoire: bool,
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
    let run = Run::begin("positions");
    let notation = &arguments.position.notation;
    let request = PrepareRequest {
        given: arguments.position.line(&run.control.notes)?,
        side: arguments.side,
        size: arguments.size,
        max_loss: arguments.max_loss,
        player: arguments.player.clone(),
        no_repertoire: arguments.no_repertoire,
        repertoire: (opponent.sources).unfiltered(&arguments.repertoire, notation)?,
        opponent: opponent.request(notation)?,
    };
    let inputs = [&arguments.repertoire[..], &opponent.games].concat();
    let mut outputs = document.outputs(&arguments.analysis.inputs(&inputs))?;
    let workbench = Workbench::new(arguments.analysis.options()?);
    outputs.shows_aside = request.opponent.is_given();
    run.study(request, &workbench, outputs).await
}
