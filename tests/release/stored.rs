//! What users stored with a release still opens whole.

use serde_json::Value;

use crate::{
    daemon::Daemon,
    fixtures::{BACK_RANK, PAWN_ENDING, with_stored_files, with_the_same_engine},
    sandbox::{Sandbox, json_lines, without_work},
    site_mock::{Game, Mock},
};

/// Whether all of `old` is in `new`, which may have more keys.
fn is_kept(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old
            .iter()
            .all(|(key, old)| new.get(key).is_some_and(|new| is_kept(old, new))),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_kept(old, new))
        }
        _ => old == new,
    }
}

/// The reports in these parts' sidecars, of format 1 or 2, in the order of the input.
fn stored_reports(sandbox: &Sandbox, parts: &str) -> Vec<Value> {
    let mut records: Vec<(u64, Vec<Value>)> = Vec::new();
    for part in parts.split(' ') {
        for line in json_lines(&sandbox.read(&format!("{part}.sidecar"))) {
            if let Some(sequence) = line["sequence"].as_u64() {
                let reports = line["reports"].as_array().cloned().unwrap_or_default();
                records.push((sequence, reports));
            } else if let Some(report) = line.get("report") {
                records.last_mut().unwrap().1.push(report.clone());
            }
        }
    }
    records.sort_by_key(|(sequence, _)| *sequence);
    records
        .into_iter()
        .flat_map(|(_, reports)| reports)
        .collect()
}

/// A sandbox in which these parts have their stored sidecars.
fn with_parts(parts: &str) -> Sandbox {
    let sandbox = with_stored_files();
    for part in parts.split(' ') {
        sandbox.write(part, "");
    }
    sandbox
}

/// Merges them into every format, and checks that the JSON has all that they hold.
fn assert_merged_as_stored(sandbox: &Sandbox, parts: &str, code: i32) -> (Vec<Value>, String) {
    let stored = stored_reports(sandbox, parts);
    let (merged, stderr) = sandbox.ends_with(code, &format!("merge {parts} --format jsonl"));
    let mut merged = json_lines(&merged);
    // A variation's first row repeats a position, and has no report of its own.
    merged.retain(|row| {
        let source = &row["source"];
        let last_step = source["path"].as_str().unwrap().rsplit('/').next().unwrap();
        !last_step.starts_with(&format!("{}v", source["ply"]))
    });
    assert_eq!(stored.len(), merged.len(), "{parts}");
    for (stored, merged) in stored.iter().zip(&merged) {
        assert!(is_kept(stored, merged), "{stored}\nbecame\n{merged}");
    }
    for format in ["text", "csv", "pgn", "html"] {
        let (written, _) = sandbox.ends_with(code, &format!("merge {parts} --format {format}"));
        assert!(written.lines().count() > 3, "{parts}: {written}");
    }
    (merged, stderr)
}

fn rows_without_work(text: &str) -> Vec<Value> {
    json_lines(text).into_iter().map(without_work).collect()
}

#[test]
fn a_cache_gives_hits_as_it_is_and_when_merged() {
    for stored in ["cache.sqlite", "searches.sqlite"] {
        let sandbox = with_the_same_engine();
        let flags = if stored == "cache.sqlite" {
            "--exhaustive"
        } else {
            "--rating 1500 --metrics"
        };
        let analyse = |cache: &str| sandbox.json(&format!("-f '{BACK_RANK}' -d 6 {flags} {cache}"));
        let fresh = analyse("--no-cache");
        assert_eq!(fresh["work"]["cache_hits"], 0);

        sandbox.text(&format!("cache merge {stored} --cache merged.sqlite"));
        for cache in [stored, "merged.sqlite"] {
            let report = analyse(&format!("--cache {cache}"));
            let hits = report["work"]["cache_hits"].as_u64().unwrap();
            assert!(hits >= 22, "{cache}: {hits} hits for 22 moves");
            assert_eq!(without_work(report), without_work(fresh.clone()));
        }
    }
}

