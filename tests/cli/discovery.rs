//! Which program is run, on a machine without Stockfish.

use serde_json::Value;

use crate::sandbox::{Sandbox, official_platform, stockfish};

/// Nothing is installed, and `PATH` leads to the current directory, which has a `stockfish`.
fn run(sandbox: &Sandbox, arguments: &str) -> (Option<i32>, String, String) {
    let output = (sandbox.command(arguments))
        .env("PATH", ".:")
        .env("LINE_SHARPNESS_ENGINE_PATH", sandbox.path("engines"))
        .output()
        .unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code(), stdout, stderr)
}

fn with_a_strangers_file() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_program("stockfish", &format!(": >{:?}", sandbox.path("ran")));
    sandbox
}

#[test]
fn the_built_in_engine_stands_in_and_a_file_here_is_not_run() {
    let sandbox = with_a_strangers_file();
    let (code, stdout, stderr) = run(&sandbox, "-d 3 --json 1.e4 c6 2.d4 d5");
    assert_eq!(code, Some(0), "{stderr}");
    assert_eq!(stderr.matches("using the built-in engine").count(), 1);
    let report: Value = serde_json::from_str(&stdout).unwrap();
    let builtin = sandbox.json("-e builtin -d 3 1.e4 c6 2.d4 d5");
    assert_eq!(report["engine"], builtin["engine"]);
    assert_eq!(report["moves"], builtin["moves"]);
    assert!(
        run(&sandbox, "engines")
            .1
            .contains("Stockfish is not installed")
    );
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_config_does_not_lead_to_the_current_directory() {
    let sandbox = with_a_strangers_file();
    for config in [
        "default = 'stockfish'",
        "default = 'a'\nengines.a.argv = ['stockfish']",
    ] {
        sandbox.write("line_sharpness/engines.toml", config);
        let (code, _, stderr) = run(&sandbox, "-d 1");
        assert!(
            code == Some(1) && stderr.contains("cannot find"),
            "{stderr}"
        );
    }
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_program_that_is_named_or_installed_is_run() {
    let sandbox = Sandbox::new();
    let engine = format!(
        "PATH={:?} exec {:?}",
        std::env::var("PATH").unwrap(),
        stockfish()
    );
    sandbox.write_program("mine", &engine);
    assert!(run(&sandbox, "-d 1 -e mine").1.contains("Stockfish"));
    sandbox.write_program("engines/stockfish", &engine);
    assert!(run(&sandbox, "-d 1").1.contains("Stockfish"));
}

#[test]
fn stockfish_is_found_under_its_official_names_and_where_others_put_it() {
    let build = format!("stockfish-{}-universal", official_platform());
    for place in [
        "engines",
        "scoop/apps/stockfish/current",
        "org.encroissant.app/engines/stockfish",
    ] {
        let sandbox = Sandbox::new();
        for other in [
            "stockfish-android-armv8",
            "stockfish-wrapper",
            &format!("{build}.tar"),
        ] {
            sandbox.write_program(&format!("{place}/{other}"), "exit 1");
        }
        assert!(
            run(&sandbox, "engines")
                .1
                .contains("run: line_sharpness engines install")
        );
        sandbox.write_program(
            &format!("{place}/{build}"),
            &format!("exec {:?}", stockfish()),
        );
        assert!(run(&sandbox, "-d 1").1.contains("Stockfish"), "{place}");
    }
}
