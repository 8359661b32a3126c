//! `batch`: whole games, repertoires and position lists.

use std::path::PathBuf;

use clap::Args;

use super::{
    arguments::{AnalysisFlags, side},
    exit::{self, Outcome, Stop},
    output::OutputFlags,
    progress,
    sources::{NotationFlag, SourceFlags},
};
use crate::{
    app::{
        Workbench,
        batch::{Ending, FileBatch},
        task::Task,
    },
    chess::side::Side,
    error::Error,
    report::batch::BatchFormat,
    study::batch::{PlanOptions, Shard},
};

#[derive(Args)]
pub(super) struct Arguments {
    /// lichess:NAME, chesscom:NAME, - for stdin, or a file: PGN, EPD, FENs, lines of moves, CSV, TSV or JSON, which may be in .gz, .zst, .bz2 or .zip
    #[arg(value_name = "SOURCE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
    /// Only each record's last position
    #[arg(long = "final")]
    only_final: bool,
    /// Skip variations
    #[arg(long)]
    mainline: bool,
    /// Only positions with this side to move
    #[arg(long, value_parser = side())]
    side: Option<Side>,
    /// Only positions with this player to move
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only from this ply on; a record's start is ply 0
    #[arg(long, value_name = "N")]
    from_ply: Option<usize>,
    /// Only up to and including this ply
    #[arg(long, value_name = "N")]
    to_ply: Option<usize>,
    /// Castle as in Chess960, even where a record does not show it
    #[arg(long)]
    chess960: bool,
    #[command(flatten)]
    notation: NotationFlag,
    /// Read and list the positions, without an engine
    #[arg(long)]
    dry_run: bool,
    /// Go on with the run that was writing -o FILE, or start it
    #[arg(long, requires = "output")]
    resume: bool,
    /// Do only the Ith of N balanced shares, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    games: SourceFlags,
    #[command(flatten)]
    analysis: AnalysisFlags,
}

impl Arguments {
    fn plan_options(&self) -> Result<PlanOptions, Error> {
        PlanOptions {
            r#final: self.only_final,
            mainline: self.mainline,
            side: self.side,
            player: self.player.clone(),
            from_ply: self.from_ply,
            to_ply: self.to_ply,
            chess960: self.chess960,
            auto_rating: self.analysis.auto_rating(),
            is_clock_given: self.analysis.batch_options().time_control.is_some(),
        }
        .checked()
    }
}

pub(super) async fn run(arguments: Arguments) -> Outcome {
    let (control, bar) = progress::control("positions");
    exit::stop_at_signal(&control);
    let workbench = Workbench::new(arguments.analysis.batch_options());
    arguments.analysis.check_rating(&workbench)?;
    let batch = FileBatch {
        workbench: &workbench,
        sources: arguments
            .games
            .sources(&arguments.files, &arguments.notation)?,
        options: arguments.plan_options()?,
        shard: arguments.shard.unwrap_or(Shard::WHOLE),
        is_dry_run: arguments.dry_run,
        destination: arguments.output.destination(&arguments.files)?,
        format: arguments.output.format().unwrap_or(BatchFormat::Text),
        resumes: arguments.resume,
    };
    if batch.run(&control).await? == Ending::Stopped {
        return Err(Stop::Interrupted);
    }
    bar.finish_and_clear();
    workbench.shut_down().await;
    Stop::if_refused(control.notes.faults())
}
