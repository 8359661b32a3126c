//! `drill`.

use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use serde_json::{Value, json};

use crate::{
    daemon::{Answer, Daemon},
    sandbox::Sandbox,
};

const DRILL: &str = "drill lines.pgn --side white -d 4 --rating 2500 --seed 1";

fn with_lines(lines: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("lines.pgn", lines);
    sandbox
}

#[test]
fn another_good_move_is_told_from_a_wrong_one_and_what_was_missed_comes_back() {
    let sandbox = with_lines("1. e4 e5 2. Nf3 *");
    let shown = sandbox.typing(DRILL, "d4;dance;e4;Ba6;hint;Nf3;quit");
    for part in [
        "A good move: 1. d4, but your repertoire has another",
        "\"dance\" is not a move",
        "Wrong: 2. Ba6?",
        "Move the knight on g1",
        "1 right, 1 missed",
    ] {
        assert!(shown.contains(part), "{part} in {shown}");
    }
    let later = sandbox.typing(DRILL, "Nf3");
    assert!(
        later.starts_with("Moves that are new or due: 1 of 2") && later.contains("Right: 2. Nf3"),
        "{later}"
    );
}

#[test]
fn progress_survives_a_kill_and_follows_the_position_into_an_edited_file() {
    let sandbox = with_lines("1. e4 e5 2. Nf3 *");
    let mut command = sandbox.command(DRILL);
    let mut running = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    running.stdin.as_ref().unwrap().write_all(b"e4\n").unwrap();
    let mut lines = BufReader::new(running.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("Right: 1. e4")));
    running.kill().unwrap();
    running.wait().unwrap();

    sandbox.write(
        "lines.pgn",
        "[Event \"Edited\"]\n\n1. e4 c5 (1... e5 2. Nf3) 2. c3 *",
    );
    let shown = sandbox.typing(DRILL, "quit");
    assert!(
        shown.starts_with("Moves that are new or due: 2 of 3"),
        "{shown}"
    );
}

#[test]
fn a_file_that_is_not_progress_is_refused_and_left_alone() {
    let sandbox = with_lines("1. e4 *");
    sandbox.write(
        "notes.txt",
        "Not a database, and longer than its header would be.",
    );
    sandbox.refuses(1, &format!("{DRILL} --progress notes.txt"), &["notes.txt"]);
    assert!(sandbox.read("notes.txt").starts_with("Not a database"));
    sandbox.refuses(2, "drill -", &["name a file"]);
}

#[test]
fn a_lone_line_is_the_side_that_ends_it_and_mixed_lines_need_a_side() {
    let sandbox = with_lines("1. e4 e6 2. d4 d5 *");
    let shown = sandbox.typing("drill lines.pgn -d 2", "quit");
    assert!(shown.contains("Black to move"), "{shown}");
    sandbox.write("lines.pgn", "1. e4 e5 2. Nf3 *\n\n1. e4 c5 2. c3 *\n\n1. d4 d5 *\n\n1. e4 e5 2. Bc4 Nf6 *\n\n1. e4 e6 2. d4 *");
    sandbox.refuses(2, "drill lines.pgn", &["cannot be told", "--side black"]);
}

#[test]
fn a_lichess_puzzle_begins_with_the_opponents_move_and_gives_nothing_away() {
    let sandbox = Sandbox::new();
    let row =
        "x1,2r3k1/5ppp/8/8/8/8/3R1PPP/3R2K1 b - - 0 30,c8b8 d2d8 b8d8 d1d8,900,80,90,9,mateIn2,,";
    sandbox.write("puzzles.csv", row);
    let shown = sandbox.typing("drill puzzles.csv -d 4", "Rd9;Re8;R2d8;Rxd8");
    let (before, after) = shown.split_once("Right: 31. Rd8+").unwrap();
    assert!(
        before.contains("30... Rb8") && before.contains("White to move"),
        "{shown}"
    );
    assert!(
        before.contains("is illegal") && !before.contains("Rd8"),
        "{shown}"
    );
    assert!(after.contains("2 right, 0 missed"), "{shown}");
}

