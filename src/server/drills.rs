//! The handlers under `/v1/drills`.

use axum::Json;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    body::Body,
    error::ApiError,
    games::WholeGame,
    query::AnalysisQuery,
    registry::{self, Id},
    sources::{self, OpponentQuery, SourceQuery, Texts},
    state::Caller,
};
use crate::{
    app::{drill::DrillRequest, seed},
    chess::{language::Language, notation, pgn::Game, side::Side},
    report::{choices::Choice, drill, style::plain},
    study::drill::{AnswerCounts, Grade, QuestionKind},
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct DrillQuery {
    /// Homework or a repertoire.
    input: Texts,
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
    /// A move, "hint", or "show" to give up.
    #[serde(rename = "move")]
    typed: String,
    /// The id of the question. Without it, the answer is to whichever is open or next.
    question: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Reaction {
    text: String,
    /// A hint has none.
    outcome: Option<Grade>,
    /// The move that ended the question, if one did.
    played: Option<Choice>,
}

pub(super) async fn begin(
    caller: Caller,
    Body(query): Body<DrillQuery>,
) -> Result<Json<Begun>, ApiError> {
    let (daemon, control) = (&caller.daemon, caller.control());
    query.analysis.refuse_auto_rating()?;
    let options = query.analysis.options_with_any_rating(daemon)?;
    let analyser = daemon.analyser(&options, &control)?;
    let request = DrillRequest {
        file: sources::files("input", Some(query.input), &daemon.uploads, query.notation)?,
        side: query.side,
        opponent: query
            .opponent
            .request(&query.filters, &daemon.uploads, query.notation)?,
        progress: daemon.progress.clone(),
        asks_all: query.all,
        seed: seed::or_random(query.seed),
    };
    let _ticket = caller.admit()?;
    let training = request
        .read(&analyser, &options, &daemon.engines.workbench, &control)
        .await?;
    let notes = control.notes.texts();
    let id = registry::new_id()?;
    daemon.drills.add(&id, tokio::sync::Mutex::new(training));
    Ok(Json(Begun { id, notes }))
}

pub(super) async fn question(caller: Caller, Id(id): Id) -> Result<Json<DrillState>, ApiError> {
    let training = caller.daemon.drills.get(&id)?;
    let _ticket = caller.admit()?;
    let mut training = training.lock().await;
    let question = training.question().await?;
    let summary = training.summary();
    Ok(Json(DrillState {
        standing: drill::summary(&summary),
        tally: summary.answers,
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
    let training = caller.daemon.drills.get(&id)?;
    let _ticket = caller.admit()?;
    let mut training = training.lock().await;
    let open = training.open_question().map(|question| question.number);
    if answer.question.is_some_and(|named| Some(named) != open) {
        return Err(ApiError::QuestionClosed);
    }
    let question =
        (training.question().await?).ok_or(ApiError::BadRequest("nothing is due".to_owned()))?;
    let played = match answer.typed.as_str() {
        "hint" => {
            return Ok(Json(Reaction {
                text: drill::hint(training.hint()?),
                outcome: None,
                played: None,
            }));
        }
        "show" => None,
        typed => Some(notation::read_answer(question.line.end_position(), typed)?),
    };
    let feedback = training.answer(played).await?;
    Ok(Json(Reaction {
        text: plain(&drill::feedback(&feedback)),
        outcome: Some(feedback.grade),
        played: (feedback.grade.ends_the_question())
            .then(|| Choice::new(&feedback.position, feedback.played)),
    }))
}
