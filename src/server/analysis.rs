//! `POST /v1/position` and `POST /v1/line`.

use std::sync::Arc;

use axum::{
    Extension,
    body::Bytes,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};

use super::{App, admission::Peer, error::ApiError, query::Query};
use crate::{
    analysis::{
        Errand,
        reports::{LineReport, PositionReport},
    },
    engine::evaluator::Work,
    report::json,
};

pub(super) async fn position(
    State(app): State<Arc<App>>,
    Extension(peer): Extension<Peer>,
    query: Query,
) -> Result<Response, ApiError> {
    answer(&app, peer, &query, false).await.map(json_response)
}

pub(super) async fn line(
    State(app): State<Arc<App>>,
    Extension(peer): Extension<Peer>,
    query: Query,
) -> Result<Response, ApiError> {
    answer(&app, peer, &query, true).await.map(json_response)
}

pub(super) fn json_response(body: impl Into<Bytes>) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], body.into()).into_response()
}

async fn answer(app: &App, peer: Peer, query: &Query, whole_line: bool) -> Result<Bytes, ApiError> {
    let (line, (engine, analyser)) = (query.line()?, query.analyser(app)?);
    let question = format!("{whole_line} {engine:?} {:?} {}", analyser.settings, line.signature());
    if let Some(answer) = app.answers.get(&question) {
        app.metrics.count_repeated_answer();
        return Ok(answer);
    }
    let errand = Errand { client: peer.client(false), ..Errand::default() };
    let _ticket = app.admission.admit(errand.client)?;
    let mut positions = if whole_line {
        analyser.analyse_line(&line, &errand).await?.positions
    } else {
        vec![analyser.analyse(&line.end(), None, &errand, 0).await?]
    };
    positions.iter().for_each(|report| app.metrics.count_position(report.work));
    let write = |positions: &[PositionReport]| {
        if whole_line {
            json::line(&LineReport::new(positions.to_vec()))
        } else {
            json::line(&positions[0])
        }
    };
    let answer = write(&positions);
    if analyser.is_repeatable() {
        // Next time, all of its searches will have been saved.
        positions.iter_mut().for_each(|report| {
            report.work = Work {
                cache_hits: report.work.searches + report.work.cache_hits,
                ..Work::default()
            }
        });
        app.answers.keep(question, || write(&positions));
    }
    Ok(answer.into())
}
