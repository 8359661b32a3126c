//! `review`.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, items, number, signal, wait_until, without_work};

const MATED: &str = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0";
const QUIET: &str = "1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. Bg5 Be7 5. e3 O-O 1/2-1/2";

fn game(white: &str, tags: &str, moves: &str) -> String {
    format!("[White \"{white}\"]\n[Black \"Pupil <b>\"]\n{tags}\n{moves}\n\n")
}

fn rated(white: &str, moves: &str) -> String {
    let tags = "[Site \"lichess.org\"]\n[WhiteElo \"1900\"]\n[BlackElo \"1900\"]\n[TimeControl \"300+0\"]\n";
    game(white, tags, moves)
}

pub fn pupils_games() -> String {
    [rated("A", MATED), rated("B", QUIET), rated("C", MATED)].concat()
}

fn with_games(games: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", games);
    sandbox
}

#[test]
fn it_finds_the_player_and_their_repeated_mistake() {
    let sandbox = with_games(&pupils_games());
    let report = sandbox.json("review games.pgn -d 6");
    assert_eq!(
        [&report["player"], &report["games"], &report["moves"]],
        [&json!("Pupil <b>"), &json!(3), &json!(11)]
    );
    assert_eq!(report["errors"]["actual"], 2);
    assert!(number(&report["errors"]["expected"]) < 1.0);
    let worst = &report["mistakes"][0];
    assert_eq!(
        [&worst["record"], &worst["ply"], &worst["played"]["san"]],
        [&json!(3), &json!(5), &json!("Nf6")]
    );
    assert_eq!(
        [&worst["played"]["why"]["text"], &worst["miss"]],
        ["allows Qxf7#", "careless"]
    );
    assert!(number(&worst["win_loss"]) > 40.0 && worst["best"]["class"] == "ok");
    assert_eq!(report["recurring"][0]["records"], json!([3, 1]));
    let alone = sandbox.json("review games.pgn -d 6 -j 1 --no-cache");
    assert_eq!(without_work(alone), without_work(report));

    for format in ["text", "html", "pgn"] {
        let written = sandbox.text(&format!("review games.pgn -d 6 --format {format}"));
        assert!(written.to_lowercase().contains("allows qxf7#"), "{written}");
        assert!(format != "html" || !written.contains("Pupil <b>"));
    }
}

#[test]
fn more_games_cost_only_themselves() {
    let sandbox = with_games(&pupils_games());
    sandbox.json("review games.pgn -d 4");
    sandbox.write("more.pgn", rated("D", QUIET));
    let again = sandbox.json("review games.pgn more.pgn -d 4");
    assert_eq!([&again["games"], &again["work"]["nodes"]], [4, 0]);
}

#[test]
fn errors_in_time_trouble_are_a_weakness_only_beyond_chance() {
    let hurried = "1. e4 e5 {[%clk 0:04:50]} 2. Bc4 Nc6 {[%clk 0:00:20]} 3. Qh5 Nf6 {[%clk 0:00:10]} 4. Qxf7# 1-0";
    let little_time = |count: usize| {
        let games: String = (0..count)
            .map(|number| rated(&number.to_string(), hurried))
            .collect();
        let report = with_games(&games).json("review games.pgn -d 4 --player pupil");
        items(&report["time_left"]).last().unwrap().clone()
    };
    let [once, often] = [1, 12].map(little_time);
    assert_eq!([&often["moves"], &often["actual"]], [12, 12]);
    assert_eq!([&once["weakness"], &often["weakness"]], [false, true]);
}

#[test]
fn a_daily_game_has_no_time_trouble() {
    let moves = MATED
        .replace("e5", "e5 {[%clk 0:09:00]}")
        .replace("Nc6", "Nc6 {[%clk 0:00:05]}");
    for (tags, has_clocks) in [
        ("[TimeControl \"600\"]", true),
        ("[TimeControl \"1/86400\"]", false),
        ("[Event \"Rated correspondence game\"]", false),
    ] {
        let report =
            with_games(&game("A", tags, &moves)).json("review games.pgn -d 2 --player pupil");
        assert_eq!(
            !items(&report["time_left"]).is_empty(),
            has_clocks,
            "{tags}"
        );
    }
}

#[test]
fn what_is_left_out_is_counted_and_explained() {
    let chess960 = "[Variant \"Chess960\"]\n[FEN \"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKQBNR w KQkq - 0 1\"]\n";
    let games = [
        rated("A", MATED),
        game("B", "", QUIET),
        game("B", "", QUIET),
        rated("C", "1. e4 e5 1-0"),
        game("D", chess960, "1. e4 e5 *"),
        game("E", "[Variant \"Atomic\"]\n", "1. e4 e5 *"),
    ];
    let (json, _) = with_games(&games.concat()).ends_with(3, "review games.pgn -d 2 --json");
    let report: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(
        report["left_out"],
        json!({"short": 1, "variants": 1, "unreadable": 1, "copies": 1, "forfeits": 0, "odds": 0, "computers": 0})
    );
    assert!(
        report["games"] == 2 && json.contains("Games without a rating: 1"),
        "{json}"
    );
}

#[test]
fn it_refuses_to_guess_the_player_or_to_overwrite_the_games() {
    let sandbox = with_games(&rated("A", MATED));
    sandbox.refuses(2, "review games.pgn", &["--player", "Pupil"]);
    sandbox.refuses(2, "review games.pgn --player Pupel", &["Nearest"]);
    sandbox.refuses(2, "review games.pgn --homework games.pgn", &["overwrite"]);
}

#[test]
fn homework_has_each_mistake_once_and_can_be_drilled() {
    let sandbox = with_games(&pupils_games());
    let report = sandbox.json("review games.pgn -d 6 --homework homework.pgn");
    assert_eq!(sandbox.read("homework.pgn").matches("[FEN ").count(), 1);
    let best = report["mistakes"][0]["best"]["san"].as_str().unwrap();
    let shown = sandbox.typing("drill homework.pgn -d 6", &format!("Nf6;{best}"));
    assert!(
        shown.contains("Wrong: 3... Nf6? allows Qxf7#") && shown.contains("Right:"),
        "{shown}"
    );
}

#[test]
fn ctrl_c_reports_on_the_games_that_are_finished() {
    let sandbox = with_games(
        &[
            rated("A", MATED),
            rated("B", "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 *"),
        ]
        .concat(),
    );
    sandbox.use_faulty_engine("hang", 100);
    let mut command = sandbox.command("review games.pgn -o out.json");
    let mut running = command.stderr(Stdio::null()).spawn().unwrap();
    wait_until("an engine runs", || !sandbox.engine_ids().is_empty());
    signal("INT", running.id());
    assert_eq!(running.wait().unwrap().code(), Some(130));
    let report: Value = serde_json::from_str(&sandbox.read("out.json")).unwrap();
    assert_eq!(
        [&report["complete"], &report["games"]],
        [&json!(false), &json!(0)]
    );
    sandbox.assert_no_engine_is_left();
}
