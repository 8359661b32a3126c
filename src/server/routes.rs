//! Every route, in one table from which both the router and its description are made.

use std::sync::{Arc, LazyLock};

use axum::{
    Json, Router,
    body::Body,
    extract::{self, State, rejection::QueryRejection},
    http::header,
    middleware,
    response::IntoResponse,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    analysis,
    board::{self, MoveQuery, Warned},
    body::{PGN, json_response},
    drills::{self, Answer, Begun, DrillQuery, DrillState, Reaction},
    edits::{self, EditQuery, EditedGame, Origin, Saved},
    engines::EngineList,
    error::ApiError,
    games::{self, Games, GamesQuery, PgnQuery},
    guard, install,
    jobs::{
        job::Description,
        query::JobQuery,
        result::{Document, ResultFormat},
        routes as jobs,
    },
    openapi::{self, Route},
    page,
    parse::{self, Parsed},
    players::{self, ImportQuery, Names, PlayerQuery},
    query::Query,
    repertoires::{self, Additions, WishQuery},
    state::{Caller, Daemon},
    uploads::Upload,
    verdicts::{self, VerdictsQuery},
    work::{self, Listed, Renaming, WorkList},
};
use crate::chess::openings;
use crate::report::{
    choices::{Choice, Choices},
    format::Report,
    json::Noted,
    line::{LineReport, PositionAndForecast},
    openings::OpeningList,
    player::PlayerReport,
    verdict::VerdictReport,
};

#[derive(Serialize, JsonSchema)]
struct Health {
    status: &'static str,
}

fn analysis() -> Vec<Route> {
    vec![
        Route::new("get", "/", page::index)
            .summary("The page")
            .gives_media(&["text/html"]),
        Route::new("get", "/assets/{name}", page::asset)
            .summary("A style or a picture of the page")
            .gives_media(&["*/*"]),
        Route::new("get", "/web/{folder}/{name}", page::script)
            .summary("A script of the page")
            .gives_media(&["text/javascript"]),
        Route::new("get", "/healthz", async || Json(Health { status: "ok" }))
            .summary("Whether the daemon answers")
            .gives::<Health>(),
        Route::new("get", "/metrics", metrics)
            .summary("Prometheus figures")
            .gives_media(&["text/plain"]),
        Route::new("get", "/openapi.json", description)
            .summary("This description")
            .gives_media(&["application/json"]),
        Route::new("get", "/v1/engines", install::list)
            .summary("The engines that a request may name")
            .gives::<EngineList>(),
        Route::new("post", "/v1/engines/install", install::install)
            .summary("Install Stockfish if it is missing, for a caller on the same machine")
            .gives::<EngineList>(),
        Route::new("post", "/v1/parse", parse::parse)
            .summary("A line's positions and their legal moves, without an engine")
            .takes::<Query>()
            .gives::<Parsed>(),
        Route::new("post", "/v1/position", analysis::position)
            .summary("Analyse the position after the moves")
            .takes::<Query>()
            .gives::<Noted<PositionAndForecast>>(),
        Route::new("post", "/v1/line", analysis::line)
            .summary("Analyse every position of the line")
            .takes::<Query>()
            .gives::<Noted<LineReport>>(),
        Route::new("post", "/v1/moves", board::moves)
            .summary("The legal moves after a line, with the squares that each changes")
            .takes::<MoveQuery>()
            .gives::<Choices>(),
        Route::new("post", "/v1/verdict", board::verdict)
            .summary("The position after a line, and a move in it, in words")
            .takes::<MoveQuery>()
            .gives::<Warned<VerdictReport>>(),
        Route::new("post", "/v1/verdicts", verdicts::verdicts)
            .summary("A game's verdicts, one to a line, the quick and the near ones first")
            .takes::<VerdictsQuery>()
            .gives::<verdicts::News>()
            .gives_media(&["application/x-ndjson"]),
        Route::new("get", "/v1/openings", openings)
            .summary("The openings that have these words in their name")
            .parameter::<String>("words")
            .gives_media(&["application/json"]),
        Route::new("post", "/v1/reply", board::reply)
            .summary("A move that a person of the rating might play after a line")
            .takes::<Query>()
            .gives::<Noted<Choice>>(),
        Route::new("post", "/v1/uploads", upload)
            .summary("Keep a file, which may be compressed, for other requests to name")
            .takes_a_file()
            .gives::<Upload>(),
        Route::new("post", "/v1/games", games::games)
            .summary("List a file's games, and give one as a tree")
            .takes::<GamesQuery>()
            .gives::<Noted<Games>>(),
        Route::new("post", "/v1/pgn", games::pgn)
            .summary("Write games as standard PGN, with any moves added")
            .takes::<PgnQuery>()
            .gives_media(&[PGN]),
        Route::new("post", "/v1/drills", drills::begin)
            .summary("Begin a drill")
            .takes::<DrillQuery>()
            .gives::<Begun>(),
        Route::new("get", "/v1/drills/{id}", drills::question)
            .summary("A drill's open question")
            .gives::<DrillState>(),
        Route::new("post", "/v1/drills/{id}", drills::answer)
            .summary("Answer it")
            .takes::<Answer>()
            .gives::<Reaction>(),
        Route::new("post", "/v1/jobs", jobs::submit)
            .summary("Start a task")
            .takes::<JobQuery>()
            .status(202)
            .gives::<Description>(),
        Route::new("get", "/v1/jobs/{id}", jobs::show)
            .summary("A job and its results so far")
            .gives::<Description>(),
        Route::new("delete", "/v1/jobs/{id}", jobs::cancel)
            .summary("Cancel a job")
            .gives::<Description>(),
        Route::new("get", "/v1/jobs/{id}/events", jobs::events)
            .summary("Follow a job as position, progress, download, warning, error and done events")
            .gives_media(&["text/event-stream"])
            .or_nothing("The job has ended, and Last-Event-ID was its last event"),
        Route::new("get", "/v1/jobs/{id}/result", jobs::result)
            .summary("What the job's command would write")
            .parameter::<ResultFormat>("format")
            .gives::<Document>()
            .gives_media(&ResultFormat::EVERY.map(|format| format.media_type(true))[..5]),
    ]
}

