//! Lines of text from bytes, whatever their compression, encoding and line ends.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::WINDOWS_1252;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::MAX_RECORD_BYTES;
use crate::{
    error::{Error, refuse},
    text::utf16_flavour,
};

/// After this much of one record, the rest of the file is given up: it may be endless.
const GIVE_UP_BYTES: usize = 8 * MAX_RECORD_BYTES;
const PEEK_BYTES: u64 = 8;

type Source<'a> = Box<dyn Read + Send + 'a>;

#[derive(Debug)]
pub(super) struct Line {
    /// Counted from 1.
    pub number: u64,
    /// Cut just beyond the limit on a record's size, so that its record is seen to be too large.
    pub text: String,
}

pub(super) struct Lines<'a> {
    reader: BufReader<Source<'a>>,
    /// The next line last.
    put_back: Vec<Line>,
    count: u64,
    after_carriage_return: bool,
    record_bytes: usize,
    failure: Option<String>,
    ended: bool,
}

fn peek(mut source: Source<'_>) -> io::Result<(Vec<u8>, Source<'_>)> {
    let mut start = Vec::new();
    source.by_ref().take(PEEK_BYTES).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(source))))
}

fn decompressed(source: Source<'_>) -> io::Result<(Vec<u8>, Source<'_>)> {
    let (start, source) = peek(source)?;
    match start[..] {
        [0x1F, 0x8B, ..] => peek(Box::new(flate2::read::MultiGzDecoder::new(source))),
        // Files from the parallel compressor, such as Lichess's, start with a skippable frame.
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
            peek(Box::new(zstd::Decoder::new(source)?))
        }
        _ => Ok((start, source)),
    }
}

impl<'a> Lines<'a> {
    pub(super) fn open(source: impl Read + Send + 'a, name: &str) -> Result<Self, Error> {
        let (start, mut source) = decompressed(Box::new(source))
            .map_err(|cause| Error::file("read", name.as_ref(), cause))?;
        if let Some(utf16) = utf16_flavour(&start) {
            source = Box::new(DecodeReaderBytesBuilder::new().encoding(Some(utf16)).build(source));
        } else if start.starts_with(b"PK\x03\x04") {
            refuse!("{name} is a ZIP archive or a spreadsheet: unpack it, or save it as CSV");
        } else if start.contains(&0)
            || [&b"BZh"[..], b"7z\xBC", b"Rar!", b"\xD0\xCF\x11", b"%PDF", b"\x1F\x8B"]
                .iter()
                .any(|magic| start.starts_with(magic))
        {
            refuse!(
                "{name} is not text: give PGN, EPD, FENs, moves, CSV or TSV, plain or as .gz or .zst"
            );
        }
        let reader = BufReader::with_capacity(1 << 16, source);
        Ok(Self {
            reader,
            put_back: Vec::new(),
            count: 0,
            after_carriage_return: false,
            record_bytes: 0,
            failure: None,
            ended: false,
        })
    }

    pub(super) fn next(&mut self) -> Option<Line> {
        if !self.put_back.is_empty() || self.ended {
            return self.put_back.pop();
        }
        let line = self.read().unwrap_or_else(|cause| {
            self.failure = Some(format!("the rest of the file cannot be read: {cause}"));
            None
        });
        self.ended = line.is_none();
        self.count += 1;
        line.map(|bytes| Line { number: self.count, text: decode(bytes) })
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
    pub(super) fn take_failure(&mut self) -> Option<(u64, String)> {
        self.failure.take_if(|_| self.put_back.is_empty()).map(|cause| (self.count, cause))
    }

    fn read(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let available = self.reader.fill_buf()?;
            if available.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            if std::mem::take(&mut self.after_carriage_return) && available[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = available.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let length = end.unwrap_or(available.len());
            line.extend_from_slice(&available[..length.min(MAX_RECORD_BYTES + 1 - line.len())]);
            self.after_carriage_return = available.get(length) == Some(&b'\r');
            let consumed = length + usize::from(end.is_some());
            self.reader.consume(consumed);
            self.record_bytes += consumed;
            if self.record_bytes > GIVE_UP_BYTES {
                return Err(io::Error::other(format!(
                    "a record runs far beyond the limit of {} MB",
                    MAX_RECORD_BYTES >> 20
                )));
            }
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }
}

/// Each line is UTF-8 or else Windows-1252, since collections are often joined from both.
fn decode(mut bytes: Vec<u8>) -> String {
    // Old programs end a file with a byte of padding.
    if bytes.iter().all(|byte| matches!(byte, 0 | 0x1A | 0xFF)) {
        bytes.clear();
    }
    if bytes.starts_with("\u{FEFF}".as_bytes()) {
        bytes.drain(..3);
    }
    String::from_utf8(bytes).unwrap_or_else(|invalid| {
        WINDOWS_1252.decode_without_bom_handling(invalid.as_bytes()).0.into_owned()
    })
}
