//! Lichess streams a user's games, the latest first, between two times.

use std::{collections::BTreeSet, ops::RangeInclusive};

use serde_json::Value;

use super::{
    client::{Client, Failure, objects},
    store::{Game, Store},
    transport::Response,
};
use crate::chess::time_control::Speed;

/// The API takes no earlier time.
const EARLIEST_TIME: i64 = 1_356_998_400_070;
const NOW: i64 = i64::MAX - 1;
/// A few seconds of the stream, which is all that Ctrl-C can lose.
const GAMES_AT_ONCE: usize = 50;

pub(super) struct Lichess<'a, 'c> {
    pub client: &'a mut Client<'c>,
    pub store: &'a Store,
    pub name: &'a str,
    pub speeds: &'a BTreeSet<Speed>,
    pub token: Option<&'a str>,
}

/// The part of a gap that a stream has passed, and those of its games that are not yet kept.
struct Passed {
    games: Vec<Game>,
    first: i64,
    /// The present is never covered: a game may be starting.
    last: Option<i64>,
}

impl Lichess<'_, '_> {
    /// Goes back in time through what no earlier download covered, until enough games are there.
    pub(super) fn update(&mut self) -> Result<(), Failure> {
        let mut time = NOW;
        loop {
            let gap = self.store.gap_up_to(time)?;
            let lacking = self.store.lacking_before(gap.end() + 1)?;
            if gap.is_empty() || lacking == Some(0) {
                return Ok(());
            }
            time = self.fill(&gap, lacking)? - 1;
        }
    }

    /// Gives the time back to which the gap is now dealt with.
    fn fill(&mut self, gap: &RangeInclusive<i64>, lacking: Option<i64>) -> Result<i64, Failure> {
        let last = Some(*gap.end()).filter(|&last| last != NOW);
        // The docs do not say whether a game at `until` is sent, so there is room for it.
        let most = lacking
            .map(|lacking| lacking + i64::from(last.is_some()))
            .filter(|_| self.speeds.is_empty() && *gap.end() >= EARLIEST_TIME);
        let bearer = self.token.map(|token| format!("Bearer {token}"));
        let mut headers = vec![("Accept", "application/x-ndjson")];
        headers.extend(bearer.as_deref().map(|bearer| ("Authorization", bearer)));
        let response = self
            .client
            .get(&self.path(*gap.start(), last, most), &headers)?;

        let mut passed = Passed {
            games: Vec::new(),
            first: gap.end() + 1,
            last,
        };
        let streamed = self.follow(response, gap, lacking, &mut passed);
        // A stream may end early without a sign. Only one with no game shows that the gap has no more.
        if streamed.is_ok() && !gap.contains(&passed.first) {
            passed.first = *gap.start();
        }
        passed.keep(self.store)?;
        streamed.map(|()| passed.first)
    }

    /// Reads a stream until it ends, or has given the games that were lacking.
    fn follow(
        &mut self,
        response: Response,
        gap: &RangeInclusive<i64>,
        lacking: Option<i64>,
        passed: &mut Passed,
    ) -> Result<(), Failure> {
        let mut wanted = 0;
        for object in objects(response) {
            let object = object?;
            passed.take(&object, gap, self.store)?;
            self.client.count_game()?;
            let is_wanted = speed(&object).is_some_and(|speed| self.speeds.contains(&speed));
            wanted += i64::from(is_wanted && gap.contains(&passed.first));
            if Some(wanted) == lacking {
                break;
            }
        }
        Ok(())
    }

    /// It never asks for a speed. Lichess answers that from its search index, which lags behind
    /// and can end before the games do.
    fn path(&self, first: i64, last: Option<i64>, most: Option<i64>) -> String {
        let parameters = [
            (first >= EARLIEST_TIME).then(|| format!("&since={first}")),
            last.map(|last| format!("&until={}", EARLIEST_TIME.max(last + 1))),
            most.map(|most| format!("&max={most}")),
        ];
        // A correspondence game can end long after later games have, so those in play are sent too.
        format!(
            "/api/games/user/{}?clocks=true&opening=true&ongoing=true{}",
            self.name,
            String::from_iter(parameters.into_iter().flatten())
        )
    }
}

fn variant(game: &Value) -> &str {
    game["variant"].as_str().unwrap_or("standard")
}

fn speed(game: &Value) -> Option<Speed> {
    let speed = game["speed"]
        .as_str()
        .filter(|_| variant(game) == "standard")?;
    speed.trim_start_matches("ultra").parse().ok()
}

impl Passed {
    fn take(
        &mut self,
        object: &Value,
        gap: &RangeInclusive<i64>,
        store: &Store,
    ) -> Result<(), Failure> {
        let (Some(id), Some(time)) = (object["id"].as_str(), object["createdAt"].as_i64()) else {
            return Err(Failure::not_a_game());
        };
        let is_ongoing = object["status"] == "started" || object["status"] == "created";
        let is_chess = ["standard", "chess960", "fromPosition"].contains(&variant(object));
        if is_chess && !is_ongoing && object["moves"] != "" {
            self.games.push(Game {
                id: id.to_owned(),
                time,
                speed: speed(object),
                json: object.to_string(),
            });
        }
        if gap.contains(&time) {
            if is_ongoing {
                // Its time stays a gap, for the next download to look at again.
                self.first = time + 1;
                self.keep(store)?;
                self.last = Some(time - 1);
            }
            self.first = time;
            self.last.get_or_insert(time);
        }
        if self.games.len() >= GAMES_AT_ONCE {
            self.keep(store)?;
        }
        Ok(())
    }

    fn keep(&mut self, store: &Store) -> Result<(), Failure> {
        let span = self.last.map(|last| self.first..=last);
        Ok(store.add_span(&std::mem::take(&mut self.games), span)?)
    }
}

pub(super) fn is_closed(client: &Client, name: &str) -> Result<bool, Failure> {
    Ok(client.get_object(&format!("/api/user/{name}"))?["disabled"] == true)
}
