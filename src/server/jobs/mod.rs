//! Long work: the routes under `/v1/jobs`.

mod job;
mod registry;
mod run;

use std::{convert::Infallible, sync::Arc};

use axum::{
    Extension,
    extract::{Path, State, rejection::PathRejection},
    http::{HeaderMap, StatusCode, header},
    response::{
        IntoResponse, Response, Sse,
        sse::{Event, KeepAlive},
    },
};
use futures_util::stream;

use self::job::Job;
pub(super) use self::registry::Jobs;
use super::{App, admission::Peer, analysis::json_response, error::ApiError, query::Query};
use crate::analysis::{Errand, batch::Selection};

type Id = Result<Path<String>, PathRejection>;

fn find(app: &App, id: Id) -> Result<Arc<Job>, ApiError> {
    app.jobs.get(&id.map_err(|_| ApiError::NotFound)?)
}

pub(super) async fn submit(
    State(app): State<Arc<App>>,
    Extension(peer): Extension<Peer>,
    mut query: Query,
) -> Result<Response, ApiError> {
    let input = query.input.take().filter(|_| !query.has_line());
    let input = input.ok_or_else(|| {
        ApiError::BadRequest(
            "a job takes input, any text that batch reads, in place of fen and moves".to_owned(),
        )
    })?;
    let (_, analyser) = query.analyser(&app)?;
    let selection = Selection {
        chess960: query.chess960,
        auto_rating: query.auto_rating(&app)?,
        ..Selection::default()
    };
    // Reading it is work too, so it waits in the same queue.
    let ticket = app.admission.admit(peer.client(false))?;
    let plans = run::plan(input, selection).await?;
    drop(ticket);
    let job = app.jobs.add(plans.iter().map(|plan| plan.spots.len()).sum())?;
    tokio::spawn(run::run(
        Arc::clone(&app),
        Arc::clone(&job),
        analyser,
        plans,
        Errand { client: peer.client(true), ..Errand::default() },
    ));
    Ok((
        StatusCode::ACCEPTED,
        [(header::LOCATION, format!("/v1/jobs/{}", job.id))],
        json_response(job.describe()),
    )
        .into_response())
}

pub(super) async fn show(State(app): State<Arc<App>>, id: Id) -> Result<Response, ApiError> {
    Ok(json_response(find(&app, id)?.describe()))
}

pub(super) async fn cancel(State(app): State<Arc<App>>, id: Id) -> Result<Response, ApiError> {
    let job = find(&app, id)?;
    job.end(job::State::Cancelled);
    Ok(json_response(job.describe()))
}

/// Every event from the first, or from after `Last-Event-ID`, up to `done`.
pub(super) async fn events(
    State(app): State<Arc<App>>,
    id: Id,
    headers: HeaderMap,
) -> Result<Response, ApiError> {
    let job = find(&app, id)?;
    let last =
        headers.get("last-event-id").and_then(|last| last.to_str().ok()?.parse::<usize>().ok());
    let events = stream::unfold(
        (job, last.map_or(0, |last| last.saturating_add(1))),
        |(job, index)| async move {
            let (kind, data) = job.event(index).await?;
            Some((
                Ok::<_, Infallible>(
                    Event::default().event(kind).id(index.to_string()).data(&*data),
                ),
                (job, index + 1),
            ))
        },
    );
    Ok(Sse::new(events).keep_alive(KeepAlive::default()).into_response())
}
