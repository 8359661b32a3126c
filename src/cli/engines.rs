//! `engines`, `engines check` and `engines install`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::{arguments::EngineFlags, exit::Outcome, progress, terminal};
use crate::{
    app::{Options, Workbench, install::Install, task::Task},
    engine::{check::check, config::Config, discover, scale},
    text::printable,
};

#[derive(Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
    /// Read this config file instead of the user's
    #[arg(long, value_name = "FILE", env = "LINE_SHARPNESS_CONFIG")]
    config: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Action {
    /// Start an engine and say what it supports
    Check {
        /// A path, a program, or a name in the config [default: the default engine]
        #[arg(value_name = "ENGINE")]
        name: Option<String>,
        #[command(flatten)]
        engine: EngineFlags,
    },
    /// Download Stockfish's latest official release, and make it the default
    Install {
        /// Read this config file instead of the user's
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
    },
}

pub(super) async fn run(arguments: Arguments) -> Outcome {
    let (name, engine) = match arguments.action {
        None => return terminal::print(&list(&Config::load(arguments.config.as_deref())?)),
        Some(Action::Install { config }) => {
            return install(&Config::load(config.or(arguments.config).as_deref())?).await;
        }
        Some(Action::Check { name, engine }) => (name, engine),
    };
    let options = engine.options();
    let options = Options {
        engine: name.or(options.engine),
        config: arguments.config.or(options.config),
        jobs: Some(1),
        no_cache: true,
        ..options
    };
    report_on(&Workbench::new(options)).await
}

async fn install(config: &Config) -> Outcome {
    let (control, bar) = progress::control("MB");
    let installed = Install(config).run(&control).await?;
    bar.finish_and_clear();
    let default = discover::resolve(None, config).map(|spec| spec.command.program);
    let standing = match &config.path {
        Some(file) if default.as_ref() != Ok(&installed.path) => format!(
            "Your config names another engine as its `default`. To use this one, take that line out of {}",
            file.display()
        ),
        _ => "It is now the default engine".to_owned(),
    };
    let path = installed.path.display();
    let lines = [format!("Installed {} as {path}", installed.name), standing];
    terminal::print(&lines.map(|line| printable(&line) + ".\n").concat())
}

fn list(config: &Config) -> String {
    let mut text = match (&config.path, Config::usual_path()) {
        (Some(path), _) => format!("Config: {}\n\n", path.display()),
        (None, Some(usual)) => format!("Config: none; it would be {}\n\n", usual.display()),
        (None, None) => String::new(),
    };
    let installed = discover::KNOWN_ENGINES
        .into_iter()
        .filter(|name| !config.engines.contains_key(*name) && discover::installed(name).is_some());
    let mut names: Vec<&str> = config
        .engines
        .keys()
        .map(String::as_str)
        .chain(installed)
        .collect();
    if !names.contains(&discover::BUILTIN) {
        names.push(discover::BUILTIN);
    }
    let has_stockfish = discover::installed(discover::STOCKFISH).is_some();
    let usual = if has_stockfish {
        discover::STOCKFISH
    } else {
        discover::BUILTIN
    };
    // Without a `default`, an engine in the config is not used just for being called so.
    let unnamed = if config.engines.contains_key(usual) {
        "(installed)"
    } else {
        usual
    };
    let default = config.default.as_deref().unwrap_or(unnamed);
    if !names.contains(&default) {
        names.insert(0, default);
    }
    let width = names
        .iter()
        .map(|name| name.chars().count())
        .max()
        .unwrap_or(0);
    for name in &names {
        let command = discover::resolve((*name != default).then_some(name), config)
            .map_or("(not found)".to_owned(), |spec| spec.command.to_string());
        text += &printable(&format!(
            "{name:<width$}  {command}{}",
            if *name == default { "  (default)" } else { "" }
        ));
        text += "\n";
    }
    if !has_stockfish && config.default.is_none() {
        text += &format!("Stockfish is not installed. {}\n", discover::HOW_TO_INSTALL);
    }
    text
}

async fn report_on(workbench: &Workbench) -> Outcome {
    let pool = workbench.engine(workbench.options())?.pool;
    let found = check(&pool).await?;
    let yes_or_no = |holds: bool| if holds { "yes" } else { "no" }.to_owned();
    let rows = [
        ("Engine", found.name),
        ("Command", pool.spec().command.to_string()),
        ("Starts in", format!("{} ms", found.start_time.as_millis())),
        ("Repeatable", yes_or_no(found.repeatable)),
        ("Chess960", yes_or_no(found.chess960)),
        ("WDL", yes_or_no(found.wdl)),
        ("searchmoves", yes_or_no(found.searchmoves)),
        (
            "Scale",
            advice_on_scale(found.loss_ratio, pool.spec().score_scale),
        ),
        ("Options", found.options.join(", ")),
    ];
    terminal::print(
        &rows
            .map(|(name, value)| format!("{name:<12} {}\n", printable(&value)))
            .concat(),
    )?;
    pool.shut_down().await;
    Ok(())
}

/// `loss_ratio` was measured under `score_scale`.
fn advice_on_scale(loss_ratio: f64, score_scale: f64) -> String {
    if loss_ratio <= 0.0 {
        return "unknown: its scores do not tell mistakes from good moves".to_owned();
    }
    let measured = format!(
        "mistakes lose {loss_ratio:.2} of what they do with {}",
        scale::REFERENCE
    );
    if (loss_ratio - 1.0).abs() <= scale::TOLERANCE {
        return format!("{measured}, so keep score_scale = {score_scale}");
    }
    let advised = score_scale / loss_ratio;
    format!("{measured}, so set score_scale = {advised:.2}")
}
