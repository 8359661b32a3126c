//! A batch as a job.

use std::{
    num::NonZeroU32,
    sync::{Arc, Mutex},
};

use futures_util::{StreamExt, stream};

use super::{
    ending::{self, Started},
    job::Job,
    query::BatchQuery,
    result::JobResult,
};
use crate::{
    analysis::{Analyser, Analysis, settings::DEFAULT_TIME_CONTROL},
    app::{
        batch::{Batch, Ending, Recording, Sink},
        sources::{Opened, Purpose, Source, Sources},
        task::{Control, Task},
    },
    engine::evaluator::Client,
    server::{error::ApiError, limits, state::Daemon},
    study::batch::{Plan, PlanOptions, Planner, Shard},
};

const INPUT_NAME: &str = "input";
/// About what a planned position takes in memory, and a byte of input once it is read.
const POSITION_BYTES: usize = 600;
const INPUT_GROWTH: usize = 4;
/// One more than a job can hold, so that it is seen to be too many.
const MOST_DOWNLOADS: NonZeroU32 = NonZeroU32::new(limits::JOB_POSITIONS as u32 + 1).unwrap();

pub(super) async fn start(
    daemon: &Arc<Daemon>,
    job: Arc<Job>,
    control: Control,
    query: BatchQuery,
) -> Result<Started, ApiError> {
    let daemon = Arc::clone(daemon);
    let options = query.analysis.options(&daemon)?;
    let analyser = Some(daemon.analyser(&options, &control)?).filter(|_| !query.dry_run);
    let time_control = options.time_control.unwrap_or(DEFAULT_TIME_CONTROL);
    let plan_options = PlanOptions {
        r#final: query.only_final,
        mainline: query.mainline,
        side: query.side,
        player: query.player,
        from_ply: query.from_ply,
        to_ply: query.to_ply,
        chess960: query.chess960,
        auto_rating: query.analysis.has_auto_rating().then_some(time_control),
        is_clock_given: options.time_control.is_some(),
    }
    .checked()?;
    let shard = query.shard.map_or(Ok(Shard::WHOLE), |shard| shard.parse());
    let shard = shard.map_err(|advice| ApiError::BadRequest(format!("for a shard, {advice}")))?;

    let planner = Planner::new(plan_options, shard);
    let source = daemon.uploads.source(INPUT_NAME, query.input)?;
    let is_download = matches!(source, Source::Account(_));
    let mut sources = query.games.sources(vec![source], query.notation)?;

    // A download can take minutes, so it is part of the job. Text is read before the job is accepted.
    let input = if is_download {
        let last = sources.filters.last.get_or_insert(MOST_DOWNLOADS);
        *last = MOST_DOWNLOADS.min(*last);
        Input::Unread(sources, planner)
    } else {
        // Reading it is work too, so it waits in the same queue.
        let _ticket = daemon.admission.admit(Client {
            background: false,
            ..job.client
        })?;
        Input::Read(read(&daemon, &sources, planner, &control).await?)
    };
    if let Input::Read(plans) = &input {
        job.set_total(positions(plans));
    }

    let sink = Publisher {
        recording: Recording::new(analyser.is_none(), &control.notes),
        is_shard: shard != Shard::WHOLE,
        plan_bytes: 0,
        job,
        daemon,
    };
    Ok(Box::pin(run(input, analyser, sink, control)))
}

enum Input {
    Read(Vec<Plan>),
    Unread(Sources, Planner),
}

async fn run(
    input: Input,
    analyser: Option<Analyser>,
    mut sink: Publisher,
    control: Control,
) -> ending::Ending {
    let job = Arc::clone(&sink.job);
    let plans = match input {
        Input::Read(plans) => Ok(plans),
        Input::Unread(sources, planner) => {
            let reading = control.unless_stopped(read(&sink.daemon, &sources, planner, &control));
            let plans = job.until_cancelled(reading, &control).await;
            plans.unwrap_or(Ok(Vec::new()))
        }
    };
    match plans {
        Ok(plans) => {
            let ending = job
                .until_cancelled(sink.run(analyser, plans, &control), &control)
                .await;
            let bytes = sink.plan_bytes + sink.recording.bytes();
            let result = JobResult::Batch(Box::new(sink.recording));
            ending::Ending {
                result,
                bytes,
                failure: ending.err(),
                made_by: None,
            }
        }
        Err(error) => error.into(),
    }
}

