//! What a sidecar keeps, and what `--resume` and `merge` make of one that is not whole.

use std::process::{Command, Stdio};

use crate::sandbox::{Sandbox, json_lines, signal, wait_until, without_work};

const ENDING: &str = "4k3/8/8/8/8/8/4P3/4K3 w";

/// One game, with a variation for each of Black's first moves.
fn repertoire() -> String {
    let replies = "a6 a5 b6 b5 c6 c5 d6 d5 e6 f6 g6 g5 h6 h5 Na6 Nc6 Nf6 Nh6";
    let variations: String = (replies.split(' '))
        .map(|reply| format!("(1... {reply} 2. d3) "))
        .collect();
    format!("[Event \"Repertoire\"]\n\n1. e4 e5 {variations} 2. Nf3 *\n")
}

#[test]
fn one_long_record_is_written_as_it_goes_and_resumes_where_it_stopped() {
    let sandbox = Sandbox::new();
    sandbox.write("tree.pgn", repertoire());
    for (format, sign) in [
        ("csv", "tree.pgn,1,0,"),
        ("jsonl", "\"ply\":0"),
        ("pgn", "[%sharp"),
        ("txt", "stopped after"),
        ("html", "stopped after"),
    ] {
        let output = format!("out.{format}");
        let batch = format!("batch tree.pgn -d 2 -j 1 -o {output}");
        let sidecar = format!("{output}.sidecar.partial");
        // Without the cache, it lasts long enough to be interrupted.
        let mut running = sandbox
            .command(&format!("{batch} --no-cache"))
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_until("two positions are kept", || {
            sandbox.path(&sidecar).exists() && sandbox.read(&sidecar).lines().count() > 3
        });
        signal("INT", running.id());
        assert_eq!(running.wait().unwrap().code(), Some(130));
        assert!(sandbox.read(&output).contains(sign), "{format}");

        let kept = sandbox.read(&sidecar);
        let notes = sandbox.ends_with(0, &format!("{batch} --resume -v")).1;
        let positions = kept.lines().count() - 2;
        assert!(
            notes.contains(&format!("resuming after {positions} positions")),
            "{notes}"
        );
        assert!(
            sandbox
                .read(&format!("{output}.sidecar"))
                .starts_with(&kept)
        );
        sandbox.text(&format!("batch tree.pgn -d 2 -o whole.{format}"));
        let whole = sandbox.read(&format!("whole.{format}"));
        if format == "jsonl" {
            let rows = |text: &str| without_work(json_lines(text).into());
            assert_eq!(rows(&sandbox.read(&output)), rows(&whole));
        } else {
            assert_eq!(sandbox.read(&output), whole);
        }
    }
}

#[test]
fn a_line_that_is_missing_from_a_sidecar_stops_a_merge_and_is_mended_by_resuming() {
    let sandbox = Sandbox::new();
    sandbox.write("lines", format!("{ENDING} e3\n{ENDING} e4\n{ENDING} Kd2\n"));
    let batch = "batch lines -d 2 -o out.csv";
    sandbox.text(batch);
    let whole = sandbox.read("out.csv");
    let sidecar = sandbox.read("out.csv.sidecar");
    // After the header, each record has a line of its own and one for each of its two positions.
    for missing in [1..4, 4..7, 7..10, 2..3, 6..7, 9..10, 4..5] {
        let lines = sidecar.split_inclusive('\n').enumerate();
        let rest: String = lines
            .filter(|(index, _)| !missing.contains(index))
            .map(|(_, line)| line)
            .collect();
        sandbox.write("out.csv.sidecar", rest);
        sandbox.ends_with(2, "merge out.csv -o merged.csv");
        assert!(!sandbox.path("merged.csv").exists());
        let notes = sandbox.ends_with(0, &format!("{batch} --resume")).1;
        assert!(notes.contains("lacks a record"), "{missing:?}: {notes}");
        assert_eq!(sandbox.read("out.csv"), whole);
        assert_eq!(sandbox.text("merge out.csv"), whole);
    }
}

#[test]
fn more_parts_merge_than_files_can_be_open() {
    const PARTS: usize = 40;
    let sandbox = Sandbox::new();
    sandbox.write("lines", "e4\n".repeat(2 * PARTS));
    for shard in 1..=PARTS {
        sandbox.text(&format!(
            "batch lines --dry-run --shard {shard}/{PARTS} -o part{shard}.csv"
        ));
    }
    let merged = Command::new("sh")
        .args(["-c", "ulimit -Sn 32 && exec \"$0\" merge part*.csv"])
        .arg(env!("CARGO_BIN_EXE_line_sharpness"))
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&merged.stderr), "");
    assert_eq!(
        merged.stdout,
        sandbox
            .text("batch lines --dry-run --format csv")
            .into_bytes()
    );
}

#[test]
fn parts_from_two_methods_are_not_mixed() {
    let sandbox = Sandbox::new();
    sandbox.write("lines", format!("{ENDING}\n{ENDING} e4\n"));
    let batch = |shard| format!("batch lines -d 2 --shard {shard}/2 -o part{shard}");
    sandbox.text(&batch(1));
    sandbox.text(&batch(2));
    let older = sandbox
        .read("part2.sidecar")
        .replacen("\"method\":\"", "\"method\":\"older ", 1);
    sandbox.write("part2.sidecar", older);
    sandbox.refuses(2, "merge part1 part2", &["another release"]);
    assert!(
        sandbox
            .ends_with(0, &format!("{} --resume", batch(2)))
            .1
            .contains("analysed again")
    );
    sandbox.text("merge part1 part2");
}

#[test]
fn parts_from_two_human_models_of_one_name_are_not_mixed() {
    let sandbox = Sandbox::new();
    sandbox.write("lines", format!("{ENDING}\n{ENDING}\n"));
    sandbox.write(
        "line_sharpness/engines.toml",
        "engines.maia.argv = ['python3', 'lc0.py']",
    );
    let batch = |shard| {
        format!(
            "batch lines -d 2 --rating 1500 --human-model maia --shard {shard}/2 -o part{shard}"
        )
    };
    let script = include_str!("../engines/lc0.py");
    sandbox.write("lc0.py", script);
    sandbox.text(&batch(1));
    sandbox.write("lc0.py", script.replace("93.0", "50.25"));
    sandbox.text(&batch(2));
    sandbox.refuses(2, "merge part1 part2", &["another human model"]);
    sandbox.refuses(
        2,
        &format!("{} --resume", batch(1)),
        &["another human model"],
    );
}

#[test]
fn a_page_has_the_warnings_of_its_run_and_so_has_a_merged_one() {
    let sandbox = Sandbox::new();
    sandbox.write("lines", format!("{ENDING}\n"));
    let (_, stderr) = sandbox.ends_with(0, "batch lines -d 2 --rating auto -o out.html");
    let warning = "1500 stands in for it";
    assert!(stderr.contains(warning), "{stderr}");
    assert!(sandbox.read("out.html").contains(warning));
    assert_eq!(sandbox.text("merge out.html"), sandbox.read("out.html"));
}
