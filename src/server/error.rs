//! Every refusal, with its status and code.

use axum::{
    Json,
    extract::rejection::QueryRejection,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{error::Error, note::Naming, text::excerpt};

#[derive(Debug, Clone, thiserror::Error)]
pub(super) enum ApiError {
    #[error("{0}")]
    BadRequest(String),
    #[error("{0}")]
    OverLimit(String),
    #[error("this daemon needs the header Authorization: Bearer TOKEN")]
    Unauthorized,
    #[error("{0}")]
    Forbidden(String),
    #[error("there is no such route, job or player")]
    NotFound,
    #[error("this route takes another method")]
    MethodNotAllowed,
    #[error("the job is still running: wait for its done event, or cancel it for what it has")]
    StillRunning,
    #[error("that question is no longer open: ask for the open one")]
    QuestionClosed,
    #[error("the body did not arrive in time")]
    Timeout,
    #[error("{0}")]
    Gone(&'static str),
    #[error("the body is larger than the limit of {0} bytes")]
    TooLarge(usize),
    #[error("{0}: try again shortly")]
    Busy(&'static str),
    #[error("{0}")]
    Engine(String),
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Error")]
pub(super) struct Refusal {
    error: Cause,
}

#[derive(Serialize, JsonSchema)]
struct Cause {
    code: Code,
    message: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Code {
    BadRequest,
    OverLimit,
    Unauthorized,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    Timeout,
    Gone,
    TooLarge,
    Busy,
    EngineFailed,
    StillRunning,
    QuestionClosed,
}

impl ApiError {
    fn status_and_code(&self) -> (StatusCode, Code) {
        match self {
            Self::BadRequest(_) => (StatusCode::BAD_REQUEST, Code::BadRequest),
            Self::OverLimit(_) => (StatusCode::BAD_REQUEST, Code::OverLimit),
            Self::Unauthorized => (StatusCode::UNAUTHORIZED, Code::Unauthorized),
            Self::Forbidden(_) => (StatusCode::FORBIDDEN, Code::Forbidden),
            Self::NotFound => (StatusCode::NOT_FOUND, Code::NotFound),
            Self::MethodNotAllowed => (StatusCode::METHOD_NOT_ALLOWED, Code::MethodNotAllowed),
            Self::StillRunning => (StatusCode::CONFLICT, Code::StillRunning),
            Self::QuestionClosed => (StatusCode::CONFLICT, Code::QuestionClosed),
            Self::Timeout => (StatusCode::REQUEST_TIMEOUT, Code::Timeout),
            Self::Gone(_) => (StatusCode::GONE, Code::Gone),
            Self::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, Code::TooLarge),
            Self::Busy(_) => (StatusCode::TOO_MANY_REQUESTS, Code::Busy),
            Self::Engine(_) => (StatusCode::BAD_GATEWAY, Code::EngineFailed),
        }
    }

    pub(super) fn body(&self) -> Refusal {
        Refusal {
            error: Cause {
                code: self.status_and_code().1,
                message: Naming::Keys.apply(&self.to_string()),
            },
        }
    }
}

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(message) => Self::BadRequest(message),
            Error::Stopped => Self::Gone("the job was cancelled before it had a result"),
            Error::Engine(message) | Error::Io(message) => Self::Engine(message),
        }
    }
}

impl From<QueryRejection> for ApiError {
    fn from(refusal: QueryRejection) -> Self {
        Self::BadRequest(excerpt(&refusal.body_text()))
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let mut response = (self.status_and_code().0, Json(self.body())).into_response();
        let advice = match self {
            Self::Busy(_) => Some((header::RETRY_AFTER, "1")),
            Self::Unauthorized => Some((header::WWW_AUTHENTICATE, "Bearer")),
            _ => None,
        };
        response
            .headers_mut()
            .extend(advice.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}
