//! A snapshot of each output format, so that no change to one goes unseen.

use insta::assert_snapshot;

use crate::{
    daemon::Daemon,
    fixtures::{BACK_RANK, PAWN_ENDING, with_the_same_engine},
};

const SCHOLAR: &str = "e4 e5 Qh5 Nc6 Bc4";

/// Replaces whatever stands between each `start` and the `end` after it.
fn elide(text: &str, start: &str, end: &str) -> String {
    let mut parts = text.split(start);
    let mut elided = parts.next().unwrap().to_owned();
    for part in parts {
        let (_, rest) = part.split_once(end).unwrap();
        elided.extend([start, "…", end, rest]);
    }
    elided
}

/// Without `work`, which varies, and with a line break between list entries, for a legible diff.
fn json(text: &str) -> String {
    elide(text, r#""work":{"#, "}").replace("},{", "},\n{")
}

/// Without the files of `web/`, which every page has.
fn page(html: &str) -> String {
    let html = elide(html, "<style>", "</style>");
    let html = elide(&html, "<defs>", "</defs>");
    elide(&html, "<script type=\"importmap\">", "</script>")
}

#[test]
fn a_position() {
    let sandbox = with_the_same_engine();
    let plain = format!("-f '{PAWN_ENDING}' -d 10");
    assert_snapshot!("position_plain_text", sandbox.text(&plain));
    let written = sandbox.text(&format!("{plain} --scale win --exhaustive --json"));
    assert_snapshot!("position_plain_json", json(&written));

    let full = format!("{SCHOLAR} -d 8 --rating 1200 --metrics");
    let written = sandbox.text(&format!("{full} --all --html page.html"));
    assert_snapshot!("position_text", written);
    assert_snapshot!("position_html", page(&sandbox.read("page.html")));
    let written = sandbox.text(&format!("{full} --json"));
    assert_snapshot!("position_json", json(&written));
}

#[test]
fn a_line() {
    let sandbox = with_the_same_engine();
    let plain = format!("-l -f '{BACK_RANK}' Ra3 Rd8 -d 6 --ahead 2");
    assert_snapshot!("line_plain_text", sandbox.text(&plain));

    let full = format!("{plain} --rating 1500 --time-control 180+2 --metrics");
    let written = sandbox.text(&format!("{full} --html page.html"));
    assert_snapshot!("line_text", written);
    assert_snapshot!("line_html", page(&sandbox.read("page.html")));
    let written = sandbox.text(&format!("{full} --json"));
    assert_snapshot!("line_json", json(&written));
}

#[test]
fn a_batch() {
    let sandbox = with_the_same_engine();
    for (name, flags, formats) in [
        (
            "batch",
            "--rating auto --metrics",
            "text jsonl csv pgn html",
        ),
        ("batch_plain", "--mainline", "text csv pgn"),
        ("batch_dry", "--dry-run", "text jsonl csv pgn html"),
    ] {
        for format in formats.split(' ') {
            let command = format!("batch games.pgn -d 6 {flags} --format {format}");
            let (written, messages) = sandbox.ends_with(3, &command);
            let written = match format {
                "jsonl" => json(&written),
                "html" => page(&written),
                "text" => format!("{written}\nOn stderr:\n{messages}"),
                _ => written,
            };
            assert_snapshot!(format!("{name}_{format}"), written);
        }
    }
}

#[test]
fn found_lines() {
    let sandbox = with_the_same_engine();
    let find = |flags: &str| sandbox.text(&format!("find --side white -d 4 {SCHOLAR} {flags}"));
    assert_snapshot!("find_plain_text", find("--plies 2 --top 2"));

    let rated = |format| {
        find(&format!(
            "--plies 2 --top 1 --rating 1200 --format {format}"
        ))
    };
    assert_snapshot!("find_text", rated("text"));
    assert_snapshot!("find_json", json(&rated("json")));
    assert_snapshot!("find_pgn", rated("pgn"));
    assert_snapshot!("find_html", page(&rated("html")));
}

#[test]
fn the_daemons_answers() {
    let sandbox = with_the_same_engine();
    let daemon = Daemon::start(&sandbox, "-d 6");
    let ask = |request: &str, body: &str| {
        let answer = daemon.ask(request, body);
        format!("{}\n{}", answer.status, json(&answer.body))
    };
    let line = serde_json::json!({"fen": PAWN_ENDING, "moves": ["Kd5"]}).to_string();
    let rated = serde_json::json!({"fen": PAWN_ENDING, "rating": 1500, "metrics": true});
    assert_snapshot!("daemon_engines", ask("GET /v1/engines", ""));
    assert_snapshot!("daemon_parse", ask("POST /v1/parse", &line));
    assert_snapshot!("daemon_line", ask("POST /v1/line", &line));
    let answer = ask("POST /v1/position", &rated.to_string());
    assert_snapshot!("daemon_position", answer);

    let refusals = [
        ask("POST /v1/position", r#"{"moves": ["e5"]}"#),
        ask("POST /v1/position", r#"{"depth": 31}"#),
        ask("POST /v1/position", r#"{"engine": "absent"}"#),
        ask("POST /v1/jobs", r#"{"input": ""}"#),
        ask("GET /v1/position", ""),
        ask("GET /nowhere", ""),
    ];
    assert_snapshot!("daemon_refusals", refusals.concat());

    let input = serde_json::json!({"input": format!("{PAWN_ENDING}\ne4 e4\n"), "rating": "auto"});
    let job = daemon.ask("POST /v1/jobs", &input.to_string()).json();
    let id = job["id"].as_str().unwrap();
    let events = ask(&format!("GET /v1/jobs/{id}/events"), "");
    // A slow machine gets comments that keep the connection alive.
    let events = events.replace("\n:\n\n", "\n");
    assert_snapshot!("daemon_events", events.replace(id, "ID"));
    let ended = ask(&format!("GET /v1/jobs/{id}"), "");
    assert_snapshot!("daemon_job", ended.replace(id, "ID"));
}
