//! Where a batch's output goes, without ever destroying an input or an earlier result.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use super::{lock::OutputLock, paths};
use crate::{
    app::save::{self, Guard, Target, Traces},
    error::{Error, Result},
    report::{batch::BatchFormat, board::Look},
};

const BUFFER_BYTES: usize = 1 << 16;

pub(crate) enum Destination {
    Screen(Screen),
    /// Such as `/dev/null`, which cannot be renamed and gets no sidecar.
    Device(PathBuf),
    File(Target, OutputLock),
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
    /// Where it belongs once it is whole, unless it goes to a screen or a device.
    file: Option<(Target, OutputLock)>,
}

impl Destination {
    pub(crate) fn at(output: &Path, mut guard: Guard) -> Result<Self> {
        let companions = [
            paths::complete_sidecar(output),
            paths::unfinished_sidecar(output),
            paths::lock(output),
        ];
        let target = guard.claim_with("output", output, &companions, traces(output))?;
        Ok(if save::is_device(output) {
            Self::Device(output.to_owned())
        } else {
            Self::File(target, OutputLock::take(output)?)
        })
    }

    pub(super) fn file(&self) -> Option<&Path> {
        match self {
            Self::File(target, _) => Some(target.path()),
            _ => None,
        }
    }

    pub(super) fn open(self, format: BatchFormat) -> Result<Output> {
        let has_colours = format == BatchFormat::Text;
        let (name, claimed) = match self {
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
                    file: None,
                });
            }
            Self::File(target, lock) if target.holds_something() => {
                (paths::partial_output(target.path()), Some((target, lock)))
            }
            Self::File(target, lock) => {
                target.forget();
                (target.path().to_owned(), Some((target, lock)))
            }
            Self::Device(path) => (path, None),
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
            file: claimed,
        })
    }
}

fn traces(output: &Path) -> Traces {
    let is_begun = paths::unfinished_sidecar(output).exists();
    if paths::complete_sidecar(output).exists() {
        Traces::Sidecar
    } else if is_begun && !paths::partial_output(output).exists() {
        Traces::Unfinished
    } else {
        Traces::None
    }
}

impl Output {
    pub(super) fn replaces_earlier(&self) -> bool {
        (self.file.as_ref()).is_some_and(|(target, _)| target.path() != self.name)
    }

    /// Removes what was written to a file. An earlier result stays.
    pub(super) fn discard(mut self) {
        self.close();
        if self.file.is_some() {
            let _ = fs::remove_file(&self.name);
        }
    }

    pub(super) fn finish(&mut self) -> io::Result<()> {
        self.stream.flush()?;
        self.close();
        if let Some((target, _)) = &self.file
            && self.replaces_earlier()
            && target.make_way()?
        {
            fs::rename(&self.name, target.path())?;
            self.name = target.path().to_owned();
        }
        Ok(())
    }

    /// Windows neither renames nor removes an open file.
    fn close(&mut self) {
        *self.stream.get_mut() = Box::new(io::sink());
    }
}

impl Drop for Output {
    /// However the run ends, an edit that is made after it will show.
    fn drop(&mut self) {
        let _ = self.stream.flush();
        if let Some((target, _)) = self.file.as_ref().filter(|_| !self.replaces_earlier()) {
            target.remember();
        }
    }
}
