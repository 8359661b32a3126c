//! Splits one file into records, telling its format from its content.

use super::{
    bytes::{Kind, Stream},
    content::{Content, rest_unreadable},
    exports, games,
    json::Objects,
    lines::{Line, Lines},
    rows,
    table::Table,
};
use crate::{
    chess::pgn,
    error::{Error, Result, refuse},
    note::Notes,
    text::{LegacyEncoding, excerpt},
};

/// So many lines with text are looked at to tell the format.
const LINES_TO_TELL: usize = 40;
/// Comments do not count as such lines, up to this many.
const MOST_COMMENTS: usize = 2000;

/// Each record with its first line.
pub(super) type Found<'a> = Box<dyn Iterator<Item = (u64, Content)> + Send + 'a>;

enum Format {
    Games,
    Rows,
    Table(Table),
}

/// `name` is for messages.
pub(super) fn records<'a>(
    kind: Kind,
    stream: Stream<'a>,
    name: &str,
    encoding: Option<LegacyEncoding>,
    notes: &Notes,
) -> Result<Found<'a>> {
    match kind {
        Kind::Zip => refuse!("{name} is an archive inside an archive: unpack it"),
        Kind::Binary => Err(binary(name)),
        Kind::Json => Ok(Box::new(Objects::new(stream).map(|(line, object)| {
            (
                line,
                object.map_or_else(Content::Unreadable, |object| exports::content(&object)),
            )
        }))),
        Kind::Text => {
            let mut lines = Lines::new(stream, name, encoding, notes.clone());
            let mut format = format(&mut lines)?;
            Ok(Box::new(std::iter::from_fn(move || {
                next(&mut format, &mut lines)
            })))
        }
    }
}

fn binary(name: &str) -> Error {
    Error::Input(format!(
        "{name} is not text but a binary file, such as an opening book, a ChessBase database or a .7z archive: export its games as PGN, or unpack it"
    ))
}

/// Leaves the first record's line to come next.
fn format(lines: &mut Lines) -> Result<Format> {
    let mut start = Vec::new();
    let mut looked_at = 0;
    while looked_at < LINES_TO_TELL
        && start.len() < MOST_COMMENTS
        && let Some(line) = lines.next_with_text()
    {
        if pgn::starts_with_tag(&line.text) {
            if is_binary(&start) {
                return Err(binary(&lines.name));
            }
            if let Some(title) = start.first().filter(|_| start.iter().all(games::is_prose)) {
                let text = excerpt(&title.text);
                lines.notes.warn(format!(
                    "{}, line {}: taken for a title: {text}",
                    lines.name, title.number
                ));
                start.clear();
            }
            start.push(line);
            lines.put_back(start);
            return Ok(Format::Games);
        }
        if !rows::is_comment(&line) {
            let is_first = || !start.iter().any(rows::is_record);
            if let Some(table) = Table::of_puzzles(&line.text).filter(|_| is_first()) {
                lines.put_back([line]);
                return Ok(Format::Table(table));
            }
            if let Some(table) = Table::from_header(&line, lines, is_first) {
                return Ok(Format::Table(header_below(lines).unwrap_or(table)));
            }
            looked_at += 1;
        }
        start.push(line);
    }
    if is_binary(&start)
        || (start.iter().any(has_binary_bytes) && !start.iter().any(rows::is_record))
    {
        return Err(binary(&lines.name));
    }
    lines.put_back(start);
    Ok(Format::Rows)
}

fn has_binary_bytes(line: &Line) -> bool {
    line.text.contains(|c| ('\0'..='\x08').contains(&c))
}

/// Among so much noise, a line that reads as a move or a tag does so by chance.
fn is_binary(lines: &[Line]) -> bool {
    let is_noise = |line: &&Line| has_binary_bytes(line) && !rows::is_record(line);
    let noise = lines.iter().filter(is_noise).count();
    noise > 2 && 2 * noise > lines.len()
}

/// A title can look like a header, and then the real one follows.
fn header_below(lines: &mut Lines) -> Option<Table> {
    let line = lines.next_with_text()?;
    let table = Table::from_header(&line, lines, || true);
    if table.is_none() {
        lines.put_back([line]);
    }
    table
}

fn next(format: &mut Format, lines: &mut Lines) -> Option<(u64, Content)> {
    let found = match format {
        Format::Games => games::next(lines),
        Format::Rows => rows::next(lines),
        Format::Table(table) => table.next(lines),
    };
    // A record that a read error cut short might pass for a whole one.
    match lines.take_failure() {
        Some((line, cause)) => Some((
            found.map_or(line, |(start, _)| start),
            Content::Unreadable(rest_unreadable(&cause)),
        )),
        None => found,
    }
}
