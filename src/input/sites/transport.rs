//! One HTTP request. It is all that needs the cargo feature `sites`.

use std::io::Read;

pub(super) struct Response {
    pub status: u16,
    pub etag: Option<String>,
    pub retry_after: Option<String>,
    pub body: Box<dyn Read>,
}

pub(super) struct Transport(#[cfg(feature = "sites")] ureq::Agent);

#[cfg(feature = "sites")]
impl Transport {
    pub(super) fn new(user_agent: &str) -> Result<Self, String> {
        use std::time::Duration;

        const TO_CONNECT: Duration = Duration::from_secs(15);
        const LONGEST_SILENCE: Duration = Duration::from_secs(60);

        check_proxies()?;
        #[allow(
            deprecated,
            reason = "public games need no post-quantum keys, and it builds far sooner"
        )]
        let ciphers = rustls::crypto::ring::default_provider().into();
        let tls = ureq::tls::TlsConfig::builder()
            .root_certs(ureq::tls::RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(ciphers);
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(user_agent)
            .http_status_as_error(false)
            .timeout_resolve(Some(TO_CONNECT))
            .timeout_connect(Some(TO_CONNECT))
            .timeout_per_read(Some(LONGEST_SILENCE));
        Ok(Self(config.build().into()))
    }

    pub(super) fn get(&self, address: &str, headers: &[(&str, &str)]) -> Result<Response, String> {
        let mut request = self.0.get(address);
        for &(name, value) in headers {
            request = request.header(name, value);
        }
        let response = request
            .call()
            .map_err(|cause| cause.into_io().to_string())?;
        let header = |name| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        Ok(Response {
            status: response.status().as_u16(),
            etag: header("ETag"),
            retry_after: header("Retry-After"),
            body: Box::new(response.into_body().into_reader()),
        })
    }
}

/// ureq passes over a proxy that it cannot read, and would then connect directly.
#[cfg(feature = "sites")]
fn check_proxies() -> Result<(), String> {
    for name in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY"] {
        for name in [name.to_owned(), name.to_lowercase()] {
            let Some(value) = std::env::var_os(&name).filter(|value| !value.is_empty()) else {
                continue;
            };
            // The value is not quoted, since it may hold a password.
            return match value.to_str().map(ureq::Proxy::new) {
                Some(Ok(_)) => Ok(()),
                _ => Err(format!(
                    "the proxy in {name} cannot be used: write it as http://HOST:PORT or socks5h://HOST:PORT"
                )),
            };
        }
    }
    Ok(())
}

#[cfg(not(feature = "sites"))]
impl Transport {
    pub(super) fn new(_: &str) -> Result<Self, String> {
        Ok(Self())
    }

    pub(super) fn get(&self, _: &str, _: &[(&str, &str)]) -> Result<Response, String> {
        Err("this program was built without the cargo feature `sites`".to_owned())
    }
}
