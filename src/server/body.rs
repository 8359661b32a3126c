//! JSON bodies, in and out.

use std::{error::Error, iter::successors};

use axum::{
    body::{Bytes, to_bytes},
    extract::{FromRequest, Request},
    http::{StatusCode, header},
    middleware::map_response,
    response::{IntoResponse, Response},
    routing::MethodRouter,
};
use http_body_util::LengthLimitError;
use serde::de::DeserializeOwned;
use tower_http::limit::RequestBodyLimitLayer;

use super::{error::ApiError, limits};
use crate::text::excerpt;

/// A request's JSON object, whatever its content type says. An empty body is an empty object.
pub(super) struct Body<T>(pub T);

impl<State: Sync, T: DeserializeOwned> FromRequest<State> for Body<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &State) -> Result<Self, ApiError> {
        parse(&receive(request).await?).map(Self)
    }
}

pub(super) async fn receive(request: Request) -> Result<Bytes, ApiError> {
    let reading = to_bytes(request.into_body(), limits::BODY_BYTES);
    (tokio::time::timeout(limits::SLOW_CLIENT, reading).await)
        .map_err(|_| ApiError::Timeout)?
        .map_err(|cause| unreadable(&cause, limits::BODY_BYTES))
}

pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ApiError> {
    let json = match bytes
        .strip_prefix("\u{FEFF}".as_bytes())
        .unwrap_or(bytes)
        .trim_ascii()
    {
        [] => b"{}",
        json @ [b'{', ..] => json,
        _ => {
            return Err(ApiError::BadRequest(
                "the body must be a JSON object".to_owned(),
            ));
        }
    };
    serde_json::from_slice(json).map_err(|cause| {
        ApiError::BadRequest(format!("bad JSON body: {}", excerpt(&cause.to_string())))
    })
}

/// Refuses a larger body, and does so unread if its length is announced.
pub(super) fn limited<State: Clone + Send + Sync + 'static>(
    handler: MethodRouter<State>,
    most: usize,
) -> MethodRouter<State> {
    let in_our_words = move |response: Response| async move {
        match response.status() {
            StatusCode::PAYLOAD_TOO_LARGE => ApiError::TooLarge(most).into_response(),
            _ => response,
        }
    };
    (handler.route_layer(RequestBodyLimitLayer::new(most))).route_layer(map_response(in_our_words))
}

pub(super) fn unreadable(cause: &axum::Error, most: usize) -> ApiError {
    if successors(cause.source(), |&error| error.source()).any(<dyn Error>::is::<LengthLimitError>)
    {
        return ApiError::TooLarge(most);
    }
    ApiError::BadRequest(format!("cannot read the body: {cause}"))
}

pub(super) const PGN: &str = "application/x-chess-pgn; charset=utf-8";

pub(super) fn pgn_response(text: String) -> Response {
    ([(header::CONTENT_TYPE, PGN)], text).into_response()
}

pub(super) fn json_response(body: impl Into<Bytes>) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], body.into()).into_response()
}
