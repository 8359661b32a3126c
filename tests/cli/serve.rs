//! The daemon's API. `.ci/checks/browser` tests its board.

use std::io::{Read, Write};

use serde_json::{Value, json};

use crate::{
    daemon::{Answer, Daemon},
    sandbox::{Sandbox, json_lines, signal, wait_until, without_work},
};

const ENDLESS: &str = r#"{"depth": 99}"#;

#[test]
fn answers_are_those_of_the_command_line() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "");
    let body = r#"{"moves": ["e4", "e7e5"], "depth": 6, "rating": 1400, "ahead": 1}"#;
    for (route, flag) in [("position", ""), ("line", "-l")] {
        let expected = without_work(
            Sandbox::new().json(&format!("{flag} -d 6 --ahead 1 --rating 1400 e4 e5")),
        );
        let [first, again] =
            [(); 2].map(|()| daemon.ask(&format!("POST /v1/{route}"), body).json());
        assert_eq!(again["work"]["searches"], 0);
        assert_eq!(
            [without_work(first), without_work(again)],
            [expected.clone(), expected]
        );
    }
}

#[test]
fn a_wrong_request_gets_its_status_and_cause() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "line_sharpness/engines.toml",
        "engines.old.argv = ['toga2']",
    );
    let daemon = Daemon::start(&sandbox, "");
    assert_eq!(
        daemon
            .ask("POST /v1/position", r#"{"engine": "old", "depth": 2}"#)
            .json()["engine"]["name"],
        "Toga II 3.0"
    );
    let long = json!({"moves": "Nf3 Nf6 Ng1 Ng8 ".repeat(200)}).to_string();
    for (request, body, status, cause) in [
        ("POST /v1/position", r#"{"moves": ["e5"]}"#, 400, "illegal"),
        ("POST /v1/position", "{", 400, "bad JSON"),
        (
            "POST /v1/position",
            r#"{"options": {"Hash": 1}}"#,
            400,
            "unknown field",
        ),
        (
            "POST /v1/position",
            r#"{"engine": "toga2"}"#,
            400,
            "no engine is named",
        ),
        ("POST /v1/position", r#"{"depth": 0}"#, 400, "from 1"),
        ("POST /v1/position", r#"{"depth": 31}"#, 400, "limit of 30"),
        ("POST /v1/line", &long, 400, "limit of 600"),
        ("POST /v1/line", &" ".repeat(2 << 20), 413, "larger than"),
        ("POST /v1/jobs", "{}", 400, "takes input"),
        (
            "POST /v1/jobs",
            &json!({"input": "e4\n".repeat(6000)}).to_string(),
            400,
            "limit of 10000",
        ),
        ("GET /v1/position", "", 405, "method"),
        ("GET /v1/jobs/none", "", 404, "no such"),
        ("GET /other", "", 404, "no such"),
    ] {
        let answer = daemon.ask(request, body);
        assert!(
            answer.status == status
                && answer.json()["error"]["message"]
                    .as_str()
                    .unwrap()
                    .contains(cause),
            "{request}: {}",
            answer.body
        );
    }
}

#[test]
fn other_sites_and_strangers_are_kept_out() {
    let sandbox = Sandbox::new();
    sandbox.refuses(2, "serve --listen 0.0.0.0:0", &["needs a token"]);
    let daemon = Daemon::start(&sandbox, "--allow-origin https://friend.example");
    let status = |header: &str| daemon.ask_with("GET /v1/engines", header).status;
    assert_eq!(
        [
            "Host: evil.example",
            "Host: localhost.evil.example",
            "Origin: https://evil.example",
            "Origin: null",
            "Origin: http://127.0.0.1:1"
        ]
        .map(status),
        [403; 5]
    );
    assert_eq!(
        [
            "Host: localhost:1",
            &format!("Origin: http://{}", daemon.address)
        ]
        .map(status),
        [200; 2]
    );
    assert!(
        daemon
            .ask_with("OPTIONS /v1/line", "Origin: https://friend.example")
            .head
            .contains("access-control-allow-origin: https://friend.example")
    );
    assert!(
        daemon
            .ask("GET /", "")
            .head
            .contains("content-security-policy: default-src 'none'")
    );

    sandbox.write("token", "\u{FEFF}sesame\r\n");
    let locked = Daemon::start(&sandbox, "--token-file token");
    let status = |header: &str| locked.ask_with("GET /v1/engines", header).status;
    assert_eq!(
        [
            "Accept: */*",
            "Authorization: Bearer sesam",
            "Authorization: Bearer sesame"
        ]
        .map(status),
        [401, 401, 200]
    );
    assert_eq!(
        ["GET /metrics", "GET /healthz"].map(|request| locked.ask(request, "").status),
        [401, 200]
    );
}

#[test]
fn a_job_is_a_batch_that_can_be_followed_and_is_gone_after_a_restart() {
    let (sandbox, input) = (Sandbox::new(), "e4 e5\nnonsense\nd4\n");
    let body = json!({"input": input, "depth": 4}).to_string();
    let daemon = Daemon::start(&sandbox, "");
    let job = format!(
        "GET /v1/jobs/{}",
        daemon.ask("POST /v1/jobs", &body).json()["id"]
            .as_str()
            .unwrap()
    );
    let events = daemon.ask(&format!("{job}/events"), "").body;
    let kinds: Vec<&str> = events
        .lines()
        .filter_map(|line| line.strip_prefix("event: "))
        .collect();
    assert_eq!(
        kinds,
        [
            "position", "position", "position", "error", "position", "position", "done"
        ]
    );
    assert_eq!(
        daemon
            .ask_with(&format!("{job}/events"), "Last-Event-ID: 5")
            .body
            .matches("event:")
            .count(),
        1
    );
    // Only this status keeps an EventSource from connecting again.
    let after_done = daemon.ask_with(&format!("{job}/events"), "Last-Event-ID: 6");
    assert_eq!(after_done.status, 204);
    let ended = daemon.ask(&job, "").json();
    assert_eq!(
        [&ended["state"], &ended["done"], &ended["total"]],
        [&json!("done"), &json!(5), &json!(5)]
    );
    sandbox.write("input", input);
    let batch = json_lines(
        &sandbox
            .ends_with(3, "batch input -d 4 --format jsonl --no-cache")
            .0,
    );
    assert_eq!(
        without_work(ended["positions"].clone()),
        without_work(batch.into())
    );

    drop(daemon);
    let daemon = Daemon::start(&sandbox, "");
    assert_eq!(daemon.ask(&job, "").status, 410);
    let again = daemon.ask("POST /v1/jobs", &body).json();
    daemon.ask(
        &format!("GET /v1/jobs/{}/events", again["id"].as_str().unwrap()),
        "",
    );
    assert_eq!(
        (
            daemon.gauge("positions_total"),
            daemon.gauge("searches_total")
        ),
        (5, 0)
    );
}

#[test]
fn the_queue_is_bounded_and_leaving_frees_the_engines() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "--max-requests 1 --max-depth 99 -j 1");
    let waiting = daemon.send("POST /v1/position", "", ENDLESS);
    wait_until("it is searched", || daemon.gauge("engines_busy") == 1);
    let refused = daemon.ask("POST /v1/position", r#"{"depth": 2}"#);
    assert!(refused.status == 429 && refused.head.contains("retry-after"));
    drop(waiting);
    wait_until("the engine is free", || {
        daemon.gauge("engines_busy") + daemon.gauge("requests_in_hand") == 0
    });

    let jobs: Vec<Answer> = (0..9)
        .map(|_| daemon.ask("POST /v1/jobs", r#"{"input": "e4", "depth": 99}"#))
        .collect();
    assert_eq!((jobs[7].status, jobs[8].status), (202, 429));
    for job in &jobs[..8] {
        assert_eq!(
            daemon
                .ask(
                    &format!("DELETE /v1/jobs/{}", job.json()["id"].as_str().unwrap()),
                    ""
                )
                .json()["state"],
            "cancelled"
        );
    }
    assert_eq!(
        daemon.ask("POST /v1/position", r#"{"depth": 2}"#).status,
        200
    );
}

#[test]
fn a_request_goes_ahead_of_a_job_even_on_one_engine() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "--max-depth 99 -j 1");
    daemon.ask("POST /v1/jobs", r#"{"input": "e4", "depth": 99}"#);
    wait_until("the job is searched", || {
        daemon.gauge("searches_total") == 0 && daemon.gauge("engines_busy") == 1
    });
    assert_eq!(
        daemon.ask("POST /v1/position", r#"{"depth": 3}"#).status,
        200
    );
    assert_eq!(daemon.gauge("jobs_running"), 1);
}

#[test]
fn a_killed_engine_costs_a_retry_and_sigterm_drains() {
    let sandbox = Sandbox::new();
    sandbox.use_faulty_engine("none", 0);
    let mut daemon = Daemon::start(&sandbox, "-j 1");
    let waiting = daemon.send("POST /v1/position", "", r#"{"depth": 11}"#);
    wait_until("it is searched", || {
        sandbox.path("searches").exists() && sandbox.read("searches").contains("depth 11")
    });
    signal("KILL", sandbox.engine_ids()[0]);
    signal("TERM", daemon.process.id());
    assert_eq!(
        without_work(Answer::read(waiting).json()),
        without_work(Sandbox::new().json("-d 11"))
    );
    assert_eq!(daemon.process.wait().unwrap().code(), Some(0));
    sandbox.assert_no_engine_is_left();
}

#[test]
fn an_answer_that_needs_no_body_reaches_a_client_that_is_still_sending_one() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "");
    // More than the sockets can hold, so it is sent only if the daemon reads it.
    let body = " ".repeat(12 << 20);
    for (request, status) in [
        ("GET /healthz", 200),
        ("PUT /v1/line", 405),
        ("POST /nowhere", 404),
        ("POST /v1/line", 413),
    ] {
        assert_eq!(daemon.ask(request, &body).status, status, "{request}");
    }
}

#[test]
fn slow_and_idle_connections_are_closed() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "");
    let starts = [
        "",
        "GET / HT",
        "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n",
        "POST /v1/line HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{",
    ];
    let streams = starts.map(|start| {
        let mut stream = std::net::TcpStream::connect(&daemon.address).unwrap();
        stream
            .set_read_timeout(Some(std::time::Duration::from_secs(120)))
            .unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    });
    let answers = streams.map(|mut stream| {
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer
    });
    assert!(answers[3].starts_with("HTTP/1.1 408"));
}

/// Every key of an answer is described, with its type, and every required key is there.
fn conforms(value: &Value, schema: &Value, description: &Value) -> bool {
    if let Some(reference) = schema["$ref"].as_str() {
        return conforms(
            value,
            description.pointer(&reference[1..]).unwrap(),
            description,
        );
    }
    let may_be = |kind: &str| {
        schema["type"] == kind
            || schema["type"]
                .as_array()
                .is_some_and(|kinds| kinds.contains(&kind.into()))
    };
    if let Some(choices) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        return choices.iter().any(|one| conforms(value, one, description));
    }
    match value {
        _ if schema.get("const").is_some() => schema["const"] == *value,
        Value::Object(fields) => {
            let has_required = schema["required"]
                .as_array()
                .into_iter()
                .flatten()
                .all(|key| fields.contains_key(key.as_str().unwrap()));
            may_be("object")
                && has_required
                && fields.iter().all(|(key, field)| {
                    schema["properties"].is_null()
                        || conforms(field, &schema["properties"][key], description)
                })
        }
        Value::Array(all) => {
            let schema_at = |at| schema["prefixItems"].get(at).unwrap_or(&schema["items"]);
            may_be("array")
                && (all.iter().enumerate())
                    .all(|(at, item)| conforms(item, schema_at(at), description))
        }
        Value::String(_) => {
            may_be("string")
                && schema["enum"]
                    .as_array()
                    .is_none_or(|choices| choices.contains(value))
        }
        Value::Number(number) => may_be("number") || (may_be("integer") && number.is_i64()),
        Value::Bool(_) => may_be("boolean"),
        Value::Null => may_be("null"),
    }
}

#[test]
fn the_description_matches_the_methods_and_the_answers() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "-d 3 --rating 1500 --metrics");
    let description = daemon.ask("GET /openapi.json", "").json();
    assert!(!description.to_string().contains("```"));
    let job = r#"{"input": "[White \"a\"] 1. e4 *\nnonsense"}"#;
    let id = daemon.ask("POST /v1/jobs", job).json()["id"]
        .as_str()
        .unwrap()
        .to_owned();
    daemon.ask(&format!("GET /v1/jobs/{id}/events"), "");
    let lines = r#"{"input": "1. e4 e5 (1... c5 2. Nf3) 2. Nf3 *"}"#;
    let drill = daemon.ask("POST /v1/drills", lines).json()["id"]
        .as_str()
        .unwrap()
        .to_owned();
    let id_of = |request, body| {
        daemon.ask(request, body).json()["id"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let edit = id_of("POST /v1/edits", r#"{"moves": "e4"}"#);
    let spare = id_of("POST /v1/edits", r#"{"moves": "d4"}"#);
    let player = r#"{"name": "Ann", "white": "1. e4 *"}"#;
    daemon.ask("POST /v1/players", player);
    daemon.ask("POST /v1/players", r#"{"name": "Spare"}"#);
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    let addition = json!({"side": "white", "fen": start, "moves": ["d4"]}).to_string();
    let steps = json!({"steps": [{"fen": start}], "current": 0}).to_string();
    // A player's file is not text, so the browser's tests export and import it.
    let paths = description["paths"].as_object().unwrap().iter();
    for (path, operations) in paths.filter(|(path, _)| !path.contains("port")) {
        for method in ["get", "post", "put", "delete"] {
            let (id, name) = match (path.split('/').nth(2), method) {
                (Some("drills"), _) => (&drill, ""),
                (Some("edits"), _) => (&edit, ""),
                (Some("work"), _) => (&spare, ""),
                (Some("players"), "delete") => (&id, "Spare"),
                (Some("players"), _) => (&id, "Ann"),
                _ => (&id, "page.css"),
            };
            let place = (path.replace("{id}", id))
                .replace("{folder}/{name}", "app/main.js")
                .replace("{side}", "white")
                .replace("{name}", name);
            let request = format!("{} {place}", method.to_uppercase());
            let body = match path.as_str() {
                "/v1/jobs" => job,
                "/v1/players" | "/v1/work/{id}" => r#"{"name": "Ann"}"#,
                "/v1/verdicts" => &steps,
                "/v1/edits/{id}" => "{}",
                _ if path.ends_with("additions") => &addition,
                "/v1/drills" | "/v1/pgn" => lines,
                "/v1/drills/{id}" => r#"{"move": "d4"}"#,
                "/v1/reply" | "/v1/verdict" => r#"{"moves": "f3 e5 g4"}"#,
                _ => r#"{"moves": "f3 e5 g4 Qh4"}"#,
            };
            let answer = daemon.ask(&request, body);
            let response = &operations[method]["responses"][answer.status.to_string()];
            assert!(
                if operations[method].is_null() {
                    answer.status == 405
                } else {
                    response.is_object()
                },
                "{request}: {}",
                answer.status
            );
            let schema = &response["content"]["application/json"]["schema"];
            assert!(
                !answer.head.contains("application/json")
                    || schema.is_null()
                    || conforms(&answer.json(), schema, &description),
                "{request}: {}",
                answer.body
            );
        }
    }
}
