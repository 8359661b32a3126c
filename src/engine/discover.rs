//! From what the user called an engine to how it is run.

use std::{
    path::{Path, PathBuf},
    sync::Once,
};

use super::{
    config::{Argv, Config, NamedEngine},
    spec::{Command, EngineSpec, Host},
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

/// Programs that `engines` looks for.
pub(crate) const KNOWN_ENGINES: [&str; 7] =
    ["stockfish", "fairy-stockfish", "ethereal-chess", "glaurung", "toga2", "gnuchess", "lc0"];

/// What `-e` calls the engine that is part of this program.
pub(crate) const BUILTIN: &str = "builtin";
/// The depth at which the README's Caro-Kann position takes about three seconds on two cores.
const BUILTIN_DEPTH: u8 = 15;
const PROGRAM: &str = env!("CARGO_PKG_NAME");

/// The engine that `-e` names: a name in the config, `builtin`, a path, a program, or a command line.
pub(crate) fn resolve(name: Option<&str>, config: &Config) -> Result<EngineSpec> {
    let Some(name) = name.or(config.default.as_deref()) else {
        return installed("stockfish").map(EngineSpec::new).map_or_else(fall_back, Ok);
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
        let words = shlex::split(name)?;
        let (program, arguments) = words.split_first()?;
        Some(command(find_program(Path::new(program))?, arguments.to_vec()))
    };
    installed(name).or_else(command_line).map(EngineSpec::new).ok_or_else(|| {
        let path = Path::new(name);
        let why = match (path.is_dir(), path.exists()) {
            (true, _) => "it is a directory",
            (_, true) if path.components().count() > 1 => "the file is not executable",
            _ => "it is no program, and no name in the config",
        };
        missing(&format!("cannot find the engine \"{}\": {why}", excerpt(name)))
    })
}

fn fall_back() -> Result<EngineSpec> {
    static WARNING: Once = Once::new();
    let spec = builtin().ok_or_else(|| missing("no engine is installed"))?;
    WARNING.call_once(|| {
        let advice = how_to_install_stockfish();
        tracing::warn!(
            "found no Stockfish, so using the built-in engine, which is weaker. {advice}"
        );
    });
    Ok(spec)
}

fn builtin() -> Option<EngineSpec> {
    let program = own_program(std::env::current_exe().ok())?;
    let command = Command { program, arguments: vec!["uci".to_owned()], directory: None };
    Some(EngineSpec { default_depth: Some(BUILTIN_DEPTH), ..EngineSpec::new(command) })
}

/// Another program may have this library inside it, and must not be started as an engine.
/// So ours is sought by its name: first beside the running one, which it usually is.
fn own_program(running: Option<PathBuf>) -> Option<PathBuf> {
    (running.and_then(|running| find_program(&running.with_file_name(PROGRAM))))
        .or_else(|| which::which(PROGRAM).ok())
}

pub(crate) fn installed(program: &str) -> Option<Command> {
    find_program(Path::new(program)).map(|path| command(path, Vec::new()))
}

pub(crate) fn how_to_install_stockfish() -> String {
    let managers = [
        ("apt-get", "sudo apt-get install stockfish"),
        ("brew", "brew install stockfish"),
        ("dnf", "sudo dnf install stockfish"),
        ("winget", "winget install Stockfish.Stockfish"),
    ];
    match managers.iter().find(|(manager, _)| find_program(Path::new(manager)).is_some()) {
        Some((_, command)) => format!("To install Stockfish, run: {command}"),
        None => "To install Stockfish, see https://stockfishchess.org/download/".to_owned(),
    }
}

fn missing(what: &str) -> Error {
    Error::Engine(format!("{what}. {}", how_to_install_stockfish()))
}

fn configured(name: &str, named: &NamedEngine, config: &Config) -> Result<EngineSpec> {
    let directory = named.directory.as_deref().map(|directory| config.locate(directory));
    let locate = |argv: &Argv| {
        let program = Path::new(&argv.program);
        let from_config = if program.components().count() > 1 {
            config.locate(program)
        } else {
            program.to_owned()
        };
        let in_directory =
            directory.as_ref().and_then(|directory| find_program(&directory.join(program)));
        let Some(found) = in_directory.or_else(|| find_program(&from_config)) else {
            let (program, name) = (excerpt(&argv.program), excerpt(name));
            return Err(missing(&format!(
                "cannot find \"{program}\", the program of the configured engine \"{name}\""
            )));
        };
        let command = command(found, argv.arguments.clone());
        Ok(Command { directory: directory.clone().or(command.directory), ..command })
    };
    let first = named.argv.iter().chain(named.hosts.iter().map(|host| &host.argv)).next();
    let mut spec =
        EngineSpec::new(locate(first.expect("the config refuses an engine with neither"))?);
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
    spec.default_depth = named.depth.map(|depth| depth.0);
    spec.score_scale = named.score_scale.map_or(1.0, |scale| scale.0);
    spec.deadlines = named.deadlines();
    Ok(spec)
}

fn command(program: PathBuf, mut arguments: Vec<String>) -> Command {
    // An engine looks for its network beside itself. With arguments the program is often a
    // wrapper, and they may be paths from here.
    let directory = program.parent().filter(|_| arguments.is_empty()).map(Path::to_owned);
    if arguments.is_empty() && program.file_stem().is_some_and(|stem| stem == "gnuchess") {
        arguments.push("--uci".to_owned());
    }
    Command { program, arguments, directory }
}

fn find_program(program: &Path) -> Option<PathBuf> {
    let elsewhere = || {
        let places =
            USUAL_PLACES.iter().chain(&["."]).filter(|_| program.components().count() == 1);
        places.map(|place| Path::new(place).join(program)).find_map(|path| which::which(path).ok())
    };
    std::path::absolute(which::which(program).ok().or_else(elsewhere)?).ok()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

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
