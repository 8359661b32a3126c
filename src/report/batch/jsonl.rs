//! One position to a line.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::writer::{ReadRecord, Writer};
use crate::{
    analysis::Analysis,
    chess::fen,
    engine::evaluator::Work,
    report::{
        json,
        position::{Played, PositionReport},
    },
    study::batch::{Plan, PlannedPosition},
};

#[derive(Default)]
pub(super) struct JsonLines(Option<Rows>);

/// Makes the rows of one record.
pub(crate) struct Rows {
    /// Every row repeats them, so they are serialised once.
    fields: Box<RawValue>,
}

#[derive(Serialize)]
struct Row<'a, Body> {
    source: Source<'a>,
    #[serde(flatten)]
    body: Body,
}

/// Where in the input a position is.
#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct Source<'a> {
    file: &'a str,
    record: u64,
    ply: usize,
    path: &'a str,
    #[cfg_attr(
        feature = "server",
        schemars(with = "std::collections::BTreeMap<String, String>")
    )]
    fields: &'a RawValue,
}

/// A position in a dry run.
#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct Unanalysed {
    fen: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<Played>,
}

pub(super) struct AsObject<'a, Pair>(pub &'a [Pair]);

impl<Pair: std::borrow::Borrow<(String, String)>> Serialize for AsObject<'_, Pair> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(
            self.0
                .iter()
                .map(|pair| (&pair.borrow().0, &pair.borrow().1)),
        )
    }
}

impl Rows {
    pub(crate) fn new(fields: &[(String, String)]) -> Self {
        Self {
            fields: RawValue::from_string(json::text(&AsObject(fields))).expect("it is JSON"),
        }
    }

    /// A position's row. A dry run has no report.
    pub(crate) fn row(
        &self,
        plan: &Plan,
        planned: &PlannedPosition,
        report: Option<&PositionReport>,
    ) -> Box<RawValue> {
        let source = Source {
            file: &plan.file,
            record: plan.raw.number,
            ply: planned.ply,
            path: &planned.path,
            fields: &self.fields,
        };
        let row = match report {
            Some(body) => to_raw_value(&Row { source, body }),
            None => {
                let position = planned.state.position();
                let body = Unanalysed {
                    fen: fen::write(position),
                    played: planned
                        .played
                        .map(|played| Played::unscored(position, played)),
                };
                to_raw_value(&Row { source, body })
            }
        };
        row.expect("reports have only string keys")
    }
}

impl Writer for JsonLines {
    fn begin_record(&mut self, read: ReadRecord, _: &mut dyn Write) -> io::Result<()> {
        self.0 = Some(Rows::new(&read.record.fields));
        Ok(())
    }

    fn position(
        &mut self,
        read: ReadRecord,
        planned: &PlannedPosition,
        analysis: Option<&Analysis>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let Some(rows) = &self.0 else { return Ok(()) };
        // In one piece, so that a kill leaves no half line.
        let mut write = |planned: &PlannedPosition, report: Option<PositionReport>| {
            let line = format!("{}\n", rows.row(read.plan, planned, report.as_ref()));
            out.write_all(line.as_bytes())
        };
        let Some(analysis) = analysis else {
            return write(planned, None);
        };
        write(planned, Some(PositionReport::in_record(analysis, planned)))?;
        for planned in planned.in_variations().filter(|_| !analysis.is_over()) {
            let mut report = PositionReport::in_record(analysis, &planned);
            // The position's first row has counted it.
            report.work = Work::default();
            write(&planned, Some(report))?;
        }
        Ok(())
    }
}
