//! One position to a line.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::{Analysed, Writer};
use crate::{
    analysis::{
        batch::{Plan, Spot},
        reports::{Played, PositionReport},
    },
    chess::fen,
};

pub(super) struct JsonLines;

#[derive(Serialize)]
struct Row<'a, Body> {
    source: Source<'a>,
    #[serde(flatten)]
    body: Body,
}

#[derive(Serialize)]
struct Source<'a> {
    file: &'a str,
    record: u64,
    ply: usize,
    path: &'a str,
    fields: &'a RawValue,
}

#[derive(Serialize)]
struct Unanalysed {
    fen: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<Played>,
}

pub(super) struct AsObject<'a, Pair>(pub &'a [Pair]);

impl<Pair: std::borrow::Borrow<(String, String)>> Serialize for AsObject<'_, Pair> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|pair| (&pair.borrow().0, &pair.borrow().1)))
    }
}

/// Writes the line of each spot. `reports` is theirs in order, or empty.
pub(crate) fn lines(
    plan: &Plan,
    fields: &[(String, String)],
    spots: &[Spot],
    reports: &[PositionReport],
    out: &mut Vec<u8>,
) -> serde_json::Result<()> {
    let fields = to_raw_value(&AsObject(fields))?;
    for (index, spot) in spots.iter().enumerate() {
        let source = Source {
            file: &plan.file,
            record: plan.raw.number,
            ply: spot.ply,
            path: &spot.path,
            fields: &fields,
        };
        match reports.get(index) {
            Some(body) => serde_json::to_writer(&mut *out, &Row { source, body })?,
            None => {
                let body = Unanalysed {
                    fen: fen::write(spot.state.position()),
                    played: spot.unscored_move(),
                };
                serde_json::to_writer(&mut *out, &Row { source, body })?;
            }
        }
        out.push(b'\n');
    }
    Ok(())
}

impl Writer for JsonLines {
    fn record(
        &mut self,
        Analysed { plan, record, reports }: Analysed,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        // In pieces, since every line repeats the fields and a record may have many of both.
        const PIECE: usize = 64;
        let mut reports = reports.chunks(PIECE);
        plan.spots.chunks(PIECE).try_for_each(|spots| {
            let mut bytes = Vec::with_capacity(spots.len() * 1024);
            lines(plan, &record.fields, spots, reports.next().unwrap_or_default(), &mut bytes)?;
            out.write_all(&bytes)
        })
    }
}
