//! Reads a sidecar, a line at a time.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tempfile::TempPath;

use super::{
    header::Header,
    lines::{AnalysisLine, LastLine, RecordLine, parse},
    migration::migrate,
    restore,
};
use crate::{
    analysis::Analysis,
    error::{Error, Result},
    study::batch::{Plan, PlannedPosition},
};

/// The last line is shorter than this.
const LAST_LINE_BYTES: u64 = 64;

/// What follows a whole record.
pub(in crate::app::batch) enum Next {
    /// The record with this sequence number.
    Record(u64),
    End,
    Damage,
}

pub(in crate::app::batch) struct SidecarReader {
    pub path: PathBuf,
    header: Header,
    /// It is read in place of a file of an older format.
    migrated: Option<TempPath>,
    /// At `taken_bytes`. It is closed between records in a merge, which may have a thousand parts.
    file: Option<BufReader<File>>,
    /// Up to the end of the last line that was taken.
    pub(super) taken_bytes: u64,
    pub(super) taken_records: u64,
    /// Of the latest record.
    taken_positions: usize,
}

impl SidecarReader {
    /// `header` is the file's own.
    pub async fn open(path: PathBuf, header: Header) -> Result<Self> {
        let mut reader = Self {
            path,
            header,
            migrated: None,
            file: None,
            taken_bytes: 0,
            taken_records: 0,
            taken_positions: 0,
        };
        if reader.header.is_old_format() {
            reader.migrated = Some(migrate(&reader.path, &mut reader.header).await?);
        } else {
            reader.taken_bytes = reader.read_line()?.0.len() as u64;
        }
        Ok(reader)
    }

    /// Looks ahead, and leaves the file closed.
    pub fn peek(&mut self) -> Result<Next> {
        #[derive(Deserialize)]
        struct Numbered {
            sequence: u64,
        }

        let (line, _) = self.read_line()?;
        let counts_all = |last: LastLine| last.records == self.taken_records;
        Ok(match parse::<Numbered>(&line) {
            Some(record) => Next::Record(record.sequence),
            None if parse(&line).is_some_and(counts_all) => Next::End,
            None => Next::Damage,
        })
    }

    /// Whether a whole line follows what was taken. A kill leaves at most half a one.
    pub fn has_more(&mut self) -> Result<bool> {
        Ok(self.read_line()?.0.ends_with(b"\n"))
    }

    /// Takes the next record as it was planned. `first` is the header that names the inputs.
    pub fn take_record(&mut self, first: &Header) -> Result<Option<Vec<Plan>>> {
        let options = self.header.options.clone();
        self.take_record_as(|line| {
            let file = &first.inputs.get(line.input)?.name;
            restore::plans(line, file, &options)
        })
    }

    /// Takes the next record if it is this one, and says whether it was.
    pub fn take_record_of(&mut self, plan: &Plan) -> Result<bool> {
        let expected = RecordLine::new(plan, self.header.is_dry_run());
        let taken = self.take_record_as(|line| (line == expected).then_some(()))?;
        Ok(taken.is_some())
    }

    /// Those of a record's positions whose analyses follow it.
    pub fn analysed_in<'a>(&self, plan: &'a Plan) -> &'a [PlannedPosition] {
        if self.header.is_dry_run() {
            &[]
        } else {
            &plan.positions
        }
    }

    /// Takes the analysis of the record's next position, if that is what follows.
    pub fn take_analysis(&mut self, planned: &PlannedPosition) -> Result<Option<Analysis>> {
        let analysis = self.take(|reader, line: AnalysisLine| {
            let is_next = line.position == reader.taken_positions;
            (line.analysis.restore(planned, &reader.header)).filter(|_| is_next)
        })?;
        self.taken_positions += usize::from(analysis.is_some());
        Ok(analysis)
    }

    fn take_record_as<T>(
        &mut self,
        read: impl FnOnce(RecordLine) -> Option<T>,
    ) -> Result<Option<T>> {
        let record = self.take(|_, line| read(line))?;
        self.taken_records += u64::from(record.is_some());
        self.taken_positions = 0;
        Ok(record)
    }

    /// The next line stays where it is unless `read` makes something of it.
    fn take<Line: DeserializeOwned, T>(
        &mut self,
        read: impl FnOnce(&Self, Line) -> Option<T>,
    ) -> Result<Option<T>> {
        let (bytes, file) = self.read_line()?;
        let value = parse(&bytes).and_then(|line| read(self, line));
        if value.is_some() {
            self.taken_bytes += bytes.len() as u64;
            self.file = Some(file);
        }
        Ok(value)
    }

    /// The line after those that were taken. Whoever takes it puts the file back.
    fn read_line(&mut self) -> Result<(Vec<u8>, BufReader<File>)> {
        let mut read = || -> io::Result<_> {
            let mut file = match self.file.take() {
                Some(file) => file,
                None => {
                    let mut file = File::open(self.migrated.as_deref().unwrap_or(&self.path))?;
                    file.seek(SeekFrom::Start(self.taken_bytes))?;
                    BufReader::new(file)
                }
            };
            let mut line = Vec::new();
            file.read_until(b'\n', &mut line)?;
            Ok((line, file))
        };
        read().map_err(|cause| Error::file("read", &self.path, cause))
    }
}

/// Whether its last line says that it is complete, which a copy that was cut short does not.
pub(in crate::app::batch) fn ends_complete(path: &Path) -> Result<bool> {
    let read_end = || -> io::Result<Vec<u8>> {
        let mut file = File::open(path)?;
        let start = file.metadata()?.len().saturating_sub(LAST_LINE_BYTES);
        file.seek(SeekFrom::Start(start))?;
        let mut end = Vec::new();
        file.read_to_end(&mut end).map(|_| end)
    };
    let end = read_end().map_err(|cause| Error::file("read", path, cause))?;
    let last_line = end.split_inclusive(|&byte| byte == b'\n').next_back();
    Ok((last_line.and_then(parse::<Value>)).is_some_and(|last| last["complete"] == true))
}
