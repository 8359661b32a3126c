//! The entry to analysis: engines, settings, and who is asking.

use std::sync::Arc;

use super::{
    reports::{LineReport, PositionReport},
    settings::{Options, Settings},
};
use crate::{
    cache::{Cache, Identity, Location},
    chess::line::Line,
    engine::{config::Config, discover, evaluator::Client, pool::Pool, spec::EngineSpec},
    error::{Error, Result},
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
        Ok(Self { cache: Arc::new(Cache::new(Arc::clone(&pool), location)), pool, settings })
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

    pub(crate) async fn engine_identity(&self) -> Result<Identity> {
        self.cache.identity().await
    }

    /// How many positions to have in hand, so that no engine waits for one's first search.
    pub(crate) fn positions_at_once(&self) -> usize {
        self.pool.size() * 2 + 2
    }

    pub(crate) async fn shut_down(&self) {
        self.pool.shut_down().await;
    }
}