fn library() -> Vec<Route> {
    vec![
        Route::new("get", "/v1/players", players::list)
            .summary("The players' names")
            .gives::<Names>(),
        Route::new("post", "/v1/players", players::add)
            .summary("Add a player, or change what is given of one")
            .takes::<PlayerQuery>()
            .gives::<Noted<PlayerReport>>(),
        Route::new("get", "/v1/players/{name}", players::show)
            .summary("Where a player stands")
            .parameter::<ResultFormat>("format")
            .gives::<Noted<PlayerReport>>(),
        Route::new("delete", "/v1/players/{name}", players::remove)
            .summary("Remove a player with all that is theirs")
            .gives::<Names>(),
        Route::new("get", "/v1/players/{name}/export", players::export)
            .summary("A player as one portable file")
            .gives_media(&["application/octet-stream"]),
        Route::new("post", "/v1/imports", players::import)
            .summary("Restore or merge the player of such a file")
            .takes::<ImportQuery>()
            .gives::<Names>(),
        Route::new(
            "get",
            "/v1/players/{name}/repertoires/{side}",
            repertoires::players_pgn,
        )
        .summary("A player's repertoire, with what was added to it")
        .gives_media(&[PGN]),
        Route::new(
            "get",
            "/v1/players/{name}/additions",
            repertoires::of_player,
        )
        .summary("What was added to a player's repertoires")
        .gives::<Additions>(),
        Route::new(
            "post",
            "/v1/players/{name}/additions",
            repertoires::change_players,
        )
        .summary("Answer a gap, replace a move, or take that back")
        .takes::<WishQuery>()
        .gives::<Additions>(),
        Route::new("post", "/v1/edits", edits::begin)
            .summary("Begin to edit a game or files")
            .takes::<Origin>()
            .gives::<Saved>(),
        Route::new("get", "/v1/edits/{id}", edits::show)
            .summary("One of its games, as it now is")
            .parameter::<usize>("game")
            .parameter::<bool>("titles")
            .gives::<EditedGame>(),
        Route::new("post", "/v1/edits/{id}", edits::change)
            .summary("Change its games, or take changes back")
            .takes::<EditQuery>()
            .gives::<Saved>(),
        Route::new("get", "/v1/edits/{id}/pgn", edits::pgn)
            .summary("All its games or one, as they now are")
            .parameter::<usize>("game")
            .gives_media(&[PGN]),
        Route::new("get", "/v1/edits/{id}/additions", repertoires::of_edit)
            .summary("What was added to it as a repertoire")
            .gives::<Additions>(),
        Route::new(
            "post",
            "/v1/edits/{id}/additions",
            repertoires::change_edits,
        )
        .summary("Answer a gap in it, replace a move, or take that back")
        .takes::<WishQuery>()
        .gives::<Additions>(),
        Route::new("get", "/v1/work", work::list)
            .summary("The jobs, drills and edits that are kept")
            .gives::<WorkList>(),
        Route::new("get", "/v1/work/{id}", work::show)
            .summary("One of them, with what it was asked")
            .gives::<Listed>(),
        Route::new("post", "/v1/work/{id}", work::rename)
            .summary("Rename it")
            .takes::<Renaming>()
            .gives::<Listed>(),
        Route::new("delete", "/v1/work/{id}", work::delete)
            .summary("Delete it")
            .gives::<Listed>(),
    ]
}

fn table() -> Vec<Route> {
    analysis().into_iter().chain(library()).collect()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Words {
    #[serde(default)]
    words: String,
}

async fn openings(
    query: Result<extract::Query<Words>, QueryRejection>,
) -> Result<axum::response::Response, ApiError> {
    Ok(json_response(
        OpeningList(openings::search(&query?.words)).json(&[]),
    ))
}

pub(super) fn router(daemon: Arc<Daemon>) -> Router {
    let add = |router: Router<_>, route: Route| router.route(route.path, route.handler);
    (table().into_iter().fold(Router::new(), add))
        .fallback(async || ApiError::NotFound)
        .method_not_allowed_fallback(async || ApiError::MethodNotAllowed)
        .layer(middleware::from_fn_with_state(
            Arc::clone(&daemon),
            guard::guard,
        ))
        .with_state(daemon)
}

async fn description() -> axum::response::Response {
    static TEXT: LazyLock<String> = LazyLock::new(|| format!("{:#}\n", openapi::describe(table())));
    json_response(TEXT.as_str())
}

async fn upload(caller: Caller, body: Body) -> Result<Json<Upload>, ApiError> {
    let _ticket = caller.admit()?;
    Ok(Json(
        caller
            .daemon
            .uploads
            .receive(body, &caller.daemon.shelf)
            .await?,
    ))
}

async fn metrics(State(daemon): State<Arc<Daemon>>) -> impl IntoResponse {
    let [running, busy] = daemon.engines.workbench.load();
    let (requests, jobs) = (daemon.admission.len(), daemon.running_jobs().count());
    let text = daemon.counters.text([requests, jobs, running, busy]);
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], text)
}
