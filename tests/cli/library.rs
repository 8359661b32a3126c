//! `players`, `update`, the daily drill, and what other commands take from the library.

use std::{process::Stdio, time::Duration};

use serde_json::{Value, json};

use crate::{
    sandbox::{Sandbox, items, without_work},
    site_mock::{Game, Mock},
};

const LIBRARY: &str = "line_sharpness/library.sqlite";
const MATED: &str = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0";
const SICILIAN: &str = "1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6 6. Be2 e5 0-1";
const QUIET: &str = "1. d4 d5 2. c4 e6 3. Nc3 Nf6 4. Bg5 Be7 5. e3 O-O 6. Nf3 h6 1/2-1/2";

/// Ann has Black in each, on the days of January 2024 in turn.
pub fn games(all: &[&str]) -> String {
    let game = |(day, moves)| {
        format!(
            "[Date \"2024.01.{day:02}\"]\n[White \"P{day}\"]\n[Black \"Ann\"]\n[BlackElo \"1500\"]\n\n{moves}\n\n"
        )
    };
    (1..).zip(all).map(game).collect()
}

pub fn anns_games() -> String {
    games(&[MATED, SICILIAN, QUIET])
}

fn with_ann() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games.pgn", anns_games());
    sandbox.write("black.pgn", "1. e4 e5 2. Nf3 Nc6 *");
    sandbox.text("players add Ann --games games.pgn --black black.pgn");
    sandbox
}

fn update(sandbox: &Sandbox, flags: &str) -> Value {
    sandbox.json(&format!("update -d 4 {flags}"))
}

fn counts<const N: usize>(player: &Value, keys: [&str; N]) -> [u64; N] {
    keys.map(|key| player[key].as_u64().unwrap())
}

fn shown<const N: usize>(sandbox: &Sandbox, keys: [&str; N]) -> [u64; N] {
    counts(&sandbox.json("players show Ann"), keys)
}

fn departures(report: &Value) -> Vec<Value> {
    let brief = |one: &Value| json!([one["path"], one["by"], one["records"], one["expected"]]);
    items(&report["departures"]).iter().map(brief).collect()
}

#[test]
fn an_update_reviews_only_what_is_new_and_agrees_with_a_review() {
    let sandbox = with_ann();
    let first = &update(&sandbox, "")["players"][0];
    assert_eq!(counts(first, ["games", "reviewed", "new_games"]), [3, 3, 3]);
    assert_eq!(
        first["months"][0]["errors"]["actual"],
        first["errors"]["actual"]
    );
    let review = sandbox.json("review games.pgn --black black.pgn -d 4");
    assert_eq!(
        [&first["errors"], &first["departures"]],
        [&review["errors"], &review["departures"]]
    );
    assert_eq!(
        departures(first),
        [
            json!([["d4"], "opponent", [3], ["e4"]]),
            json!([["e4", "c5"], "player", [2], ["e5"]]),
            json!([["e4", "e5", "Bc4"], "opponent", [1], ["Nf3"]])
        ]
    );
    assert!(!items(&first["departures"][0]["suggestion"]).is_empty());

    let idle = update(&sandbox, "--no-cache");
    assert_eq!(
        [&idle["players"][0]["new_games"], &idle["work"]["searches"]],
        [0, 0]
    );
    let kept = sandbox.json("review -d 4");
    assert_eq!(
        kept["mistakes"][0]["played"],
        review["mistakes"][0]["played"]
    );

    // The same error in another game is no second card.
    sandbox.write("games.pgn", games(&[MATED, SICILIAN, QUIET, MATED]));
    let text = sandbox.text("update -d 4");
    assert!(
        text.contains("1 new game.") && text.contains("allows Qxf7#"),
        "{text}"
    );
    assert_eq!(
        shown(&sandbox, ["games", "cards"]),
        [4, first["cards"].as_u64().unwrap()]
    );
}

