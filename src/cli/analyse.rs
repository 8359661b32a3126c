//! The main command: one position, or each of a line.

use clap::Args;

use super::{
    arguments::{AnalysisFlags, PositionFlags},
    exit::Outcome,
    terminal,
};
use crate::{
    analysis::Analyser,
    report::{json, text},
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
    #[command(flatten)]
    analysis: AnalysisFlags,
}

pub(super) async fn run(arguments: Arguments) -> Outcome {
    let line = arguments.position.line()?;
    let analyser = Analyser::new(&arguments.analysis.options())?;
    let states = if arguments.line {
        line.steps().into_iter().map(|(state, _)| state).collect()
    } else {
        vec![line.end()]
    };
    let bar =
        terminal::progress(Some(states.iter().map(|state| state.choices() as u64).sum()), "moves");
    let (errand, look) = (terminal::errand_with(&bar), terminal::look());
    let output = if arguments.line && (arguments.json || !line.moves().is_empty()) {
        let report = analyser.analyse_line(&line, &errand).await?;
        if arguments.json { json::line(&report) } else { text::line(&report, look, arguments.all) }
    } else {
        let report = analyser.analyse(&line.end(), None, &errand, 0).await?;
        if arguments.json {
            json::line(&report)
        } else {
            text::position(&report, look, arguments.all)
        }
    };
    bar.finish_and_clear();
    terminal::print(&output)?;
    analyser.shut_down().await;
    Ok(())
}
