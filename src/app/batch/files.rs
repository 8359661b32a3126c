//! A batch from files to a file or a screen, which can be resumed.

use std::path::{Path, PathBuf};

use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};

use super::{
    destination::Destination,
    inputs, paths,
    results::{OutputError, Results},
    sidecar::{Header, SidecarReader, SidecarWriter},
    task::{Batch, Ending, Sink},
};
use crate::{
    analysis::Analyser,
    app::{
        save,
        sources::{Purpose, Source, Sources},
        task::{Control, Progress, Task},
        workbench::Workbench,
    },
    error::{Result, refuse},
    report::batch::BatchFormat,
    study::batch::{PendingRecord, PlanOptions, Shard},
};

type Records = BoxStream<'static, Result<PendingRecord>>;

pub(crate) struct FileBatch<'a> {
    pub workbench: &'a Workbench,
    pub sources: Sources,
    pub options: PlanOptions,
    pub shard: Shard,
    pub is_dry_run: bool,
    pub destination: Destination,
    pub format: BatchFormat,
    /// Go on from the destination's sidecar, if it has one.
    pub resumes: bool,
}

impl Task for FileBatch<'_> {
    type Output = Result<Ending, OutputError>;

    async fn run(self, control: &Control) -> Self::Output {
        let is_shard = self.shard != Shard::WHOLE;
        let Some(started) = control.unless_stopped(self.start(control)).await else {
            return Ok(Ending::Stopped);
        };
        let (analyser, records, mut results) = started?;
        let batch = Batch {
            analyser,
            records,
            sink: &mut results,
        };
        match batch.run(control).await {
            Ok(Ending::Complete) => results.finish(is_shard).map(|()| Ending::Complete),
            Ok(Ending::Stopped) => results.break_off().map(|()| Ending::Stopped),
            Err(error) => {
                // The first fault is the one to report.
                let _ = results.break_off();
                Err(error)
            }
        }
    }
}

impl FileBatch<'_> {
    async fn start(
        self,
        control: &Control,
    ) -> Result<(Option<Analyser>, Records, Results), OutputError> {
        self.check()?;
        let output = self.destination.file().map(Path::to_owned);
        let purpose = match &output {
            None => Purpose::Reading,
            Some(output) if self.resumes && sidecar_of(output).is_some() => Purpose::Resuming,
            Some(_) => Purpose::Checkpoint,
        };
        let opening = self.sources.open_for(
            purpose,
            self.options.player.as_deref(),
            self.workbench,
            control,
        );
        let opened = opening.await?;
        let analyser = (!self.is_dry_run)
            .then(|| (self.workbench).analyser_noting(self.workbench.options(), &control.notes))
            .transpose()?;
        let mut sidecar = None;
        if let Some(output) = output {
            let mut header = Header::new(
                &self.sources,
                &opened,
                self.options.clone(),
                self.shard,
                self.format,
            );
            if let Some(analyser) = &analyser {
                header.describe_analysis(self.workbench, analyser).await?;
            }
            let earlier = earlier_sidecar(&output, &header, self.resumes).await?;
            sidecar = Some((output, header, earlier));
        }
        // The output is opened first: a sidecar without one would claim an earlier result as its own.
        let stream = self.destination.open(self.format)?;
        let mut results = Results::new(stream, self.format, self.is_dry_run, &control.notes);
        let mut records = inputs::plans(opened, self.options, self.shard, control);
        let Some((output, header, earlier)) = sidecar else {
            return Ok((analyser, records, results));
        };
        let mut sidecar = SidecarWriter::open(&output, earlier.as_ref())?;
        match earlier {
            Some(mut earlier) => {
                let unfinished = replay(&mut earlier, &mut records, &mut results, control).await?;
                sidecar.continue_after(&earlier)?;
                records = stream::iter(unfinished.map(Ok)).chain(records).boxed();
            }
            None => sidecar.begin(&header)?,
        }
        results.write_sidecar(sidecar);
        Ok((analyser, records, results))
    }

    fn check(&self) -> Result<()> {
        let options = self.workbench.options();
        let output = self.destination.file();
        let files = self.sources.list.iter().filter_map(|source| match source {
            Source::File(path) => Some(path.as_path()),
            _ => None,
        });
        for file in files.chain(output) {
            if (options.cache.as_ref())
                .is_some_and(|cache| cache == file || save::is_same_file(cache, file))
            {
                refuse!("{} cannot also be the --cache", file.display());
            }
        }
        // A dry run finds wrong settings too.
        options.settings(None).map(drop)
    }
}

fn sidecar_of(output: &Path) -> Option<PathBuf> {
    [
        paths::unfinished_sidecar(output),
        paths::complete_sidecar(output),
    ]
    .into_iter()
    .find(|path| path.exists())
}

/// The sidecar to go on from, if the run resumes and there is one.
async fn earlier_sidecar(
    output: &Path,
    header: &Header,
    resumes: bool,
) -> Result<Option<SidecarReader>> {
    let name = output.display();
    let unfinished = paths::unfinished_sidecar(output);
    if !resumes {
        if unfinished.exists() {
            tracing::warn!("starting {name} over; --resume would have gone on with it");
        }
        return Ok(None);
    }
    let Some(path) = sidecar_of(output) else {
        return Ok(None);
    };
    let Some(earlier) = Header::read(&path)? else {
        return Ok(None);
    };
    let other_shard =
        (earlier.shard != header.shard).then(|| format!("another shard ({})", earlier.shard));
    if let Some(difference) = earlier.difference(header).or(other_shard) {
        refuse!("cannot resume {name}: it was begun with {difference}");
    }
    if !earlier.has_method_of(header) {
        tracing::warn!(
            "{name} was begun by another release, so its records are analysed again, with the searches in the cache: one file never mixes two methods"
        );
        return Ok(None);
    }
    SidecarReader::open(path, earlier).await.map(Some)
}

/// Writes what the sidecar holds, for as long as it agrees with the input. Gives the first record
/// that it does not hold whole.
async fn replay(
    earlier: &mut SidecarReader,
    records: &mut Records,
    results: &mut Results,
    control: &Control,
) -> Result<Option<PendingRecord>, OutputError> {
    let mut positions = 0;
    let unfinished = 'records: loop {
        let Some(PendingRecord { plan, .. }) = records.next().await.transpose()? else {
            break None;
        };
        if !earlier.take_record_of(&plan)? {
            break Some(PendingRecord { plan, done: None });
        }
        results.record(&plan)?;
        for (index, planned) in earlier.analysed_in(&plan).iter().enumerate() {
            let Some(analysis) = earlier.take_analysis(planned)? else {
                break 'records Some(PendingRecord {
                    plan,
                    done: Some(index),
                });
            };
            results.position(&plan, index, &analysis)?;
            positions += 1;
            control.report(Progress::Done(1));
            tokio::task::consume_budget().await;
        }
    };
    if unfinished.is_some() && earlier.has_more()? {
        tracing::warn!(
            "{} lacks a record or is damaged, so all from there on is analysed again",
            earlier.path.display()
        );
    }
    tracing::info!("resuming after {positions} positions");
    Ok(unfinished)
}
