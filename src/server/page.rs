//! The analysis board's files, which are inside the binary.

use axum::{
    extract::{Path, rejection::PathRejection},
    http::header,
    response::{Html, IntoResponse, Response},
};

use super::error::ApiError;
use crate::report::html::{PIECES, SHARED_STYLE};

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";

const ASSETS: [(&str, &str, &str); 10] = [
    ("chess.css", STYLE, SHARED_STYLE),
    ("page.css", STYLE, include_str!("page/page.css")),
    ("icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
    ("api.js", SCRIPT, include_str!("page/api.js")),
    ("board.js", SCRIPT, include_str!("page/board.js")),
    ("chart.js", SCRIPT, include_str!("page/chart.js")),
    ("dom.js", SCRIPT, include_str!("page/dom.js")),
    ("main.js", SCRIPT, include_str!("page/main.js")),
    ("notation.js", SCRIPT, include_str!("page/notation.js")),
    ("panels.js", SCRIPT, include_str!("page/panels.js")),
];

pub(super) async fn index() -> Html<String> {
    Html(include_str!("page/index.html").replace("<!-- pieces -->", PIECES))
}

pub(super) async fn asset(name: Result<Path<String>, PathRejection>) -> Result<Response, ApiError> {
    let name = name.map_err(|_| ApiError::NotFound)?;
    let (_, kind, text) =
        ASSETS.iter().find(|(known, ..)| *known == *name).ok_or(ApiError::NotFound)?;
    Ok(([(header::CONTENT_TYPE, *kind)], *text).into_response())
}
