//! What every handler shares, and who is calling it.

use std::{path::PathBuf, sync::Arc};

use axum::{extract::FromRequestParts, http::request::Parts};

use super::{
    access::Access,
    admission::{Admission, Peer, Ticket},
    answers::Answers,
    engines::Engines,
    error::ApiError,
    jobs::job::Job,
    limits::{self, Limits},
    metrics::Counters,
    registry::{Kept, Registry},
    uploads::Uploads,
};
use crate::{
    analysis::Analyser,
    app::{Options, drill::Training, task::Control},
    engine::evaluator::Limit,
    library::Library,
};

pub(super) struct Daemon {
    pub engines: Engines,
    pub access: Access,
    pub limits: Limits,
    pub admission: Admission,
    pub answers: Answers,
    pub jobs: Registry<Job>,
    pub uploads: Uploads,
    pub drills: Registry<tokio::sync::Mutex<Training>>,
    /// The file in which the drills of files keep their progress, if not in the library.
    pub progress: Option<PathBuf>,
    pub counters: Counters,
    /// Where its work is kept: the library, or a temporary one where that cannot be made.
    pub shelf: Library,
    pub _temporary: Option<tempfile::TempDir>,
    /// It is held while a job or a drill comes back from there, so that none does twice.
    pub restoring: tokio::sync::Mutex<()>,
    /// It is held while Stockfish is installed.
    pub installing: tokio::sync::Mutex<()>,
}

impl Kept for tokio::sync::Mutex<Training> {
    const MOST: usize = limits::KEPT_DRILLS;
    const GONE: &str = "the drill is gone, as only the latest are kept: begin it again, and it goes on from its progress";
}

impl Daemon {
    pub(super) fn library(&self) -> &Library {
        &self.engines.workbench.library
    }

    /// A default beyond the daemon's limit is lowered to it.
    pub(super) fn analyser(
        &self,
        options: &Options,
        control: &Control,
    ) -> Result<Analyser, ApiError> {
        let mut analyser = (self.engines.workbench).analyser_noting(options, &control.notes)?;
        match &mut analyser.settings.limit {
            Limit::Depth(depth) => *depth = self.limits.depth.min(*depth),
            Limit::Nodes(nodes) => *nodes = self.limits.nodes.min(*nodes),
            Limit::Milliseconds(_) => {}
        }
        Ok(analyser)
    }

    pub(super) fn running_jobs(&self) -> impl Iterator<Item = Arc<Job>> + use<> {
        self.jobs.all().into_iter().filter(|job| job.is_running())
    }

    /// As with requests, a client gets no more places than it leaves free.
    pub(super) fn accept(&self, job: &Arc<Job>) -> Result<(), ApiError> {
        let own = self
            .running_jobs()
            .filter(|other| other.client == job.client);
        if own.count() + self.running_jobs().count() >= limits::RUNNING_JOBS {
            return Err(ApiError::Busy("too many jobs are running"));
        }
        self.jobs.add(&job.id, Arc::clone(job));
        Ok(())
    }
}

/// The daemon, as one client sees it.
pub(super) struct Caller {
    pub daemon: Arc<Daemon>,
    pub peer: Peer,
}

impl Caller {
    /// A place in the queue of requests that take work.
    pub(super) fn admit(&self) -> Result<Ticket<'_>, ApiError> {
        self.daemon.admission.admit(self.peer.client(false))
    }

    /// For a task that ends with the request.
    pub(super) fn control(&self) -> Control {
        Control::new(self.peer.client(false), None)
    }
}

impl FromRequestParts<Arc<Daemon>> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, daemon: &Arc<Daemon>) -> Result<Self, ApiError> {
        Ok(Self {
            daemon: Arc::clone(daemon),
            peer: *parts
                .extensions
                .get()
                .expect("each connection names its peer"),
        })
    }
}
