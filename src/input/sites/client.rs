//! Asks a site for one thing at a time, and waits when it says to.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::transport::{Response, Transport};
use crate::{error::Error, input::json::Objects};

/// What Lichess asks for after a 429. chess.com names no time.
const USUAL_WAIT: Duration = Duration::from_secs(60);
const LONGEST_WAIT: Duration = Duration::from_secs(600);
const MOST_WAITS: usize = 3;
pub(super) const POLL: Duration = Duration::from_millis(100);

/// Is told how many games have come so far, and says whether to go on.
pub(crate) type Watcher<'a> = &'a dyn Fn(u64) -> bool;

pub(super) enum Failure {
    /// No network, or the site is down or busy.
    Unreachable(String),
    /// An answer broke off, or is not what the site's docs describe.
    Cut(String),
    NotFound,
    /// The site does not serve this client.
    Forbidden,
    Gone,
    BadToken,
    Cancelled,
    Store(Error),
}

pub(super) struct Client<'a> {
    base: &'a str,
    watcher: Watcher<'a>,
    pub games_received: u64,
    transport: Transport,
}

impl Failure {
    pub(super) fn not_a_game() -> Self {
        Self::Cut("it sent something other than a game".to_owned())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Store(error)
    }
}

impl<'a> Client<'a> {
    pub(super) fn new(
        base: &'a str,
        user_agent: &str,
        watcher: Watcher<'a>,
    ) -> Result<Self, Error> {
        Ok(Self {
            base,
            watcher,
            games_received: 0,
            transport: Transport::new(user_agent).map_err(Error::Input)?,
        })
    }

    pub(super) fn get(&self, path: &str, headers: &[(&str, &str)]) -> Result<Response, Failure> {
        let address = format!("{}{path}", self.base);
        for waits in 0..=MOST_WAITS {
            self.go_on()?;
            tracing::debug!("GET {address}");
            let response = self
                .transport
                .get(&address, headers)
                .map_err(Failure::Unreachable)?;
            let asked = response
                .retry_after
                .as_ref()
                .and_then(|seconds| seconds.trim().parse().ok());
            let wait = asked.map_or(USUAL_WAIT, Duration::from_secs);
            match response.status {
                200 | 304 => return Ok(response),
                401 if headers.iter().any(|(name, _)| *name == "Authorization") => {
                    return Err(Failure::BadToken);
                }
                403 => return Err(Failure::Forbidden),
                404 => return Err(Failure::NotFound),
                410 => return Err(Failure::Gone),
                429 if waits < MOST_WAITS && wait <= LONGEST_WAIT => {
                    drop(response);
                    self.wait(wait)?;
                }
                429 => break,
                status => {
                    return Err(Failure::Unreachable(format!(
                        "it answers with HTTP status {status}"
                    )));
                }
            }
        }
        Err(Failure::Unreachable(
            "it says that there are too many requests; try again later".to_owned(),
        ))
    }

    /// An answer that is one JSON object.
    pub(super) fn get_object(&self, path: &str) -> Result<Value, Failure> {
        let response = self.get(path, &[("Accept", "application/json")])?;
        match objects(response).next() {
            Some(Ok(object)) => Ok(object),
            _ => Err(Failure::Unreachable(
                "its answer is not the JSON that was asked for".to_owned(),
            )),
        }
    }

    pub(super) fn count_game(&mut self) -> Result<(), Failure> {
        self.games_received += 1;
        self.go_on()
    }

    fn go_on(&self) -> Result<(), Failure> {
        (self.watcher)(self.games_received)
            .then_some(())
            .ok_or(Failure::Cancelled)
    }

    fn wait(&self, time: Duration) -> Result<(), Failure> {
        tracing::warn!(
            "{} asks for fewer requests: waiting {} s",
            self.base,
            time.as_secs()
        );
        let started = Instant::now();
        while started.elapsed() < time {
            self.go_on()?;
            std::thread::sleep(POLL);
        }
        Ok(())
    }
}

/// An answer's objects as they arrive, each within the limit on a record's size.
pub(super) fn objects(response: Response) -> impl Iterator<Item = Result<Value, Failure>> {
    Objects::new(response.body).map(|(_, object)| object.map_err(Failure::Cut))
}
