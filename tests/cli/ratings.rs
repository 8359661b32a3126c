//! Ratings on any scale and clocks as players write them, typed, in the config and in games.

use serde_json::{Value, json};

use crate::{
    daemon::Daemon,
    sandbox::{Sandbox, items, json_lines},
};

const POSITION: &str = "e4 e5 -d 2";
const CONFIG: &str = "line_sharpness/engines.toml";

fn person(risk: &Value) -> Value {
    json!([
        risk["rating"],
        risk["given"]["scale"],
        risk["given"]["rating"],
        risk["time_control"]
    ])
}

#[test]
fn a_typed_rating_is_converted_at_the_speed_of_the_clock() {
    let sandbox = Sandbox::new();
    let risk = |flags: &str| sandbox.json(&format!("{POSITION} --rating {flags}"))["risk"].take();
    for (flags, expected) in [
        ("lichess:1470", json!([1470, null, null, "600+0"])),
        ("chesscom:1100", json!([1470, "chesscom", 1100, "600+0"])),
        (
            "chesscom:1000 --time-control 3+2",
            json!([1420, "chesscom", 1000, "180+2"]),
        ),
        (
            "fide:1650 --time-control 90+30",
            json!([1865, "fide", 1650, "5400+30"]),
        ),
    ] {
        assert_eq!(person(&risk(flags)), expected, "{flags}");
    }
    let converted = risk("chesscom:1100");
    assert_eq!(converted["blunder"], risk("1470")["blunder"]);
    let lowest = &converted["by_rating"][0];
    assert_eq!([&lowest["rating"], &lowest["given"]["rating"]], [870, 400]);

    let text = sandbox.text(&format!("{POSITION} --rating chesscom:1100"));
    for part in [
        "chess.com rapid 1100, about Lichess 1470, and 10+0",
        "at 400,",
    ] {
        assert!(text.contains(part), "{text}");
    }
    sandbox.refuses(2, "e4 --rating uscf:1500", &["fide:1650"]);
}

#[test]
fn the_configs_rating_and_clock_stand_in_but_not_for_those_of_the_games() {
    let sandbox = Sandbox::new();
    sandbox.refuses(2, "e4 --likely", &["--rating"]);
    sandbox.write(CONFIG, "rating = 'chesscom:1000'\ntime_control = '3+2'");
    let risk = |flags: &str| person(&sandbox.json(&format!("{POSITION} {flags}"))["risk"]);
    assert_eq!(risk("--likely"), json!([1420, "chesscom", 1000, "180+2"]));
    assert_eq!(risk("--rating 1900"), json!([1900, null, null, "180+2"]));

    let prepare = "prepare --side black --size 1 -d 1";
    let opponent = |flags: &str| person(&sandbox.json(&format!("{prepare} {flags}"))["opponent"]);
    assert_eq!(opponent(""), json!([1420, "chesscom", 1000, "180+2"]));
    let game = r#"[Site "Leeds ENG"] [White "Doe"] [WhiteElo "1650"] e4 e5 *"#;
    sandbox.write("games", game);
    assert_eq!(
        opponent("--games games"),
        json!([1865, "fide", 1650, "5400+30"])
    );

    sandbox.write(CONFIG, "rating = 'elo'");
    sandbox.refuses(2, POSITION, &["line 1", "fide:1650"]);
}

#[test]
fn a_games_ratings_are_converted_and_kept_so_in_a_checkpoint() {
    let sandbox = Sandbox::new();
    let game = r#"[White "Doe"] [WhiteElo "1100"] [TimeControl "600"] f3 e5 g4 Qh4# 0-1"#;
    sandbox.write("games", game);
    let batch = "batch games -d 1 --to-ply 0 --rating auto --rating-scale chesscom -o out.jsonl";
    let said = "chess.com rapid 1100, about Lichess 1470";
    assert!(sandbox.ends_with(0, batch).1.contains(said));
    let merged = json_lines(&sandbox.text("merge out.jsonl"));
    assert_eq!(
        person(&merged[0]["risk"]),
        json!([1470, "chesscom", 1100, "600+0"])
    );

    sandbox.write("games", format!("[Site \"Chess.com\"] {game}"));
    let review = sandbox.json("review games -d 1");
    assert_eq!(review["by_game"][0]["rating"], 1470);
    assert_eq!(
        items(&review["notes"]),
        &[json!(format!("The rating is taken as {said}."))]
    );
    assert!(
        sandbox
            .text("review games -d 1")
            .contains("peers rated chess.com 1100")
    );
}

#[test]
fn a_request_and_a_seat_take_any_scale() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "");
    let ask = |rating: &str| {
        let body = json!({"moves": "e4", "depth": 1, "rating": rating, "time_control": "15+10"});
        daemon.ask("POST /v1/position", &body.to_string())
    };
    assert_eq!(
        person(&ask("fide:1650").json()["risk"]),
        json!([1865, "fide", 1650, "900+10"])
    );
    assert_eq!(ask("fide:16500").status, 400);

    sandbox.typing(
        "play --white human --black human:fide:1650 -d 1 --pgn game.pgn",
        "e4;quit",
    );
    assert!(
        sandbox
            .read("game.pgn")
            .contains("[Black \"human:FIDE 1650\"]")
    );
}
