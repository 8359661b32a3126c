//! The one place where the config, the engines, the cache, the tables and the human models are wired up.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, OnceLock},
};

use futures_util::future::join_all;

use super::options::Options;
use crate::{
    analysis::{Analyser, beyond_the_data, settings},
    cache::{Cache, Location, Maia},
    engine::{
        config::Config, cores::Cores, discover, evaluator::Evaluator, pool::Pool, spec::EngineSpec,
    },
    error::{Error, Result},
    human::{COVERED_RATINGS, embedded::Embedded, model::HumanModel, scale::Rating},
    library::Library,
    note::{Kind, Note, Notes},
    tables::{self, WithTables},
};

/// An engine's name, and the UCI options that it is given.
type EngineChoice = (Option<String>, Vec<(String, String)>);

/// All its engines share one config, one cache file and one budget of cores. Nothing is read or
/// started before it is needed.
pub(crate) struct Workbench {
    /// They choose the config, the cache, the tables and the number of cores.
    options: Options,
    pub library: Library,
    shared: OnceLock<Result<Shared>>,
    engines: Mutex<BTreeMap<EngineChoice, Engine>>,
    human_models: Mutex<BTreeMap<String, Arc<Maia>>>,
}

struct Shared {
    config: Config,
    cores: Cores,
    cache: Option<Location>,
    notes: Notes,
}

/// One engine's processes, and the cache in front of them.
#[derive(Clone)]
pub(crate) struct Engine {
    pub pool: Arc<Pool>,
    pub cache: Arc<Cache>,
    /// The cache, behind the endgame tables if there are any.
    evaluator: Arc<dyn Evaluator>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no panic holds this lock")
}

impl Shared {
    fn new(options: &Options) -> Result<Self> {
        let config = Config::load(options.config.as_deref())?;
        let cores = Cores::new(options.jobs)?;
        let notes = Notes::default();
        let chosen =
            (!options.no_cache).then(|| Location::choose(options.cache.as_deref(), &config));
        let cache = match chosen.transpose() {
            Err(Error::Io(no_home)) => {
                notes.warn(no_home);
                None
            }
            chosen => chosen?,
        };
        if let Some(warning) = rating_warning(options) {
            tracing::warn!("{}", warning.text);
        }
        Ok(Self {
            config,
            cores,
            cache,
            notes,
        })
    }
}

fn rating_warning(options: &Options) -> Option<Note> {
    let rating = options.given_rating()?;
    let player = settings::player(rating, options.time_control).ok()?;
    (!COVERED_RATINGS.contains(&player.rating)).then(|| Note {
        kind: Kind::Warning,
        text: beyond_the_data(&format!("the rating {rating} is")),
    })
}

impl Workbench {
    pub(crate) fn new(options: Options) -> Self {
        Self {
            library: Library::new(options.library.as_deref()),
            options,
            shared: OnceLock::new(),
            engines: Mutex::default(),
            human_models: Mutex::default(),
        }
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    fn shared(&self) -> Result<&Shared> {
        let shared = self.shared.get_or_init(|| Shared::new(&self.options));
        shared.as_ref().map_err(Error::clone)
    }

    pub(crate) fn config(&self) -> Result<&Config> {
        Ok(&self.shared()?.config)
    }

    /// The options, with the config's rating and clock where they have none.
    pub(crate) fn with_defaults(&self, options: &Options) -> Result<Options> {
        let config = self.config()?;
        let rating = options
            .given_rating()
            .or(config.rating.map(|typed| typed.0));
        Ok(Options {
            time_control: (options.time_control).or(config.time_control.map(|typed| typed.0)),
            ..options.clone().with_rating(rating)
        })
    }

    /// An analyser for the workbench's own options.
    pub(crate) fn analyser(&self) -> Result<Analyser> {
        self.analyser_for(&self.options)
    }

    pub(crate) fn analyser_for(&self, options: &Options) -> Result<Analyser> {
        // A wrong setting is named before a missing engine is.
        options.settings(None)?;
        let options = &self.with_defaults(options)?;
        let engine = self.engine(options)?;
        Ok(Analyser {
            settings: options.settings(engine.pool.spec().default_limit)?,
            human_model: self.human_model(options.human_model.as_deref())?,
            anyone: settings::player(Rating::default(), options.time_control)?,
            engines: engine.pool.size(),
            evaluator: engine.evaluator,
        })
    }

    /// The same for a task, whose notes then get the warnings about its settings, its engine, the
    /// tables and the cache.
    pub(crate) fn analyser_noting(&self, options: &Options, notes: &Notes) -> Result<Analyser> {
        let analyser = self.analyser_for(options)?;
        notes.follow(&self.shared()?.notes);
        if let Some(warning) = rating_warning(options) {
            notes.add(&warning);
        }
        self.engine(options)?.cache.share_notes(notes);
        if let Some(name) = &options.human_model {
            locked(&self.human_models)[name].share_notes(notes);
        }
        Ok(analyser)
    }

    /// The engine that the options name.
    pub(crate) fn engine(&self, options: &Options) -> Result<Engine> {
        let choice = (options.engine.clone(), options.engine_options.clone());
        let mut engines = locked(&self.engines);
        if let Some(engine) = engines.get(&choice) {
            return Ok(engine.clone());
        }
        let shared = self.shared()?;
        let mut spec = engine_spec(options, &shared.config)?;
        let tables = tables::find(&self.options.syzygy, &mut spec, &shared.config)?;
        let pool = Arc::new(Pool::new(spec, &shared.cores));
        let cache = Arc::new(Cache::new(Arc::clone(&pool), shared.cache.clone()));
        let evaluator: Arc<dyn Evaluator> = match tables {
            Some(tables) => Arc::new(WithTables {
                tables,
                engine: cache.clone(),
            }),
            None => cache.clone(),
        };
        let engine = Engine {
            pool,
            cache,
            evaluator,
        };
        Ok(engines.entry(choice).or_insert(engine).clone())
    }

    /// The next task looks for its engine anew. Those that are running keep theirs.
    pub(crate) fn forget_engines(&self) {
        locked(&self.engines).clear();
    }

    fn human_model(&self, name: Option<&str>) -> Result<Arc<dyn HumanModel>> {
        let Some(name) = name else {
            return Ok(Arc::new(Embedded));
        };
        let mut models = locked(&self.human_models);
        if !models.contains_key(name) {
            let shared = self.shared()?;
            let spec = discover::resolve(Some(name), &shared.config)?;
            let maia = Maia::new(spec, &shared.cores, shared.cache.clone())?;
            models.insert(name.to_owned(), Arc::new(maia));
        }
        Ok(models[name].clone())
    }

    /// How many engines run, and how many of them are searching.
    pub(crate) fn load(&self) -> [usize; 2] {
        let engines = locked(&self.engines);
        let loads = engines.values().map(|engine| engine.pool.load());
        loads.fold([0, 0], |all, one| [all[0] + one[0], all[1] + one[1]])
    }

    /// Lets the engines quit in good order.
    pub(crate) async fn shut_down(&self) {
        let engines: Vec<Engine> = locked(&self.engines).values().cloned().collect();
        let models: Vec<Arc<Maia>> = locked(&self.human_models).values().cloned().collect();
        join_all(engines.iter().map(|engine| engine.pool.shut_down())).await;
        join_all(models.iter().map(|model| model.shut_down())).await;
    }
}

fn engine_spec(options: &Options, config: &Config) -> Result<EngineSpec> {
    let mut spec = discover::resolve(options.engine.as_deref(), config)?;
    for (name, value) in &options.engine_options {
        spec.set_option(name, value)?;
    }
    Ok(spec)
}
