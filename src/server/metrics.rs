//! `GET /metrics`, in Prometheus's text format.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard},
};

use axum::{
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
};

use super::App;
use crate::engine::evaluator::Work;

#[derive(Default)]
pub(super) struct Metrics(Mutex<Counters>);

#[derive(Default, Clone)]
struct Counters {
    responses: BTreeMap<u16, u64>,
    repeated_answers: u64,
    positions: u64,
    work: Work,
}

impl Metrics {
    fn counters(&self) -> MutexGuard<'_, Counters> {
        self.0.lock().expect("no panic holds this lock")
    }

    pub(super) fn count_response(&self, status: StatusCode) {
        *self.counters().responses.entry(status.as_u16()).or_default() += 1;
    }

    pub(super) fn count_repeated_answer(&self) {
        self.counters().repeated_answers += 1;
    }

    pub(super) fn count_position(&self, work: Work) {
        let mut counters = self.counters();
        counters.positions += 1;
        counters.work += work;
    }
}

pub(super) async fn metrics(State(app): State<Arc<App>>) -> impl IntoResponse {
    let (counters, [running, busy]) = (app.metrics.counters().clone(), app.engines.load());
    let introduce = |name: &str, help: &str| {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        format!("# HELP line_sharpness_{name} {help}\n# TYPE line_sharpness_{name} {kind}\n")
    };
    let mut text = introduce("responses_total", "HTTP responses, by status.");
    text.extend(counters.responses.iter().map(|(status, count)| {
        format!("line_sharpness_responses_total{{status=\"{status}\"}} {count}\n")
    }));
    for (name, help, value) in [
        ("repeated_answers_total", "Requests answered from memory.", counters.repeated_answers),
        ("positions_total", "Positions analysed.", counters.positions),
        ("searches_total", "Searches that engines ran for them.", counters.work.searches),
        ("nodes_total", "Nodes of those searches.", counters.work.nodes),
        ("cache_hits_total", "Searches that the cache saved.", counters.work.cache_hits),
        ("requests_in_hand", "Analysis requests that wait or run.", app.admission.len() as u64),
        ("jobs_running", "Jobs that have not ended.", app.jobs.running() as u64),
        ("engines_running", "Engine processes.", running as u64),
        ("engines_busy", "Engines that are searching.", busy as u64),
    ] {
        text += &format!("{}line_sharpness_{name} {value}\n", introduce(name, help));
    }
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], text)
}
