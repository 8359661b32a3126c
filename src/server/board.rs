//! What a board asks while it is played on: the legal moves, a verdict in words, and a person's reply.

use axum::Json;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shakmaty::{Move, Position};

use super::{
    body::Body,
    error::ApiError,
    query::{AnalysisQuery, LineQuery, Query},
    state::Caller,
};
use crate::{
    app::{
        board::{JudgeMoves, Reply},
        opponent::OpponentRequest,
        seed,
        task::{Control, Task},
    },
    chess::{notation, state::GameState},
    note::Notes,
    report::{
        choices::{Choice, Choices},
        json::Noted,
        verdict::VerdictReport,
    },
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct MoveQuery {
    /// A move in the position after the line, as a person would type it.
    #[serde(rename = "move")]
    named: Option<String>,
    /// For a verdict: the other moves that a game plays there, which the same analysis judges.
    #[serde(default)]
    others: Vec<String>,
    /// It waits for requests that are not, as a job does.
    #[serde(default)]
    background: bool,
    #[serde(flatten)]
    line: LineQuery,
    #[serde(flatten)]
    analysis: AnalysisQuery,
}

impl MoveQuery {
    fn read(&self, notes: &Notes) -> Result<(GameState, Option<Move>), ApiError> {
        self.analysis.refuse_auto_rating()?;
        let state = self.line.read(notes)?.end();
        let named = (self.named.as_deref())
            .map(|typed| notation::read_typed_move(state.position(), typed))
            .transpose()?;
        Ok((state, named))
    }
}

/// A verdict's own `notes` are about the position.
#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub(super) struct Warned<Report> {
    #[serde(flatten)]
    report: Report,
    warnings: Vec<String>,
}

pub(super) async fn moves(Body(query): Body<MoveQuery>) -> Result<Json<Choices>, ApiError> {
    let (state, named) = query.read(&Notes::default())?;
    Ok(Json(Choices::new(&state, named)))
}

pub(super) async fn verdict(
    caller: Caller,
    Body(query): Body<MoveQuery>,
) -> Result<Json<Warned<VerdictReport>>, ApiError> {
    let daemon = &caller.daemon;
    let control = Control::new(caller.peer.client(query.background), None);
    let (state, played) = query.read(&control.notes)?;
    let mut others = Vec::new();
    for typed in &query.others {
        let other = notation::read_typed_move(state.position(), typed)?;
        if played != Some(other) && !others.contains(&other) {
            others.push(other);
        }
    }
    let task = JudgeMoves {
        analyser: &daemon.analyser(&query.analysis.options(daemon)?, &control)?,
        state: &state,
        played: &[played.as_slice(), &others].concat(),
    };
    let _ticket = caller.admit()?;
    let analysis = task.run(&control).await?;
    daemon.counters.count_position(analysis.work);
    Ok(Json(Warned {
        report: VerdictReport::new(&analysis, played, &others),
        warnings: control.notes.texts(),
    }))
}

pub(super) async fn reply(
    caller: Caller,
    Body(query): Body<Query>,
) -> Result<Json<Noted<Choice>>, ApiError> {
    let (daemon, control) = (&caller.daemon, caller.control());
    let state = query.line(&control.notes)?.end();
    let options = query.analysis.options_with_any_rating(daemon)?;
    let (anyone, workbench) = (OpponentRequest::default(), &daemon.engines.workbench);
    let ours = (!state.position().turn()).into();
    let task = Reply {
        analyser: &daemon.analyser(&options, &control)?,
        state: &state,
        opponent: anyone.read(ours, &options, workbench, &control).await?,
        seed: seed::or_random(None),
    };
    let _ticket = caller.admit()?;
    let chosen = Choice::new(state.position(), task.run(&control).await?);
    Ok(Json(Noted::new(chosen, control.notes.texts())))
}
