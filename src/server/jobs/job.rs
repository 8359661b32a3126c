//! One job: its progress, as a list of events that only grows, and in the end its result.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{json, value::RawValue};
use tokio::sync::watch;

use super::{ending::Status, result::JobResult};
use crate::{
    app::task::{Control, Progress},
    engine::evaluator::Client,
    library::WorkState as State,
    note::{Kind, Note},
    report::{
        batch::{Source, Unanalysed},
        json,
        position::PositionReport,
    },
    server::{
        error::{ApiError, Refusal},
        limits,
        registry::Kept,
    },
};

const POSITION: &str = "position";
const PROGRESS: &str = "progress";
const ERROR: &str = "error";
const WARNING: &str = "warning";
const DOWNLOAD: &str = "download";
pub(super) const DONE: &str = "done";
const GAMES_TO_AN_EVENT: u64 = 20;

pub(in crate::server) struct Job {
    pub id: String,
    pub client: Client,
    history: watch::Sender<History>,
}

#[derive(Default)]
struct History {
    state: State,
    is_suspended: bool,
    /// Each one's kind and JSON.
    events: Vec<(&'static str, Arc<RawValue>)>,
    done: usize,
    total: usize,
    bytes: usize,
    downloaded: Option<u64>,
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
    pub(super) fn new(id: String, client: Client) -> (Arc<Self>, Control) {
        let job = Arc::new(Self {
            id,
            client,
            history: watch::Sender::default(),
        });
        let observed = Arc::clone(&job);
        let observer = move |progress| observed.while_running(|history| history.follow(progress));
        (job, Control::new(client, Some(Arc::new(observer))))
    }

    /// One that the library has kept.
    pub(super) fn ended(id: String, state: State, status: &Status, result: JobResult) -> Arc<Self> {
        let (job, _) = Self::new(id, Client::default());
        job.while_running(|history| {
            (history.done, history.total, history.result) =
                (status.done, status.total, Some(result.into()));
            status
                .warnings
                .iter()
                .for_each(|warning| history.add(WARNING, raw(warning)));
            status
                .errors
                .iter()
                .for_each(|error| history.add(ERROR, raw(error)));
        });
        job.end(state);
        job
    }

    /// How it ends, if it does so now.
    pub(super) fn status(&self, failure: Option<&ApiError>) -> (State, Status) {
        let history = self.history.borrow();
        let all =
            |kind| Vec::from_iter(history.all(kind).into_iter().flat_map(serde_json::to_value));
        let mut status = Status {
            done: history.done,
            total: history.total,
            warnings: all(WARNING),
            errors: all(ERROR),
        };
        status.errors.extend(
            failure
                .filter(|_| history.state == State::Running)
                .map(|error| json!(error.body())),
        );
        let state = match (history.state, failure) {
            (State::Running, None) => State::Done,
            (State::Running, Some(_)) => State::Failed,
            (ended, _) => ended,
        };
        (state, status)
    }

    pub(in crate::server) fn is_running(&self) -> bool {
        self.history.borrow().state == State::Running
    }

    /// Stops its work and its events, for the next daemon to go on with.
    pub(in crate::server) fn suspend(&self) {
        self.while_running(|history| history.is_suspended = true);
    }

    pub(super) fn is_suspended(&self) -> bool {
        self.history.borrow().is_suspended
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
    pub(super) fn conclude(
        &self,
        result: Arc<JobResult>,
        bytes: usize,
        failure: Option<&ApiError>,
    ) {
        self.history.send_modify(|history| {
            history.result = Some(result);
            history.bytes += bytes;
        });
        if let Some(error) = failure {
            self.while_running(|history| history.add(ERROR, raw(&error.body())));
        }
        self.end(failure.map_or(State::Done, |_| State::Failed));
    }

    fn while_running(&self, change: impl FnOnce(&mut History)) {
        self.history
            .send_if_modified(|history| history.goes_on().then(|| change(history)).is_some());
    }

    /// Runs the job's task, and tells it to stop if the job is cancelled.
    pub(super) async fn until_cancelled<T>(
        &self,
        task: impl Future<Output = T>,
        control: &Control,
    ) -> T {
        let mut history = self.history.subscribe();
        let stop_when_cancelled = async {
            drop(history.wait_for(|history| !history.goes_on()).await);
            control.stop();
            std::future::pending().await
        };
        tokio::select! {
            output = task => output,
            never = stop_when_cancelled => never,
        }
    }

    /// Whether it has ended, with just so many events. Whoever has had more had them before a restart.
    pub(super) fn has_ended_at(&self, events: usize) -> bool {
        let history = self.history.borrow();
        history.state != State::Running && events == history.events.len()
    }

    /// Waits for an event, and gives it with its number. In place of one that will never come it gives `done`.
    pub(super) async fn event(&self, index: usize) -> Option<(usize, &'static str, Arc<RawValue>)> {
        let mut history = self.history.subscribe();
        let known = history.wait_for(|history| index < history.events.len() || !history.goes_on());
        let history = known.await.ok()?;
        let last = history.events.len().checked_sub(1)?;
        let index = if history.is_suspended {
            index
        } else {
            index.min(last)
        };
        history
            .events
            .get(index)
            .map(|(kind, json)| (index, *kind, Arc::clone(json)))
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
        let all = |kind| history.all(kind);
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
    const GONE: &str = "the job has been deleted, or was one that is not kept: submit it again, and its finished searches come from the cache";

    fn bytes(&self) -> Option<usize> {
        (!self.is_running()).then(|| self.event_bytes())
    }
}

impl History {
    fn goes_on(&self) -> bool {
        self.state == State::Running && !self.is_suspended
    }

    fn all(&self, wanted: &str) -> Vec<&RawValue> {
        let events = self.events.iter().filter(|(kind, _)| *kind == wanted);
        events.map(|(_, json)| &**json).collect()
    }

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
            Progress::Downloading(Some(games))
                if self
                    .downloaded
                    .is_none_or(|told| games.abs_diff(told) >= GAMES_TO_AN_EVENT) =>
            {
                self.downloaded = Some(games);
                self.add(DOWNLOAD, raw(&json!({"games": games})));
            }
            _ => {}
        }
    }

    fn add(&mut self, kind: &'static str, json: Arc<RawValue>) {
        self.bytes += json.get().len();
        self.events.push((kind, json));
    }
}
