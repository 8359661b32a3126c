//! What the user may choose. The command line, the daemon and the library all check it here.

use std::path::PathBuf;

use crate::{
    analysis::{
        Effort,
        settings::{self, Settings},
    },
    engine::{
        config::{checked_depth, checked_nodes},
        evaluator::Limit,
    },
    error::{Result, refuse},
    human::scale::{Rating, RatingScale},
    metric::classify::{Scale, Thresholds},
};

const DEFAULT_LIMIT: Limit = Limit::Depth(15);
const MAX_MOVETIME_MILLISECONDS: u32 = 3_600_000;

/// How to analyse. Each field is the command line's flag of that name, with the same default.
///
/// ```
/// let mut options = line_sharpness::Options::default();
/// options.depth = Some(18);
/// options.rating = Some(1500);
/// options.time_control = Some([300, 3]);
/// ```
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// A name in the config, a path, a program or a command line.
    pub engine: Option<String>,
    /// UCI options, as names and values.
    pub engine_options: Vec<(String, String)>,
    /// A config file other than the user's.
    pub config: Option<PathBuf>,
    /// Directories of Syzygy endgame tables.
    pub syzygy: Vec<PathBuf>,
    /// The depth to which the best move and the doubtful ones are searched.
    pub depth: Option<u8>,
    /// Nodes for each move, in place of a depth.
    pub nodes: Option<u64>,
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
    /// Also say how likely a player of this Lichess rating is to go wrong.
    pub rating: Option<u16>,
    /// That player's base time and increment, in seconds.
    pub time_control: Option<[u32; 2]>,
    /// An lc0 with Maia's weights, named as `engine` is, for that player's move chances.
    pub human_model: Option<String>,
    /// Front ends give `rating` on other scales too.
    pub(crate) rating_scale: RatingScale,
    pub(crate) library: Option<PathBuf>,
    pub(crate) metrics: bool,
    pub(crate) likely: bool,
}

impl Options {
    pub(crate) fn given_rating(&self) -> Option<Rating> {
        let scale = self.rating_scale;
        self.rating.map(|rating| Rating { scale, rating })
    }

    pub(crate) fn with_rating(self, rating: Option<Rating>) -> Self {
        Self {
            rating: rating.map(|given| given.rating),
            rating_scale: rating.unwrap_or_default().scale,
            ..self
        }
    }

    /// The limit that was chosen, if any.
    fn limit(&self) -> Result<Option<Limit>> {
        Ok(Some(match (self.depth, self.nodes, self.movetime) {
            (None, None, None) => return Ok(None),
            (Some(depth), None, None) => Limit::Depth(checked_depth(depth.into())?),
            (None, Some(nodes), None) => Limit::Nodes(checked_nodes(nodes.into())?),
            (None, None, Some(time @ 1..=MAX_MOVETIME_MILLISECONDS)) => Limit::Milliseconds(time),
            (None, None, Some(time)) => refuse!(
                "the move time must be from 1 to {MAX_MOVETIME_MILLISECONDS} ms, not {time}"
            ),
            _ => refuse!("give only one of a depth, a number of nodes and a move time"),
        }))
    }

    /// `engine_limit` is the engine's own default, for when no limit is chosen.
    pub(crate) fn settings(&self, engine_limit: Option<Limit>) -> Result<Settings> {
        let limit = self.limit()?.or(engine_limit).unwrap_or(DEFAULT_LIMIT);
        let player = |rating| settings::player(rating, self.time_control);
        if self.likely && self.metrics {
            refuse!("the metrics need every move's score, so they do not go with likely");
        }
        Ok(Settings {
            limit,
            exhaustive: self.exhaustive,
            effort: if self.likely {
                Effort::LIKELY_MOVES
            } else {
                Effort::EVERY_MOVE
            },
            thresholds: Thresholds::new(self.scale, self.ok, self.bad)?,
            player: self.given_rating().map(player).transpose()?,
            metrics: self.metrics,
        })
    }
}