#[test]
fn sources_that_vanish_or_break_lose_nothing_and_edited_ones_are_read_again() {
    let sandbox = with_ann();
    update(&sandbox, "");
    sandbox.write("black.pgn", "1. e4 (1. d4 d5) c5 *");
    sandbox.write(
        "games.pgn",
        games(&[MATED, SICILIAN, &QUIET.replace("h6", "b6 7. Rc1")]),
    );
    let edited = update(&sandbox, "")["players"][0].clone();
    assert_eq!(
        (&edited["games"], departures(&edited)),
        (
            &json!(3),
            vec![json!([["e4", "e5"], "player", [1], ["c5"]])]
        )
    );

    std::fs::remove_file(sandbox.path("games.pgn")).unwrap();
    sandbox.write("black.pgn", "1. e4 Ke3 *");
    let (text, _) = sandbox.ends_with(3, "update -d 4 --json");
    let after: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(
        [&after["complete"], &after["players"][0]["departures"]],
        [&json!(false), &edited["departures"]]
    );
    std::fs::remove_file(sandbox.path("black.pgn")).unwrap();
    assert_eq!(sandbox.json("review -d 4")["games"], 3);
}

#[test]
fn the_first_update_takes_the_latest_hundred_and_more_when_asked() {
    let sandbox = Sandbox::new();
    let game = |number: u32| {
        format!(
            "[Date \"{}.01.01\"]\n[White \"P\"]\n[Black \"Ann\"]\n\n{MATED}\n\n",
            1900 + number
        )
    };
    sandbox.write("games.pgn", (0..103).map(game).collect::<String>());
    sandbox.text("players add Ann --games games.pgn --as Ann");
    assert_eq!(
        update(&sandbox, "")["players"][0]["months"][0]["month"],
        "1903-01"
    );
    sandbox.write("games.pgn", (0..104).map(game).collect::<String>());
    assert_eq!(update(&sandbox, "")["players"][0]["new_games"], 1);
    assert_eq!(
        update(&sandbox, "--since 1901")["players"][0]["new_games"],
        2
    );
}

#[test]
fn a_site_is_asked_only_for_new_games_and_is_not_needed() {
    for site in ["lichess", "chesscom"] {
        let sandbox = Sandbox::new();
        let mock = Mock::start(&sandbox, [1, 2, 35].map(Game::blitz));
        mock.state().moves = Some(SICILIAN);
        sandbox.text(&format!("players add Ann --games {site}:ann"));
        assert_eq!(update(&sandbox, "--last 2")["players"][0]["games"], 2);
        mock.state().games.push(Game::blitz(70));
        assert_eq!(
            counts(&update(&sandbox, "")["players"][0], ["games", "new_games"]),
            [3, 1]
        );
        mock.state()
            .troubles
            .extend([(); 20].map(|()| crate::site_mock::Trouble::Status("404 Not Found")));
        assert_eq!(update(&sandbox, "")["players"][0]["reviewed"], 3);
    }
}

#[test]
fn the_queue_asks_a_forgotten_move_at_once_and_each_player_has_their_own_progress() {
    let sandbox = with_ann();
    sandbox.typing("drill -d 4", "e5;Nc6");
    assert_eq!(shown(&sandbox, ["cards", "due"]), [2, 0]);
    update(&sandbox, "");
    assert_eq!(shown(&sandbox, ["cards", "due"]), [3, 2]);

    sandbox.text("players add Bob --black black.pgn");
    sandbox.refuses(2, "drill", &["several players", "Ann; Bob"]);
    let screen = sandbox.typing("drill --player ann -d 4", "drop;drop");
    assert!(
        screen.contains("You went wrong here") && screen.contains("Nothing is due"),
        "{screen}"
    );
    assert_eq!(
        counts(&sandbox.json("players show Bob"), ["cards", "due"]),
        [2, 2]
    );
    assert_eq!(shown(&sandbox, ["cards", "due"]), [1, 0]);
    sandbox.typing("drill --player Ann --undrop -d 4", "quit");
    assert_eq!(shown(&sandbox, ["cards", "due"]), [3, 2]);
}

