//! What a job came to, in each format that its command has.

use std::sync::Arc;

use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    app::{batch::Recording, study::Found},
    report::{
        audit,
        batch::BatchFormat,
        board::Look,
        compare, find,
        format::{Format, WithNotes},
        prepare, review, style,
    },
    server::error::ApiError,
};

pub(super) enum JobResult {
    Batch(Box<Recording>),
    Study(Box<WithNotes<dyn Found>>),
    Failed(ApiError),
}

#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(
    dead_code,
    reason = "it only describes results, which are written as text"
)]
pub(in crate::server) enum Document {
    Compare(compare::CompareReport),
    Find(find::FindReport),
    Prepare(prepare::PrepareReport),
    Audit(audit::AuditReport),
    Review(Box<review::ReviewReport>),
}

/// A batch's JSON has one position to a line. Only a batch and a comparison have CSV, and only a review homework.
#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(in crate::server) enum ResultFormat {
    #[default]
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
            (Self::Study(_), ResultFormat::Json) => "application/json",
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
            Self::Study(report) => {
                let write = |format| style::plain(&report.write(format, Look::default()));
                let text = match format {
                    ResultFormat::Json => write(Format::Json),
                    ResultFormat::Text => write(Format::Text),
                    ResultFormat::Pgn => write(Format::Pgn),
                    ResultFormat::Html => write(Format::Html),
                    ResultFormat::Homework => {
                        report.found.homework().ok_or_else(only_for_a_review)?
                    }
                    ResultFormat::Csv => report.found.csv().ok_or_else(|| {
                        let advice = "this job has no CSV: ask for json, text, pgn or html";
                        ApiError::BadRequest(advice.to_owned())
                    })?,
                };
                Ok(text.into_bytes())
            }
            Self::Failed(error) => Err(error.clone()),
        }
    }
}

fn only_for_a_review() -> ApiError {
    ApiError::BadRequest("only a review has homework".to_owned())
}
