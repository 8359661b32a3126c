//! What a job came to, in each format that its command has.

use std::sync::Arc;

use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    app::batch::Recording,
    report::{
        audit,
        batch::BatchFormat,
        board::Look,
        find,
        format::{Format, Report, WithNotes},
        prepare, review, style,
    },
    server::error::ApiError,
};

pub(super) enum JobResult {
    Batch(Box<Recording>),
    Study(Box<WithNotes<dyn Report + Send + Sync>>),
    /// A study that also has homework.
    Review(Box<WithNotes<review::Reviewed>>),
    Failed(ApiError),
}

#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(
    dead_code,
    reason = "it only describes results, which are written as text"
)]
pub(in crate::server) enum Document {
    Find(find::FindReport),
    Prepare(prepare::PrepareReport),
    Audit(audit::AuditReport),
    Review(Box<review::ReviewReport>),
}

/// A batch's JSON has one position to a line. Only a batch has CSV, and only a review homework.
#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(in crate::server) enum ResultFormat {
    #[default]
    #[serde(alias = "jsonl")]
    Json,
    Text,
    Pgn,
    Html,
    Csv,
    Homework,
}

impl ResultFormat {
    pub(in crate::server) const ALL: [Self; 5] =
        [Self::Json, Self::Text, Self::Pgn, Self::Html, Self::Csv];

    fn of_document(self) -> Result<Format, ApiError> {
        match self {
            Self::Json => Ok(Format::Json),
            Self::Text => Ok(Format::Text),
            Self::Pgn => Ok(Format::Pgn),
            Self::Html => Ok(Format::Html),
            Self::Homework => Err(only_for_a_review()),
            Self::Csv => Err(ApiError::BadRequest(
                "this job has no CSV: ask for json, text, pgn or html".to_owned(),
            )),
        }
    }

    /// That of a batch's result.
    pub(in crate::server) fn media_type(self) -> &'static str {
        match self {
            Self::Json => "application/x-ndjson",
            Self::Text => "text/plain; charset=utf-8",
            Self::Pgn | Self::Homework => "application/x-chess-pgn; charset=utf-8",
            Self::Html => "text/html; charset=utf-8",
            Self::Csv => "text/csv; charset=utf-8",
        }
    }
}

impl JobResult {
    /// It is written on another thread, so that a large one keeps no request waiting.
    pub(super) async fn response(
        self: Arc<Self>,
        format: ResultFormat,
    ) -> Result<Response, ApiError> {
        let media_type = match (&*self, format) {
            (Self::Study(_) | Self::Review(_), ResultFormat::Json) => "application/json",
            _ => format.media_type(),
        };
        // The daemon's own policy would block a page's styles, so a browser saves it instead.
        let disposition = match format {
            ResultFormat::Html => "attachment; filename=\"report.html\"",
            _ => "inline",
        };
        let writing = tokio::task::spawn_blocking(move || self.write(format));
        let body = writing
            .await
            .map_err(|_| ApiError::Busy("the daemon is stopping"))??;
        let headers = [
            (header::CONTENT_TYPE, media_type),
            (header::CONTENT_DISPOSITION, disposition),
        ];
        Ok((headers, body).into_response())
    }

    fn write(&self, format: ResultFormat) -> Result<Vec<u8>, ApiError> {
        match self {
            Self::Batch(recording) => {
                let format = match format {
                    ResultFormat::Json => BatchFormat::Jsonl,
                    ResultFormat::Text => BatchFormat::Text,
                    ResultFormat::Pgn => BatchFormat::Pgn,
                    ResultFormat::Html => BatchFormat::Html,
                    ResultFormat::Csv => BatchFormat::Csv,
                    ResultFormat::Homework => return Err(only_for_a_review()),
                };
                (recording.write(format))
                    .map_err(|cause| ApiError::Engine(format!("cannot write the result: {cause}")))
            }
            Self::Study(report) => Ok(plain(&report.write(format.of_document()?, Look::default()))),
            Self::Review(report) => Ok(plain(&match format {
                ResultFormat::Homework => report.found.homework(),
                _ => report.write(format.of_document()?, Look::default()),
            })),
            Self::Failed(error) => Err(error.clone()),
        }
    }
}

fn only_for_a_review() -> ApiError {
    ApiError::BadRequest("only a review has homework".to_owned())
}

fn plain(text: &str) -> Vec<u8> {
    style::plain(text).into_bytes()
}