#[test]
fn earlier_progress_is_taken_over_whole_and_a_named_file_stays_apart() {
    let sandbox = Sandbox::new();
    sandbox.write("black.pgn", "1. e4 e5 2. Nf3 Nc6 *");
    let drill = "drill black.pgn --side black -d 4 --seed 1";
    sandbox.write("easy.pgn", "[Orientation \"black\"]\n\n1. e4 e5 *");
    sandbox.typing(
        "drill easy.pgn -d 4 --progress line_sharpness/progress.sqlite",
        "e5",
    );
    let earlier = std::fs::read(sandbox.path("line_sharpness/progress.sqlite")).unwrap();
    assert!(!sandbox.path(LIBRARY).exists());
    assert!(sandbox.typing(drill, "quit").contains("1 of 2"));
    sandbox.text("players add Ann --black black.pgn");
    assert_eq!(shown(&sandbox, ["cards", "due"]), [2, 1]);
    assert!(
        sandbox
            .typing(&format!("{drill} --progress other"), "quit")
            .contains("2 of 2")
    );
    assert!(std::fs::read(sandbox.path("line_sharpness/progress.sqlite")).unwrap() == earlier);
}

#[test]
fn other_commands_take_games_and_repertoires_from_players() {
    let sandbox = with_ann();
    assert_eq!(sandbox.json("audit -d 3")["side"], "black");
    let plan = sandbox.json("prepare --side black --size 1 -d 3 e4");
    assert!(
        plan["tree"][0]["moves"][0]["san"] == "e5"
            && plan["notes"].to_string().contains("keeps Ann's")
    );
    let against = sandbox.json("prepare --side white --opponent Ann --size 1 -d 3");
    assert_eq!(
        [&against["opponent"]["name"], &against["opponent"]["games"]],
        [&json!("Ann"), &json!(3)]
    );
    sandbox.refuses(2, "play --opponent Bob", &["no player called \"Bob\""]);
    sandbox.refuses(
        2,
        "players add P1 --games games.pgn",
        &["\"P1\"", "\"Ann\"", "--as"],
    );
    sandbox.refuses(1, "players add Bob --games missing.pgn", &["missing.pgn"]);
    assert_eq!(items(&sandbox.json("players")["players"]).len(), 1);
}

#[test]
fn an_export_restores_a_player_or_merges_without_copies_and_removing_asks() {
    let sandbox = with_ann();
    update(&sandbox, "");
    sandbox.typing("drill -d 4", "show;quit");
    let before = sandbox.json("players show");
    sandbox.text("players export Ann -o ann.player");
    sandbox.refuses(2, "players export Ann -o games.pgn", &["left as it is"]);
    sandbox.refuses(
        1,
        &format!("players export Ann --force -o {LIBRARY}"),
        &["the library itself"],
    );
    sandbox.text("players import ann.player");
    assert_eq!(sandbox.json("players show"), before);

    sandbox.ends_with(2, "players remove Ann");
    assert_eq!(shown(&sandbox, ["games"]), [3]);
    sandbox.typing("players remove Ann", "yes");
    sandbox.refuses(2, "players show", &["no player yet"]);
    sandbox.text("players import ann.player");
    assert_eq!(sandbox.json("players show"), before);
    sandbox.refuses(2, "players import games.pgn", &["games.pgn", "no library"]);
}

fn with_many_games() -> (Sandbox, Value) {
    let sandbox = with_ann();
    sandbox.write("games.pgn", games(&[MATED, SICILIAN, QUIET].repeat(8)));
    std::fs::copy(sandbox.path(LIBRARY), sandbox.path("whole")).unwrap();
    update(&sandbox, "--library whole");
    let whole = without_work(sandbox.json("players show --library whole"));
    (sandbox, whole)
}

#[test]
fn an_update_that_is_killed_at_any_moment_keeps_what_it_had_and_ends_the_same() {
    let (sandbox, whole) = with_many_games();
    let mut reviewed = 0;
    for milliseconds in (1..).map(|step| 15 * step) {
        let mut running = [(); 2].map(|()| {
            sandbox
                .command("update -d 4")
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap()
        });
        std::thread::sleep(Duration::from_millis(milliseconds));
        running.iter_mut().for_each(|one| one.kill().unwrap());
        let endings = running.map(|mut one| one.wait().unwrap());
        assert!(
            endings
                .iter()
                .all(|ending| ending.code().is_none_or(|code| code == 0))
        );
        let [now] = shown(&sandbox, ["reviewed"]);
        assert!(now >= std::mem::replace(&mut reviewed, now));
        if now == 24 {
            break;
        }
    }
    update(&sandbox, "");
    assert_eq!(sandbox.json("players show"), whole);
}

