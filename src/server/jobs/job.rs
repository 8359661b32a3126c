//! One job's progress, as a list of events that only grows.

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;
use tokio::sync::watch;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum State {
    #[default]
    Running,
    Done,
    Failed,
    Cancelled,
}

pub(super) const POSITION: &str = "position";
pub(super) const ERROR: &str = "error";
const DONE: &str = "done";

pub(super) struct Job {
    pub id: String,
    total: usize,
    progress: watch::Sender<Progress>,
}

#[derive(Default)]
struct Progress {
    state: State,
    /// Each one's kind and JSON.
    events: Vec<(&'static str, Arc<str>)>,
    done: usize,
    bytes: usize,
}

impl Job {
    pub(super) fn new(id: String, total: usize) -> Self {
        Self { id, total, progress: watch::Sender::default() }
    }

    pub(super) fn is_running(&self) -> bool {
        self.progress.borrow().state == State::Running
    }

    pub(super) fn bytes(&self) -> usize {
        self.progress.borrow().bytes
    }

    pub(super) fn publish(&self, kind: &'static str, json: &str) {
        self.while_running(|progress| {
            progress.events.push((kind, json.into()));
            progress.done += usize::from(kind == POSITION);
            progress.bytes += json.len();
        });
    }

    pub(super) fn end(&self, state: State) {
        self.while_running(|progress| {
            progress.state = state;
            progress.events.push((DONE, self.summary(progress).into()));
        });
    }

    fn while_running(&self, change: impl FnOnce(&mut Progress)) {
        self.progress.send_if_modified(|progress| {
            (progress.state == State::Running).then(|| change(progress)).is_some()
        });
    }

    pub(super) async fn ended(&self) {
        let _ =
            self.progress.subscribe().wait_for(|progress| progress.state != State::Running).await;
    }

    /// Waits for an event. There is none after `done`.
    pub(super) async fn event(&self, index: usize) -> Option<(&'static str, Arc<str>)> {
        let mut progress = self.progress.subscribe();
        let known = progress
            .wait_for(|progress| index < progress.events.len() || progress.state != State::Running);
        known.await.ok()?.events.get(index).cloned()
    }

    fn summary(&self, progress: &Progress) -> String {
        json!({"id": self.id, "state": progress.state, "done": progress.done, "total": self.total})
            .to_string()
    }

    /// The summary with the positions and errors so far, which are JSON already.
    pub(super) fn describe(&self) -> String {
        let progress = self.progress.borrow();
        let all = |wanted| {
            progress
                .events
                .iter()
                .filter(|(kind, _)| *kind == wanted)
                .map(|(_, json)| &**json)
                .collect::<Vec<_>>()
                .join(",")
        };
        format!(
            "{},\"positions\":[{}],\"errors\":[{}]}}\n",
            self.summary(&progress).trim_end_matches('}'),
            all(POSITION),
            all(ERROR)
        )
    }
}
