//! `-o`, `--resume`, `--shard` and `merge`.

use std::{io::Write, process::Stdio};

use crate::sandbox::{Sandbox, signal, wait_until};

const LINES: &str = "e4 e5 Nf3\nd4 d5\nc4 e5 Nc3 Nf6\nnonsense\nNf3\ng3 g6 Bg2\nb3 e5\nf4 d5 Nf3\n";

fn with_lines() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("lines", LINES);
    sandbox
}

#[test]
fn an_interrupted_run_resumes_to_the_same_output() {
    let whole = with_lines().ends_with(3, "batch lines -d 7 --format csv").0;
    for (name, code) in [("INT", Some(130)), ("KILL", None)] {
        let (sandbox, batch) = (with_lines(), "batch lines -d 7 -j 1 --no-cache -o out.csv");
        let mut running = sandbox
            .command(batch)
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_until("a record is written", || {
            sandbox
                .path("out.csv")
                .metadata()
                .is_ok_and(|file| file.len() > 0)
        });
        signal("STOP", running.id());
        sandbox.refuses(1, batch, &["another run"]);
        sandbox.refuses(1, "merge part -o out.csv", &["another run"]);
        signal(name, running.id());
        signal("CONT", running.id());
        assert_eq!(running.wait().unwrap().code(), code);
        sandbox.write(
            "out.csv.sidecar.partial",
            sandbox.read("out.csv.sidecar.partial") + "{\"sequence\":",
        );

        sandbox.refuses(2, "merge out.csv", &["out.csv is unfinished"]);
        sandbox.refuses(
            2,
            &format!("{batch} --resume --bad 2"),
            &["another setting (bad: 1.2, not 2.0)"],
        );
        sandbox.refuses(
            2,
            &format!("{batch} --resume -e toga2"),
            &["another engine"],
        );
        sandbox.write("lines", format!("{LINES}a3\n"));
        sandbox.refuses(2, &format!("{batch} --resume"), &["another input"]);
        sandbox.write("lines", LINES);
        assert!(
            sandbox
                .ends_with(3, &format!("{batch} --resume -v"))
                .1
                .contains("resuming after")
        );
        assert_eq!(sandbox.read("out.csv"), whole);
        sandbox.ends_with(3, &format!("{batch} --resume"));
        assert_eq!(sandbox.read("out.csv"), whole);
        assert!(!sandbox.path("out.csv.sidecar.lock").exists());
    }
}

#[test]
fn an_output_is_taken_before_anything_is_written_to_it() {
    let sandbox = with_lines();
    let mut waiting = (sandbox.command("batch - --dry-run -o out"))
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    // More than a pipe holds, so the run has begun to read when this returns.
    let input = waiting.stdin.as_mut().unwrap();
    input.write_all("\n".repeat(1 << 17).as_bytes()).unwrap();
    sandbox.refuses(1, "batch lines --dry-run -o out", &["another run"]);
    assert!(!sandbox.path("out").exists());
    drop(waiting.stdin.take());
    assert!(waiting.wait().unwrap().success());
}

#[test]
fn neither_an_input_nor_an_earlier_result_is_destroyed() {
    let sandbox = with_lines();
    std::os::unix::fs::symlink("lines", sandbox.path("link")).unwrap();
    for output in ["lines", "./lines", "link"] {
        sandbox.refuses(
            2,
            &format!("batch lines -o {output}"),
            &["would overwrite the input"],
        );
    }
    sandbox.write("out", "earlier");
    sandbox.use_faulty_engine("crash", 50);
    sandbox.ends_with(1, "batch lines -d 2 -o out");
    sandbox.write("packed", "PK\x03\x04");
    sandbox.ends_with(2, "batch lines packed --dry-run -o out");
    sandbox.write("page", "<html>404</html>");
    sandbox.ends_with(3, "batch page --dry-run -o out");
    sandbox.refuses(2, "batch lines --cache lines", &["--cache"]);
    assert_eq!(
        [sandbox.read("lines"), sandbox.read("out")],
        [LINES, "earlier"]
    );
    sandbox.ends_with(3, "batch lines --dry-run -o out");
    assert!(sandbox.read("out").contains("7 records") && !sandbox.path("out.partial").exists());
}

#[test]
fn merged_shards_are_what_one_run_writes_in_every_format() {
    let (sandbox, batch) = (with_lines(), "batch lines -d 3 --rating 1500 --metrics");
    let lone = |format: &str| {
        sandbox
            .ends_with(3, &format!("{batch} --format {format}"))
            .0
    };
    // With every search in the cache, even `work` is the same.
    lone("text");
    for shard in 1..=3 {
        sandbox.output(&format!("{batch} --shard {shard}/3 -o part{shard}.jsonl"));
        assert!(!sandbox.read(&format!("part{shard}.jsonl")).is_empty());
    }
    for format in ["text", "jsonl", "csv", "pgn", "html"] {
        let (merged, stderr) = sandbox.ends_with(
            3,
            &format!(
                "merge part3.jsonl part1.jsonl part1.jsonl.sidecar part2.jsonl --format {format}"
            ),
        );
        assert_eq!(merged, lone(format));
        assert!(stderr.contains("record 4, line 4"));
    }
}

#[test]
fn merge_names_a_part_that_does_not_fit() {
    let sandbox = with_lines();
    sandbox.write("other", "e4\n");
    for (part, arguments) in [
        ("a", "lines --shard 1/2"),
        ("b", "lines --shard 2/2"),
        ("input", "other --shard 2/2"),
        ("setting", "lines --shard 2/2 --ok 1"),
        ("engine", "lines --shard 2/2 -e toga2"),
        ("third", "lines --shard 2/3"),
    ] {
        sandbox.output(&format!("batch {arguments} --final -d 1 -o {part}"));
    }
    let sidecar = sandbox.read("b.sidecar");
    for (part, sidecar) in [
        ("cut", &sidecar[..sidecar.len() - 30]),
        (
            "newer",
            &sidecar.replacen("\"version\":3", "\"version\":4", 1),
        ),
    ] {
        sandbox.write(part, "");
        sandbox.write(&format!("{part}.sidecar"), sidecar);
    }
    for (parts, cause) in [
        ("a", "missing shards: 2/2"),
        ("a absent", "absent is missing"),
        ("a b a", "shard 1/2 is doubled"),
        ("a lines", "lines has no sidecar"),
        (
            "a input",
            "input does not go with a: it was made with another input",
        ),
        ("a setting", "another setting (ok"),
        ("a engine", "another engine (Toga"),
        ("a third", "another number of shards"),
        ("a newer", "newer release"),
        ("a cut", "cut.sidecar is damaged or cut short"),
    ] {
        sandbox.refuses(2, &format!("merge {parts} -o merged"), &[cause]);
        assert!(!sandbox.path("merged").exists());
    }
    sandbox.refuses(2, "batch lines --shard 3/2", &["I from 1 to N"]);
}
