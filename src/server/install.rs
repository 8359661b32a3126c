//! Installing Stockfish from the page, for whoever sits at the daemon's machine.

use std::net::IpAddr;

use axum::{
    Json,
    http::{HeaderMap, header, uri::Authority},
};

use super::{engines::EngineList, error::ApiError, state::Caller};
use crate::app::{install::Install, task::Task};

/// A proxy or another site's page comes from loopback too, but speaks for someone else.
fn is_at_the_machine(caller: &Caller, headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let host = text(header::HOST).unwrap_or_default();
    let is_own_name = host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name
                .parse()
                .is_ok_and(|address: IpAddr| address.is_loopback())
    });
    let is_passed_on = ["forwarded", "x-forwarded-for", "x-real-ip", "via"]
        .iter()
        .any(|&name| headers.contains_key(name));
    let is_own_page =
        text(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host));
    caller.peer.address.to_canonical().is_loopback() && is_own_name && is_own_page && !is_passed_on
}

pub(super) async fn list(caller: Caller, headers: HeaderMap) -> Result<Json<EngineList>, ApiError> {
    let daemon = &caller.daemon;
    Ok(Json(daemon.engines.list(
        daemon.limits,
        is_at_the_machine(&caller, &headers),
    )?))
}

/// It does nothing unless the built-in engine stands in for Stockfish.
pub(super) async fn install(
    caller: Caller,
    headers: HeaderMap,
) -> Result<Json<EngineList>, ApiError> {
    if !is_at_the_machine(&caller, &headers) {
        return Err(ApiError::Forbidden(
            "only a user on the daemon's own machine can install an engine".to_owned(),
        ));
    }
    let daemon = &caller.daemon;
    let _alone = daemon.installing.lock().await;
    if daemon.engines.lacks_stockfish()? {
        let workbench = &daemon.engines.workbench;
        let installing = Install(workbench.config()?).run(&caller.control()).await;
        installing.map_err(|error| ApiError::Engine(error.to_string()))?;
        workbench.forget_engines();
        daemon.answers.forget();
    }
    Ok(Json(daemon.engines.list(daemon.limits, true)?))
}
