//! Where a batch's output goes, without ever destroying an input or an earlier result.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use super::{lock::OutputLock, paths};
use crate::{
    app::save,
    error::{Error, Result},
    report::{batch::BatchFormat, board::Look},
};

const BUFFER_BYTES: usize = 1 << 16;

pub(crate) enum Destination {
    Screen(Screen),
    /// Such as `/dev/null`, which cannot be renamed and gets no sidecar.
    Device(PathBuf),
    File(PathBuf, OutputLock),
}

/// The program's own output.
pub(crate) struct Screen {
    /// It passes bytes on as they are.
    pub plain: Box<dyn Write>,
    /// It keeps colours only where they can be shown.
    pub coloured: Box<dyn Write>,
    pub look: Look,
}

pub(super) struct Output {
    pub stream: BufWriter<Box<dyn Write>>,
    pub look: Look,
    /// Where it is written.
    pub name: PathBuf,
    /// The earlier result that it replaces once it is whole.
    earlier: Option<PathBuf>,
    /// Only a file has one.
    lock: Option<OutputLock>,
}

impl Destination {
    pub(crate) fn at(output: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let written = [
            output.to_owned(),
            paths::partial_output(output),
            paths::complete_sidecar(output),
            paths::unfinished_sidecar(output),
            paths::lock(output),
        ];
        save::spare_inputs(output, &written, inputs)?;
        Ok(if save::is_device(output) {
            Self::Device(output.to_owned())
        } else {
            Self::File(output.to_owned(), OutputLock::take(output)?)
        })
    }

    pub(super) fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path, _) => Some(path),
            _ => None,
        }
    }

    pub(super) fn open(self, format: BatchFormat) -> Result<Output> {
        let has_colours = format == BatchFormat::Text;
        let (name, earlier, lock) = match self {
            Self::Screen(screen) => {
                let stream = if has_colours {
                    screen.coloured
                } else {
                    screen.plain
                };
                return Ok(Output {
                    stream: BufWriter::with_capacity(BUFFER_BYTES, stream),
                    look: screen.look,
                    name: "the output".into(),
                    earlier: None,
                    lock: None,
                });
            }
            Self::File(path, lock) if holds_earlier_result(&path) => {
                (paths::partial_output(&path), Some(path), Some(lock))
            }
            Self::File(path, lock) => (path, None, Some(lock)),
            Self::Device(path) => (path, None, None),
        };
        let file = File::create(&name).map_err(|cause| Error::file("write", &name, cause))?;
        let stream: Box<dyn Write> = if has_colours {
            Box::new(anstream::StripStream::new(file))
        } else {
            Box::new(file)
        };
        Ok(Output {
            stream: BufWriter::with_capacity(BUFFER_BYTES, stream),
            look: Look::default(),
            name,
            earlier,
            lock,
        })
    }
}

/// Whether a file is there, other than the output of a run that did not finish.
fn holds_earlier_result(path: &Path) -> bool {
    let is_own_unfinished = paths::unfinished_sidecar(path).exists()
        && !paths::partial_output(path).exists()
        && !paths::complete_sidecar(path).exists();
    path.exists() && !is_own_unfinished
}

impl Output {
    pub(super) fn replaces_earlier(&self) -> bool {
        self.earlier.is_some()
    }

    /// Removes what was written to a file. An earlier result stays.
    pub(super) fn discard(self) {
        drop(self.stream);
        if self.lock.is_some() {
            let _ = fs::remove_file(&self.name);
        }
    }

    pub(super) fn finish(&mut self) -> io::Result<()> {
        self.stream.flush()?;
        // Windows does not rename an open file.
        *self.stream.get_mut() = Box::new(io::sink());
        self.earlier
            .take()
            .map_or(Ok(()), |earlier| fs::rename(&self.name, earlier))
    }
}
