//! `--nodes`, on every command that analyses and in the daemon.

use serde_json::json;

use crate::{
    daemon::Daemon,
    sandbox::{Sandbox, without_work},
};

const ENDING: &str = "4k3/8/8/8/8/8/4P3/4K3 w";

#[test]
fn each_command_searches_by_nodes_alone() {
    let sandbox = Sandbox::new();
    sandbox.use_faulty_engine("none", 0);
    sandbox.write("positions", ENDING);
    for command in [
        format!("-f '{ENDING}'"),
        format!("-l --ahead 0 -f '{ENDING}' e4"),
        "batch positions".to_owned(),
        format!("find --side white --plies 2 -f '{ENDING}'"),
        format!("play --white faulty --black human -f '{ENDING}'"),
    ] {
        sandbox.write("searches", "");
        sandbox.text(&format!("{command} --nodes 800 --no-cache -j 1"));
        let searches = sandbox.read("searches");
        let is_by_nodes = |line: &str| line.starts_with("go depth 99 nodes");
        assert!(
            searches.contains("nodes 800") && searches.lines().all(is_by_nodes),
            "{command}: {searches}"
        );
    }
}

#[test]
fn the_result_repeats_and_is_cached_under_its_own_limit() {
    let sandbox = Sandbox::new();
    let first = sandbox.json("--nodes 2000 -j 1 e4 e5");
    assert_eq!(first["settings"]["nodes"], 2000);
    let again = sandbox.json("--nodes 2000 e4 e5");
    assert_eq!(again["work"]["searches"], 0);
    let elsewhere = Sandbox::new().json("--nodes 2000 -j 3 e4 e5");
    assert_eq!(without_work(again), without_work(first.clone()));
    assert_eq!(without_work(elsewhere), without_work(first));
    assert_eq!(sandbox.json("--nodes 2001 e4 e5")["work"]["cache_hits"], 0);
    let text = sandbox.text("--nodes 2000 e4 e5");
    assert!(text.contains("at 2000 nodes a move"), "{text}");
}

#[test]
fn a_wrong_number_or_a_second_limit_is_refused() {
    let sandbox = Sandbox::new();
    for (flags, cause) in [
        ("--nodes 0", "from 1 to 2000000000"),
        ("--nodes -5", "from 1 to 2000000000"),
        ("--nodes 2000000001", "from 1 to 2000000000"),
        ("--nodes 10k", "a whole number"),
        ("--nodes 5 -d 5", "cannot be used with"),
        ("--nodes 5 --movetime 5", "cannot be used with"),
    ] {
        sandbox.refuses(2, flags, &[cause]);
    }
    sandbox.write("positions", ENDING);
    sandbox.text("batch positions --nodes 500 -o out");
    sandbox.refuses(
        2,
        "batch positions --nodes 600 -o out --resume",
        &["nodes: 500, not 600"],
    );
}

#[test]
fn the_daemon_takes_nodes_up_to_its_limit() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "-d 3 --max-nodes 1000");
    let body = json!({"fen": ENDING, "nodes": 1000}).to_string();
    assert_eq!(
        without_work(daemon.ask("POST /v1/position", &body).json()),
        without_work(Sandbox::new().json(&format!("--nodes 1000 -f '{ENDING}'")))
    );
    for (body, cause) in [
        (json!({"nodes": 1001}), "limit of 1000"),
        (json!({"nodes": -1}), "from 1 to"),
        (json!({"nodes": 5, "depth": 5}), "only one of"),
    ] {
        let answer = daemon.ask("POST /v1/position", &body.to_string());
        assert!(
            answer.status == 400 && answer.body.contains(cause),
            "{}",
            answer.body
        );
    }
    let job = json!({"input": ENDING, "nodes": 700}).to_string();
    let job = daemon.ask("POST /v1/jobs", &job).json();
    let events = format!("GET /v1/jobs/{}/events", job["id"].as_str().unwrap());
    assert!(daemon.ask(&events, "").body.contains(r#""nodes":700"#));
}
