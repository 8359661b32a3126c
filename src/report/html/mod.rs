//! One page that works offline. Text from the input reaches it only through the template, which escapes it.

mod section;

use std::io::{self, Seek, Write};

use askama::Template;
use tempfile::SpooledTempFile;

use self::section::{Cell, Headings};
pub(crate) use self::section::{Moment, Section};
use super::batch::{Analysed, Writer};
use crate::analysis::reports::{Side, SideSummary, mean_sharpness};

pub(crate) const PIECES: &str = include_str!("../assets/pieces.svg");
pub(crate) const SHARED_STYLE: &str = include_str!("../assets/chess.css");
const REPORT_STYLE: &str = include_str!("../assets/report.css");
const SORT_SCRIPT: &str = include_str!("../assets/sort.js");

const RECORD_HEADINGS: Headings = &[
    ("No.", "number"),
    ("Record", ""),
    ("Positions", "number"),
    ("Mean sharpness", "number"),
    ("White", "number"),
    ("Black", "number"),
];

/// A page is written in parts, so that a batch need not keep it.
#[derive(Template)]
#[template(path = "report.html")]
enum Part<'a> {
    Top { title: &'a str },
    Note { text: &'a str },
    Section { section: &'a Section },
    TableTop { headings: Headings },
    Row { cells: &'a [Cell] },
    Bottom,
}

impl<'a> Part<'a> {
    fn table_top(headings: Headings) -> Self {
        Self::TableTop { headings }
    }

    fn row(cells: &'a [Cell]) -> Self {
        Self::Row { cells }
    }
}

pub(crate) fn page(
    title: &str,
    note: Option<String>,
    sections: impl IntoIterator<Item = Section>,
) -> String {
    let mut page = Part::Top { title }.to_string().trim_start().to_owned();
    page.extend(note.map(|text| Part::Note { text: &text }.to_string()));
    page.extend(sections.into_iter().map(|section| {
        Part::Section { section: &Section { is_open: true, ..section } }.to_string()
    }));
    page + &Part::Bottom.to_string()
}

/// The page of a batch.
pub(super) struct Page {
    is_begun: bool,
    records: usize,
    /// The rows of the table of records, which is written last.
    rows: SpooledTempFile,
}

impl Default for Page {
    fn default() -> Self {
        Self { is_begun: false, records: 0, rows: SpooledTempFile::new(1 << 20) }
    }
}

impl Page {
    fn write(&mut self, part: &Part, out: &mut dyn Write) -> io::Result<()> {
        if !std::mem::replace(&mut self.is_begun, true) {
            write!(out, "{}", Part::Top { title: "Sharpness report" }.to_string().trim_start())?;
        }
        write!(out, "{part}")
    }
}

impl Writer for Page {
    fn record(&mut self, analysed: Analysed, out: &mut dyn Write) -> io::Result<()> {
        self.records += 1;
        let Analysed { plan, reports, .. } = analysed;
        let paths: Vec<&str> = plan.spots.iter().map(|spot| spot.path.as_str()).collect();
        let section = Section::of_tree(self.records, analysed.heading(), reports, &paths);
        let of_side = |side| Cell::share(SideSummary::of(side, reports).mean_sharpness);
        let cells = [
            Cell::count(self.records),
            Cell { link: Some(self.records), ..Cell::text(&section.title) },
            Cell::count(plan.spots.len()),
            Cell::share(mean_sharpness(reports)),
            of_side(Side::White),
            of_side(Side::Black),
        ];
        self.rows.write_all(Part::row(&cells).to_string().as_bytes())?;
        self.write(&Part::Section { section: &section }, out)
    }

    fn refusal(&mut self, message: &str, out: &mut dyn Write) -> io::Result<()> {
        self.write(&Part::Note { text: &format!("Refused: {message}") }, out)
    }

    fn end(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if self.records > 0 {
            write!(out, "<div class=\"card\" id=\"records\">{}", Part::table_top(RECORD_HEADINGS))?;
            self.rows.rewind()?;
            io::copy(&mut self.rows, out)?;
            writeln!(out, "</tbody></table></div></div>")?;
        }
        self.write(&Part::Bottom, out)
    }
}
