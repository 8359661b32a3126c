//! Reads files of games and positions as a stream of records, telling the format from the content.

mod games;
mod lines;
mod record;
mod rows;
mod table;

use std::io::Read;

pub(crate) use self::record::{RawRecord, Record};
use self::{lines::Lines, record::Content, table::Table};
use crate::error::Error;

/// The largest repertoires, saved as one game, are about a megabyte.
pub(crate) const MAX_RECORD_BYTES: usize = 4 << 20;
/// So many lines with text are looked at to tell the format.
const LINES_TO_TELL: usize = 40;
/// Comments do not count as such lines, up to this many.
const MOST_COMMENTS: usize = 2000;

enum Format {
    Games,
    Rows,
    Table(Table),
}

pub(crate) struct Records<'a> {
    lines: Lines<'a>,
    format: Format,
    count: u64,
}

impl<'a> Records<'a> {
    /// `name` is for messages.
    pub(crate) fn open(source: impl Read + Send + 'a, name: &str) -> Result<Self, Error> {
        let mut lines = Lines::open(source, name)?;
        let (mut start, mut format, mut looked_at) = (Vec::new(), Format::Rows, 0);
        while looked_at < LINES_TO_TELL
            && start.len() < MOST_COMMENTS
            && let Some(line) = lines.next_with_text()
        {
            if games::starts_with_tag(&line.text) {
                if let Some(title) = start.first().filter(|_| start.iter().all(games::is_prose)) {
                    let (number, text) = (title.number, crate::text::excerpt(&title.text));
                    tracing::warn!("{name}, line {number}: taken for a title: {text}");
                    start.clear();
                }
                start.push(line);
                format = Format::Games;
                break;
            }
            let header = Table::from_header(&line.text).filter(|_| !rows::is_comment(&line));
            if let Some(mut table) = header.filter(|_| !start.iter().any(rows::is_record)) {
                // A title can look like a header, and then the real one follows.
                let next = lines.next_with_text();
                match next.as_ref().and_then(|next| Table::from_header(&next.text)) {
                    Some(real) => table = real,
                    None => lines.put_back(next),
                }
                start.clear();
                format = Format::Table(table);
                break;
            }
            looked_at += usize::from(!rows::is_comment(&line));
            start.push(line);
        }
        lines.put_back(start);
        Ok(Self { lines, format, count: 0 })
    }
}

impl Iterator for Records<'_> {
    type Item = RawRecord;

    fn next(&mut self) -> Option<RawRecord> {
        let found = match &mut self.format {
            Format::Games => games::next(&mut self.lines),
            Format::Rows => rows::next(&mut self.lines),
            Format::Table(table) => table.next(&mut self.lines),
        };
        // A record that a read error cut short might pass for a whole one.
        let (line, content) = match (found, self.lines.take_failure()) {
            (found, Some((line, cause))) => {
                (found.map_or(line, |(start, _)| start), Content::Unreadable(cause))
            }
            (found, None) => found?,
        };
        self.count += 1;
        Some(RawRecord { number: self.count, line, content })
    }
}

fn too_large() -> Content {
    Content::Unreadable(format!(
        "the record is larger than the limit of {} MB",
        MAX_RECORD_BYTES >> 20
    ))
}

#[cfg(test)]
mod tests;
