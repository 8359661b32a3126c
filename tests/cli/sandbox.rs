//! Runs the program in a directory of its own, away from the user's config and cache.

use std::{
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    time::{Duration, Instant},
};

use serde_json::Value;

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The arguments are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_line_sharpness"));
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path())
            .stdin(Stdio::null());
        for name in ["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"] {
            command.env(name, self.0.path());
        }
        for name in [
            "LINE_SHARPNESS_CONFIG",
            "LINE_SHARPNESS_LIBRARY",
            "LINE_SHARPNESS_ENGINE_PATH",
            "NO_COLOR",
            "CLICOLOR_FORCE",
            "LC_ALL",
            "LC_CTYPE",
        ] {
            command.env_remove(name);
        }
        command.env("LANG", "C.UTF-8");
        // The mocks of the sites are on loopback.
        command.env_remove("LICHESS_TOKEN").env("NO_PROXY", "*");
        command
    }

    pub fn output(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// Stdout and stderr of a run that must end with this code.
    pub fn ends_with(&self, code: i32, arguments: &str) -> (String, String) {
        let output = self.output(arguments);
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{arguments}: {stderr}");
        (stdout, stderr)
    }

    pub fn text(&self, arguments: &str) -> String {
        self.ends_with(0, arguments).0
    }

    /// The command, with these lines, parted by `;`, as its input.
    pub fn with_input(&self, arguments: &str, lines: &str) -> Command {
        self.write("typed", lines.replace(';', "\r\n"));
        let mut command = self.command(arguments);
        command.stdin(std::fs::File::open(self.path("typed")).unwrap());
        command
    }

    pub fn typing(&self, arguments: &str, lines: &str) -> String {
        screen(&mut self.with_input(arguments, lines))
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
    }

    /// Checks that a run fails with this code, prints no result, and says each of the parts.
    pub fn refuses(&self, code: i32, arguments: &str, parts: &[&str]) {
        let (stdout, stderr) = self.ends_with(code, arguments);
        assert_eq!(stdout, "", "{arguments}");
        assert!(
            parts.iter().all(|part| stderr.contains(part)),
            "{arguments}: {stderr}"
        );
    }

    /// Makes the default engine a Stockfish that has this fault in its first `times` searches.
    pub fn use_faulty_engine(&self, fault: &str, times: u32) {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/engines/faulty.py");
        let argv = format!(
            "['python3', {script:?}, {:?}, {:?}, '{fault}', '{times}']",
            stockfish(),
            self.0.path()
        );
        let stall = if ["hang", "chatter"].contains(&fault) && times < 100 {
            1
        } else {
            120
        };
        self.write(
            "line_sharpness/engines.toml",
            format!(
                "default = 'faulty'\n[engines.faulty]\nargv = {argv}\ndeadlines.stall = {stall}\n"
            ),
        );
    }

    /// Writes a program that runs these shell commands.
    pub fn write_program(&self, name: &str, commands: &str) {
        // A shell writes it, since a file that this process has had open may still be busy.
        self.write(&format!("{name}.text"), format!("#!/bin/sh\n{commands}\n"));
        let copy = Command::new("install")
            .args([self.path(&format!("{name}.text")), self.path(name)])
            .status();
        assert!(copy.unwrap().success());
    }

    /// Writes a program that is Stockfish in one of the disguises of `disguised.py`.
    pub fn write_disguised_engine(&self, name: &str, disguise: &str) {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/engines/disguised.py");
        let log = self.path("commands");
        let stockfish = stockfish();
        self.write_program(
            name,
            &format!("exec python3 {script:?} {stockfish:?} {log:?} {disguise}"),
        );
    }

    /// The processes that the faulty engine has ever had.
    pub fn engine_ids(&self) -> Vec<u32> {
        let names = self
            .0
            .path()
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name());
        names
            .filter_map(|name| name.to_str()?.strip_prefix("pid-")?.parse().ok())
            .collect()
    }

    pub fn assert_no_engine_is_left(&self) {
        assert!(!self.engine_ids().is_empty());
        wait_until("the engines end", || {
            !self.engine_ids().into_iter().any(is_running)
        });
    }
}

/// Stdout of a run that must succeed.
pub fn screen(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

pub fn stockfish() -> PathBuf {
    which::which("stockfish")
        .or_else(|_| which::which("/usr/games/stockfish"))
        .expect("run scripts/test, which installs Stockfish")
}

/// This machine, as the names of Stockfish's releases have it.
pub fn official_platform() -> &'static str {
    match (std::env::consts::OS, std::env::consts::ARCH) {
        ("macos", _) => "macos",
        (_, "aarch64") => "linux-arm64",
        _ => "linux-x86-64",
    }
}

pub fn is_running(id: u32) -> bool {
    let state = Command::new("ps")
        .args(["-o", "stat=", "-p", &id.to_string()])
        .output()
        .unwrap()
        .stdout;
    state
        .trim_ascii()
        .first()
        .is_some_and(|&state| state != b'Z')
}

pub fn signal(name: &str, id: u32) {
    assert!(
        Command::new("kill")
            .args(["-s", name, &id.to_string()])
            .status()
            .unwrap()
            .success()
    );
}

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "gave up waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A report without `work`, the one part that may differ between runs.
pub fn without_work(value: Value) -> Value {
    match value {
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(key, _)| key != "work")
            .map(|(key, value)| (key, without_work(value)))
            .collect(),
        Value::Array(items) => items.into_iter().map(without_work).collect(),
        other => other,
    }
}

/// A report, and apart from it the text of its notes.
pub fn without_notes(mut report: Value) -> (Value, String) {
    let notes = report.as_object_mut().unwrap().shift_remove("notes");
    (report, notes.unwrap_or_default().to_string())
}

pub fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

pub fn entry<'a>(report: &'a Value, san: &str) -> &'a Value {
    items(&report["moves"])
        .iter()
        .find(|one| one["san"] == san)
        .unwrap()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}
