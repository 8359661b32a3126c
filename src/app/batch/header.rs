//! A sidecar's first line: all that a batch's results depend on.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{
    analysis::{Analyser, METHOD, Moves, settings::Settings},
    app::{
        sources::{Opened, Sources},
        workbench::Workbench,
    },
    cache::Identity,
    engine::evaluator::Limit,
    error::Result,
    human::embedded,
    report::batch::Format,
    study::batch::{Selection, Shard},
    text::LegacyEncoding,
};

pub(super) const VERSION: u64 = 2;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct InputDigest {
    pub name: String,
    pub sha256: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Header {
    version: u64,
    /// The release's way of analysing, and its weights. Format 1 has none.
    method: Option<String>,
    pub inputs: Vec<InputDigest>,
    /// The filters, and what the user said about how to read the inputs, under the names of their flags.
    #[serde(default)]
    reading: Map<String, Value>,
    pub selection: Selection,
    /// These three are empty in a dry run.
    engine: Option<Identity>,
    human_model: Option<String>,
    settings: Map<String, Value>,
    pub shard: Shard,
    pub format: Format,
}

impl Header {
    /// That of a dry run, until it describes an analysis.
    pub(super) fn new(
        sources: &Sources,
        opened: &Opened,
        selection: Selection,
        shard: Shard,
        format: Format,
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
            selection,
            engine: None,
            human_model: None,
            settings: Map::new(),
            shard,
            format,
        }
    }

    pub(super) async fn describe_analysis(
        &mut self,
        workbench: &Workbench,
        analyser: &Analyser,
    ) -> Result<()> {
        let options = workbench.options();
        let engine = workbench.engine(options)?;
        self.engine = Some(engine.cache.identity_to_keep().await?);
        self.human_model = Some(analyser.human_model.identity().await?);
        self.settings = by_flag(&analyser.settings, options.human_model.as_deref());
        if let Some(tables) = &engine.pool.spec().tables {
            self.settings
                .insert("syzygy".to_owned(), json!(tables.signature));
        }
        Ok(())
    }

    pub(super) fn is_format_1(&self) -> bool {
        self.version == 1
    }

    pub(super) fn is_dry_run(&self) -> bool {
        self.engine.is_none()
    }

    pub(super) fn has_method_of(&self, other: &Self) -> bool {
        (self.version, &self.method) == (other.version, &other.method)
    }

    /// How a run with this header differs from one with the other, the method, shard and format aside.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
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
        flags.extend(self.settings.clone());
        flags.extend(self.reading.clone());
        if let Ok(Value::Object(selection)) = serde_json::to_value(&self.selection) {
            flags.extend(selection);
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

/// The settings that change a report, under the names of their flags.
fn by_flag(settings: &Settings, human_model: Option<&str>) -> Map<String, Value> {
    let Settings {
        limit,
        exhaustive,
        effort,
        thresholds,
        player,
        metrics,
    } = *settings;
    let limit = match limit {
        Limit::Depth(depth) => ("depth", json!(depth)),
        Limit::Nodes(nodes) => ("nodes", json!(nodes)),
        Limit::Milliseconds(time) => ("movetime", json!(time)),
    };
    let time_control = player.map(|player| [player.base_seconds, player.increment_seconds]);
    let settings = [
        limit,
        ("exhaustive", json!(exhaustive)),
        (
            "likely",
            json!((effort.moves != Moves::All).then_some(true)),
        ),
        ("ok", json!(thresholds.ok)),
        ("bad", json!(thresholds.bad)),
        ("scale", json!(thresholds.scale)),
        ("rating", json!(player.map(|player| player.rating))),
        ("time_control", json!(time_control)),
        ("human_model", json!(human_model)),
        ("metrics", json!(metrics)),
    ];
    settings
        .into_iter()
        .map(|(name, value)| (name.to_owned(), value))
        .collect()
}
