//! `--rating`, `--human-model` and `--metrics`.

use serde_json::json;

use crate::sandbox::{Sandbox, entry, items, number};

const SCHOLARS: &str = "-d 9 e4 e5 Bc4 Nc6 Qh5";

#[test]
fn an_obvious_recapture_is_sharp_but_no_risk() {
    let report = Sandbox::new().json("-d 9 --rating 1500 e4 e5 Nf3 Nc6 Bb5 a6 Bxc6");
    assert!(
        number(&report["sharpness"]) > 0.9 && number(&report["risk"]["blunder"]) < 0.05,
        "{}",
        report["risk"]
    );
}

#[test]
fn the_risk_follows_from_the_chances_and_falls_with_the_rating() {
    let sandbox = Sandbox::new();
    let [weak, strong] =
        [1000, 2000].map(|rating| sandbox.json(&format!("{SCHOLARS} --rating {rating}")));
    assert!(number(&weak["risk"]["blunder"]) > number(&strong["risk"]["blunder"]));
    let curve = items(&weak["risk"]["by_rating"]);
    let [lowest, highest] = [&curve[0], curve.last().unwrap()];
    assert_eq!([&lowest["rating"], &highest["rating"]], [700, 2700]);
    assert!(number(&lowest["blunder"]) > number(&weak["risk"]["blunder"]));
    assert!(number(&highest["blunder"]) < number(&weak["risk"]["blunder"]));
    let total = |weight: fn(&serde_json::Value) -> f64| {
        items(&weak["moves"])
            .iter()
            .map(|one| number(&one["probability"]) * weight(one))
            .sum::<f64>()
    };
    assert!((total(|_| 1.0) - 1.0).abs() < 1e-4);
    assert!(
        (total(|one| number(&one["bad_chance"])) - number(&weak["risk"]["blunder"])).abs() < 1e-4
    );
    assert!(
        (total(|one| number(&one["loss"])) - number(&weak["risk"]["expected_loss"])).abs() < 1e-3
    );
    let trap = &weak["risk"]["traps"][0];
    let mistakes = items(&weak["moves"])
        .iter()
        .filter(|one| one["class"] != "ok");
    assert_eq!(
        mistakes
            .map(|one| number(&one["probability"]))
            .fold(0.0, f64::max),
        number(&trap["probability"])
    );
    let text = sandbox.text(&format!("{SCHOLARS} --rating 1000"));
    let [mistake, answer] = [&trap["san"], &trap["refutation"][0]].map(|san| san.as_str().unwrap());
    assert!(
        text.lines()
            .any(|line| line.contains(&format!("3... {mistake}?")) && line.contains(answer)),
        "{text}"
    );
}

#[test]
fn the_risk_does_not_rise_where_the_games_are_thin() {
    let report = Sandbox::new().json("-d 8 --rating 1500 e4 e5 Nf3 Nf6 Nxe5 Nc6 Nxc6 dxc6 d3 Bc5");
    let curve = items(&report["risk"]["by_rating"]).iter();
    let risks: Vec<f64> = curve.map(|one| number(&one["blunder"])).collect();
    assert!(
        risks.is_sorted_by(|weak, strong| weak >= strong),
        "{risks:?}"
    );
}

#[test]
fn scoring_only_the_likely_moves_gives_about_the_same_risk_in_a_quiet_opening() {
    let sandbox = Sandbox::new();
    let [all, likely] = ["", "--likely"].map(|flag| {
        let report = sandbox.json(&format!(
            "-d 7 --scale win --rating 1500 {flag} d4 d5 Nf3 Nf6"
        ));
        number(&report["risk"]["blunder"])
    });
    assert!(
        all < 0.04 && (all - likely).abs() < 0.01,
        "{all} and {likely}"
    );
}

#[test]
fn a_club_player_sees_fools_mate() {
    let report = Sandbox::new().json("-d 8 --rating 1500 f3 e5 g4");
    assert!(number(&entry(&report, "Qh4#")["probability"]) > 0.65);
}

#[test]
fn a_line_gets_each_sides_chance_of_no_bad_move() {
    let line =
        Sandbox::new().json("-d 6 -l --ahead 0 --rating 1500 --time-control 180+2 e4 e5 Qh5");
    let safe = |ply: usize| 1.0 - number(&line["positions"][ply]["risk"]["blunder"]);
    assert!((number(&line["summary"]["black"]["clean_chance"]) - safe(1) * safe(3)).abs() < 1e-5);
    assert_eq!(line["positions"][0]["risk"]["time_control"], "180+2");
}

#[test]
fn a_rating_beyond_the_data_is_said_and_a_wrong_one_refused() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .ends_with(0, "-d 2 --rating 2800")
            .1
            .contains("that the data covers")
    );
    for (arguments, cause) in [
        ("--rating 5", "from 100"),
        ("--rating auto", "give a number"),
        ("--rating 1500 --time-control blitz", "10+0"),
    ] {
        sandbox.refuses(2, arguments, &[cause]);
    }
}

#[test]
fn a_batch_takes_each_players_rating_and_judges_misses() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "g.pgn",
        "[WhiteElo \"2100\"]\n[BlackElo \"?\"]\n[TimeControl \"300+3\"]\n\n1. e4 e5 2. Ba6 *",
    );
    let (rows, stderr) = sandbox.ends_with(0, "batch g.pgn -d 8 --rating auto --format jsonl");
    let rows = crate::sandbox::json_lines(&rows);
    assert_eq!(
        [
            &rows[0]["risk"]["rating"],
            &rows[1]["risk"]["rating"],
            &rows[1]["risk"]["time_control"]
        ],
        [&json!(2100), &json!(1500), &json!("300+3")]
    );
    assert!(stderr.contains("1500 stands in"));
    assert_eq!(rows[2]["risk"]["miss"], "careless");
    assert!(
        sandbox
            .text("batch g.pgn -d 8 --rating auto")
            .contains("(careless miss)")
    );
}

#[test]
fn an_outside_model_gives_the_move_chances() {
    let sandbox = Sandbox::new();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engines/lc0.py");
    sandbox.write(
        "line_sharpness/engines.toml",
        format!("engines.maia.argv = ['python3', {script:?}]"),
    );
    let arguments = "-d 4 --rating 1500 -f '4k3/8/8/8/8/8/4P3/4K3 w'";
    let chance = |flags: &str| {
        number(&entry(&sandbox.json(&format!("{arguments} {flags}")), "e3")["probability"])
    };
    assert!(chance("--human-model maia") > 0.5 && chance("") < 0.3);
    sandbox.refuses(
        1,
        "-d 2 --rating 1500 --human-model maia",
        &["every move's chance"],
    );
    sandbox.refuses(
        2,
        "-d 2 --rating 1500 --human-model stockfish",
        &["VerboseMoveStats"],
    );
}

#[test]
fn the_other_measures_cost_no_search() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .json("-d 6 e4 e5 Nf3 Nc6 Bb5")
            .get("metrics")
            .is_none()
    );
    let report = sandbox.json("-d 6 --metrics e4 e5 Nf3 Nc6 Bb5");
    assert_eq!(report["work"]["searches"], 0);
    assert!(
        number(&report["metrics"]["fragility"]) > 0.0
            && number(&report["metrics"]["wdl_sharpness"]) > 0.0
    );
    assert!(sandbox.json("-e toga2 -d 3 --metrics")["metrics"]["wdl_sharpness"].is_null());
}
