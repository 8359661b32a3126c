//! A search for lines as a job.

use std::sync::Arc;

use super::{job::Job, query::FindQuery, result::JobResult};
use crate::{
    app::{
        find::Find,
        task::{Control, Progress, Task},
    },
    server::{admission::Peer, error::ApiError, query, state::Daemon},
    study::find::Goal,
};

/// About what an analysed position takes in memory.
const POSITION_BYTES: usize = 8_000;

pub(super) fn start(
    daemon: Arc<Daemon>,
    peer: Peer,
    query: &FindQuery,
) -> Result<Arc<Job>, ApiError> {
    query.analysis.refuse_auto_rating()?;
    let analyser = query::analyser(&daemon, &query.analysis.options(&daemon)?)?;
    let goal = Goal {
        side: query.side,
        plies: query.plies.unwrap_or(Goal::USUAL_PLIES),
        max_loss: query.max_loss.unwrap_or(Goal::USUAL_MAX_LOSS),
        top: query.top.unwrap_or(Goal::USUAL_TOP),
        one_sided: query.one_sided,
    };
    let task = Find::new(analyser, query.line.read()?, goal, query.time)?;
    let job = daemon.jobs.add(peer.client(true), goal.plies)?;
    tokio::spawn(run(daemon, Arc::clone(&job), task));
    Ok(job)
}

async fn run(daemon: Arc<Daemon>, job: Arc<Job>, task: Find) {
    let observed = Arc::clone(&job);
    let observer = move |progress| {
        if let Progress::Ply { ply, .. } = progress {
            observed.publish_ply(ply);
        }
    };
    let control = Control::new(job.client, Some(Arc::new(observer)));
    match job.until_cancelled(task.run(&control), &control).await {
        Ok(report) => {
            let findings = &report.found;
            daemon.counters.count_work(findings.work);
            let positions: usize = findings.lines.iter().map(|line| line.positions.len()).sum();
            let result = JobResult::Study(Box::new(report));
            job.conclude(result, positions * POSITION_BYTES, None);
        }
        Err(error) => {
            let error = ApiError::from(error);
            job.conclude(JobResult::Failed(error.clone()), 0, Some(&error));
        }
    }
    daemon.jobs.trim();
}
