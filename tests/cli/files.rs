//! What `batch` says about files that are not clean, and that what it writes is safe.

use std::{fs, os::unix::fs::PermissionsExt, process::Command};

use serde_json::Value;

use crate::sandbox::{Sandbox, json_lines};

const LAST: &str = "batch games --final --format jsonl";

fn with_games(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games", text);
    sandbox
}

/// The last record's last position, and the messages.
fn last_row(sandbox: &Sandbox, code: i32, flags: &str) -> (Value, String) {
    let (rows, notes) = sandbox.ends_with(code, &format!("{LAST} {flags}"));
    (json_lines(&rows).pop().unwrap(), notes)
}

#[test]
fn a_game_keeps_its_legal_part_and_the_fault_is_still_named() {
    let sandbox = with_games("[Event \"x\"]\n\n1. e4 e5\n2. Ke4 1-0\n");
    let (row, notes) = last_row(&sandbox, 3, "--dry-run");
    assert_eq!(row["source"]["ply"], 2);
    assert!(
        notes.contains("games, record 1, line 4: move 2. \"Ke4\" is illegal"),
        "{notes}"
    );
    sandbox.write("out.pgn", "earlier");
    sandbox.ends_with(3, "batch games --dry-run -o out.pgn --force");
    assert!(sandbox.read("out.pgn").contains("e5 { Not read: Ke4 } 1-0"));
    let (text, notes) = sandbox.ends_with(3, "merge out.pgn --format text");
    assert!(text.contains("up to an illegal move") && notes.contains("Ke4"));
}

#[test]
fn piece_letters_in_doubt_name_the_flag_that_settles_them() {
    let sandbox = with_games(&"1. Pf3 d5\n".repeat(5));
    for (flag, rank, warnings) in [
        ("", "5N2", 4),
        ("--notation nl", "5N2", 0),
        ("--notation en", "5P2", 0),
    ] {
        let (row, notes) = last_row(&sandbox, 0, &format!("--dry-run {flag}"));
        assert!(row["fen"].as_str().unwrap().contains(rank), "{flag}");
        assert_eq!(notes.lines().count(), warnings, "{notes}");
        assert_eq!(
            notes.contains("--notation nl or --notation en"),
            warnings > 0
        );
        assert_eq!(notes.contains("5 records in all"), warnings > 0);
    }
    assert!(
        sandbox
            .ends_with(0, "moves Pf3")
            .1
            .contains("--notation nl")
    );
    sandbox.refuses(2, "moves e4 e5 Re2", &["illegal", "--notation es"]);
    assert_eq!(
        sandbox.text("moves e4 e5 Re2 --notation es"),
        sandbox.text("moves e4 e5 Ke2")
    );
}

#[test]
fn a_given_encoding_settles_names_that_are_too_short_to_tell() {
    let sandbox = Sandbox::new();
    let game = b"[White \"\xCB\xE8\"]\n[Black \"R\xC3\xA9ti\"]\n\ne4 *";
    fs::write(sandbox.path("games"), game).unwrap();
    for (encoding, white) in [("cp1251", "Ли"), ("latin2", "Ëč")] {
        let (row, _) = last_row(&sandbox, 0, &format!("--dry-run --encoding {encoding}"));
        assert_eq!(row["source"]["fields"]["White"], white);
        assert_eq!(row["source"]["fields"]["Black"], "Réti");
    }
    sandbox.refuses(2, "batch games --encoding russian", &["windows-1251"]);
    sandbox.text("batch games --dry-run --encoding cp1251 -o out.csv");
    sandbox.refuses(
        2,
        "batch games --dry-run -o out.csv --resume",
        &["encoding"],
    );
}

#[test]
fn a_clock_is_read_or_warned_of() {
    for (clock, flag, seconds, warning) in [
        ("G/90+30", "", "5400+30", ""),
        ("60+30", "", "3600+30", ""),
        ("60+0", "--clock-unit minutes", "3600+0", ""),
        ("60+30", "--clock-unit seconds", "60+30", ""),
        ("slow", "--time-control 15+5", "900+5", "cannot be read"),
    ] {
        let sandbox = with_games(&format!(
            "[BlackElo \"2110 (club)\"]\n[TimeControl \"{clock}\"]\n\n1. e4 *"
        ));
        let (row, notes) = last_row(
            &sandbox,
            0,
            &format!("-d 1 --side black --rating auto {flag}"),
        );
        assert_eq!(row["risk"]["rating"], 2110);
        assert_eq!(row["risk"]["time_control"], seconds);
        assert!(notes.contains(warning), "{notes}");
        assert_eq!(notes.contains("the clock"), !warning.is_empty(), "{notes}");
    }
}

