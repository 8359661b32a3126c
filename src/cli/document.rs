//! The flags that say how and where a command writes its one document.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::{exit::Outcome, terminal};
use crate::{
    app::{
        save::{Guard, Target},
        task::Control,
    },
    error::Result,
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
    #[command(flatten)]
    force: ForceFlag,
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
    pub(super) fn outputs(&self, inputs: &[PathBuf]) -> Result<Outputs> {
        let mut guard = self.force.guard(inputs);
        let file = self.file().map(|file| guard.claim("output", file));
        Ok(Outputs {
            file: file.transpose()?,
            guard,
        })
    }
}

pub(super) struct Outputs {
    pub guard: Guard,
    file: Option<Target>,
}

impl Outputs {
    pub(super) fn write(&mut self, document: &str, control: &Control) -> Outcome {
        match &mut self.file {
            Some(file) => save(file, &plain(document), control),
            None => terminal::print(document),
        }
    }
}

pub(super) fn save(file: &mut Target, text: &str, control: &Control) -> Outcome {
    let is_finished = !control.is_stopped() && !control.notes.has_gap();
    let written = file.write(text, is_finished);
    written.map_err(|cause| terminal::write_failure(file.path(), cause))
}

#[derive(Args)]
pub(super) struct ForceFlag {
    /// Replace a PGN even if this program did not write it, or it has been edited since
    #[arg(long)]
    force: bool,
}

impl ForceFlag {
    pub(super) fn guard(&self, inputs: &[PathBuf]) -> Guard {
        Guard::new(inputs, self.force)
    }
}
