//! One job: its progress, as a list of events that only grows, and in the end its result.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{json, value::RawValue};
use tokio::sync::watch;

use super::result::JobResult;
use crate::{
    app::task::{Control, Progress},
    engine::evaluator::Client,
    note::{Kind, Note},
    report::{
        batch::{Source, Unanalysed},
        json,
        position::PositionReport,
    },
    server::{
        error::{ApiError, Refusal},
        limits,
        registry::{self, Kept},
    },
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(in crate::server) enum State {
    #[default]
    Running,
    Done,
    Failed,
    Cancelled,
}

const POSITION: &str = "position";
const PROGRESS: &str = "progress";
const ERROR: &str = "error";
const WARNING: &str = "warning";
const DONE: &str = "done";

pub(in crate::server) struct Job {
    pub id: String,
    pub client: Client,
    history: watch::Sender<History>,
}

#[derive(Default)]
struct History {
    state: State,
    /// Each one's kind and JSON.
    events: Vec<(&'static str, Arc<RawValue>)>,
    done: usize,
    total: usize,
    bytes: usize,
    /// A job that is cancelled has it a moment later.
    result: Option<Arc<JobResult>>,
}

#[derive(Serialize, JsonSchema)]
struct Summary<'a> {
    id: &'a str,
    state: State,
    /// These count positions, and in find plies.
    done: usize,
    total: usize,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Job")]
pub(in crate::server) struct Description<'a> {
    #[serde(flatten)]
    summary: Summary<'a>,
    /// A batch's, so far.
    #[schemars(with = "Vec<Row>")]
    positions: Vec<&'a RawValue>,
    #[schemars(with = "Vec<Refusal>")]
    errors: Vec<&'a RawValue>,
    /// About what was read, but perhaps not as it was meant.
    #[schemars(with = "Vec<String>")]
    warnings: Vec<&'a RawValue>,
}

#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "it only describes rows, which are kept as JSON")]
enum Row {
    Analysed {
        source: Source<'static>,
        #[schemars(flatten)]
        report: Box<PositionReport>,
    },
    DryRun {
        source: Source<'static>,
        #[schemars(flatten)]
        position: Unanalysed,
    },
}

fn raw(value: &impl Serialize) -> Arc<RawValue> {
    serde_json::value::to_raw_value(value)
        .expect("events have only string keys")
        .into()
}

impl Job {
    /// A job that the daemon has yet to accept, and the control whose progress becomes its events.
    pub(super) fn new(client: Client) -> Result<(Arc<Self>, Control), ApiError> {
        let job = Arc::new(Self {
            id: registry::new_id()?,
            client,
            history: watch::Sender::default(),
        });
        let observed = Arc::clone(&job);
        let observer = move |progress| observed.while_running(|history| history.follow(progress));
        Ok((job, Control::new(client, Some(Arc::new(observer)))))
    }

    pub(in crate::server) fn is_running(&self) -> bool {
        self.history.borrow().state == State::Running
    }

    pub(super) fn event_bytes(&self) -> usize {
        self.history.borrow().bytes
    }

    pub(super) fn publish_position(&self, row: Arc<RawValue>) {
        self.while_running(|history| {
            history.done += 1;
            history.add(POSITION, row);
        });
    }

    pub(super) fn set_total(&self, total: usize) {
        self.while_running(|history| history.total = total);
    }

    pub(in crate::server) fn end(&self, state: State) {
        self.while_running(|history| {
            history.state = state;
            if state == State::Done {
                history.done = history.total;
            }
            history.add(DONE, raw(&self.summary(history)));
        });
    }

    /// Ends the job, unless it was cancelled. `bytes` is what the result takes beyond the events.
    pub(super) fn conclude(&self, result: JobResult, bytes: usize, failure: Option<&ApiError>) {
        self.history.send_modify(|history| {
            history.result = Some(Arc::new(result));
            history.bytes += bytes;
        });
        if let Some(error) = failure {
            self.while_running(|history| history.add(ERROR, raw(&error.body())));
        }
        self.end(failure.map_or(State::Done, |_| State::Failed));
    }

    pub(super) fn fail(&self, error: &ApiError) {
        self.conclude(JobResult::Failed(error.clone()), 0, Some(error));
    }

    fn while_running(&self, change: impl FnOnce(&mut History)) {
        self.history.send_if_modified(|history| {
            (history.state == State::Running)
                .then(|| change(history))
                .is_some()
        });
    }

    /// Runs the job's task, and tells it to stop if the job is cancelled.
    pub(super) async fn until_cancelled<T>(
        &self,
        task: impl Future<Output = T>,
        control: &Control,
    ) -> T {
        let mut history = self.history.subscribe();
        let stop_when_cancelled = async {
            drop(
                history
                    .wait_for(|history| history.state != State::Running)
                    .await,
            );
            control.stop();
            std::future::pending().await
        };
        tokio::select! {
            output = task => output,
            never = stop_when_cancelled => never,
        }
    }

    /// Whether there is no event from this one on, and never will be.
    pub(super) fn has_ended_before(&self, index: usize) -> bool {
        let history = self.history.borrow();
        history.state != State::Running && index >= history.events.len()
    }

    /// Waits for an event. There is none after `done`.
    pub(super) async fn event(&self, index: usize) -> Option<(&'static str, Arc<RawValue>)> {
        let mut history = self.history.subscribe();
        let known = history
            .wait_for(|history| index < history.events.len() || history.state != State::Running);
        known.await.ok()?.events.get(index).cloned()
    }

    /// `None` while it runs.
    pub(super) async fn result(&self) -> Option<Arc<JobResult>> {
        let mut history = self.history.subscribe();
        let known =
            history.wait_for(|history| history.state == State::Running || history.result.is_some());
        known.await.ok()?.result.clone()
    }

    fn summary(&self, history: &History) -> Summary<'_> {
        Summary {
            id: &self.id,
            state: history.state,
            done: history.done,
            total: history.total,
        }
    }

    pub(super) fn describe(&self) -> String {
        let history = self.history.borrow();
        let all = |wanted| {
            let events = history.events.iter().filter(|(kind, _)| *kind == wanted);
            events.map(|(_, json)| &**json).collect()
        };
        json::line(&Description {
            summary: self.summary(&history),
            positions: all(POSITION),
            errors: all(ERROR),
            warnings: all(WARNING),
        })
    }
}

