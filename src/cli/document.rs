//! How and where a command writes its one document.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::{exit::Outcome, terminal};
use crate::{
    app::{
        save::{Guard, Target},
        task::Control,
    },
    error::Result,
    report::{
        format::{Format, Report, WithNotes},
        style::plain,
    },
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
    #[arg(skip)]
    allows_csv: bool,
}

impl DocumentFlags {
    pub(super) fn allowing_csv(self) -> Self {
        Self {
            allows_csv: true,
            ..self
        }
    }

    fn file(&self) -> Option<&Path> {
        (self.output.as_deref()).filter(|path| path.as_os_str() != "-")
    }

    fn format(&self) -> Format {
        let by_ending = || match self.file()?.extension()?.to_str()? {
            ending if ending.eq_ignore_ascii_case("htm") => Some(Format::Html),
            ending if self.allows_csv && ending.eq_ignore_ascii_case("csv") => Some(Format::Csv),
            ending => Format::from_str(ending, true).ok(),
        };
        let chosen = self.format.or(self.json.then_some(Format::Json));
        chosen.or_else(by_ending).unwrap_or(Format::Text)
    }

    pub(super) fn outputs(&self, inputs: &[PathBuf]) -> Result<Outputs> {
        let printed = self.file().is_none().then(|| self.format());
        let mut outputs = Outputs::new(printed, &self.force, inputs);
        outputs.add("output", self.file(), self.format())?;
        Ok(outputs)
    }
}

/// Where a result goes. Files are claimed before the work, so that it never has nowhere to go.
pub(super) struct Outputs {
    /// What stdout gets.
    printed: Option<Format>,
    guard: Guard,
    files: Vec<(Target, Format)>,
    homework: Option<Target>,
    /// A preview is worth showing beside the progress, if the text is not printed.
    pub shows_aside: bool,
    /// The start of the text, once that has been printed, and the notes in it.
    preview: Option<(String, Vec<String>)>,
}

impl Outputs {
    pub(super) fn new(printed: Option<Format>, force: &ForceFlag, inputs: &[PathBuf]) -> Self {
        Self {
            printed,
            guard: force.guard(inputs),
            files: Vec::new(),
            homework: None,
            shows_aside: false,
            preview: None,
        }
    }

    /// For a command that writes no file.
    pub(super) fn printing(json: bool) -> Self {
        let format = if json { Format::Json } else { Format::Text };
        Self::new(Some(format), &ForceFlag { force: false }, &[])
    }

    /// Adds the file that the setting `key` names, if it names one.
    pub(super) fn add(
        &mut self,
        key: &'static str,
        path: Option<&Path>,
        format: Format,
    ) -> Result<()> {
        if let Some(path) = path {
            self.files.push((self.guard.claim(key, path)?, format));
        }
        Ok(())
    }

    pub(super) fn add_homework(&mut self, path: Option<&Path>) -> Result<()> {
        self.homework = path
            .map(|path| self.guard.claim("homework", path))
            .transpose()?;
        Ok(())
    }

    pub(super) fn preview(
        &mut self,
        write: impl FnOnce(Vec<String>) -> Option<String>,
        control: &Control,
    ) -> Outcome {
        if self.printed == Some(Format::Text) {
            let notes = notes_to_print(control);
            if let Some(text) = write(notes.clone()) {
                terminal::print(&text)?;
                self.preview = Some((text, notes));
            }
        } else if self.shows_aside {
            terminal::print_aside(&write(Vec::new()).unwrap_or_default());
        }
        Ok(())
    }

    /// One output that fails does not keep the others from being written.
    pub(super) fn write(
        mut self,
        report: &WithNotes<dyn Report + '_>,
        homework: Option<&str>,
        control: &Control,
    ) -> Outcome {
        let look = terminal::look();
        let printed = match self.printed {
            Some(Format::Text) => {
                let (start, notes) =
                    (self.preview).unwrap_or_else(|| (String::new(), notes_to_print(control)));
                let text = report.write_with(&notes, Format::Text, look);
                terminal::print(text.strip_prefix(&start).unwrap_or(&text))
            }
            Some(format) => terminal::print(&report.write(format, look)),
            None => Ok(()),
        };
        let mut saved = Ok(());
        for (file, format) in &mut self.files {
            saved = saved.and(save(file, &plain(&report.write(*format, look)), control));
        }
        if let (Some(file), Some(homework)) = (&mut self.homework, homework) {
            saved = saved.and(save_homework(file, homework, control));
        }
        saved.and(printed)
    }
}

/// Those that stderr has not already put on the same screen.
fn notes_to_print(control: &Control) -> Vec<String> {
    if terminal::shows_warnings_and_output() {
        return Vec::new();
    }
    control.notes.texts()
}

fn save(file: &mut Target, text: &str, control: &Control) -> Outcome {
    let is_finished = !control.is_stopped() && !control.notes.has_gap();
    let written = file.write(text, is_finished);
    written.map_err(|cause| terminal::write_failure(file.path(), cause))
}

fn save_homework(file: &mut Target, homework: &str, control: &Control) -> Outcome {
    if homework.is_empty() {
        let path = file.path().display();
        if file.holds_something() {
            tracing::warn!("no mistake makes a puzzle, so {path} stays as it is");
            return Ok(());
        }
        tracing::warn!("no mistake makes a puzzle, so {path} is empty");
    }
    save(file, homework, control)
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
