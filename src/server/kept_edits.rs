//! The edits in the library, and the games that they are made of.

use super::{
    error::ApiError,
    limits,
    registry::is_id,
    sources::{self, Texts},
    state::Daemon,
};
use crate::{
    app::{
        drafts::Draft,
        repertoire,
        sources::Sources,
        task::{Control, blocking, in_library},
    },
    chess::pgn::Game,
    error::Error,
    library::Work,
};

pub(super) const KIND: &str = "edit";
pub(super) const GONE: ApiError =
    ApiError::Gone("this game or file has been deleted from the library");

pub(super) async fn load(daemon: &Daemon, id: &str) -> Result<Option<(Work, Draft)>, ApiError> {
    let Some(mut work) = daemon.kept(id).await?.filter(|work| work.kind == KIND) else {
        return Ok(None);
    };
    let draft = serde_json::from_value(work.request.take())
        .map_err(|_| Error::Io("a kept edit is damaged".to_owned()))?;
    Ok(Some((work, draft)))
}

pub(super) async fn found(daemon: &Daemon, id: &str) -> Result<(Work, Draft), ApiError> {
    load(daemon, id)
        .await?
        .ok_or(if is_id(id) { GONE } else { ApiError::NotFound })
}

pub(super) async fn files(daemon: &Daemon, draft: &Draft) -> Result<Sources, ApiError> {
    for id in draft.input.iter().take(limits::SOURCES) {
        daemon.uploads.recall(id, &daemon.shelf).await?;
    }
    sources::files(
        "the file",
        Some(Texts::Several(draft.input.clone())),
        &daemon.uploads,
        None,
    )
}

/// As they came.
pub(super) async fn in_files(daemon: &Daemon, draft: &Draft) -> Result<Vec<Game>, ApiError> {
    whole(daemon, &files(daemon, draft).await?, &Control::default()).await
}

/// All its games as PGN. `None` if there is no such edit.
pub(super) async fn written(daemon: &Daemon, id: &str) -> Result<Option<String>, ApiError> {
    let Some((_, draft)) = load(daemon, id).await? else {
        return Ok(None);
    };
    let games = in_files(daemon, &draft).await?;
    Ok(Some(blocking(move || draft.written(games)).await?))
}

/// Says false if another request has saved it since it was loaded.
pub(super) async fn save(daemon: &Daemon, mut work: Work, draft: &Draft) -> Result<bool, ApiError> {
    let id = work.id.clone();
    work.request = serde_json::to_value(draft).expect("a draft has only plain keys");
    let is_saved = in_library(&daemon.shelf, move |library| library.save_work(&work, &[])).await?;
    daemon.uploads.forget(&id);
    Ok(is_saved)
}

/// Every game, to be written again.
pub(super) async fn whole(
    daemon: &Daemon,
    sources: &Sources,
    control: &Control,
) -> Result<Vec<Game>, ApiError> {
    let files = repertoire::files(sources, &daemon.engines.workbench, control).await?;
    match control.notes.faults_listed().first() {
        Some(fault) => Err(ApiError::BadRequest(format!(
            "a part of the file would be lost: {fault}"
        ))),
        None => Ok(files.into_games()),
    }
}
