//! The main command: one position, or each of a line.

use std::path::PathBuf;

use clap::Args;

use super::{
    arguments::{AnalysisFlags, PositionFlags},
    document::{ForceFlag, Outputs},
    exit::{self, Outcome, Stop},
    progress,
};
use crate::{
    app::{Workbench, analyse::Analyse, task::Task},
    error::Error,
    report::{
        format::{Format, WithNotes},
        line::AnalysedLine,
    },
};

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    position: PositionFlags,
    /// Analyse every position of the line, not only the last
    #[arg(short, long)]
    line: bool,
    /// Forecast the mistakes of so many more plies, from 0 to 40 [default: 10 with -l, else 0]
    #[arg(long, value_name = "PLIES")]
    ahead: Option<usize>,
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
    force: ForceFlag,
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
    let (control, bar) = progress::control("moves");
    exit::stop_at_signal(&control);
    let line = arguments.position.line(&control.notes)?;
    let format = if arguments.json {
        Format::Json
    } else {
        Format::Text
    };
    let inputs = arguments.analysis.inputs(&[]);
    let mut outputs = Outputs::new(Some(format), &arguments.force, &inputs);
    outputs.add("html", arguments.html.as_deref(), Format::Html)?;
    let workbench = Workbench::new(arguments.analysis.options()?);
    arguments.analysis.check_rating(&workbench)?;
    let analyser = workbench.analyser_noting(workbench.options(), &control.notes)?;
    let task = Analyse {
        analyser: &analyser,
        line: &line,
        is_whole_line: arguments.line,
        ahead: arguments.ahead,
    };
    let analysed = task.run(&control).await?;
    let found = AnalysedLine {
        line: &line,
        analyses: &analysed.analyses,
        is_whole_line: arguments.line,
        forecast: analysed.forecast.as_ref(),
        all_moves: arguments.all,
    };
    let report = &WithNotes::new(found, control.notes.texts());
    bar.finish_and_clear();
    let written = outputs.write(report, None, &control);
    workbench.shut_down().await;
    written.and(Stop::after(&control))
}
