//! Every refusal, with its status and code.

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use crate::error::Error;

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
    #[error("there is no such route or job")]
    NotFound,
    #[error("this route takes another method")]
    MethodNotAllowed,
    #[error("the body did not arrive in time")]
    Timeout,
    #[error(
        "the job is gone, with a restart or to make room: submit it again, and its finished searches come from the cache"
    )]
    Gone,
    #[error("the body is larger than the limit of {} bytes", super::limits::BODY_BYTES)]
    TooLarge,
    #[error("{0}: try again shortly")]
    Busy(&'static str),
    #[error("{0}")]
    Engine(String),
}

impl ApiError {
    fn status_and_code(&self) -> (StatusCode, &'static str) {
        match self {
            Self::BadRequest(_) => (StatusCode::BAD_REQUEST, "bad_request"),
            Self::OverLimit(_) => (StatusCode::BAD_REQUEST, "over_limit"),
            Self::Unauthorized => (StatusCode::UNAUTHORIZED, "unauthorized"),
            Self::Forbidden(_) => (StatusCode::FORBIDDEN, "forbidden"),
            Self::NotFound => (StatusCode::NOT_FOUND, "not_found"),
            Self::MethodNotAllowed => (StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed"),
            Self::Timeout => (StatusCode::REQUEST_TIMEOUT, "timeout"),
            Self::Gone => (StatusCode::GONE, "gone"),
            Self::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, "too_large"),
            Self::Busy(_) => (StatusCode::TOO_MANY_REQUESTS, "busy"),
            Self::Engine(_) => (StatusCode::BAD_GATEWAY, "engine_failed"),
        }
    }

    pub(super) fn body(&self) -> Value {
        json!({"error": {"code": self.status_and_code().1, "message": self.to_string()}})
    }
}

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(message) => Self::BadRequest(message),
            Error::Engine(message) | Error::Io(message) => Self::Engine(message),
        }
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
