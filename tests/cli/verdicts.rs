//! Verdicts that a strong player would trust, and their reasons in each format.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, entry, items, json_lines, number};

/// The Opera game, before 15.Bxd7+.
const OPERA: &str = "4kb1r/p2r1ppp/4qn2/1B2p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 2 15";
const SCHOLARS_MATE: &str = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. d3 *";

fn played(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.json(&format!("-l --ahead 0 {arguments}"))["positions"][0]["played"].take()
}

#[test]
fn a_main_line_is_no_trap_for_one_depths_spike() {
    let sandbox = Sandbox::new();
    for (line, main_move) in [("e4 c6 d4 d5", "Nc3"), ("e4 c5 Nf3 g6 d4 cxd4", "Nxd4")] {
        let report = sandbox.json(&format!("-d 8 --rating 1950 {line}"));
        assert_eq!(entry(&report, main_move)["class"], "ok", "{line}");
        assert!(
            items(&report["risk"]["traps"])
                .iter()
                .all(|trap| trap["san"] != main_move)
        );
    }
}

#[test]
fn a_winning_combination_is_no_mistake() {
    let sandbox = Sandbox::new();
    for depth in 8..=12 {
        let played = played(&sandbox, &format!("-d {depth} -f '{OPERA}' Bxd7+"));
        assert_eq!(played["class"], "ok", "at depth {depth}: {played}");
    }
}

#[test]
fn find_does_not_offer_to_hang_the_queen() {
    let fen = "2kr1b1r/pp1bpn1p/2n3p1/q2p4/5P2/2P1QN2/PP4PP/R1B1KBNR w KQ - 2 13";
    let report = Sandbox::new().json(&format!("find --side white -d 6 --plies 2 -f '{fen}'"));
    let lines = items(&report["lines"]);
    assert!(!lines.is_empty());
    assert!(
        lines
            .iter()
            .all(|line| number(&line["eval"]["cp"]) > -250.0)
    );
}

#[test]
fn the_risk_is_the_same_whichever_move_is_played() {
    let sandbox = Sandbox::new();
    let fen = "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3";
    let alone = sandbox.json(&format!("-d 8 --rating 1200 -f '{fen}'"))["risk"].take();
    for san in ["g6", "Qf6", "Nh6", "d5", "Nf6", "a5"] {
        let mut line = sandbox.json(&format!("-l --ahead 0 -d 8 --rating 1200 -f '{fen}' {san}"));
        let mut risk = line["positions"][0]["risk"].take();
        let miss = risk.as_object_mut().unwrap().shift_remove("miss");
        assert_eq!(risk, alone, "{san}");
        assert!(san != "a5" || miss == Some(json!("careless")));
    }
}

#[test]
fn a_win_thrown_away_is_listed_and_a_slower_win_is_not() {
    let sandbox = Sandbox::new();
    let game = |fen: &str, moves: &str| format!("[FEN \"{fen}\"]\n\n{moves} *\n\n");
    sandbox.write("thrown.pgn", game("5k2/8/8/8/8/2P5/8/3K4 w - - 0 1", "Kd2"));
    let text = sandbox.text("batch thrown.pgn -d 12");
    assert!(text.contains("1. Kd2? throws away the win"), "{text}");
    assert!(text.contains("Better is Kc2."), "{text}");

    let two_pieces_up = "4k3/pppp4/4p3/8/8/2N2B2/PPPPPP2/R3K3 w - - 0 1";
    sandbox.write("slower.pgn", game(two_pieces_up, "Nd5"));
    let row = json_lines(&sandbox.text("batch slower.pgn -d 8 --format jsonl")).remove(0);
    assert_eq!(row["played"]["class"], "bad");
    assert!(!sandbox.text("batch slower.pgn -d 8").contains("Nd5"));
    assert!(
        !sandbox
            .text("batch slower.pgn -d 8 --format pgn")
            .contains('$')
    );
}

#[test]
fn a_variations_first_move_is_judged_and_its_place_is_given_in_moves() {
    let sandbox = Sandbox::new();
    sandbox.write("in.pgn", "1. e4 e5 2. Nf3 (2. Ba6 Nxa6) *");
    let output = |format: &str| sandbox.text(&format!("batch in.pgn -d 6 --format {format}"));
    let rows = json_lines(&output("jsonl"));
    let first = rows
        .iter()
        .find(|row| row["played"]["san"] == "Ba6")
        .unwrap();
    assert_eq!(first["source"]["path"], "2v1");
    assert_eq!(first["played"]["why"]["themes"], json!(["hangs_piece"]));
    assert!(output("csv").contains(",Ba6,bad,"));
    for format in ["text", "html"] {
        let written = output(format);
        assert!(
            written.contains("2. Ba6? ") && written.contains("1. e4 e5 2. Ba6"),
            "{written}"
        );
        assert!(!written.contains("2v1"));
    }
}

