//! Takes each finished position to the output, the sidecar and the notes.

use std::{
    io::{self, ErrorKind, Write},
    path::Path,
    sync::Arc,
};

use super::{destination::Output, sidecar::SidecarWriter, tally::BatchTally, task::Sink};
use crate::{
    analysis::Analysis,
    error::Error,
    note::Notes,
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
    report: BatchReport,
    is_dry_run: bool,
    sidecar: Option<SidecarWriter>,
    tally: BatchTally,
}

impl Results {
    pub(super) fn new(
        output: Output,
        format: BatchFormat,
        is_dry_run: bool,
        notes: &Notes,
    ) -> Self {
        Self {
            report: BatchReport::new(format, output.look, is_dry_run),
            output,
            is_dry_run,
            sidecar: None,
            tally: BatchTally::new(notes),
        }
    }

    /// What came before this is not written to the sidecar, since it came from there.
    pub(super) fn write_sidecar(&mut self, sidecar: SidecarWriter) {
        self.sidecar = Some(sidecar);
    }

    pub(super) fn finish(mut self, is_shard: bool) -> Result {
        if !is_shard && self.tally.records == 0 && self.output.replaces_earlier() {
            tracing::warn!("no record was read, so the earlier result stays");
            self.sidecar.map(SidecarWriter::discard).transpose()?;
            self.output.discard();
            return Ok(());
        }
        self.tally.finish(is_shard);
        if self.tally.notes.has_gap() && self.output.replaces_earlier() {
            let beside = self.output.name.display();
            tracing::warn!("games are missing, so the earlier result stays and this is {beside}");
            let ended = self.end_report();
            return self.checked(ended);
        }
        let ended = self.end_report().and_then(|()| self.output.finish());
        self.checked(ended)?;
        self.sidecar.map(SidecarWriter::finish).transpose()?;
        Ok(())
    }

    /// Leaves what is finished in a form that opens, without replacing an earlier result.
    pub(super) fn break_off(mut self) -> Result {
        if self.tally.analysed_positions == 0 {
            return Ok(());
        }
        let ended = self.end_report();
        if self.sidecar.is_some() {
            tracing::warn!(
                "{} is unfinished, with {} positions; --resume goes on from there",
                self.output.name.display(),
                self.tally.analysed_positions
            );
        }
        self.checked(ended)
    }

    pub(super) fn discard(self) {
        self.output.discard();
    }

    fn end_report(&mut self) -> io::Result<()> {
        let out = &mut self.output.stream;
        self.report.end(&self.tally.notes.texts(), out)?;
        out.flush()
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
        self.tally.record(plan);
        let written = self.report.record(plan, &mut self.output.stream);
        self.checked(written)
    }

    fn position(&mut self, plan: &Plan, index: usize, analysis: &Analysis) -> Result {
        if let Some(sidecar) = &mut self.sidecar {
            sidecar.position(index, analysis)?;
        }
        self.tally.position(plan, index, analysis);
        let out = &mut self.output.stream;
        let written = self.report.position(analysis, out);
        let written = written.and_then(|()| out.flush());
        self.checked(written)
    }
}
