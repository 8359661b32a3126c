//! A batch's output in one format, written as its records and positions come.

use std::{
    io::{self, Write},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{
    csv::Csv,
    document::Sections,
    jsonl::JsonLines,
    pgn::Annotated,
    writer::{ReadRecord, Writer},
};
use crate::{analysis::Analysis, report::board::Look, study::batch::Plan};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum BatchFormat {
    Text,
    Jsonl,
    Csv,
    Pgn,
    Html,
}

pub(crate) struct BatchReport {
    writer: Box<dyn Writer>,
    is_dry_run: bool,
    /// The record that has been begun and not ended, and how many of its positions are written.
    open: Option<(Arc<Plan>, usize)>,
}

impl BatchReport {
    pub(crate) fn new(format: BatchFormat, look: Look, is_dry_run: bool) -> Self {
        let writer: Box<dyn Writer> = match format {
            BatchFormat::Text => Box::new(Sections::text(look)),
            BatchFormat::Jsonl => Box::<JsonLines>::default(),
            BatchFormat::Csv => Box::<Csv>::default(),
            BatchFormat::Pgn => Box::<Annotated>::default(),
            BatchFormat::Html => Box::new(Sections::page()),
        };
        Self {
            writer,
            is_dry_run,
            open: None,
        }
    }

    /// Begins a record. Unless this is a dry run, an analysis of each of its positions is to follow.
    pub(crate) fn record(&mut self, plan: &Arc<Plan>, out: &mut dyn Write) -> io::Result<()> {
        let read = match &plan.record {
            Ok(record) => ReadRecord { plan, record },
            Err(message) => return self.writer.refusal(message, out),
        };
        self.writer.begin_record(read, out)?;
        if !self.is_dry_run && !plan.positions.is_empty() {
            self.open = Some((Arc::clone(plan), 0));
            return Ok(());
        }
        for planned in &plan.positions {
            self.writer.position(read, planned, None, out)?;
        }
        self.writer.end_record(read, plan.positions.len(), out)
    }

    pub(crate) fn position(&mut self, analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
        let Some((plan, done)) = &mut self.open else {
            return Err(io::Error::other("a position came without its record"));
        };
        if let Ok(record) = &plan.record {
            let (read, planned) = (ReadRecord { plan, record }, &plan.positions[*done]);
            self.writer.position(read, planned, Some(analysis), out)?;
        }
        *done += 1;
        if *done == plan.positions.len() {
            self.end_record(out)
        } else {
            Ok(())
        }
    }

    /// A record that is still open is written as far as it got. A page ends with the notes.
    pub(crate) fn end(&mut self, notes: &[String], out: &mut dyn Write) -> io::Result<()> {
        self.end_record(out)?;
        self.writer.end(notes, out)
    }

    fn end_record(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let Some((plan, done @ 1..)) = &self.open.take() else {
            return Ok(());
        };
        let Ok(record) = &plan.record else {
            return Ok(());
        };
        self.writer
            .end_record(ReadRecord { plan, record }, *done, out)
    }
}
