//! The rules for every file that a command writes. They are checked before the work begins, and
//! again when its result is there.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use super::{
    authorship::{self, Authorship},
    disk,
};
use crate::{
    error::{Error, Result, refuse},
    note::setting,
    text::printable,
};

/// The files of one command.
#[derive(Clone, Default)]
pub(crate) struct Guard {
    inputs: Vec<PathBuf>,
    /// Each with the setting that named it.
    outputs: Vec<(&'static str, PathBuf)>,
    /// Replace even a PGN that this program did not write.
    force: bool,
}

/// What an earlier batch has left beside its output.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::app) enum Traces {
    None,
    Sidecar,
    /// A sidecar that shows the file to be the output of a run that did not finish.
    Unfinished,
}

/// A file that a command may write.
pub(crate) struct Target {
    path: PathBuf,
    force: bool,
    traces: Traces,
    /// What the file holds is an earlier state of this very result.
    is_continued: bool,
    has_written: bool,
    has_written_beside: bool,
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

impl Guard {
    pub(crate) fn new(inputs: &[PathBuf], force: bool) -> Self {
        Self {
            inputs: inputs.to_vec(),
            outputs: Vec::new(),
            force,
        }
    }

    /// Takes a file for the setting `key`, or says why it cannot be written.
    pub(crate) fn claim(&mut self, key: &'static str, path: &Path) -> Result<Target> {
        self.claim_with(key, path, &[], Traces::None)
    }

    /// The same, for an output that comes with `companions`.
    pub(in crate::app) fn claim_with(
        &mut self,
        key: &'static str,
        path: &Path,
        companions: &[PathBuf],
        traces: Traces,
    ) -> Result<Target> {
        let target = Target {
            path: path.to_owned(),
            force: self.force,
            traces,
            is_continued: false,
            has_written: false,
            has_written_beside: false,
        };
        for written in [&[path.to_owned(), target.partial()], companions].concat() {
            self.check_is_free(key, &written)?;
            self.outputs.push((key, written));
        }
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty());
        if path.is_dir() {
            return Err(Error::file("write", path, "it is a directory"));
        } else if folder.is_some_and(|folder| !folder.is_dir()) {
            return Err(Error::file("write", path, "there is no such directory"));
        }
        let reason = match target.authorship() {
            Authorship::Edited => "has been changed since this program wrote it",
            Authorship::Foreign => "was not written by this program",
            Authorship::Replaceable | Authorship::LooksOurs => return Ok(target),
        };
        refuse!(
            "{} {reason}, so it is left as it is. Name another file, or give {} to replace it",
            shown(path),
            setting("force")
        )
    }

    fn check_is_free(&self, key: &str, path: &Path) -> Result<()> {
        let is_written = |other: &Path| match other.to_str() {
            Some("-") => disk::is_same_file(path, Path::new("/dev/stdin")),
            _ => disk::is_same_file(path, other),
        };
        if let Some(input) = self.inputs.iter().find(|input| is_written(input)) {
            refuse!(
                "{} would overwrite the input {}",
                setting(key),
                shown(input)
            );
        }
        if let Some((other, _)) = self.outputs.iter().find(|(_, other)| is_written(other)) {
            let (one, other) = (setting(other), setting(key));
            refuse!("{one} and {other} name the same file, {}", shown(path));
        }
        Ok(())
    }
}

impl Target {
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn is_device(&self) -> bool {
        disk::is_device(&self.path)
    }

    /// Where a result goes that must not replace the file.
    fn partial(&self) -> PathBuf {
        disk::with_ending(&self.path, ".partial")
    }

    /// Whether there is something in the file that an unfinished result must not replace.
    pub(crate) fn holds_something(&self) -> bool {
        let is_filled = self.path.metadata().is_ok_and(|file| file.len() > 0);
        is_filled && !self.is_device() && !self.is_continued && self.traces != Traces::Unfinished
    }

    /// Says that the result goes on from what is in `origin`, as a game does that was loaded.
    pub(crate) fn continues(&mut self, origin: &Path) {
        self.is_continued |= disk::is_same_file(&self.path, origin);
    }

    fn authorship(&self) -> Authorship {
        if self.force || self.is_device() {
            return Authorship::Replaceable;
        }
        match authorship::of(&self.path, self.traces != Traces::None) {
            Authorship::LooksOurs | Authorship::Foreign if self.traces == Traces::Unfinished => {
                Authorship::Replaceable
            }
            authorship => authorship,
        }
    }

    /// Writes a result. One that is unfinished goes beside a file that holds something.
    pub(crate) fn write(&mut self, text: &str, is_finished: bool) -> io::Result<()> {
        if self.is_device() {
            return fs::write(&self.path, text);
        }
        if (is_finished || !self.holds_something()) && self.make_way()? {
            disk::write_whole(&self.path, text)?;
            self.remember();
            (self.is_continued, self.has_written) = (true, true);
            if std::mem::take(&mut self.has_written_beside) {
                fs::remove_file(self.partial())?;
            }
            return Ok(());
        }
        let beside = self.partial();
        if authorship::of(&beside, false) != Authorship::Replaceable {
            let [partial, copy] = [&beside, &disk::back_up(&beside)?].map(|path| shown(path));
            tracing::warn!("the earlier {partial} is kept as {copy}, in case you have edited it");
        }
        if !std::mem::replace(&mut self.has_written_beside, true) && !is_finished {
            let [path, partial] = [&self.path, &beside].map(|path| shown(path));
            tracing::warn!("{path} stays as it is, and the unfinished result goes to {partial}");
        }
        disk::write_whole(&beside, text)?;
        authorship::remember(&beside);
        Ok(())
    }

    /// Whether the file may be replaced now. It may have been edited while the work went on.
    pub(in crate::app) fn make_way(&self) -> io::Result<bool> {
        let path = shown(&self.path);
        match self.authorship() {
            Authorship::Replaceable => {}
            Authorship::LooksOurs if self.has_written => {}
            Authorship::LooksOurs => {
                let copy = shown(&disk::back_up(&self.path)?);
                tracing::warn!("the earlier {path} is kept as {copy}, in case you have edited it");
            }
            Authorship::Edited | Authorship::Foreign => {
                if !self.has_written_beside {
                    let partial = shown(&self.partial());
                    tracing::warn!("{path} has changed meanwhile, so the result goes to {partial}");
                }
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Takes note that the file, as it is now, is this program's.
    pub(in crate::app) fn remember(&self) {
        authorship::remember(&self.path);
    }

    /// Takes note that the file is about to grow.
    pub(in crate::app) fn forget(&self) {
        authorship::forget(&self.path);
    }
}
