//! `review`: what a player should work on.

use std::path::PathBuf;

use clap::{Arg, Args};

use super::{
    arguments::AnalysisFlags,
    document::DocumentFlags,
    exit::Outcome,
    opponent::with_usual_rating,
    sources::{NotationFlag, SourceFlags},
    study::Run,
};
use crate::{
    app::{Workbench, review::ReviewRequest},
    chess::side::BySide,
};

const EXAMPLES: &str = "\
Examples:
  line_sharpness review lichess:NAME --homework homework.pgn
  line_sharpness review club.pgn --player Smith --last 30 -o review.html";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_args(for_a_review))]
pub(super) struct Arguments {
    /// A file of games, -, lichess:NAME or chesscom:NAME [default: the player's, from the library]
    #[arg(value_name = "SOURCE")]
    games: Vec<PathBuf>,
    /// Whose games to review [default: the name that is in nearly every game]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Say where their games with White left this repertoire; may be repeated
    #[arg(long, value_name = "FILE")]
    white: Vec<PathBuf>,
    /// The same for Black
    #[arg(long, value_name = "FILE")]
    black: Vec<PathBuf>,
    /// Also write their mistakes as puzzles, for `drill` or a Lichess study (import them as
    /// "Interactive lesson", with the orientation "Automatic")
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
    let run = Run::begin("moves");
    let request = ReviewRequest {
        games: (arguments.sources).sources(&arguments.games, &arguments.notation)?,
        player: arguments.player,
        repertoires: BySide {
            white: arguments
                .sources
                .unfiltered(&arguments.white, &arguments.notation)?,
            black: arguments
                .sources
                .unfiltered(&arguments.black, &arguments.notation)?,
        },
    };
    let inputs = [arguments.games, arguments.white, arguments.black].concat();
    let mut outputs = document.outputs(&arguments.analysis.inputs(&inputs))?;
    outputs.add_homework(arguments.homework.as_deref())?;
    let workbench = Workbench::new(arguments.analysis.batch_options());
    run.study(request, &workbench, outputs).await
}
