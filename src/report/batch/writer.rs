//! What each of a batch's formats is told.

use std::io::{self, Write};

use crate::{
    analysis::Analysis,
    input::Record,
    study::batch::{Plan, PlannedPosition, variation_moves},
    text::{excerpt, printable},
};

/// A record that was read.
#[derive(Clone, Copy)]
pub(super) struct ReadRecord<'a> {
    pub plan: &'a Plan,
    pub record: &'a Record,
}

pub(super) trait Writer: Send {
    fn begin_record(&mut self, read: ReadRecord, out: &mut dyn Write) -> io::Result<()>;

    /// The record's next position, which also starts the variations that branch off there. A dry run has
    /// no analyses.
    fn position(
        &mut self,
        read: ReadRecord,
        planned: &PlannedPosition,
        analysis: Option<&Analysis>,
        out: &mut dyn Write,
    ) -> io::Result<()>;

    /// `done` falls short of the record's positions if the run was stopped.
    fn end_record(
        &mut self,
        _read: ReadRecord,
        _done: usize,
        _out: &mut dyn Write,
    ) -> io::Result<()> {
        Ok(())
    }

    /// Notes a refused record, in a format that a person reads. Stderr has it in any case.
    fn refusal(&mut self, _message: &str, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    fn end(&mut self, _notes: &[String], _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

impl ReadRecord<'_> {
    /// The moves of a position's variation, up to the one played there. The main line has none.
    pub(super) fn variation(&self, planned: &PlannedPosition) -> Option<String> {
        variation_moves(&self.record.game, &planned.path, planned.ply + 1)
    }

    /// Its title and where it is from, and how far it got if that is not to its end.
    pub(super) fn heading(&self, done: usize) -> String {
        let place = format!("{}, record {}", self.plan.file, self.plan.raw.number);
        let mut heading = match self.record.title() {
            Some(title) => format!("{} ({place})", excerpt(&title)),
            None => place,
        };
        if self.record.fault.is_some() {
            heading += ", up to an illegal move";
        }
        let planned = self.plan.positions.len();
        if done < planned {
            heading += &format!(", stopped after {done} of {planned} positions");
        }
        printable(&heading)
    }
}
