//! The handlers under `/v1/jobs`.

use std::{convert::Infallible, sync::Arc};

use axum::{
    extract::{Query, State, rejection::QueryRejection},
    http::{HeaderMap, StatusCode, header},
    response::{
        IntoResponse, Response, Sse,
        sse::{Event, KeepAlive},
    },
};
use futures_util::stream;
use serde::Deserialize;

use super::{
    batch,
    job::{self, Job},
    query::JobQuery,
    result::ResultFormat,
    study,
};
use crate::{
    server::{
        body::{Body, json_response},
        error::ApiError,
        registry::Id,
        state::{Caller, Daemon},
    },
    text::excerpt,
};

pub(in crate::server) async fn submit(
    caller: Caller,
    Body(query): Body<JobQuery>,
) -> Result<Response, ApiError> {
    let (job, control) = Job::new(caller.peer.client(true))?;
    let (daemon, started) = (&caller.daemon, Arc::clone(&job));
    match query {
        JobQuery::Batch(query) => batch::start(&caller, started, control, query).await,
        JobQuery::Find(query) => {
            job.set_total(query.plies());
            study::start(daemon, started, control, query)
        }
        JobQuery::Compare(query) => study::start(daemon, started, control, query),
        JobQuery::Prepare(query) => study::start(daemon, started, control, query),
        JobQuery::Audit(query) => study::start(daemon, started, control, query),
        JobQuery::Review(query) => study::start(daemon, started, control, query),
    }?;
    let location = [(header::LOCATION, format!("/v1/jobs/{}", job.id))];
    Ok((
        StatusCode::ACCEPTED,
        location,
        json_response(job.describe()),
    )
        .into_response())
}

pub(in crate::server) async fn show(
    State(daemon): State<Arc<Daemon>>,
    Id(id): Id,
) -> Result<Response, ApiError> {
    Ok(json_response(daemon.jobs.get(&id)?.describe()))
}

pub(in crate::server) async fn cancel(
    State(daemon): State<Arc<Daemon>>,
    Id(id): Id,
) -> Result<Response, ApiError> {
    let job = daemon.jobs.get(&id)?;
    job.end(job::State::Cancelled);
    Ok(json_response(job.describe()))
}

/// Every event from the first, or from after `Last-Event-ID`, up to `done`.
pub(in crate::server) async fn events(
    State(daemon): State<Arc<Daemon>>,
    Id(id): Id,
    headers: HeaderMap,
) -> Result<Response, ApiError> {
    let job = daemon.jobs.get(&id)?;
    let last = headers
        .get("last-event-id")
        .and_then(|last| last.to_str().ok()?.parse::<usize>().ok());
    let first = last.map_or(0, |last| last.saturating_add(1));
    // An EventSource connects again whenever a stream ends, until it gets this status.
    if job.has_ended_before(first) {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    let events = stream::unfold((job, first), |(job, index)| async move {
        let (kind, data) = job.event(index).await?;
        Some((
            Ok::<_, Infallible>(
                Event::default()
                    .event(kind)
                    .id(index.to_string())
                    .data(data.get()),
            ),
            (job, index + 1),
        ))
    });
    Ok(Sse::new(events)
        .keep_alive(KeepAlive::default())
        .into_response())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::server) struct ResultQuery {
    #[serde(default)]
    format: ResultFormat,
}

/// A job that was cancelled gives what it had.
pub(in crate::server) async fn result(
    State(daemon): State<Arc<Daemon>>,
    Id(id): Id,
    query: Result<Query<ResultQuery>, QueryRejection>,
) -> Result<Response, ApiError> {
    let job = daemon.jobs.get(&id)?;
    let query = query.map_err(|refusal| ApiError::BadRequest(excerpt(&refusal.body_text())))?;
    let result = job.result().await.ok_or(ApiError::StillRunning)?;
    result.response(query.format).await
}
