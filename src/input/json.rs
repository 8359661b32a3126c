//! Finds each game's object in JSON, without holding more than one.
//!
//! The objects may follow each other, as in NDJSON, or stand in an array, which may be the `games`
//! of an outer object. They are found by their brackets alone, so a bad one spoils no other.

use std::io::{self, BufRead, BufReader, Read};

use serde_json::Value;

use super::content::{
    GIVE_UP_BYTES, JSON_CUT_SHORT, MAX_RECORD_BYTES, endless_record, rest_unreadable, too_large,
};
use crate::text::Decoder;

pub(super) struct Objects<R> {
    reader: BufReader<R>,
    decoder: Decoder,
    line: u64,
    /// Since the last object.
    bytes_read: usize,
    /// Arrays around the objects that are not yet closed.
    open_arrays: usize,
    /// The array is the `games` of an object, whose other members are of no interest.
    in_outer_object: bool,
    ended: bool,
}

/// How an object's text ends.
enum End {
    Closed,
    /// With the bracket that opens its `games`.
    Games,
    CutShort,
}

impl<R: Read> Objects<R> {
    pub(super) fn new(source: R) -> Self {
        Self {
            reader: BufReader::with_capacity(1 << 16, source),
            decoder: Decoder::new(None),
            line: 1,
            bytes_read: 0,
            open_arrays: 0,
            in_outer_object: false,
            ended: false,
        }
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.reader.fill_buf()?.first().copied())
    }

    fn take(&mut self) -> io::Result<Option<u8>> {
        let byte = self.peek()?;
        self.reader.consume(usize::from(byte.is_some()));
        self.line += u64::from(byte == Some(b'\n'));
        self.bytes_read += 1;
        if self.bytes_read > GIVE_UP_BYTES {
            return Err(endless_record());
        }
        Ok(byte)
    }

    /// Reads on from an object's opening brace.
    fn rest_of_object(&mut self, text: &mut Vec<u8>) -> io::Result<End> {
        let first_line = self.line;
        let mut depth = 1;
        let mut in_string = false;
        let mut is_escaped = false;
        while let Some(byte) = self.take()? {
            if text.len() <= MAX_RECORD_BYTES {
                text.push(byte);
            }
            let ends_first_line = byte == b'\n' && self.line == first_line + 1;
            match byte {
                // In NDJSON, the next line is the next object.
                _ if ends_first_line && self.peek()? == Some(b'{') => break,
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = in_string,
                b'"' => in_string = !in_string,
                _ if in_string => {}
                b'[' if depth == 1 && opens_games(text) => return Ok(End::Games),
                b'{' | b'[' => depth += 1,
                b'}' | b']' if depth == 1 => return Ok(End::Closed),
                b'}' | b']' => depth -= 1,
                _ => {}
            }
        }
        Ok(End::CutShort)
    }

    fn read(&mut self) -> io::Result<Option<(u64, Result<Value, String>)>> {
        self.bytes_read = 0;
        while let Some(byte) = self.take()? {
            let line = self.line;
            let refuse = |cause: &str| Ok(Some((line, Err(cause.to_owned()))));
            let mut text = vec![byte];
            match byte {
                b'{' => match self.rest_of_object(&mut text)? {
                    End::Closed => return Ok(Some((line, self.parse(text)))),
                    End::Games => {
                        self.open_arrays += 1;
                        self.in_outer_object = true;
                    }
                    End::CutShort => {
                        self.ended = self.peek()?.is_none();
                        return refuse(JSON_CUT_SHORT);
                    }
                },
                b'[' => self.open_arrays += 1,
                b']' => {
                    self.open_arrays = self.open_arrays.saturating_sub(1);
                    if std::mem::take(&mut self.in_outer_object) {
                        self.rest_of_object(&mut text)?;
                    }
                }
                // The last three are a byte order mark.
                b',' | b' ' | b'\t' | b'\r' | b'\n' | 0x1A | 0xEF | 0xBB | 0xBF => {}
                _ => {
                    while !matches!(self.peek()?, None | Some(b'\n')) {
                        self.take()?;
                    }
                    return refuse("the rest of the line is not a JSON object");
                }
            }
        }
        if self.open_arrays > 0 {
            return Err(io::Error::other(JSON_CUT_SHORT));
        }
        Ok(None)
    }

    fn parse(&mut self, text: Vec<u8>) -> Result<Value, String> {
        if text.len() > MAX_RECORD_BYTES {
            return Err(too_large());
        }
        serde_json::from_str(&self.decoder.decode(text, &[]))
            .map_err(|cause| format!("its JSON is faulty: {cause}"))
    }
}

/// Whether a text ends in `"games": [`.
fn opens_games(text: &[u8]) -> bool {
    [&b"["[..], b":", b"\"games\""]
        .into_iter()
        .try_fold(text, |text, part| text.trim_ascii_end().strip_suffix(part))
        .is_some()
}

impl<R: Read> Iterator for Objects<R> {
    /// The line on which an object starts, and the object or why it cannot be read.
    type Item = (u64, Result<Value, String>);

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        self.read().unwrap_or_else(|cause| {
            self.ended = true;
            Some((self.line, Err(rest_unreadable(&cause))))
        })
    }
}
