//! `review`: what a player should work on.

use std::path::PathBuf;

use clap::{Arg, Args};

use super::{
    arguments::AnalysisFlags,
    document::{self, DocumentFlags},
    exit::{self, Outcome, Stop},
    opponent::with_usual_rating,
    progress,
    sources::{NotationFlag, SourceFlags},
    terminal,
};
use crate::{
    app::{Workbench, review::ReviewRequest, task::Task},
    error::Error,
};

const EXAMPLES: &str = "\
Examples:
  line_sharpness review lichess:NAME --homework homework.pgn
  line_sharpness review club.pgn --player Smith --last 30 -o review.html";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_args(for_a_review))]
pub(super) struct Arguments {
    /// A file of games, -, lichess:NAME or chesscom:NAME
    #[arg(value_name = "SOURCE", required = true)]
    games: Vec<PathBuf>,
    /// Whose games to review [default: the name that is in nearly every game]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Also write their mistakes as puzzles, for `drill` or a Lichess study
    #[arg(long, value_name = "FILE")]
    homework: Option<PathBuf>,
    #[command(flatten)]
    document: DocumentFlags,
    #[command(flatten)]
    notation: NotationFlag,
    #[command(flatten)]
    sources: SourceFlags,
    #[command(flatten)]
    analysis: AnalysisFlags,
}

fn for_a_review(flag: Arg) -> Arg {
    match flag.get_id().as_str() {
        "rating" => flag
            .help("The rating of the peers to compare with [default: the player's, in each game]"),
        "last" => flag.help("Only the player's latest N games [default: 100]"),
        _ => with_usual_rating(flag),
    }
}

pub(super) async fn run(arguments: Arguments) -> Outcome {
    let document = &arguments.document;
    let (control, bar) = progress::control("moves");
    exit::stop_at_signal(&control);
    let request = ReviewRequest {
        games: (arguments.sources).sources(&arguments.games, &arguments.notation)?,
        player: arguments.player,
    };
    document.check(&arguments.games)?;
    if let Some(file) = &arguments.homework {
        document::check_place(file, &arguments.games)?;
        if document.file() == Some(file) {
            return Err(Error::Input("-o and --homework name the same file".to_owned()).into());
        }
    }
    let workbench = Workbench::new(arguments.analysis.batch_options());
    let options = workbench.options();
    let reading = request.read(workbench.analyser()?, options, &workbench, &control);
    let task = reading.await?;
    let report = task.run(&control).await?;
    bar.finish_and_clear();
    let written = document.write(&report.write(document.format(), terminal::look()));
    if let Some(file) = &arguments.homework {
        let homework = report.found.homework();
        if homework.is_empty() {
            tracing::warn!("no mistake makes a puzzle, so {} is empty", file.display());
        }
        terminal::save(file, &homework)?;
    }
    workbench.shut_down().await;
    written.and(Stop::after(&control))
}
