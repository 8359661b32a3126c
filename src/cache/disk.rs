//! The thread that uses the cache's file, so that no wait for a disk or a lock holds up the runtime.

use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex, Weak,
        mpsc::{self, RecvTimeoutError},
    },
    thread::JoinHandle,
};

use tokio::sync::oneshot;

use super::{database::Location, keeper::Keeper};
use crate::note::Notes;

type Action = Box<dyn FnOnce(&mut Keeper) + Send>;

/// All engines that use one file share its thread, so that they never wait for each other's locks
/// and a fault is dealt with once.
static IN_USE: Mutex<Vec<(PathBuf, Weak<Disk>)>> = Mutex::new(Vec::new());

pub(super) struct Disk {
    pub notes: Notes,
    actions: Option<mpsc::Sender<Action>>,
    thread: Option<JoinHandle<()>>,
}

impl Disk {
    pub(super) fn at(location: Location) -> Arc<Self> {
        let mut in_use = IN_USE.lock().expect("no panic holds this lock");
        in_use.retain(|(_, disk)| disk.strong_count() > 0);
        let same = in_use.iter().find(|(path, _)| *path == location.path);
        same.and_then(|(_, disk)| disk.upgrade())
            .unwrap_or_else(|| {
                let path = location.path.clone();
                let disk = Arc::new(Self::start(location));
                in_use.push((path, Arc::downgrade(&disk)));
                disk
            })
    }

    fn start(location: Location) -> Self {
        let (actions, asked) = mpsc::channel::<Action>();
        let notes = Notes::default();
        let keepers_notes = notes.clone();
        let thread = std::thread::Builder::new().spawn(move || {
            let mut keeper = Keeper::new(location, keepers_notes);
            loop {
                match asked.recv_timeout(keeper.time_to_next_attempt()) {
                    Ok(action) => action(&mut keeper),
                    Err(RecvTimeoutError::Timeout) => keeper.write_backlog(),
                    Err(RecvTimeoutError::Disconnected) => return keeper.close(),
                }
            }
        });
        Self {
            actions: Some(actions),
            thread: thread
                .inspect_err(|cause| notes.warn(format!("cannot use the cache: {cause}")))
                .ok(),
            notes,
        }
    }

    /// Does this on the file's thread, even if the future is dropped once it has been polled.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        action: impl FnOnce(&mut Keeper) -> T + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        let action: Action = Box::new(|keeper| drop(reply.send(action(keeper))));
        self.actions.as_ref()?.send(action).ok()?;
        answer.await.ok()
    }
}

impl Drop for Disk {
    /// The program must not end before the file is closed, which folds its journal into it.
    fn drop(&mut self) {
        self.actions = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
