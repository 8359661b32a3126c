//! `prepare` and `audit`.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, items, number, signal, wait_until, without_work};

const VIENNA: &str =
    "1. e4 e5 2. Nc3 Nf6 (2... Nc6 3. Nf3 Nf6 4. Nxe5 Nxe5 5. d4) (2... d6) 3. f4 d5 4. fxe5 *";

/// Smith falls for the same trick as Black, again and again.
fn with_games() -> Sandbox {
    let game = |white: &str, black: &str, moves: &str| {
        let players = format!("[White \"{white}\"]\n[Black \"{black}\"]\n");
        let rest = "[Date \"2024.03.09\"]\n[WhiteElo \"1300\"]\n[BlackElo \"1250\"]\n[TimeControl \"300+3\"]";
        format!("{players}{rest}\n\n{moves}\n\n")
    };
    let rounds = |game: String| {
        (1..=16)
            .map(|round| format!("[Round \"{round}\"]\n{game}"))
            .collect()
    };
    let games = [
        rounds(game(
            "Jones",
            "Smith, <b>J",
            "1. e4 e5 2. Nf3 Qg5 3. Nxg5 1-0",
        )),
        rounds(game("Brown", "Smith, <b>J", "1. d4 d5 2. c4 e6 0-1")),
        game("Smith, <b>J", "Jones", "1. e4 e5 1/2-1/2"),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", games.concat());
    sandbox
}

fn path(entry: &Value) -> String {
    let sans = items(&entry["path"])
        .iter()
        .map(|san| san.as_str().unwrap());
    sans.collect::<Vec<_>>().join(" ")
}

fn position<'a>(report: &'a Value, moves: &str) -> Option<&'a Value> {
    items(&report["tree"])
        .iter()
        .find(|node| path(node) == moves)
}

#[test]
fn a_preparation_has_its_size_is_sound_and_is_the_same_on_any_number_of_cores() {
    let sandbox = Sandbox::new();
    let command = "prepare --side white --rating 1200 --size 5 -d 5 --max-loss 0.4 e4 e5";
    let report = sandbox.json(command);
    let tree = items(&report["tree"]);
    assert_eq!(
        (path(&tree[0]).as_str(), &tree[0]["reach"]),
        ("e4 e5", &json!(1.0))
    );
    let (ours, theirs): (Vec<&Value>, Vec<&Value>) =
        tree.iter().partition(|node| node["turn"] == "white");
    assert_eq!(ours.len(), 5);
    for node in &ours {
        let on_the_way = ours
            .iter()
            .filter(|other| path(node).starts_with(&path(other)));
        assert!(
            on_the_way
                .map(|other| number(&other["moves"][0]["loss"]))
                .sum::<f64>()
                <= 0.4
        );
    }
    for node in theirs {
        let likeliest = node["moves"][0]["san"].as_str().unwrap();
        let next = format!("{} {likeliest}", path(node));
        assert!(
            !likeliest.contains('x') || position(&report, &next).is_some(),
            "{next}"
        );
    }
    assert_eq!(report["coverage"][0], 1.0);
    let alone = sandbox.json(&format!("{command} -j 1 --no-cache"));
    assert_eq!(without_work(alone), without_work(report));
}

