//! The config file. `engines.example.toml` documents its keys.

use std::{
    collections::BTreeMap,
    io::Read,
    num::{NonZeroU8, NonZeroUsize},
    path::{Path, PathBuf},
    time::Duration,
};

use etcetera::BaseStrategy;
use serde::Deserialize;

use super::{
    evaluator::{Limit, MAX_NODES},
    spec::{Deadlines, check_option},
};
use crate::{
    error::{Error, Result, refuse},
    human::scale::TypedRating,
    input::{clock::TypedClock, sites::Addresses},
    text,
};

pub(crate) const MAX_DEPTH: u8 = 99;
const DEFAULT_CACHE_MEGABYTES: f64 = 1000.0;
const MAX_BYTES: u64 = 1 << 20;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Config {
    /// The engine to use when none is named.
    pub default: Option<String>,
    /// The user's own, for wherever none is given.
    pub rating: Option<TypedRating>,
    pub time_control: Option<TypedClock>,
    /// The directories of the endgame tables.
    syzygy: Option<Directories>,
    #[serde(default)]
    pub engines: BTreeMap<String, Runnable>,
    #[serde(default)]
    cache: CacheSettings,
    #[serde(default)]
    pub sites: Addresses,
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a directory, or a list of directories")]
enum Directories {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct CacheSettings {
    path: Option<PathBuf>,
    max_megabytes: Option<Positive>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NamedEngine {
    pub(super) argv: Option<Argv>,
    #[serde(default)]
    pub(super) hosts: Vec<NamedHost>,
    pub(super) directory: Option<PathBuf>,
    #[serde(default)]
    pub(super) options: BTreeMap<String, OptionValue>,
    depth: Option<Depth>,
    nodes: Option<Nodes>,
    pub(super) copies: Option<NonZeroUsize>,
    pub(super) score_scale: Option<Positive>,
    #[serde(default)]
    deadlines: DeadlineSeconds,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NamedHost {
    pub argv: Argv,
    pub slots: Option<NonZeroU8>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct DeadlineSeconds {
    start: Option<Positive>,
    load: Option<Positive>,
    ready: Option<Positive>,
    stall: Option<Positive>,
    search: Option<Positive>,
    idle: Option<Positive>,
}

impl Config {
    /// Reads the given file, or else the user's if there is one.
    pub(crate) fn load(given: Option<&Path>) -> Result<Self> {
        let usual = || Self::usual_path().filter(|path| path.exists());
        let Some(path) = given.map(Path::to_owned).or_else(usual) else {
            return Ok(Self::default());
        };
        let mut bytes = Vec::new();
        std::fs::File::open(&path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::file("read the config", &path, cause))?;
        if bytes.len() as u64 > MAX_BYTES {
            refuse!(
                "the config {} is larger than the limit of 1 MB",
                path.display()
            );
        }
        Self::parse(&text::decode(&bytes), path)
    }

    fn parse(source: &str, path: PathBuf) -> Result<Self> {
        match toml::from_str(source) {
            Ok(config) => Ok(Self {
                path: Some(path),
                ..config
            }),
            Err(error) => {
                let start = error.span().map_or(0, |span| span.start);
                let line = source
                    .bytes()
                    .take(start)
                    .filter(|&byte| byte == b'\n')
                    .count();
                let quoted = text::excerpt(source.lines().nth(line).unwrap_or_default().trim());
                let cause = text::printable(error.message());
                refuse!(
                    "bad config {}, line {} ({quoted}): {cause}",
                    path.display(),
                    line + 1
                )
            }
        }
    }

    pub(crate) fn usual_path() -> Option<PathBuf> {
        let directories = etcetera::choose_base_strategy().ok()?;
        Some(
            directories
                .config_dir()
                .join("line_sharpness")
                .join("engines.toml"),
        )
    }

    pub(crate) fn cache_path(&self) -> Option<PathBuf> {
        self.cache.path.as_deref().map(|path| self.locate(path))
    }

    pub(crate) fn syzygy_directories(&self) -> Vec<PathBuf> {
        let named = match &self.syzygy {
            None => &[],
            Some(Directories::One(path)) => std::slice::from_ref(path),
            Some(Directories::Several(paths)) => &paths[..],
        };
        named.iter().map(|path| self.locate(path)).collect()
    }

    /// A list of directories, with those that are there located as [`Self::locate`] does.
    pub(super) fn locate_directories(&self, list: &str) -> String {
        let locate = |named: PathBuf| {
            let located = self.locate(&named);
            let is_there = located.is_dir() && !named.as_os_str().is_empty();
            if is_there { located } else { named }
        };
        let joined = std::env::join_paths(std::env::split_paths(list).map(locate)).ok();
        (joined.and_then(|list| list.into_string().ok())).unwrap_or_else(|| list.to_owned())
    }

    pub(crate) fn cache_max_bytes(&self) -> u64 {
        (self
            .cache
            .max_megabytes
            .map_or(DEFAULT_CACHE_MEGABYTES, |limit| limit.0)
            * 1e6) as u64
    }

    /// A path as the config means it: from the home directory after `~`, else from the config's own.
    pub(super) fn locate(&self, path: &Path) -> PathBuf {
        match (path.strip_prefix("~"), etcetera::home_dir()) {
            (Ok(below_home), Ok(home)) => home.join(below_home),
            _ => self
                .path
                .as_deref()
                .and_then(Path::parent)
                .unwrap_or(Path::new(""))
                .join(path),
        }
    }
}

impl NamedEngine {
    pub(super) fn limit(&self) -> Option<Limit> {
        let depth = self.depth.map(|depth| Limit::Depth(depth.0));
        depth.or(self.nodes.map(|nodes| Limit::Nodes(nodes.0)))
    }

    pub(super) fn deadlines(&self, usual: Deadlines) -> Deadlines {
        let or = |given: Option<Positive>, usual| {
            given.map_or(usual, |seconds| Duration::from_secs_f64(seconds.0))
        };
        Deadlines {
            start: or(self.deadlines.start, usual.start),
            load: or(self.deadlines.load, usual.load),
            ready: or(self.deadlines.ready, usual.ready),
            stall: or(self.deadlines.stall, usual.stall),
            search: or(self.deadlines.search, usual.search),
            idle: or(self.deadlines.idle, usual.idle),
        }
    }
}

// Values are checked while they are deserialised, so that an error knows its line.

#[derive(Debug, Deserialize)]
#[serde(try_from = "NamedEngine")]
pub(crate) struct Runnable(NamedEngine);

impl TryFrom<NamedEngine> for Runnable {
    type Error = &'static str;

    fn try_from(engine: NamedEngine) -> Result<Self, Self::Error> {
        if engine.depth.is_some() && engine.nodes.is_some() {
            return Err("an engine has a depth or nodes, not both");
        }
        (engine.argv.is_some() || !engine.hosts.is_empty())
            .then_some(Self(engine))
            .ok_or("an engine needs argv, or hosts")
    }
}

impl std::ops::Deref for Runnable {
    type Target = NamedEngine;

    fn deref(&self) -> &NamedEngine {
        &self.0
    }
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(super) struct Argv {
    pub program: String,
    pub arguments: Vec<String>,
}

impl TryFrom<Vec<String>> for Argv {
    type Error = &'static str;

    fn try_from(words: Vec<String>) -> Result<Self, Self::Error> {
        let mut words = words.into_iter();
        let program = words
            .next()
            .filter(|word| !word.is_empty())
            .ok_or("argv must name a program")?;
        Ok(Self {
            program,
            arguments: words.collect(),
        })
    }
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) struct OptionValue(pub String);

impl TryFrom<toml::Value> for OptionValue {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let text = match value {
            toml::Value::String(text) => text,
            toml::Value::Integer(number) => number.to_string(),
            toml::Value::Float(number) => number.to_string(),
            toml::Value::Boolean(flag) => flag.to_string(),
            _ => return Err("an option is a string, a number, true or false".to_owned()),
        };
        check_option("value", &text).map_err(|error| error.to_string())?;
        Ok(Self(text))
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "i64")]
struct Depth(u8);

impl TryFrom<i64> for Depth {
    type Error = Error;

    fn try_from(depth: i64) -> Result<Self> {
        checked_depth(depth).map(Self)
    }
}

/// Depth 0 would search forever.
pub(crate) fn checked_depth(depth: i64) -> Result<u8> {
    match u8::try_from(depth) {
        Ok(depth @ 1..=MAX_DEPTH) => Ok(depth),
        _ => refuse!("the depth must be from 1 to {MAX_DEPTH}, not {depth}"),
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "i64")]
struct Nodes(u64);

impl TryFrom<i64> for Nodes {
    type Error = Error;

    fn try_from(nodes: i64) -> Result<Self> {
        checked_nodes(nodes.into()).map(Self)
    }
}

/// To most engines, 0 nodes is no limit.
pub(crate) fn checked_nodes(nodes: i128) -> Result<u64> {
    match u64::try_from(nodes) {
        Ok(nodes @ 1..=MAX_NODES) => Ok(nodes),
        _ => refuse!("the number of nodes must be from 1 to {MAX_NODES}, not {nodes}"),
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Positive(pub f64);

impl TryFrom<f64> for Positive {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (number > 0.0 && number <= 1e6)
            .then_some(Self(number))
            .ok_or("the number must be above 0 and at most 1000000")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_is_a_valid_config() {
        let config =
            Config::parse(include_str!("../../engines.example.toml"), PathBuf::new()).unwrap();
        assert!(config.engines.contains_key(&config.default.unwrap()));
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (line, cause) in [
            ("dept = 3", "unknown field `dept`"),
            ("depth = 0", "from 1 to 99"),
            ("nodes = 0", "from 1 to 2000000000"),
            ("copies = 0", "nonzero"),
            ("score_scale = nan", "above 0"),
            ("deadlines = { stall = -1 }", "above 0"),
            ("options = { Hash = \"1\\nquit\" }", "line break"),
            ("options = { Hash = [1] }", "a string, a number"),
            ("directory = \"open", "string"),
        ] {
            let source = format!("[engines.a]\nargv = ['a']\n{line}\n");
            let message = Config::parse(&source, "my.toml".into())
                .unwrap_err()
                .to_string();
            assert!(
                message.contains("my.toml, line 3") && message.contains(cause),
                "{message}"
            );
        }
    }
}
