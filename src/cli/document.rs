//! The flags that say how and where a command writes its one document.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::{exit::Outcome, terminal};
use crate::{
    app::save,
    error::{Error, Result},
    report::{format::Format, style::plain},
};

#[derive(Args)]
pub(super) struct DocumentFlags {
    /// What to write [default: as the ending of -o says, else text]
    #[arg(long)]
    format: Option<Format>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl DocumentFlags {
    pub(super) fn file(&self) -> Option<&Path> {
        (self.output.as_deref()).filter(|path| path.as_os_str() != "-")
    }

    pub(super) fn format(&self) -> Format {
        let by_ending = || match self.file()?.extension()?.to_str()? {
            ending if ending.eq_ignore_ascii_case("htm") => Some(Format::Html),
            ending => Format::from_str(ending, true).ok(),
        };
        let chosen = self.format.or(self.json.then_some(Format::Json));
        chosen.or_else(by_ending).unwrap_or(Format::Text)
    }

    /// Whether a person reads it as it is printed.
    pub(super) fn is_printed_text(&self) -> bool {
        self.file().is_none() && self.format() == Format::Text
    }

    /// Finds out before the work, and not after it, that its result has nowhere to go.
    pub(super) fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        self.file().map_or(Ok(()), |file| check_place(file, inputs))
    }

    pub(super) fn write(&self, document: &str) -> Outcome {
        match self.file() {
            Some(file) => terminal::save(file, &plain(document)),
            None => terminal::print(document),
        }
    }
}

pub(super) fn check_place(file: &Path, inputs: &[PathBuf]) -> Result<()> {
    save::spare_inputs(file, &[file.to_owned()], inputs)?;
    let folder = file
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    if file.is_dir() {
        Err(Error::file("write", file, "it is a directory"))
    } else if folder.is_some_and(|folder| !folder.is_dir()) {
        Err(Error::file("write", file, "there is no such directory"))
    } else {
        Ok(())
    }
}
