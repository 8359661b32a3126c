//! The handlers under `/v1/drills`.

use std::sync::Arc;

use axum::{
    Extension, Json,
    extract::{Path, State, rejection::PathRejection},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    app::{drill::DrillRequest, seed, task::Control},
    chess::{language::Language, notation, pgn::Game, side::Side},
    report::{choices::Choice, drill, style::plain},
    server::{
        admission::Peer,
        body::Body,
        error::ApiError,
        games::WholeGame,
        query::{self, AnalysisQuery},
        sources::{self, OpponentQuery, SourceQuery, Texts},
        state::Daemon,
    },
    study::drill::{AnswerCounts, Grade, QuestionKind},
};

type Id = Result<Path<String>, PathRejection>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::server) struct DrillQuery {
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
pub(in crate::server) struct Begun {
    id: String,
    notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::server) struct DrillState {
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
pub(in crate::server) struct Answer {
    /// A move, "hint", or "show" to give up.
    #[serde(rename = "move")]
    typed: String,
    /// The id of the question. Without it, the answer is to whichever is open or next.
    question: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::server) struct Reaction {
    text: String,
    /// A hint has none.
    outcome: Option<Grade>,
    /// The move that ended the question, if one did.
    played: Option<Choice>,
}

pub(in crate::server) async fn begin(
    State(daemon): State<Arc<Daemon>>,
    Extension(peer): Extension<Peer>,
    Body(query): Body<DrillQuery>,
) -> Result<Json<Begun>, ApiError> {
    query.analysis.refuse_auto_rating()?;
    let options = query.analysis.options_with_any_rating(&daemon)?;
    let analyser = query::analyser(&daemon, &options)?;
    let request = DrillRequest {
        file: sources::files("input", Some(query.input), &daemon.uploads, query.notation)?,
        side: query.side,
        opponent: query
            .opponent
            .request(&query.filters, &daemon.uploads, query.notation)?,
        progress: daemon.drills.progress.clone(),
        asks_all: query.all,
        seed: seed::or_random(query.seed),
    };
    let _ticket = daemon.admission.admit(peer.client(false))?;
    let control = Control::new(peer.client(false), None);
    let training = request
        .read(&analyser, &options, &daemon.engines.workbench, &control)
        .await?;
    let notes = control.notes.texts();
    let id = daemon.drills.add(training)?;
    Ok(Json(Begun { id, notes }))
}

pub(in crate::server) async fn question(
    State(daemon): State<Arc<Daemon>>,
    Extension(peer): Extension<Peer>,
    id: Id,
) -> Result<Json<DrillState>, ApiError> {
    let training = daemon.drills.get(&id.map_err(|_| ApiError::NotFound)?)?;
    let _ticket = daemon.admission.admit(peer.client(false))?;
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

pub(in crate::server) async fn answer(
    State(daemon): State<Arc<Daemon>>,
    Extension(peer): Extension<Peer>,
    id: Id,
    Body(answer): Body<Answer>,
) -> Result<Json<Reaction>, ApiError> {
    let training = daemon.drills.get(&id.map_err(|_| ApiError::NotFound)?)?;
    let _ticket = daemon.admission.admit(peer.client(false))?;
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
