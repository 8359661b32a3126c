//! Every front end and every format tells the same notes.

use std::io::Write;

use serde_json::{Value, json};

use crate::{
    daemon::{Answer, Daemon},
    sandbox::{Sandbox, items},
};

const GAME: &str = "[White \"A\"]\n[Black \"B\"]\n\n\
    1. e4 e5 2. Nf3 Nc6 3. Bc4 Nd4 4. Nxe5 Qg5 5. Nxf7 Qxg2 6. Rf1 Qxe4+ 7. Be2 Nf3# 0-1\n";
/// The tables, the cache and the rating each give a warning.
const TROUBLE: &str = "-d 2 --syzygy nowhere --cache game.pgn/cache --rating 3900";
const WARNINGS: [&str; 3] = ["no endgame tables", "cannot use the cache", "3900 is"];

fn with_inputs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.pgn", GAME);
    sandbox.write("line.pgn", "1. e4 *\n");
    sandbox
}

fn assert_warns(text: &str) {
    for warning in WARNINGS {
        assert!(text.contains(warning), "no \"{warning}\" in {text}");
    }
}

#[test]
fn json_pages_and_stderr_have_the_same_warnings() {
    let sandbox = with_inputs();
    for (command, page_flag) in [
        ("e4", "--html"),
        ("-l e4", "--html"),
        ("find --side white --plies 1", "--html"),
        ("prepare --side white --size 1", "-o"),
        ("audit line.pgn --side white", "-o"),
        ("review game.pgn --player A", "-o"),
    ] {
        let (stdout, stderr) = sandbox.ends_with(0, &format!("{command} {TROUBLE} --json"));
        assert_warns(&stderr);
        let report: Value = serde_json::from_str(&stdout).unwrap();
        let notes = items(&report["notes"]).iter().flat_map(Value::as_str);
        let mut in_json = Vec::from_iter(notes.map(|note| format!("warning: {note}")));
        let mut logged = Vec::from_iter(stderr.lines());
        in_json.sort();
        logged.sort_unstable();
        assert_eq!(in_json, logged, "{command}");

        sandbox.text(&format!("{command} {TROUBLE} {page_flag} page.html"));
        assert_warns(&sandbox.read("page.html"));
    }
    sandbox.text(&format!("batch line.pgn {TROUBLE} -o batch.html"));
    assert_warns(&sandbox.read("batch.html"));
}

#[test]
fn every_route_has_the_warnings() {
    let sandbox = with_inputs();
    let daemon = Daemon::start(&sandbox, TROUBLE);
    for (route, body, key) in [
        ("position", "", "notes"),
        ("line", r#"{"moves": "e4"}"#, "notes"),
        ("verdict", "", "warnings"),
        ("reply", "", "notes"),
        (
            "drills",
            r#"{"input": "1. e4 *", "side": "white"}"#,
            "notes",
        ),
    ] {
        let answer = daemon.ask(&format!("POST /v1/{route}"), body);
        assert_warns(&answer.json()[key].to_string());
    }
    for query in [
        json!({"input": "1. e4 *"}),
        json!({"task": "find", "side": "white", "plies": 1}),
        json!({"task": "review", "input": GAME, "player": "A"}),
    ] {
        let job = daemon.ask("POST /v1/jobs", &query.to_string()).json();
        let job = format!("GET /v1/jobs/{}", job["id"].as_str().unwrap());
        assert_warns(&daemon.ask(&format!("{job}/events"), "").body);
        assert_warns(&daemon.ask(&job, "").json()["warnings"].to_string());
        assert_warns(&daemon.ask(&format!("{job}/result?format=html"), "").body);
    }
}

#[test]
fn each_front_end_names_its_own_control() {
    let sandbox = with_inputs();
    sandbox.refuses(2, "review game.pgn", &["--player"]);
    sandbox.refuses(2, "find --side white --max-loss 99", &["--max-loss"]);
    let daemon = Daemon::start(&sandbox, "-d 2");
    for (query, key) in [
        (
            json!({"task": "find", "side": "white", "max_loss": 99}),
            "max_loss",
        ),
        (
            json!({"input": GAME, "from_ply": 3, "to_ply": 2}),
            "from_ply",
        ),
        (json!({"task": "review", "input": GAME}), "player"),
    ] {
        let mut answer = daemon.ask("POST /v1/jobs", &query.to_string()).json();
        if let Some(id) = answer["id"].as_str() {
            let job = format!("GET /v1/jobs/{id}");
            daemon.ask(&format!("{job}/events"), "");
            answer = daemon.ask(&job, "").json()["errors"][0].take();
        }
        let message = answer["error"]["message"].as_str().unwrap();
        assert!(message.contains(&format!("\"{key}\"")), "{message}");
        assert!(!message.contains("--"), "{message}");
    }
}

#[test]
fn a_body_of_unknown_length_is_refused_at_the_limit() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "");
    let mut stream = std::net::TcpStream::connect(&daemon.address).unwrap();
    let head = "POST /v1/line HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nTransfer-Encoding: chunked";
    let chunk = " ".repeat(2 << 20);
    write!(
        stream,
        "{head}\r\n\r\n{:x}\r\n{chunk}\r\n0\r\n\r\n",
        chunk.len()
    )
    .unwrap();
    let answer = Answer::read(stream);
    assert_eq!(answer.status, 413);
    assert_eq!(answer.json()["error"]["code"], "too_large");
}

#[test]
fn no_format_lets_a_name_reverse_the_text() {
    let sandbox = Sandbox::new();
    let game = GAME.replace("\"B\"", "\"B\u{202E}x\"");
    sandbox.write("game.pgn", game.replace("Nd4", "Nd4 { a\u{2067}b }"));
    for (command, formats) in [
        (
            "batch game.pgn --from-ply 5 --to-ply 6",
            "text jsonl csv pgn html",
        ),
        ("review game.pgn --player A", "text json pgn html"),
    ] {
        for format in formats.split(' ') {
            let (stdout, stderr) =
                sandbox.ends_with(0, &format!("{command} -d 4 --format {format}"));
            assert!(
                !(stdout + &stderr).contains(['\u{202E}', '\u{2067}']),
                "{command}: {format}"
            );
        }
    }
}
