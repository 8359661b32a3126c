//! The flags that several commands share.

use std::path::PathBuf;

use clap::{Args, builder::TypedValueParser};

use crate::{
    analysis::Options,
    chess::{line::Line, typed},
    engine::config::checked_depth,
    error::Result,
    metric::classify::Scale,
};

#[derive(Args)]
pub(super) struct PositionFlags {
    /// Moves in SAN or UCI, as you find them, in one argument or many
    moves: Vec<String>,
    /// Start from this FEN or Lichess analysis URL
    #[arg(short, long)]
    fen: Option<String>,
    /// The moves are SAN (either notation is recognised without it)
    #[arg(short = 'a', long = "algebraic")]
    _algebraic: bool,
    /// Castle as in Chess960, even where the position does not show it
    #[arg(long)]
    chess960: bool,
}

impl PositionFlags {
    pub(super) fn line(&self) -> Result<Line> {
        typed::read(self.fen.as_deref(), &self.moves.join(" "), self.chess960)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineFlags {
    /// A path, a program, or a name in the config [default: the config's, else Stockfish]
    #[arg(short, long, global = true)]
    engine: Option<String>,
    /// Set a UCI option; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = name_and_value, global = true)]
    options: Vec<(String, String)>,
    /// Read this config file instead of the user's
    #[arg(long, value_name = "FILE", env = "LINE_SHARPNESS_CONFIG", global = true)]
    config: Option<PathBuf>,
}

impl EngineFlags {
    pub(super) fn options(&self) -> Options {
        Options {
            engine: self.engine.clone(),
            engine_options: self.options.clone(),
            config: self.config.clone(),
            ..Options::default()
        }
    }
}

#[derive(Args)]
pub(super) struct AnalysisFlags {
    #[command(flatten)]
    engine: EngineFlags,
    /// Search depth, from 1 to 99 [default: 15, or the engine's in the config]
    #[arg(short, long, value_parser = depth, allow_negative_numbers = true)]
    depth: Option<u8>,
    /// Search each move for this long instead; results then vary from run to run
    #[arg(long, value_name = "MS", conflicts_with = "depth")]
    movetime: Option<u32>,
    /// Engines to run at once, from 1 to 512 [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<usize>,
    /// Search every move to the full depth, not only the best and the doubtful
    #[arg(long)]
    exhaustive: bool,
    /// Keep searches in this file [default: one in the user's cache directory]
    #[arg(long, value_name = "FILE")]
    cache: Option<PathBuf>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// A move that loses less is ok [default: 0.5, or 5 with --scale win]
    #[arg(long, value_name = "LOSS", help_heading = "Metric", allow_negative_numbers = true)]
    ok: Option<f64>,
    /// A move that loses this or more is bad [default: 1.2, or 10 with --scale win]
    #[arg(long, value_name = "LOSS", help_heading = "Metric", allow_negative_numbers = true)]
    bad: Option<f64>,
    /// Measure loss in pawns, or in points of winning chance
    #[arg(long, default_value = "pawns", help_heading = "Metric", value_parser = scale())]
    scale: Scale,
}

impl AnalysisFlags {
    pub(super) fn options(&self) -> Options {
        Options {
            depth: self.depth,
            movetime: self.movetime,
            jobs: self.jobs,
            exhaustive: self.exhaustive,
            cache: self.cache.clone(),
            no_cache: self.no_cache,
            ok: self.ok,
            bad: self.bad,
            scale: self.scale,
            ..self.engine.options()
        }
    }
}

fn scale() -> impl TypedValueParser<Value = Scale> {
    clap::builder::PossibleValuesParser::new(["pawns", "win"])
        .map(|name| if name == "win" { Scale::Win } else { Scale::Pawns })
}

fn depth(text: &str) -> Result<u8, String> {
    let number = text.parse().map_err(|_| "the depth must be a whole number from 1 to 99")?;
    checked_depth(number).map_err(|error| error.to_string())
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE, such as Hash=64")?;
    Ok((name.to_owned(), value.to_owned()))
}
