//! `find`: sound lines that are hard for the opponent.

use std::{path::PathBuf, time::Duration};

use clap::{Args, ValueEnum};

use super::{
    arguments::{AnalysisFlags, PositionFlags, side},
    exit::{self, Outcome, Stop},
    terminal,
};
use crate::{
    analysis::{
        Analyser,
        find::{Goal, Search},
        reports::Side,
    },
    report::{find, json},
};

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    position: PositionFlags,
    /// The side that we play
    #[arg(long, value_parser = side())]
    side: Side,
    /// The length of a line, from 1 to 40, after the given moves
    #[arg(long, value_name = "N", default_value_t = 8)]
    plies: usize,
    /// The most that our moves may give up together
    #[arg(long, value_name = "PAWNS", default_value_t = 0.5, allow_negative_numbers = true)]
    max_loss: f64,
    /// How many lines to show, from 1 to 20
    #[arg(long, value_name = "N", default_value_t = 3)]
    top: usize,
    /// Count our own burden against a line
    #[arg(long)]
    one_sided: bool,
    /// Stop after this long, with the best so far
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time: Option<Duration>,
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
    analysis: AnalysisFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Pgn,
    Html,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 1e6);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("give a number of seconds above 0 and at most 1000000")
}

pub(super) async fn run(arguments: Arguments) -> Outcome {
    let interruption = exit::interruption();
    let given = arguments.position.line()?;
    let analyser = Analyser::new(&arguments.analysis.options()?)?;
    let Arguments { side, plies, max_loss, top, one_sided, time, .. } = arguments;
    let bar = terminal::progress(None, "moves scored");
    let errand = terminal::errand_with(&bar);
    let mut search =
        Search::new(&analyser, &errand, &given, Goal { side, plies, max_loss, top, one_sided })?;
    let (mut complete, mut ending) = (false, Ok(()));
    tokio::select! {
        searched = search.run(time.is_some(), |ply| bar.set_message(format!("(ply {ply} of {plies})"))) => {
            searched?;
            complete = true;
        }
        () = tokio::time::sleep(time.unwrap_or(Duration::MAX)) => {}
        () = interruption => ending = Err(Stop::Interrupted),
    }
    bar.finish_and_clear();

    let report = search.report(complete);
    let format = if arguments.json { Format::Json } else { arguments.format };
    if let Some(why) = find::why_empty(&report).filter(|_| !matches!(format, Format::Text)) {
        tracing::warn!("{why}");
    }
    let printed = terminal::print(&match format {
        Format::Text => find::text(&report),
        Format::Json => json::line(&report),
        Format::Pgn => find::pgn(&report, &given),
        Format::Html => find::html(&report),
    });
    if !report.lines.is_empty() {
        arguments
            .pgn
            .iter()
            .try_for_each(|path| terminal::save(path, &find::pgn(&report, &given)))?;
        arguments.html.iter().try_for_each(|path| terminal::save(path, &find::html(&report)))?;
    }
    analyser.shut_down().await;
    ending.and(printed)
}
