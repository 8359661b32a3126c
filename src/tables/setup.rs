//! From what the user named to the tables that we probe and that the engine is told of.

use std::{
    env,
    path::{Path, PathBuf},
};

use super::{files::Files, prober::Tables};
use crate::{
    engine::{
        config::Config,
        spec::{EngineSpec, EngineTables, TABLES_OPTION},
    },
    error::{Result, refuse},
};

/// Opens the tables in the `given` directories, or else in those of the engine's option, or else
/// in the config's. The engine gets the same ones, by paths that hold wherever it runs from.
pub(crate) fn find(
    given: &[PathBuf],
    spec: &mut EngineSpec,
    config: &Config,
) -> Result<Option<Tables>> {
    let option = spec.take_option(TABLES_OPTION);
    let lists = match option {
        _ if !given.is_empty() => given.to_vec(),
        // An engine's own ways to say "none".
        Some(value) if value.is_empty() || value == "<empty>" => Vec::new(),
        Some(value) => vec![value.into()],
        None => config.syzygy_directories(),
    };
    if lists.is_empty() {
        return Ok(None);
    }

    let mut files = Files::default();
    let mut for_engine = Vec::new();
    // An engine on another machine may have what is missing here.
    let mut elsewhere = String::new();
    for named in lists.iter().flat_map(env::split_paths) {
        let shown = named.display();
        let Some(directory) = existing(&named, spec) else {
            spec.warnings.push(format!(
                "found no endgame tables in {shown}: there is no such directory here"
            ));
            elsewhere += &format!(", and {shown}");
            for_engine.push(named);
            continue;
        };
        if !files.add_directory(&directory)? {
            spec.warnings.push(format!(
                "found no endgame tables in {shown}: it has no .rtbw or .rtbz file"
            ));
        }
        for_engine.push(directory);
    }
    if let Some(name) = files.missing_partner() {
        spec.warnings.push(format!(
            "the endgame table {name} is missing, so some endings are left to the engine"
        ));
    }

    let joined = env::join_paths(&for_engine).ok();
    let Some(path) = joined.and_then(|path| path.into_string().ok()) else {
        refuse!("an engine cannot be told of the endgame tables in {for_engine:?}: rename it");
    };
    spec.set_tables(EngineTables {
        path,
        signature: files.signature() + &elsewhere,
    })?;
    Ok((!files.is_empty()).then(|| Tables::new(files)))
}

/// A relative path starts here, or failing that where the engine runs.
fn existing(named: &Path, spec: &EngineSpec) -> Option<PathBuf> {
    let beside_engine = spec.command.directory.iter().map(|start| start.join(named));
    std::iter::once(named.to_owned())
        .chain(beside_engine)
        .filter(|_| !named.as_os_str().is_empty())
        .find(|path| path.is_dir())
        .and_then(|path| std::path::absolute(path).ok())
}
