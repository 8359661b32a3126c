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
    library::Library,
    report::{
        audit,
        batch::BatchFormat,
        board::Look,
        compare, find,
        format::{Format, Report, WithNotes},
        player, prepare, review, style,
    },
    server::{body::PGN, error::ApiError},
};

pub(super) enum JobResult {
    Batch(Box<Recording>),
    Study(Box<WithNotes<dyn Found>>),
    /// With the id under which the library has it.
    Kept(Library, String),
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
    Update(player::UpdateReport),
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
    /// What the page draws. Its shape may change with any release.
    Document,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::server) struct ResultQuery {
    #[serde(default)]
    pub format: ResultFormat,
}

impl ResultFormat {
    pub(in crate::server) const EVERY: [Self; 7] = [
        Self::Json,
        Self::Text,
        Self::Pgn,
        Self::Html,
        Self::Csv,
        Self::Homework,
        Self::Document,
    ];

    /// The library stores it.
    pub(super) fn name(self) -> &'static str {
        ["json", "text", "pgn", "html", "csv", "homework", "document"][self as usize]
    }

    pub(in crate::server) fn media_type(self, is_a_batch: bool) -> &'static str {
        match self {
            Self::Json if is_a_batch => "application/x-ndjson",
            Self::Json | Self::Document => "application/json",
            Self::Text => "text/plain; charset=utf-8",
            Self::Pgn | Self::Homework => PGN,
            Self::Html => "text/html; charset=utf-8",
            Self::Csv => "text/csv; charset=utf-8",
        }
    }

    pub(in crate::server) fn missing(self) -> ApiError {
        ApiError::BadRequest(match self {
            Self::Homework => "only a review has homework".to_owned(),
            Self::Csv => "this job has no CSV: ask for json, text, pgn or html".to_owned(),
            other => format!("this job has no {}", other.name()),
        })
    }

    pub(in crate::server) fn response(self, body: Vec<u8>, is_a_batch: bool) -> Response {
        // The daemon's own policy would block a page's styles, so a browser saves it instead.
        let disposition = match self {
            Self::Html => "attachment; filename=\"report.html\"",
            _ => "inline",
        };
        (
            [
                (header::CONTENT_TYPE, self.media_type(is_a_batch)),
                (header::CONTENT_DISPOSITION, disposition),
            ],
            body,
        )
            .into_response()
    }
}

/// `None` if the report has no such format.
pub(in crate::server) fn written(
    report: &WithNotes<impl Report + ?Sized>,
    format: ResultFormat,
) -> Option<String> {
    let format = match format {
        ResultFormat::Json => Format::Json,
        ResultFormat::Text => Format::Text,
        ResultFormat::Pgn => Format::Pgn,
        ResultFormat::Html => Format::Html,
        ResultFormat::Document => Format::Document,
        ResultFormat::Csv => return report.found.csv(),
        ResultFormat::Homework => return None,
    };
    Some(style::plain(&report.write(format, Look::default())))
}

impl JobResult {
    /// It is written on another thread, so that a large one keeps no request waiting.
    pub(super) async fn response(
        self: Arc<Self>,
        format: ResultFormat,
    ) -> Result<Response, ApiError> {
        let is_a_batch = matches!(*self, Self::Batch(_));
        let writing = tokio::task::spawn_blocking(move || self.write(format));
        let body = writing
            .await
            .map_err(|_| ApiError::Busy("the daemon is stopping"))??;
        Ok(format.response(body, is_a_batch))
    }

    pub(super) fn write(&self, format: ResultFormat) -> Result<Vec<u8>, ApiError> {
        let body = match self {
            Self::Batch(recording) => {
                let format = match format {
                    ResultFormat::Json => BatchFormat::Jsonl,
                    ResultFormat::Text => BatchFormat::Text,
                    ResultFormat::Pgn => BatchFormat::Pgn,
                    ResultFormat::Html => BatchFormat::Html,
                    ResultFormat::Csv => BatchFormat::Csv,
                    ResultFormat::Homework | ResultFormat::Document => return Err(format.missing()),
                };
                Some(recording.write(format).map_err(|cause| {
                    ApiError::Engine(format!("cannot write the result: {cause}"))
                })?)
            }
            Self::Study(report) if matches!(format, ResultFormat::Homework) => {
                report.found.homework().map(String::into_bytes)
            }
            Self::Study(report) => written(report, format).map(String::into_bytes),
            Self::Kept(library, id) => library.result(id, format.name())?,
            Self::Failed(error) => return Err(error.clone()),
        };
        body.ok_or_else(|| format.missing())
    }
}
