//! A sidecar's first line: all that a batch's results depend on.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{
    analysis::{
        Analyser, Effort, METHOD, Moves,
        settings::{self, Settings},
    },
    app::{
        sources::{Opened, Sources},
        workbench::Workbench,
    },
    cache::Identity,
    engine::evaluator::Limit,
    error::{Error, Result, refuse},
    human::{Player, embedded},
    metric::classify::{Scale, Thresholds},
    report::batch::BatchFormat,
    study::batch::{PlanOptions, Shard},
    text::LegacyEncoding,
};

pub(super) const VERSION: u64 = 3;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(in crate::app::batch) struct InputDigest {
    pub name: String,
    pub sha256: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(in crate::app::batch) struct Header {
    version: u64,
    /// The release's way of analysing, and its weights.
    method: Option<String>,
    pub inputs: Vec<InputDigest>,
    /// The filters, and what the user said about how to read the inputs, under the names of their flags.
    #[serde(default)]
    reading: Map<String, Value>,
    #[serde(rename = "selection")]
    pub options: PlanOptions,
    /// These three are empty in a dry run.
    engine: Option<Identity>,
    human_model: Option<String>,
    settings: StoredSettings,
    pub shard: Shard,
    pub format: BatchFormat,
}

/// The settings that change an analysis, under the names of their flags.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredSettings {
    depth: Option<u8>,
    nodes: Option<u64>,
    movetime: Option<u32>,
    exhaustive: bool,
    likely: Option<bool>,
    ok: f64,
    bad: f64,
    scale: Scale,
    rating: Option<u16>,
    time_control: Option<[u32; 2]>,
    human_model: Option<String>,
    metrics: bool,
    /// What tells one set of tables from another.
    syzygy: Option<String>,
}

