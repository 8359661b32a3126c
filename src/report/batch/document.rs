//! A batch's output in one format, written as its records and positions come.

use std::{
    io::{self, Write},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{
    csv::Csv,
    html::Page,
    jsonl::JsonLines,
    pgn::Annotated,
    text::Text,
    writer::{Subject, Writer},
};
use crate::{
    analysis::Analysis,
    report::{board::Look, position::PositionReport},
    study::batch::Plan,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    Text,
    Jsonl,
    Csv,
    Pgn,
    Html,
}

pub(crate) struct Document {
    writer: Box<dyn Writer>,
    is_dry_run: bool,
    /// The record that has been begun and not ended, and how many of its positions are written.
    open: Option<(Arc<Plan>, usize)>,
}

impl Document {
    pub(crate) fn new(format: Format, look: Look, is_dry_run: bool) -> Self {
        let writer: Box<dyn Writer> = match format {
            Format::Text => Box::new(Text::new(look)),
            Format::Jsonl => Box::<JsonLines>::default(),
            Format::Csv => Box::<Csv>::default(),
            Format::Pgn => Box::<Annotated>::default(),
            Format::Html => Box::<Page>::default(),
        };
        Self {
            writer,
            is_dry_run,
            open: None,
        }
    }

    /// Begins a record. Unless this is a dry run, a report on each of its positions is to follow.
    pub(crate) fn record(&mut self, plan: &Arc<Plan>, out: &mut dyn Write) -> io::Result<()> {
        let subject = match &plan.record {
            Ok(record) => Subject { plan, record },
            Err(message) => return self.writer.refusal(message, out),
        };
        self.writer.begin_record(subject, out)?;
        if !self.is_dry_run && !plan.positions.is_empty() {
            self.open = Some((Arc::clone(plan), 0));
            return Ok(());
        }
        for planned in &plan.positions {
            self.writer.position(subject, planned, None, out)?;
        }
        self.writer.end_record(subject, plan.positions.len(), out)
    }

    pub(crate) fn position(&mut self, analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
        let Some((plan, done)) = &mut self.open else {
            return Err(io::Error::other("a position came without its record"));
        };
        if let Ok(record) = &plan.record {
            let planned = &plan.positions[*done];
            let subject = Subject { plan, record };
            let report = &PositionReport::in_record(analysis, planned);
            self.writer.position(subject, planned, Some(report), out)?;
            for (planned, first) in planned.in_variations().zip(&report.alternatives) {
                let report = report.in_variation(first);
                self.writer.first_move(subject, &planned, &report, out)?;
            }
        }
        *done += 1;
        if *done == plan.positions.len() {
            self.end_record(out)
        } else {
            Ok(())
        }
    }

    /// A record that is still open is written as far as it got.
    pub(crate) fn end(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.end_record(out)?;
        self.writer.end(out)
    }

    fn end_record(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let Some((plan, done @ 1..)) = &self.open.take() else {
            return Ok(());
        };
        let Ok(record) = &plan.record else {
            return Ok(());
        };
        self.writer.end_record(Subject { plan, record }, *done, out)
    }
}
