//! The handlers under `/v1/work`: all that the daemon has kept.

use std::sync::Arc;

use axum::{Json, extract::State};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    body::Body,
    error::ApiError,
    registry::{Id, is_id},
    state::Daemon,
};
use crate::{
    app::task::in_library,
    library::{Library, MadeBy, Work, WorkState},
    text::printable,
};

const LONGEST_NAME: usize = 200;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "KeptWork")]
pub(super) struct Listed {
    id: String,
    /// A job's task, "drill" or "edit".
    kind: String,
    name: String,
    /// In seconds since 1970.
    changed: i64,
    state: WorkState,
    made_by: Option<MadeBy>,
    /// What a job or a drill was asked. A list leaves it out.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    request: Value,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct WorkList {
    /// The latest first.
    work: Vec<Listed>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Renaming {
    name: String,
}

impl From<Work> for Listed {
    fn from(work: Work) -> Self {
        let Work {
            id,
            kind,
            name,
            changed,
            state,
            made_by,
            request,
            ..
        } = work;
        let request = if kind == super::kept_edits::KIND {
            Value::Null
        } else {
            request
        };
        Self {
            id,
            kind,
            name,
            changed,
            state,
            made_by,
            request,
        }
    }
}

impl Daemon {
    pub(super) async fn kept(&self, id: &str) -> Result<Option<Work>, ApiError> {
        let id = id.to_owned();
        Ok(in_library(&self.shelf, move |library| library.work(&id)).await?)
    }
}

pub(super) async fn list(State(daemon): State<Arc<Daemon>>) -> Result<Json<WorkList>, ApiError> {
    let all = in_library(&daemon.shelf, Library::all_work).await?;
    Ok(Json(WorkList {
        work: all.into_iter().map(Listed::from).collect(),
    }))
}

pub(super) async fn show(
    State(daemon): State<Arc<Daemon>>,
    Id(id): Id,
) -> Result<Json<Listed>, ApiError> {
    let missing = if is_id(&id) {
        ApiError::Gone("this has been deleted")
    } else {
        ApiError::NotFound
    };
    Ok(Json(daemon.kept(&id).await?.ok_or(missing)?.into()))
}

pub(super) async fn rename(
    State(daemon): State<Arc<Daemon>>,
    Id(id): Id,
    Body(Renaming { name }): Body<Renaming>,
) -> Result<Json<Listed>, ApiError> {
    let (name, renamed) = (printable(name.trim()), id.clone());
    if !(1..=LONGEST_NAME).contains(&name.chars().count()) {
        return Err(ApiError::BadRequest(format!(
            "a name has from 1 to {LONGEST_NAME} characters"
        )));
    }
    in_library(&daemon.shelf, move |library| {
        library.rename_work(&renamed, &name)
    })
    .await?;
    show(State(daemon), Id(id)).await
}

/// A job that is running is cancelled. A drill's progress stays.
pub(super) async fn delete(
    State(daemon): State<Arc<Daemon>>,
    Id(id): Id,
) -> Result<Json<Listed>, ApiError> {
    let (deleted, wanted) = (
        show(State(Arc::clone(&daemon)), Id(id.clone())).await?,
        id.clone(),
    );
    in_library(&daemon.shelf, move |library| library.delete_work(&wanted)).await?;
    if let Some(job) = daemon.jobs.remove(&id) {
        job.end(WorkState::Cancelled);
    }
    daemon.drills.remove(&id);
    daemon.uploads.forget(&id);
    Ok(deleted)
}
