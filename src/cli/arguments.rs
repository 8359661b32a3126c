//! The flags that several commands share.

use std::path::{Path, PathBuf};

use clap::{Args, builder::TypedValueParser};

use super::sources::NotationFlag;
use crate::{
    analysis::settings,
    app::{Options, Workbench, sources::remarks},
    chess::{dialect::Dialect, line::Line, side::Side, typed},
    engine::config::{checked_depth, checked_nodes},
    error::{Error, Result, refuse},
    human::scale::Rating,
    input::clock,
    library::Library,
    metric::classify::Scale,
    note::Notes,
};

#[derive(Args)]
pub(super) struct PositionFlags {
    /// Moves in SAN or UCI, as you find them, or an opening's name, in one argument or many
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
    #[command(flatten)]
    pub notation: NotationFlag,
}

impl PositionFlags {
    pub(super) fn first_word(&self) -> Option<&str> {
        self.moves.first().map(String::as_str)
    }

    pub(super) fn line(&self, notes: &Notes) -> Result<Line> {
        let moves = self.moves.join(" ");
        let dialect = Dialect::typed(self.notation.language);
        let reading = typed::read_in(self.fen.as_deref(), &moves, self.chess960, dialect)
            .map_err(|fault| Error::Input(remarks::cause(&fault)))?;
        notes.warn_of(reading.doubts.into_iter().map(remarks::doubt));
        typed::main_line(reading.game)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineFlags {
    /// A path, a program, or a name in the config [default: the config's, else Stockfish]
    #[arg(short, long)]
    engine: Option<String>,
    /// Set a UCI option; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = name_and_value)]
    options: Vec<(String, String)>,
    /// Take endings from the Syzygy tables in this directory; may be repeated
    #[arg(long, value_name = "DIR")]
    syzygy: Vec<PathBuf>,
    /// Read this config file instead of the user's
    #[arg(long, value_name = "FILE", env = "LINE_SHARPNESS_CONFIG")]
    config: Option<PathBuf>,
}

impl EngineFlags {
    pub(super) fn options(&self) -> Options {
        Options {
            engine: self.engine.clone(),
            engine_options: self.options.clone(),
            syzygy: self.syzygy.clone(),
            config: self.config.clone(),
            ..Options::default()
        }
    }
}

#[derive(Args)]
pub(super) struct LibraryFlag {
    /// Keep players and their progress in this file [default: one in the user's data directory]
    #[arg(
        id = "library",
        long = "library",
        value_name = "FILE",
        env = "LINE_SHARPNESS_LIBRARY"
    )]
    pub file: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct AnalysisFlags {
    #[command(flatten)]
    engine: EngineFlags,
    /// Search depth, from 1 to 99 [default: 15, or the engine's in the config]
    #[arg(short, long, value_parser = depth, allow_negative_numbers = true)]
    depth: Option<u8>,
    /// Search each move for this many nodes instead [default for lc0: 1024]
    #[arg(long, value_name = "N", value_parser = nodes, allow_negative_numbers = true, conflicts_with_all = ["depth", "movetime"])]
    nodes: Option<u64>,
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
    #[command(flatten)]
    library: LibraryFlag,
    /// A move that loses less is ok [default: 0.5, or 5 with --scale win]
    #[arg(
        long,
        value_name = "LOSS",
        help_heading = "Metric",
        allow_negative_numbers = true
    )]
    ok: Option<f64>,
    /// A move that loses this or more is bad [default: 1.2, or 10 with --scale win]
    #[arg(
        long,
        value_name = "LOSS",
        help_heading = "Metric",
        allow_negative_numbers = true
    )]
    bad: Option<f64>,
    /// Measure loss in pawns, or in points of winning chance
    #[arg(long, default_value = "pawns", help_heading = "Metric", value_parser = scale())]
    scale: Scale,
    /// Also show Guid and Bratko's complexity, WDL sharpness and fragility
    #[arg(long, help_heading = "Metric")]
    metrics: bool,
    /// Say how likely such a player is to go wrong: 1500 (Lichess), chesscom:1100 or fide:1650; in a batch, `auto` takes each player's [default: the config's]
    #[arg(long, value_name = "RATING", help_heading = "Risk", value_parser = rating, allow_negative_numbers = true)]
    rating: Option<RatingFlag>,
    /// Score only the moves that such a player might play: quicker, but with no sharpness
    #[arg(long, help_heading = "Risk", conflicts_with = "metrics")]
    likely: bool,
    /// That player's time control, such as 3+2 or 90+30 [default: the config's, else 10+0]
    #[arg(long, value_name = "BASE+INCREMENT", help_heading = "Risk", value_parser = clock::typed)]
    time_control: Option<[u32; 2]>,
    /// Take move chances from this configured lc0 with Maia's weights
    #[arg(long, value_name = "NAME", help_heading = "Risk")]
    human_model: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum RatingFlag {
    Fixed(Rating),
    Auto,
}

