//! Forecasts, comparisons and the names of openings.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, items, json_lines, number, without_work};

/// The fork on f7 tempts White, and loses.
const TRAP: &str = "e4 e5 Nf3 Nc6 Bc4 Nd4 Nxe5 Qg5";
const QUICK: &str = "-d 6 --ahead 2 --rating 900";

fn names(report: &Value) -> Vec<&str> {
    let lines = items(&report["lines"]).iter();
    lines
        .map(|line| line["opening"]["name"].as_str().unwrap())
        .collect()
}

#[test]
fn a_line_with_a_trap_is_sharper_than_a_quiet_one_and_says_where() {
    let sandbox = Sandbox::new();
    let command = format!("compare '{TRAP}' 'Exchange Slav' {QUICK}");
    let report = sandbox.json(&command);
    let [sharp, quiet] = [0, 1].map(|index| &report["lines"][index]["forecast"]);
    assert!(
        number(&sharp["index"]) > 2.0 * number(&quiet["index"]),
        "{report}"
    );
    assert!(number(&sharp["chance"]["then"]) < number(&sharp["chance"]["now"]));
    let critical = &sharp["critical"][0];
    assert_eq!(critical["path"], report["lines"][0]["san"]);
    assert_eq!(
        (&critical["reach"], &critical["trap"]["san"]),
        (&json!(1.0), &json!("Nxf7"))
    );
    assert_eq!(critical["best"], "Bxf7+");
    assert!(critical["trap"]["why"]["text"].is_string());

    let again = sandbox.json(&format!("{command} -j 1"));
    assert_eq!(again["work"]["searches"], 0);
    assert_eq!(without_work(again), without_work(report));

    let text = sandbox.text(&command);
    assert!(
        text.contains("5. Nxf7? now") && text.contains("The sharpest is"),
        "{text}"
    );
    sandbox.text(&format!("{command} -o lines.pgn"));
    assert!(
        sandbox
            .read("lines.pgn")
            .contains("[Opening \"Slav Defense: Exchange Variation\"]")
    );
    sandbox.text("batch lines.pgn --dry-run");
    sandbox.text(&format!("{command} -o lines.csv"));
    assert_eq!(sandbox.read("lines.csv").lines().count(), 3);
}

#[test]
fn a_line_ends_with_its_forecast_unless_that_is_turned_off() {
    let sandbox = Sandbox::new();
    let text = sandbox.text(&format!("-l -d 6 --ahead 1 {TRAP}"));
    let last = text.lines().last().unwrap();
    assert!(text.contains("between two players rated 1500"), "{text}");
    assert!(
        last.starts_with("The critical moment is now") && last.contains("5. Nxf7?"),
        "{text}"
    );

    let line = sandbox.json(&format!("-l -d 6 --ahead 1 {TRAP}"));
    let position = sandbox.json(&format!("-d 6 --ahead 1 {TRAP}"));
    assert_eq!(line["forecast"], position["forecast"]);
    let trap = &position["forecast"]["critical"][0]["trap"];
    assert_eq!(
        trap["loss"],
        crate::sandbox::entry(&position, "Nxf7")["loss"]
    );

    assert_eq!(
        sandbox.json("-l -d 2 --ahead 0 e4")["forecast"],
        Value::Null
    );
    assert_eq!(sandbox.json("-d 2 e4").get("forecast"), None);
    assert_eq!(
        sandbox.json("-l -d 2 f3 e5 g4 Qh4")["forecast"]["plies"],
        10
    );
    sandbox.refuses(2, "-l --ahead 41 e4", &["--ahead", "40"]);
}

#[test]
fn a_forced_retreat_is_not_the_sharpest_moment() {
    let line = "-f 'rnb1kb1r/1p3ppp/p2ppn2/6B1/3NPP2/2N5/PqPQ2PP/R3KB1R w KQkq - 0 9' Rb1 Qa3";
    let report = Sandbox::new().json(&format!("-l -d 8 --ahead 0 {line}"));
    assert!(number(&report["positions"][1]["sharpness"]) > 0.9);
    assert_eq!(report["summary"]["black"]["sharpest_ply"], Value::Null);
}

#[test]
fn after_a_line_come_its_moves_and_after_a_family_its_variations() {
    let sandbox = Sandbox::new();
    let moves = sandbox.json(&format!("compare --after '{TRAP}' -d 6 --ahead 0"));
    let last = Vec::from_iter(items(&moves["lines"]).iter().map(|line| &line["san"][8]));
    assert!(
        last.contains(&&json!("Bxf7+")) && !last.contains(&&json!("a3")),
        "{last:?}"
    );

    let variations = sandbox.json("compare --after French -d 2 --ahead 0");
    assert!(names(&variations).contains(&"French Defense: Advance Variation"));
}

#[test]
fn a_file_gives_a_line_for_each_game_and_a_wrong_line_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "two.pgn",
        "[Event \"a\"]\n\n1. e4 c6 *\n\n[Event \"b\"]\n\n1. d4 f5 *\n",
    );
    let report = sandbox.json("compare two.pgn 'e4 e6' -d 2 --ahead 0");
    assert_eq!(
        names(&report),
        ["Caro-Kann Defense", "Dutch Defense", "French Defense"]
    );
    sandbox.refuses(2, "compare e4 'e4 e4'", &["in \"e4 e4\""]);
    sandbox.refuses(
        2,
        "compare e4 Exchange",
        &["several openings", "French Defense: Exchange"],
    );
    sandbox.refuses(2, "compare two.pgn -o two.pgn", &["two.pgn"]);
}

#[test]
fn names_stand_for_moves_and_appear_with_positions_and_games() {
    let sandbox = Sandbox::new();
    let named = sandbox.json("-d 2 kings gambit exf4");
    assert_eq!(
        named["opening"],
        json!({"eco": "C33", "name": "King's Gambit Accepted"})
    );
    assert_eq!(sandbox.json("-d 2")["opening"], Value::Null);

    sandbox.write("game.pgn", "1. e4 e5 2. f4 exf4 3. a3 *");
    let rows = json_lines(&sandbox.text("batch game.pgn -d 2 --final --format jsonl"));
    assert_eq!(rows[0]["opening"], named["opening"]);
    assert!(
        sandbox
            .text("batch game.pgn --dry-run --format pgn")
            .contains("[ECO \"C33\"]")
    );

    assert!(
        sandbox
            .text("openings najdorf poisoned")
            .contains("7. f4 Qb6")
    );
    assert_eq!(sandbox.json("openings C33")["openings"][0]["eco"], "C33");
}
