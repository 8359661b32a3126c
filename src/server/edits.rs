//! The handlers under `/v1/edits`: games and files that the user is changing.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Query, State, rejection::QueryRejection},
    response::Response,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    body::{Body, pgn_response},
    error::ApiError,
    games::{self, Games, WholeGame},
    kept_edits::{GONE, KIND, files, found, save, written},
    query::LineQuery,
    registry::{Id, is_id},
    state::{Caller, Daemon},
};
use crate::{
    app::{
        drafts::{Change, Draft},
        task::{blocking, in_library},
    },
    chess::pgn::{Branches, Game, write_game},
    library::{Library, Work, WorkState, content_id},
    note::Notes,
    text::excerpt,
};

/// What an edit starts from: uploads, or else one game as it would be typed.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Origin {
    #[serde(default)]
    input: Vec<String>,
    name: Option<String>,
    /// Moves to add to that game. Each has its parent's place, counted from the start as 0, its UCI and its comment.
    #[serde(default)]
    steps: Vec<(usize, String, String)>,
    #[serde(flatten)]
    line: LineQuery,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct EditQuery {
    /// The edit is begun from this, if there is none with the id.
    origin: Option<Origin>,
    #[serde(default)]
    changes: Vec<Change>,
    /// The ids of changes to take back.
    #[serde(default)]
    undo: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Saved {
    id: String,
    /// It grows by one with each request that changes it.
    revision: u32,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct EditedGame {
    revision: u32,
    name: String,
    game: WholeGame,
    /// The latest change to this game.
    last: Option<Change>,
    /// The files' games, and the first few of their faults, if they are asked for.
    titles: Vec<String>,
    faults: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Which {
    game: Option<usize>,
    #[serde(default)]
    titles: bool,
}

async fn begin_as(caller: &Caller, id: &str, origin: &Origin) -> Result<(), ApiError> {
    if !(is_id(id) && origin.input.iter().all(|input| is_id(input))) {
        return Err(ApiError::BadRequest(
            "an edit's id, and that of each upload, has 32 hexadecimal digits".to_owned(),
        ));
    }
    let mut draft = Draft::of_files(origin.input.clone());
    let first = match origin.input[..] {
        [] => {
            let mut game = Branches::of(origin.line.game(&Notes::default())?);
            game.add_steps(&origin.steps)?;
            game.into_game()
        }
        _ => {
            games::list(caller, &files(&caller.daemon, &draft).await?, Some(0))
                .await?
                .1
        }
    };
    draft.keep_original(0, &first);
    let work = Work {
        id: id.to_owned(),
        kind: KIND.to_owned(),
        name: origin
            .name
            .as_deref()
            .map_or_else(|| games::name(&first), excerpt),
        state: WorkState::Done,
        request: serde_json::to_value(draft).expect("a draft has only plain keys"),
        ..Work::default()
    };
    Ok(in_library(&caller.daemon.shelf, move |library: &Library| {
        library.add_work(&work)
    })
    .await?)
}

/// The same files or moves give the same edit, with what was changed in them before.
pub(super) async fn begin(
    caller: Caller,
    Body(origin): Body<Origin>,
) -> Result<Json<Saved>, ApiError> {
    let game = write_game(&origin.line.game(&Notes::default())?);
    let id = content_id(
        serde_json::json!([origin.input, game, origin.steps])
            .to_string()
            .as_bytes(),
    );
    change(
        caller,
        Id(id),
        Body(EditQuery {
            origin: Some(origin),
            changes: Vec::new(),
            undo: Vec::new(),
        }),
    )
    .await
}

pub(super) async fn change(
    caller: Caller,
    Id(id): Id,
    Body(query): Body<EditQuery>,
) -> Result<Json<Saved>, ApiError> {
    let daemon = &caller.daemon;
    if let Some(origin) = &query.origin
        && daemon.kept(&id).await?.is_none()
    {
        begin_as(&caller, &id, origin).await?;
    }
    loop {
        let (work, mut draft) = found(daemon, &id).await?;
        let revision = work.revision;
        if query.changes.is_empty() && query.undo.is_empty() {
            return Ok(Json(Saved { id, revision }));
        }
        for place in query.changes.iter().map(|change| change.game) {
            if !draft.has_original(place) {
                let (_, game, _) =
                    games::list(&caller, &files(daemon, &draft).await?, Some(place)).await?;
                draft.keep_original(place, &game);
            }
        }
        let (changes, undo) = (query.changes.clone(), query.undo.clone());
        let draft = blocking(move || draft.change(&changes, &undo).map(|()| draft)).await?;
        if save(daemon, work, &draft).await? {
            return Ok(Json(Saved {
                id,
                revision: revision + 1,
            }));
        }
    }
}

async fn game(caller: &Caller, draft: &Draft, place: usize) -> Result<Game, ApiError> {
    let copy = draft.clone();
    match blocking(move || copy.game(place)).await? {
        Some(game) => Ok(game),
        None => Ok(
            games::list(caller, &files(&caller.daemon, draft).await?, Some(place))
                .await?
                .1,
        ),
    }
}

pub(super) async fn show(
    caller: Caller,
    Id(id): Id,
    which: Result<Query<Which>, QueryRejection>,
) -> Result<Json<EditedGame>, ApiError> {
    let (Query(which), (work, draft)) = (which?, found(&caller.daemon, &id).await?);
    let place = which.game.unwrap_or(0);
    let mut list = Games::default();
    if which.titles && !draft.input.is_empty() {
        list = games::list(&caller, &files(&caller.daemon, &draft).await?, None)
            .await?
            .0;
    }
    Ok(Json(EditedGame {
        revision: work.revision,
        name: work.name,
        // In the order in which changes see it.
        game: (&Branches::of(game(&caller, &draft, place).await?).into_game()).into(),
        last: draft.last_change(place).cloned(),
        titles: list.titles,
        faults: list.faults,
    }))
}

pub(super) async fn pgn(
    State(daemon): State<Arc<Daemon>>,
    caller: Caller,
    Id(id): Id,
    which: Result<Query<Which>, QueryRejection>,
) -> Result<Response, ApiError> {
    let (Query(which), (_, draft)) = (which?, found(&daemon, &id).await?);
    Ok(pgn_response(match which.game {
        Some(place) => write_game(&game(&caller, &draft, place).await?),
        None => written(&daemon, &id).await?.ok_or(GONE)?,
    }))
}
