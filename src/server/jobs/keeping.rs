//! A job's life: it is in the library from its start, goes on after a restart, and is done once its result is there too.

use std::sync::Arc;

use super::{
    batch,
    ending::Status,
    job::Job,
    query::JobQuery,
    result::{JobResult, ResultFormat},
    study,
};
use crate::{
    app::task::in_library,
    engine::evaluator::Client,
    library::{Library, Work, WorkState},
    server::{error::ApiError, named_files, state::Daemon},
};

/// These are forgotten when they end: a batch's results are large, and an update's are in the library anyway.
const PASSING: [&str; 2] = ["batch", "update"];

/// `work` has the job's id and its request.
pub(super) async fn begin(
    daemon: &Arc<Daemon>,
    mut work: Work,
    query: JobQuery,
    client: Client,
) -> Result<Arc<Job>, ApiError> {
    let (job, control) = Job::new(work.id.clone(), client);
    let notes = control.notes.clone();
    let started = match query {
        JobQuery::Batch(query) => batch::start(daemon, Arc::clone(&job), control, query).await,
        JobQuery::Find(query) => {
            job.set_total(query.plies());
            study::start(daemon, &job, control, query)
        }
        JobQuery::Compare(query) => study::start(daemon, &job, control, query),
        JobQuery::Prepare(query) => study::start(daemon, &job, control, query),
        JobQuery::Audit(query) => study::start(daemon, &job, control, query),
        JobQuery::Review(query) => study::start(daemon, &job, control, query),
        JobQuery::Update(query) => study::start(daemon, &job, control, query),
    }?;
    daemon.accept(&job)?;
    // The job goes on even if its caller leaves before the answer.
    let (daemon, running, (is_kept, kept)) = (
        Arc::clone(daemon),
        Arc::clone(&job),
        tokio::sync::oneshot::channel(),
    );
    tokio::spawn(async move {
        if work.revision == 0 {
            work.kind = work.request["task"].as_str().unwrap_or("batch").to_owned();
            (work.name, work.revision) = (work.kind.clone(), 1);
            let new = work.clone();
            if let Err(error) =
                in_library(&daemon.shelf, move |library| library.add_work(&new)).await
            {
                notes.warn(format!("This will not outlive the daemon: {error}."));
            }
        }
        let _ = is_kept.send(());
        let ending = started.await;
        if running.is_suspended() {
            return;
        }
        let (result, failure) = (Arc::new(ending.result), ending.failure);
        let (state, status) = running.status(failure.as_ref());
        let status = serde_json::to_value(status).expect("a status has only string keys");
        let (work, written) = (
            Work {
                state,
                status,
                made_by: ending.made_by,
                ..work
            },
            Arc::clone(&result),
        );
        if let Err(error) =
            in_library(&daemon.shelf, move |library| keep(library, work, &written)).await
        {
            notes.warn(format!("The result will not outlive the daemon: {error}."));
        }
        running.conclude(result, ending.bytes, failure.as_ref());
        daemon.jobs.trim();
    });
    let _ = kept.await;
    Ok(job)
}

/// Every format is written now, so that any later release can hand it out without an engine.
fn keep(library: &Library, mut work: Work, result: &JobResult) -> crate::error::Result<()> {
    if PASSING.contains(&&*work.kind) {
        return library.delete_work(&work.id);
    }
    let mut formats = Vec::new();
    if let JobResult::Study(report) = result {
        work.name = Some(report.found.name())
            .filter(|title| !title.is_empty())
            .unwrap_or(work.name);
        formats.extend(
            ResultFormat::EVERY
                .into_iter()
                .filter_map(|format| Some((format.name(), result.write(format).ok()?))),
        );
    }
    library.save_work(&work, &formats).map(drop)
}

/// From memory, or else from the library.
pub(super) async fn find(daemon: &Arc<Daemon>, id: &str) -> Result<Arc<Job>, ApiError> {
    if let Ok(job) = daemon.jobs.get(id) {
        return Ok(job);
    }
    let _turn = daemon.restoring.lock().await;
    let missing = match daemon.jobs.get(id) {
        Ok(job) => return Ok(job),
        Err(missing) => missing,
    };
    let work = daemon.kept(id).await?.filter(is_a_job).ok_or(missing)?;
    if work.state == WorkState::Running {
        // Each is its own client, so that all of them go on.
        let client = Client {
            background: true,
            id: u64::from_str_radix(id.get(..16).unwrap_or_default(), 16).unwrap_or_default(),
        };
        let query = named_files::restore(daemon, &work.request).await?;
        return begin(daemon, work, query, client).await;
    }
    let status: Status = serde_json::from_value(work.status).unwrap_or_default();
    let cause = status
        .errors
        .last()
        .and_then(|refusal| refusal["error"]["message"].as_str());
    let result = match cause.filter(|_| work.state == WorkState::Failed) {
        Some(cause) => JobResult::Failed(ApiError::BadRequest(cause.to_owned())),
        None => JobResult::Kept(daemon.shelf.clone(), work.id.clone()),
    };
    let job = Job::ended(work.id, work.state, &status, result);
    daemon.jobs.add(id, Arc::clone(&job));
    Ok(job)
}

fn is_a_job(work: &Work) -> bool {
    ![crate::server::kept_edits::KIND, crate::server::drills::KIND].contains(&&*work.kind)
}

/// Takes up the jobs that were running when the daemon last ended.
pub(in crate::server) async fn resume(daemon: Arc<Daemon>) {
    let all = in_library(&daemon.shelf, Library::all_work)
        .await
        .unwrap_or_default();
    for work in all
        .iter()
        .rev()
        .filter(|work| is_a_job(work) && work.state == WorkState::Running)
    {
        if let Err(error) = find(&daemon, &work.id).await {
            tracing::warn!("cannot go on with the job {}: {error}", work.id);
        }
    }
}
