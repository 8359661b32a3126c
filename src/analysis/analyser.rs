//! The entry to analysis: engines, settings, and who is asking.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::{
    reports::{LineReport, PositionReport},
    settings::{Options, Settings},
};
use crate::{
    cache::{Cache, Identity, Location},
    chess::line::Line,
    engine::{
        config::Config,
        discover,
        evaluator::{Client, Limit},
        policy,
        pool::Pool,
        spec::EngineSpec,
    },
    error::{Error, Result},
    human::{COVERED_RATINGS, Player},
};

/// Analyses positions with a pool of engines, which start when they are first needed and end
/// when the last clone is dropped. Its methods must run in a tokio runtime with I/O and time.
///
/// ```
/// use line_sharpness::{Analyser, Line, Options};
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), line_sharpness::Error> {
/// let mut options = Options::default();
/// options.depth = Some(6);
/// options.no_cache = true;
/// let report = Analyser::new(&options)?.position(&Line::parse("e4 e5 Bc4 Nc6 Qh5")?).await?;
/// assert!(report.sharpness > Some(0.5));
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Analyser {
    pub(super) cache: Arc<Cache>,
    pool: Arc<Pool>,
    /// The name that was given for it, and its one engine.
    pub(super) human_model: Option<Arc<(String, Pool)>>,
    pub(crate) settings: Settings,
}

/// On whose behalf an analysis runs.
#[derive(Clone, Default)]
pub(crate) struct Errand {
    pub client: Client,
    /// Called once for each legal move, when it has a score.
    pub on_move_scored: Option<Arc<dyn Fn() + Send + Sync>>,
}

impl Analyser {
    /// Checks the options and finds the engine.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let settings = Settings::new(options)?;
        let config = Config::load(options.config.as_deref())?;
        let spec = Self::engine_spec(options, &config)?;
        let settings = settings.suited_to(&spec, options);
        let pool = Arc::new(Pool::new(spec, options.jobs)?);
        let location =
            (!options.no_cache).then(|| Location::choose(options.cache.as_deref(), &config));
        let location =
            location.and_then(|chosen| chosen.inspect_err(|error| tracing::warn!("{error}")).ok());
        let human_model =
            options.human_model.as_deref().map(|name| human_model(name, &config)).transpose()?;
        if let Some(player) =
            settings.player.filter(|player| !COVERED_RATINGS.contains(&player.rating))
        {
            tracing::warn!(
                "{}",
                super::beyond_the_data(&format!("the rating {} is", player.rating))
            );
        }
        Ok(Self {
            cache: Arc::new(Cache::new(Arc::clone(&pool), location)),
            pool,
            human_model,
            settings,
        })
    }

    pub(crate) fn engine_spec(options: &Options, config: &Config) -> Result<EngineSpec> {
        let mut spec = discover::resolve(options.engine.as_deref(), config)?;
        for (name, value) in &options.engine_options {
            spec.set_option(name, value)?;
        }
        Ok(spec)
    }

    /// Analyses the position at the end of a line.
    pub async fn position(&self, line: &Line) -> Result<PositionReport, Error> {
        self.analyse(&line.end(), None, &Errand::default(), 0).await
    }

    /// Analyses every position of a line.
    pub async fn line(&self, line: &Line) -> Result<LineReport, Error> {
        self.analyse_line(line, &Errand::default()).await
    }

    /// The same engines and cache, with another limit.
    pub(crate) fn limited_to(&self, limit: Limit) -> Self {
        Self { settings: Settings { limit, ..self.settings }, ..self.clone() }
    }

    pub(crate) fn for_player(&self, player: Option<Player>) -> Self {
        Self { settings: Settings { player, ..self.settings }, ..self.clone() }
    }

    /// The settings that change a report, under the names of their flags. Sidecars keep this.
    pub(crate) fn settings_by_flag(&self) -> Map<String, Value> {
        let Settings { limit, exhaustive, thresholds, player, metrics } = self.settings;
        let limit = match limit {
            Limit::Depth(depth) => ("depth", json!(depth)),
            Limit::Milliseconds(time) => ("movetime", json!(time)),
        };
        let settings = [
            limit,
            ("exhaustive", json!(exhaustive)),
            ("ok", json!(thresholds.ok)),
            ("bad", json!(thresholds.bad)),
            ("scale", json!(thresholds.scale)),
            ("rating", json!(player.map(|player| player.rating))),
            (
                "time_control",
                json!(player.map(|player| [player.base_seconds, player.increment_seconds])),
            ),
            ("human_model", json!(self.human_model.as_ref().map(|model| &model.0))),
            ("metrics", json!(metrics)),
        ];
        settings.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }

    /// Whether asking again would give the same report.
    pub(crate) fn is_repeatable(&self) -> bool {
        matches!(self.settings.limit, Limit::Depth(_)) && self.pool.spec().is_repeatable()
    }

    /// Starts the engines now.
    pub(crate) async fn warm_up(&self) -> Result<()> {
        self.pool.introduction().await.map(drop)
    }

    /// How many engines run, and how many of them are searching.
    pub(crate) fn engine_load(&self) -> [usize; 2] {
        self.pool.load()
    }

    pub(crate) async fn engine_identity(&self) -> Result<Identity> {
        self.cache.identity().await
    }

    /// How many positions to have in hand, so that no engine waits for one's first search.
    pub(crate) fn positions_at_once(&self) -> usize {
        self.pool.size() * 2 + 2
    }

    pub(crate) async fn shut_down(&self) {
        self.pool.shut_down().await;
        if let Some(model) = &self.human_model {
            model.1.shut_down().await;
        }
    }
}

fn human_model(name: &str, config: &Config) -> Result<Arc<(String, Pool)>> {
    let mut spec = discover::resolve(Some(name), config)?;
    policy::OPTIONS.iter().try_for_each(|(option, value)| spec.set_option(option, value))?;
    Ok(Arc::new((name.to_owned(), Pool::new(spec, Some(1))?)))
}
