//! Where a batch's output goes, without ever destroying an input or an earlier result.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use super::sidecar;
use crate::{
    cli::terminal,
    error::{Error, Result, refuse},
};

pub(super) enum Destination {
    Stdout,
    /// Such as `/dev/null`, which cannot be renamed and gets no sidecar.
    Device(PathBuf),
    File(PathBuf),
}

pub(super) struct Output {
    pub stream: BufWriter<Box<dyn Write>>,
    /// Where it is written, and the earlier result that it replaces once it is whole.
    pending_rename: Option<(PathBuf, PathBuf)>,
    pub name: PathBuf,
}

pub(super) fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

impl Destination {
    pub(super) fn new(output: Option<&Path>, inputs: &[PathBuf]) -> Result<Self> {
        let Some(output) = output.filter(|&path| path != Path::new("-")) else {
            return Ok(Self::Stdout);
        };
        let written = [
            output.to_owned(),
            with_ending(output, ".partial"),
            sidecar::complete_path(output),
            sidecar::unfinished_path(output),
        ];
        for input in inputs {
            let read = if input == Path::new("-") { Path::new("/dev/stdin") } else { input };
            if written.iter().any(|path| is_same_file(path, read)) {
                refuse!("-o {} would overwrite the input {}", output.display(), input.display());
            }
        }
        let is_device = output.starts_with("/dev") && !output.starts_with("/dev/shm");
        Ok(match output.metadata() {
            Ok(metadata) if is_device || !metadata.is_file() => Self::Device(output.to_owned()),
            _ => Self::File(output.to_owned()),
        })
    }

    pub(super) fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            _ => None,
        }
    }

    /// `coloured` says that the text holds colours, which stay only on a terminal.
    pub(super) fn open(&self, coloured: bool) -> Result<Output> {
        let (name, pending_rename) = match self {
            Self::Stdout => {
                let stream: Box<dyn Write> = if coloured {
                    Box::new(terminal::AboveProgress(anstream::stdout()))
                } else {
                    Box::new(terminal::AboveProgress(io::stdout()))
                };
                return Ok(Output {
                    stream: BufWriter::with_capacity(1 << 16, stream),
                    pending_rename: None,
                    name: "the output".into(),
                });
            }
            Self::Device(path) => (path.clone(), None),
            Self::File(path) => {
                let partial = with_ending(path, ".partial");
                let is_own_unfinished =
                    sidecar::unfinished_path(path).exists() && !partial.exists();
                if path.exists() && !is_own_unfinished {
                    (partial.clone(), Some((partial, path.clone())))
                } else {
                    (path.clone(), None)
                }
            }
        };
        let file = File::create(&name).map_err(|cause| Error::file("write", &name, cause))?;
        let stream: Box<dyn Write> =
            if coloured { Box::new(anstream::StripStream::new(file)) } else { Box::new(file) };
        Ok(Output { stream: BufWriter::with_capacity(1 << 16, stream), pending_rename, name })
    }
}

impl Output {
    pub(super) fn finish(&mut self) -> io::Result<()> {
        self.stream.flush()?;
        // Windows does not rename an open file.
        *self.stream.get_mut() = Box::new(io::sink());
        self.pending_rename.take().map_or(Ok(()), |(partial, whole)| fs::rename(partial, whole))
    }
}

#[cfg(unix)]
fn is_same_file(one: &Path, other: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    let identity = |path: &Path| {
        path.metadata().ok().filter(|file| file.is_file()).map(|file| (file.dev(), file.ino()))
    };
    identity(one).is_some_and(|one| Some(one) == identity(other))
}

#[cfg(not(unix))]
fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
