//! The handlers under `/v1/drills`.

use std::sync::Arc;

use axum::Json;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

use super::{
    body::Body,
    error::ApiError,
    games::WholeGame,
    named_files::{self, WithFiles},
    query::AnalysisQuery,
    registry::{self, Id},
    sources::{self, OpponentQuery, SourceQuery, Texts},
    state::Caller,
};
use crate::{
    app::{
        drill::{DrillRequest, Training},
        seed,
        task::{Control, in_library},
    },
    chess::{language::Language, notation, pgn::Game, side::Side},
    library::{Work, WorkState},
    report::{choices::Choice, drill, style::plain},
    study::drill::{AnswerCounts, Grade, QuestionKind},
    text::excerpt,
};

pub(super) const KIND: &str = "drill";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct DrillQuery {
    /// Homework or a repertoire. Without it, what a player of the library has due.
    input: Option<Texts>,
    player: Option<String>,
    /// How many new cards the day may have.
    new: Option<u16>,
    /// Cards that were dropped are brought back.
    #[serde(default)]
    undrop: bool,
    side: Option<Side>,
    #[serde(default)]
    all: bool,
    seed: Option<u64>,
    notation: Option<Language>,
    #[serde(flatten)]
    opponent: OpponentQuery,
    #[serde(flatten)]
    filters: SourceQuery,
    #[serde(flatten)]
    analysis: AnalysisQuery,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Begun {
    id: String,
    notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct DrillState {
    standing: String,
    tally: AnswerCounts,
    /// So many are still to be asked.
    due: usize,
    /// There is none when nothing is due.
    question: Option<OpenQuestion>,
}

#[derive(Serialize, JsonSchema)]
struct OpenQuestion {
    /// An answer names it, so that it cannot be taken for an answer to the next.
    id: usize,
    kind: QuestionKind,
    title: String,
    task: String,
    /// The moves that lead to the position.
    game: WholeGame,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Answer {
    /// A move, "hint", "show" to give up, or "drop" never to be asked it again.
    #[serde(rename = "move")]
    typed: String,
    /// The id of the question. Without it, the answer is to whichever is open or next.
    question: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Reaction {
    text: String,
    /// A hint and a drop have none.
    outcome: Option<Grade>,
    /// The move that ended the question, if one did.
    played: Option<Choice>,
    tally: AnswerCounts,
}

async fn set_up(
    caller: &Caller,
    query: DrillQuery,
    control: &Control,
) -> Result<Training, ApiError> {
    let daemon = &caller.daemon;
    query.analysis.refuse_auto_rating()?;
    let options = query.analysis.options_with_any_rating(daemon)?;
    let analyser = daemon.analyser(&options, control)?;
    let request = DrillRequest {
        file: sources::files("input", query.input, &daemon.uploads, query.notation)?,
        player: query.player,
        side: query.side,
        opponent: query
            .opponent
            .request(&query.filters, &daemon.uploads, query.notation)?,
        progress: daemon.progress.clone(),
        asks_all: query.all,
        new_cards: query.new.map(usize::from),
        undrops: query.undrop,
        seed: seed::or_random(query.seed),
    };
    let _ticket = caller.admit()?;
    Ok(request
        .read(&analyser, &options, &daemon.engines.workbench, control)
        .await?)
}

pub(super) async fn begin(
    caller: Caller,
    WithFiles(mut query, mut request): WithFiles<DrillQuery>,
) -> Result<Json<Begun>, ApiError> {
    let (daemon, control, id) = (&caller.daemon, caller.control(), registry::new_id()?);
    // After a restart it is to be the same drill, and to bring no cards back again.
    request["seed"] = (*query.seed.insert(seed::or_random(query.seed))).into();
    request["undrop"] = false.into();
    let name = match (&query.input, &query.player) {
        (None, Some(player)) => format!("{}'s daily drill", excerpt(player)),
        _ => "Drill".to_owned(),
    };
    let training = set_up(&caller, query, &control).await?;
    let work = Work {
        id: id.clone(),
        kind: KIND.to_owned(),
        name,
        request,
        ..Work::default()
    };
    in_library(&daemon.shelf, move |library| library.add_work(&work)).await?;
    daemon.drills.add(&id, Mutex::new(training));
    Ok(Json(Begun {
        id,
        notes: control.notes.texts(),
    }))
}

/// From memory, or else from the library.
async fn find(caller: &Caller, id: &str) -> Result<Arc<Mutex<Training>>, ApiError> {
    let daemon = &caller.daemon;
    if let Ok(training) = daemon.drills.get(id) {
        return Ok(training);
    }
    let _turn = daemon.restoring.lock().await;
    if daemon.drills.get(id).is_err()
        && let Some(work) = daemon.kept(id).await?.filter(|work| work.kind == KIND)
    {
        let mut training = set_up(
            caller,
            named_files::restore(daemon, &work.request).await?,
            &caller.control(),
        )
        .await?;
        training
            .resume(serde_json::from_value(work.status).unwrap_or_default())
            .await?;
        daemon.drills.add(id, Mutex::new(training));
    }
    daemon.drills.get(id)
}

/// Notes in the library how far the drill has come.
async fn keep_place(caller: &Caller, id: &str, training: &Training) -> Result<(), ApiError> {
    let status =
        serde_json::to_value(training.bookmark()).expect("a bookmark has only string keys");
    let is_over = training.open_question().is_none() && training.summary().due == 0;
    if let Some(work) = caller
        .daemon
        .kept(id)
        .await?
        .filter(|work| work.status != status)
    {
        let work = Work {
            status,
            state: if is_over {
                WorkState::Done
            } else {
                WorkState::Running
            },
            ..work
        };
        in_library(&caller.daemon.shelf, move |library| {
            library.save_work(&work, &[])
        })
        .await?;
    }
    Ok(())
}

pub(super) async fn question(caller: Caller, Id(id): Id) -> Result<Json<DrillState>, ApiError> {
    let training = find(&caller, &id).await?;
    let _ticket = caller.admit()?;
    let mut training = training.lock().await;
    let question = training.question().await?;
    keep_place(&caller, &id, &training).await?;
    let summary = training.summary();
    Ok(Json(DrillState {
        standing: drill::summary(&summary),
        tally: summary.answers,
        due: summary.due,
        question: question.map(|question| OpenQuestion {
            id: question.number,
            kind: question.kind,
            task: drill::task(&question),
            game: (&Game::of(&question.line)).into(),
            title: question.title,
        }),
    }))
}

pub(super) async fn answer(
    caller: Caller,
    Id(id): Id,
    Body(answer): Body<Answer>,
) -> Result<Json<Reaction>, ApiError> {
    let training = find(&caller, &id).await?;
    let _ticket = caller.admit()?;
    let mut training = training.lock().await;
    let open = training.open_question().map(|question| question.number);
    if answer.question.is_some_and(|named| Some(named) != open) {
        return Err(ApiError::QuestionClosed);
    }
    let question =
        (training.question().await?).ok_or(ApiError::BadRequest("nothing is due".to_owned()))?;
    let (text, outcome, played) = match answer.typed.as_str() {
        "hint" => (drill::hint(training.hint()?), None, None),
        "drop" if training.drop_question().await? => {
            ("This will not be asked again.".to_owned(), None, None)
        }
        "drop" => {
            return Err(ApiError::BadRequest(
                "this daemon keeps the progress in a file, which cannot hold that".to_owned(),
            ));
        }
        typed => {
            let played = (typed != "show")
                .then(|| notation::read_answer(question.line.end_position(), typed));
            let feedback = training.answer(played.transpose()?).await?;
            let played = feedback
                .grade
                .ends_the_question()
                .then(|| Choice::new(&feedback.position, feedback.played));
            (
                plain(&drill::feedback(&feedback)),
                Some(feedback.grade),
                played,
            )
        }
    };
    keep_place(&caller, &id, &training).await?;
    Ok(Json(Reaction {
        text,
        outcome,
        played,
        tally: training.summary().answers,
    }))
}