#[test]
fn finished_sidecars_merge_as_stored() {
    for (parts, positions, refusal) in [
        ("finished.jsonl", 7, Some("Ke3")),
        ("shard-2.csv shard-1.csv", 3, Some("Ke3")),
        ("mixed.jsonl", 4, Some("quoted cell")),
        ("rated.jsonl", 26, Some("a5")),
        ("likely.jsonl", 15, Some("a5")),
        ("part-2.csv part-1.csv", 8, None),
        ("tables.jsonl", 3, None),
    ] {
        let code = if refusal.is_some() { 3 } else { 0 };
        let (merged, stderr) = assert_merged_as_stored(&with_parts(parts), parts, code);
        assert_eq!(merged.len(), positions, "{parts}");
        assert!(stderr.contains(refusal.unwrap_or_default()), "{stderr}");
    }
}

#[test]
fn a_stored_dry_run_lists_its_records() {
    let sandbox = with_parts("dry.csv");
    let (listed, _) = sandbox.ends_with(3, "batch club.pgn --dry-run --format csv");
    assert_eq!(sandbox.ends_with(3, "merge dry.csv").0, listed);
}

/// The text is changed here, which has the effect of a parser that has changed.
#[test]
fn a_record_whose_text_now_reads_differently_keeps_its_positions() {
    for (part, text, misread) in [
        ("finished.jsonl", "1. a4 Kd5", "1. a3 Kd5"),
        ("rated.jsonl", "3... Nf6", "3... Nf5"),
        ("rated.jsonl", "33. Kg1 Kg8", "33. Kg2 Kg8"),
        ("likely.jsonl", "1. O-O O-O-O", "1. O-O"),
    ] {
        let sandbox = with_parts(part);
        let name = format!("{part}.sidecar");
        let sidecar = sandbox.read(&name);
        assert!(sidecar.contains(text));
        sandbox.write(&name, sidecar.replace(text, misread));
        assert_merged_as_stored(&sandbox, part, 3);
    }
}

/// Format 1 called any bad move a hard miss if the position was hard.
#[test]
fn a_miss_keeps_the_kind_that_it_was_given() {
    let sandbox = with_parts("finished.jsonl");
    let sidecar = sandbox.read("finished.jsonl.sidecar");
    assert!(sidecar.contains("careless"));
    sandbox.write(
        "finished.jsonl.sidecar",
        sidecar.replace("careless", "hard"),
    );
    assert_merged_as_stored(&sandbox, "finished.jsonl", 3);
}

#[test]
fn an_old_sidecar_that_lacks_a_line_is_refused() {
    let sandbox = with_parts("part-1.csv part-2.csv");
    let sidecar = sandbox.read("part-2.csv.sidecar");
    let lines: Vec<&str> = sidecar.split_inclusive('\n').collect();
    for missing in 1..lines.len() {
        let rest = [&lines[..missing], &lines[missing + 1..]].concat();
        sandbox.write("part-2.csv.sidecar", rest.concat());
        let output = sandbox.output("merge part-1.csv part-2.csv");
        assert!(
            matches!(output.status.code(), Some(2 | 3)),
            "line {missing}"
        );
    }
}

/// The method has changed since, so the records are analysed again, with a note.
#[test]
fn sidecars_resume_to_what_a_fresh_run_gives() {
    for (output, flags) in [
        ("unfinished.jsonl", "games.pgn -d 8 --final --rating 1500"),
        (
            "finished.jsonl",
            "games.pgn -d 5 --mainline --rating auto --metrics",
        ),
        ("stopped.jsonl", "club.pgn -d 6 --mainline --rating 1500"),
    ] {
        let sandbox = with_the_same_engine();
        let batch = format!("batch --no-cache {flags}");
        let resume = format!("{batch} -o {output} --resume -v");
        sandbox.refuses(2, &format!("{resume} --bad 2"), &["another setting"]);

        let (_, notes) = sandbox.ends_with(3, &resume);
        assert!(notes.contains("analysed again"), "{notes}");
        let (fresh, _) = sandbox.ends_with(3, &format!("{batch} --format jsonl"));
        let (merged, _) = sandbox.ends_with(3, &format!("merge {output} --format jsonl"));
        let fresh = rows_without_work(&fresh);
        assert_eq!(rows_without_work(&sandbox.read(output)), fresh);
        assert_eq!(rows_without_work(&merged), fresh);
    }
}

