//! One position to a row, for spreadsheets.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use super::{Analysed, Writer, jsonl::AsObject};
use crate::{
    analysis::reports::{Played, PositionReport},
    chess::{fen, score::Eval},
};

const PLACE: [&str; 6] = ["file", "record", "ply", "path", "fen", "played"];
const ANALYSIS: [&str; 21] = [
    "played_class",
    "played_loss",
    "best",
    "status",
    "eval",
    "mate",
    "legal",
    "ok",
    "inaccurate",
    "bad",
    "sharpness",
    "sharpness_low",
    "sharpness_high",
    "flags",
    "rating",
    "blunder",
    "expected_loss",
    "miss",
    "complexity",
    "wdl_sharpness",
    "fragility",
];
/// Holds, as JSON, the fields that the first record did not have.
const OTHER_FIELDS: &str = "other_fields";

#[derive(Default)]
pub(super) struct Csv {
    /// The first record's fields, once the header is written.
    carried: Option<Vec<String>>,
}

impl Writer for Csv {
    fn record(
        &mut self,
        Analysed { plan, record, reports }: Analysed,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if self.carried.is_none() {
            let names: Vec<String> = record.fields.iter().map(|(name, _)| name.clone()).collect();
            write_header(&names, out)?;
            self.carried = Some(names);
        }
        let names = self.carried.as_deref().unwrap_or_default();
        let value = |name| {
            record.fields.iter().find(|(other, _)| other == name).map_or("", |(_, value)| value)
        };
        let others: Vec<_> =
            record.fields.iter().filter(|(name, _)| !names.contains(name)).collect();
        let others = if others.is_empty() {
            String::new()
        } else {
            serde_json::to_string(&AsObject(&others))?
        };
        let carried: Vec<&str> = names.iter().map(value).chain([others.as_str()]).collect();
        let mut rows = csv::Writer::from_writer(out);
        for (index, spot) in plan.spots.iter().enumerate() {
            let played = spot.unscored_move();
            let place: [&str; PLACE.len()] = [
                &plan.file,
                &plan.raw.number.to_string(),
                &spot.ply.to_string(),
                &spot.path,
                &fen::write(spot.state.position()),
                played.as_ref().map_or("", Played::san),
            ];
            let analysis = reports.get(index).map(analysis_cells).unwrap_or_default();
            let cells = place
                .into_iter()
                .chain(analysis.iter().map(String::as_str))
                .chain(carried.iter().copied());
            write_row(&mut rows, cells)?;
        }
        rows.flush()
    }

    fn end(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if self.carried.is_none() { write_header(&[], out) } else { Ok(()) }
    }
}

fn write_header(carried: &[String], out: &mut dyn Write) -> io::Result<()> {
    let ours = || PLACE.into_iter().chain(ANALYSIS);
    let distinct = |name: &String| {
        let is_taken = ours().chain([OTHER_FIELDS]).any(|taken| taken.eq_ignore_ascii_case(name));
        if is_taken { format!("input_{name}") } else { name.clone() }
    };
    let carried: Vec<String> = carried.iter().map(distinct).collect();
    let mut rows = csv::Writer::from_writer(out);
    write_row(
        &mut rows,
        PLACE
            .into_iter()
            .chain(ANALYSIS)
            .chain(carried.iter().map(String::as_str))
            .chain([OTHER_FIELDS]),
    )?;
    rows.flush()
}

fn write_row<'a>(
    rows: &mut csv::Writer<&mut dyn Write>,
    cells: impl Iterator<Item = &'a str>,
) -> io::Result<()> {
    let written = cells
        .map(as_text)
        .try_for_each(|cell| rows.write_field(&*cell))
        .and_then(|()| rows.write_record(None::<&str>));
    // The cause is kept, so that a closed pipe is seen for what it is.
    written.map_err(|error| match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    })
}

/// An apostrophe keeps a spreadsheet from running a cell as a formula. A number needs none.
fn as_text(cell: &str) -> Cow<'_, str> {
    let is_number = || {
        cell.strip_prefix('-').is_some_and(|digits| {
            digits.parse::<f64>().is_ok()
                && digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        })
    };
    if (cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']))
        && !is_number()
    {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}

fn analysis_cells(report: &PositionReport) -> [String; ANALYSIS.len()] {
    fn cell(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let (played, counts, risk, metrics) =
        (report.played(), report.counts, report.risk.as_ref(), report.metrics.as_ref());
    let (pawns, mate) = match report.eval {
        Some(Eval::Cp(centipawns)) => (Some(f64::from(centipawns) / 100.0), None),
        Some(Eval::Mate(moves)) => (None, Some(moves)),
        None => (None, None),
    };
    [
        cell(played.map(|played| played.class.name())),
        cell(played.map(|played| played.loss)),
        cell(report.moves.first().map(|best| &best.san)),
        format!("{:?}", report.status).to_lowercase(),
        cell(pawns),
        cell(mate),
        counts.legal.to_string(),
        counts.ok.to_string(),
        counts.inaccurate.to_string(),
        counts.bad.to_string(),
        cell(report.sharpness),
        cell(report.sharpness_range.map(|[low, _]| low)),
        cell(report.sharpness_range.map(|[_, high]| high)),
        report.flags.iter().map(|flag| flag.name()).collect::<Vec<_>>().join(" "),
        cell(risk.map(|risk| risk.rating)),
        cell(risk.map(|risk| risk.blunder)),
        cell(risk.map(|risk| risk.expected_loss)),
        cell(risk.and_then(|risk| risk.miss).map(|miss| miss.name())),
        cell(metrics.map(|metrics| metrics.complexity)),
        cell(metrics.and_then(|metrics| metrics.wdl_sharpness)),
        cell(metrics.map(|metrics| metrics.fragility)),
    ]
}
