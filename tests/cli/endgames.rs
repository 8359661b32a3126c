//! Endgame tables. The real ones are checked by `scripts/checks/endgames.py`.

use serde_json::json;

use crate::sandbox::{Sandbox, entry, items};

/// The rook is attacked, so a move either saves it or draws.
const ROOK_ATTACKED: &str = "-f '8/8/8/8/8/1k6/R7/7K w - - 0 1'";
const RESULTS: [u8; 4] = [0x71, 0xe8, 0x23, 0x5d];
const DISTANCES: [u8; 4] = [0xd7, 0x66, 0x0c, 0xa5];

/// Writes tables of one value each for a piece against a bare king: the piece wins unless it can
/// be taken, and its next move counts as progress. The format's code for a rook is 4.
fn write_tables(sandbox: &Sandbox, directory: &str, material: &str, piece: u8) {
    let write = |extension: &str, magic: [u8; 4], body: &[u8]| {
        let mut bytes = [&magic, body].concat();
        bytes.resize(80, 0);
        sandbox.write(&format!("{directory}/{material}.{extension}"), bytes);
    };
    let both_sides = [0x31, 0, 0xee, 0x66, piece * 0x11, 0, 0x80, 4, 0x80, 0];
    write("rtbw", RESULTS, &both_sides);
    write("rtbz", DISTANCES, &[0x31, 0, 0x0e, 0x06, piece, 0, 0x80, 0]);
}

fn with_rook_tables() -> Sandbox {
    let sandbox = Sandbox::new();
    write_tables(&sandbox, "tables", "KRvK", 4);
    sandbox
}

#[test]
fn moves_are_classed_by_their_result_with_any_engine() {
    let sandbox = with_rook_tables();
    for engine in ["stockfish", "builtin", "glaurung"] {
        let report = sandbox.json(&format!("-e {engine} -d 2 --syzygy tables {ROOK_ATTACKED}"));
        assert_eq!(report["table"], "win", "{engine}");
        for one in items(&report["moves"]) {
            let san = one["san"].as_str().unwrap();
            let is_rook_lost =
                san.starts_with('K') || ["Ra3+", "Ra4", "Rb2+", "Rc2"].contains(&san);
            let expected = if is_rook_lost {
                ["draw", "bad"]
            } else {
                ["win", "ok"]
            };
            assert_eq!([&one["table"], &one["class"]], expected, "{engine} {san}");
        }
    }
}

#[test]
fn the_fifty_move_rule_draws_a_win() {
    let sandbox = with_rook_tables();
    let result = |clock: u32| {
        let fen = format!("8/8/8/8/8/1k6/R7/7K w - - {clock} 70");
        sandbox.json(&format!("-e builtin -d 2 --syzygy tables -f '{fen}'"))["table"].clone()
    };
    assert_eq!([result(90), result(99)], ["win", "draw"]);
}

#[test]
fn tables_are_found_however_they_are_named() {
    let sandbox = with_rook_tables();
    sandbox.write("etc/key.toml", "syzygy = '../tables'");
    sandbox.write("etc/list.toml", "syzygy = ['~/tables']");
    sandbox.write(
        "etc/option.toml",
        "default = 'a'\n[engines.a]\nargv = ['stockfish']\noptions = { SyzygyPath = '../tables' }",
    );
    for naming in [
        "--option SyzygyPath=tables",
        "-e builtin --option syzygypath=tables",
        "--config etc/key.toml",
        "--config etc/list.toml",
        "--config etc/option.toml",
    ] {
        let (stdout, stderr) = sandbox.ends_with(0, &format!("-d 2 {naming} {ROOK_ATTACKED}"));
        assert!(
            stdout.contains("White wins") && stderr.is_empty(),
            "{naming}: {stderr}"
        );
    }
}

#[test]
fn no_format_shows_a_table_win_as_pawns() {
    let sandbox = with_rook_tables();
    // The tables are one capture away, and then cover the game until the rook is given up.
    let fen = "8/8/8/8/8/k7/7n/6RK w - - 0 1";
    sandbox.write(
        "game.pgn",
        format!("[FEN \"{fen}\"]\n\n1. Kxh2 Kb2 2. Rc1 *"),
    );
    let thrown = "Only draws by the tables (+TB to 0.00)";
    for (format, said) in [
        ("text", ["White wins by the tables", thrown]),
        ("html", [">draws<", thrown]),
        ("csv", ["Rc1,bad,,", ",win,draw"]),
        ("pgn", ["[%table white]", thrown]),
    ] {
        let text = sandbox.text(&format!(
            "batch game.pgn -d 3 --rating 1500 --syzygy tables --format {format}"
        ));
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        assert!(said.iter().all(|part| text.contains(part)), "{text}");
        for pawns in ["87.9", "198.0", "199.9", "200.0", "10.00", "three pawns"] {
            assert!(!text.contains(pawns), "{pawns} in {text}");
        }
    }
}

#[test]
fn a_table_win_that_is_thrown_away_says_how_whatever_the_thresholds() {
    let arguments = format!(
        "-l --ahead 0 -e builtin -d 2 --ok 11 --bad 12 --syzygy tables {ROOK_ATTACKED} Kg1"
    );
    let played = &with_rook_tables().json(&arguments)["positions"][0]["played"];
    assert_eq!(played["class"], "bad");
    assert_eq!(
        played["why"],
        json!({"text": "leaves the rook on a2 hanging", "themes": ["hangs_piece", "throws_win"]})
    );
}

