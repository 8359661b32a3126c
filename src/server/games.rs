//! `POST /v1/games` and `POST /v1/pgn`: games as trees for a page to show, and as PGN again.

use axum::{Json, response::Response};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shakmaty::Position;

use super::{
    body::pgn_response,
    error::ApiError,
    kept_edits::whole,
    limits,
    named_files::WithFiles,
    query::LineQuery,
    sources::{self, Texts},
    state::Caller,
};
use crate::{
    app::sources::{Found, Sources},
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
    pub titles: Vec<String>,
    /// The first few records that could not be read whole.
    pub faults: Vec<String>,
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

/// What a list of work calls it.
pub(super) fn name(game: &Game) -> String {
    let tag = |name| {
        pgn::tag(&game.tags, name).filter(|value| !value.is_empty() && !value.starts_with('?'))
    };
    let players = tag("White")
        .zip(tag("Black"))
        .map(|(white, black)| format!("{white} – {black}"));
    let opening = || {
        game.line()
            .end()
            .opening()
            .map(|opening| opening.name.to_owned())
    };
    excerpt(
        &players
            .or_else(|| tag("Event").map(str::to_owned))
            .or_else(opening)
            .unwrap_or("Analysis".to_owned()),
    )
}

/// The game at a place from 0. Without a place it is the first, and the list has the titles of all.
pub(super) async fn list(
    caller: &Caller,
    sources: &Sources,
    place: Option<usize>,
) -> Result<(Games, Game, Notes), ApiError> {
    let most = limits::SOURCE_GAMES.get() as usize;
    let add = move |(titles, game): &mut (Vec<_>, Option<_>), found: Found| {
        titles.push(title(&found));
        if titles.len() - 1 == place.unwrap_or(0) {
            *game = Some(found.record.with_fields_as_tags());
        }
        titles.len() <= place.unwrap_or(most).min(most)
    };
    let _ticket = caller.admit()?;
    let (workbench, control) = (&caller.daemon.engines.workbench, caller.control());
    let (mut titles, game) = sources
        .fold_while(None, workbench, &control, Default::default(), add)
        .await?;
    let mut faults = control.notes.faults_listed();
    let Some(game) = game else {
        let cause = faults.into_iter().next();
        return Err(ApiError::BadRequest(
            cause.unwrap_or("the input has no such game".to_owned()),
        ));
    };
    if titles.len() > most {
        faults.push(format!("only the first {most} games are listed"));
    }
    titles.truncate(place.map_or(most, |_| 0));
    Ok((
        Games {
            titles,
            faults,
            game: None,
        },
        game,
        control.notes,
    ))
}

pub(super) async fn games(
    caller: Caller,
    WithFiles(query, _): WithFiles<GamesQuery>,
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
    let (games, game, notes) = list(&caller, &sources, query.index).await?;
    Ok(Json(Noted::new(
        Games {
            game: Some((&game).into()),
            ..games
        },
        notes.texts(),
    )))
}

pub(super) async fn pgn(
    caller: Caller,
    WithFiles(query, _): WithFiles<PgnQuery>,
) -> Result<Response, ApiError> {
    let most = limits::JOB_POSITIONS;
    let sources = sources::files("input", Some(query.input), &caller.daemon.uploads, None)?;
    let _ticket = caller.admit()?;
    let mut games = whole(&caller.daemon, &sources, &caller.control()).await?;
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
    Ok(pgn_response(text))
}