fn positions(plans: &[Plan]) -> usize {
    plans.iter().map(|plan| plan.positions.len()).sum()
}

async fn read(
    daemon: &Daemon,
    sources: &Sources,
    planner: Planner,
    control: &Control,
) -> Result<Vec<Plan>, ApiError> {
    let opened = sources
        .open_for(
            Purpose::Reading,
            planner.player(),
            &daemon.engines.workbench,
            control,
        )
        .await?;
    tokio::task::spawn_blocking(move || plan(&opened, planner))
        .await
        .map_err(|_| ApiError::Busy("the daemon is stopping"))?
}

fn plan(input: &Opened, mut planner: Planner) -> Result<Vec<Plan>, ApiError> {
    // One at a time, since a body can unfold to a hundred times its size before it is refused.
    static READING: Mutex<()> = Mutex::new(());
    let _turn = READING.lock();
    let mut plans = Vec::new();
    let mut has_records = false;
    let mut positions = 0;
    input.each_record(|index, name, raw| {
        has_records = true;
        if let Some(plan) = planner.plan(index, name, raw) {
            positions += plan.positions.len().max(1);
            plans.push(plan);
        }
        positions <= limits::JOB_POSITIONS
    })?;
    if !has_records {
        return Err(ApiError::BadRequest(
            "the input holds no records that are wanted".to_owned(),
        ));
    }
    if positions > limits::JOB_POSITIONS {
        return Err(ApiError::OverLimit(format!(
            "the input has more than the limit of {} positions",
            limits::JOB_POSITIONS
        )));
    }
    Ok(plans)
}

/// Makes an event of each result, and keeps it for the job's own.
struct Publisher {
    daemon: Arc<Daemon>,
    job: Arc<Job>,
    recording: Recording,
    is_shard: bool,
    /// What the plans take in memory.
    plan_bytes: usize,
}

impl Publisher {
    async fn run(
        &mut self,
        analyser: Option<Analyser>,
        plans: Vec<Plan>,
        control: &Control,
    ) -> Result<(), ApiError> {
        let text_bytes: usize = plans.iter().map(|plan| plan.raw.bytes()).sum();
        self.plan_bytes = positions(&plans) * POSITION_BYTES + text_bytes * INPUT_GROWTH;
        self.job.set_total(positions(&plans));
        let batch = Batch {
            analyser,
            records: stream::iter(plans).map(|plan| Ok(plan.into())).boxed(),
            sink: &mut *self,
        };
        if batch.run(control).await? == Ending::Complete {
            self.recording.finish(self.is_shard);
        }
        Ok(())
    }

    fn check_size(&self) -> Result<(), ApiError> {
        if self.job.event_bytes() > limits::JOB_BYTES {
            return Err(ApiError::OverLimit(format!(
                "the results have reached the limit of {} MB",
                limits::JOB_BYTES >> 20
            )));
        }
        Ok(())
    }
}

impl Sink for Publisher {
    type Error = ApiError;

    fn record(&mut self, plan: &Arc<Plan>) -> Result<(), ApiError> {
        for row in self.recording.record(plan) {
            self.job.publish_position(row);
            self.check_size()?;
        }
        self.check_size()
    }

    fn position(&mut self, plan: &Plan, index: usize, analysis: &Analysis) -> Result<(), ApiError> {
        self.job
            .publish_position(self.recording.position(plan, index, analysis));
        self.daemon.counters.count_position(analysis.work);
        self.check_size()
    }
}
