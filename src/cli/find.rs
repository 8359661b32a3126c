//! `find`: sound lines that are hard for the opponent.

use std::path::PathBuf;

use clap::Args;

use super::{
    arguments::{AnalysisFlags, PositionFlags, side},
    document::{self, ForceFlag},
    exit::{self, Outcome, Stop},
    progress, terminal,
};
use crate::{
    app::{Workbench, find::Find, task::Task},
    chess::side::Side,
    report::{find, format::Format},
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
    let (control, bar) = progress::control("moves scored");
    exit::stop_at_signal(&control);
    let given = arguments.position.line()?;
    let mut guard = arguments.force.guard(&arguments.analysis.inputs(&[]));
    let mut files = Vec::new();
    for (key, path, format) in [
        ("pgn", &arguments.pgn, Format::Pgn),
        ("html", &arguments.html, Format::Html),
    ] {
        if let Some(path) = path {
            files.push((guard.claim(key, path)?, format));
        }
    }
    let workbench = Workbench::new(arguments.analysis.options()?);
    arguments.analysis.check_rating(&workbench)?;
    let goal = Goal {
        side: arguments.side,
        plies: arguments.plies,
        max_loss: arguments.max_loss,
        top: arguments.top,
        one_sided: arguments.one_sided,
    };
    let task = Find::new(
        workbench.analyser_noting(workbench.options(), &control.notes)?,
        given,
        goal,
        arguments.time,
    )?;
    let report = task.run(&control).await?;
    bar.finish_and_clear();

    let format = if arguments.json {
        Format::Json
    } else {
        arguments.format
    };
    if let Some(why) = find::why_empty(&report.found).filter(|_| format != Format::Text) {
        tracing::warn!("{why}");
    }
    let printed = terminal::print(&report.write(format, terminal::look()));
    for (mut file, format) in files {
        document::save(&mut file, &report.write(format, terminal::look()), &control)?;
    }
    workbench.shut_down().await;
    if control.is_stopped() {
        Err(Stop::Interrupted)
    } else {
        printed
    }
}
