//! Every route, in one table that `openapi.json` is checked against.

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::State,
    middleware,
    routing::{MethodRouter, delete, get, post},
};
use serde_json::{Value, json};

use super::{App, analysis, error::ApiError, guard, jobs, metrics, page, parse};
use crate::analysis::reports::SCHEMA;

const OPENAPI: &str = include_str!("openapi.json");

fn table() -> [(&'static str, MethodRouter<Arc<App>>); 12] {
    [
        ("/", get(page::index)),
        ("/assets/{name}", get(page::asset)),
        ("/healthz", get(async || Json(json!({"status": "ok"})))),
        ("/metrics", get(metrics::metrics)),
        ("/openapi.json", get(async || analysis::json_response(OPENAPI))),
        ("/v1/engines", get(engines)),
        ("/v1/parse", post(parse::parse)),
        ("/v1/position", post(analysis::position)),
        ("/v1/line", post(analysis::line)),
        ("/v1/jobs", post(jobs::submit)),
        ("/v1/jobs/{id}", get(jobs::show).merge(delete(jobs::cancel))),
        ("/v1/jobs/{id}/events", get(jobs::events)),
    ]
}

pub(super) fn router(app: Arc<App>) -> Router {
    let routes = table()
        .into_iter()
        .fold(Router::new(), |router, (path, handlers)| router.route(path, handlers));
    let routes = routes
        .fallback(async || ApiError::NotFound)
        .method_not_allowed_fallback(async || ApiError::MethodNotAllowed);
    routes.layer(middleware::from_fn_with_state(Arc::clone(&app), guard::guard)).with_state(app)
}

async fn engines(State(app): State<Arc<App>>) -> Result<Json<Value>, ApiError> {
    let depth = app.engines.get(None)?.1.settings_by_flag().remove("depth");
    Ok(Json(
        json!({"schema": SCHEMA, "engines": app.engines.list(), "depth": depth, "max_depth": app.limits.depth}),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The methods and the answers are checked against a running daemon, in `tests/cli/serve.rs`.
    #[test]
    fn the_description_has_exactly_these_paths() {
        let description: Value = serde_json::from_str(OPENAPI).unwrap();
        let described: Vec<&String> = description["paths"].as_object().unwrap().keys().collect();
        assert_eq!(described, table().map(|(path, _)| path));
    }
}
