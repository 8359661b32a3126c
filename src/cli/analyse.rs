//! The main command: one position, or each of a line.

use std::path::PathBuf;

use clap::Args;

use super::{
    arguments::{AnalysisFlags, PositionFlags},
    exit::Outcome,
    progress, terminal,
};
use crate::{
    app::{
        Workbench,
        analyse::{AnalyseLine, AnalysePosition},
        task::Task,
    },
    error::Error,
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

pub(super) async fn run(arguments: Arguments, is_command: fn(&str) -> bool) -> Outcome {
    // After a flag, clap takes a command's name for a move.
    if let Some(word) = arguments
        .position
        .first_word()
        .filter(|word| is_command(word))
    {
        let advice = format!("{word} is a command: write it first, and its flags after it");
        return Err(Error::Input(advice).into());
    }
    let line = arguments.position.line()?;
    let workbench = Workbench::new(arguments.analysis.options()?);
    let analyser = workbench.analyser()?;
    let (control, bar) = progress::control("moves");
    let look = terminal::look();
    let (output, positions) = if arguments.line && (arguments.json || !line.moves().is_empty()) {
        let report = AnalyseLine(&analyser, &line).run(&control).await?;
        let output = if arguments.json {
            json::line(&report)
        } else {
            text::line(&report, look, arguments.all)
        };
        (output, report.positions)
    } else {
        let report = AnalysePosition(&analyser, &line).run(&control).await?;
        let output = if arguments.json {
            json::line(&report)
        } else {
            text::position(&report, look, arguments.all)
        };
        (output, vec![report])
    };
    bar.finish_and_clear();
    let printed = terminal::print(&output);
    if let Some(path) = &arguments.html {
        let title = if line.moves().is_empty() {
            "The position".to_owned()
        } else {
            line.numbered_moves()
        };
        terminal::save(path, &html::page_of_line(title, &line, &positions))?;
    }
    workbench.shut_down().await;
    printed
}
