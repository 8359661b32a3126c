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

use super::{job::DONE, keeping, query::JobQuery, result::ResultQuery};
use crate::{
    library::{Work, WorkState},
    server::{
        body::json_response,
        error::ApiError,
        named_files::WithFiles,
        registry::{self, Id},
        state::{Caller, Daemon},
    },
};

pub(in crate::server) async fn submit(
    caller: Caller,
    WithFiles(query, request): WithFiles<JobQuery>,
) -> Result<Response, ApiError> {
    let work = Work {
        id: registry::new_id()?,
        request,
        ..Work::default()
    };
    let job = keeping::begin(&caller.daemon, work, query, caller.peer.client(true)).await?;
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
    Ok(json_response(keeping::find(&daemon, &id).await?.describe()))
}

pub(in crate::server) async fn cancel(
    State(daemon): State<Arc<Daemon>>,
    Id(id): Id,
) -> Result<Response, ApiError> {
    let job = keeping::find(&daemon, &id).await?;
    job.end(WorkState::Cancelled);
    Ok(json_response(job.describe()))
}

/// Every event from the first, or from after `Last-Event-ID`, up to `done`.
pub(in crate::server) async fn events(
    State(daemon): State<Arc<Daemon>>,
    Id(id): Id,
    headers: HeaderMap,
) -> Result<Response, ApiError> {
    let job = keeping::find(&daemon, &id).await?;
    let last = headers
        .get("last-event-id")
        .and_then(|last| last.to_str().ok()?.parse::<usize>().ok());
    let heard = last.map_or(0, |last| last.saturating_add(1));
    // An EventSource connects again whenever a stream ends, until it gets this status.
    if job.has_ended_at(heard) {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    let events = stream::unfold((job, Some(heard)), |(job, next)| async move {
        let (index, kind, data) = job.event(next?).await?;
        let event = Event::default()
            .event(kind)
            .id(index.to_string())
            .data(data.get());
        Some((
            Ok::<_, Infallible>(event),
            (job, (kind != DONE).then_some(index + 1)),
        ))
    });
    Ok(Sse::new(events)
        .keep_alive(KeepAlive::default())
        .into_response())
}

/// A job that was cancelled gives what it had.
pub(in crate::server) async fn result(
    State(daemon): State<Arc<Daemon>>,
    Id(id): Id,
    query: Result<Query<ResultQuery>, QueryRejection>,
) -> Result<Response, ApiError> {
    let job = keeping::find(&daemon, &id).await?;
    let query = query?;
    let result = job.result().await.ok_or(ApiError::StillRunning)?;
    result.response(query.format).await
}