impl Header {
    /// `None` if a kill cut off even this line.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let mut line = Vec::new();
        File::open(path)
            .and_then(|file| BufReader::new(file).read_until(b'\n', &mut line))
            .map_err(|cause| Error::file("read", path, cause))?;
        if !line.ends_with(b"\n") {
            return Ok(None);
        }
        let name = path.display();
        let header: Value = serde_json::from_slice(&line).unwrap_or_default();
        if let Some(newer) = header["version"].as_u64().filter(|&found| found > VERSION) {
            refuse!("{name} has format {newer}, from a newer release");
        }
        match serde_json::from_value(header) {
            Ok(header) => Ok(Some(header)),
            Err(_) => refuse!("{name} is damaged, or is not a sidecar"),
        }
    }

    /// That of a dry run, until it describes an analysis.
    pub fn new(
        sources: &Sources,
        opened: &Opened,
        options: PlanOptions,
        shard: Shard,
        format: BatchFormat,
    ) -> Self {
        let digest = |(name, sha256): (&str, &str)| InputDigest {
            name: name.to_owned(),
            sha256: sha256.to_owned(),
        };
        Self {
            version: VERSION,
            method: Some(format!("analysis {METHOD}, {}", embedded::IDENTITY)),
            inputs: opened.digests().map(digest).collect(),
            reading: reading_by_flag(sources),
            options,
            engine: None,
            human_model: None,
            settings: StoredSettings::default(),
            shard,
            format,
        }
    }

    pub async fn describe_analysis(
        &mut self,
        workbench: &Workbench,
        analyser: &Analyser,
    ) -> Result<()> {
        let options = workbench.options();
        let engine = workbench.engine(options)?;
        self.engine = Some(engine.cache.identity_to_keep().await?);
        self.human_model = Some(analyser.human_model.identity().await?);
        self.settings = StoredSettings {
            human_model: options.human_model.clone(),
            syzygy: (engine.pool.spec().tables.as_ref()).map(|tables| tables.signature.clone()),
            ..StoredSettings::new(&analyser.settings)
        };
        Ok(())
    }

    pub fn is_old_format(&self) -> bool {
        self.version < VERSION
    }

    pub fn engine_name(&self) -> Option<&str> {
        self.engine.as_ref().map(|engine| &engine.name[..])
    }

    /// The settings of one position's analysis. `player` goes before the batch's own.
    pub fn settings_for(&self, player: Option<Player>) -> Option<Settings> {
        let stored = &self.settings;
        let limit = (stored.depth.map(Limit::Depth))
            .or(stored.nodes.map(Limit::Nodes))
            .or(stored.movetime.map(Limit::Milliseconds));
        Some(Settings {
            limit: limit?,
            exhaustive: stored.exhaustive,
            effort: match stored.likely {
                Some(true) => Effort::LIKELY_MOVES,
                _ => Effort::EVERY_MOVE,
            },
            thresholds: Thresholds {
                ok: stored.ok,
                bad: stored.bad,
                scale: stored.scale,
            },
            player: player.or_else(|| settings::player(stored.rating?, stored.time_control).ok()),
            metrics: stored.metrics,
        })
    }

    pub fn is_dry_run(&self) -> bool {
        self.engine.is_none()
    }

    pub fn has_method_of(&self, other: &Self) -> bool {
        (self.version, &self.method) == (other.version, &other.method)
    }

    /// How a run with this header differs from one with the other, the method, shard and format aside.
    pub fn difference(&self, other: &Self) -> Option<String> {
        if !self.hashes().eq(other.hashes()) {
            return Some("another input".to_owned());
        }
        let ours = self.flags();
        let theirs = other.flags();
        // A setting that an older release did not have reads as null, its default.
        let mut names = [&ours, &theirs]
            .into_iter()
            .filter_map(Value::as_object)
            .flat_map(Map::keys);
        if let Some(name) = names.find(|&name| ours[name] != theirs[name]) {
            let flag = name.replace('_', "-");
            return Some(format!(
                "another setting ({flag}: {}, not {})",
                ours[name], theirs[name]
            ));
        }
        if self.has_method_of(other) && self.human_model != other.human_model {
            return Some(
                "another human model (other weights or options under the same name)".to_owned(),
            );
        }
        let engines = self.engine.as_ref().zip(other.engine.as_ref());
        let (ours, theirs) = engines.filter(|(ours, theirs)| ours != theirs)?;
        Some(if ours.name == theirs.name {
            format!(
                "another engine ({} with other options or another network)",
                ours.name
            )
        } else {
            format!("another engine ({}, not {})", ours.name, theirs.name)
        })
    }

    fn hashes(&self) -> impl Iterator<Item = &String> {
        self.inputs.iter().map(|input| &input.sha256)
    }

    fn flags(&self) -> Value {
        let mut flags = Map::from_iter([("dry_run".to_owned(), self.is_dry_run().into())]);
        for group in [
            json!(self.settings),
            json!(self.reading),
            json!(self.options),
        ] {
            flags.extend(group.as_object().cloned().unwrap_or_default());
        }
        flags.into()
    }
}

fn reading_by_flag(sources: &Sources) -> Map<String, Value> {
    let filters = &sources.filters;
    let speeds = Some(&filters.speeds).filter(|speeds| !speeds.is_empty());
    let flags = [
        ("last", json!(filters.last)),
        ("since", json!(filters.since.map(|day| day.to_string()))),
        ("speed", json!(speeds)),
        ("notation", json!(sources.assumptions.language)),
        ("clock_unit", json!(sources.assumptions.clock_unit)),
        ("rating_scale", json!(sources.assumptions.rating_scale)),
        (
            "encoding",
            json!(sources.assumptions.encoding.map(LegacyEncoding::name)),
        ),
    ];
    flags
        .into_iter()
        .filter(|(_, value)| !value.is_null())
        .map(|(name, value)| (name.to_owned(), value))
        .collect()
}

impl StoredSettings {
    fn new(settings: &Settings) -> Self {
        let Settings {
            limit,
            exhaustive,
            effort,
            thresholds,
            player,
            metrics,
        } = *settings;
        let mut stored = Self {
            exhaustive,
            likely: (effort.moves != Moves::All).then_some(true),
            ok: thresholds.ok,
            bad: thresholds.bad,
            scale: thresholds.scale,
            rating: player.map(|player| player.rating),
            time_control: player.map(|player| [player.base_seconds, player.increment_seconds]),
            metrics,
            ..Self::default()
        };
        match limit {
            Limit::Depth(depth) => stored.depth = Some(depth),
            Limit::Nodes(nodes) => stored.nodes = Some(nodes),
            Limit::Milliseconds(time) => stored.movetime = Some(time),
        }
        stored
    }
}
