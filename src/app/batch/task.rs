//! Analyses planned records, and hands each position on as it is finished.

use std::{pin::pin, sync::Arc};

use futures_util::{StreamExt, stream::BoxStream};

use crate::{
    analysis::{Analyser, Analysis},
    app::task::{Control, Progress, Task},
    error::{Error, Result},
    study::batch::{self, PendingRecord, Plan, Step},
};

/// Where a batch's results go.
pub(crate) trait Sink {
    type Error: From<Error>;

    /// A record begins. Unless this is a dry run, each of its positions follows.
    fn record(&mut self, plan: &Arc<Plan>) -> Result<(), Self::Error>;

    fn position(
        &mut self,
        plan: &Plan,
        index: usize,
        analysis: &Analysis,
    ) -> Result<(), Self::Error>;
}

pub(crate) struct Batch<'a, S> {
    /// `None` in a dry run.
    pub analyser: Option<Analyser>,
    pub records: BoxStream<'static, Result<PendingRecord>>,
    pub sink: &'a mut S,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Complete,
    Stopped,
}

impl<S: Sink> Task for Batch<'_, S> {
    type Output = Result<Ending, S::Error>;

    async fn run(self, control: &Control) -> Self::Output {
        let Self {
            analyser,
            records,
            sink,
        } = self;
        let work = async {
            match &analyser {
                Some(analyser) => analyse(analyser, records, sink, control).await,
                None => list(records, sink, control).await,
            }
        };
        match control.unless_stopped(work).await {
            Some(ended) => ended.map(|()| Ending::Complete),
            None => Ok(Ending::Stopped),
        }
    }
}

async fn analyse<S: Sink>(
    analyser: &Analyser,
    records: BoxStream<'static, Result<PendingRecord>>,
    sink: &mut S,
    control: &Control,
) -> Result<(), S::Error> {
    let requester = control.requester();
    let mut steps = pin!(batch::analyse(analyser, records, &requester));
    while let Some(step) = steps.next().await {
        match step? {
            Step::Record(plan) => sink.record(&plan)?,
            Step::Position(plan, index, analysis) => {
                sink.position(&plan, index, &analysis)?;
                control.report(Progress::Done(1));
            }
        }
        // Positions from the cache never wait, and must not keep a stop or other requests waiting.
        tokio::task::yield_now().await;
    }
    Ok(())
}

async fn list<S: Sink>(
    mut records: BoxStream<'static, Result<PendingRecord>>,
    sink: &mut S,
    control: &Control,
) -> Result<(), S::Error> {
    while let Some(record) = records.next().await {
        let plan = record?.plan;
        sink.record(&plan)?;
        control.report(Progress::Done(plan.positions.len() as u64));
        tokio::task::consume_budget().await;
    }
    Ok(())
}
