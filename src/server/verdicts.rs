//! `POST /v1/verdicts`: a game's verdicts, one to a line, for as long as the caller listens.

use std::convert::Infallible;

use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use futures_util::stream;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;

use super::{
    body::Body,
    error::{ApiError, Refusal},
    limits,
    query::AnalysisQuery,
    state::Caller,
};
use crate::{
    app::{
        Options,
        analyse::Analyse,
        board::JudgeMoves,
        looks::{Agenda, GameStep, Known, Turn},
        task::{Control, Task},
    },
    report::{
        json,
        verdict::{Outlook, VerdictReport},
    },
    study::forecast::FORECAST,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct VerdictsQuery {
    steps: Vec<GameStep>,
    #[serde(default)]
    chess960: bool,
    /// The step that is on the board.
    #[serde(default)]
    current: usize,
    /// Every step is judged, behind other requests, and not only that one and its move.
    #[serde(default)]
    whole: bool,
    /// The forecast from the current step comes last.
    #[serde(default)]
    forecast: bool,
    #[serde(flatten)]
    analysis: AnalysisQuery,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum News {
    Verdict {
        step: usize,
        known: Known,
        verdict: Box<VerdictReport>,
        warnings: Vec<String>,
    },
    Forecast {
        step: usize,
        forecast: Option<Outlook>,
    },
    /// Nothing follows either of these.
    End {
        done: bool,
    },
    Failure(Refusal),
}

pub(super) async fn verdicts(
    caller: Caller,
    Body(query): Body<VerdictsQuery>,
) -> Result<Response, ApiError> {
    let VerdictsQuery {
        steps,
        chess960,
        current,
        whole,
        forecast,
        analysis,
    } = query;
    if steps.len() > limits::JOB_POSITIONS {
        return Err(ApiError::OverLimit(format!(
            "there are more than the limit of {} steps",
            limits::JOB_POSITIONS
        )));
    }
    analysis.refuse_auto_rating()?;
    let mut options = analysis.options_with_any_rating(&caller.daemon)?;
    let rating = caller
        .daemon
        .engines
        .workbench
        .with_defaults(&options)?
        .given_rating();
    options = options.with_rating(Some(rating.unwrap_or_default()));
    let agenda = Agenda::new(steps, chess960, current, whole)?;
    drop(caller.admit()?);
    let (sender, mut receiver) = mpsc::channel(1);
    tokio::spawn(async move {
        let work = judge(
            &caller,
            &options,
            agenda,
            whole,
            forecast.then_some(current),
            &sender,
        );
        tokio::select! {
            () = sender.closed() => {}
            ended = work => {
                let failure = ended.err().map(|error| News::Failure(error.body()));
                let _ = sender.send(failure.unwrap_or(News::End { done: true })).await;
            }
        }
    });
    let lines = stream::poll_fn(move |context| {
        receiver
            .poll_recv(context)
            .map(|news| news.map(|news| Ok::<_, Infallible>(json::line(&news))))
    });
    Ok((
        [(header::CONTENT_TYPE, "application/x-ndjson")],
        axum::body::Body::from_stream(lines),
    )
        .into_response())
}

async fn judge(
    caller: &Caller,
    options: &Options,
    mut agenda: Agenda,
    is_background: bool,
    forecast_from: Option<usize>,
    listener: &mpsc::Sender<News>,
) -> Result<(), ApiError> {
    let daemon = &caller.daemon;
    let _ticket = caller.admit()?;
    let control = Control::new(caller.peer.client(is_background), None);
    let analyser = daemon.analyser(options, &control)?;
    for turn in &mut agenda {
        let Turn {
            step,
            known,
            line,
            played,
        } = turn?;
        let analyser = &daemon.analyser(
            &known.look.options(options, analyser.settings.limit),
            &control,
        )?;
        let analysis = JudgeMoves {
            analyser,
            state: &line.end(),
            played: &played,
        }
        .run(&control)
        .await?;
        daemon.counters.count_position(analysis.work);
        let verdict = VerdictReport::new(&analysis, None, &played).into();
        drop(
            listener
                .send(News::Verdict {
                    step,
                    known,
                    verdict,
                    warnings: control.notes.texts(),
                })
                .await,
        );
    }
    if let Some(step) = forecast_from {
        let line = agenda.line_to(step)?;
        let task = Analyse {
            analyser: &analyser,
            line: &line,
            is_whole_line: false,
            ahead: Some(FORECAST.usual_plies),
        };
        let found = task
            .run(&Control::new(caller.peer.client(true), None))
            .await?;
        let forecast = found
            .forecast
            .filter(|_| line.end().choices() > 0)
            .map(|forecast| Outlook::new(&line, &forecast));
        drop(listener.send(News::Forecast { step, forecast }).await);
    }
    Ok(())
}
