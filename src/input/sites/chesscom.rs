//! chess.com lists the months in which a user played, and has a page of games for each.

use std::time::SystemTime;

use serde_json::Value;

use super::{
    client::{Client, Failure, objects},
    store::{Game, Month, Store},
};
use crate::input::Day;

const NOT_MODIFIED: u16 = 304;
const DAY: i64 = 86_400_000;
/// A month's longest, and the day for which the site may serve an old page, with one to spare.
const UNTIL_FINAL: i64 = 33 * DAY;

/// Goes back through the months that may have changed, until enough games are there. Gives the
/// months that the site lists but does not send.
pub(super) fn update(
    client: &mut Client,
    store: &Store,
    name: &str,
) -> Result<Vec<String>, Failure> {
    let list = client.get_object(&format!("/pub/player/{name}/games/archives"))?;
    let Some(addresses) = list["archives"].as_array() else {
        return Err(Failure::Unreachable(
            "its answer lists no months".to_owned(),
        ));
    };
    let mut months: Vec<(i64, &str)> = addresses.iter().filter_map(month).collect();
    months.sort_unstable_by(|one, other| other.cmp(one));
    let now = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_millis() as i64;
    let mut missing = Vec::new();
    for (index, &(start, month)) in months.iter().enumerate() {
        if start + 31 * DAY <= store.since {
            break;
        }
        let known = store.month(month)?;
        if !known.is_final {
            let path = format!("/pub/player/{name}/games/{month}");
            let is_final = index > 0 && now >= start + UNTIL_FINAL;
            match page(client, &path, month, known.etag) {
                Ok((games, etag)) => store.add_month(&games, month, &Month { etag, is_final })?,
                Err(Failure::Gone | Failure::NotFound) => missing.push(month.to_owned()),
                Err(Failure::Unreachable(cause)) if client.games_received > 0 => {
                    return Err(Failure::Cut(cause));
                }
                Err(failure) => return Err(failure),
            }
        }
        if start <= store.since || store.lacking_before(start)? == Some(0) {
            break;
        }
    }
    Ok(missing)
}

/// A month's start and its name, such as `2024/03`. The rest of its address is not followed.
fn month(address: &Value) -> Option<(i64, &str)> {
    let address = address.as_str()?.trim_end_matches('/');
    let name = address.get(address.len().checked_sub("2024/03".len())?..)?;
    let start = name
        .parse::<Day>()
        .ok()
        .filter(|_| name.as_bytes()[4] == b'/')?;
    Some((start.milliseconds(), name))
}

/// A page's games and its tag. One that still has this tag gives no games.
fn page(
    client: &mut Client,
    path: &str,
    month: &str,
    etag: Option<String>,
) -> Result<(Vec<Game>, Option<String>), Failure> {
    let mut headers = vec![("Accept", "application/json")];
    headers.extend(etag.as_deref().map(|etag| ("If-None-Match", etag)));
    let response = client.get(path, &headers)?;
    if response.status == NOT_MODIFIED {
        return Ok((Vec::new(), etag));
    }
    let etag = response.etag.clone();
    let mut games = Vec::new();
    for object in objects(response) {
        let object = object?;
        let Some(end) = object["end_time"].as_i64() else {
            return Err(Failure::not_a_game());
        };
        client.count_game()?;
        let rules = object["rules"].as_str().unwrap_or("chess");
        if ["chess", "chess960"].contains(&rules) && object["pgn"].is_string() {
            let speed = object["time_class"].as_str().filter(|_| rules == "chess");
            games.push(Game {
                id: format!("{month}/{:06}", games.len()),
                time: end.saturating_mul(1000),
                speed: speed.and_then(|speed| speed.parse().ok()),
                json: object.to_string(),
            });
        }
    }
    Ok((games, etag))
}

pub(super) fn is_closed(client: &Client, name: &str) -> Result<bool, Failure> {
    let player = client.get_object(&format!("/pub/player/{name}"))?;
    Ok((player["status"].as_str()).is_some_and(|status| status.starts_with("closed")))
}
