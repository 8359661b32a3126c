//! One position to a row, for spreadsheets.

use std::io::{self, Write};

use super::{
    jsonl::AsObject,
    writer::{ReadRecord, Writer},
};
use crate::{
    analysis::{Analysis, Verdict},
    chess::{continuation, fen, notation, openings::Opening, score::Outcome},
    report::{
        mistake::{self, Loss},
        position::words,
        spreadsheet::{cell, eval_cells, write_row},
    },
    study::batch::PlannedPosition,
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
/// These come last, so that every other column keeps its place.
const IN_WORDS: [&str; 8] = [
    "played_why",
    "played_themes",
    "played_line",
    "path_moves",
    "table_result",
    "played_table_result",
    "opening_eco",
    "opening_name",
];

#[derive(Default)]
pub(super) struct Csv {
    /// The first record's fields, once the header is written.
    carried: Option<Vec<String>>,
    /// The cells that end each row of the present record.
    carried_cells: Vec<String>,
}

impl Writer for Csv {
    fn begin_record(
        &mut self,
        ReadRecord { record, .. }: ReadRecord,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if self.carried.is_none() {
            let names: Vec<String> = record.fields.iter().map(|(name, _)| name.clone()).collect();
            write_header(&names, out)?;
            self.carried = Some(names);
        }
        let names = self.carried.as_deref().unwrap_or_default();
        let value = |name| {
            let field = record.fields.iter().find(|(other, _)| other == name);
            field.map(|(_, value)| value.clone()).unwrap_or_default()
        };
        let others: Vec<_> = record
            .fields
            .iter()
            .filter(|(name, _)| !names.contains(name))
            .collect();
        let others = if others.is_empty() {
            String::new()
        } else {
            serde_json::to_string(&AsObject(&others))?
        };
        self.carried_cells = names.iter().map(value).chain([others]).collect();
        Ok(())
    }

    fn position(
        &mut self,
        read: ReadRecord,
        planned: &PlannedPosition,
        analysis: Option<&Analysis>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        self.write_position(read, planned, analysis, out)?;
        if analysis.is_some_and(|analysis| !analysis.is_over()) {
            for planned in planned.in_variations() {
                self.write_position(read, &planned, analysis, out)?;
            }
        }
        Ok(())
    }

    fn end(&mut self, _: &[String], out: &mut dyn Write) -> io::Result<()> {
        if self.carried.is_none() {
            write_header(&[], out)
        } else {
            Ok(())
        }
    }
}

impl Csv {
    fn write_position(
        &self,
        read: ReadRecord,
        planned: &PlannedPosition,
        analysis: Option<&Analysis>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let position = planned.state.position();
        let place: [String; PLACE.len()] = [
            read.plan.file.clone(),
            read.plan.raw.number.to_string(),
            planned.ply.to_string(),
            planned.path.clone(),
            fen::write(position),
            cell(
                planned
                    .played
                    .map(|played| words::san_or_null(position, played)),
            ),
        ];
        let played = analysis.and_then(|analysis| analysis.verdict_on(planned.played??));
        let figures =
            (analysis.map(|analysis| analysis_cells(analysis, played))).unwrap_or_default();
        let in_words = cells_in_words(
            analysis,
            played,
            read.variation(planned),
            planned.state.opening(),
        );
        let cells = [&place[..], &figures, &self.carried_cells, &in_words];
        write_row(cells.into_iter().flatten().map(String::as_str), out)
    }
}

fn write_header(carried: &[String], out: &mut dyn Write) -> io::Result<()> {
    let ours = || PLACE.into_iter().chain(ANALYSIS).chain(IN_WORDS);
    let distinct = |name: &String| {
        let is_taken = ours()
            .chain([OTHER_FIELDS])
            .any(|taken| taken.eq_ignore_ascii_case(name));
        if is_taken {
            format!("input_{name}")
        } else {
            name.clone()
        }
    };
    let carried: Vec<String> = carried.iter().map(distinct).collect();
    let carried = carried.iter().map(String::as_str);
    write_row(
        PLACE
            .into_iter()
            .chain(ANALYSIS)
            .chain(carried)
            .chain([OTHER_FIELDS])
            .chain(IN_WORDS),
        out,
    )
}

fn cells_in_words(
    analysis: Option<&Analysis>,
    played: Option<&Verdict>,
    variation: Option<String>,
    opening: Option<&Opening>,
) -> [String; IN_WORDS.len()] {
    let why = played.and_then(|played| played.why.as_ref());
    let themes = why.iter().flat_map(|why| &why.themes);
    let themes: Vec<String> = themes
        .filter_map(|theme| {
            serde_json::to_value(theme)
                .ok()?
                .as_str()
                .map(str::to_owned)
        })
        .collect();
    let line = analysis.zip(played).map(|(analysis, played)| {
        let after = continuation::after(analysis.position(), &[played.legal]);
        continuation::sans(&after, played.line.iter().copied())
    });
    let name = |outcome: Outcome| outcome.name().to_owned();
    [
        why.map(|why| why.text.clone()),
        Some(themes.join(" ")),
        line.map(|line| line.join(" ")),
        variation,
        analysis.and_then(words::table_result).map(name),
        played.and_then(mistake::table_result).map(name),
        opening.map(|opening| opening.eco.to_owned()),
        opening.map(|opening| opening.name.to_owned()),
    ]
    .map(Option::unwrap_or_default)
}

fn analysis_cells(analysis: &Analysis, played: Option<&Verdict>) -> [String; ANALYSIS.len()] {
    let counts = analysis.counts();
    let risk = analysis.risk.as_ref();
    let metrics = analysis.metrics;
    let [pawns, mate] = eval_cells(analysis.eval());
    [
        cell(played.map(|played| played.class.name())),
        cell(played.and_then(|played| Loss::of(played).units())),
        cell(
            analysis
                .best()
                .map(|best| notation::san(analysis.position(), best.legal)),
        ),
        format!("{:?}", analysis.status()).to_lowercase(),
        pawns,
        mate,
        counts.legal.to_string(),
        counts.ok.to_string(),
        counts.inaccurate.to_string(),
        counts.bad.to_string(),
        cell(analysis.sharpness()),
        cell(analysis.sharpness_range.map(|[low, _]| low)),
        cell(analysis.sharpness_range.map(|[_, high]| high)),
        analysis
            .flags
            .iter()
            .map(|flag| flag.name())
            .collect::<Vec<_>>()
            .join(" "),
        cell(risk.map(|risk| risk.player.rating)),
        cell(risk.map(|risk| risk.blunder)),
        cell(words::expected_loss(analysis)),
        cell(
            risk.and_then(|risk| risk.miss(played?))
                .map(|miss| miss.name()),
        ),
        cell(metrics.map(|metrics| metrics.complexity)),
        cell(metrics.and_then(|metrics| metrics.wdl_sharpness)),
        cell(metrics.map(|metrics| metrics.fragility)),
    ]
}