#[test]
fn an_opponents_games_give_the_rating_the_habits_and_the_trap() {
    let sandbox = with_games();
    let command = "prepare --side white --games games.pgn --opponent smith --size 3 -d 5 e4 e5";
    let report = sandbox.json(command);
    let expected =
        json!({"name": "Smith, <b>J", "rating": 1250, "time_control": "300+3", "games": 32});
    assert_eq!(report["opponent"], expected);
    let trap = &report["traps"][0];
    assert_eq!(
        (path(trap).as_str(), &trap["games"]),
        ("e4 e5 Nf3 Qg5", &json!(16))
    );
    assert_eq!(trap["line"][0], "Nxg5");
    let mistakes = items(&report["scouting"]["mistakes"]);
    assert!(
        mistakes
            .iter()
            .any(|mistake| path(mistake) == "e4 e5 Nf3 Qg5")
    );
    assert_eq!(report["scouting"]["weak_spots"][0]["score"], 0.0);

    let text = sandbox.text(command);
    for part in [
        "What they play",
        "16 of 16",
        "2024-03-09",
        "Your plan: 3 moves",
        "Traps",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    assert_eq!(text.matches("White against Smith").count(), 1);
    sandbox.text(&format!("{command} -o page.html"));
    assert!(sandbox.read("page.html").contains("<figure>"));
    assert!(!sandbox.read("page.html").contains("<b>J"));

    // What it writes is a repertoire, in which the audit finds its moves and nothing else.
    sandbox.text(&format!("{command} -o plan.pgn"));
    let audit = sandbox.json("audit plan.pgn --side white -d 4 --after 'e4 e5'");
    let our_moves = |report: &Value| {
        let ours = items(&report["tree"])
            .iter()
            .filter(|node| node["turn"] == "white");
        std::collections::BTreeSet::from_iter(
            ours.map(|node| format!("{} {}", path(node), node["moves"][0]["san"])),
        )
    };
    assert_eq!(our_moves(&audit), our_moves(&report));
}

#[test]
fn a_wrong_name_too_few_games_and_a_bad_record_are_each_told() {
    let sandbox = with_games();
    let command = "prepare --games games.pgn --size 1 -d 2";
    sandbox.refuses(
        2,
        &format!("{command} --side white --opponent Smyth"),
        &["Smyth", "Nearest: Smith"],
    );
    sandbox.refuses(
        2,
        &format!("{command} --side white -o games.pgn"),
        &["overwrite"],
    );
    sandbox.refuses(2, "prepare --side white --size 0", &["--size"]);
    sandbox.refuses(2, "prepare --side white f3 e5 g4 Qh4", &["over"]);

    sandbox.write("bad.pgn", "[White \"X\"]\n\n1. Ke4 *");
    let (text, notes) = sandbox.ends_with(
        3,
        &format!("{command} --games bad.pgn --side black --opponent Smith"),
    );
    assert!(
        text.contains("Too few games with White to go by (1,") && text.contains("Your plan"),
        "{text}"
    );
    assert!(notes.contains("bad.pgn, record 1"), "{notes}");
}

#[test]
fn an_audit_lists_what_is_wrong_by_reach() {
    let sandbox = Sandbox::new();
    sandbox.write("vienna.pgn", VIENNA);
    let command = "audit vienna.pgn --side white -d 8 --my-rating 1000 --after '1.e4 e5'";
    let report = sandbox.json(command);
    let unsound = items(&report["unsound"]).iter();
    let unsound: Vec<&Value> = unsound.filter(|one| one["class"] == "bad").collect();
    assert_eq!(path(unsound[0]), "e4 e5 Nc3 Nc6 Nf3 Nf6 Nxe5");
    assert!(unsound[0]["better"].is_string() && unsound[0]["why"]["text"].is_string());
    let gaps = items(&report["gaps"]);
    assert!(gaps.is_sorted_by(|a, b| number(&a["reach"]) >= number(&b["reach"])));
    assert!(
        gaps.iter()
            .all(|gap| gap["answer"].is_string() && !path(gap).contains("fxe5"))
    );
    for wanted in ["e4 e5 Nc3 d6", "e4 e5 Nc3 Nf6 f4 exf4"] {
        assert!(gaps.iter().any(|gap| path(gap) == wanted), "{wanted}");
    }
    for format in ["text", "html", "pgn"] {
        let written = sandbox
            .text(&format!("{command} --format {format}"))
            .replace('\n', " ");
        assert!(
            written.contains("Better is") && written.contains("Try "),
            "{written}"
        );
    }
    sandbox.refuses(
        2,
        "audit vienna.pgn --side white --after d4",
        &["no move after 1. d4"],
    );
    sandbox.write("empty.pgn", "[Event \"?\"]\n\n*");
    sandbox.refuses(2, "audit empty.pgn --side white", &["no moves"]);
}

#[test]
fn ctrl_c_gives_the_best_so_far() {
    for command in ["prepare -d 60 --size 1", "audit vienna.pgn -d 60"] {
        let sandbox = Sandbox::new();
        sandbox.write("vienna.pgn", VIENNA);
        sandbox.use_faulty_engine("none", 0);
        let mut running = sandbox.command(&format!("{command} --side white -o out.json"));
        let mut running = running.stderr(Stdio::null()).spawn().unwrap();
        wait_until("an engine runs", || !sandbox.engine_ids().is_empty());
        signal("INT", running.id());
        assert_eq!(running.wait().unwrap().code(), Some(130));
        let report: Value = serde_json::from_str(&sandbox.read("out.json")).unwrap();
        assert_eq!(
            (&report["complete"], &report["tree"][0]["reach"]),
            (&json!(false), &json!(1.0))
        );
        sandbox.assert_no_engine_is_left();
    }
}

/// Both colours, a warning, a slip in a variation, and a chapter from a position of its own.
const STUDY: &str = r#"[Event "Scotch"]
[Orientation "white"]

{My notes.} 1. e4 e5 2. Nf3 {Develop.} (2. Ba6?? {Never.} Nxa6) 2... Nc6 (2... d6 3. Bb6 Bd7) 3. d4 *

[Event "Dutch"]
[Orientation "black"]

1. d4 f5 *

[Event "French"]
[Orientation "white"]
[FEN "rnbqkbnr/ppp2ppp/4p3/3p4/3PP3/8/PPP2PPP/RNBQKBNR w KQkq - 0 3"]

3. Nc3 Nf6 4. Qh5 {Bold.} Nxh5 *
"#;

fn with_study() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("study.pgn", STUDY);
    sandbox
}

