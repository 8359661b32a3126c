//! Lines of text from bytes, whatever their encoding and line ends.

use std::io::{self, BufRead, BufReader};

use super::{
    bytes::Stream,
    content::{GIVE_UP_BYTES, MAX_RECORD_BYTES, endless_record},
};
use crate::{
    note::Notes,
    text::{Decoder, LegacyEncoding},
};

#[derive(Debug)]
pub(super) struct Line {
    /// Counted from 1.
    pub number: u64,
    /// Cut just beyond the limit on a record's size, so that its record is seen to be too large.
    pub text: String,
}

pub(super) struct Lines<'a> {
    pub name: String,
    pub notes: Notes,
    /// The last line has no end.
    pub ends_mid_line: bool,
    reader: BufReader<Stream<'a>>,
    decoder: Decoder,
    /// The next line last.
    put_back: Vec<Line>,
    count: u64,
    after_carriage_return: bool,
    record_bytes: usize,
    failure: Option<io::Error>,
    ended: bool,
}

impl<'a> Lines<'a> {
    pub(super) fn new(
        source: Stream<'a>,
        name: &str,
        encoding: Option<LegacyEncoding>,
        notes: Notes,
    ) -> Self {
        Self {
            notes,
            reader: BufReader::with_capacity(1 << 16, source),
            decoder: Decoder::new(encoding),
            name: name.to_owned(),
            put_back: Vec::new(),
            count: 0,
            after_carriage_return: false,
            record_bytes: 0,
            failure: None,
            ended: false,
            ends_mid_line: false,
        }
    }

    pub(super) fn next(&mut self) -> Option<Line> {
        if !self.put_back.is_empty() || self.ended {
            return self.put_back.pop();
        }
        let line = self.read().unwrap_or_else(|cause| {
            self.failure = Some(cause);
            None
        });
        self.ended = line.is_none();
        self.count += 1;
        line.map(|bytes| Line {
            number: self.count,
            text: self
                .decoder
                .decode(without_padding(bytes), self.reader.buffer()),
        })
    }

    pub(super) fn next_with_text(&mut self) -> Option<Line> {
        std::iter::from_fn(|| self.next()).find(|line| !line.text.trim().is_empty())
    }

    /// The first line of the next record.
    pub(super) fn start_record(&mut self) -> Option<Line> {
        self.record_bytes = 0;
        self.next_with_text()
    }

    /// These lines come next, in this order.
    pub(super) fn put_back(
        &mut self,
        lines: impl IntoIterator<Item = Line, IntoIter: DoubleEndedIterator>,
    ) {
        self.put_back.extend(lines.into_iter().rev());
    }

    /// Why the file ended early, and on which line, once everything before that has been taken.
    pub(super) fn take_failure(&mut self) -> Option<(u64, io::Error)> {
        self.failure
            .take_if(|_| self.put_back.is_empty())
            .map(|cause| (self.count, cause))
    }

    fn read(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let available = self.reader.fill_buf()?;
            if available.is_empty() {
                self.ends_mid_line |= !line.is_empty();
                return Ok((!line.is_empty()).then_some(line));
            }
            if std::mem::take(&mut self.after_carriage_return) && available[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = available
                .iter()
                .position(|&byte| byte == b'\n' || byte == b'\r');
            let length = end.unwrap_or(available.len());
            line.extend_from_slice(&available[..length.min(MAX_RECORD_BYTES + 1 - line.len())]);
            self.after_carriage_return = available.get(length) == Some(&b'\r');
            let consumed = length + usize::from(end.is_some());
            self.reader.consume(consumed);
            self.record_bytes += consumed;
            if self.record_bytes > GIVE_UP_BYTES {
                return Err(endless_record());
            }
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }
}

fn without_padding(mut bytes: Vec<u8>) -> Vec<u8> {
    // Old programs end a file with a byte of padding.
    if bytes.iter().all(|byte| matches!(byte, 0 | 0x1A | 0xFF)) {
        bytes.clear();
    }
    if bytes.starts_with("\u{FEFF}".as_bytes()) {
        bytes.drain(..3);
    }
    bytes
}
