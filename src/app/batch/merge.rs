//! Joins the parts of a sharded batch into what one run would have written.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    destination::Destination,
    paths,
    results::{OutputError, Results},
    sidecar::{Header, Next, SidecarReader, damaged, ends_complete},
    task::Sink,
};
use crate::{
    error::{Error, Result, refuse},
    note::Notes,
    report::batch::BatchFormat,
};

/// The format defaults to that of the parts.
pub(crate) async fn merge(
    parts: &[PathBuf],
    destination: Destination,
    format: Option<BatchFormat>,
    notes: &Notes,
) -> Result<(), OutputError> {
    let sidecars = checked_parts(parts)?;
    let header = sidecars[0].1.clone();
    let mut parts = Vec::new();
    for (path, header) in sidecars {
        parts.push(SidecarReader::open(path, header).await?);
    }
    let format = format.unwrap_or(header.format);
    let mut results = Results::new(
        destination.open(format)?,
        format,
        header.is_dry_run(),
        notes,
    );
    match interleave(&mut parts, &header, &mut results).await {
        Ok(()) => results.finish(false),
        Err(error) => {
            results.discard();
            Err(error)
        }
    }
}

/// Writes the records of all parts in the order of the input.
async fn interleave(
    parts: &mut [SidecarReader],
    header: &Header,
    results: &mut Results,
) -> Result<(), OutputError> {
    // The sequence number of each part's next record, with the part's index.
    let mut waiting = BTreeSet::new();
    for (index, part) in parts.iter_mut().enumerate() {
        waiting.extend(next_sequence(part)?.map(|sequence| (sequence, index)));
    }
    for expected in 0.. {
        let Some((sequence, index)) = waiting.pop_first() else {
            break;
        };
        if sequence != expected {
            let number = expected.min(sequence) + 1;
            let message = format!(
                "the parts do not fit together: record {number} of the batch is missing or doubled"
            );
            return Err(Error::Input(message).into());
        }
        let part = &mut parts[index];
        copy_record(part, header, results).await?;
        waiting.extend(next_sequence(part)?.map(|sequence| (sequence, index)));
    }
    Ok(())
}

async fn copy_record(
    part: &mut SidecarReader,
    header: &Header,
    results: &mut Results,
) -> Result<(), OutputError> {
    let plans = part.take_record(header)?;
    for plan in plans.ok_or_else(|| damaged(&part.path))? {
        let plan = Arc::new(plan);
        results.record(&plan)?;
        for (index, planned) in part.analysed_in(&plan).iter().enumerate() {
            let analysis = part.take_analysis(planned)?;
            results.position(&plan, index, &analysis.ok_or_else(|| damaged(&part.path))?)?;
            // Lets Ctrl-C through.
            tokio::task::consume_budget().await;
        }
        tokio::task::consume_budget().await;
    }
    Ok(())
}

fn next_sequence(part: &mut SidecarReader) -> Result<Option<u64>> {
    match part.peek()? {
        Next::Record(sequence) => Ok(Some(sequence)),
        Next::End => Ok(None),
        Next::Damage => Err(damaged(&part.path)),
    }
}

/// One complete sidecar for each shard, in their order, all from the same batch.
fn checked_parts(given: &[PathBuf]) -> Result<Vec<(PathBuf, Header)>> {
    // A pattern such as part* also finds the sidecars.
    let sidecars: BTreeSet<PathBuf> = given
        .iter()
        .flat_map(|part| {
            [
                paths::complete_sidecar(part),
                paths::unfinished_sidecar(part),
                paths::lock(part),
            ]
        })
        .collect();
    let mut parts: BTreeMap<u32, (&Path, Header)> = BTreeMap::new();
    for path in given.iter().filter(|&path| !sidecars.contains(path)) {
        let part = header_of(path)?;
        let name = path.display();
        if let Some((first_path, first)) = parts.values().next()
            && let Some(difference) = misfit(&part, first)
        {
            refuse!(
                "{name} does not go with {}: it was made with {difference}",
                first_path.display()
            );
        }
        let shard = part.shard;
        if let Some((twin, _)) = parts.insert(shard.index, (path, part)) {
            refuse!("shard {shard} is doubled: {} and {name}", twin.display());
        }
    }
    let count = parts
        .values()
        .next()
        .map_or(1, |(_, part)| part.shard.count);
    let missing: Vec<String> = (1..=count)
        .filter(|index| !parts.contains_key(index))
        .map(|index| format!("{index}/{count}"))
        .collect();
    if !missing.is_empty() {
        refuse!("missing shards: {}", missing.join(", "));
    }
    let with_sidecar = |(part, header)| (paths::complete_sidecar(part), header);
    Ok(parts.into_values().map(with_sidecar).collect())
}

fn misfit(part: &Header, first: &Header) -> Option<String> {
    let count = part.shard.count;
    let other_count =
        (count != first.shard.count).then(|| format!("another number of shards ({count})"));
    let other_method = (!part.has_method_of(first))
        .then(|| "another release. Run the older parts again with --resume".to_owned());
    part.difference(first).or(other_count).or(other_method)
}

/// Refuses a part that is not finished.
fn header_of(part: &Path) -> Result<Header> {
    let name = part.display();
    let complete = paths::complete_sidecar(part);
    if !part.exists() {
        refuse!("the part {name} is missing");
    }
    if paths::unfinished_sidecar(part).exists() {
        refuse!("the part {name} is unfinished: run its batch again with --resume");
    }
    if !complete.exists() {
        refuse!(
            "the part {name} has no sidecar: {} is missing",
            complete.display()
        );
    }
    match Header::read(&complete)? {
        Some(header) if ends_complete(&complete)? => Ok(header),
        _ => Err(damaged(&complete)),
    }
}
