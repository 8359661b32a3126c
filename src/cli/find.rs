//! `find`: sound lines that are hard for the opponent.

use std::path::PathBuf;

use clap::Args;

use super::{
    arguments::{AnalysisFlags, PositionFlags, side},
    document::{ForceFlag, Outputs},
    exit::Outcome,
    study::Run,
};
use crate::{
    app::{Workbench, find::FindRequest},
    chess::side::Side,
    report::format::Format,
    study::find::Goal,
};

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    position: PositionFlags,
    /// The side that we play
    #[arg(long, value_parser = side())]
    side: Side,
    /// The length of a line, from 1 to 40, after the given moves
    #[arg(long, value_name = "N", default_value_t = Goal::USUAL_PLIES)]
    plies: usize,
    /// The most that our moves may give up together
    #[arg(
        long,
        value_name = "PAWNS",
        default_value_t = Goal::USUAL_MAX_LOSS,
        allow_negative_numbers = true
    )]
    max_loss: f64,
    /// How many lines to show, from 1 to 20
    #[arg(long, value_name = "N", default_value_t = Goal::USUAL_TOP)]
    top: usize,
    /// Count our own burden against a line
    #[arg(long)]
    one_sided: bool,
    /// Stop after this long, with the best so far
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    time: Option<f64>,
    /// What to print
    #[arg(long, default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Also write the lines as PGN, with the traps as variations
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Also write the lines as a page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    #[command(flatten)]
    analysis: AnalysisFlags,
}

pub(super) async fn run(arguments: Arguments) -> Outcome {
    let run = Run::begin("moves scored");
    let request = FindRequest {
        given: arguments.position.line(&run.control.notes)?,
        goal: Goal {
            side: arguments.side,
            plies: arguments.plies,
            max_loss: arguments.max_loss,
            top: arguments.top,
            one_sided: arguments.one_sided,
        },
        seconds: arguments.time,
    };
    let format = if arguments.json {
        Format::Json
    } else {
        arguments.format
    };
    let inputs = arguments.analysis.inputs(&[]);
    let mut outputs = Outputs::new(Some(format), &arguments.force, &inputs);
    outputs.add("pgn", arguments.pgn.as_deref(), Format::Pgn)?;
    outputs.add("html", arguments.html.as_deref(), Format::Html)?;
    let workbench = Workbench::new(arguments.analysis.options()?);
    arguments.analysis.check_rating(&workbench)?;
    run.study(request, &workbench, outputs).await
}
