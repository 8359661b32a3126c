//! The main command: one position, or each of a line.

use std::path::PathBuf;

use clap::Args;

use super::{
    arguments::{AnalysisFlags, PositionFlags},
    exit::Outcome,
    terminal,
};
use crate::{
    analysis::Analyser,
    report::{html, json, text},
};

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    position: PositionFlags,
    /// Analyse every position of the line, not only the last
    #[arg(short, long)]
    line: bool,
    /// List every move, not only the good ones
    #[arg(long)]
    all: bool,
    /// Write JSON
    #[arg(long)]
    json: bool,
    /// Also write the report as a page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    analysis: AnalysisFlags,
}

pub(super) async fn run(arguments: Arguments) -> Outcome {
    let line = arguments.position.line()?;
    let analyser = Analyser::new(&arguments.analysis.options()?)?;
    let states = if arguments.line {
        line.steps().into_iter().map(|(state, _)| state).collect()
    } else {
        vec![line.end()]
    };
    let bar =
        terminal::progress(Some(states.iter().map(|state| state.choices() as u64).sum()), "moves");
    let (errand, look) = (terminal::errand_with(&bar), terminal::look());
    let (output, positions) = if arguments.line && (arguments.json || !line.moves().is_empty()) {
        let report = analyser.analyse_line(&line, &errand).await?;
        (
            if arguments.json {
                json::line(&report)
            } else {
                text::line(&report, look, arguments.all)
            },
            report.positions,
        )
    } else {
        let report = analyser.analyse(&line.end(), None, &errand, 0).await?;
        (
            if arguments.json {
                json::line(&report)
            } else {
                text::position(&report, look, arguments.all)
            },
            vec![report],
        )
    };
    bar.finish_and_clear();
    let printed = terminal::print(&output);
    if let Some(path) = &arguments.html {
        let title =
            if line.moves().is_empty() { "The position".to_owned() } else { line.numbered_moves() };
        terminal::save(
            path,
            &html::page("Sharpness report", None, [html::Section::of_line(1, title, &positions)]),
        )?;
    }
    analyser.shut_down().await;
    printed
}
