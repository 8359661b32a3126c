//! A batch for people, as text or as a page: a section for each record, written as the record
//! ends, and then a table of the records.

use std::io::{self, Seek, Write};

use tempfile::SpooledTempFile;

use super::{
    record::RecordSection,
    writer::{ReadRecord, Writer},
};
use crate::{
    analysis::Analysis,
    chess::side::Side,
    report::{
        board::Look,
        document::{
            Block, Cell, Column, Link, Section, Table, Text,
            html::{self, Part},
            terminal,
        },
        phrases::count,
        position::words::Ply,
        summary::{Top, Totals},
    },
    study::batch::PlannedPosition,
    text::excerpt,
};

/// A terminal ranks only so many records, so that memory does not grow with the file.
const RANKED_RECORDS: usize = 1000;
const COLUMNS: &[Column] = &[
    Column::numbers("No."),
    Column::numbers("Sharpness"),
    Column::words("Record"),
    Column::numbers("Result").page_only(),
    Column::numbers("Bad moves by White").page_only(),
    Column::numbers("Bad moves by Black").page_only(),
    Column::numbers("Positions").page_only(),
    Column::numbers("For White").page_only(),
    Column::numbers("For Black").page_only(),
];

pub(super) struct Sections {
    medium: Medium,
    open: Option<RecordSection>,
    records: usize,
    positions: usize,
}

enum Medium {
    Terminal {
        look: Look,
        sharpest: Top<Vec<Cell>>,
        /// So many records have a sharpness.
        rankable: usize,
    },
    Page {
        is_begun: bool,
        /// Every record's row, as HTML.
        rows: SpooledTempFile,
    },
}

impl Sections {
    pub(super) fn text(look: Look) -> Self {
        Self::new(Medium::Terminal {
            look,
            sharpest: Top::new(RANKED_RECORDS),
            rankable: 0,
        })
    }

    pub(super) fn page() -> Self {
        Self::new(Medium::Page {
            is_begun: false,
            rows: SpooledTempFile::new(1 << 20),
        })
    }

    fn new(medium: Medium) -> Self {
        Self {
            medium,
            open: None,
            records: 0,
            positions: 0,
        }
    }

    fn write(&mut self, section: &Section, out: &mut dyn Write) -> io::Result<()> {
        match &mut self.medium {
            Medium::Terminal { look, .. } => {
                let gap = if section.blocks.is_empty() { "" } else { "\n" };
                write!(out, "{}{gap}", terminal::section(section, *look))
            }
            Medium::Page { is_begun, .. } => {
                begin_page(is_begun, out)?;
                out.write_all(Part::Section(section).to_string().as_bytes())
            }
        }
    }
}

fn begin_page(is_begun: &mut bool, out: &mut dyn Write) -> io::Result<()> {
    if !std::mem::replace(is_begun, true) {
        write!(out, "{}", Part::Top(""))?;
    }
    Ok(())
}

fn row(
    number: usize,
    record: ReadRecord,
    section: &Section,
    totals: &Totals,
    done: usize,
) -> Vec<Cell> {
    let sharpness = totals.mean_sharpness();
    let result = (record.record.game.result).or(record.record.field("Result"));
    let errors = |side| totals.errors(side).map(Cell::count).unwrap_or_default();
    let of_side = |side| Cell::number(totals.summary(side).mean_sharpness);
    vec![
        Cell::count(number),
        Cell::new(sharpness.map(|mean| Text::from(format!("{mean:.2} ")) + Text::bar(mean))),
        Cell::new(section.heading.as_str()).linked(Some(Link::Section(section.id.clone()))),
        Cell::new(result.map(excerpt)),
        errors(Side::White),
        errors(Side::Black),
        Cell::count(done),
        of_side(Side::White),
        of_side(Side::Black),
    ]
}

fn table(title: String, rows: Vec<Vec<Cell>>) -> Block {
    Block::Table(Table {
        title,
        is_folded: false,
        columns: COLUMNS.to_vec(),
        rows,
    })
}

impl Writer for Sections {
    fn begin_record(&mut self, record: ReadRecord, _: &mut dyn Write) -> io::Result<()> {
        let is_for_a_page = matches!(self.medium, Medium::Page { .. });
        self.open = Some(RecordSection::new(record, is_for_a_page));
        Ok(())
    }

    fn position(
        &mut self,
        record: ReadRecord,
        planned: &PlannedPosition,
        analysis: Option<&Analysis>,
        _: &mut dyn Write,
    ) -> io::Result<()> {
        let Some((section, analysis)) = self.open.as_mut().zip(analysis) else {
            return Ok(());
        };
        let played = planned.played;
        section.add(record, planned, Ply { analysis, played }, false);
        for planned in planned.in_variations() {
            let played = planned.played;
            section.add(record, &planned, Ply { analysis, played }, true);
        }
        Ok(())
    }

    fn end_record(
        &mut self,
        record: ReadRecord,
        done: usize,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let Some(mut open) = self.open.take() else {
            return Ok(());
        };
        self.records += 1;
        self.positions += done;
        let mut section = Section {
            id: format!("record-{}", self.records),
            heading: record.heading(done),
            ..open.finish()
        };
        let row = row(self.records, record, &section, &open.totals, done);
        match (&mut self.medium, open.totals.mean_sharpness()) {
            (Medium::Page { rows, .. }, _) => {
                rows.write_all(Part::Row(COLUMNS, &row).to_string().as_bytes())?;
            }
            (
                Medium::Terminal {
                    sharpest, rankable, ..
                },
                Some(sharpness),
            ) => {
                *rankable += 1;
                sharpest.offer(sharpness, || row);
            }
            (Medium::Terminal { .. }, None) => {}
        }
        if open.totals.positions == 0 {
            section.heading += &format!(": {}", count(done as u64, "position"));
        }
        self.write(&section, out)
    }

    fn refusal(&mut self, message: &str, out: &mut dyn Write) -> io::Result<()> {
        let section = Section {
            blocks: vec![Block::paragraph(format!("Refused: {message}"))],
            ..Section::default()
        };
        self.write(&section, out)
    }

    fn end(&mut self, notes: &[String], out: &mut dyn Write) -> io::Result<()> {
        let records = count(self.records as u64, "record");
        let totals = format!("{records}, {}", count(self.positions as u64, "position"));
        let mut section = Section {
            id: "records".to_owned(),
            blocks: vec![Block::paragraph(totals)],
            ..Section::default()
        };
        match &mut self.medium {
            Medium::Terminal {
                look,
                sharpest,
                rankable,
            } => {
                let mut title = "Records ranked by mean sharpness".to_owned();
                if *rankable > RANKED_RECORDS {
                    title += &format!(" (the first {RANKED_RECORDS} of {rankable})");
                }
                if *rankable > 1 {
                    let mut rows = sharpest.take();
                    for (rank, row) in (1..).zip(&mut rows) {
                        row[0] = Cell::count(rank);
                    }
                    section.blocks.insert(0, table(title, rows));
                }
                out.write_all(terminal::section(&section, *look).as_bytes())
            }
            Medium::Page { is_begun, rows } => {
                begin_page(is_begun, out)?;
                section
                    .blocks
                    .insert(0, table("Every record".to_owned(), Vec::new()));
                let notes = notes.iter().map(|note| Block::paragraph(note.as_str()));
                section.blocks.extend(notes);
                let (before, after) = html::around_rows(&section);
                out.write_all(before.as_bytes())?;
                rows.rewind()?;
                io::copy(rows, out)?;
                write!(out, "{after}{}", Part::Bottom)
            }
        }
    }
}
