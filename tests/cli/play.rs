//! `play`.

use crate::sandbox::{Sandbox, screen};

const PEOPLE: &str = "--white human --black human";

fn play(sandbox: &Sandbox, flags: &str, lines: &str) -> String {
    sandbox.typing(&format!("play {flags}"), lines)
}

#[test]
fn an_illegal_move_is_explained_and_the_game_goes_on() {
    let sandbox = Sandbox::new();
    let shown = play(
        &sandbox,
        &format!("{PEOPLE} --pgn game.pgn"),
        "\u{FEFF}f2 f3;e7e4;;dance;e7e5;g4;Qh4",
    );
    assert!(shown.contains("\"e7e4\" is illegal") && shown.contains("\"dance\" is not a move"));
    assert!(shown.contains("[q]") && shown.contains("!K!"));
    assert!(shown.ends_with("Black wins by checkmate: 0-1\n"));
    assert!(
        sandbox
            .read("game.pgn")
            .contains("1. f3 e5 2. g4 Qh4# { Black wins by checkmate } 0-1")
    );
}

#[test]
fn every_ending_is_recognised() {
    let sandbox = Sandbox::new();
    for (start, lines, verdict) in [
        (
            "startpos",
            "Nf3;Nf6;Ng1;Ng8;Nf3;Nf6;Ng1;Ng8",
            "threefold repetition: 1/2-1/2",
        ),
        (
            "7k/8/8/8/8/8/8/KR6 w - - 99 80",
            "Rb2",
            "fifty-move rule: 1/2-1/2",
        ),
        (
            "7k/8/8/8/8/8/8/K5R1 w",
            "Kb1;Kh7;resign",
            "White resigns: 0-1",
        ),
        ("7k/8/8/8/8/8/8/K5Q1 w", "Qg6", "stalemate: 1/2-1/2"),
        (
            "7k/P7/8/8/8/8/8/K7 w",
            "a7 a8;a7 a8 n",
            "insufficient material: 1/2-1/2",
        ),
        (
            "startpos",
            "e4;a6;e5;d5;e5 d6;draw;no;draw;yes",
            "agreement: 1/2-1/2",
        ),
        ("startpos", "e4;quit;resign", "unfinished: *"),
        ("startpos", "e4", "unfinished: *"),
    ] {
        let shown = play(&sandbox, &format!("{PEOPLE} -f '{start}'"), lines);
        assert!(shown.trim_end().ends_with(verdict), "{shown}");
    }
}

#[test]
fn orders_work_against_an_engine() {
    let sandbox = Sandbox::new();
    let orders = "undo;moves;e4;undo;d4;hint;sharp;draw;save nowhere/a.pgn;save my game.pgn";
    let shown = play(&sandbox, "--black stockfish -e builtin -d 4", orders);
    for part in [
        "no move to take back",
        "Na3 Nc3",
        "Hint: ",
        "Sharpness",
        "Black declines",
        "cannot write",
    ] {
        assert!(shown.contains(part), "{part}: {shown}");
    }
    let saved = sandbox.read("my game.pgn");
    assert!(
        saved.contains("[Black \"Stockfish")
            && saved.contains("\n1. d4 ")
            && saved.ends_with("*\n\n")
    );
}

#[test]
fn the_board_that_is_printed_can_be_loaded() {
    let sandbox = Sandbox::new();
    let fen = "rnbqkbnr/ppppp1pp/8/5p1Q/4P3/8/PPPP1PPP/RNB1KBNR b KQkq -";
    let loaded = |contents: &str| {
        sandbox.write("board.txt", contents);
        play(&sandbox, &format!("{PEOPLE} --load board.txt"), "")
    };
    for (flags, colour) in [
        (PEOPLE, ""),
        (PEOPLE, "1"),
        ("--white random", ""),
        ("--white random", "1"),
    ] {
        let mut command = sandbox.with_input(&format!("play {flags} -f 'startpos e4 f5 Qh5'"), "");
        let shown = screen(
            command
                .env("CLICOLOR_FORCE", colour)
                .env("LC_ALL", "C.UTF-8"),
        );
        assert_eq!(shown.contains('♚'), !colour.is_empty());
        let board: Vec<&str> = shown.lines().skip(3).take(9).collect();
        assert!(loaded(&board.join("\n")).contains(fen), "{shown}");
        let copied = anstream::adapter::strip_str(&shown).to_string();
        assert!(loaded(&copied).contains(fen), "{copied}");
    }
}

#[test]
fn a_saved_game_is_taken_up_again() {
    let sandbox = Sandbox::new();
    play(&sandbox, &format!("{PEOPLE} --pgn game.pgn"), "f3;e5;a3");
    let utf16: Vec<u8> = sandbox
        .read("game.pgn")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    sandbox.write("game.pgn", utf16);
    let shown = play(
        &sandbox,
        &format!("{PEOPLE} --load game.pgn --pgn game.pgn"),
        "undo;g4;Qh4",
    );
    assert!(shown.ends_with("0-1\n") && sandbox.read("game.pgn").contains("1. f3 e5 2. g4"));
}

