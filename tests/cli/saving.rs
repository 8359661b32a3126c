//! No command loses a file that it is told to write.

use std::process::Stdio;

use crate::sandbox::{Sandbox, signal, wait_until};

const MINE: &str = "[Event \"My repertoire\"]\n\n1. d4 { Years of work. } *\n";
const GAME: &str = "[White \"A\"]\n[Black \"B\"]\n\n\
    1. e4 e5 2. Nf3 Nc6 3. Bc4 Nd4 4. Nxe5 Qg5 5. Nxf7 Qxg2 6. Rf1 Qxe4+ 7. Be2 Nf3# 0-1\n";
const QUIET_GAME: &str =
    "[White \"A\"]\n[Black \"B\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 *\n";
const PREPARE: &str = "prepare --side white --size 1 -d 3 -o";
const WRITERS: [&str; 9] = [
    PREPARE,
    "audit line.pgn --side white -d 3 -o",
    "review game.pgn --player A -d 6 -o",
    "review game.pgn --player A -d 6 --homework",
    "find --side white --plies 1 -d 3 --pgn",
    "-d 2 --html",
    "batch line.pgn -d 2 -o",
    "merge part.jsonl -o",
    "play --white random --black random --seed 1 --pgn",
];

fn with_inputs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.pgn", GAME);
    sandbox.write("line.pgn", "1. e4 *\n");
    sandbox
}

#[test]
fn a_pgn_is_replaced_only_if_it_is_ours_and_unchanged_or_by_force() {
    let sandbox = with_inputs();
    sandbox.text("batch line.pgn -d 2 -o part.jsonl");
    for (index, writer) in WRITERS.iter().enumerate() {
        let file = format!("{index}.pgn");
        let command = format!("{writer} {file}");
        sandbox.write(&file, MINE);
        sandbox.refuses(2, &command, &["not written by this program", "--force"]);
        assert_eq!(sandbox.read(&file), MINE);

        sandbox.text(&format!("{command} --force"));
        sandbox.text(&command);
        assert_ne!(sandbox.read(&file), MINE, "{command}");
        for ending in ["partial", "old-1"] {
            assert!(
                !sandbox.path(&format!("{file}.{ending}")).exists(),
                "{command}"
            );
        }

        let edited = sandbox.read(&file) + "{ Mine. }\n";
        sandbox.write(&file, &edited);
        sandbox.refuses(2, &command, &["has been changed", "--force"]);
        assert_eq!(sandbox.read(&file), edited);
    }
}

