//! A batch's input files, read on a thread of their own.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use indicatif::ProgressBar;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use tokio::sync::mpsc;

use super::sidecar::InputDigest;
use crate::{
    analysis::batch::{Plan, Planner, Selection, Shard},
    cli::terminal,
    error::{Error, Result},
    input::Records,
    text::printable,
};

const PLANS_AHEAD: usize = 8;

pub(super) struct Inputs(Arc<[Input]>);

struct Input {
    name: String,
    /// `None` is stdin.
    path: Option<PathBuf>,
    /// It can be read more than once.
    is_file: bool,
    sha256: String,
    /// What came through a pipe, where it has to be read twice.
    _copy: Option<NamedTempFile>,
}

impl Input {
    fn new(given: &Path, hashed: bool) -> Result<Self> {
        let name = printable(&given.to_string_lossy());
        let path = Some(given.to_owned()).filter(|_| name != "-");
        let failure = |cause| Error::file("read", given, cause);
        let metadata = path.as_ref().map(|path| path.metadata()).transpose().map_err(failure)?;
        if metadata.as_ref().is_some_and(|metadata| metadata.is_dir()) {
            return Err(failure(io::Error::other("it is a directory")));
        }
        let mut input = Self {
            name,
            path,
            is_file: metadata.is_some_and(|metadata| metadata.is_file()),
            sha256: String::new(),
            _copy: None,
        };
        if hashed {
            input.hash().map_err(failure)?;
        }
        Ok(input)
    }

    fn reader(&self) -> io::Result<Box<dyn Read + Send>> {
        Ok(match &self.path {
            Some(path) => Box::new(File::open(path)?),
            None => Box::new(io::stdin()),
        })
    }

    fn hash(&mut self) -> io::Result<()> {
        if !self.is_file {
            let mut copy = NamedTempFile::new()?;
            io::copy(&mut self.reader()?, &mut copy)?;
            (self.path, self.is_file, self._copy) =
                (Some(copy.path().to_owned()), true, Some(copy));
        }
        let (mut reader, mut hash, mut buffer) = (self.reader()?, Sha256::new(), vec![0; 1 << 16]);
        while let length @ 1.. = reader.read(&mut buffer)? {
            hash.update(&buffer[..length]);
        }
        self.sha256 = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(())
    }
}

impl Inputs {
    /// Checks that each input is there, before any work starts.
    pub(super) async fn open(files: &[PathBuf], hashed: bool) -> Result<Self> {
        let files = files.to_vec();
        let opening = tokio::task::spawn_blocking(move || {
            files.iter().map(|file| Input::new(file, hashed)).collect()
        });
        opening.await.unwrap_or_else(|cause| Err(Error::Io(cause.to_string()))).map(Self)
    }

    pub(super) fn digests(&self) -> Vec<InputDigest> {
        self.0
            .iter()
            .map(|input| InputDigest { name: input.name.clone(), sha256: input.sha256.clone() })
            .collect()
    }

    /// The shard's plans from sequence number `first` on. A bar that is shown learns their total.
    pub(super) fn plan(
        self,
        selection: Selection,
        shard: Shard,
        first: u64,
        bar: &ProgressBar,
    ) -> mpsc::Receiver<Result<Plan>> {
        if !bar.is_hidden() && self.0.iter().all(|input| input.is_file) {
            let (inputs, planner, bar) = (
                Self(Arc::clone(&self.0)),
                Planner::new(selection.clone(), shard),
                bar.downgrade(),
            );
            std::thread::spawn(move || {
                let mut total = 0;
                let count = || {
                    inputs.each_plan(planner, first, |plan| {
                        total += plan.spots.len() as u64;
                        true
                    })
                };
                // The other reader gives the warnings.
                if tracing::subscriber::with_default(
                    tracing::subscriber::NoSubscriber::new(),
                    count,
                )
                .is_ok()
                    && let Some(bar) = bar.upgrade()
                {
                    terminal::set_total(&bar, total, "positions");
                }
            });
        }
        let (sender, plans) = mpsc::channel(PLANS_AHEAD);
        std::thread::spawn(move || {
            let read = self.each_plan(Planner::new(selection, shard), first, |plan| {
                sender.blocking_send(Ok(plan)).is_ok()
            });
            // A copy of a pipe is deleted now, before the program can end.
            drop(self);
            if let Err(error) = read {
                let _ = sender.blocking_send(Err(error));
            }
        });
        plans
    }

    /// Stops when `take` says false.
    fn each_plan(
        &self,
        mut planner: Planner,
        first: u64,
        mut take: impl FnMut(Plan) -> bool,
    ) -> Result<()> {
        for (index, input) in self.0.iter().enumerate() {
            let reader =
                input.reader().map_err(|cause| Error::file("read", input.name.as_ref(), cause))?;
            let mut records = Records::open(reader, &input.name)?.peekable();
            if records.peek().is_none() {
                tracing::warn!("{} holds no records", input.name);
            }
            let plans = records.filter_map(|raw| planner.plan(index, &input.name, raw));
            if !plans.filter(|plan| plan.sequence >= first).all(&mut take) {
                break;
            }
        }
        Ok(())
    }
}
