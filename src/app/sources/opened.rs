//! Sources that are ready to be read.

use std::{
    collections::BTreeSet,
    fs::File,
    io::{self, Cursor, Read},
    path::PathBuf,
    sync::Arc,
};

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::remarks::{self, Warnings};
use crate::{
    app::task::Control,
    chess::side::Side,
    error::{Error, Result},
    input::{
        Assumptions, RawRecord, Record, Records,
        day::DateOrder,
        filters::Filters,
        roster,
        sites::{Account, Download},
    },
    note::Notes,
    text::printable,
};

#[derive(Clone)]
pub(crate) struct Opened {
    pub(super) inputs: Vec<Input>,
    pub(super) filters: Filters,
    pub(super) assumptions: Assumptions,
    pub(super) notes: Notes,
    pub(super) limit: Option<InputLimit>,
}

/// The most that all sources together may hold, once they are unpacked. Records with a fault count too.
#[derive(Clone, Copy, Default)]
pub(crate) struct InputLimit {
    pub records: usize,
    pub bytes: usize,
}

impl InputLimit {
    /// Counts the record into what has been `read`, and refuses it if it does not fit.
    fn admit(self, raw: &RawRecord, read: &mut Self) -> Result<(), String> {
        read.records += 1;
        read.bytes += raw.bytes();
        if read.records > self.records || read.bytes > self.bytes {
            let (megabytes, records) = (self.bytes >> 20, self.records);
            return Err(format!(
                "the input is larger than the limit of {megabytes} MB or {records} records"
            ));
        }
        raw.check_size()
    }
}

/// A record that was read, and where it is from.
pub(crate) struct Found {
    pub source: Arc<str>,
    /// In its source, from 1.
    pub number: u64,
    pub record: Record,
}

#[derive(Clone)]
pub(super) struct Input {
    pub name: Arc<str>,
    body: Body,
    /// Whose download it is. A download holds only games of the wanted days and speeds.
    pub account: Option<Account>,
    /// The download has as many games as were asked for, so the site may have more.
    pub has_more_online: bool,
    /// Empty unless it was asked for.
    sha256: String,
    pub dates: DateOrder,
    /// How it writes the name of the person whose games are wanted.
    pub spellings: BTreeSet<String>,
    /// The numbers of the only records that are wanted.
    pub chosen: Option<Arc<BTreeSet<u64>>>,
}

#[derive(Clone)]
enum Body {
    Stdin,
    Pipe(PathBuf),
    File(PathBuf),
    Temporary(Arc<NamedTempFile>),
    Text(Arc<[u8]>),
}

impl Input {
    fn new(name: &str, body: Body) -> Self {
        Self {
            name: printable(name).into(),
            body,
            account: None,
            has_more_online: false,
            sha256: String::new(),
            dates: DateOrder::default(),
            spellings: BTreeSet::new(),
            chosen: None,
        }
    }

    pub(super) fn stdin() -> Self {
        Self::new("-", Body::Stdin)
    }

    pub(super) fn text(name: &str, text: Arc<str>) -> Self {
        Self::new(name, Body::Text(text.into()))
    }

    pub(super) fn uploaded(name: &str, file: Arc<NamedTempFile>) -> Self {
        Self::new(name, Body::Temporary(file))
    }

    pub(super) fn file(path: PathBuf) -> Result<Self> {
        let metadata = path
            .metadata()
            .map_err(|cause| Error::file("read", &path, cause))?;
        if metadata.is_dir() {
            return Err(Error::file("read", &path, "it is a directory"));
        }
        let name = path.to_string_lossy().into_owned();
        let body = if metadata.is_file() {
            Body::File(path)
        } else {
            Body::Pipe(path)
        };
        Ok(Self::new(&name, body))
    }

    pub(super) fn downloaded(account: &Account, download: Download, filters: &Filters) -> Self {
        let is_full = (filters.last).is_some_and(|last| download.games == u64::from(last.get()));
        Self {
            account: Some(account.clone()),
            has_more_online: is_full && download.gap.is_none(),
            ..Self::new(&account.to_string(), Body::Temporary(download.file.into()))
        }
    }

    /// A pipe is copied to a temporary file.
    pub(super) fn rereadable(mut self) -> Result<Self> {
        if !self.can_be_read_twice() {
            let copy = || {
                let mut file = NamedTempFile::new()?;
                io::copy(&mut self.reader()?, &mut file)?;
                Ok(file)
            };
            self.body = Body::Temporary(copy().map_err(|cause| self.failure(cause))?.into());
        }
        Ok(self)
    }

    /// Refuses what is plainly no file of games, if it can be looked at without using it up.
    pub(super) fn checked(mut self, is_hashed: bool) -> Result<Self> {
        if is_hashed {
            self = self.rereadable()?;
            self.hash().map_err(|cause| self.failure(cause))?;
        }
        if self.can_be_read_twice() {
            quietly(|| {
                self.records(Assumptions::default(), &Notes::default())
                    .map(drop)
            })?;
        }
        Ok(self)
    }

