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
        let (mut start, mut format) = (Vec::new(), Format::Rows);
        while start.len() < LINES_TO_TELL
            && let Some(line) = lines.next_with_text()
        {
            if games::starts_with_tag(&line.text) {
                // What stands above the first tag is a title, unless it holds moves.
                if let Some(title) = start.first().filter(|_| start.iter().all(games::is_prose)) {
                    tracing::warn!(
                        "{name}, line {}: taken for a title: {}",
                        title.number,
                        crate::text::excerpt(&title.text)
                    );
                    start.clear();
                }
                start.push(line);
                format = Format::Games;
                break;
            }
            if let Some(table) = Table::from_header(&line.text)
                .filter(|_| !start.iter().any(rows::starts_with_position))
            {
                start.clear();
                format = Format::Table(table);
                break;
            }
            start.push(line);
        }
        lines.put_back(start);
        Ok(Self { lines, format, count: 0 })
    }
}

impl Iterator for Records<'_> {
    type Item = RawRecord;

    fn next(&mut self) -> Option<RawRecord> {
        let found = match &self.format {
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
