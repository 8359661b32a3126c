//! The page's files, which are inside the binary.

use axum::{
    extract::{Path, rejection::PathRejection},
    http::header,
    response::{Html, IntoResponse, Response},
};

use super::error::ApiError;
use crate::report::document::html::{PARTS, PIECES, web_files};

type Files = &'static [(&'static str, &'static str)];

const ASSETS: Files = web_files!("assets": "chess.css", "report.css", "page.css", "icon.svg");
const APP: Files = web_files!("app":
    "additions.js", "address.js", "api.js", "document.js", "draft.js", "files.js", "forms.js", "game.js",
    "install.js", "job.js", "judge.js", "lines.js", "main.js", "notices.js", "opener.js", "outbox.js", "panels.js", "players.js", "plots.js",
    "pointer.js", "ranking.js", "settings.js", "shelf.js", "study.js", "table.js",
);
const VIEWS: Files = web_files!("views":
    "analyse.js", "audit.js", "drill.js", "home.js", "lines.js", "prepare.js", "profile.js", "review.js", "spar.js",
);

pub(super) async fn index() -> Html<String> {
    Html(include_str!("../../web/index.html").replace("<!-- pieces -->", PIECES))
}

pub(super) async fn asset(name: Result<Path<String>, PathRejection>) -> Result<Response, ApiError> {
    file(ASSETS, &name.map_err(|_| ApiError::NotFound)?)
}

pub(super) async fn script(
    path: Result<Path<(String, String)>, PathRejection>,
) -> Result<Response, ApiError> {
    let Path((folder, name)) = path.map_err(|_| ApiError::NotFound)?;
    match folder.as_str() {
        "app" => file(APP, &name),
        "parts" => file(PARTS, &name),
        "views" => file(VIEWS, &name),
        _ => Err(ApiError::NotFound),
    }
}

fn file(files: Files, name: &str) -> Result<Response, ApiError> {
    let (_, text) = (files.iter().find(|(known, _)| *known == name)).ok_or(ApiError::NotFound)?;
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    };
    Ok(([(header::CONTENT_TYPE, kind)], *text).into_response())
}
