//! What the user may choose, and the checked form of it.

use std::{ops::RangeInclusive, path::PathBuf};

use crate::{
    engine::{config::checked_depth, evaluator::Limit, spec::EngineSpec},
    error::{Result, refuse},
    human::Player,
    metric::classify::{Scale, Thresholds},
};

pub(crate) const RATINGS: RangeInclusive<u16> = 100..=4000;
pub(crate) const DEFAULT_TIME_CONTROL: [u32; 2] = [600, 0];
const DEFAULT_DEPTH: u8 = 15;
const MAX_MOVETIME_MILLISECONDS: u32 = 3_600_000;

/// How to analyse. Each field is the command line's flag of that name, with the same default.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// A name in the config, a path, a program or a command line.
    pub engine: Option<String>,
    /// UCI options, as names and values.
    pub engine_options: Vec<(String, String)>,
    /// A config file other than the user's.
    pub config: Option<PathBuf>,
    /// The depth to which the best move and the doubtful ones are searched.
    pub depth: Option<u8>,
    /// Milliseconds for each move, in place of a depth.
    pub movetime: Option<u32>,
    /// How many engines run at once.
    pub jobs: Option<usize>,
    /// Search every move to the full depth.
    pub exhaustive: bool,
    /// A cache file other than the user's.
    pub cache: Option<PathBuf>,
    /// Neither read nor write a cache file.
    pub no_cache: bool,
    /// A move that loses less is ok.
    pub ok: Option<f64>,
    /// A move that loses this or more is bad.
    pub bad: Option<f64>,
    /// The unit of `ok` and `bad`.
    pub scale: Scale,
    /// Also say how likely a player of this rating is to go wrong.
    pub rating: Option<u16>,
    /// That player's base time and increment, in seconds.
    pub time_control: Option<[u32; 2]>,
    /// An lc0 with Maia's weights, named as `engine` is, for that player's move chances.
    pub human_model: Option<String>,
    pub(crate) metrics: bool,
}

/// Everything but the position and the engine that a report depends on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Settings {
    pub limit: Limit,
    pub exhaustive: bool,
    pub thresholds: Thresholds,
    pub player: Option<Player>,
    pub metrics: bool,
}

impl Settings {
    pub(crate) fn new(options: &Options) -> Result<Self> {
        let limit = match (options.depth, options.movetime) {
            (Some(_), Some(_)) => refuse!("give a depth or a move time, not both"),
            (_, Some(time @ 1..=MAX_MOVETIME_MILLISECONDS)) => Limit::Milliseconds(time),
            (_, Some(time)) => refuse!(
                "the move time must be from 1 to {MAX_MOVETIME_MILLISECONDS} ms, not {time}"
            ),
            (depth, None) => Limit::Depth(checked_depth(depth.unwrap_or(DEFAULT_DEPTH).into())?),
        };
        let thresholds = Thresholds::new(options.scale, options.ok, options.bad)?;
        let player =
            options.rating.map(|rating| player(rating, options.time_control)).transpose()?;
        Ok(Self {
            limit,
            exhaustive: options.exhaustive,
            thresholds,
            player,
            metrics: options.metrics,
        })
    }

    /// Takes the engine's own default depth, where the user chose no limit.
    pub(super) fn suited_to(self, spec: &EngineSpec, options: &Options) -> Self {
        match (options.depth, options.movetime, spec.default_depth) {
            (None, None, Some(depth)) => Self { limit: Limit::Depth(depth), ..self },
            _ => self,
        }
    }
}

pub(crate) fn player(rating: u16, time_control: Option<[u32; 2]>) -> Result<Player> {
    if !RATINGS.contains(&rating) {
        refuse!("the rating must be from {} to {}, not {rating}", RATINGS.start(), RATINGS.end());
    }
    let [base_seconds, increment_seconds] = time_control.unwrap_or(DEFAULT_TIME_CONTROL);
    Ok(Player { rating, base_seconds, increment_seconds })
}

/// The base time and increment of PGN's `300+2`, `600`, `40/7200:3600` or `1/86400`.
pub(crate) fn time_control(text: &str) -> Option<[u32; 2]> {
    let first_period = text.split(':').next()?.rsplit('/').next()?;
    let (base, increment) = first_period.split_once('+').unwrap_or((first_period, "0"));
    Some([base.trim().parse().ok()?, increment.trim().parse().ok()?])
        .filter(|&times| times != [0, 0])
}
