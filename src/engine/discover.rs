//! From what the user called an engine to how it is run.

use std::{
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering},
};

use super::{
    config::{Argv, Config, NamedEngine},
    evaluator::Limit,
    lc0,
    spec::{Command, EngineSpec, Host, TABLES_OPTION},
    stockfish,
};
use crate::{
    error::{Error, Result},
    text::excerpt,
};

/// Where package managers put engines, often without putting them on `PATH`.
const USUAL_PLACES: [&str; 6] = [
    "/usr/games",
    "/usr/local/games",
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/home/linuxbrew/.linuxbrew/bin",
    "/opt/local/bin",
];

/// Directories to search in place of those.
const PLACES_VARIABLE: &str = "LINE_SHARPNESS_ENGINE_PATH";

pub(crate) const STOCKFISH: &str = "stockfish";
pub(crate) const HOW_TO_INSTALL: &str = "To install Stockfish, run: line_sharpness engines install";

/// Programs that `engines` looks for.
pub(crate) const KNOWN_ENGINES: [&str; 7] = [
    STOCKFISH,
    "fairy-stockfish",
    "ethereal-chess",
    "glaurung",
    "toga2",
    "gnuchess",
    "lc0",
];

/// What `engines check` advises for those of them whose pawn is not Stockfish's. Without it, their
/// blunders would pass for inaccuracies.
const SCORE_SCALES: [(&str, f64); 2] = [("gnuchess", 1.57), ("toga2", 1.46)];

/// What `-e` calls the engine that is part of this program.
pub(crate) const BUILTIN: &str = "builtin";
/// The depth at which the README's Caro-Kann position takes about three seconds on two cores.
const BUILTIN_DEPTH: u8 = 15;
const PROGRAM: &str = env!("CARGO_PKG_NAME");

/// Set by the command line, so that the program finds itself under any file name.
pub(crate) static IS_OWN_PROGRAM: AtomicBool = AtomicBool::new(false);

/// The engine that `-e` names: a name in the config, `builtin`, a path, a program, or a command line.
pub(crate) fn resolve(name: Option<&str>, config: &Config) -> Result<EngineSpec> {
    // The current directory may hold anybody's files, so only a name that the user gave leads there.
    let is_users_word = name.is_some();
    let find = |program: &Path| {
        if is_users_word {
            find_installed(program).or_else(|| executable(&Path::new(".").join(program)))
        } else {
            find_configured(program, config)
        }
    };
    let Some(name) = name.or(config.default.as_deref()) else {
        return installed(STOCKFISH).map(spec_of).map_or_else(fall_back, Ok);
    };
    if let Some(named) = config.engines.get(name) {
        return configured(name, named, config);
    }
    if name == BUILTIN {
        return builtin().ok_or_else(|| {
            missing(&format!(
                "the built-in engine needs the {PROGRAM} program, which is not on PATH"
            ))
        });
    }
    let command_line = || {
        let words = split(name, cfg!(windows))?;
        let (program, arguments) = words.split_first()?;
        Some(command(find(Path::new(program))?, arguments.to_vec()))
    };
    find(Path::new(name))
        .map(|program| command(program, Vec::new()))
        .or_else(command_line)
        .map(spec_of)
        .ok_or_else(|| {
            let path = Path::new(name);
            let why = match (path.is_dir(), path.exists()) {
                (true, _) => "it is a directory",
                (_, true) if path.components().count() > 1 => "the file is not executable",
                _ => "it is no program, and no name in the config",
            };
            missing(&format!(
                "cannot find the engine \"{}\": {why}",
                excerpt(name)
            ))
        })
}

/// The words of a command line, by the system's own rules: on Windows a backslash is part of a path.
fn split(command_line: &str, on_windows: bool) -> Option<Vec<String>> {
    if on_windows {
        Some(winsplit::split(command_line))
    } else {
        shlex::split(command_line)
    }
}

fn spec_of(command: Command) -> EngineSpec {
    let mut spec = EngineSpec::new(command);
    lc0::suit(&mut spec);
    let program = spec.command.program.file_stem().unwrap_or_default();
    if let Some((_, scale)) = SCORE_SCALES.iter().find(|(name, _)| program == *name) {
        spec.score_scale = *scale;
    }
    spec
}

pub(crate) fn spec_of_program(program: &Path) -> EngineSpec {
    spec_of(command(program.to_owned(), Vec::new()))
}

fn fall_back() -> Result<EngineSpec> {
    let mut spec = builtin().ok_or_else(|| missing("no engine is installed"))?;
    spec.stands_in = true;
    spec.warnings.push(format!(
        "found no Stockfish, so using the built-in engine, which is weaker. {HOW_TO_INSTALL}"
    ));
    Ok(spec)
}

fn builtin() -> Option<EngineSpec> {
    let running = std::env::current_exe().ok();
    let program = if IS_OWN_PROGRAM.load(Ordering::Relaxed) {
        running
    } else {
        own_program(running)
    }?;
    let command = Command {
        program,
        arguments: vec!["uci".to_owned()],
        directory: None,
    };
    Some(EngineSpec {
        default_limit: Some(Limit::Depth(BUILTIN_DEPTH)),
        ..EngineSpec::new(command)
    })
}

/// Another program may have this library inside it, and must not be started as an engine.
/// So ours is sought by its name: first beside the running one, then on `PATH`.
fn own_program(running: Option<PathBuf>) -> Option<PathBuf> {
    (running.and_then(|running| executable(&running.with_file_name(PROGRAM))))
        .or_else(|| find_installed(Path::new(PROGRAM)))
}