#[test]
fn an_audit_takes_our_sides_choices_from_every_start() {
    let sandbox = with_study();
    let audit = |flags: &str| {
        let (json, _) =
            sandbox.ends_with(3, &format!("audit study.pgn -d 5 --format json {flags}"));
        serde_json::from_str::<Value>(&json).unwrap()
    };
    let report = audit("--side white");
    let moves_after = |moves| items(&position(&report, moves).unwrap()["moves"]).len();
    assert_eq!([moves_after(""), moves_after("e4 e5")], [1, 1]);
    assert!(position(&report, "e4 e5 Nf3 Nc6 d4").is_some());
    let worst = &report["unsound"][0];
    assert_eq!(path(worst), "Nc3 Nf6 Qh5");
    assert_eq!(worst["start"], report["other_starts"][0]["start"]);
    assert_eq!(report["gaps"][0]["outside_scope"], false);
    assert!(report["notes"].to_string().contains("covers only 1. e4 e5"));

    let french = audit("--side white --after 'e4 e6 d4 d5'");
    assert_eq!(path(&french["unsound"][0]), "e4 e6 d4 d5 Nc3 Nf6 Qh5");
    sandbox.refuses(2, "audit study.pgn", &["both colours", "--side white"]);
}

#[test]
fn pgn_from_the_users_file_keeps_all_that_they_wrote() {
    let sandbox = with_study();
    for command in ["audit study.pgn", "prepare --size 2 --repertoire study.pgn"] {
        let (pgn, _) = sandbox.ends_with(3, &format!("{command} --side white -d 5 --format pgn"));
        let pgn = pgn.replace('\n', " ");
        for part in [
            "My notes.",
            "Develop.",
            "Ba6 $4 { Never. }",
            "Bold.",
            "\"French\"",
            "Chance ",
        ] {
            assert!(pgn.contains(part), "{part} in {pgn}");
        }
    }
    // Our mark on an unsound move does not turn it into a warning.
    sandbox.ends_with(3, "audit study.pgn --side white -d 5 -o marked.pgn");
    let again = sandbox.json("audit marked.pgn -d 5");
    assert_eq!(path(&again["unsound"][0]), "Nc3 Nf6 Qh5");
}
