//! The cache: it saves work, changes no answer, and survives what happens to files.

use std::{
    process::{Command, Stdio},
    time::Duration,
};

use rusqlite::Connection;
use serde_json::Value;

use crate::{
    daemon::Daemon,
    sandbox::{Sandbox, number, stockfish, wait_until, without_notes, without_work},
};

const ANALYSIS: &str = "-d 10 -f '4k3/3pp3/8/8/8/8/3PP3/4K3 w'";

fn fresh(arguments: &str) -> Value {
    without_work(Sandbox::new().json(&format!("{arguments} --no-cache")))
}

fn stored_searches(sandbox: &Sandbox, file: &str) -> u64 {
    let info = sandbox.text(&format!("cache info --cache {file}"));
    info.lines()
        .find_map(|line| line.strip_prefix("Searches"))
        .unwrap()
        .trim()
        .parse()
        .unwrap()
}

#[test]
fn a_repeated_command_starts_no_engine() {
    let sandbox = Sandbox::new();
    sandbox.use_faulty_engine("none", 0);
    let first = sandbox.json("-d 9 Nf3 Nf6 d4");
    assert_eq!(
        number(&first["work"]["searches"]) as usize,
        sandbox.read("searches").lines().count()
    );
    let started = sandbox.engine_ids().len();
    assert_eq!(
        without_work(sandbox.json("-d 9 Nf3 Nf6 d4")),
        without_work(first.clone())
    );
    let transposed = sandbox.json("-d 9 d4 Nf6 Nf3");
    assert_eq!(
        (
            &transposed["moves"],
            number(&transposed["work"]["searches"])
        ),
        (&first["moves"], 0.0)
    );
    assert_eq!(sandbox.engine_ids().len(), started);
}

#[test]
fn a_cached_answer_is_the_fresh_one_whatever_ran_before() {
    let sandbox = Sandbox::new();
    for settings in ["--ok 2 --bad 3", "", "--exhaustive"] {
        let arguments = format!("-d 11 {settings} e4 d5");
        assert_eq!(without_work(sandbox.json(&arguments)), fresh(&arguments));
    }
    let other_thresholds = sandbox.json("-d 11 --ok 0.3 --bad 0.7 e4 d5");
    assert_eq!(other_thresholds["work"]["searches"], 0);
    assert_eq!(
        without_work(other_thresholds),
        fresh("-d 11 --ok 0.3 --bad 0.7 e4 d5")
    );
}

#[test]
fn the_same_search_in_flight_is_made_once() {
    // Each position but the first is also a move of the one before.
    let line = Sandbox::new().json("-d 5 --exhaustive -l --ahead 0 --no-cache e4 e5");
    let past_a_spike = 1;
    assert_eq!(line["work"]["searches"], 1 + 20 + 20 + 29 + past_a_spike);
}

#[test]
fn other_options_are_another_engine_and_what_cannot_be_repeated_is_not_kept() {
    let sandbox = Sandbox::new();
    sandbox.json(ANALYSIS);
    let larger_hash = format!("{ANALYSIS} --option Hash=32");
    assert_eq!(sandbox.json(&larger_hash)["work"]["cache_hits"], 0);
    for arguments in ["--movetime 5", "-d 3 --option Threads=2"] {
        sandbox.json(&format!("{arguments} --cache other"));
        assert_eq!(stored_searches(&sandbox, "other"), 0);
    }
}

#[test]
fn an_engine_that_changes_behind_a_wrapper_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "line_sharpness/engines.toml",
        "default = 'a'\nengines.a.argv = ['sh', '-c', 'exec $(cat chosen)']",
    );
    sandbox.write("chosen", stockfish().to_str().unwrap());
    sandbox.json("-d 4");
    sandbox.write(
        "chosen",
        stockfish()
            .with_file_name("fairy-stockfish")
            .to_str()
            .unwrap(),
    );
    assert_eq!(
        without_work(sandbox.json("-d 4 e4 e5")),
        fresh("-e fairy-stockfish -d 4 e4 e5")
    );
    assert_eq!(
        without_work(sandbox.json("-d 4")),
        fresh("-e fairy-stockfish -d 4")
    );
    sandbox.write("chosen", stockfish().to_str().unwrap());
    sandbox.write("lines", "d4");
    sandbox.refuses(1, "batch lines -d 3 -o out", &["the engine has changed"]);
}

