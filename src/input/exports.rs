//! A game as Lichess or chess.com exports it in JSON.

use std::fmt::Write;

use chrono::{DateTime, Datelike, Timelike};
use serde_json::Value;

use super::content::Content;
use crate::{chess::pgn, text::printable};

/// Lichess's states of a game that has no result. In any other, no winner means a draw.
const UNDECIDED: [&str; 5] = ["created", "started", "aborted", "noStart", "unknownFinish"];

type Tags = Vec<(&'static str, Option<String>)>;

/// An object from elsewhere is read as a table's row.
pub(super) fn content(object: &Value) -> Content {
    let is_lichess = object["players"].is_object();
    let is_chesscom = object["time_class"].is_string() || object["white"].is_object();
    match object["pgn"].as_str() {
        Some(pgn) if is_chesscom => completed(pgn, chesscom_tags(object)),
        Some(pgn) if is_lichess => completed(pgn, lichess_tags(object)),
        None if is_chesscom => Content::Unreadable("the game has no PGN".to_owned()),
        None if is_lichess => match object["moves"].as_str() {
            Some(moves) => completed(&lichess_movetext(object, moves), lichess_tags(object)),
            None => Content::Unreadable("the game was exported without its moves".to_owned()),
        },
        _ => {
            let members = object.as_object().into_iter().flatten();
            let cells = members.filter_map(|(name, value)| Some((name.clone(), scalar(value)?)));
            Content::Cells(cells.collect())
        }
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn tag(name: &str, value: &str) -> String {
    let value = printable(value).replace('\\', "\\\\").replace('"', "\\\"");
    format!("[{name} \"{value}\"]\n")
}

/// The game with those of these tags that it lacks.
fn completed(game: &str, tags: Tags) -> Content {
    let own = pgn::read_tags(game);
    let added: String = tags
        .into_iter()
        .filter(|(name, _)| pgn::tag(&own, name).is_none())
        .filter_map(|(name, value)| Some(tag(name, &value?)))
        .collect();
    Content::Embedded(added + game)
}

fn chesscom_tags(game: &Value) -> Tags {
    let at = |path: &str| game.pointer(path).and_then(scalar);
    vec![
        ("Site", Some("Chess.com".to_owned())),
        ("Link", at("/url")),
        ("White", at("/white/username")),
        ("Black", at("/black/username")),
        ("WhiteElo", at("/white/rating")),
        ("BlackElo", at("/black/rating")),
        ("TimeControl", at("/time_control")),
        ("TimeClass", at("/time_class")),
        ("Variant", at("/rules").filter(|rules| rules != "chess")),
    ]
}

fn lichess_result(game: &Value) -> &'static str {
    match (game["winner"].as_str(), game["status"].as_str()) {
        (Some("white"), _) => "1-0",
        (Some("black"), _) => "0-1",
        (_, Some(status)) if !UNDECIDED.contains(&status) => "1/2-1/2",
        _ => "*",
    }
}

/// Those that Lichess gives its own PGN.
fn lichess_tags(game: &Value) -> Tags {
    let at = |path: &str| game.pointer(path).and_then(scalar);
    let name = |side: &str| {
        let computer = at(&format!("/players/{side}/aiLevel"));
        at(&format!("/players/{side}/user/name"))
            .or_else(|| at(&format!("/players/{side}/user/id")))
            .or(computer.map(|level| format!("lichess AI level {level}")))
            .unwrap_or_else(|| "Anonymous".to_owned())
    };
    let stakes = if game["rated"] == true {
        "Rated"
    } else {
        "Casual"
    };
    let start = game["createdAt"]
        .as_f64()
        .and_then(|time| DateTime::from_timestamp_millis(time as i64));
    let date = start.map(|at| format!("{:04}.{:02}.{:02}", at.year(), at.month(), at.day()));
    let time = start.map(|at| format!("{:02}:{:02}:{:02}", at.hour(), at.minute(), at.second()));
    let clock = at("/clock/initial").zip(at("/clock/increment"));
    vec![
        (
            "Event",
            at("/speed").map(|speed| format!("{stakes} {speed} game")),
        ),
        (
            "Site",
            at("/id").map(|id| format!("https://lichess.org/{id}")),
        ),
        ("Date", date.clone()),
        ("White", Some(name("white"))),
        ("Black", Some(name("black"))),
        ("Result", Some(lichess_result(game).to_owned())),
        ("UTCDate", date),
        ("UTCTime", time),
        ("WhiteElo", at("/players/white/rating")),
        ("BlackElo", at("/players/black/rating")),
        ("WhiteTitle", at("/players/white/user/title")),
        ("BlackTitle", at("/players/black/user/title")),
        (
            "Variant",
            at("/variant").filter(|variant| variant != "standard"),
        ),
        (
            "TimeControl",
            clock.map(|(base, increment)| format!("{base}+{increment}")),
        ),
        ("ECO", at("/opening/eco")),
        ("Opening", at("/opening/name")),
        ("FEN", at("/initialFen")),
    ]
}

fn lichess_movetext(game: &Value, moves: &str) -> String {
    let mut pgn = String::new();
    for (ply, played) in moves.split_whitespace().enumerate() {
        pgn.extend([played, " "]);
        if let Some(centiseconds) = game["clocks"][ply].as_u64() {
            let seconds = centiseconds / 100;
            let minutes = seconds / 60;
            let _ = write!(
                pgn,
                "{{[%clk {}:{:02}:{:02}]}} ",
                minutes / 60,
                minutes % 60,
                seconds % 60
            );
        }
    }
    pgn + lichess_result(game)
}
