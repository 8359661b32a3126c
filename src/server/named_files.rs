//! Requests that may name uploads or edits by their ids. Those are fetched before the request is looked at.

use std::sync::Arc;

use axum::extract::{FromRequest, Request};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{body, error::ApiError, kept_edits, limits, registry::is_id, state::Daemon};

/// The request, and its JSON for whoever wants to keep it.
pub(super) struct WithFiles<T>(pub T, pub Value);

impl<T: DeserializeOwned + Send> FromRequest<Arc<Daemon>> for WithFiles<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, daemon: &Arc<Daemon>) -> Result<Self, ApiError> {
        let bytes = body::receive(request).await?;
        let (query, json) = (body::parse(&bytes)?, body::parse(&bytes)?);
        recall(daemon, &json).await?;
        Ok(Self(query, json))
    }
}

/// A request that the library has kept.
pub(super) async fn restore<T: DeserializeOwned>(
    daemon: &Daemon,
    json: &Value,
) -> Result<T, ApiError> {
    recall(daemon, json).await?;
    body::parse(json.to_string().as_bytes())
}

async fn recall(daemon: &Daemon, request: &Value) -> Result<(), ApiError> {
    let values = request
        .as_object()
        .into_iter()
        .flat_map(|keys| keys.values());
    let texts = values.flat_map(|value| {
        value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice)
            .iter()
            .take(limits::SOURCES)
    });
    for id in Vec::from_iter(texts.filter_map(Value::as_str).filter(|text| is_id(text))) {
        if !daemon.uploads.recall(id, &daemon.shelf).await?
            && let Some(pgn) = kept_edits::written(daemon, id).await?
        {
            daemon.uploads.put(id, pgn.as_bytes())?;
        }
    }
    Ok(())
}