#[test]
fn every_format_says_why_a_move_is_a_mistake() {
    let sandbox = Sandbox::new();
    sandbox.write("in.pgn", SCHOLARS_MATE);
    for format in ["text", "jsonl", "csv", "html", "pgn"] {
        let written = sandbox.text(&format!("batch in.pgn -d 6 --format {format}"));
        assert!(
            written.replace('\n', " ").contains("llows Qxf7#"),
            "{written}"
        );
    }
    let text = sandbox.text("-l --ahead 0 -d 6 e4 e5 Bc4 Nc6 Qh5 Nf6");
    assert!(text.contains("3... Nf6? allows Qxf7#") && text.contains("). Better is"));
    let report = sandbox.json("-d 6 --rating 1000 e4 e5 Bc4 Nc6 Qh5");
    assert_eq!(entry(&report, "Nf6")["line"], json!(["Qxf7#"]));
    assert!(
        items(&report["risk"]["traps"])
            .iter()
            .all(|trap| trap["why"]["text"].is_string())
    );
}

#[test]
fn annotating_again_replaces_the_engines_lines_and_keeps_those_that_the_user_has_taken_over() {
    let sandbox = Sandbox::new();
    sandbox.write("in.pgn", SCHOLARS_MATE);
    let annotate = |name: &str| sandbox.text(&format!("batch {name} -d 6 --format pgn"));
    let once = annotate("in.pgn");
    let flat = once.replace('\n', " ");
    assert!(
        flat.contains("( 3... Nf6 { Refutation. [%sharpline 2] } 4. Qxf7# )"),
        "{once}"
    );
    sandbox.write("once.pgn", &once);
    assert_eq!(annotate("once.pgn"), once);

    sandbox.write(
        "edited.pgn",
        once.replacen("Refutation.", "Remember this!", 1),
    );
    assert!(
        annotate("edited.pgn")
            .replace('\n', " ")
            .contains("Remember this!")
    );
}

#[test]
fn a_refutation_is_the_best_move_of_the_next_position() {
    let sandbox = Sandbox::new();
    let fen = "r1bqk2r/ppp2ppp/2p2n2/2b5/4P3/3P4/PPP2PPP/RNBQKB1R w KQkq - 1 6";
    sandbox.write("game.pgn", format!("[FEN \"{fen}\"]\n\n6. Bg5 *\n"));
    let line = sandbox.json(&format!("-l --ahead 0 --rating 1600 -f '{fen}' Bg5"));
    let rows =
        crate::sandbox::json_lines(&sandbox.text("batch game.pgn --rating 1600 --format jsonl"));
    for positions in [crate::sandbox::items(&line["positions"]), &rows] {
        assert_eq!(positions[1]["moves"][0]["san"], "Nxe4");
        assert_eq!(positions[0]["played"]["line"][0], "Nxe4");
    }
}

#[test]
fn a_spike_in_the_positions_score_makes_no_mistake_of_a_book_move() {
    let report = Sandbox::new().json("-l --ahead 0 -d 7 e4 Nf6 e5 Nd5 d4 d6 Nf3");
    assert_eq!(report["positions"][6]["played"]["class"], "ok");
}

#[test]
fn a_quiet_error_gets_the_reason_that_a_coach_would_give() {
    let sandbox = Sandbox::new();
    for (start, mistake, theme, words) in [
        (
            "r3k1nr/pp3ppp/2b1p3/q1bpP3/6Q1/2N5/PPP2PPP/R1B1K1NR b KQkq -",
            "Ne7",
            "missed_",
            "d4, which attacks the pinned knight",
        ),
        (
            "r1bq3r/ppp1bpk1/4pn2/3n2B1/3P3P/2NQP3/PP2BPP1/R3K2R w KQ -",
            "Nxd5",
            "bad_trade",
            "when behind",
        ),
        (
            "r2qkbnr/pp3ppp/2b1p3/2PpP3/3Q4/8/PPP2PPP/RNB1K1NR b KQkq -",
            "Qa5+",
            "loses_tempo",
            "b4, which hits the queen",
        ),
        (
            "1k1r3r/pp3pq1/2n1b1p1/6Pp/3p4/3P1N1P/2Q1PPB1/R4RK1 b - -",
            "f6",
            "ignores_threat",
            "Rfb1",
        ),
        (
            "1k1r3r/pp3p2/2n1bqp1/4p1Pp/3p4/2PP1N1P/3QPPB1/R4RK1 b - -",
            "Qg7",
            "king_safety",
            "attack on the king",
        ),
        (
            "2kr1r2/pp2n2p/1qb1Q3/2bpP3/8/2N4N/PPP2PPP/R1B1K2R b KQ -",
            "Bd7",
            "missed_",
            "Kb8, which wins",
        ),
        (
            "r1bqkb1r/ppp1pppp/2n2n2/1N1p4/3P1B2/8/PPP1PPPP/R2QKBNR b KQkq -",
            "h6",
            "fork",
            "Nxc7+",
        ),
        (
            "rnbqkb1r/pppp1ppp/5n2/4N3/4P3/8/PPPP1PPP/RNBQKB1R b KQkq -",
            "Nc6",
            "gambit",
            "Stafford",
        ),
    ] {
        sandbox.write("one.pgn", format!("[FEN \"{start}\"]\n\n{mistake} *"));
        // Deeper, Black's defence holds the attack off, and the passive queen is named.
        let depth = if mistake == "Qg7" { 11 } else { 15 };
        let rows = json_lines(&sandbox.text(&format!(
            "batch one.pgn --to-ply 0 --format jsonl -d {depth}"
        )));
        let why = &rows[0]["played"]["why"];
        let says = |value: &Value, part| value.as_str().is_some_and(|text| text.contains(part));
        assert!(
            says(&why["themes"][0], theme) && says(&why["text"], words),
            "{mistake}: {why}"
        );
    }
}
