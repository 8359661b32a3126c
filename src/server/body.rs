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
        let reading = to_bytes(request.into_body(), limits::BODY_BYTES);
        let bytes = (tokio::time::timeout(limits::SLOW_CLIENT, reading).await)
            .map_err(|_| ApiError::Timeout)?
            .map_err(|cause| unreadable(&cause, limits::BODY_BYTES))?;
        let json = match bytes
            .strip_prefix("\u{FEFF}".as_bytes())
            .unwrap_or(&bytes)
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
        let refusal = |cause: serde_json::Error| {
            ApiError::BadRequest(format!("bad JSON body: {}", excerpt(&cause.to_string())))
        };
        serde_json::from_slice(json).map(Self).map_err(refusal)
    }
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

pub(super) fn json_response(body: impl Into<Bytes>) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], body.into()).into_response()
}
