//! `--likely`: only the moves that a person might play.

use crate::sandbox::{Sandbox, entry, items, number, without_work};

const ITALIAN: &str = "e4 e5 Nf3 Nc6 Bc4 Nf6 Ng5";

#[test]
fn it_scores_few_moves_for_nearly_the_same_risk() {
    let sandbox = Sandbox::new();
    let command = format!("-d 10 --rating 1400 {ITALIAN}");
    let full = sandbox.json(&command);
    let likely = sandbox.json(&format!("{command} --likely"));
    assert!(items(&likely["moves"]).len() < items(&full["moves"]).len() / 2);
    assert_eq!(likely["moves"][0]["san"], "d5");
    assert_eq!(likely["counts"]["legal"], full["counts"]["legal"]);
    assert!(likely["sharpness"].is_null() && likely["risk"]["by_rating"].is_null());
    let chances = items(&likely["moves"])
        .iter()
        .map(|one| number(&one["probability"]));
    assert!((chances.sum::<f64>() + number(&likely["unscored"]) - 1.0).abs() < 1e-4);
    assert!((number(&likely["risk"]["blunder"]) - number(&full["risk"]["blunder"])).abs() < 0.1);

    let fresh = sandbox.json(&format!("{command} --likely --no-cache -j 1"));
    assert!(number(&fresh["work"]["nodes"]) < number(&full["work"]["nodes"]) / 2.0);
    assert_eq!(without_work(fresh), without_work(likely));
}

#[test]
fn a_shallow_spike_makes_no_blunder_of_a_playable_move() {
    // At depth 5, Stockfish 15.1 has each of these lose two pawns or more.
    let report = Sandbox::new().json("-d 10 --rating 1500 --likely e4 e6 d4");
    for playable in ["b6", "c6", "Nc6", "Nf6"] {
        assert_ne!(entry(&report, playable)["class"], "bad", "{playable}");
    }
}

#[test]
fn an_unlikely_move_is_judged_when_it_is_played_and_leaves_the_risk_alone() {
    let sandbox = Sandbox::new();
    let command = format!("-d 6 --rating 1400 --likely {ITALIAN}");
    let alone = sandbox.json(&command);
    let line = sandbox.json(&format!("-l --ahead 0 {command} Ba3"));
    let position = &line["positions"][7];
    assert_eq!(entry(position, "Ba3")["class"], "bad");
    assert_eq!(position["risk"]["blunder"], alone["risk"]["blunder"]);
}

#[test]
fn every_format_does_without_the_sharpness() {
    let sandbox = Sandbox::new();
    sandbox.write("in.pgn", "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. d3 *");
    let batch = |name: &str, format: &str| {
        sandbox.text(&format!(
            "batch {name} -d 5 --rating 1200 --likely --format {format}"
        ))
    };
    for format in ["text", "jsonl", "csv", "html", "pgn"] {
        let written = batch("in.pgn", format).replace('\n', " ");
        assert!(written.contains("llows Qxf7#"), "{written}");
        assert!(
            !written.contains("no choice") && !written.contains("sharpness 0"),
            "{written}"
        );
    }
    sandbox.write("once.pgn", batch("in.pgn", "pgn"));
    assert_eq!(batch("once.pgn", "pgn"), sandbox.read("once.pgn"));
    assert!(
        sandbox
            .text("-d 5 --rating 1200 --likely e4")
            .contains("the likely ones")
    );
    sandbox.refuses(2, "--likely e4", &["--rating"]);
}
