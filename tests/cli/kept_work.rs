//! What the daemon keeps in the library, across being killed.

use serde_json::{Value, json};

use crate::{
    daemon::Daemon,
    library::anns_games,
    sandbox::{Sandbox, items, json_lines, wait_until},
};

fn post(daemon: &Daemon, path: &str, body: Value) -> Value {
    let answer = daemon.ask(&format!("POST /v1/{path}"), &body.to_string());
    assert!(answer.status < 300, "{path}: {}", answer.body);
    answer.json()
}

fn get(daemon: &Daemon, path: &str) -> String {
    let answer = daemon.ask(&format!("GET /v1/{path}"), "");
    assert_eq!(answer.status, 200, "{path}: {}", answer.body);
    answer.body
}

fn json(daemon: &Daemon, path: &str) -> Value {
    serde_json::from_str(&get(daemon, path)).unwrap()
}

fn id(answer: &Value) -> String {
    answer["id"].as_str().unwrap().to_owned()
}

fn finish(daemon: &Daemon, job: &str) {
    wait_until("the job ends", || {
        json(daemon, &format!("jobs/{job}"))["state"] != "running"
    });
    assert_eq!(json(daemon, &format!("jobs/{job}"))["state"], "done");
}

fn restarted(daemon: Daemon, sandbox: &Sandbox) -> Daemon {
    drop(daemon);
    Daemon::start(sandbox, "-d 4")
}

#[test]
fn a_job_goes_on_with_its_files_and_its_result_stays_until_it_is_deleted() {
    let sandbox = Sandbox::new();
    let mut daemon = Daemon::start(&sandbox, "-d 4");
    let input = id(&daemon.ask("POST /v1/uploads", &anns_games()).json());
    let job = id(&post(
        &daemon,
        "jobs",
        json!({"task": "review", "input": input}),
    ));
    daemon = restarted(daemon, &sandbox);
    finish(&daemon, &job);
    let all = |daemon: &Daemon| {
        ["json", "text", "pgn", "html", "homework", "document"]
            .map(|format| get(daemon, &format!("jobs/{job}/result?format={format}")))
    };
    let before = all(&daemon);
    post(&daemon, &format!("work/{job}"), json!({"name": "January"}));

    daemon = restarted(daemon, &sandbox);
    assert!(all(&daemon) == before);
    assert!(
        daemon
            .ask_with(&format!("GET /v1/jobs/{job}/events"), "Last-Event-ID: 500")
            .body
            .contains("event: done")
    );
    let listed = &json(&daemon, "work")["work"][0];
    assert_eq!(
        [&listed["name"], &listed["made_by"]["search"]],
        ["January", "depth 4"]
    );
    assert_eq!(daemon.gauge("searches_total"), 0);
    assert_eq!(
        daemon.ask(&format!("DELETE /v1/work/{job}"), "").status,
        200
    );
    assert_eq!(daemon.ask(&format!("GET /v1/jobs/{job}"), "").status, 410);
}

