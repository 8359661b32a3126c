//! What the daemon has done since it started, and `GET /metrics`'s text for Prometheus.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard},
};

use crate::engine::evaluator::Work;

#[derive(Default)]
pub(super) struct Counters(Mutex<Totals>);

#[derive(Default)]
pub(super) struct Totals {
    /// By status.
    pub responses: BTreeMap<u16, u64>,
    pub repeated_answers: u64,
    positions: u64,
    pub work: Work,
}

impl Counters {
    pub(super) fn totals(&self) -> MutexGuard<'_, Totals> {
        self.0.lock().expect("no panic holds this lock")
    }

    pub(super) fn count_position(&self, work: Work) {
        let mut totals = self.totals();
        totals.positions += 1;
        totals.work += work;
    }

    /// With the numbers of requests in hand, running jobs, running engines and busy engines.
    pub(super) fn text(&self, load: [usize; 4]) -> String {
        let totals = self.totals();
        let [requests, jobs, running, busy] = load.map(|count| count as u64);
        let (work, repeated) = (totals.work, totals.repeated_answers);
        let mut text = introduction("responses_total", "HTTP responses, by status.");
        for (status, count) in &totals.responses {
            text += &format!("line_sharpness_responses_total{{status=\"{status}\"}} {count}\n");
        }
        let mut add = |name, value: u64, help| {
            text += &format!(
                "{}line_sharpness_{name} {value}\n",
                introduction(name, help)
            );
        };
        add("repeated_answers_total", repeated, "Answers from memory.");
        add("positions_total", totals.positions, "Positions analysed.");
        add("searches_total", work.searches, "Searches by engines.");
        add("nodes_total", work.nodes, "Nodes of those searches.");
        add("cache_hits_total", work.cache_hits, "Searches saved.");
        add("requests_in_hand", requests, "Requests that wait or run.");
        add("jobs_running", jobs, "Jobs that have not ended.");
        add("engines_running", running, "Engine processes.");
        add("engines_busy", busy, "Engines that are searching.");
        text
    }
}

fn introduction(name: &str, help: &str) -> String {
    let is_counter = name.ends_with("_total");
    let kind = if is_counter { "counter" } else { "gauge" };
    format!("# HELP line_sharpness_{name} {help}\n# TYPE line_sharpness_{name} {kind}\n")
}
