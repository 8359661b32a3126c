//! Rows of CSV in which text stays text.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use crate::chess::score::Eval;

/// In one piece, so that a kill leaves no half row.
pub(super) fn write_row<'a>(
    cells: impl Iterator<Item = &'a str>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut row = csv::WriterBuilder::new()
        .buffer_capacity(1024)
        .from_writer(Vec::new());
    for cell in cells {
        row.write_field(&*as_text(&without_controls(cell)))?;
    }
    row.write_record(None::<&str>)?;
    row.flush()?;
    out.write_all(row.get_ref())
}

/// A quoted cell may hold tabs and line breaks. Other controls would drive a terminal or end the file.
fn without_controls(cell: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| crate::text::is_control(c) && c != '\t' && c != '\n';
    if cell.contains(is_unsafe) {
        cell.replace(is_unsafe, " ").into()
    } else {
        cell.into()
    }
}

/// An apostrophe keeps a spreadsheet from running a cell as a formula. A number needs none.
fn as_text(cell: &str) -> Cow<'_, str> {
    let is_number = || {
        cell.strip_prefix('-').is_some_and(|digits| {
            digits.parse::<f64>().is_ok()
                && digits
                    .bytes()
                    .all(|byte| byte.is_ascii_digit() || byte == b'.')
        })
    };
    if (cell.starts_with('\t') || cell.trim_start().starts_with(['=', '+', '-', '@']))
        && !is_number()
    {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}

pub(super) fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// In pawns, and as moves to mate. A result by endgame tables is neither.
pub(super) fn eval_cells(eval: Option<Eval>) -> [String; 2] {
    let (pawns, mate) = match eval {
        Some(eval) if eval.is_from_tables() => (None, None),
        Some(Eval::Cp(centipawns)) => (Some(f64::from(centipawns) / 100.0), None),
        Some(Eval::Mate(moves)) => (None, Some(moves)),
        None => (None, None),
    };
    [cell(pawns), cell(mate)]
}