#[test]
fn filters_say_what_they_could_not_judge_and_belong_to_a_checkpoint() {
    let sandbox = with_games("[TimeControl \"90+30\"] e4 *\n[Event \"x\"] d4 *\n");
    let (rows, notes) = sandbox.ends_with(0, &format!("{LAST} --dry-run --speed bullet"));
    assert_eq!(rows, "");
    for part in ["readable clock: 1", "no record of games matches"] {
        assert!(notes.contains(part), "{notes}");
    }
    let flags = "--dry-run --speed classical";
    assert_eq!(last_row(&sandbox, 0, flags).0["source"]["record"], 1);

    sandbox.text("batch games --dry-run --last 1 -o out.csv");
    let resume = "batch games --dry-run -o out.csv --resume";
    sandbox.refuses(2, resume, &["another setting (last: 1"]);
    sandbox.text(&format!("{resume} --last 1"));
    for flag in ["--last 0", "--since 9/3/2024", "--speed fast"] {
        sandbox.refuses(2, &format!("batch games {flag}"), &["invalid value"]);
    }
}

#[test]
fn a_batch_finds_its_player_and_their_latest_games_as_a_review_does() {
    let games = [
        ("Pérez, José", "25.03.2021"),
        ("Jose Perez", "08.03.2021"),
        ("Perez,J", "01.04.2021"),
        ("Perez, Ana", "01.01.2024"),
    ];
    let games = games.map(|(name, date)| format!("[Black \"{name}\"] [Date \"{date}\"] e4 *\n"));
    let sandbox = with_games(&games.concat());
    let run = "batch - --dry-run --format jsonl --player 'jose perez' --last 2";
    let mut command = sandbox.command(run);
    let output = command
        .stdin(fs::File::open(sandbox.path("games")).unwrap())
        .output();
    let rows = json_lines(&String::from_utf8(output.unwrap().stdout).unwrap());
    let records = Vec::from_iter(rows.iter().map(|row| &row["source"]["record"]));
    assert_eq!(records, [1, 3]);
    sandbox.refuses(2, "batch games --player Perez", &["Perez, Ana", "several"]);
}

#[test]
fn a_file_comes_before_the_user_of_the_same_name() {
    let sandbox = Sandbox::new();
    // No request could be made for this name.
    sandbox.write("lichess:my.pgn", "e4");
    assert!(
        sandbox
            .text("batch lichess:my.pgn --dry-run")
            .contains("2 positions")
    );
}

#[test]
fn no_format_passes_a_control_character_through() {
    let sandbox = with_games("moves,name,\x1bnote\ne4,\"a\x1b[2J\0\u{9b}\x7f\nb\",c\n");
    for format in ["text", "jsonl", "csv", "pgn", "html"] {
        let written = sandbox.text(&format!("batch games -d 1 --final --format {format}"));
        assert!(written.contains("[2J"), "{format}");
        assert!(
            !written.contains(|c: char| c.is_control() && c != '\n'),
            "{format}"
        );
    }
}

#[test]
fn a_failed_write_leaves_the_earlier_file_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("games", "e4 e5 Nf3");
    for (command, flag) in [
        ("--no-cache -d 1", "--html"),
        ("find --no-cache -d 1 --side white --plies 1", "--html"),
        ("find --no-cache -d 1 --side white --plies 1", "--pgn"),
        ("play --white random --black random", "--pgn"),
        ("batch games --dry-run", "-o"),
    ] {
        sandbox.write("kept", "earlier");
        let run = sandbox.command(&format!("{command} {flag} kept"));
        // No file can grow, as on a full disk.
        let output = Command::new("sh")
            .args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh"])
            .arg(run.get_program())
            .args(run.get_args())
            .envs(
                run.get_envs()
                    .filter_map(|(name, value)| Some((name, value?))),
            )
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        let notes = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{command}: {notes}");
        assert!(notes.contains("cannot write kept"), "{command}: {notes}");
        assert_eq!(sandbox.read("kept"), "earlier", "{command}");
    }
}

#[test]
fn a_replaced_page_keeps_its_link_and_its_permissions() {
    let sandbox = Sandbox::new();
    sandbox.write("real/page", "earlier");
    let page = sandbox.path("real/page");
    fs::set_permissions(&page, fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink(&page, sandbox.path("link")).unwrap();
    sandbox.text("-d 1 --html link");
    assert!(sandbox.read("real/page").starts_with("<!DOCTYPE html>"));
    assert_eq!(page.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(sandbox.path("real").read_dir().unwrap().count(), 1);
}
