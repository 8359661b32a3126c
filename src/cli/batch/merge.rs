//! `merge`: joins the parts of a sharded batch into what one run would have written.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use clap::Args;

use super::{
    OutputFlags,
    destination::Destination,
    results::Results,
    sidecar::{self, Sidecar},
};
use crate::{
    cli::exit::{Outcome, Stop},
    error::{Error, Result, refuse},
};

#[derive(Args)]
pub(in crate::cli) struct Arguments {
    /// The -o files of `batch --shard`, each with its sidecar beside it
    #[arg(value_name = "PART", required = true)]
    parts: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
}

pub(in crate::cli) async fn run(arguments: Arguments) -> Outcome {
    let mut parts = checked_parts(&arguments.parts)?;
    let header = parts[0].header.clone();
    let destination = Destination::new(arguments.output.output.as_deref(), &arguments.parts)?;
    let format = arguments.output.format().unwrap_or(header.format);
    let mut results = Results::start(&destination, format, None)?;

    // The next record of each part, by its place in the whole.
    let mut waiting = BTreeMap::new();
    let mut advance = |index: usize, waiting: &mut BTreeMap<_, _>| {
        let part = &mut parts[index];
        match part.next(&header)? {
            Some(record) => drop(waiting.insert((record.0.sequence, index), record)),
            None if part.is_complete => {}
            None => refuse!(
                "{} is damaged or cut short: run that shard again with --resume",
                part.path.display()
            ),
        }
        Ok(())
    };
    (0..header.shard.count as usize).try_for_each(|index| advance(index, &mut waiting))?;
    for expected in 0.. {
        let Some(((sequence, index), (plan, reports))) = waiting.pop_first() else { break };
        if sequence != expected {
            return Err(Error::Input(format!(
                "the parts do not fit together: record {} of the batch is missing or doubled",
                expected.min(sequence) + 1
            ))
            .into());
        }
        results.add(&plan, &reports)?;
        advance(index, &mut waiting)?;
        // Lets Ctrl-C through.
        tokio::task::consume_budget().await;
    }
    Stop::if_refused(results.finish(true)?)
}

/// One complete sidecar for each shard, in their order, all from the same batch.
fn checked_parts(given: &[PathBuf]) -> Result<Vec<Sidecar>> {
    // A pattern such as part* also finds the sidecars.
    let is_sidecar = |path: &&PathBuf| {
        given.iter().any(|part| {
            **path == sidecar::complete_path(part) || **path == sidecar::unfinished_path(part)
        })
    };
    let mut parts: BTreeMap<u32, (&Path, Sidecar)> = BTreeMap::new();
    for path in given.iter().filter(|path| !is_sidecar(path)) {
        let (part, name) = (open(path)?, path.display());
        let shard = part.header.shard;
        if let Some((first_path, first)) = parts.values().next() {
            let other_count = (shard.count != first.header.shard.count)
                .then(|| format!("another number of shards ({})", shard.count));
            if let Some(difference) = part.header.difference(&first.header).or(other_count) {
                refuse!(
                    "{name} does not go with {}: it was made with {difference}",
                    first_path.display()
                );
            }
        }
        if let Some((twin, _)) = parts.insert(shard.index, (path, part)) {
            refuse!("shard {shard} is doubled: {} and {name}", twin.display());
        }
    }
    let count = parts.values().next().map_or(1, |(_, part)| part.header.shard.count);
    let missing: Vec<String> = (1..=count)
        .filter(|index| !parts.contains_key(index))
        .map(|index| format!("{index}/{count}"))
        .collect();
    if !missing.is_empty() {
        refuse!("missing shards: {}", missing.join(", "));
    }
    Ok(parts.into_values().map(|(_, part)| part).collect())
}

fn open(part: &Path) -> Result<Sidecar> {
    let (name, complete) = (part.display(), sidecar::complete_path(part));
    if !part.exists() {
        refuse!("the part {name} is missing");
    }
    if sidecar::unfinished_path(part).exists() {
        refuse!("the part {name} is unfinished: run its batch again with --resume");
    }
    if !complete.exists() {
        refuse!("the part {name} has no sidecar: {} is missing", complete.display());
    }
    Sidecar::open(complete)?
        .ok_or_else(|| Error::Input(format!("the sidecar of {name} is damaged")))
}
