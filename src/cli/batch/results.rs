//! Takes each finished record to the output, the sidecar and stderr.

use std::io::{self, Write};

use super::{
    destination::{Destination, Output},
    sidecar::{Header, Journal, Sidecar},
};
use crate::{
    analysis::{batch::Plan, reports::PositionReport},
    cli::{exit::Outcome, terminal},
    error::Error,
    report::{
        batch::{Analysed, Format, Writer},
        board::Look,
    },
};

pub(super) struct Results {
    output: Output,
    writer: Box<dyn Writer>,
    journal: Option<Journal>,
    records: u64,
    refused: u64,
    positions: usize,
    unrated: u64,
    beyond_the_data: bool,
}

impl Results {
    /// With a header, a sidecar is kept: anew, or on from an earlier one, which must then be replayed.
    pub(super) fn start(
        destination: &Destination,
        format: Format,
        sidecar: Option<(&Header, Option<&Sidecar>)>,
    ) -> Result<Self, Error> {
        let look = if matches!(destination, Destination::Stdout) {
            terminal::look()
        } else {
            Look::default()
        };
        // The output is opened first: a sidecar without one would claim an earlier result as its own.
        let output = destination.open(format == Format::Text)?;
        let open = |(file, (header, earlier))| {
            Journal::open(file, header, earlier)
                .map_err(|cause| Error::file("write the sidecar of", file, cause))
        };
        let journal = destination.file().zip(sidecar).map(open).transpose()?;
        Ok(Self {
            output,
            writer: format.writer(look),
            journal,
            records: 0,
            refused: 0,
            positions: 0,
            unrated: 0,
            beyond_the_data: false,
        })
    }

    /// Writes the records that an earlier run finished, and gives the sequence number after theirs.
    pub(super) fn replay(&mut self, mut earlier: Sidecar, header: &Header) -> Outcome<u64> {
        let mut next = 0;
        while let Some((plan, reports)) = earlier.next(header)? {
            self.write(&plan, &reports)?;
            next = plan.sequence + 1;
        }
        tracing::info!("resuming after {} records", self.records);
        self.with_journal(|journal| journal.continue_after(&earlier))?;
        Ok(next)
    }

    pub(super) fn add(&mut self, plan: &Plan, reports: &[PositionReport]) -> Outcome {
        self.with_journal(|journal| journal.add(plan, reports))?;
        self.write(plan, reports)
    }

    fn write(&mut self, plan: &Plan, reports: &[PositionReport]) -> Outcome {
        self.records += 1;
        self.positions += plan.spots.len();
        self.unrated += u64::from(plan.lacks_rating && !reports.is_empty());
        self.beyond_the_data |= plan.spots.iter().zip(reports).any(|(spot, report)| {
            spot.player.is_some() && report.risk.as_ref().is_some_and(|risk| risk.beyond_the_data)
        });
        let out = &mut self.output.stream;
        let written = match &plan.record {
            Ok(record) => self.writer.record(Analysed { plan, record, reports }, out),
            Err(message) => {
                self.refused += 1;
                tracing::error!("{message}");
                self.writer.refusal(message, out)
            }
        };
        // A dry run's records come too fast to be worth a system call each.
        let flushed = written.and_then(|()| if reports.is_empty() { Ok(()) } else { out.flush() });
        flushed.map_err(|cause| terminal::write_failure(&self.output.name, cause))
    }

    /// Gives the number of refused records. `is_whole` says that this is not just one shard.
    pub(super) fn finish(mut self, is_whole: bool) -> Outcome<u64> {
        let ended = self.writer.end(&mut self.output.stream).and_then(|()| self.output.finish());
        ended.map_err(|cause| terminal::write_failure(&self.output.name, cause))?;
        self.with_journal(Journal::finish)?;
        if is_whole && self.positions == 0 && self.records > self.refused {
            tracing::warn!("no position matches --player, --side, --from-ply and --to-ply");
        }
        if self.unrated > 0 {
            tracing::warn!(
                "{} of the records lack a player's rating, and 1500 stands in for it",
                self.unrated
            );
        }
        if self.beyond_the_data {
            tracing::warn!("{}", crate::analysis::beyond_the_data("some ratings are"));
        }
        Ok(self.refused)
    }

    fn with_journal(
        &mut self,
        action: impl FnOnce(&mut Journal) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.journal.as_mut().map_or(Ok(()), |journal| {
            action(journal).map_err(|cause| Error::file("write", &journal.path, cause))
        })
    }
}
