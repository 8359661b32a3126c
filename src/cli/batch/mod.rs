//! `batch`: whole games, repertoires and position lists.

mod destination;
mod inputs;
pub(super) mod merge;
mod results;
mod sidecar;

use std::{path::PathBuf, pin::pin};

use clap::Args;
use futures_util::{StreamExt, stream};

use self::{
    destination::Destination,
    inputs::Inputs,
    results::Results,
    sidecar::{Header, Sidecar},
};
use super::{
    arguments::{AnalysisFlags, side},
    exit::{Outcome, Stop},
    terminal,
};
use crate::{
    analysis::{
        Analyser, Errand,
        batch::{Selection, Shard, Step},
        reports::Side,
    },
    error::Error,
    report::batch::Format,
};

#[derive(Args)]
pub(super) struct Arguments {
    /// PGN, EPD, FENs, lines of moves, CSV or TSV; plain, .gz or .zst; - is stdin
    #[arg(value_name = "FILE", required = true)]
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
    analysis: AnalysisFlags,
}

#[derive(Args)]
struct OutputFlags {
    /// What to write [default: as the ending of -o says, else text]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl OutputFlags {
    fn format(&self) -> Option<Format> {
        let ending = self.output.as_ref().and_then(|path| path.extension()?.to_str());
        self.format.or_else(|| match ending?.to_lowercase().as_str() {
            "txt" => Some(Format::Text),
            "json" | "ndjson" => Some(Format::Jsonl),
            "htm" => Some(Format::Html),
            other => clap::ValueEnum::from_str(other, false).ok(),
        })
    }
}

impl Arguments {
    fn selection(&self) -> Result<Selection, Error> {
        if let Some((from, to)) = self.from_ply.zip(self.to_ply).filter(|(from, to)| from > to) {
            return Err(Error::Input(format!("--from-ply {from} is beyond --to-ply {to}")));
        }
        Ok(Selection {
            r#final: self.only_final,
            mainline: self.mainline,
            side: self.side,
            player: self.player.clone(),
            from_ply: self.from_ply,
            to_ply: self.to_ply,
            chess960: self.chess960,
            auto_rating: self.analysis.auto_rating(),
        })
    }
}

pub(super) async fn run(arguments: Arguments) -> Outcome {
    let (selection, shard) = (arguments.selection()?, arguments.shard.unwrap_or(Shard::WHOLE));
    let format = arguments.output.format().unwrap_or(Format::Text);
    let destination = Destination::new(arguments.output.output.as_deref(), &arguments.files)?;
    let inputs = Inputs::open(&arguments.files, destination.file().is_some()).await?;
    let analyser = (!arguments.dry_run)
        .then(|| Analyser::new(&arguments.analysis.batch_options()))
        .transpose()?;

    let (mut results, first) = match destination.file() {
        None => (Results::start(&destination, format, None)?, 0),
        Some(file) => {
            let header =
                Header::new(inputs.digests(), &selection, shard, format, analyser.as_ref()).await?;
            let earlier = Sidecar::earlier(file, &header, arguments.resume)?;
            let mut results =
                Results::start(&destination, format, Some((&header, earlier.as_ref())))?;
            let first = earlier.map(|earlier| results.replay(earlier, &header)).transpose()?;
            (results, first.unwrap_or(0))
        }
    };

    let bar = terminal::progress(None, "positions");
    let mut plans = inputs.plan(selection, shard, first, &bar);
    let mut plans = stream::poll_fn(move |context| plans.poll_recv(context));
    if let Some(analyser) = &analyser {
        let errand = Errand::default();
        let (mut steps, mut reports) = (pin!(analyser.analyse_plans(plans, &errand)), Vec::new());
        while let Some(step) = steps.next().await {
            match step? {
                Step::Position(_, report) => {
                    reports.push(*report);
                    bar.inc(1);
                }
                Step::Record(plan) => results.add(&plan, &std::mem::take(&mut reports))?,
            }
        }
    } else {
        while let Some(plan) = plans.next().await.transpose()? {
            results.add(&plan, &[])?;
            bar.inc(plan.spots.len() as u64);
        }
    }
    bar.finish_and_clear();
    let refused = results.finish(shard == Shard::WHOLE)?;
    if let Some(analyser) = analyser {
        analyser.shut_down().await;
    }
    Stop::if_refused(refused)
}