#[test]
fn processes_share_a_new_file() {
    let sandbox = Sandbox::new();
    let start = |_| {
        sandbox
            .command(&format!("{ANALYSIS} -j 1 --json"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let expected = fresh(ANALYSIS);
    for running in [0; 4].map(start) {
        let output = running.wait_with_output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert_eq!(
            without_work(without_notes(serde_json::from_slice(&output.stdout).unwrap()).0),
            expected
        );
    }
}

#[test]
fn a_kill_loses_only_unfinished_searches() {
    let (sandbox, arguments) = (Sandbox::new(), "-d 8 -l --ahead 0 e4 e5 Nf3 Nc6 Bb5 a6 Ba4");
    let mut running = sandbox
        .command(&format!("{arguments} -j 1 --cache c"))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("searches are stored", || {
        stored_searches(&sandbox, "c") >= 20
    });
    running.kill().unwrap();
    running.wait().unwrap();
    let resumed = sandbox.json(&format!("{arguments} --cache c"));
    assert!(number(&resumed["work"]["cache_hits"]) >= 20.0);
    assert_eq!(without_work(resumed), fresh(arguments));
}

/// Runs the analysis on a spoiled cache, which must cost one warning and nothing else.
fn survives(sandbox: &Sandbox, file: &str, warning: &str) {
    let (stdout, stderr) = sandbox.ends_with(0, &format!("{ANALYSIS} --cache {file} --json"));
    let (report, notes) = without_notes(serde_json::from_str(&stdout).unwrap());
    assert_eq!(without_work(report), fresh(ANALYSIS));
    assert!(notes.contains(warning), "{notes}");
    assert!(
        stderr.lines().count() == 1 && stderr.contains(warning),
        "{stderr}"
    );
}

fn spoil(sandbox: &Sandbox, file: &str, statement: &str) {
    sandbox.json(&format!("{ANALYSIS} --cache {file}"));
    Connection::open(sandbox.path(file))
        .unwrap()
        .execute_batch(statement)
        .unwrap();
}

#[test]
fn a_corrupt_cache_is_set_aside() {
    let sandbox = Sandbox::new();
    let usual = "line_sharpness/cache.sqlite";
    sandbox.write(usual, "not a database ".repeat(500));
    assert!(sandbox.ends_with(0, ANALYSIS).1.contains("set aside"));
    let aside = sandbox.read(&format!("{usual}.corrupt-1"));
    assert!(aside.starts_with("not a database"));
    assert!(stored_searches(&sandbox, usual) > 0);
    spoil(&sandbox, "cut", "");
    let whole = std::fs::read(sandbox.path("cut")).unwrap();
    sandbox.write("cut", &whole[..5000]);
    survives(&sandbox, "cut", "set aside");
    spoil(
        &sandbox,
        "rotten",
        "UPDATE searches SET evaluation = zeroblob(40)",
    );
    survives(&sandbox, "rotten", "set aside");
}

#[test]
fn a_newer_cache_is_left_untouched() {
    let sandbox = Sandbox::new();
    spoil(&sandbox, "newer", "PRAGMA user_version = 2");
    let before = std::fs::read(sandbox.path("newer")).unwrap();
    survives(&sandbox, "newer", "newer release");
    sandbox.refuses(1, "cache clear --cache newer", &["newer release"]);
    assert_eq!(std::fs::read(sandbox.path("newer")).unwrap(), before);
}

#[test]
fn a_file_that_is_not_a_cache_is_refused_and_left_untouched() {
    let sandbox = Sandbox::new();
    spoil(&sandbox, "foreign", "PRAGMA application_id = 7");
    sandbox.write("mine.pgn", "1. e4 e5 *\n".repeat(50));
    sandbox.write("tiny", "*");
    for file in ["foreign", "mine.pgn", "tiny"] {
        let before = std::fs::read(sandbox.path(file)).unwrap();
        for command in [ANALYSIS, "cache clear", "cache merge foreign"] {
            sandbox.refuses(2, &format!("{command} --cache {file}"), &["not a cache"]);
        }
        assert_eq!(std::fs::read(sandbox.path(file)).unwrap(), before);
    }
}

#[test]
fn a_cache_that_cannot_be_written_costs_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    survives(&sandbox, "file/cache", "not kept");
    // File permissions do not bind root, so the database itself refuses.
    let refusal = "DELETE FROM searches; CREATE TRIGGER full BEFORE INSERT ON searches BEGIN SELECT raise(ABORT, 'disk is full'); END";
    spoil(&sandbox, "full", refusal);
    survives(&sandbox, "full", "disk is full");
}

#[test]
fn a_limit_on_file_size_costs_a_warning() {
    let sandbox = Sandbox::new();
    let arguments = "-d 4 -l --ahead 0 e4 e5 Nf3";
    let program = env!("CARGO_BIN_EXE_line_sharpness");
    let limited =
        format!("ulimit -f 128; exec {program:?} {arguments} --config /dev/null --cache c --json");
    let output = Command::new("sh")
        .args(["-c", &limited])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(0), "{stderr}");
    assert!(
        stderr.lines().count() == 1 && stderr.contains("not kept"),
        "{stderr}"
    );
    assert_eq!(
        without_work(without_notes(serde_json::from_slice(&output.stdout).unwrap()).0),
        fresh(arguments)
    );
}

#[test]
fn a_lock_holds_up_no_request_and_loses_no_search() {
    let sandbox = Sandbox::new();
    sandbox.json("-d 1 --cache c");
    let before = stored_searches(&sandbox, "c");
    let daemon = Daemon::start(&sandbox, "--cache c");
    let lock = Connection::open(sandbox.path("c")).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(
        daemon.ask("POST /v1/position", r#"{"depth": 2}"#).status,
        200
    );
    // Longer than anything waits for a lock.
    std::thread::sleep(Duration::from_secs(6));
    assert_eq!(
        daemon.ask("POST /v1/position", r#"{"depth": 3}"#).status,
        200
    );
    assert_eq!(stored_searches(&sandbox, "c"), before);
    drop(lock);
    wait_until("both positions are stored", || {
        stored_searches(&sandbox, "c") == 3 * before
    });
}

#[test]
fn a_cache_that_could_not_be_opened_is_used_once_it_can_be() {
    let sandbox = Sandbox::new();
    sandbox.write("obstacle", "");
    let daemon = Daemon::start(&sandbox, "--cache obstacle/c");
    assert_eq!(
        daemon.ask("POST /v1/position", r#"{"depth": 2}"#).status,
        200
    );
    std::fs::remove_file(sandbox.path("obstacle")).unwrap();
    wait_until("the searches are stored", || {
        stored_searches(&sandbox, "obstacle/c") > 0
    });
    wait_until("the warning is withdrawn", || {
        daemon.ask("POST /v1/position", r#"{"depth": 2}"#).json()["notes"].is_null()
    });
}

#[test]
fn the_size_stays_under_its_cap() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "line_sharpness/engines.toml",
        "cache = { path = '~/small', max_megabytes = 0.06 }",
    );
    let searches = number(
        &sandbox.json("-d 6 -l --ahead 0 e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7")["work"]["searches"],
    );
    assert!(sandbox.path("small").metadata().unwrap().len() <= 62_000);
    assert!((20..searches as u64 - 50).contains(&stored_searches(&sandbox, "small")));
}

#[test]
fn caches_are_merged_and_cleared() {
    let sandbox = Sandbox::new();
    sandbox.json("-d 4 --exhaustive --cache a e4");
    sandbox.json("-d 4 --exhaustive --cache b d4");
    sandbox.text("cache merge a b a --cache both");
    assert_eq!(stored_searches(&sandbox, "both"), 42);
    assert_eq!(
        sandbox.json("-d 4 --exhaustive --cache both d4")["work"]["cache_hits"],
        21
    );
    sandbox.refuses(1, "cache merge absent", &["cannot merge absent"]);
    assert!(
        sandbox
            .text("cache clear --cache both")
            .starts_with("42 searches removed")
    );
    assert_eq!(stored_searches(&sandbox, "both"), 0);
}
