//! `POST /v1/position` and `POST /v1/line`.

use axum::response::Response;

use super::{
    body::{Body, json_response},
    error::ApiError,
    query::Query,
    state::Caller,
};
use crate::{
    analysis::Analysis,
    app::{
        analyse::{Analyse, Analysed},
        task::Task,
    },
    engine::evaluator::Work,
    report::{format::Report, line::AnalysedLine},
};

pub(super) async fn position(caller: Caller, query: Body<Query>) -> Result<Response, ApiError> {
    answer(&caller, &query.0, false).await
}

pub(super) async fn line(caller: Caller, query: Body<Query>) -> Result<Response, ApiError> {
    answer(&caller, &query.0, true).await
}

async fn answer(caller: &Caller, query: &Query, is_line: bool) -> Result<Response, ApiError> {
    let (daemon, control) = (&caller.daemon, caller.control());
    let line = query.line(&control.notes)?;
    let options = query.analysis.options(daemon)?;
    let analyser = daemon.analyser(&options, &control)?;
    let ahead = query.ahead;
    let engines = (&options.engine, &options.human_model);
    let (settings, notes) = (&analyser.settings, control.notes.texts());
    let question = format!(
        "{is_line} {ahead:?} {engines:?} {settings:?} {notes:?} {}",
        line.signature()
    );
    if let Some(answer) = daemon.answers.get(&question) {
        daemon.counters.totals().repeated_answers += 1;
        return Ok(json_response(answer));
    }
    let _ticket = caller.admit()?;
    let task = Analyse {
        analyser: &analyser,
        line: &line,
        is_whole_line: is_line,
        ahead,
    };
    let Analysed {
        mut analyses,
        forecast,
    } = task.run(&control).await?;
    let notes = control.notes.texts();
    let write = |analyses: &[Analysis]| {
        let found = AnalysedLine {
            line: &line,
            analyses,
            is_whole_line: is_line,
            forecast: forecast.as_ref(),
            all_moves: false,
        };
        found.json(&notes)
    };
    let text = write(&analyses);
    let mut searches = 0;
    for analysis in &mut analyses {
        daemon.counters.count_position(analysis.work);
        searches += analysis.work.searches;
        // An answer from memory asks neither an engine nor the cache.
        analysis.work = Work::default();
    }
    let engine = daemon.engines.workbench.engine(&options)?;
    // Most questions are asked once, so an answer is kept only when the cache has had it all.
    if searches == 0 && settings.limit.is_repeatable() && engine.pool.is_repeatable() {
        daemon.answers.keep(question, || write(&analyses));
    }
    Ok(json_response(text))
}
