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
use crate::app::{Workbench, review::ReviewRequest, task::Task};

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
    let mut outputs = document.outputs(&arguments.analysis.inputs(&arguments.games))?;
    let claim = |file| outputs.guard.claim("homework", file);
    let homework_file = arguments.homework.as_deref().map(claim).transpose()?;
    let workbench = Workbench::new(arguments.analysis.batch_options());
    let options = workbench.options();
    let reading = request.read(
        workbench.analyser_noting(workbench.options(), &control.notes)?,
        options,
        &workbench,
        &control,
    );
    let task = reading.await?;
    let report = task.run(&control).await?;
    bar.finish_and_clear();
    let written = outputs.write(&report.write(document.format(), terminal::look()), &control);
    if let Some(mut file) = homework_file {
        let homework = report.found.homework();
        let stays = homework.is_empty() && file.holds_something();
        if homework.is_empty() {
            let outcome = if stays { "stays as it is" } else { "is empty" };
            tracing::warn!(
                "no mistake makes a puzzle, so {} {outcome}",
                file.path().display()
            );
        }
        if !stays {
            document::save(&mut file, &homework, &control)?;
        }
    }
    workbench.shut_down().await;
    written.and(Stop::after(&control))
}
