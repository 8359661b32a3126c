//! A source's records, numbered, each saying how it is to be read.

use std::{collections::VecDeque, io::Read};

use super::{
    archive,
    bytes::{self, Kind},
    clock::ClockUnit,
    content::Content,
    file,
    record::{Conventions, RawRecord, Record},
};
use crate::{
    chess::{dialect::Letters, language::Language},
    error::Error,
    human::scale::RatingScale,
    note::Notes,
    text::LegacyEncoding,
};

/// So many records are looked at to tell the language of a file's piece letters.
const RECORDS_TO_TELL: usize = 20;
/// The look ahead ends at a record of this size, since it comes before any limit on the input.
const LARGE_RECORD_BYTES: usize = 100_000;

/// What the user says about a file, where it could be read in two ways.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Assumptions {
    pub language: Option<Language>,
    pub clock_unit: Option<ClockUnit>,
    pub rating_scale: Option<RatingScale>,
    pub encoding: Option<LegacyEncoding>,
}

pub(crate) struct Records<'a> {
    /// Each with its file inside an archive, and its line.
    found: Box<dyn Iterator<Item = (Option<String>, u64, Content)> + Send + 'a>,
    count: u64,
    conventions: Conventions,
    looked_at: VecDeque<RawRecord>,
}

impl<'a> Records<'a> {
    /// `name` is for messages.
    pub(crate) fn open(
        source: impl Read + Send + 'a,
        name: &str,
        assumptions: Assumptions,
        notes: &Notes,
    ) -> Result<Self, Error> {
        let (kind, stream) = bytes::open(Box::new(source))
            .map_err(|cause| Error::file("read", name.as_ref(), cause))?;
        let found: Box<dyn Iterator<Item = _> + Send> = if kind == Kind::Zip {
            let records = archive::records(stream, name, assumptions.encoding, notes)?;
            Box::new(records.map(|(member, line, content)| (Some(member), line, content)))
        } else {
            let records = file::records(kind, stream, name, assumptions.encoding, notes)?;
            Box::new(records.map(|(line, content)| (None, line, content)))
        };
        Ok(Self {
            found,
            count: 0,
            conventions: Conventions {
                letters: assumptions.language.into(),
                clock_unit: assumptions.clock_unit,
                rating_scale: assumptions.rating_scale,
            },
            looked_at: VecDeque::new(),
        })
    }

    fn find(&mut self) -> Option<RawRecord> {
        let (member, line, content) = self.found.next()?;
        self.count += 1;
        Some(RawRecord {
            number: self.count,
            line,
            member,
            content,
            players_sides: Vec::new(),
            conventions: self.conventions,
        })
    }

    /// `Rf1` moves the king in a file whose other games are Spanish.
    fn tell_language(&mut self) {
        while self.looked_at.len() < RECORDS_TO_TELL
            && let Some(record) = self.find()
        {
            let language = record.shown_language();
            let is_large = record.bytes() > LARGE_RECORD_BYTES || record.check_size().is_err();
            self.looked_at.push_back(record);
            if let Some(language) = language {
                self.conventions.letters = Letters::Likely(language);
            }
            if language.is_some() || is_large {
                break;
            }
        }
        for record in &mut self.looked_at {
            record.conventions = self.conventions;
        }
    }
}

/// The games of PGN that this program wrote.
pub(crate) fn own_games(pgn: &str) -> Result<Vec<Record>, Error> {
    let english = Assumptions {
        language: Some(Language::English),
        ..Assumptions::default()
    };
    let records = Records::open(pgn.as_bytes(), "a kept game", english, &Notes::default())?;
    let read = |raw: RawRecord| {
        raw.read(false)
            .map_err(|fault| Error::Io(format!("a kept game cannot be read: {}", fault.cause)))
    };
    records.map(read).collect()
}

impl Iterator for Records<'_> {
    type Item = RawRecord;

    fn next(&mut self) -> Option<RawRecord> {
        if self.count == 0 && self.conventions.letters == Letters::Untold {
            self.tell_language();
        }
        self.looked_at.pop_front().or_else(|| self.find())
    }
}
