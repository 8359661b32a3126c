//! `audit`: what is wrong with a repertoire.

use std::path::PathBuf;

use clap::Args;

use super::{
    arguments::{AnalysisFlags, side},
    document::DocumentFlags,
    exit::Outcome,
    opponent::{OpponentFlags, with_usual_rating},
    sources::NotationFlag,
    study::Run,
};
use crate::{
    app::{Workbench, audit::AuditRequest},
    chess::side::Side,
    human::scale::Rating,
};

#[derive(Args)]
#[command(mut_args(with_usual_rating))]
pub(super) struct Arguments {
    /// The repertoire: one game, chapters, or several files [default: the player's, from the library]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Whose repertoire it is [default: the library's only player, if no file is named]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The side that we play [default: the one that the Orientation tags or the moves show]
    #[arg(long, value_parser = side())]
    side: Option<Side>,
    /// Our own rating, for the risk of missing an only move [default: the config's, else the opponent's]
    #[arg(long, value_name = "RATING")]
    my_rating: Option<Rating>,
    /// Audit only what follows these moves, such as "1.e4 e5"
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,
    #[command(flatten)]
    notation: NotationFlag,
    #[command(flatten)]
    document: DocumentFlags,
    #[command(flatten)]
    opponent: OpponentFlags,
    #[command(flatten)]
    analysis: AnalysisFlags,
}

pub(super) async fn run(arguments: Arguments) -> Outcome {
    let Arguments {
        document,
        opponent,
        notation,
        ..
    } = &arguments;
    let run = Run::begin("positions");
    let request = AuditRequest {
        repertoire: (opponent.sources).unfiltered(&arguments.files, notation)?,
        side: arguments.side,
        player: arguments.player.clone(),
        my_rating: arguments.my_rating,
        after: arguments.after.clone().unwrap_or_default(),
        opponent: opponent.request(notation)?,
    };
    let inputs = [&arguments.files[..], &opponent.games].concat();
    let outputs = document.outputs(&arguments.analysis.inputs(&inputs))?;
    let workbench = Workbench::new(arguments.analysis.options()?);
    run.study(request, &workbench, outputs).await
}
