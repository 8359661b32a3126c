//! The file beside a batch's output, from which `--resume` and `merge` write any format again.
//!
//! It is JSON lines: a header, an entry for each finished record, and a last line that says it
//! is complete. Until then its name ends in `.partial`, so an earlier run's stays whole.

use std::{
    fs::{self, File, TryLockError},
    io::{self, BufRead, BufReader, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::destination::with_ending;
use crate::{
    analysis::{
        Analyser,
        batch::{Entry, Plan, Selection, Shard},
        reports::PositionReport,
    },
    cache::Identity,
    error::{Error, Result, refuse},
    report::batch::Format,
};

const VERSION: u64 = 1;
const COMPLETE: &[u8] = b"{\"complete\":true}\n";

pub(super) fn complete_path(output: &Path) -> PathBuf {
    with_ending(output, ".sidecar")
}

pub(super) fn unfinished_path(output: &Path) -> PathBuf {
    with_ending(output, ".sidecar.partial")
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct InputDigest {
    pub name: String,
    pub sha256: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Header {
    version: u64,
    pub inputs: Vec<InputDigest>,
    pub selection: Selection,
    /// Both are empty in a dry run.
    engine: Option<Identity>,
    settings: Map<String, Value>,
    pub shard: Shard,
    pub format: Format,
}

impl Header {
    pub(super) async fn new(
        inputs: Vec<InputDigest>,
        selection: &Selection,
        shard: Shard,
        format: Format,
        analyser: Option<&Analyser>,
    ) -> Result<Self> {
        let mut header = Self {
            version: VERSION,
            inputs,
            selection: selection.clone(),
            engine: None,
            settings: Map::new(),
            shard,
            format,
        };
        if let Some(analyser) = analyser {
            (header.engine, header.settings) =
                (Some(analyser.engine_identity().await?), analyser.settings_by_flag());
        }
        Ok(header)
    }

    /// How a run with this header differs from one with the other, the shard and format aside.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let hashes = |header: &Self| {
            header.inputs.iter().map(|input| input.sha256.clone()).collect::<Vec<_>>()
        };
        if hashes(self) != hashes(other) {
            return Some("another input".to_owned());
        }
        let flags = |header: &Self| {
            let selection = serde_json::to_value(&header.selection)
                .ok()
                .and_then(|value| value.as_object().cloned());
            let dry_run = ("dry_run".to_owned(), Value::from(header.engine.is_none()));
            [dry_run]
                .into_iter()
                .chain(header.settings.clone())
                .chain(selection.unwrap_or_default())
                .collect::<Map<_, _>>()
        };
        let (ours, theirs) = (Value::Object(flags(self)), Value::Object(flags(other)));
        // A setting that an older release did not have reads as null, its default.
        let mut names =
            [&ours, &theirs].into_iter().filter_map(Value::as_object).flat_map(Map::keys);
        if let Some(name) = names.find(|&name| ours[name] != theirs[name]) {
            return Some(format!(
                "another setting ({}: {}, not {})",
                name.replace('_', "-"),
                ours[name],
                theirs[name]
            ));
        }
        let (ours, theirs) = self
            .engine
            .as_ref()
            .zip(other.engine.as_ref())
            .filter(|(ours, theirs)| ours != theirs)?;
        Some(if ours.name == theirs.name {
            format!("another engine ({} with other options or another network)", ours.name)
        } else {
            format!("another engine ({}, not {})", ours.name, theirs.name)
        })
    }
}

/// A sidecar that is being read.
pub(super) struct Sidecar {
    pub header: Header,
    pub path: PathBuf,
    reader: BufReader<File>,
    /// Up to the end of the last whole entry that was read.
    whole_bytes: u64,
    pub is_complete: bool,
}

impl Sidecar {
    /// `None` if a kill cut off even its header.
    pub(super) fn open(path: PathBuf) -> Result<Option<Self>> {
        let failure = |cause| Error::file("read", &path, cause);
        let mut reader = BufReader::new(File::open(&path).map_err(failure)?);
        let mut line = Vec::new();
        reader.read_until(b'\n', &mut line).map_err(failure)?;
        if !line.ends_with(b"\n") {
            return Ok(None);
        }
        let header: Value = serde_json::from_slice(&line).unwrap_or_default();
        if let Some(newer) = header["version"].as_u64().filter(|&version| version > VERSION) {
            refuse!("{} has format {newer}, from a newer release", path.display());
        }
        let Ok(header) = serde_json::from_value(header) else {
            refuse!("{} is damaged, or is not a sidecar", path.display())
        };
        Ok(Some(Self { header, path, reader, whole_bytes: line.len() as u64, is_complete: false }))
    }

    /// The sidecar to go on from, if the run resumes and there is one.
    pub(super) fn earlier(output: &Path, header: &Header, resume: bool) -> Result<Option<Self>> {
        let unfinished = unfinished_path(output);
        if File::open(&unfinished)
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
        {
            return Err(Error::file("write", output, "another run is writing it"));
        }
        if !resume {
            if unfinished.exists() {
                tracing::warn!(
                    "starting {} over; --resume would have gone on with it",
                    output.display()
                );
            }
            return Ok(None);
        }
        let Some(path) = [unfinished, complete_path(output)].into_iter().find(|path| path.exists())
        else {
            return Ok(None);
        };
        let Some(earlier) = Self::open(path)? else { return Ok(None) };
        let other_shard = (earlier.header.shard != header.shard)
            .then(|| format!("another shard ({})", earlier.header.shard));
        if let Some(difference) = earlier.header.difference(header).or(other_shard) {
            refuse!("cannot resume {}: it was begun with {difference}", output.display());
        }
        Ok(Some(earlier))
    }

    /// The next finished record. `header` names the inputs.
    pub(super) fn next(&mut self, header: &Header) -> Result<Option<(Plan, Vec<PositionReport>)>> {
        let mut line = Vec::new();
        self.reader
            .read_until(b'\n', &mut line)
            .map_err(|cause| Error::file("read", &self.path, cause))?;
        self.is_complete |= line == COMPLETE;
        let Some(entry) =
            serde_json::from_slice::<Entry>(&line).ok().filter(|_| line.ends_with(b"\n"))
        else {
            return Ok(None);
        };
        let Some(input) = header.inputs.get(entry.input) else { return Ok(None) };
        let plan =
            Plan::new(entry.sequence, entry.input, &input.name, entry.record, &header.selection);
        if entry.reports.len() != if header.engine.is_some() { plan.spots.len() } else { 0 } {
            return Ok(None);
        }
        self.whole_bytes += line.len() as u64;
        Ok(Some((plan, entry.reports)))
    }
}

/// A sidecar that is being written. Its lock keeps a second run away.
pub(super) struct Journal {
    file: File,
    pub path: PathBuf,
    complete_path: PathBuf,
}

impl Journal {
    /// Opens the unfinished sidecar: anew, or as it is where an earlier one is to go on.
    pub(super) fn open(
        output: &Path,
        header: &Header,
        earlier: Option<&Sidecar>,
    ) -> io::Result<Self> {
        let path = unfinished_path(output);
        if let Some(complete) = earlier.filter(|earlier| earlier.path != path) {
            fs::copy(&complete.path, &path)?;
        }
        let mut file = File::options().write(true).create(true).truncate(false).open(&path)?;
        // Windows's locks would stop us from reading it, and some network file systems have none.
        if cfg!(unix) && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(io::Error::other("another run is writing it"));
        }
        if earlier.is_none() {
            file.set_len(0)?;
            file.write_all(crate::report::json::line(header).as_bytes())?;
        }
        Ok(Self { file, path, complete_path: complete_path(output) })
    }

    /// Drops what follows the last whole entry that was read.
    pub(super) fn continue_after(&mut self, earlier: &Sidecar) -> io::Result<()> {
        self.file.set_len(earlier.whole_bytes)?;
        self.file.seek(SeekFrom::End(0)).map(drop)
    }

    pub(super) fn add(&mut self, plan: &Plan, reports: &[PositionReport]) -> io::Result<()> {
        let entry =
            Entry { sequence: plan.sequence, input: plan.input, record: &plan.raw, reports };
        self.file.write_all(crate::report::json::line(&entry).as_bytes())
    }

    pub(super) fn finish(&mut self) -> io::Result<()> {
        self.file.write_all(COMPLETE)?;
        self.file.sync_data()?;
        fs::rename(&self.path, &self.complete_path)
    }
}
