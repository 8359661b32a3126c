//! Reads a job's input, and analyses it as a batch.

use std::{pin::pin, slice, sync::Arc};

use futures_util::{StreamExt, stream};

use super::job::{ERROR, Job, POSITION, State};
use crate::{
    analysis::{
        Analyser, Errand,
        batch::{Plan, Planner, Selection, Shard, Step},
    },
    input::Records,
    report::batch::json_lines,
    server::{App, error::ApiError, limits},
};

const INPUT_NAME: &str = "input";

pub(super) async fn plan(input: String, selection: Selection) -> Result<Vec<Plan>, ApiError> {
    let read = move || {
        let (mut planner, mut plans, mut positions) =
            (Planner::new(selection, Shard::WHOLE), Vec::new(), 0);
        for plan in Records::open(input.as_bytes(), INPUT_NAME)?
            .filter_map(|raw| planner.plan(0, INPUT_NAME, raw))
        {
            positions += plan.spots.len().max(1);
            if positions > limits::JOB_POSITIONS {
                return Err(ApiError::OverLimit(format!(
                    "the input has more than the limit of {} positions",
                    limits::JOB_POSITIONS
                )));
            }
            plans.push(plan);
        }
        if plans.is_empty() {
            Err(ApiError::BadRequest("the input holds no records".to_owned()))
        } else {
            Ok(plans)
        }
    };
    tokio::task::spawn_blocking(read).await.map_err(|_| ApiError::Busy("the daemon is stopping"))?
}

pub(super) async fn run(
    app: Arc<App>,
    job: Arc<Job>,
    analyser: Analyser,
    plans: Vec<Plan>,
    errand: Errand,
) {
    tokio::select! {
        () = job.ended() => {}
        result = analyse(&app, &job, &analyser, plans, &errand) => match result {
            Ok(()) => job.end(State::Done),
            Err(error) => {
                job.publish(ERROR, &error.body().to_string());
                job.end(State::Failed);
            }
        },
    }
    app.jobs.trim();
}

async fn analyse(
    app: &App,
    job: &Job,
    analyser: &Analyser,
    plans: Vec<Plan>,
    errand: &Errand,
) -> Result<(), ApiError> {
    let (mut steps, mut index) =
        (pin!(analyser.analyse_plans(stream::iter(plans).map(Ok), errand)), 0);
    while let Some(step) = steps.next().await {
        match step? {
            Step::Position(plan, report) => {
                let (fields, mut line) =
                    (plan.record.as_ref().map_or(&[][..], |record| &record.fields), Vec::new());
                json_lines(
                    &plan,
                    fields,
                    &plan.spots[index..=index],
                    slice::from_ref(&report),
                    &mut line,
                )
                .expect("reports have only string keys");
                job.publish(POSITION, String::from_utf8_lossy(&line).trim_end());
                app.metrics.count_position(report.work);
                index += 1;
            }
            Step::Record(plan) => {
                if let Err(message) = &plan.record {
                    job.publish(ERROR, &ApiError::BadRequest(message.clone()).body().to_string());
                }
                index = 0;
            }
        }
        if job.bytes() > limits::JOB_BYTES {
            return Err(ApiError::OverLimit(format!(
                "the results have reached the limit of {} MB",
                limits::JOB_BYTES >> 20
            )));
        }
        // Positions from the cache never wait, and must not keep requests waiting either.
        tokio::task::yield_now().await;
    }
    Ok(())
}