pub(crate) fn installed(program: &str) -> Option<Command> {
    find_installed(Path::new(program)).map(|path| command(path, Vec::new()))
}

fn missing(what: &str) -> Error {
    Error::Engine(format!("{what}. {HOW_TO_INSTALL}"))
}

fn configured(name: &str, named: &NamedEngine, config: &Config) -> Result<EngineSpec> {
    let directory = named
        .directory
        .as_deref()
        .map(|directory| config.locate(directory));
    let locate = |argv: &Argv| {
        let program = Path::new(&argv.program);
        let in_directory = directory
            .as_ref()
            .and_then(|directory| executable(&directory.join(program)));
        let Some(found) = in_directory.or_else(|| find_configured(program, config)) else {
            let program = excerpt(&argv.program);
            let name = excerpt(name);
            return Err(missing(&format!(
                "cannot find \"{program}\", the program of the configured engine \"{name}\""
            )));
        };
        let command = command(found, argv.arguments.clone());
        Ok(Command {
            directory: directory.clone().or(command.directory),
            ..command
        })
    };
    let first = named
        .argv
        .iter()
        .chain(named.hosts.iter().map(|host| &host.argv))
        .next();
    let mut spec = spec_of(locate(
        first.expect("the config refuses an engine with neither"),
    )?);
    spec.runs_locally = named.argv.is_some();
    for host in &named.hosts {
        spec.hosts.push(Host {
            command: locate(&host.argv)?,
            slots: host.slots.map_or(1, |slots| slots.get().into()),
        });
    }
    for (option, value) in &named.options {
        spec.set_option(option, &value.0)?;
    }
    if let Some(list) = spec.take_option(TABLES_OPTION) {
        spec.set_option(TABLES_OPTION, &config.locate_directories(&list))?;
    }
    spec.default_limit = named.limit().or(spec.default_limit);
    spec.most_copies = named.copies.or(spec.most_copies);
    spec.score_scale = named.score_scale.map_or(spec.score_scale, |scale| scale.0);
    spec.deadlines = named.deadlines(spec.deadlines);
    Ok(spec)
}

fn command(program: PathBuf, mut arguments: Vec<String>) -> Command {
    // An engine looks for its network beside itself. With arguments the program is often a
    // wrapper, and they may be paths from here.
    let directory = program
        .parent()
        .filter(|_| arguments.is_empty())
        .map(Path::to_owned);
    if arguments.is_empty() && program.file_stem().is_some_and(|stem| stem == "gnuchess") {
        arguments.push("--uci".to_owned());
    }
    Command {
        program,
        arguments,
        directory,
    }
}

fn find_configured(program: &Path, config: &Config) -> Option<PathBuf> {
    find_installed(program).or_else(|| executable(&config.locate(program)))
}

/// A bare name on `PATH` or in the usual places. Stockfish is also sought where it has another name,
/// and the one that we installed comes first.
fn find_installed(program: &Path) -> Option<PathBuf> {
    if program.components().count() != 1 {
        return None;
    }
    let listed = || {
        let directories = std::env::join_paths(directories()).ok();
        which::which_in_global(program, directories).ok()?.next()
    };
    if program != Path::new(STOCKFISH) {
        return listed();
    }
    (stockfish::own_copy().and_then(|own| executable(&own)))
        .or_else(listed)
        .or_else(|| stockfish::official_build(directories()))
}

/// An empty or relative entry would lead to the current directory, and is passed over.
fn directories() -> Vec<PathBuf> {
    let listed_in = |variable| {
        Some(Vec::from_iter(std::env::split_paths(&std::env::var_os(
            variable,
        )?)))
    };
    let places =
        listed_in(PLACES_VARIABLE).unwrap_or_else(|| USUAL_PLACES.map(PathBuf::from).into());
    let all = listed_in("PATH").into_iter().flatten().chain(places);
    all.filter(|directory| directory.is_absolute() || directory.starts_with("~"))
        .collect()
}

/// The program at this path, which on Windows may leave out `.exe`.
fn executable(path: &Path) -> Option<PathBuf> {
    which::which(std::path::absolute(path).ok()?).ok()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_known_engine_has_its_scale_by_default() {
        let scale = |program: &str| spec_of_program(program.as_ref()).score_scale;
        assert_eq!(
            ["games/toga2", "gnuchess.exe", "stockfish"].map(scale),
            [1.46, 1.57, 1.0]
        );
    }

    #[test]
    fn a_windows_command_line_keeps_its_backslashes() {
        let words = split(r#""C:\O'Brien\my lc0\lc0.exe" --weights=nets\w"#, true);
        assert_eq!(
            words.unwrap(),
            [r"C:\O'Brien\my lc0\lc0.exe", r"--weights=nets\w"]
        );
    }

    #[test]
    fn a_program_that_embeds_the_library_is_not_taken_for_the_engine() {
        let directory = tempfile::tempdir().unwrap();
        let [host, ours] = ["host", PROGRAM].map(|name| directory.path().join(name));
        std::fs::copy("/bin/sh", &host).unwrap();
        assert_ne!(own_program(Some(host.clone())), Some(host.clone()));
        std::fs::copy("/bin/sh", &ours).unwrap();
        assert_eq!(own_program(Some(host)), Some(ours));
    }
}