impl AnalysisFlags {
    pub(super) fn options(&self) -> Result<Options> {
        if self.auto_rating().is_some() {
            refuse!("--rating auto reads the ratings of a batch's games: here, give a number");
        }
        Ok(self.batch_options())
    }

    /// The files that a command reads, with those that these flags name.
    pub(super) fn inputs(&self, files: &[PathBuf]) -> Vec<PathBuf> {
        let library = Library::new(self.library.file.as_deref())
            .path()
            .map(Path::to_owned);
        let named = self.cache.iter().chain(&self.engine.config).chain(&library);
        files.iter().chain(named).cloned().collect()
    }

    /// Under `--rating auto`, the time control for records that name none.
    pub(super) fn auto_rating(&self) -> Option<[u32; 2]> {
        (self.rating == Some(RatingFlag::Auto))
            .then_some(self.time_control.unwrap_or(settings::DEFAULT_TIME_CONTROL))
    }

    /// For a command that speaks of a person only if it has a rating.
    pub(super) fn check_rating(&self, workbench: &Workbench) -> Result<()> {
        let flags = [
            ("--likely", self.likely),
            ("--time-control", self.time_control.is_some()),
            ("--human-model", self.human_model.is_some()),
        ];
        if let Some((flag, _)) = flags.into_iter().find(|&(_, is_given)| is_given)
            && self.rating.is_none()
            && workbench.config()?.rating.is_none()
        {
            refuse!("{flag} needs --rating, or a rating in the config");
        }
        Ok(())
    }

    pub(super) fn batch_options(&self) -> Options {
        let rating = match self.rating {
            Some(RatingFlag::Fixed(rating)) => Some(rating),
            _ => None,
        };
        Options {
            depth: self.depth,
            nodes: self.nodes,
            movetime: self.movetime,
            jobs: self.jobs,
            exhaustive: self.exhaustive,
            cache: self.cache.clone(),
            no_cache: self.no_cache,
            library: self.library.file.clone(),
            ok: self.ok,
            bad: self.bad,
            scale: self.scale,
            metrics: self.metrics,
            likely: self.likely,
            time_control: self.time_control,
            human_model: self.human_model.clone(),
            ..self.engine.options().with_rating(rating)
        }
    }
}

fn scale() -> impl TypedValueParser<Value = Scale> {
    clap::builder::PossibleValuesParser::new(["pawns", "win"]).map(|name| {
        if name == "win" {
            Scale::Win
        } else {
            Scale::Pawns
        }
    })
}

pub(super) fn side() -> impl TypedValueParser<Value = Side> {
    clap::builder::PossibleValuesParser::new(["white", "black"]).map(|name| {
        if name == "white" {
            Side::White
        } else {
            Side::Black
        }
    })
}

fn rating(text: &str) -> Result<RatingFlag, &'static str> {
    if text == "auto" {
        Ok(RatingFlag::Auto)
    } else {
        text.parse().map(RatingFlag::Fixed)
    }
}

fn depth(text: &str) -> Result<u8, String> {
    let number = text
        .parse()
        .map_err(|_| "the depth must be a whole number from 1 to 99")?;
    checked_depth(number).map_err(|error| error.to_string())
}

pub(super) fn nodes(text: &str) -> Result<u64, String> {
    let number = text
        .parse()
        .map_err(|_| "the number of nodes must be a whole number, such as 100000")?;
    checked_nodes(number).map_err(|error| error.to_string())
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text
        .split_once('=')
        .ok_or("write it as NAME=VALUE, such as Hash=64")?;
    Ok((name.to_owned(), value.to_owned()))
}
