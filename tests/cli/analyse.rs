//! Right answers, for positions and lines.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, entry, items, number, without_work};

#[test]
fn the_caro_kann_advance_is_sharp() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("-d 17 -a e4 c6 d4 d5 e5 Bf5 g4 Bg6 h4 h5");
    assert_eq!(report["counts"]["legal"], 37);
    assert!(number(&report["sharpness"]) >= 0.8, "{report}");
    assert_eq!(
        [
            &entry(&report, "e6")["class"],
            &entry(&report, "gxh5")["class"]
        ],
        ["ok", "ok"]
    );
    assert_eq!(report["moves"][0]["depth"], 17);
    assert!(
        items(&report["moves"])
            .iter()
            .any(|one| number(&one["depth"]) < 12.0)
    );
    assert_eq!(
        sandbox.json("-d 17 -a e4 c6 d4 d5 e5 Bf5 g4 Bg6 h4")["moves"][0]["san"],
        "h5"
    );
}

#[test]
fn each_move_that_allows_scholars_mate_is_bad() {
    let report = Sandbox::new().json("-d 10 e4 e5 Bc4 Nc6 Qh5");
    let defences = ["g6", "Qe7", "Qf6", "Nh6", "d5", "Ke7", "Qg5", "Qh4", "g5"];
    for one in items(&report["moves"])
        .iter()
        .filter(|one| !defences.contains(&one["san"].as_str().unwrap()))
    {
        assert_eq!(
            (&one["class"], &one["eval"]),
            (&json!("bad"), &json!({"mate": 1})),
            "{one}"
        );
    }
    assert_eq!(entry(&report, "g6")["class"], "ok");
}

#[test]
fn a_pawn_capture_is_made_by_the_named_pawn() {
    let report = Sandbox::new().json("-d 2 e4 e6 c4 d5 exd5");
    assert_eq!(
        report["fen"],
        "rnbqkbnr/ppp2ppp/4p3/3P4/2P5/8/PP1P1PPP/RNBQKBNR b KQkq - 0 3"
    );
}

#[test]
fn flags_warn_where_the_ratio_misleads() {
    let sandbox = Sandbox::new();
    assert!(
        items(&sandbox.json("-d 8 e4 e5 Nf3 Nc6 Bb5 a6 Bxc6")["flags"])
            .contains(&json!("recapture"))
    );
    assert_eq!(sandbox.json("-d 6 e4 f5 Qh5+")["flags"], json!(["forced"]));
    let mate = sandbox.json("-d 6 f3 e5 g4");
    assert_eq!(
        (&mate["flags"], &mate["eval"]),
        (&json!(["only_move", "decided"]), &json!({"mate": -1}))
    );
}

#[test]
fn a_finished_game_has_a_status_and_no_ratio() {
    let sandbox = Sandbox::new();
    for (arguments, status) in [
        ("f3 e5 g4 Qh4#", "checkmate"),
        ("-f '7k/5Q2/6K1/8/8/8/8/8 b'", "stalemate"),
        ("-f '7k/8/6K1/8/8/8/8/8 b'", "draw"),
    ] {
        let report = sandbox.json(arguments);
        assert_eq!(
            [&report["status"], &report["sharpness"], &report["eval"]],
            [&json!(status), &Value::Null, &Value::Null]
        );
    }
    assert!(
        sandbox
            .text("f3 e5 g4 Qh4#")
            .contains("Checkmate: Black wins")
    );
}

#[test]
fn a_third_repetition_scores_zero_for_the_side_that_is_winning() {
    let report =
        Sandbox::new().json("-d 6 -f '6k1/8/8/8/8/8/8/QK6 b' Kh7 Qa2 Kh8 Qa3 Kh7 Qa2 Kh8 Qa3 Kh7");
    assert_eq!(
        (
            &entry(&report, "Qa2")["eval"],
            &entry(&report, "Qa2")["class"]
        ),
        (&json!({"cp": 0}), &json!("bad"))
    );
}

#[test]
fn a_line_agrees_with_its_positions_on_any_number_of_engines() {
    let sandbox = Sandbox::new();
    let line = without_work(sandbox.json("-d 10 -l --ahead 0 -j 1 e4 f5 Qh5+ g6"));
    assert_eq!(
        line,
        without_work(Sandbox::new().json("-d 10 -l --ahead 0 -j 4 e2e4 f7f5 d1h5 g7g6"))
    );
    let positions = items(&line["positions"]);
    assert_eq!(positions.len(), 5);
    assert_eq!(positions[1]["played"], *entry(&positions[1], "f5"));
    assert_eq!(
        positions[4],
        without_work(Sandbox::new().json("-d 10 e4 f5 Qh5+ g6"))
    );
    // Black's second move is forced, and so left out.
    assert_eq!(
        line["summary"]["black"]["mean_sharpness"],
        positions[1]["sharpness"]
    );
    assert_eq!(
        items(&sandbox.json("-d 2 -l --ahead 0")["positions"]).len(),
        1
    );
}

#[test]
fn settings_change_the_search_and_the_classes() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("-d 9 --exhaustive --scale win --ok 2");
    assert_eq!(
        report["settings"],
        json!({"ok": 2.0, "bad": 10.0, "scale": "win", "exhaustive": true})
    );
    for one in items(&report["moves"]) {
        assert_eq!(
            (&one["depth"], one["class"] == "ok"),
            (&json!(9), number(&one["loss"]) < 2.0)
        );
    }
    assert_eq!(sandbox.json("--movetime 10")["settings"]["movetime"], 10);
}

#[test]
fn the_text_report_has_every_part_and_no_colour_in_a_pipe() {
    let sandbox = Sandbox::new();
    let (text, stderr) = sandbox.ends_with(0, "-d 6 '1.e4 e5' 2.Bc4 Nc6 3.Qh5?!");
    for part in [
        "8  r  .  b  q  k",
        "FEN ",
        "Stockfish",
        "depth 6",
        "Legal moves  28",
        "lose 1.2 or more",
        "Sharpness",
        "g7g6",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    assert!(!text.contains(['\x1b']) && !text.contains("g8f6") && stderr.is_empty());
    assert!(
        sandbox
            .text("-d 6 --all e4 e5 Bc4 Nc6 Qh5")
            .contains("g8f6")
    );
    let table = sandbox.text("-d 6 -l --ahead 0 f3 e5 g4 Qh4");
    for part in [
        "2. g4      bad",
        "only move",
        "Checkmate",
        "White: mean sharpness",
        "sharpest at",
    ] {
        assert!(table.contains(part), "{part} in {table}");
    }
    let coloured = |no_color| {
        sandbox
            .command("-d 2")
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", no_color)
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert!(coloured("") && !coloured("1"));
}

#[test]
fn help_completions_and_the_dialogue_are_there() {
    let sandbox = Sandbox::new();
    assert!(sandbox.text("-h").contains("--depth"));
    assert!(sandbox.text("completions bash").contains("--exhaustive"));
    assert!(sandbox.ends_with(0, "-d 2 -vv").1.contains(">> go depth 2"));
}