impl Kept for Job {
    const MOST: usize = limits::KEPT_JOBS;
    const MOST_BYTES: usize = limits::KEPT_JOB_BYTES;
    const GONE: &str = "the job is gone, with a restart or to make room: submit it again, and its finished searches come from the cache";

    fn bytes(&self) -> Option<usize> {
        (!self.is_running()).then(|| self.event_bytes())
    }
}

impl History {
    fn follow(&mut self, progress: Progress) {
        match progress {
            Progress::Ply { ply, of } => {
                // A later pass goes over the same plies again, and `done` does not fall back for it.
                (self.done, self.total) = (self.done.max(ply - 1), of);
                self.add(PROGRESS, raw(&json!({"ply": ply, "plies": of})));
            }
            Progress::Reached { done, of } => {
                (self.done, self.total) = (done as usize, of as usize);
                // There is an event for about each hundredth.
                if done.is_multiple_of(of.div_ceil(100)) {
                    self.add(PROGRESS, raw(&json!({"done": done, "total": of})));
                }
            }
            Progress::Note(Note {
                kind: Kind::Fault,
                text,
            }) => {
                self.add(ERROR, raw(&ApiError::BadRequest(text).body()));
            }
            Progress::Note(note) => self.add(WARNING, raw(&note.text)),
            _ => {}
        }
    }

    fn add(&mut self, kind: &'static str, json: Arc<RawValue>) {
        self.bytes += json.get().len();
        self.events.push((kind, json));
    }
}