#[test]
fn a_pgn_or_a_database_is_known_under_any_name() {
    let sandbox = with_inputs();
    sandbox.write("white.txt", format!("\u{FEFF}{MINE}"));
    sandbox.text("-d 1 --cache searches");
    sandbox.write("moves.txt", "1. e4 e5 {my notes} *");
    sandbox.write("export.json", r#"{"players":{},"moves":"e4"}"#);
    for file in ["white.txt", "searches", "moves.txt", "export.json"] {
        sandbox.refuses(2, &format!("{PREPARE} {file}"), &["--force"]);
    }
    let drill = "drill line.pgn --side white --progress white.txt";
    assert!(!sandbox.output(drill).status.success());
    assert!(sandbox.read("white.txt").ends_with(MINE));
    sandbox.write("report.txt", "An earlier report");
    sandbox.text(&format!("{PREPARE} report.txt"));
}

#[test]
fn a_pgn_of_an_earlier_release_is_replaced_and_a_copy_is_kept() {
    let sandbox = with_inputs();
    let old =
        "[Event \"White against a player rated 1600\"]\n[Site \"?\"]\n\n1. e4 e5 2. Nf3 *\n\n";
    let command = format!("{PREPARE} old.pgn");
    for changed in [old.replace('\n', "\r\n"), format!("{old}{MINE}")] {
        sandbox.write("old.pgn", changed);
        sandbox.refuses(2, &command, &["--force"]);
    }
    sandbox.write("old.pgn", old);
    assert!(sandbox.ends_with(0, &command).1.contains("old.pgn.old-1"));
    assert_eq!(sandbox.read("old.pgn.old-1"), old);
    assert_ne!(sandbox.read("old.pgn"), old);
}

#[test]
fn two_names_of_one_file_are_refused() {
    let sandbox = with_inputs();
    for command in [
        "review game.pgn --player A --homework x.pgn -o ./x.pgn",
        "find --side white --pgn x --html ./x",
    ] {
        sandbox.refuses(2, command, &["name the same file"]);
    }
    sandbox.refuses(2, &format!("{PREPARE} x --cache ./x"), &["overwrite"]);
    let command = "review game.pgn --player A -o ./game.pgn --force";
    sandbox.refuses(2, command, &["overwrite the input"]);
}

#[test]
fn empty_homework_replaces_nothing() {
    let sandbox = with_inputs();
    sandbox.write("quiet.pgn", QUIET_GAME);
    sandbox.text("review game.pgn --player A -d 6 --homework hw.pgn");
    let homework = sandbox.read("hw.pgn");
    let (_, stderr) = sandbox.ends_with(0, "review quiet.pgn --player A -d 6 --homework hw.pgn");
    assert!(stderr.contains("stays as it is"), "{stderr}");
    assert!(!homework.is_empty() && sandbox.read("hw.pgn") == homework);
}

#[test]
fn a_stopped_run_goes_beside_an_earlier_result() {
    for command in [
        "prepare --side white -o",
        "audit line.pgn --side white -o",
        "review game.pgn --player A --homework hw.txt -o",
        "find --side white --html",
    ] {
        let sandbox = with_inputs();
        sandbox.use_faulty_engine("hang", 1000);
        sandbox.write("result.html", "finished");
        sandbox.write("hw.txt", "finished");
        let mut command = sandbox.command(&format!("{command} result.html -j 1"));
        let quiet = command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut running = quiet.spawn().unwrap();
        wait_until("an engine starts", || !sandbox.engine_ids().is_empty());
        signal("INT", running.id());
        assert_eq!(running.wait().unwrap().code(), Some(130));
        assert_eq!(sandbox.read("result.html"), "finished");
        assert_eq!(sandbox.read("hw.txt"), "finished");
        assert!(sandbox.read("result.html.partial").contains("<html"));
    }
}

#[test]
fn a_stop_while_games_are_read_writes_nothing() {
    use std::io::Write;

    for command in ["review - --player A", "prepare --side black --games -"] {
        let sandbox = with_inputs();
        let mut command = sandbox.command(&format!("{command} -d 3 -o result.txt"));
        let mut running = command.stdin(Stdio::piped()).spawn().unwrap();
        // More than a pipe holds, so the reading has begun when this returns.
        let mut stdin = running.stdin.take().unwrap();
        stdin.write_all(GAME.repeat(2000).as_bytes()).unwrap();
        signal("INT", running.id());
        assert_eq!(running.wait().unwrap().code(), Some(130));
        assert!(!sandbox.path("result.txt").exists());
    }
}

#[test]
fn an_unfinished_game_replaces_only_the_game_that_it_goes_on_from() {
    let sandbox = Sandbox::new();
    let play = "play --white human --black human --pgn saved.pgn";
    sandbox.typing(play, "e4;quit");
    sandbox.typing(play, "d4;quit");
    assert!(sandbox.read("saved.pgn.partial").contains("1. d4"));
    sandbox.write("mine.pgn", MINE);
    let screen = sandbox.typing(&format!("{play} --load saved.pgn"), "c5;save mine.pgn;quit");
    assert!(sandbox.read("saved.pgn").contains("1. e4 c5"));
    assert!(screen.contains("not written by this program"), "{screen}");
    assert_eq!(sandbox.read("mine.pgn"), MINE);
}

#[test]
fn a_result_from_an_incomplete_source_goes_beside_an_earlier_one() {
    for command in [
        "prepare --side black --size 1 -d 1 --games cut.pgn",
        "batch cut.pgn --final -d 1",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("cut.pgn", "[Result \"1-0\"]\n\n1. e4 e5 2. Nf3");
        sandbox.write("result.txt", "finished");
        sandbox.text(&format!("{command} -o result.txt"));
        assert_eq!(sandbox.read("result.txt"), "finished", "{command}");
        assert!(!sandbox.read("result.txt.partial").is_empty());
    }
}
