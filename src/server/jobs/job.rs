//! One job: its progress, as a list of events that only grows, and in the end its result.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{json, value::RawValue};
use tokio::sync::watch;

use super::result::JobResult;
use crate::{
    app::task::Control,
    engine::evaluator::Client,
    note::{Kind, Naming, Note},
    report::{
        batch::{Source, Unanalysed},
        json,
        position::PositionReport,
    },
    server::error::{ApiError, Refusal},
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum State {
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

pub(super) struct Job {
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
    pub(super) fn new(id: String, client: Client, total: usize) -> Self {
        Self {
            id,
            client,
            history: watch::Sender::new(History {
                total,
                ..History::default()
            }),
        }
    }

    pub(super) fn is_running(&self) -> bool {
        self.history.borrow().state == State::Running
    }

    pub(super) fn bytes(&self) -> usize {
        self.history.borrow().bytes
    }

    pub(super) fn publish_position(&self, row: Arc<RawValue>) {
        self.while_running(|history| {
            history.done += 1;
            history.add(POSITION, row);
        });
    }

    /// A later pass goes over the same plies again, and `done` does not fall back for it.
    pub(super) fn publish_ply(&self, ply: usize) {
        self.while_running(|history| {
            history.done = history.done.max(ply - 1);
            history.add(PROGRESS, raw(&json!({"ply": ply, "plies": history.total})));
        });
    }

    /// For a task that learns its length as it goes. There is an event for about each hundredth.
    pub(super) fn publish_count(&self, done: usize, total: usize) {
        self.while_running(|history| {
            (history.done, history.total) = (done, total);
            if done.is_multiple_of(total.div_ceil(100)) {
                history.add(PROGRESS, raw(&json!({"done": done, "total": total})));
            }
        });
    }

    /// A job that downloads its games learns it only then.
    pub(super) fn set_total(&self, total: usize) {
        self.while_running(|history| history.total = total);
    }

    pub(super) fn publish_warnings(&self, warnings: Vec<String>) {
        for warning in warnings {
            self.while_running(|history| history.add(WARNING, raw(&Naming::Keys.apply(&warning))));
        }
    }

    pub(super) fn publish_note(&self, note: Note) {
        match note.kind {
            Kind::Fault => self.publish_error(&ApiError::BadRequest(note.text)),
            Kind::Warning | Kind::Gap => self.publish_warnings(vec![note.text]),
        }
    }

    pub(super) fn publish_error(&self, error: &ApiError) {
        self.while_running(|history| history.add(ERROR, raw(&error.body())));
    }

    pub(super) fn end(&self, state: State) {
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
        match failure {
            Some(error) => {
                self.publish_error(error);
                self.end(State::Failed);
            }
            None => self.end(State::Done),
        }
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

impl History {
    fn add(&mut self, kind: &'static str, json: Arc<RawValue>) {
        self.bytes += json.get().len();
        self.events.push((kind, json));
    }
}
