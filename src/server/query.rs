//! What requests ask for. They only translate to `Options`, which is where settings are checked.
//!
//! A key that is not known is refused, so that a misspelt one is not ignored.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{error::ApiError, limits, state::Daemon};
use crate::{
    app::{Options, sources::remarks},
    chess::{dialect::Dialect, language::Language, line::Line, pgn::Game, typed},
    engine::config::{checked_depth, checked_nodes},
    human::scale::TypedRating,
    input::clock,
    metric::classify::Scale,
    note::Notes,
};

/// A line, and how to analyse it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Query {
    /// How many plies to forecast: 10 by default for a line, and none for a position.
    pub ahead: Option<usize>,
    #[serde(flatten)]
    pub line: LineQuery,
    #[serde(flatten)]
    pub analysis: AnalysisQuery,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct LineQuery {
    /// A FEN or a Lichess analysis URL.
    fen: Option<String>,
    moves: Option<Moves>,
    #[serde(default)]
    chess960: bool,
    /// The piece letters' language, which is otherwise told from the moves.
    pub notation: Option<Language>,
}

/// Each is the command line's flag of that name, and defaults to the daemon's own.
#[derive(Deserialize, JsonSchema)]
pub(super) struct AnalysisQuery {
    /// A name from /v1/engines.
    engine: Option<String>,
    #[schemars(range(min = 1))]
    depth: Option<i64>,
    /// Nodes for each move, in place of a depth.
    #[schemars(range(min = 1))]
    nodes: Option<i64>,
    /// Milliseconds for each move, in place of a depth.
    movetime: Option<u32>,
    exhaustive: Option<bool>,
    ok: Option<f64>,
    bad: Option<f64>,
    scale: Option<Scale>,
    metrics: Option<bool>,
    rating: Option<Rating>,
    likely: Option<bool>,
    /// Such as 10+0 or 3+2. A base time of 180 or more counts seconds.
    time_control: Option<String>,
    /// The name, in the config, of an lc0 with Maia's weights.
    human_model: Option<String>,
}

/// SAN or UCI, as a list or as pasted text.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "moves must be a list of strings, or one string")]
enum Moves {
    List(Vec<String>),
    Text(String),
}

/// From 100 to 4000 on Lichess's scale, or as chesscom:1100 or fide:1650. A batch may ask for each player's own.
#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "rating must be a whole number from 100 to 4000, a text such as \"chesscom:1100\" or \"fide:1650\", or \"auto\" in a batch"
)]
enum Rating {
    Fixed(TypedRating),
    Word(Auto),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Auto {
    Auto,
}

impl Query {
    pub(super) fn line(&self, notes: &Notes) -> Result<Line, ApiError> {
        self.analysis.refuse_auto_rating()?;
        self.line.read(notes)
    }
}

impl LineQuery {
    pub(super) fn game(&self, notes: &Notes) -> Result<Game, ApiError> {
        let moves = match &self.moves {
            Some(Moves::List(moves)) => moves.join(" "),
            Some(Moves::Text(text)) => text.clone(),
            None => String::new(),
        };
        let dialect = Dialect::typed(self.notation);
        let reading = typed::read_in(self.fen.as_deref(), &moves, self.chess960, dialect)
            .map_err(|fault| ApiError::BadRequest(remarks::cause(&fault)))?;
        notes.warn_of(reading.doubts.into_iter().map(remarks::doubt));
        Ok(reading.game)
    }

    pub(super) fn read(&self, notes: &Notes) -> Result<Line, ApiError> {
        let line = typed::main_line(self.game(notes)?)?;
        if line.moves().len() > limits::LINE_PLIES {
            return Err(ApiError::OverLimit(format!(
                "the line is longer than the limit of {} plies",
                limits::LINE_PLIES
            )));
        }
        Ok(line)
    }
}

impl AnalysisQuery {
    pub(super) fn has_auto_rating(&self) -> bool {
        matches!(self.rating, Some(Rating::Word(Auto::Auto)))
    }

    pub(super) fn refuse_auto_rating(&self) -> Result<(), ApiError> {
        if self.has_auto_rating() {
            return Err(ApiError::BadRequest(
                "the rating \"auto\" is for a batch, at /v1/jobs".to_owned(),
            ));
        }
        Ok(())
    }

    /// The daemon's options, except where the request has its own.
    pub(super) fn options(&self, daemon: &Daemon) -> Result<Options, ApiError> {
        let options = self.options_with_any_rating(daemon)?;
        let rating = daemon.engines.workbench.with_defaults(&options)?.rating;
        if options.likely && rating.is_none() && !self.has_auto_rating() {
            return Err(ApiError::BadRequest("likely needs a rating".to_owned()));
        }
        Ok(options)
    }

    /// For a task that finds a rating by itself.
    pub(super) fn options_with_any_rating(&self, daemon: &Daemon) -> Result<Options, ApiError> {
        let mut options = daemon.engines.options(self.engine.as_deref())?;
        if self.depth.is_some() || self.nodes.is_some() || self.movetime.is_some() {
            self.check_limits(daemon)?;
            options.depth = self.depth.map(checked_depth).transpose()?;
            options.nodes = self.nodes.map(i128::from).map(checked_nodes).transpose()?;
            options.movetime = self.movetime;
        }
        // The daemon's thresholds are in the unit of its own scale.
        if let Some(scale) = self.scale.filter(|&scale| scale != options.scale) {
            options.scale = scale;
            options.ok = None;
            options.bad = None;
        }
        options.ok = self.ok.or(options.ok);
        options.bad = self.bad.or(options.bad);
        options.exhaustive = self.exhaustive.unwrap_or(options.exhaustive);
        options.metrics = self.metrics.unwrap_or(options.metrics);
        if let Some(Rating::Fixed(rating)) = self.rating {
            options = options.with_rating(Some(rating.0));
        }
        options.likely = self.likely.unwrap_or(options.likely);
        if let Some(text) = &self.time_control {
            let refusal = |advice| ApiError::BadRequest(format!("for time_control, {advice}"));
            options.time_control = Some(clock::typed(text).map_err(refusal)?);
        }
        if let Some(name) = &self.human_model {
            options.human_model = Some(daemon.engines.configured(name)?);
        }
        Ok(options)
    }

    /// A player of the library has their own rating, which the daemon's does not replace.
    pub(super) fn options_for_a_player(&self, daemon: &Daemon) -> Result<Options, ApiError> {
        let mut options = self.options_with_any_rating(daemon)?;
        options.rating = options
            .rating
            .filter(|_| matches!(self.rating, Some(Rating::Fixed(_))));
        options.time_control = options.time_control.filter(|_| self.time_control.is_some());
        Ok(options)
    }

    fn check_limits(&self, daemon: &Daemon) -> Result<(), ApiError> {
        let max_depth = daemon.limits.depth;
        let max_nodes = daemon.limits.nodes;
        let excess = if self.depth.is_some_and(|depth| depth > max_depth.into()) {
            format!("the depth is beyond this daemon's limit of {max_depth}")
        } else if self
            .nodes
            .is_some_and(|nodes| i128::from(nodes) > max_nodes.into())
        {
            format!("the number of nodes is beyond this daemon's limit of {max_nodes}")
        } else if self
            .movetime
            .is_some_and(|time| time > limits::MOVETIME_MILLISECONDS)
        {
            format!(
                "the move time is beyond the limit of {} ms",
                limits::MOVETIME_MILLISECONDS
            )
        } else {
            return Ok(());
        };
        Err(ApiError::OverLimit(excess))
    }
}
