//! A batch from files to a file or a screen, which can be resumed.

use std::path::{Path, PathBuf};

use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};

use super::{
    destination::Destination,
    header::Header,
    inputs,
    journal::Journal,
    paths,
    results::{OutputError, Results},
    sidecar::Sidecar,
    task::{Batch, Ending},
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
    report::batch::Format,
    study::batch::{Remainder, Selection, Shard},
};

type Records = BoxStream<'static, Result<Remainder>>;

pub(crate) struct FileBatch<'a> {
    pub workbench: &'a Workbench,
    pub sources: Sources,
    pub selection: Selection,
    pub shard: Shard,
    pub is_dry_run: bool,
    pub destination: Destination,
    pub format: Format,
    /// Go on from the destination's sidecar, if it has one.
    pub resumes: bool,
}

impl Task for FileBatch<'_> {
    /// How many records had a fault, or `None` if it was stopped.
    type Output = Result<Option<u64>, OutputError>;

    async fn run(self, control: &Control) -> Self::Output {
        let is_whole = self.shard == Shard::WHOLE;
        let Some(started) = control.unless_stopped(self.start(control)).await else {
            return Ok(None);
        };
        let (analyser, records, mut results) = started?;
        let batch = Batch {
            analyser,
            records,
            sink: &mut results,
        };
        match batch.run(control).await {
            Ok(Ending::Complete) => results.finish(is_whole).map(Some),
            Ok(Ending::Stopped) => results.break_off().map(|()| None),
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
        let opening = self.sources.open_for(purpose, self.workbench, control);
        let opened = opening.await?;
        let analyser = (!self.is_dry_run)
            .then(|| self.workbench.analyser())
            .transpose()?;
        let Some(output) = output else {
            let results = Results::new(
                self.destination.open(self.format)?,
                self.format,
                self.is_dry_run,
            );
            return Ok((
                analyser,
                inputs::plans(opened, self.selection, self.shard, control),
                results,
            ));
        };

        let mut header = Header::new(
            &self.sources,
            &opened,
            self.selection.clone(),
            self.shard,
            self.format,
        );
        if let Some(analyser) = &analyser {
            header.describe_analysis(self.workbench, analyser).await?;
        }
        let earlier = earlier_sidecar(&output, &header, self.resumes)?;
        // The output is opened first: a sidecar without one would claim an earlier result as its own.
        let mut results = Results::new(
            self.destination.open(self.format)?,
            self.format,
            self.is_dry_run,
        );
        let mut journal = Journal::open(&output, earlier.as_ref())?;
        let mut records = inputs::plans(opened, self.selection, self.shard, control);
        match earlier {
            Some(mut earlier) => {
                let unfinished = replay(&mut earlier, &mut records, &mut results, control).await?;
                journal.continue_after(&earlier)?;
                records = stream::iter(unfinished.map(Ok)).chain(records).boxed();
            }
            None => journal.begin(&header)?,
        }
        results.keep_journal(journal);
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
fn earlier_sidecar(output: &Path, header: &Header, resumes: bool) -> Result<Option<Sidecar>> {
    let name = output.display();
    let unfinished = paths::unfinished_sidecar(output);
    if !resumes {
        if unfinished.exists() {
            tracing::warn!("starting {name} over; --resume would have gone on with it");
        }
        return Ok(None);
    }
    let path = sidecar_of(output);
    let Some(earlier) = path.map(Sidecar::open).transpose()?.flatten() else {
        return Ok(None);
    };
    let other_shard = (earlier.header.shard != header.shard)
        .then(|| format!("another shard ({})", earlier.header.shard));
    if let Some(difference) = earlier.header.difference(header).or(other_shard) {
        refuse!("cannot resume {name}: it was begun with {difference}");
    }
    if !earlier.header.has_method_of(header) {
        tracing::warn!(
            "{name} was begun by another release, so its records are analysed again, with the searches in the cache: one file never mixes two methods"
        );
        return Ok(None);
    }
    Ok(Some(earlier))
}

/// Writes what the sidecar holds, as long as that is what the input has next. Gives the record at which it ends.
async fn replay(
    earlier: &mut Sidecar,
    records: &mut Records,
    results: &mut Results,
    control: &Control,
) -> Result<Option<Remainder>, OutputError> {
    let mut positions = 0;
    let unfinished = 'records: loop {
        let Some(Remainder { plan, .. }) = records.next().await.transpose()? else {
            break None;
        };
        if !earlier.take_record_of(&plan)? {
            break Some(Remainder { plan, done: None });
        }
        results.write_record(&plan)?;
        for index in 0..earlier.reports_due(&plan) {
            let Some(report) = earlier.take_report(index)? else {
                break 'records Some(Remainder {
                    plan,
                    done: Some(index),
                });
            };
            results.write_position(&plan, index, &report)?;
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