    fn sides_of_person(&self, raw: &RawRecord) -> Vec<Side> {
        if self.spellings.is_empty() {
            return Vec::new();
        }
        let tags = raw.tags();
        let is_theirs = |side: &Side| {
            let name = tags.get(side.name());
            name.is_some_and(|name| self.spellings.contains(&roster::spelling(name)))
        };
        Vec::from_iter(Side::BOTH.into_iter().filter(is_theirs))
    }

    fn can_be_read_twice(&self) -> bool {
        !matches!(self.body, Body::Stdin | Body::Pipe(_))
    }

    fn failure(&self, cause: io::Error) -> Error {
        Error::file("read", (*self.name).as_ref(), cause)
    }

    fn reader(&self) -> io::Result<Box<dyn Read + Send>> {
        Ok(match &self.body {
            Body::Stdin => Box::new(io::stdin()),
            Body::Pipe(path) | Body::File(path) => Box::new(File::open(path)?),
            Body::Temporary(file) => Box::new(file.reopen()?),
            Body::Text(text) => Box::new(Cursor::new(Arc::clone(text))),
        })
    }

    pub(super) fn records(
        &self,
        assumptions: Assumptions,
        notes: &Notes,
    ) -> Result<Records<'static>> {
        let reader = self.reader().map_err(|cause| self.failure(cause))?;
        Records::open(reader, &self.name, assumptions, notes)
    }

    fn hash(&mut self) -> io::Result<()> {
        let mut reader = self.reader()?;
        let mut hash = Sha256::new();
        let mut buffer = vec![0; 1 << 16];
        while let length @ 1.. = reader.read(&mut buffer)? {
            hash.update(&buffer[..length]);
        }
        self.sha256 = hash
            .finalize()
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        Ok(())
    }
}

/// For a look ahead at a source. Its warnings come when it is read for real.
pub(super) fn quietly<T>(work: impl FnOnce() -> T) -> T {
    tracing::subscriber::with_default(tracing::subscriber::NoSubscriber::new(), work)
}

impl Opened {
    /// Each source's name and SHA-256.
    pub(in crate::app) fn digests(&self) -> impl Iterator<Item = (&str, &str)> {
        (self.inputs.iter()).map(|input| (&*input.name, input.sha256.as_str()))
    }

    /// For a second reader, which must not use up a warning that is told only once.
    pub(in crate::app) fn with_own_notes(&self) -> Self {
        Self {
            notes: Notes::default(),
            ..self.clone()
        }
    }

    pub(in crate::app) fn can_be_read_twice(&self) -> bool {
        self.inputs.iter().all(Input::can_be_read_twice)
    }

    /// Hands over each wanted record, with its source's index and name, until `take` says false.
    /// It blocks.
    pub(crate) fn each_record(
        &self,
        mut take: impl FnMut(usize, &Arc<str>, RawRecord) -> bool,
    ) -> Result<()> {
        let mut read = InputLimit::default();
        for (index, input) in self.inputs.iter().enumerate() {
            let name = &input.name;
            let (mut records, mut kept, mut untold) = (0, 0, 0);
            for mut raw in input.records(self.assumptions, &self.notes)? {
                records += 1;
                if let Some(Err(excess)) = self.limit.map(|limit| limit.admit(&raw, &mut read)) {
                    return Err(Error::Input(format!("{}: {excess}", raw.place(name, 0))));
                }
                if raw.is_cut_off() {
                    self.notes
                        .gap(format!("{name} breaks off, so games may be missing"));
                }
                let is_admitted = match input.account {
                    Some(_) => Some(true),
                    None => self.filters.admit(&raw, input.dates),
                };
                untold += u64::from(is_admitted.is_none());
                kept += u64::from(is_admitted == Some(true));
                let is_chosen =
                    (input.chosen.as_ref()).is_none_or(|chosen| chosen.contains(&raw.number));
                if is_admitted == Some(true) && (is_chosen || raw.is_unreadable()) {
                    raw.players_sides = input.sides_of_person(&raw);
                    if !take(index, name, raw) {
                        return Ok(());
                    }
                }
            }
            if records == 0 {
                self.notes.warn(format!("{name} holds no records"));
            } else {
                self.notes
                    .warn_of(remarks::about_filtering(name, kept, untold));
            }
        }
        Ok(())
    }

    /// The same with each record read. Faults and doubts become notes.
    pub(super) fn each_game(
        &self,
        control: &Control,
        mut take: impl FnMut(usize, &RawRecord, Found) -> bool,
    ) -> Result<()> {
        let mut warnings = Warnings::default();
        self.each_record(|index, source, raw| {
            let read = raw.read(false);
            let fault = read.as_ref().map_or_else(Some, |read| read.fault.as_ref());
            if let Some(fault) = fault {
                self.notes
                    .fault(remarks::fault(source, &raw, fault, read.is_ok()));
            }
            let mut wants_more = true;
            if let Ok(record) = read {
                self.notes
                    .warn_of(warnings.about(source, &raw, &record, true));
                let found = Found {
                    source: Arc::clone(source),
                    number: raw.number,
                    record,
                };
                wants_more = take(index, &raw, found);
            }
            wants_more && !control.is_stopped()
        })?;
        self.notes.warn_of(warnings.untold());
        Ok(())
    }
}
