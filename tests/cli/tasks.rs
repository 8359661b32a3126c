//! The daemon's jobs give what their commands write.

use serde_json::{Value, json};

use crate::{
    daemon::Daemon,
    review::pupils_games,
    sandbox::{Sandbox, wait_until},
};

const ENDING: &str = "7k/p7/8/8/8/8/P7/7K w";

fn start(daemon: &Daemon, body: &Value) -> String {
    let answer = daemon.ask("POST /v1/jobs", &body.to_string());
    assert_eq!(answer.status, 202, "{}", answer.body);
    format!("/v1/jobs/{}", answer.json()["id"].as_str().unwrap())
}

/// The command runs first, so that both find every search in the cache and even `work` is the same.
/// It writes to stdout, or to a file named `output`.
fn assert_same_results(sandbox: &Sandbox, command: &str, body: &Value, formats: &[(&str, &str)]) {
    sandbox.output(command);
    let daemon = Daemon::start(sandbox, "");
    let job = start(&daemon, body);
    daemon.ask(&format!("GET {job}/events"), "");
    let ended = daemon.ask(&format!("GET {job}"), "").json();
    assert_eq!(
        [&ended["state"], &ended["done"]],
        [&json!("done"), &ended["total"]]
    );
    for (asked, flag) in formats {
        let printed = sandbox.output(&format!("{command} --format {flag}")).stdout;
        let written = std::fs::read(sandbox.path("output")).unwrap_or(printed);
        let answer = daemon.ask(&format!("GET {job}/result?format={asked}"), "");
        assert_eq!(
            (answer.status, answer.body),
            (200, String::from_utf8(written).unwrap())
        );
    }
}

#[test]
fn a_batch_gives_each_format() {
    let sandbox = Sandbox::new();
    let input = "[White \"A\"]\n\n1. e4 e5 (1... g5 2. d4) *\n\n[White \"B\"]\n\n1. e5 *\n";
    sandbox.write("input", input);
    let formats = [
        ("json", "jsonl"),
        ("text", "text"),
        ("csv", "csv"),
        ("pgn", "pgn"),
        ("html", "html"),
    ];
    let body =
        json!({"input": input, "depth": 3, "rating": "auto", "side": "black", "from_ply": 1});
    let command = "batch input -o output -d 3 --rating auto --side black --from-ply 1";
    assert_same_results(&sandbox, command, &body, &formats);
    let body = json!({"task": "batch", "input": input, "dry_run": true, "mainline": true});
    assert_same_results(
        &sandbox,
        "batch input -o output --dry-run --mainline",
        &body,
        &formats,
    );
}

#[test]
fn compare_gives_each_format() {
    let body =
        json!({"task": "compare", "lines": ["Danish Gambit", ENDING], "ahead": 2, "depth": 3});
    let command = format!("compare 'Danish Gambit' '{ENDING}' --ahead 2 -d 3");
    let formats = ["json", "text", "csv", "pgn", "html"].map(|format| (format, format));
    assert_same_results(&Sandbox::new(), &command, &body, &formats);
}

#[test]
fn find_gives_each_format() {
    let body = json!({"task": "find", "fen": ENDING, "side": "white", "plies": 2, "top": 2, "max_loss": 1, "depth": 4});
    let command = format!("find -f '{ENDING}' --side white --plies 2 --top 2 --max-loss 1 -d 4");
    let formats = ["json", "text", "pgn", "html"].map(|format| (format, format));
    assert_same_results(&Sandbox::new(), &command, &body, &formats);
}

#[test]
fn prepare_audit_and_review_give_each_format() {
    let formats = ["json", "text", "pgn", "html"].map(|format| (format, format));
    let (games, lines) = (pupils_games(), "1. e4 e5 2. Ba6 *");
    for (command, body) in [
        (
            "prepare --side white --size 2 -d 3 --games games --opponent pupil --rating-scale lichess e4 e5",
            json!({"task": "prepare", "side": "white", "size": 2, "depth": 3, "games": games, "opponent": "pupil", "rating_scale": "lichess", "moves": "e4 e5"}),
        ),
        (
            "audit lines --side white -d 3 --my-rating 1200",
            json!({"task": "audit", "input": lines, "side": "white", "depth": 3, "my_rating": 1200}),
        ),
        (
            "review input -d 3 --last 2 --rating-scale lichess",
            json!({"task": "review", "input": games, "depth": 3, "last": 2, "rating_scale": "lichess"}),
        ),
    ] {
        let sandbox = Sandbox::new();
        for (name, text) in [("games", &games[..]), ("input", &games), ("lines", lines)] {
            sandbox.write(name, text);
        }
        assert_same_results(&sandbox, command, &body, &formats);
    }
}

#[test]
fn a_job_that_is_cancelled_gives_what_it_had() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "-j 1");
    let job = start(
        &daemon,
        &json!({"task": "find", "side": "white", "plies": 40, "depth": 3}),
    );
    let result = |format: &str| daemon.ask(&format!("GET {job}/result?format={format}"), "");
    assert_eq!(result("json").status, 409);
    wait_until("a ply is done", || {
        daemon.ask(&format!("GET {job}"), "").json()["done"] != 0
    });
    daemon.ask(&format!("DELETE {job}"), "");
    let found = result("json").json();
    assert_eq!(found["complete"], false);
    assert!(found["lines"][0]["san"][0].is_string());
    assert_eq!([result("csv").status, result("xml").status], [400; 2]);
}

#[test]
fn a_task_takes_only_its_own_options_and_no_path() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "");
    for (body, cause) in [
        (json!({"task": "dance"}), "the task must be"),
        (json!({"task": "find"}), "side"),
        (
            json!({"task": "find", "side": "white", "plies": 41}),
            "from 1 to 40",
        ),
        (
            json!({"task": "find", "side": "white", "input": "e4"}),
            "unknown field",
        ),
        (
            json!({"task": "find", "side": "white", "rating": "auto"}),
            "for a batch",
        ),
        (json!({"input": "e4", "plies": 2}), "unknown field"),
        (json!({"input": "e4", "output": "out.csv"}), "unknown field"),
        (
            json!({"input": "e4", "from_ply": 2, "to_ply": 1}),
            "is beyond",
        ),
        (
            json!({"input": "e4", "rating": 1500, "human_model": "./lc0"}),
            "no engine is named",
        ),
        (
            json!({"input": "e4", "movetime": 60_000}),
            "beyond the limit",
        ),
    ] {
        let answer = daemon.ask("POST /v1/jobs", &body.to_string());
        assert!(
            answer.status == 400 && answer.body.contains(cause),
            "{body}: {}",
            answer.body
        );
    }
}
