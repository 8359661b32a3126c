//! Who an engine is, on any machine, and how to know it again on this one without starting it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::record::{Key, digest};
use crate::{
    engine::{
        evaluator::{Evaluator, Priority, Request, Work},
        pool::Pool,
        spec::EngineSpec,
    },
    error::Result,
};

const NETWORK_EXTENSIONS: [&str; 6] = ["nnue", "nn", "net", "pb", "gz", "onnx"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub name: String,
    /// A hash of the name, the options and what the probe search found.
    pub id: i64,
}

pub(super) async fn probe(pool: &Pool) -> Result<(Identity, Work)> {
    let (name, _) = pool.name().await?;
    let (findings, work) = if pool.spec().is_repeatable() {
        let (evaluation, work) = pool.evaluate(Request::probe(), Priority::default()).await?;
        (evaluation.findings(), work)
    } else {
        Default::default()
    };
    let hash = digest(&[&name, &settings(pool.spec()), &findings]);
    Ok((Identity { name, id: (u128::from_be_bytes(hash) >> 64) as i64 }, work))
}

/// Changes whenever the command, its options or a file that it may load does.
pub(super) fn fingerprint(spec: &EngineSpec) -> Key {
    let command = &spec.command;
    let directory =
        command.directory.clone().or_else(|| std::env::current_dir().ok()).unwrap_or_default();
    let named = command.arguments.iter().chain(spec.options.iter().map(|(_, value)| value));
    let mut files: Vec<PathBuf> = named.map(|word| directory.join(word)).collect();
    files.push(command.program.clone());
    files.extend(networks_in(&directory));
    files.sort();
    let stamp = |path: &PathBuf| {
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        Some(format!("{path:?} {} {:?}", file.len(), file.modified().ok()))
    };
    let stamps: String = files.iter().filter_map(stamp).collect();
    // A new release may set other options by default.
    digest(&[
        env!("CARGO_PKG_VERSION"),
        &format!("{command:?} {:?}", spec.hosts),
        &settings(spec),
        &stamps,
    ])
}

fn networks_in(directory: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = directory.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| {
        path.extension()
            .is_some_and(|ending| NETWORK_EXTENSIONS.iter().any(|known| ending == *known))
    })
}

fn settings(spec: &EngineSpec) -> String {
    let mut lines: Vec<String> = spec
        .options
        .iter()
        .map(|(name, value)| format!("{}={value}\n", name.to_lowercase()))
        .collect();
    lines.sort();
    format!("{}scale={}", lines.concat(), spec.score_scale)
}
