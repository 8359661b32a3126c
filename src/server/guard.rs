//! Who gets in, and the headers that keep a browser from being turned against the daemon.

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{App, error::ApiError};
use crate::error::{Result, refuse};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const ALWAYS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
    (header::VARY, "Origin"),
];

const FOR_ALLOWED_ORIGINS: [(HeaderName, &str); 3] = [
    (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"),
    (header::ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type, last-event-id"),
    (header::ACCESS_CONTROL_EXPOSE_HEADERS, "location, retry-after"),
];

pub(crate) struct Access {
    pub token: Option<String>,
    /// Other sites whose pages may call the daemon.
    pub origins: Vec<String>,
    /// Names besides `localhost` under which it may be reached, as through a proxy.
    pub hosts: Vec<String>,
}

impl Access {
    pub(super) fn check_suits(&self, address: SocketAddr) -> Result<()> {
        if self.token.is_none() && !address.ip().to_canonical().is_loopback() {
            refuse!(
                "listening on {address}, beyond loopback, needs a token: give --token-file FILE"
            );
        }
        Ok(())
    }

    fn allows_origin(&self, origin: &str) -> bool {
        self.origins.iter().any(|allowed| allowed.eq_ignore_ascii_case(origin))
    }

    /// Another site can point a name of its own at this machine, but not an address.
    fn allows_host(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else {
            return false;
        };
        let name = authority.host();
        let is_address = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| {
            address.is_loopback() || address.is_unspecified() || self.token.is_some()
        });
        is_address
            || name.eq_ignore_ascii_case("localhost")
            || self.hosts.iter().any(|allowed| allowed.eq_ignore_ascii_case(name))
    }

    fn has_token(&self, headers: &HeaderMap) -> bool {
        let given = text(headers, header::AUTHORIZATION)
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        // Hashes have one length, so the time taken says nothing about the token.
        let matches = |token: &String| {
            given.is_some_and(|(_, given)| {
                Sha256::digest(given.trim()).ct_eq(&Sha256::digest(token)).into()
            })
        };
        self.token.as_ref().is_none_or(matches)
    }

    fn check(&self, request: &Request) -> Result<(), ApiError> {
        let (headers, path) = (request.headers(), request.uri().path());
        let host = text(headers, header::HOST).unwrap_or_default();
        if !self.allows_host(host) {
            return Err(ApiError::Forbidden(
                "this Host is not allowed: the daemon's --allow-host adds a name".to_owned(),
            ));
        }
        let is_own = |origin: &str| {
            origin
                .split_once("://")
                .is_some_and(|(_, authority)| authority.eq_ignore_ascii_case(host))
        };
        if text(headers, header::ORIGIN)
            .is_some_and(|origin| !is_own(origin) && !self.allows_origin(origin))
        {
            return Err(ApiError::Forbidden(
                "this Origin is not allowed: the daemon's --allow-origin adds one".to_owned(),
            ));
        }
        // The page itself holds nothing private, and asks for the token. A preflight cannot carry one.
        let is_private =
            (path.starts_with("/v1") || path == "/metrics") && request.method() != Method::OPTIONS;
        if is_private && !self.has_token(headers) { Err(ApiError::Unauthorized) } else { Ok(()) }
    }
}

/// A header that is not text reads as empty, and so matches nothing.
fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

pub(super) async fn guard(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let allowed_origin = request
        .headers()
        .get(header::ORIGIN)
        .filter(|origin| origin.to_str().is_ok_and(|origin| app.access.allows_origin(origin)))
        .cloned();
    let mut response = match app.access.check(&request) {
        Err(refusal) => refusal.into_response(),
        Ok(()) if request.method() == Method::OPTIONS => StatusCode::NO_CONTENT.into_response(),
        Ok(()) => next.run(request).await,
    };
    let fixed = |(name, value)| (name, HeaderValue::from_static(value));
    response.headers_mut().extend(ALWAYS.map(fixed));
    if let Some(origin) = allowed_origin {
        response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        response.headers_mut().extend(FOR_ALLOWED_ORIGINS.map(fixed));
    }
    app.metrics.count_response(response.status());
    response
}