#[test]
fn a_player_is_shared_with_the_command_line_and_a_drill_keeps_its_question() {
    let sandbox = Sandbox::new();
    let mut daemon = Daemon::start(&sandbox, "-d 4");
    sandbox.write("games.pgn", anns_games());
    let path = daemon.ask(
        "POST /v1/players",
        &json!({"name": "A/b", "games": sandbox.path("games.pgn")}).to_string(),
    );
    assert_eq!(path.json()["sources"].as_array().map_or(0, Vec::len), 0);
    post(
        &daemon,
        "players",
        json!({"name": "A/b", "games": anns_games(), "black": "1. e4 e5 2. Nf3 Nc6 *"}),
    );
    finish(
        &daemon,
        &id(&post(&daemon, "jobs", json!({"task": "update"}))),
    );
    assert_eq!(sandbox.json("players show"), json(&daemon, "players/A%2Fb"));

    let drill = format!("drills/{}", id(&post(&daemon, "drills", json!({}))));
    let open = json(&daemon, &drill);
    daemon = restarted(daemon, &sandbox);
    assert_eq!(json(&daemon, &drill), open);
    let reaction = post(
        &daemon,
        &drill,
        json!({"question": open["question"]["id"], "move": "show"}),
    );
    daemon = restarted(daemon, &sandbox);
    assert_eq!(
        [&reaction["tally"], &json(&daemon, &drill)["tally"]],
        [&json!({"right": 0, "missed": 1}); 2]
    );

    // An answer outlasts a new copy of the file, and is in all that is made of the repertoire.
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    post(
        &daemon,
        "players/A%2Fb/additions",
        json!({"side": "black", "fen": start, "moves": ["d4", "Nf6"]}),
    );
    post(
        &daemon,
        "players/A%2Fb/additions",
        json!({"side": "black", "fen": start, "moves": ["d4", "d5"]}),
    );
    post(
        &daemon,
        "players",
        json!({"name": "a/B", "black": "1. e4 c5 *"}),
    );
    assert!(get(&daemon, "players/A%2Fb/repertoires/black").contains("1. e4 ( 1. d4 d5 ) 1... c5"));
    assert_eq!(items(&sandbox.json("players show")["departures"]).len(), 1);
}

#[test]
fn changes_to_a_file_are_made_once_outlive_the_daemon_and_can_be_taken_back() {
    let sandbox = Sandbox::new();
    let mut daemon = Daemon::start(&sandbox, "-d 4");
    let file = "[Orientation \"black\"]\n\n1. e4 c5 *\n\n[Orientation \"white\"]\n\n1. e4 {Best} e5 2. Ba6 *";
    let origin = json!({"input": [id(&daemon.ask("POST /v1/uploads", file).json())]});
    let edit = id(&post(&daemon, "edits", origin.clone()));
    let change = |id, action, path| json!({"changes": [{"id": id, "action": action, "path": path, "text": "Mine"}]});
    for body in [
        change("a", "comment", json!(["e2e4", "c7c5"])),
        change("b", "play", json!(["d2d4"])),
        change("b", "play", json!(["c2c4"])),
        change("c", "cut", json!(["e2e4"])),
    ] {
        post(&daemon, &format!("edits/{edit}"), body);
    }
    assert_eq!(
        daemon
            .ask(
                &format!("POST /v1/edits/{edit}"),
                &change("d", "play", json!(["e2e5"])).to_string()
            )
            .status,
        400
    );
    daemon = restarted(daemon, &sandbox);
    post(
        &daemon,
        &format!("edits/{edit}"),
        json!({"undo": [json(&daemon, &format!("edits/{edit}"))["last"]["id"]]}),
    );
    let fen = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2";
    post(
        &daemon,
        &format!("edits/{edit}/additions"),
        json!({"side": "white", "fen": fen, "moves": ["Nf3"]}),
    );
    assert_eq!(id(&post(&daemon, "edits", origin)), edit);
    let pgn = get(&daemon, &format!("edits/{edit}/pgn"));
    assert!(
        pgn.contains("1. e4 ( 1. d4 ) 1... c5 { Mine } *")
            && pgn.contains("{ Best } 1... e5 2. Nf3 *"),
        "{pgn}"
    );

    let job = id(&post(
        &daemon,
        "jobs",
        json!({"task": "audit", "input": edit, "side": "white"}),
    ));
    finish(&daemon, &job);
    assert!(!get(&daemon, &format!("jobs/{job}/result?format=text")).contains("Ba6"));
}

#[test]
fn verdicts_come_quickly_first_and_end_with_the_forecast() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "-d 4");
    let steps = json!([{"fen": "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"}, {"uci": "f1a6"}]);
    let news = json_lines(
        &daemon
            .ask(
                "POST /v1/verdicts",
                &json!({"steps": steps, "current": 1, "forecast": true}).to_string(),
            )
            .body,
    );
    assert_eq!(
        [
            &news[0]["known"]["look"],
            &news[0]["verdict"]["others"][0]["class"]
        ],
        ["glance", "bad"]
    );
    assert!(news[5]["forecast"]["index"].is_number() && news[6]["done"] == true);
}
