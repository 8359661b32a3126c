//! Debian's engines, each for real, and how they are found.

use serde_json::json;

use crate::sandbox::{Sandbox, entry, number, stockfish, without_work};

fn works_with(engine: &str, name: &str, chess960: bool) {
    let sandbox = Sandbox::new();
    let back_rank = format!("-e {engine} -d 9 -f '3r2k1/5ppp/8/8/8/8/5PPP/R5K1 w'");
    let report = sandbox.json(&format!("{back_rank} -j 1"));
    assert!(report["engine"]["name"].as_str().unwrap().contains(name));
    assert_eq!(
        [
            &entry(&report, "Ra2")["class"],
            &entry(&report, "Kf1")["class"]
        ],
        ["bad", "ok"]
    );
    assert_eq!(entry(&report, "Ra2")["eval"], json!({"mate": -1}));
    assert_eq!(
        without_work(report),
        without_work(Sandbox::new().json(&format!("{back_rank} -j 3")))
    );
    assert_eq!(
        sandbox.json(&format!("-e {engine} -d 6 -l --ahead 0 e4 f5 Qh5"))["positions"][3]["moves"]
            [0]["san"],
        "g6"
    );
    assert!(
        sandbox
            .text(&format!("engines check {engine}"))
            .contains("Repeatable   yes")
    );

    // Not every engine heeds a limit in nodes, and those are stopped.
    let limited = back_rank.replace("-d 9", "--nodes 5000 --no-cache");
    let by_nodes = sandbox.json(&format!("{limited} -j 1"));
    assert_eq!(entry(&by_nodes, "Ra2")["eval"], json!({"mate": -1}));
    assert_eq!(entry(&by_nodes, "Kf1")["class"], "ok");
    assert_eq!(
        without_work(by_nodes),
        without_work(sandbox.json(&format!("{limited} -j 3")))
    );

    // Castling is mate here, and the engine sees that only if it reads the rights correctly.
    let castling = format!("-e {engine} -d 5 -f '4rkr1/p3p1p1/8/8/8/8/8/6KR b H -'");
    if chess960 {
        assert_eq!(
            entry(&sandbox.json(&castling), "a6")["eval"],
            json!({"mate": 1})
        );
        assert_eq!(
            entry(&sandbox.json(&format!("{castling} a6")), "O-O#")["uci"],
            "g1h1"
        );
    } else {
        sandbox.refuses(1, &castling, &["does not play Chess960"]);
    }
}

#[test]
fn stockfish_works() {
    works_with("stockfish", "Stockfish", true);
}

#[test]
fn fairy_stockfish_works() {
    works_with("fairy-stockfish", "Fairy-Stockfish", true);
}

#[test]
fn ethereal_works() {
    works_with("ethereal-chess", "Ethereal", true);
}

#[test]
fn glaurung_works() {
    works_with("glaurung", "Glaurung", true);
}

#[test]
fn toga_works() {
    works_with("toga2", "Toga", false);
}

#[test]
fn gnu_chess_works() {
    works_with("gnuchess", "GNU Chess", false);
}

#[test]
fn check_tells_engines_apart() {
    let sandbox = Sandbox::new();
    assert!(sandbox.text("engines check").contains("searchmoves  yes"));
    assert!(
        sandbox
            .text("engines check ethereal-chess")
            .contains("searchmoves  no")
    );
}

#[test]
fn check_measures_the_scale_whatever_the_config_says() {
    let sandbox = Sandbox::new();
    let plain = sandbox.text("engines check");
    if plain.starts_with("Engine       Stockfish 15.1\n") {
        assert!(plain.contains("lose 1.00 of"), "{plain}");
        assert!(plain.contains("keep score_scale = 1\n"), "{plain}");
    }
    sandbox.write_disguised_engine("doubled", "doubled");
    sandbox.write(
        "line_sharpness/engines.toml",
        "default = 'a'\nengines.a = { argv = ['../doubled'], score_scale = 0.7 }",
    );
    let doubled = sandbox.text("engines check");
    let number_after = |text: &str, words| -> f64 {
        let rest = text.split_once(words).unwrap().1;
        rest.split_whitespace().next().unwrap().parse().unwrap()
    };
    let true_ratio = 2.0 * number_after(&plain, "mistakes lose ");
    let after_advice = true_ratio * number_after(&doubled, "set score_scale = ");
    assert!((0.95..1.1).contains(&after_advice), "{plain}{doubled}");
}

#[test]
fn the_config_names_the_default_with_its_depth_and_scale() {
    let sandbox = Sandbox::new();
    let plain = sandbox.json("-d 4");
    let config = format!(
        "\u{FEFF}default = 'mine'\r\n[engines.mine]\r\nargv = [{:?}]\r\ndepth = 4\r\nscore_scale = 2\r\n",
        stockfish()
    );
    sandbox.write("line_sharpness/engines.toml", config);
    let scaled = sandbox.json("");
    assert_eq!(scaled["depth"], 4);
    assert_eq!(
        number(&scaled["eval"]["cp"]),
        2.0 * number(&plain["eval"]["cp"])
    );
    assert!(
        sandbox
            .text("engines")
            .lines()
            .any(|line| line.starts_with("mine") && line.ends_with("(default)"))
    );
}
