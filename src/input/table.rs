//! CSV and TSV with a `fen`, `pgn` or `moves` column.
//!
//! Rows are split here rather than by the csv crate, which lets an unclosed quote swallow the
//! rows after it without a word.

use super::{MAX_RECORD_BYTES, lines::Lines, record::Content, too_large};

const DELIMITERS: [char; 4] = ['\t', ',', ';', '|'];
const MAX_COLUMNS: usize = 1000;

pub(super) struct Table {
    delimiter: char,
    columns: Vec<String>,
}

impl Table {
    pub(super) fn from_header(line: &str) -> Option<Self> {
        let is_key = |name: &String| {
            ["fen", "pgn", "moves"].iter().any(|key| name.eq_ignore_ascii_case(key))
        };
        let tables = DELIMITERS.into_iter().rev().filter_map(|delimiter| {
            let mut row = Row::new(delimiter);
            let columns = row.read(line).then(|| row.cells())?;
            (columns.len() <= MAX_COLUMNS && columns.iter().any(is_key))
                .then_some(Self { delimiter, columns })
        });
        tables.max_by_key(|table| table.columns.len())
    }

    pub(super) fn next(&self, lines: &mut Lines) -> Option<(u64, Content)> {
        let mut first = lines.start_record()?;
        loop {
            let (mut row, mut further, mut bytes) =
                (Row::new(self.delimiter), Vec::new(), first.text.len());
            let mut is_whole = row.read(&first.text);
            while !is_whole
                && !row.malformed
                && bytes <= MAX_RECORD_BYTES
                && let Some(line) = lines.next()
            {
                bytes += line.text.len() + 32;
                is_whole = row.read(&line.text);
                further.push(line);
            }
            if first.text.len() > MAX_RECORD_BYTES {
                return Some((first.number, too_large()));
            }
            if !is_whole {
                lines.put_back(further);
                let limit = MAX_RECORD_BYTES >> 20;
                return Some((
                    first.number,
                    Content::Unreadable(format!(
                        "a quoted cell is not properly closed (a record's limit is {limit} MB)"
                    )),
                ));
            }
            let cells = row.cells();
            let repeats_header = cells.len() == self.columns.len()
                && cells
                    .iter()
                    .zip(&self.columns)
                    .all(|(cell, name)| cell.eq_ignore_ascii_case(name));
            if !repeats_header && cells.iter().any(|cell| !cell.is_empty()) {
                return Some((first.number, self.name_cells(cells)));
            }
            first = lines.next_with_text()?;
        }
    }

    fn name_cells(&self, mut cells: Vec<String>) -> Content {
        if cells.iter().skip(self.columns.len()).any(|cell| !cell.is_empty()) {
            let (found, expected, delimiter) = (cells.len(), self.columns.len(), self.delimiter);
            return Content::Unreadable(format!(
                "the row has {found} cells and the header {expected}: a cell with {delimiter:?} in it needs quotes"
            ));
        }
        cells.resize(self.columns.len(), String::new());
        let named = self
            .columns
            .iter()
            .zip(cells)
            .enumerate()
            .filter(|(_, (name, cell))| !(name.is_empty() && cell.is_empty()));
        Content::Cells(
            named
                .map(|(index, (name, cell))| {
                    (
                        if name.is_empty() {
                            format!("column {}", index + 1)
                        } else {
                            name.clone()
                        },
                        cell,
                    )
                })
                .collect(),
        )
    }
}

struct Row {
    delimiter: char,
    finished: Vec<String>,
    cell: String,
    quoted: bool,
    continued: bool,
    malformed: bool,
}

impl Row {
    fn new(delimiter: char) -> Self {
        Self {
            delimiter,
            finished: Vec::new(),
            cell: String::new(),
            quoted: false,
            continued: false,
            malformed: false,
        }
    }

    /// Reads a line, and says whether the row ends with it.
    fn read(&mut self, line: &str) -> bool {
        let (mut rest, delimiter) = (line, self.delimiter);
        let skip_spaces =
            |text| str::trim_start_matches(text, |c: char| c.is_whitespace() && c != delimiter);
        loop {
            if !self.quoted
                && let Some(inside) = skip_spaces(rest).strip_prefix('"')
            {
                (self.quoted, self.continued, rest) = (true, false, inside);
            }
            while self.quoted {
                let Some((text, after)) = rest.split_once('"') else {
                    self.cell.extend([rest, "\n"]);
                    self.continued = true;
                    return false;
                };
                self.cell += text;
                rest = after;
                if let Some(after_pair) = after.strip_prefix('"') {
                    self.cell.push('"');
                    rest = after_pair;
                    continue;
                }
                self.quoted = false;
                // A quote on a later line that ends no cell is the opening one of another row.
                self.malformed =
                    self.continued && skip_spaces(rest).starts_with(|c| c != delimiter);
                if self.malformed {
                    return false;
                }
            }
            let (text, after) = rest
                .split_once(delimiter)
                .map_or((rest, None), |(text, after)| (text, Some(after)));
            self.cell += text;
            self.finished.push(self.cell.trim().to_owned());
            self.cell.clear();
            match after {
                Some(after) => rest = after,
                None => return true,
            }
        }
    }

    fn cells(self) -> Vec<String> {
        self.finished
    }
}
