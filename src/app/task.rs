//! What all long work has in common.

use std::sync::Arc;

use tokio::sync::watch;

use crate::{
    analysis::{News, Requester},
    engine::evaluator::Client,
    error::{Error, Result},
    library::Library,
    note::{Naming, Note, Notes},
};

/// A checked request. It reports progress, can be stopped, and gives a result.
pub(crate) trait Task {
    type Output;

    async fn run(self, control: &Control) -> Self::Output;
}

/// How far a task has come. Each kind of task counts in its own unit.
pub(crate) enum Progress {
    /// There are so many things to do in all.
    Total(u64),
    /// So many more are done.
    Done(u64),
    /// A search for lines has begun this ply.
    Ply { ply: usize, of: usize },
    /// A task that learns its length as it goes has done so many things, of so many in all.
    Reached { done: u64, of: u64 },
    /// Something has been found.
    News(News),
    /// A note was added. It is in the log too.
    Note(Note),
    /// So many games have come from a site. `None` ends the download.
    Downloading(Option<u64>),
}

pub(crate) type Observer = Arc<dyn Fn(Progress) + Send + Sync>;

/// Shared between a task and whoever started it.
#[derive(Clone, Default)]
pub(crate) struct Control {
    /// What the user is to be told beside the result.
    pub notes: Notes,
    client: Client,
    observer: Option<Observer>,
    stop: watch::Sender<bool>,
}

impl Control {
    pub(crate) fn new(client: Client, observer: Option<Observer>) -> Self {
        Self::with_naming(client, Naming::Keys, observer)
    }

    pub(crate) fn with_naming(client: Client, naming: Naming, observer: Option<Observer>) -> Self {
        let listener = observer.clone();
        let pass_on = move |note| {
            if let Some(observer) = &listener {
                observer(Progress::Note(note));
            }
        };
        Self {
            notes: Notes::new(naming, pass_on),
            client,
            observer,
            stop: watch::Sender::default(),
        }
    }

    pub(crate) fn is_observed(&self) -> bool {
        self.observer.is_some()
    }

    pub(crate) fn report(&self, progress: Progress) {
        if let Some(observer) = &self.observer {
            observer(progress);
        }
    }

    /// Asks the task to end soon, with what it has.
    pub(crate) fn stop(&self) {
        self.stop.send_replace(true);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        *self.stop.borrow()
    }

    /// The work's result, or `None` if it was given up for a stop.
    pub(crate) async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut stop = self.stop.subscribe();
        tokio::select! {
            biased;
            _ = stop.wait_for(|&is_stopped| is_stopped) => None,
            result = work => Some(result),
        }
    }

    pub(super) fn requester(&self) -> Requester {
        let pass_on =
            |observer: Observer| Arc::new(move |news| observer(Progress::News(news))) as _;
        Requester {
            client: self.client,
            on_move_scored: None,
            on_news: self.observer.clone().map(pass_on),
        }
    }

    /// A requester for whom each move that is scored counts as progress.
    pub(super) fn counting_moves(&self) -> Requester {
        let control = self.clone();
        let count = move || control.report(Progress::Done(1));
        Requester {
            on_move_scored: Some(Arc::new(count)),
            ..self.requester()
        }
    }
}

/// Does work that would hold up the runtime on a thread of its own.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let ended = tokio::task::spawn_blocking(work).await;
    ended.unwrap_or_else(|cause| Err(Error::Io(cause.to_string())))
}

/// The same for work on the library, which may wait for the disk or for another process.
pub(crate) async fn in_library<T: Send + 'static>(
    library: &Library,
    work: impl FnOnce(&Library) -> Result<T> + Send + 'static,
) -> Result<T> {
    let library = library.clone();
    blocking(move || work(&library)).await
}