#[test]
fn a_move_of_the_file_that_loses_is_not_simply_right() {
    let chapter = |fen, moves| format!("[FEN \"{fen}\"]\n[Orientation \"white\"]\n\n{moves} *\n\n");
    let blunder = chapter(
        "rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2",
        "2. g4",
    );
    let forced = chapter("6k1/8/8/8/8/1r6/r7/7K w - - 0 40", "40. Kg1");
    let shown = with_lines(&(blunder + &forced)).typing(DRILL, "g4;Kg1");
    for part in [
        "2. g4 is the file's move, but 2. g4?",
        "Qh4#",
        "40. Kg1 is the file's move, but the position is lost: 40. Kg1 Rb1#",
    ] {
        assert!(shown.contains(part), "{part} in {shown}");
    }
}

fn begin(daemon: &Daemon, lines: &str) -> String {
    let request = json!({"input": lines, "side": "white", "rating": 2500, "seed": 1});
    let begun = daemon.ask("POST /v1/drills", &request.to_string()).json();
    format!("/v1/drills/{}", begun["id"].as_str().unwrap())
}

fn open_question(daemon: &Daemon, drill: &str) -> Value {
    daemon.ask(&format!("GET {drill}"), "").json()["question"]["id"].clone()
}

fn answer(daemon: &Daemon, drill: &str, question: &Value, typed: &str) -> Answer {
    let answer = json!({"question": question, "move": typed});
    daemon.ask(&format!("POST {drill}"), &answer.to_string())
}

#[test]
fn a_repeated_answer_does_not_answer_the_next_question() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&sandbox, "-d 2");
    let drill = begin(&daemon, "1. e4 e5 2. Nf3 *");
    let first = open_question(&daemon, &drill);
    assert_eq!(answer(&daemon, &drill, &first, "show").status, 200);
    assert_eq!(answer(&daemon, &drill, &first, "show").status, 409);
    let second = open_question(&daemon, &drill);
    let late = answer(&daemon, &drill, &first, "show").json();
    assert_eq!(late["error"]["code"], "question_closed");
    assert_eq!(
        answer(&daemon, &drill, &second, "Nf3").json()["outcome"],
        "right"
    );
}

#[test]
fn a_right_answer_in_one_drill_leaves_anothers_miss_due() {
    let sandbox = with_lines("1. e4 *");
    let daemon = Daemon::start(&sandbox, "-d 2");
    let drills = [0, 1].map(|_| begin(&daemon, "1. e4 *"));
    let questions = [0, 1].map(|index| open_question(&daemon, &drills[index]));
    answer(&daemon, &drills[0], &questions[0], "show");
    assert_eq!(
        answer(&daemon, &drills[1], &questions[1], "e4").json()["outcome"],
        "right"
    );
    let later = sandbox.typing(DRILL, "quit");
    assert!(
        later.starts_with("Moves that are new or due: 1 of 1"),
        "{later}"
    );
}

#[test]
fn a_file_beyond_the_limits_is_refused_whole() {
    let sandbox = with_lines(&"1. e4 *\n\n".repeat(10_001));
    sandbox.refuses(2, DRILL, &["at most 10000 chapters"]);
    let huge = format!("[Event \"?\"]\n\n1. e4 {{{}}} *\n\n", "x".repeat(3 << 20));
    sandbox.write("lines.pgn", huge.repeat(12));
    sandbox.refuses(2, DRILL, &["record 11", "32 MB"]);
    let endless = format!(
        "1. d4 *\n\n[Event \"?\"]\n\n1. e4 {} *",
        "(d4)".repeat(60_000)
    );
    sandbox.write("lines.pgn", endless);
    sandbox.refuses(2, DRILL, &["record 2", "50000 variations"]);
}
