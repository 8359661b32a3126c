//! `POST /v1/games` and `POST /v1/pgn`: games as trees for a page to show, and as PGN again.

use axum::{
    Json,
    http::header,
    response::{IntoResponse, Response},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shakmaty::Position;

use super::{
    body::Body,
    error::ApiError,
    jobs::result::ResultFormat,
    limits,
    query::LineQuery,
    sources::{self, Texts},
    state::Caller,
};
use crate::{
    app::{
        repertoire,
        sources::{Found, Sources},
    },
    chess::{
        line::Line,
        pgn::{self, Game},
    },
    note::Notes,
    report::{json::Noted, playthrough::Playthrough},
    text::excerpt,
};

/// Either a file, or one game as it would be typed.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GamesQuery {
    input: Option<Texts>,
    /// The game to give whole, as its place in the list from 0. With it, the list is left out.
    index: Option<usize>,
    #[serde(flatten)]
    line: LineQuery,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PgnQuery {
    input: Texts,
    /// Each is a FEN and moves, which are added where a game has that position.
    #[serde(default)]
    add: Vec<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub(super) struct Games {
    titles: Vec<String>,
    /// The first few records that could not be read whole.
    faults: Vec<String>,
    game: Option<WholeGame>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct WholeGame {
    tags: Vec<(String, String)>,
    result: Option<&'static str>,
    chess960: bool,
    #[serde(flatten)]
    playthrough: Playthrough,
}

impl From<&Game> for WholeGame {
    fn from(game: &Game) -> Self {
        Self {
            tags: game.tags.clone(),
            result: game.result,
            chess960: game.start.castles().mode().is_chess960(),
            playthrough: Playthrough::whole(game),
        }
    }
}

fn title(found: &Found) -> String {
    let field = |name| {
        found
            .record
            .field(name)
            .filter(|value| !value.starts_with(['?', '*']))
    };
    let players = field("White").zip(field("Black"));
    let players = players.map(|(white, black)| format!("{white} – {black}"));
    let name = players
        .as_deref()
        .or(field("ChapterName"))
        .or(field("Event"));
    let words = [name, field("Result"), field("Date")].into_iter().flatten();
    format!(
        "{}. {}",
        found.number,
        Vec::from_iter(words.map(excerpt)).join(", ")
    )
}

/// Folds the games until `add` says that it has enough.
async fn read<Sum: Default + Send + 'static>(
    caller: &Caller,
    sources: &Sources,
    add: impl FnMut(&mut Sum, Found) -> bool + Send + 'static,
) -> Result<(Sum, Notes), ApiError> {
    let _ticket = caller.admit()?;
    let (workbench, control) = (&caller.daemon.engines.workbench, caller.control());
    let sum = (sources.fold_while(None, workbench, &control, Sum::default(), add)).await?;
    Ok((sum, control.notes))
}

pub(super) async fn games(
    caller: Caller,
    Body(query): Body<GamesQuery>,
) -> Result<Json<Noted<Games>>, ApiError> {
    if query.input.is_none() {
        let notes = Notes::default();
        let games = Games {
            game: Some((&query.line.game(&notes)?).into()),
            ..Games::default()
        };
        return Ok(Json(Noted::new(games, notes.texts())));
    }
    let sources = sources::files(
        "input",
        query.input,
        &caller.daemon.uploads,
        query.line.notation,
    )?;
    let most = limits::SOURCE_GAMES.get() as usize;
    let add = move |games: &mut Games, found: Found| {
        if games.titles.len() == query.index.unwrap_or(0) {
            games.game = Some((&found.record.game).into());
        }
        games.titles.push(title(&found));
        games.titles.len() <= query.index.unwrap_or(most).min(most)
    };
    let (mut games, notes) = read(&caller, &sources, add).await?;
    let mut faults = notes.faults_listed();
    if games.game.is_none() {
        let cause = faults.into_iter().next();
        return Err(ApiError::BadRequest(
            cause.unwrap_or("the input has no such game".to_owned()),
        ));
    }
    if games.titles.len() > most {
        faults.push(format!("only the first {most} games are listed"));
    }
    games.titles.truncate(query.index.map_or(most, |_| 0));
    Ok(Json(Noted::new(Games { faults, ..games }, notes.texts())))
}

pub(super) async fn pgn(caller: Caller, Body(query): Body<PgnQuery>) -> Result<Response, ApiError> {
    let most = limits::JOB_POSITIONS;
    let sources = sources::files("input", Some(query.input), &caller.daemon.uploads, None)?;
    let _ticket = caller.admit()?;
    let control = caller.control();
    let files = repertoire::files(&sources, &caller.daemon.engines.workbench, &control).await?;
    let mut games = files.into_games();
    if let Some(fault) = control.notes.faults_listed().first() {
        return Err(ApiError::BadRequest(format!(
            "a part of the file would be lost: {fault}"
        )));
    }
    if games.len().max(query.add.len()) > most {
        return Err(ApiError::OverLimit(format!(
            "there are more than the limit of {most} games or additions"
        )));
    }
    let writing = tokio::task::spawn_blocking(move || {
        for addition in &query.add {
            let line = Line::parse(addition)?;
            if !games
                .iter_mut()
                .any(|game| game.graft(line.start(), line.moves()))
            {
                games.push(Game::of(&line));
            }
        }
        Ok::<String, ApiError>(games.iter().map(pgn::write_game).collect())
    });
    let text = (writing.await).map_err(|_| ApiError::Busy("the daemon is stopping"))??;
    Ok((
        [(header::CONTENT_TYPE, ResultFormat::Pgn.media_type())],
        text,
    )
        .into_response())
}
