//! Sources that are ready to be read.

use std::{
    fs::File,
    io::{self, Cursor, Read},
    path::PathBuf,
    sync::Arc,
};

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::remarks;
use crate::{
    error::{Error, Result},
    input::{Assumptions, RawRecord, Records, filters::Filters, sites::Account},
    note::Notes,
    text::printable,
};

#[derive(Clone)]
pub(crate) struct Opened {
    inputs: Arc<[Input]>,
    filters: Filters,
    assumptions: Assumptions,
    notes: Notes,
}

pub(super) struct Input {
    name: Arc<str>,
    body: Body,
    /// A download holds only the wanted games.
    is_filtered: bool,
    /// Empty unless it was asked for.
    sha256: String,
}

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
            is_filtered: false,
            sha256: String::new(),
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

    pub(super) fn downloaded(account: &Account, games: NamedTempFile) -> Self {
        Self {
            is_filtered: true,
            ..Self::new(&account.to_string(), Body::Temporary(games.into()))
        }
    }

    /// Refuses what is plainly no file of games, if it can be looked at without using it up.
    pub(super) fn checked(mut self, is_hashed: bool) -> Result<Self> {
        if is_hashed {
            self.hash().map_err(|cause| self.failure(cause))?;
        }
        if self.can_be_read_twice() {
            // Its warnings come when it is read for real.
            let silence = tracing::subscriber::NoSubscriber::new();
            tracing::subscriber::with_default(silence, || {
                self.records(Assumptions::default()).map(drop)
            })?;
        }
        Ok(self)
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

    fn records(&self, assumptions: Assumptions) -> Result<Records<'static>> {
        let reader = self.reader().map_err(|cause| self.failure(cause))?;
        Records::open(reader, &self.name, assumptions)
    }

    fn hash(&mut self) -> io::Result<()> {
        if !self.can_be_read_twice() {
            let mut copy = NamedTempFile::new()?;
            io::copy(&mut self.reader()?, &mut copy)?;
            self.body = Body::Temporary(copy.into());
        }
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

impl Opened {
    pub(super) fn new(
        inputs: Vec<Input>,
        filters: Filters,
        assumptions: Assumptions,
        notes: Notes,
    ) -> Self {
        Self {
            inputs: inputs.into(),
            filters,
            assumptions,
            notes,
        }
    }

    /// Each source's name and SHA-256.
    pub(in crate::app) fn digests(&self) -> impl Iterator<Item = (&str, &str)> {
        (self.inputs.iter()).map(|input| (&*input.name, input.sha256.as_str()))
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
        let none = Filters::default();
        for (index, input) in self.inputs.iter().enumerate() {
            let name = &input.name;
            let mut records = input.records(self.assumptions)?.peekable();
            if records.peek().is_none() {
                self.notes.warn(format!("{name} holds no records"));
                continue;
            }
            let filters = if input.is_filtered {
                &none
            } else {
                &self.filters
            };
            let mut wanted = filters.apply(records);
            if !wanted.by_ref().all(|raw| take(index, name, raw)) {
                break;
            }
            self.notes
                .warn_of(remarks::about_filtering(name, wanted.tally()));
        }
        Ok(())
    }
}
