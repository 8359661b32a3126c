//! `POST /v1/position` and `POST /v1/line`.

use std::sync::Arc;

use axum::{Extension, body::Bytes, extract::State, response::Response};
use serde::Serialize;

use super::{
    admission::Peer,
    body::{Body, json_response},
    error::ApiError,
    query::{self, Query},
    state::Daemon,
};
use crate::{
    app::{
        analyse::{AnalyseLine, AnalysePosition},
        task::{Control, Task},
    },
    engine::evaluator::Work,
    report::{json, line::LineReport, position::PositionReport},
};

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Position(Box<PositionReport>),
    Line(LineReport),
}

impl Answer {
    fn positions(&mut self) -> &mut [PositionReport] {
        match self {
            Self::Position(report) => std::slice::from_mut(report),
            Self::Line(report) => &mut report.positions,
        }
    }

    /// As the memo gives it, which asks neither an engine nor the cache.
    fn without_work(mut self) -> Self {
        for report in self.positions() {
            report.work = Work::default();
        }
        if let Self::Line(report) = &mut self {
            report.work = Work::default();
        }
        self
    }
}

pub(super) async fn position(
    State(daemon): State<Arc<Daemon>>,
    Extension(peer): Extension<Peer>,
    Body(query): Body<Query>,
) -> Result<Response, ApiError> {
    answer(&daemon, peer, &query, false)
        .await
        .map(json_response)
}

pub(super) async fn line(
    State(daemon): State<Arc<Daemon>>,
    Extension(peer): Extension<Peer>,
    Body(query): Body<Query>,
) -> Result<Response, ApiError> {
    answer(&daemon, peer, &query, true).await.map(json_response)
}

async fn answer(
    daemon: &Daemon,
    peer: Peer,
    query: &Query,
    whole_line: bool,
) -> Result<Bytes, ApiError> {
    let line = query.line()?;
    let options = query.analysis.options(daemon)?;
    let analyser = query::analyser(daemon, &options)?;
    let question = format!(
        "{whole_line} {:?} {:?} {:?} {}",
        options.engine,
        options.human_model,
        analyser.settings,
        line.signature()
    );
    if let Some(answer) = daemon.answers.get(&question) {
        daemon.counters.count_repeated_answer();
        return Ok(answer);
    }
    let _ticket = daemon.admission.admit(peer.client(false))?;
    let control = Control::new(peer.client(false), None);
    let mut answer = if whole_line {
        let analyses = AnalyseLine(&analyser, &line).run(&control).await?;
        Answer::Line(LineReport::new(&line, &analyses))
    } else {
        let analysis = AnalysePosition(&analyser, &line).run(&control).await?;
        Answer::Position(PositionReport::new(&analysis, None).into())
    };
    let mut searches = 0;
    for report in answer.positions() {
        daemon.counters.count_position(report.work);
        searches += report.work.searches;
    }
    let text = json::line(&answer);
    let engine = daemon.engines.workbench.engine(&options)?;
    // Most questions are asked once, so an answer is kept only when the cache has had it all.
    if searches == 0 && analyser.settings.limit.is_repeatable() && engine.pool.is_repeatable() {
        daemon
            .answers
            .keep(question, || json::line(&answer.without_work()));
    }
    Ok(text.into())
}
