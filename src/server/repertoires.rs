//! Changes to a repertoire, be it a player's or a file that is being edited.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Path, State, rejection::PathRejection},
    response::Response,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    body::{Body, pgn_response},
    error::ApiError,
    kept_edits, players,
    registry::Id,
    state::Daemon,
};
use crate::{
    app::{
        edits::{Wish, line_of},
        players::repertoires,
        task::{Control, blocking, in_library},
    },
    chess::{continuation, fen, side::Side, typed},
    error::Result,
    library::Edit,
    report::lines::numbered,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct WishQuery {
    side: Side,
    fen: String,
    /// An opponent's move and the answer to it, or the player's move in place of those that are there.
    moves: Vec<String>,
    /// The earlier change in that place is only taken back.
    #[serde(default)]
    remove: bool,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Additions {
    /// White's first, and of each side the oldest first.
    additions: Vec<Added>,
}

#[derive(Serialize, JsonSchema)]
struct Added {
    side: Side,
    fen: String,
    moves: Vec<String>,
    /// With their numbers.
    text: String,
}

impl WishQuery {
    fn read(self) -> Result<Wish> {
        Ok(Wish {
            side: self.side,
            line: typed::read(Some(&self.fen), &self.moves.join(" "), false)?,
            takes_back: self.remove,
        })
    }
}

impl Additions {
    fn of(mut edits: impl FnMut(Side) -> Result<Vec<Edit>>) -> Result<Self> {
        let mut additions = Vec::new();
        for side in Side::BOTH {
            for edit in edits(side)? {
                let line = line_of(&edit)?;
                let (start, moves) = (line.start(), line.moves());
                additions.push(Added {
                    side,
                    fen: fen::write(start),
                    moves: continuation::sans(start, moves.iter().copied()),
                    text: numbered(start, moves),
                });
            }
        }
        Ok(Self { additions })
    }
}

pub(super) async fn of_player(
    State(daemon): State<Arc<Daemon>>,
    Id(name): Id,
) -> Result<Json<Additions>, ApiError> {
    let id = players::named(&daemon, &name).await?.id;
    let read = in_library(daemon.library(), move |library| {
        Additions::of(|side| Ok(library.repertoire(id, side)?.unwrap_or_default().edits))
    });
    Ok(Json(read.await?))
}

pub(super) async fn change_players(
    State(daemon): State<Arc<Daemon>>,
    Id(name): Id,
    Body(wish): Body<WishQuery>,
) -> Result<Json<Additions>, ApiError> {
    let (id, wish) = (players::named(&daemon, &name).await?.id, wish.read()?);
    in_library(daemon.library(), move |library| {
        repertoires::edit(library, id, &wish)
    })
    .await?;
    of_player(State(daemon), Id(name)).await
}

pub(super) async fn players_pgn(
    State(daemon): State<Arc<Daemon>>,
    path: Result<Path<(String, Side)>, PathRejection>,
) -> Result<Response, ApiError> {
    let Path((name, side)) = path.map_err(|_| ApiError::NotFound)?;
    let player = players::named(&daemon, &name).await?;
    repertoires::refresh(&player, &daemon.engines.workbench, &Control::default()).await?;
    let pgn = in_library(daemon.library(), move |library| {
        repertoires::written(library, player.id, side)
    })
    .await?;
    pgn.map(pgn_response).ok_or(ApiError::NotFound)
}

pub(super) async fn of_edit(
    State(daemon): State<Arc<Daemon>>,
    Id(id): Id,
) -> Result<Json<Additions>, ApiError> {
    let (_, draft) = kept_edits::found(&daemon, &id).await?;
    Ok(Json(Additions::of(|side| Ok(draft.edits(side).to_vec()))?))
}

pub(super) async fn change_edits(
    State(daemon): State<Arc<Daemon>>,
    Id(id): Id,
    Body(wish): Body<WishQuery>,
) -> Result<Json<Additions>, ApiError> {
    let wish = Arc::new(wish.read()?);
    loop {
        let (work, mut draft) = kept_edits::found(&daemon, &id).await?;
        let (games, wish) = (
            kept_edits::in_files(&daemon, &draft).await?,
            Arc::clone(&wish),
        );
        let draft = blocking(move || draft.grant(&wish, games).map(|()| draft)).await?;
        if kept_edits::save(&daemon, work, &draft).await? {
            return of_edit(State(daemon), Id(id)).await;
        }
    }
}
