//! Takes each finished position to the output, the sidecar and the log.

use std::{
    io::{self, ErrorKind, Write},
    path::Path,
    sync::Arc,
};

use super::{destination::Output, sidecar::SidecarWriter, task::Sink};
use crate::{
    analysis::{Analysis, Risk, beyond_the_data},
    app::sources::remarks::{self, Warnings},
    error::Error,
    report::batch::{BatchFormat, BatchReport},
    study::batch::Plan,
};

#[derive(Debug)]
pub(crate) enum OutputError {
    Failed(Error),
    /// Whoever read the output has seen enough, as `head` does.
    Closed,
}

impl OutputError {
    pub(crate) fn writing(what: &Path, cause: io::Error) -> Self {
        match cause.kind() {
            ErrorKind::BrokenPipe => Self::Closed,
            _ => Error::file("write", what, cause).into(),
        }
    }
}

impl From<Error> for OutputError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Result<T = ()> = std::result::Result<T, OutputError>;

pub(super) struct Results {
    output: Output,
    document: BatchReport,
    is_dry_run: bool,
    sidecar: Option<SidecarWriter>,
    records: u64,
    refused: u64,
    /// Those that were refused, and those that were cut off.
    faulty: u64,
    warnings: Warnings,
    planned_positions: usize,
    analysed_positions: usize,
    unrated: u64,
    beyond_the_data: bool,
}

impl Results {
    pub(super) fn new(output: Output, format: BatchFormat, is_dry_run: bool) -> Self {
        Self {
            document: BatchReport::new(format, output.look, is_dry_run),
            output,
            is_dry_run,
            sidecar: None,
            records: 0,
            refused: 0,
            faulty: 0,
            warnings: Warnings::default(),
            planned_positions: 0,
            analysed_positions: 0,
            unrated: 0,
            beyond_the_data: false,
        }
    }

    /// What came before this is not written to the sidecar, since it came from there.
    pub(super) fn write_sidecar(&mut self, sidecar: SidecarWriter) {
        self.sidecar = Some(sidecar);
    }

    /// Gives the number of records with a fault. `is_whole` says that this is not just one shard.
    pub(super) fn finish(mut self, is_whole: bool) -> Result<u64> {
        if is_whole && self.records == self.refused && self.output.replaces_earlier() {
            tracing::warn!("no record was read, so the earlier result stays");
            self.sidecar.map(SidecarWriter::discard).transpose()?;
            self.output.discard();
            return Ok(self.faulty);
        }
        let ended = self
            .document
            .end(&mut self.output.stream)
            .and_then(|()| self.output.finish());
        self.checked(ended)?;
        self.sidecar.map(SidecarWriter::finish).transpose()?;
        if is_whole && self.planned_positions == 0 && self.records > self.refused {
            tracing::warn!("no position matches --player, --side, --from-ply and --to-ply");
        }
        if self.unrated > 0 {
            tracing::warn!(
                "{} of the records lack a player's rating, and 1500 stands in for it",
                self.unrated
            );
        }
        if self.beyond_the_data {
            tracing::warn!("{}", beyond_the_data("some ratings are"));
        }
        remarks::log(self.warnings.untold());
        Ok(self.faulty)
    }

    /// Leaves what is finished in a form that opens, without replacing an earlier result.
    pub(super) fn break_off(mut self) -> Result {
        if self.is_dry_run || self.analysed_positions == 0 {
            return Ok(());
        }
        let out = &mut self.output.stream;
        let ended = self.document.end(out).and_then(|()| out.flush());
        if self.sidecar.is_some() {
            tracing::warn!(
                "{} is unfinished, with {} positions; --resume goes on from there",
                self.output.name.display(),
                self.analysed_positions
            );
        }
        self.checked(ended)
    }

    pub(super) fn discard(self) {
        self.output.discard();
    }

    fn checked(&self, outcome: io::Result<()>) -> Result {
        outcome.map_err(|cause| OutputError::writing(&self.output.name, cause))
    }
}

impl Sink for Results {
    type Error = OutputError;

    fn record(&mut self, plan: &Arc<Plan>) -> Result {
        if let Some(sidecar) = &mut self.sidecar {
            sidecar.record(plan, self.is_dry_run)?;
        }
        self.records += 1;
        self.planned_positions += plan.positions.len();
        self.refused += u64::from(plan.record.is_err());
        if let Some(message) = remarks::fault_in(plan) {
            self.faulty += 1;
            tracing::error!("{message}");
        }
        remarks::log(self.warnings.about_plan(plan));
        let written = self.document.record(plan, &mut self.output.stream);
        self.checked(written)
    }

    fn position(&mut self, plan: &Plan, index: usize, analysis: &Analysis) -> Result {
        if let Some(sidecar) = &mut self.sidecar {
            sidecar.position(index, analysis)?;
        }
        self.analysed_positions += 1;
        self.unrated += u64::from(index == 0 && plan.lacks_rating());
        self.beyond_the_data |= plan.positions[index].player.is_some()
            && analysis.risk.as_ref().is_some_and(Risk::is_beyond_the_data);
        let out = &mut self.output.stream;
        let written = self.document.position(analysis, out);
        let written = written.and_then(|()| out.flush());
        self.checked(written)
    }
}
