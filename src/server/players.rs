//! The handlers under `/v1/players`. No request can name a file of the daemon's machine.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Query, State, rejection::QueryRejection},
    http::header,
    response::{IntoResponse, Response},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    error::ApiError,
    jobs::result::{ResultFormat, ResultQuery, written},
    named_files::WithFiles,
    registry::Id,
    sources::{SourceQuery, Texts},
    state::{Caller, Daemon},
};
use crate::{
    app::{
        players::{self, Detail, PlayerChange, repertoires},
        task::{Control, in_library},
    },
    chess::{language::Language, side::BySide},
    error::Error,
    human::scale::TypedRating,
    library::{Library, Member},
    report::format::WithNotes,
};

/// What is left out stays as it is.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PlayerQuery {
    /// Without it, the player is the one who is in nearly every one of `games`.
    #[serde(default)]
    name: String,
    rename: Option<String>,
    /// They take the place of the player's sources, unless `keep_games` is true.
    games: Option<Texts>,
    #[serde(default)]
    keep_games: bool,
    #[serde(default, rename = "as")]
    names: Vec<String>,
    rating: Option<TypedRating>,
    /// A repertoire's text, or an upload's id.
    white: Option<String>,
    black: Option<String>,
    #[serde(default)]
    clear: Vec<Detail>,
    notation: Option<Language>,
    /// Without `last` and `since`, which belong to an update.
    #[serde(flatten)]
    reading: SourceQuery,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ImportQuery {
    /// The id of an uploaded export.
    input: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Names {
    /// In the order in which they were added.
    players: Vec<String>,
}

pub(super) async fn named(daemon: &Daemon, name: &str) -> Result<Member, ApiError> {
    let all = in_library(daemon.library(), Library::players).await?;
    all.into_iter()
        .find(|one| one.is_called(name))
        .ok_or(ApiError::NotFound)
}

pub(super) async fn list(State(daemon): State<Arc<Daemon>>) -> Result<Json<Names>, ApiError> {
    let all = in_library(daemon.library(), Library::players).await?;
    Ok(Json(Names {
        players: all.into_iter().map(|one| one.name).collect(),
    }))
}

async fn standing(
    daemon: &Daemon,
    player: Member,
    format: ResultFormat,
    control: &Control,
) -> Result<Response, ApiError> {
    repertoires::refresh(&player, &daemon.engines.workbench, control).await?;
    let notes = control.notes.texts();
    let write = move |library: &Library| {
        Ok(written(
            &WithNotes::new(players::overview(library, player, None)?, notes),
            format,
        ))
    };
    let text = in_library(daemon.library(), write).await?;
    Ok(format.response(text.ok_or_else(|| format.missing())?.into_bytes(), false))
}

pub(super) async fn show(
    caller: Caller,
    Id(name): Id,
    query: Result<Query<ResultQuery>, QueryRejection>,
) -> Result<Response, ApiError> {
    let _ticket = caller.admit()?;
    standing(
        &caller.daemon,
        named(&caller.daemon, &name).await?,
        query?.format,
        &caller.control(),
    )
    .await
}

pub(super) async fn add(
    caller: Caller,
    WithFiles(query, _): WithFiles<PlayerQuery>,
) -> Result<Response, ApiError> {
    let (daemon, control) = (&caller.daemon, caller.control());
    let games = query
        .games
        .map(|games| games.sources("games", &daemon.uploads))
        .transpose()?;
    let sources = query
        .reading
        .sources(games.unwrap_or_default(), query.notation)?;
    if sources.filters.last.is_some() || sources.filters.since.is_some() {
        return Err(ApiError::BadRequest(
            "last and since belong to an update".to_owned(),
        ));
    }
    let repertoire = |name, text: Option<String>| {
        text.map(|text| daemon.uploads.source(name, text))
            .transpose()
    };
    let change = PlayerChange {
        name: query.name,
        new_name: query.rename,
        games: sources.list,
        keeps_sources: query.keep_games,
        names: query.names,
        rating: query.rating.map(|typed| typed.0),
        speeds: sources.filters.speeds,
        assumptions: sources.assumptions,
        repertoires: BySide {
            white: repertoire("white", query.white)?,
            black: repertoire("black", query.black)?,
        },
        cleared: query.clear,
    };
    let _ticket = caller.admit()?;
    let player = change.apply(&daemon.engines.workbench, &control).await?;
    standing(daemon, player, ResultFormat::Json, &control).await
}

pub(super) async fn remove(
    State(daemon): State<Arc<Daemon>>,
    Id(name): Id,
) -> Result<Json<Names>, ApiError> {
    let id = named(&daemon, &name).await?.id;
    in_library(daemon.library(), move |library| library.remove_player(id)).await?;
    list(State(daemon)).await
}

pub(super) async fn export(caller: Caller, Id(name): Id) -> Result<Response, ApiError> {
    let (_ticket, player) = (caller.admit()?, named(&caller.daemon, &name).await?);
    let write = move |library: &Library| {
        let file = library.export(&player, &std::env::temp_dir())?;
        std::fs::read(file.path())
            .map_err(|cause| Error::Io(format!("cannot read the export: {cause}")))
    };
    Ok((
        [(header::CONTENT_TYPE, "application/octet-stream")],
        in_library(caller.daemon.library(), write).await?,
    )
        .into_response())
}

/// Gives those whom it has restored or merged.
pub(super) async fn import(
    caller: Caller,
    WithFiles(query, _): WithFiles<ImportQuery>,
) -> Result<Json<Names>, ApiError> {
    let (_ticket, file) = (caller.admit()?, caller.daemon.uploads.file(&query.input)?);
    let merged = in_library(caller.daemon.library(), move |library| {
        library.import(file.path(), "the file", false)
    })
    .await?;
    Ok(Json(Names {
        players: merged.into_iter().map(|(name, _)| name).collect(),
    }))
}
