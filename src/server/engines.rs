//! The engines that callers may name. Nothing else about an engine comes from a request.

use schemars::JsonSchema;
use serde::Serialize;

use super::limits::{Limits, UPLOAD_BYTES};
use crate::{
    app::{Options, Workbench},
    engine::evaluator::Limit,
    error::{Result, refuse},
    report::position::SCHEMA,
    text::excerpt,
};

pub(super) struct Engines {
    pub workbench: Workbench,
    /// The default first.
    names: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Engines")]
pub(super) struct EngineList {
    schema: u32,
    engines: Vec<NamedEngine>,
    /// The default engine's default depth.
    depth: Option<u8>,
    /// Its default number of nodes, if it has that instead.
    nodes: Option<u64>,
    /// The daemon's own on Lichess's scale, if it has one.
    rating: Option<u16>,
    /// Stockfish is missing, and this caller may have it installed.
    can_install: bool,
    max_depth: u8,
    max_nodes: u64,
    max_upload_bytes: usize,
}

#[derive(Serialize, JsonSchema)]
struct NamedEngine {
    name: String,
    default: bool,
}

impl Engines {
    pub(super) fn new(options: Options) -> Result<Self> {
        let workbench = Workbench::new(options);
        workbench.analyser()?;
        let config = workbench.config()?;
        // A path or a command line is not shown to callers.
        let is_name = |name: &&String| {
            config.engines.contains_key(*name)
                || name
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_".contains(c))
        };
        let chosen = workbench
            .options()
            .engine
            .as_ref()
            .or(config.default.as_ref());
        let default = chosen.filter(is_name).map_or("default", String::as_str);
        let others = config
            .engines
            .keys()
            .map(String::as_str)
            .filter(|&name| name != default);
        let names = [default]
            .into_iter()
            .chain(others)
            .map(str::to_owned)
            .collect();
        Ok(Self { workbench, names })
    }

    /// The daemon's own options, with the named engine if there is one.
    pub(super) fn options(&self, name: Option<&str>) -> Result<Options> {
        let mut options = self.workbench.options().clone();
        if let Some(name) = name.filter(|&name| name != self.names[0]) {
            options.engine = Some(self.configured(name)?);
            // The daemon's own --option flags are meant for its default engine.
            options.engine_options.clear();
        }
        Ok(options)
    }

    /// The name, if the config has it.
    pub(super) fn configured(&self, name: &str) -> Result<String> {
        if !self.workbench.config()?.engines.contains_key(name) {
            refuse!(
                "no engine is named \"{}\". There are: {}",
                excerpt(name),
                self.names.join(", ")
            );
        }
        Ok(name.to_owned())
    }

    pub(super) fn lacks_stockfish(&self) -> Result<bool> {
        Ok(self
            .workbench
            .engine(self.workbench.options())?
            .pool
            .spec()
            .stands_in)
    }

    pub(super) fn list(&self, limits: Limits, is_at_the_machine: bool) -> Result<EngineList> {
        let named = |(index, name): (usize, &String)| NamedEngine {
            name: name.clone(),
            default: index == 0,
        };
        let settings = self.workbench.analyser()?.settings;
        let limit = settings.limit;
        Ok(EngineList {
            schema: SCHEMA,
            engines: self.names.iter().enumerate().map(named).collect(),
            depth: match limit {
                Limit::Depth(depth) => Some(depth),
                _ => None,
            },
            nodes: match limit {
                Limit::Nodes(nodes) => Some(nodes),
                _ => None,
            },
            rating: settings.player.map(|player| player.rating),
            can_install: is_at_the_machine && self.lacks_stockfish()?,
            max_upload_bytes: UPLOAD_BYTES,
            max_depth: limits.depth,
            max_nodes: limits.nodes,
        })
    }
}
