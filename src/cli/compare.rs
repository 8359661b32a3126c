//! `compare`: how sound and how sharp several lines are.

use std::path::{Path, PathBuf};

use clap::{
    Arg, Args,
    builder::{PossibleValuesParser, TypedValueParser},
};

use super::{
    arguments::AnalysisFlags, document::DocumentFlags, exit::Outcome, sources::NotationFlag,
    study::Run,
};
use crate::{
    app::{
        Workbench,
        compare::{CompareRequest, LineSource},
        sources::Source,
    },
    report::format::Format,
};

const EXAMPLES: &str = "\
Examples:
  line_sharpness compare \"King's Gambit\" \"Exchange French\" --rating 1600
  line_sharpness compare --after 'e4 c6 d4 d5'     the sound or popular moves there
  line_sharpness compare --after Sicilian -o sicilian.html";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_args(for_a_comparison))]
pub(super) struct Arguments {
    /// Moves, a FEN or an opening's name, each in one argument; or a PGN file, with a line for each game
    #[arg(value_name = "LINE", required_unless_present = "after")]
    lines: Vec<PathBuf>,
    /// Compare the sound or popular moves after this line, or a family's main variations
    #[arg(long, value_name = "LINE", conflicts_with = "lines")]
    after: Option<PathBuf>,
    /// How far to look ahead, from 0 to 40 [default: 10]
    #[arg(long, value_name = "PLIES")]
    ahead: Option<usize>,
    #[command(flatten)]
    document: DocumentFlags,
    #[command(flatten)]
    notation: NotationFlag,
    #[command(flatten)]
    analysis: AnalysisFlags,
}

fn for_a_comparison(flag: Arg) -> Arg {
    match flag.get_id().as_str() {
        "rating" => flag.help("Both players' rating: 1500 (Lichess), chesscom:1100 or fide:1650 [default: the config's, else 1500]"),
        "format" => flag.value_parser(
            PossibleValuesParser::new(["text", "json", "csv", "pgn", "html"])
                .map(|name| clap::ValueEnum::from_str(&name, false).unwrap_or(Format::Csv)),
        ),
        _ => flag,
    }
}

/// A name that ends as a PGN file's does is taken for one even if it is missing, so that the error says so.
fn is_file(argument: &Path) -> bool {
    let is_pgn = (argument.extension()).is_some_and(|ending| ending.eq_ignore_ascii_case("pgn"));
    is_pgn || argument == Path::new("-") || (argument.exists() && !argument.is_dir())
}

fn source(argument: &Path) -> LineSource {
    match argument.to_str() {
        Some("-") => LineSource::File(Source::Stdin),
        Some(text) if !is_file(argument) => LineSource::Typed(text.to_owned()),
        _ => LineSource::File(Source::File(argument.to_owned())),
    }
}

pub(super) async fn run(arguments: Arguments) -> Outcome {
    let run = Run::begin("lines");
    let request = CompareRequest {
        lines: arguments.lines.iter().map(|line| source(line)).collect(),
        after: arguments.after.as_deref().map(source),
        ahead: arguments.ahead,
        language: arguments.notation.language,
    };
    let named = arguments.lines.iter().chain(&arguments.after);
    let files = Vec::from_iter(named.filter(|argument| is_file(argument)).cloned());
    let outputs =
        (arguments.document.allowing_csv()).outputs(&arguments.analysis.inputs(&files))?;
    let workbench = Workbench::new(arguments.analysis.options()?);
    run.study(request, &workbench, outputs).await
}
