//! The engines that callers may name. Nothing else about an engine comes from a request.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard},
};

use serde_json::{Value, json};

use crate::{
    analysis::{Analyser, Options},
    engine::config::Config,
    error::{Result, refuse},
    text::excerpt,
};

pub(super) struct Engines {
    options: Options,
    /// The default first.
    names: Vec<String>,
    in_use: Mutex<BTreeMap<String, Analyser>>,
}

impl Engines {
    pub(super) fn new(options: Options) -> Result<Self> {
        let config = Config::load(options.config.as_deref())?;
        // A path or a command line is not shown to callers.
        let is_name = |name: &&String| {
            config.engines.contains_key(*name)
                || name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
        };
        let default = options
            .engine
            .as_ref()
            .or(config.default.as_ref())
            .filter(is_name)
            .map_or("default", String::as_str)
            .to_owned();
        let mut names: Vec<String> =
            config.engines.keys().filter(|&name| *name != default).cloned().collect();
        names.insert(0, default.clone());
        let in_use = Mutex::new(BTreeMap::from([(default, Analyser::new(&options)?)]));
        Ok(Self { options, names, in_use })
    }

    fn in_use(&self) -> MutexGuard<'_, BTreeMap<String, Analyser>> {
        self.in_use.lock().expect("no panic holds this lock")
    }

    /// The named or the default engine, with its name.
    pub(super) fn get(&self, name: Option<&str>) -> Result<(&str, Analyser)> {
        let Some(name) = self.names.iter().find(|known| name.is_none_or(|name| name == *known))
        else {
            refuse!(
                "no engine is named \"{}\". There are: {}",
                excerpt(name.unwrap_or_default()),
                self.names.join(", ")
            );
        };
        let mut in_use = self.in_use();
        if !in_use.contains_key(name) {
            // The daemon's own --option flags are meant for its default engine.
            let options = Options {
                engine: Some(name.clone()),
                engine_options: Vec::new(),
                ..self.options.clone()
            };
            in_use.insert(name.clone(), Analyser::new(&options)?);
        }
        Ok((name, in_use[name].clone()))
    }

    pub(super) fn time_control(&self) -> Option<[u32; 2]> {
        self.options.time_control
    }

    pub(super) fn list(&self) -> Vec<Value> {
        self.names
            .iter()
            .enumerate()
            .map(|(index, name)| json!({"name": name, "default": index == 0}))
            .collect()
    }

    /// How many engines run, and how many of them are searching.
    pub(super) fn load(&self) -> [usize; 2] {
        self.in_use()
            .values()
            .map(Analyser::engine_load)
            .fold([0, 0], |all, one| [all[0] + one[0], all[1] + one[1]])
    }

    pub(super) async fn shut_down(&self) {
        let analysers: Vec<Analyser> = self.in_use().values().cloned().collect();
        futures_util::future::join_all(analysers.iter().map(Analyser::shut_down)).await;
    }
}
