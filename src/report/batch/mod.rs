//! A batch's output formats. Each writes a record as it comes, and keeps little of it.

mod csv;
mod jsonl;
mod pgn;
mod text;

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::{board::Look, html};
use crate::{
    analysis::{batch::Plan, reports::PositionReport},
    input::Record,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    Text,
    Jsonl,
    Csv,
    Pgn,
    Html,
}

/// A record that was read, with a report for each spot of its plan, or none in a dry run.
#[derive(Clone, Copy)]
pub(crate) struct Analysed<'a> {
    pub plan: &'a Plan,
    pub record: &'a Record,
    pub reports: &'a [PositionReport],
}

pub(crate) trait Writer {
    fn record(&mut self, analysed: Analysed, out: &mut dyn Write) -> io::Result<()>;

    /// Notes a refused record, in a format that a person reads. Stderr has it in any case.
    fn refusal(&mut self, _message: &str, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    fn end(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

impl Format {
    pub(crate) fn writer(self, look: Look) -> Box<dyn Writer> {
        match self {
            Self::Text => Box::new(text::Text::new(look)),
            Self::Jsonl => Box::new(jsonl::JsonLines),
            Self::Csv => Box::<csv::Csv>::default(),
            Self::Pgn => Box::new(pgn::Annotated),
            Self::Html => Box::<html::Page>::default(),
        }
    }
}

impl Analysed<'_> {
    /// Its title and where it is from.
    pub(super) fn heading(&self) -> String {
        let place = format!("{}, record {}", self.plan.file, self.plan.raw.number);
        crate::text::printable(
            &self.record.title().map_or(place.clone(), |title| {
                format!("{} ({place})", crate::text::excerpt(&title))
            }),
        )
    }
}

pub(crate) use jsonl::lines as json_lines;
