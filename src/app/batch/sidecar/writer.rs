//! Writes a sidecar, a position at a time.

use std::{
    fs::{self, File},
    io::{self, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::{
    analysis::StoredAnalysis,
    header::Header,
    lines::{AnalysisLine, LastLine, RecordLine},
    reader::SidecarReader,
};
use crate::{
    analysis::Analysis,
    app::batch::paths,
    error::{Error, Result},
    report::json,
    study::batch::Plan,
};

pub(in crate::app::batch) struct SidecarWriter {
    file: File,
    path: PathBuf,
    complete_path: PathBuf,
    records: u64,
}

impl SidecarWriter {
    /// Opens the unfinished sidecar, with what `earlier` holds. [`Self::begin`] or [`Self::continue_after`] comes next.
    pub fn open(output: &Path, earlier: Option<&SidecarReader>) -> Result<Self> {
        let path = paths::unfinished_sidecar(output);
        let open = || {
            if let Some(complete) = earlier.filter(|earlier| earlier.path != path) {
                fs::copy(&complete.path, &path)?;
            }
            File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(&path)
        };
        let file = open().map_err(|cause| Error::file("write the sidecar of", output, cause))?;
        Ok(Self {
            file,
            path,
            complete_path: paths::complete_sidecar(output),
            records: 0,
        })
    }

    pub fn begin(&mut self, header: &Header) -> Result<()> {
        self.truncate(0)?;
        self.write(header)
    }

    /// Drops what follows the last line that was taken.
    pub fn continue_after(&mut self, earlier: &SidecarReader) -> Result<()> {
        self.records = earlier.taken_records;
        self.truncate(earlier.taken_bytes)
    }

    pub fn record(&mut self, plan: &Plan, is_dry_run: bool) -> Result<()> {
        self.records += 1;
        self.write(&RecordLine::new(plan, is_dry_run))
    }

    pub fn position(&mut self, position: usize, analysis: &Analysis) -> Result<()> {
        let analysis = StoredAnalysis::new(analysis);
        self.write(&AnalysisLine { position, analysis })
    }

    pub fn finish(mut self) -> Result<()> {
        self.write(&LastLine {
            complete: true,
            records: self.records,
        })?;
        let kept = crate::app::save::sync(&self.file)
            .and_then(|()| fs::rename(&self.path, &self.complete_path));
        self.checked(kept)
    }

    pub fn discard(self) -> Result<()> {
        self.checked(fs::remove_file(&self.path))
    }

    fn truncate(&mut self, bytes: u64) -> Result<()> {
        let cut = self
            .file
            .set_len(bytes)
            .and_then(|()| self.file.seek(SeekFrom::End(0)));
        self.checked(cut.map(drop))
    }

    fn write(&mut self, line: &impl Serialize) -> Result<()> {
        let written = self.file.write_all(json::line(line).as_bytes());
        self.checked(written)
    }

    fn checked(&self, outcome: io::Result<()>) -> Result<()> {
        outcome.map_err(|cause| Error::file("write", &self.path, cause))
    }
}