#[test]
fn the_config_is_obeyed() {
    let sandbox = with_stored_files();
    let listed = sandbox.text("engines --config engines.toml");
    assert!(listed.contains("plain") && listed.contains("absent"));

    let report = sandbox.json(&format!("--config engines.toml -f '{PAWN_ENDING}'"));
    assert_eq!(report["depth"], 5);
    assert!(sandbox.path("kept/searches.sqlite").exists());
    let info = sandbox.text("cache info --config engines.toml");
    assert!(info.contains("50 MB"), "{info}");
}

#[test]
fn a_config_with_every_key_is_obeyed() {
    let sandbox = with_stored_files();
    let analyse = |engine| {
        sandbox.json(&format!(
            "--config every-key.toml {engine} -f '{PAWN_ENDING}'"
        ))
    };
    assert_eq!(analyse("")["depth"], 5);
    assert_eq!(analyse("-e counted")["settings"]["nodes"], 500);
}

/// The first of the two puzzles was solved.
#[test]
fn a_drills_progress_is_honoured() {
    let sandbox = with_stored_files();
    let drill = "drill puzzles.pgn -d 5 --progress";
    let fresh = sandbox.typing(&format!("{drill} new.sqlite"), "quit");
    assert!(fresh.contains("Back rank"), "{fresh}");

    // The card is put off, so that the test does not depend on today's date.
    let progress = rusqlite::Connection::open(sandbox.path("progress.sqlite")).unwrap();
    let put_off = progress.execute("UPDATE cards SET due = due * 2", []);
    assert_eq!(put_off.unwrap(), 1);
    let screen = sandbox.typing(&format!("{drill} progress.sqlite"), "quit");
    assert!(
        screen.contains("Fork") && !screen.contains("Back rank"),
        "{screen}"
    );
}

#[test]
fn downloaded_games_are_not_fetched_again() {
    let sandbox = with_stored_files();
    let mock = Mock::start(&sandbox, [1, 2, 40].map(Game::blitz));
    let kept = sandbox.path("line_sharpness/games.sqlite");
    std::fs::rename(sandbox.path("games.sqlite"), kept).unwrap();
    for source in ["lichess:ann", "chesscom:ann"] {
        let listed = sandbox.text(&format!("batch {source} --dry-run --final --format jsonl"));
        assert_eq!(json_lines(&listed).len(), 3, "{source}");
        assert_eq!(mock.games_sent(), 0, "{source}");
    }
}

#[test]
fn a_library_has_its_player_their_reviews_and_the_daemons_work() {
    let sandbox = with_stored_files();
    let player = sandbox.json("players show --library library-1.sqlite");
    let pinned = serde_json::json!({
        "name": "Ann", "games": 2, "reviewed": 2, "cards": 4, "uploads": 1,
        "errors": {"moves": 9, "actual": 1, "expected": 0.096}, "drills": {"drilled": 1},
        "mistakes": [{"played": {"san": "Nf6", "why": {"text": "allows Qxf7#"}}}],
        "made_by": [{"engine": "Stockfish 15.1", "search": "depth 5"}],
    });
    assert!(is_kept(&pinned, &player), "{player}");

    let daemon = Daemon::start(&sandbox, "-d 5 --library library-1.sqlite");
    for (route, part) in [
        ("players/Ann/repertoires/black", "1. d4 d5"),
        ("work", "January"),
        (
            "jobs/79e865a10da3227996f9c2120d8ab656/result?format=document",
            "allows Qxf7#",
        ),
        ("edits/1e96b15d56ee4fbbb7dc44c889e06738/pgn", "{ Mine }"),
        ("drills/346b759f7bb96811195006e73b4d0df1", r#""missed":1"#),
    ] {
        let answer = daemon.ask(&format!("GET /v1/{route}"), "").body;
        assert!(answer.contains(part), "{route}: {answer}");
    }
}
