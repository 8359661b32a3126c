//! A study as a job.

use std::sync::Arc;

use super::{
    ending::{Ending, Started},
    job::Job,
    query::{AuditQuery, CompareQuery, FindQuery, PrepareQuery, ReviewQuery, UpdateQuery},
    result::JobResult,
};
use crate::{
    app::{
        Options,
        audit::AuditRequest,
        compare::{CompareRequest, LineSource},
        find::FindRequest,
        players::update::UpdateRequest,
        prepare::PrepareRequest,
        review::ReviewRequest,
        sources::Source,
        study::{self, Found, Study, StudyRequest},
        task::Control,
    },
    chess::side::BySide,
    input::filters::Filters,
    note::Notes,
    server::{error::ApiError, limits, sources, state::Daemon, uploads::Uploads},
    study::{find, prepare::Goal},
};

/// The JSON that asks for a study.
pub(super) trait StudyQuery {
    type Request: StudyRequest;

    fn options(&self, daemon: &Daemon) -> Result<Options, ApiError>;

    fn request(self, uploads: &Uploads, notes: &Notes) -> Result<Self::Request, ApiError>;
}

pub(super) fn start(
    daemon: &Arc<Daemon>,
    job: &Arc<Job>,
    control: Control,
    query: impl StudyQuery,
) -> Result<Started, ApiError> {
    let options = query.options(daemon)?;
    let request = query.request(&daemon.uploads, &control.notes)?;
    request.check()?;
    let analyser = daemon.analyser(&options, &control)?;
    let (daemon, job) = (Arc::clone(daemon), Arc::clone(job));
    Ok(Box::pin(async move {
        let work = async {
            let read = request
                .read(
                    analyser.clone(),
                    &options,
                    &daemon.engines.workbench,
                    &control,
                )
                .await?;
            check_size(read.repertoire_positions())?;
            let report = study::run(read, &control).await?;
            daemon.counters.totals().work += report.found.work();
            Ok::<_, ApiError>(Ending {
                bytes: report.found.bytes(),
                result: JobResult::Study(Box::new(report)),
                failure: None,
                made_by: study::made_by(&analyser).await.ok(),
            })
        };
        job.until_cancelled(work, &control)
            .await
            .unwrap_or_else(Ending::from)
    }))
}

fn check_size(positions: usize) -> Result<(), ApiError> {
    let most = limits::JOB_POSITIONS;
    if positions > most {
        let excess = format!("the repertoire has more than the limit of {most} positions");
        return Err(ApiError::OverLimit(excess));
    }
    Ok(())
}

impl StudyQuery for CompareQuery {
    type Request = CompareRequest;

    fn options(&self, daemon: &Daemon) -> Result<Options, ApiError> {
        self.analysis.refuse_auto_rating()?;
        self.analysis.options_with_any_rating(daemon)
    }

    fn request(self, _: &Uploads, _: &Notes) -> Result<CompareRequest, ApiError> {
        let source = |text: String| {
            if text.trim_start().starts_with('[') {
                LineSource::File(Source::Text {
                    name: "lines",
                    text: text.into(),
                })
            } else {
                LineSource::Typed(text)
            }
        };
        Ok(CompareRequest {
            lines: self.lines.into_iter().map(source).collect(),
            after: self.after.map(source),
            ahead: self.ahead,
            language: self.notation,
        })
    }
}

impl StudyQuery for FindQuery {
    type Request = FindRequest;

    fn options(&self, daemon: &Daemon) -> Result<Options, ApiError> {
        self.analysis.refuse_auto_rating()?;
        self.analysis.options(daemon)
    }

    fn request(self, _: &Uploads, notes: &Notes) -> Result<FindRequest, ApiError> {
        Ok(FindRequest {
            given: self.line.read(notes)?,
            goal: find::Goal {
                side: self.side,
                plies: self.plies(),
                max_loss: self.max_loss.unwrap_or(find::Goal::USUAL_MAX_LOSS),
                top: self.top.unwrap_or(find::Goal::USUAL_TOP),
                one_sided: self.one_sided,
            },
            seconds: self.time,
        })
    }
}

impl StudyQuery for PrepareQuery {
    type Request = PrepareRequest;

    fn options(&self, daemon: &Daemon) -> Result<Options, ApiError> {
        self.analysis.refuse_auto_rating()?;
        self.analysis.options_with_any_rating(daemon)
    }

    fn request(self, uploads: &Uploads, notes: &Notes) -> Result<PrepareRequest, ApiError> {
        let language = self.line.notation;
        Ok(PrepareRequest {
            given: self.line.read(notes)?,
            side: self.side,
            size: self.size.unwrap_or(Goal::USUAL_SIZE),
            max_loss: self.max_loss.unwrap_or(Goal::USUAL_MAX_LOSS),
            player: self.player,
            no_repertoire: self.no_repertoire,
            repertoire: sources::files("repertoire", self.repertoire, uploads, language)?,
            opponent: self.opponent.request(&self.filters, uploads, language)?,
        })
    }
}

impl StudyQuery for AuditQuery {
    type Request = AuditRequest;

    fn options(&self, daemon: &Daemon) -> Result<Options, ApiError> {
        self.analysis.refuse_auto_rating()?;
        self.analysis.options_with_any_rating(daemon)
    }

    fn request(self, uploads: &Uploads, _: &Notes) -> Result<AuditRequest, ApiError> {
        Ok(AuditRequest {
            repertoire: sources::files("input", self.input, uploads, self.notation)?,
            player: self.player,
            side: self.side,
            my_rating: self.my_rating.map(|typed| typed.0),
            after: self.after,
            opponent: self
                .opponent
                .request(&self.filters, uploads, self.notation)?,
        })
    }
}

impl StudyQuery for UpdateQuery {
    type Request = UpdateRequest;

    fn options(&self, daemon: &Daemon) -> Result<Options, ApiError> {
        self.analysis.options_for_a_player(daemon)
    }

    fn request(self, _: &Uploads, _: &Notes) -> Result<UpdateRequest, ApiError> {
        let since = self
            .since
            .map(|day| sources::parse("since", &day))
            .transpose()?;
        Ok(UpdateRequest {
            player: self.player,
            filters: Filters {
                last: self.last,
                since,
                ..Filters::default()
            },
        })
    }
}

impl StudyQuery for ReviewQuery {
    type Request = ReviewRequest;

    fn options(&self, daemon: &Daemon) -> Result<Options, ApiError> {
        match self.input {
            Some(_) => self.analysis.options_with_any_rating(daemon),
            None => self.analysis.options_for_a_player(daemon),
        }
    }

    fn request(self, uploads: &Uploads, _: &Notes) -> Result<ReviewRequest, ApiError> {
        let list = self
            .input
            .map(|input| input.sources("input", uploads))
            .transpose()?
            .unwrap_or_default();
        let request = ReviewRequest {
            games: self.games.sources(list, self.notation)?,
            player: self.player,
            repertoires: BySide {
                white: sources::files("white", self.white, uploads, self.notation)?,
                black: sources::files("black", self.black, uploads, self.notation)?,
            },
        };
        let most = limits::REVIEWED_GAMES;
        if (request.games.filters.last).is_some_and(|last| last.get() as usize > most) {
            return Err(ApiError::OverLimit(format!(
                "a review takes at most {most} games"
            )));
        }
        Ok(request)
    }
}