#[test]
fn a_disk_that_fills_at_any_point_leaves_a_library_that_opens() {
    let (sandbox, whole) = with_many_games();
    let program = env!("CARGO_BIN_EXE_line_sharpness");
    let mut failures = 0;
    for blocks in (sandbox.path(LIBRARY).metadata().unwrap().len() / 512..).step_by(16) {
        sandbox.write_program(
            "limited",
            &format!("ulimit -f {blocks}; exec '{program}' update -d 4 --no-cache"),
        );
        let plain = sandbox.command("");
        let environment = plain
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?)));
        let ended = std::process::Command::new(sandbox.path("limited"))
            .envs(environment)
            .output()
            .unwrap();
        shown(&sandbox, ["reviewed"]);
        if ended.status.success() {
            break;
        }
        assert!(
            String::from_utf8_lossy(&ended.stderr).contains("All that was kept before is safe"),
            "{ended:?}"
        );
        failures += 1;
    }
    assert!(failures > 2);
    assert_eq!(sandbox.json("players show"), whole);
}

#[test]
fn a_short_game_that_was_played_again_on_the_same_day_is_kept_too() {
    let sandbox = Sandbox::new();
    let game = |(white, round)| {
        format!(
            "[Date \"2024.01.01\"]\n[Round \"{round}\"]\n[White \"{white}\"]\n[Black \"Ann\"]\n\n{MATED}\n\n"
        )
    };
    let played = [("Smith", 1), ("Sanders", 1), ("Smith", 2), ("Smith, J.", 2)];
    sandbox.write("games.pgn", played.map(game).concat());
    sandbox.text("players add Ann --games games.pgn");
    assert_eq!(update(&sandbox, "")["players"][0]["games"], 3);
}

#[test]
fn a_corrected_tag_replaces_its_game_and_no_import_brings_that_back() {
    let sandbox = with_ann();
    update(&sandbox, "");
    sandbox.text("players export -o before.player");
    let mut text = anns_games();
    for (slip, right) in [
        ("P2", "Smyth"),
        ("01.03", "01.04"),
        ("e5 0-1", "e5 1/2-1/2"),
    ] {
        text = text.replace(slip, right);
        sandbox.write("games.pgn", &text);
        let updated = update(&sandbox, "");
        assert_eq!(
            counts(&updated["players"][0], ["games", "reviewed", "new_games"]),
            [3, 3, 0]
        );
        assert!(updated["notes"].to_string().contains("corrected"), "{slip}");
    }
    let corrected = sandbox.json("players show");
    assert_eq!(corrected["departures"][1]["score"], 0.5);
    sandbox.text("players export -o after.player");
    for file in ["before.player", "after.player"] {
        sandbox.text(&format!("players import {file}"));
        sandbox.text(&format!("players import {file} --library other"));
    }
    assert_eq!(sandbox.json("players show"), corrected);
    assert_eq!(sandbox.json("players show --library other")["games"], 3);
}

#[test]
fn a_strangers_file_is_refused_and_a_misspelt_name_is_told() {
    let sandbox = with_ann();
    update(&sandbox, "");
    sandbox.write("bob.pgn", anns_games().replace("Ann", "Bob"));
    sandbox.refuses(2, "players add Ann --games bob.pgn", &["\"Bob\"", "--as"]);
    sandbox.write(
        "games.pgn",
        anns_games() + &games(&[QUIET]).replace("Ann", "Amy"),
    );
    assert!(
        update(&sandbox, "")["notes"]
            .to_string()
            .contains("P1 against Amy")
    );
}

#[test]
fn a_player_is_renamed_with_all_that_is_theirs_and_a_repertoire_of_the_other_side_is_doubted() {
    let sandbox = with_ann();
    update(&sandbox, "");
    sandbox.write(
        "white.pgn",
        "1. e4 e5 (1... c5 2. Nf3) (1... e6 2. d4) 2. Nf3 *",
    );
    assert!(
        sandbox
            .text("players add Bob --black white.pgn")
            .contains("looks like one for White")
    );
    sandbox.refuses(2, "players add Ann --rename bob", &["already"]);
    sandbox.text("players add Ann --rename Anna");
    sandbox.write("games.pgn", games(&[MATED, SICILIAN, QUIET, SICILIAN]));
    assert_eq!(
        counts(
            &update(&sandbox, "Anna")["players"][0],
            ["games", "new_games"]
        ),
        [4, 1]
    );
}
