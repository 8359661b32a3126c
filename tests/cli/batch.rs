//! `batch`: what it analyses, and each format that it writes.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, json_lines, without_work};

const GAMES: &str = "[White \"Alpha, A\"]\n[Black \"Beta\"]\n\n1. e4 {mine} e5 (1... c5 2. Nf3 (2. c3 $1)) 2. Qh5 Ke7 3. Qxe5# 1-0\n\n\
                     [White \"Beta\"]\n[Black \"Alpha, A\"]\n\n1. d4 -- 2. c4 *\n";

fn with_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", GAMES);
    sandbox
}

fn rows(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    json_lines(&sandbox.text(&format!("batch --format jsonl {arguments}")))
}

#[test]
fn flags_narrow_the_positions() {
    let sandbox = with_games();
    for (flags, expected) in [
        (
            "",
            "1:0 1:1 1:1v12 1:1v1/2v13 1:1v13 1:2 1:3 1:4 1:5 2:0 2:1 2:2 2:3",
        ),
        ("--mainline --from-ply 2 --to-ply 3", "1:2 1:3 2:2 2:3"),
        ("--final", "1:5 2:3"),
        ("--mainline --side black", "1:1 1:3 1:5 2:1 2:3"),
        ("--mainline --player alpha", "1:0 1:2 1:4 2:1 2:3"),
    ] {
        let place = |row: &Value| {
            format!(
                "{}:{}{}",
                row["source"]["record"],
                row["source"]["path"].as_str().unwrap(),
                row["source"]["ply"]
            )
        };
        let found: Vec<String> = rows(&sandbox, &format!("games.pgn --dry-run -e none {flags}"))
            .iter()
            .map(place)
            .collect();
        assert_eq!(found.join(" "), expected, "{flags}");
    }
    assert!(
        sandbox
            .ends_with(0, "batch games.pgn --dry-run --player Gamma")
            .1
            .contains("no position matches")
    );
}

#[test]
fn a_row_is_the_report_of_its_position_with_its_source() {
    let sandbox = with_games();
    let mut found = rows(&sandbox, "games.pgn -d 4 --mainline");
    let source = json!({"file": "games.pgn", "record": 1, "ply": 0, "path": "", "fields": {"White": "Alpha, A", "Black": "Beta"}});
    assert_eq!(found[0]["source"], source);
    assert_eq!(found[7]["played"], json!({"san": "--", "uci": "0000"}));
    found
        .iter_mut()
        .for_each(|row| drop(row.as_object_mut().unwrap().remove("source")));
    let line = Sandbox::new().json("-d 4 -l --ahead 0 e4 e5 Qh5 Ke7 Qxe5");
    assert_eq!(
        without_work(found[..6].into()),
        without_work(line["positions"].clone())
    );

    let piped = sandbox
        .command("batch - --dry-run --format jsonl")
        .stdin(std::fs::File::open(sandbox.path("games.pgn")).unwrap())
        .output()
        .unwrap();
    let first = &json_lines(&String::from_utf8(piped.stdout).unwrap())[0];
    assert_eq!(
        (first.as_object().unwrap().len(), &first["played"]),
        (3, &json!({"san": "e4", "uci": "e2e4"}))
    );
}

#[test]
fn transpositions_share_their_searches_even_without_a_cache() {
    let sandbox = Sandbox::new();
    sandbox.write("lines", "d4 d5 Nf3\nNf3 d5 d4\n");
    let searches: u64 = rows(&sandbox, "lines --final -d 3 --exhaustive --no-cache")
        .iter()
        .map(|row| row["work"]["searches"].as_u64().unwrap())
        .sum();
    assert_eq!(searches, 1 + 27);
}

#[test]
fn a_bad_record_is_named_and_the_rest_are_done() {
    let sandbox = Sandbox::new();
    sandbox.write("lines", "e4 e5\n\ne4 e4\nd4\n");
    let (stdout, stderr) = sandbox.ends_with(3, "batch lines --final -d 2 --format jsonl -q");
    assert!(
        stderr.contains("lines, record 2, line 3: move 1... \"e4\" is illegal"),
        "{stderr}"
    );
    assert_eq!(
        json_lines(&stdout)
            .iter()
            .map(|row| row["source"]["record"].clone())
            .collect::<Value>(),
        json!([1, 3])
    );
    sandbox.refuses(1, "batch lines absent.pgn", &["cannot read absent.pgn"]);
    sandbox.refuses(2, "batch lines --from-ply 3 --to-ply 2", &["--from-ply 3"]);
}

#[test]
fn text_names_the_critical_moments_and_ranks_the_records() {
    let text = with_games().text("batch games.pgn -d 6");
    for part in [
        "Alpha, A - Beta (games.pgn, record 1)",
        "Black: mean sharpness",
        "2... Ke7? allows Qxe5#",
        "played ok",
        "Records ranked",
        "2 records, 13 positions",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    assert!(
        !text.contains("    3. Qxe5#"),
        "a decided position is no critical moment"
    );
}

#[test]
fn csv_carries_the_other_columns_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "Moves;Note;eval\ne4;=1+1;-0.5\nd4;@x, y;-a\n");
    let output = sandbox.text("batch in.csv --final -d 2 --format csv");
    let table: Vec<std::collections::HashMap<String, String>> =
        csv::Reader::from_reader(output.as_bytes())
            .deserialize()
            .map(Result::unwrap)
            .collect();
    let column = |name: &str| {
        table
            .iter()
            .map(|row| row[name].as_str())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [column("Note"), column("input_eval"), column("legal")],
        [["'=1+1", "'@x, y"], ["-0.5", "'-a"], ["20", "20"]]
    );
}

#[test]
fn pgn_keeps_the_input_and_annotating_twice_changes_nothing() {
    let sandbox = with_games();
    sandbox.text("batch games.pgn -d 6 -o once.pgn");
    let once = sandbox.read("once.pgn");
    for part in [
        "[White \"Alpha, A\"]",
        "{ mine [%sharp ",
        "c3 $1",
        "Ke7 $2",
        "[%eval #1]",
        "[%sharp ",
        "[%cal Gh5e5",
    ] {
        assert!(once.replace('\n', " ").contains(part), "{part} in {once}");
    }
    assert_eq!(sandbox.text("batch once.pgn -d 6 --format pgn"), once);
    let lenient = "-d 6 --ok 19 --bad 20 --format pgn";
    assert_eq!(
        sandbox.text(&format!("batch once.pgn {lenient}")),
        sandbox.text(&format!("batch games.pgn {lenient}"))
    );
}

#[test]
fn html_is_one_file_in_which_names_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "g.pgn",
        "[White \"<img src=x>\"]\n[Black \"</script>\"]\n\n1. e4 e5 *\n\n[Event \"a\"]\n\n1. <b> *",
    );
    let (page, _) = sandbox.ends_with(3, "batch g.pgn -d 4 --format html");
    assert!(
        page.starts_with("<!DOCTYPE html>")
            && page.contains("img src=x")
            && page.contains("class=\"viewer\"")
    );
    assert!(
        !page.contains("<img")
            && !page.contains("<b>")
            && page.matches("</script>").count() == page.matches("<script ").count()
    );
    sandbox.text("-d 4 --html one.html e4");
    assert!(sandbox.read("one.html").contains("data-arrows="));
}
