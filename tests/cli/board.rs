//! The routes that the page is built on.

use serde_json::{Value, json};

use crate::{
    daemon::{Answer, Daemon},
    sandbox::Sandbox,
};

fn post(daemon: &Daemon, path: &str, body: &Value) -> Value {
    let answer = daemon.ask(&format!("POST /v1/{path}"), &body.to_string());
    assert_eq!(answer.status, 200, "{path}: {}", answer.body);
    answer.json()
}

#[test]
fn a_board_gets_its_moves_a_verdict_and_a_reply() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "-d 5");
    let asked = json!({"moves": "e4 e5 Bc4 Nc6 Qh5", "move": "nf6", "rating": 1200});
    assert_eq!(post(&daemon, "moves", &asked)["named"]["uci"], "g8f6");
    let played = &post(&daemon, "verdict", &asked)["played"];
    assert_eq!(
        [&played["class"], &played["refutation"][1]["san"]],
        ["bad", "Qxf7#"]
    );
    assert_eq!(
        post(&daemon, "reply", &json!({"moves": "e4 f6 Qh5+"}))["san"],
        "g6"
    );
    let over = daemon.ask("POST /v1/reply", r#"{"moves": "f3 e5 g4 Qh4"}"#);
    assert!(over.status == 400 && over.body.contains("over"));
}

#[test]
fn a_verdict_has_one_class_and_one_loss_for_each_move() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "-d 8");
    // Nd5 gives a piece back, in a game that stays won.
    let fen = "4k3/pppp4/4p3/8/8/2N2B2/PPPPPP2/R3K3 w - - 0 1";
    let asked =
        json!({"fen": fen, "move": "Nd5", "others": ["a3", "Bh5+", "a2a3"], "rating": 1500});
    let verdict = post(&daemon, "verdict", &asked);
    let played = &verdict["played"];
    assert!(played["class"] == "bad" && played["is_mistake"] == false);
    let others = verdict["others"].as_array().unwrap();
    assert_eq!(others.len(), 2);
    for judged in others.iter().chain([played]) {
        let mut rows = verdict["moves"].as_array().unwrap().iter();
        let row = rows.find(|row| row["uci"] == judged["uci"]).unwrap();
        assert!(row["class"] == judged["class"] && row["loss"] == judged["loss"]);
    }
}

#[test]
fn an_upload_stands_for_its_text_and_moves_can_be_added_to_it() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "");
    let text = "[Event \"One\"]\n\n1. e4 {mine} e5 *\n\n[Event \"Two\"]\n\n1. d4 *\n";
    let id = &daemon.ask("POST /v1/uploads", text).json()["id"];
    assert_eq!(
        post(&daemon, "games", &json!({"input": id}))["titles"],
        json!(["1. One", "2. Two"])
    );
    let added = json!({"input": id, "add": ["e4 c5 Nf3"]}).to_string();
    let written = daemon.ask("POST /v1/pgn", &added).body;
    assert!(
        written.contains("{ mine } 1... e5 ( 1... c5 2. Nf3 )") && written.contains("1. d4"),
        "{written}"
    );

    let gone = json!({"input": "0".repeat(32)}).to_string();
    assert_eq!(daemon.ask("POST /v1/games", &gone).status, 410);
    assert_eq!(daemon.ask("POST /v1/uploads", "").status, 400);
    let huge = daemon.send("POST /v1/uploads", "Content-Length: 200000000\r\n", "");
    assert_eq!(Answer::read(huge).status, 413);
}

#[test]
fn a_drill_shares_its_progress_with_the_command() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "-d 4");
    let begun = post(
        &daemon,
        "drills",
        &json!({"input": "1. e4 *", "side": "white"}),
    );
    let drill = format!("drills/{}", begun["id"].as_str().unwrap());
    assert_eq!(
        post(&daemon, &drill, &json!({"move": "d4"}))["outcome"],
        "not_in_repertoire"
    );
    assert_eq!(
        post(&daemon, &drill, &json!({"move": "e2e4"}))["outcome"],
        "right"
    );
    assert!(daemon.ask(&format!("GET /v1/{drill}"), "").json()["question"].is_null());
    sandbox.write("lines.pgn", "1. e4 *");
    assert!(
        sandbox
            .text("drill lines.pgn --side white")
            .starts_with("Nothing is due")
    );
}

#[test]
fn every_route_is_behind_the_guards() {
    let sandbox = Sandbox::new();
    sandbox.write("token", "sesame");
    let daemon = Daemon::start(&sandbox, "--token-file token");
    let description = daemon.ask("GET /openapi.json", "").json();
    let paths = description["paths"].as_object().unwrap();
    assert!(paths.contains_key("/v1/uploads") && paths.len() > 15);
    for (path, methods) in paths {
        for method in methods.as_object().unwrap().keys() {
            let request = format!("{} {}", method.to_uppercase(), path.replace(['{', '}'], ""));
            let status = |header| daemon.ask_with(&request, header).status;
            assert_eq!(status("Host: other.invalid"), 403, "{request}");
            assert_eq!(status("Origin: http://other.invalid"), 403, "{request}");
            assert_eq!(
                status("Accept: */*") == 401,
                path.starts_with("/v1") || path == "/metrics",
                "{request}"
            );
        }
    }
}