#[test]
fn a_bad_start_is_refused_before_the_game() {
    let sandbox = Sandbox::new();
    sandbox.write("empty", "");
    sandbox.refuses(2, "play --load empty", &["it is empty"]);
    sandbox.refuses(1, "play --load missing", &["cannot read missing"]);
    sandbox.refuses(1, "play --white nobody", &["grandmaster", "nobody"]);
    sandbox.refuses(
        1,
        "play --black random --pgn nowhere/game.pgn",
        &["cannot write"],
    );
}

#[cfg(unix)]
#[test]
fn an_interrupted_game_is_written() {
    use std::{io::Write, process::Stdio};

    use crate::sandbox::{signal, wait_until};

    let sandbox = Sandbox::new();
    let mut command = sandbox.command("play --black random --pgn game.pgn");
    let mut game = command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let mut keyboard = game.stdin.take().unwrap();
    keyboard.write_all(b"e4\n").unwrap();
    let has_move =
        || std::fs::read_to_string(sandbox.path("game.pgn")).is_ok_and(|pgn| pgn.contains("1. e4"));
    wait_until("the move is played", has_move);
    signal("INT", game.id());
    assert_eq!(game.wait().unwrap().code(), Some(130));
    assert!(has_move());
}

#[test]
fn a_seed_repeats_a_game() {
    let game =
        |seed| Sandbox::new().text(&format!("play --white smart --black random --seed {seed}"));
    let moves = |shown: String| shown.split_once('\n').unwrap().1.to_owned();
    assert_eq!(game(1), game(1));
    assert_ne!(moves(game(1)), moves(game(2)));
}

#[test]
fn each_level_outscores_the_one_below() {
    let sandbox = Sandbox::new();
    for [weaker, stronger] in [
        ["random", "smart"],
        ["smart", "grandmaster"],
        ["grandmaster", "builtin"],
    ] {
        let half_points = |seed| {
            let (white, black, win) = if seed % 2 == 0 {
                (stronger, weaker, "1-0\n")
            } else {
                (weaker, stronger, "0-1\n")
            };
            let shown = sandbox.text(&format!(
                "play --white {white} --black {black} --seed {seed} -d 4"
            ));
            2 * u32::from(shown.ends_with(win)) + u32::from(shown.ends_with("1/2-1/2\n"))
        };
        let total: u32 = (0..40).map(half_points).sum();
        println!("{stronger} takes {total} of 80 half points from {weaker}");
        assert!(total > 40);
    }
}

#[test]
fn the_coach_offers_to_take_a_bad_move_back() {
    let sandbox = Sandbox::new();
    let flags = format!("{PEOPLE} --coach -d 6 --pgn game.pgn");
    let shown = play(&sandbox, &flags, "e4;e5;Bc4;Nc6;Qh5;Nf6;yes;g6");
    assert_eq!(shown.matches("Coach:").count(), 1, "{shown}");
    assert!(shown.contains("Coach: 3... Nf6? allows Qxf7#"));
    assert!(sandbox.read("game.pgn").contains("3. Qh5 g6"));
}

#[test]
fn a_model_of_a_person_repeats_with_its_seed_and_follows_their_games() {
    let sandbox = Sandbox::new();
    let flags = "--black human:1500 --seed 3";
    assert_eq!(
        play(&sandbox, flags, "e4;Nf3"),
        play(&sandbox, flags, "e4;Nf3")
    );
    let game = "[White \"A\"]\n[Black \"Smith\"]\n[BlackElo \"1700\"]\n\n1. e4 a5 *\n\n";
    sandbox.write("games.pgn", game.repeat(200));
    let shown = play(
        &sandbox,
        "--black human:auto --games games.pgn --opponent Smith --seed 3",
        "e4",
    );
    assert!(
        shown.contains("human:1700 as Smith") && shown.contains("1... a5"),
        "{shown}"
    );
    sandbox.refuses(2, "play --black human:strong", &["human:1500"]);
}

#[test]
fn a_loaded_game_keeps_its_comments_and_variations() {
    let sandbox = Sandbox::new();
    let game = "[Event \"Club\"]\n\n{Mine.} 1. e4! {Bold.} (1. d4) 1... e5 {Taken back.} 1-0";
    sandbox.write("mine.pgn", game);
    let command = "play --white human --black human --load mine.pgn --pgn out.pgn";
    sandbox.typing(command, "undo;c5;quit");
    let written = sandbox.read("out.pgn").replace('\n', " ");
    let moves = "{ Mine. } 1. e4 $1 { Bold. } ( 1. d4 ) 1... c5 ( 1... e5 { Taken back. } ) *";
    assert!(
        written.contains("\"Club\"") && written.contains(moves),
        "{written}"
    );
}