#[test]
fn no_search_overrules_a_move_that_reaches_the_tables() {
    // The built-in engine has no tables, and counts the rook as five pawns or so.
    let sandbox = with_rook_tables();
    let line =
        sandbox.json("-l --ahead 0 -e builtin -d 3 --syzygy tables -f '8/8/8/8/8/k7/7n/6RK w' Re1");
    let before = &line["positions"][0];
    assert_eq!(entry(before, "Kxh2")["eval"]["cp"], 20_000);
    assert_eq!(
        before["played"]["why"]["text"],
        "misses Kxh2, which wins a knight"
    );
}

#[test]
fn a_win_that_the_engine_finds_in_the_tables_is_a_table_win() {
    // Rb8+ and Rxb1 win the knight.
    let report = with_rook_tables().json("-d 6 --syzygy tables -f '7R/8/8/8/1k6/8/7K/1n6 w'");
    assert!(report.get("table").is_none());
    assert_eq!(entry(&report, "Rb8+")["eval"]["cp"], 19_800);
}

#[test]
fn a_mistake_is_told_as_a_result() {
    // Only the capture of the rook draws.
    let arguments =
        "-e builtin -d 2 --rating 100 --all --syzygy tables -f '8/8/8/8/8/2k5/1R6/7K b'";
    let text = with_rook_tables().text(arguments);
    for said in ["drawn by the tables", "Loses by the tables", " loses  bad"] {
        assert!(text.contains(said), "{text}");
    }
    assert!(
        !text.contains("10.00") && !text.contains("Decided"),
        "{text}"
    );
}

#[test]
fn missing_tables_are_warned_of() {
    let sandbox = with_rook_tables();
    sandbox.write("empty/notes.txt", "");
    std::fs::remove_file(sandbox.path("tables/KRvK.rtbz")).unwrap();
    for (naming, warning) in [
        ("--syzygy nowhere", "no such directory"),
        ("--option SyzygyPath=nowhere", "no such directory"),
        ("--syzygy empty", "no .rtbw or .rtbz file"),
        ("--syzygy tables", "KRvK.rtbz is missing"),
    ] {
        let (stdout, stderr) =
            sandbox.ends_with(0, &format!("-d 2 --json {naming} {ROOK_ATTACKED}"));
        assert!(stderr.contains(warning), "{naming}: {stderr}");
        assert!(!stdout.contains("\"table\""), "{naming}");
    }
}

#[test]
fn a_damaged_table_is_named() {
    let sandbox = with_rook_tables();
    let nonsense = [&RESULTS[..], &[0xff; 76]].concat();
    for bytes in [&RESULTS[..], &[0; 80], &nonsense] {
        sandbox.write("tables/KRvK.rtbw", bytes);
        let arguments = format!("-d 2 --syzygy tables {ROOK_ATTACKED}");
        sandbox.refuses(1, &arguments, &["KRvK.rtbw is damaged"]);
    }
}

#[test]
fn adding_tables_leaves_no_old_score_in_the_cache() {
    let sandbox = Sandbox::new();
    write_tables(&sandbox, "tables", "KQvK", 5);
    let analyse = || sandbox.json("-d 6 --syzygy tables -f '7R/8/8/8/1k6/8/7K/1n6 w'");
    assert_ne!(entry(&analyse(), "Rb8+")["eval"]["cp"], 19_800);
    write_tables(&sandbox, "tables", "KRvK", 4);
    assert_eq!(entry(&analyse(), "Rb8+")["eval"]["cp"], 19_800);
    assert_eq!(analyse()["work"]["searches"], 0);
}

#[test]
fn a_run_goes_on_only_with_the_same_tables() {
    let sandbox = with_rook_tables();
    sandbox.write("a.fen", "8/8/8/8/8/1k6/R7/7K w\n8/8/8/8/8/1k6/R7/6K1 w\n");
    let run = "batch a.fen -d 2 --format jsonl --resume";
    sandbox.text(&format!("{run} --syzygy tables --shard 1/2 -o one"));
    sandbox.refuses(2, &format!("{run} --shard 1/2 -o one"), &["syzygy"]);

    sandbox.text(&format!("{run} --shard 2/2 -o without"));
    sandbox.refuses(2, "merge one without", &["syzygy"]);

    write_tables(&sandbox, "elsewhere", "KRvK", 4);
    sandbox.text(&format!("{run} --syzygy elsewhere --shard 2/2 -o two"));
    assert_eq!(sandbox.text("merge one two").matches("\n").count(), 2);
}

#[test]
fn no_move_of_a_pawn_race_stops_early() {
    let report = Sandbox::new().json("-e stockfish --no-cache -f '8/7p/8/8/P3k3/8/8/K7 b'");
    for winning in ["Kd4", "Kd5", "Ke5", "h5", "h6"] {
        let eval = entry(&report, winning)["eval"]["cp"].as_i64();
        assert!(eval.is_some_and(|cp| cp < -300), "{winning}: {eval:?}");
    }
}
