//! Preparing, auditing or reviewing, as a job.

use std::sync::Arc;

use super::{
    job::Job,
    query::{AuditQuery, PrepareQuery, ReviewQuery},
    result::JobResult,
};
use crate::{
    analysis::Analyser,
    app::{
        Options,
        audit::AuditRequest,
        prepare::PrepareRequest,
        review::ReviewRequest,
        task::{Control, Progress, Task},
    },
    server::{
        admission::Peer,
        error::ApiError,
        limits,
        query::{self, AnalysisQuery},
        sources,
        state::Daemon,
    },
    study::prepare::Goal,
};

/// About what a position of the result takes in memory.
const POSITION_BYTES: usize = 3_000;

enum Request {
    Prepare(Box<PrepareRequest>),
    Audit(AuditRequest),
    Review(ReviewRequest),
}

pub(super) fn start_preparing(
    daemon: Arc<Daemon>,
    peer: Peer,
    query: PrepareQuery,
) -> Result<Arc<Job>, ApiError> {
    let language = query.line.notation;
    let request = PrepareRequest {
        given: query.line.read()?,
        side: query.side,
        size: query.size.unwrap_or(Goal::USUAL_SIZE),
        max_loss: query.max_loss.unwrap_or(Goal::USUAL_MAX_LOSS),
        repertoire: sources::files("repertoire", query.repertoire, &daemon.uploads, language)?,
        opponent: query
            .opponent
            .request(&query.filters, &daemon.uploads, language)?,
    };
    request.check()?;
    start(
        daemon,
        peer,
        &query.analysis,
        Request::Prepare(request.into()),
    )
}

pub(super) fn start_auditing(
    daemon: Arc<Daemon>,
    peer: Peer,
    query: AuditQuery,
) -> Result<Arc<Job>, ApiError> {
    let request = AuditRequest {
        repertoire: sources::files("input", Some(query.input), &daemon.uploads, query.notation)?,
        side: query.side,
        my_rating: query.my_rating.map(|typed| typed.0),
        after: query.after,
        opponent: query
            .opponent
            .request(&query.filters, &daemon.uploads, query.notation)?,
    };
    request.check()?;
    start(daemon, peer, &query.analysis, Request::Audit(request))
}

pub(super) fn start_reviewing(
    daemon: Arc<Daemon>,
    peer: Peer,
    query: ReviewQuery,
) -> Result<Arc<Job>, ApiError> {
    let list = query.input.sources("input", &daemon.uploads)?;
    let request = ReviewRequest {
        games: query.games.sources(list, query.notation)?,
        player: query.player,
    };
    request.check()?;
    let most = limits::REVIEWED_GAMES;
    if (request.games.filters.last).is_some_and(|last| last.get() as usize > most) {
        return Err(ApiError::OverLimit(format!(
            "a review takes at most {most} games"
        )));
    }
    start(daemon, peer, &query.analysis, Request::Review(request))
}

fn start(
    daemon: Arc<Daemon>,
    peer: Peer,
    analysis: &AnalysisQuery,
    request: Request,
) -> Result<Arc<Job>, ApiError> {
    if !matches!(request, Request::Review(_)) {
        analysis.refuse_auto_rating()?;
    }
    let options = analysis.options_with_any_rating(&daemon)?;
    let analyser = query::analyser(&daemon, &options)?;
    let job = daemon.jobs.add(peer.client(true), 0)?;
    let running = Arc::clone(&job);
    tokio::spawn(async move {
        let control = observing(&running);
        let work = run(&daemon, request, analyser, &options, &control);
        match running.until_cancelled(work, &control).await {
            Ok((result, positions)) => running.conclude(result, positions * POSITION_BYTES, None),
            Err(error) => running.conclude(JobResult::Failed(error.clone()), 0, Some(&error)),
        }
        daemon.jobs.trim();
    });
    Ok(job)
}

fn observing(job: &Arc<Job>) -> Control {
    let observed = Arc::clone(job);
    let observer = move |progress| match progress {
        Progress::Reached { done, of } => observed.publish_count(done as usize, of as usize),
        Progress::Note(note) => observed.publish_note(note),
        _ => {}
    };
    Control::new(job.client, Some(Arc::new(observer)))
}

/// Gives the result, and the number of positions in it.
async fn run(
    daemon: &Daemon,
    request: Request,
    analyser: Analyser,
    options: &Options,
    control: &Control,
) -> Result<(JobResult, usize), ApiError> {
    let workbench = &daemon.engines.workbench;
    let (work, positions, result) = match request {
        Request::Prepare(request) => {
            let task = request.read(analyser, options, workbench, control).await?;
            check_size(task.kept_positions())?;
            let report = Box::new(task.run(control).await?);
            (
                report.found.work,
                report.found.tree.nodes.len(),
                JobResult::Study(report),
            )
        }
        Request::Audit(request) => {
            let task = request.read(analyser, options, workbench, control).await?;
            check_size(task.positions())?;
            let report = Box::new(task.run(control).await?);
            (
                report.found.work,
                report.found.nodes().count(),
                JobResult::Study(report),
            )
        }
        Request::Review(request) => {
            let task = request.read(analyser, options, workbench, control).await?;
            let report = Box::new(task.run(control).await?);
            let review = &report.found.review;
            let moves = review.games.iter().map(|game| game.moves.len()).sum();
            (review.work, moves, JobResult::Review(report))
        }
    };
    daemon.counters.count_work(work);
    Ok((result, positions))
}

fn check_size(positions: usize) -> Result<(), ApiError> {
    let most = limits::JOB_POSITIONS;
    if positions > most {
        let excess = format!("the repertoire has more than the limit of {most} positions");
        return Err(ApiError::OverLimit(excess));
    }
    Ok(())
}
