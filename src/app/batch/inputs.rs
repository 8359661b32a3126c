//! A batch's records, read and planned on a thread of their own.

use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use tokio::sync::mpsc;

use crate::{
    app::{
        sources::Opened,
        task::{Control, Progress},
    },
    error::Result,
    study::batch::{PendingRecord, Plan, PlanOptions, Planner, Shard},
};

const PLANS_AHEAD: usize = 8;

/// The shard's records. Whoever observes the task learns how many positions they have.
pub(super) fn plans(
    inputs: Opened,
    options: PlanOptions,
    shard: Shard,
    control: &Control,
) -> BoxStream<'static, Result<PendingRecord>> {
    if control.is_observed() && inputs.can_be_read_twice() {
        let inputs = inputs.with_own_notes();
        let planner = Planner::new(options.clone(), shard);
        let control = control.clone();
        std::thread::spawn(move || count_positions(&inputs, planner, &control));
    }
    let (sender, mut plans) = mpsc::channel(PLANS_AHEAD);
    std::thread::spawn(move || {
        let read = each_plan(&inputs, Planner::new(options, shard), |plan| {
            sender.blocking_send(Ok(plan.into())).is_ok()
        });
        // Temporary copies are deleted now, before the program can end.
        drop(inputs);
        if let Err(error) = read {
            let _ = sender.blocking_send(Err(error));
        }
    });
    stream::poll_fn(move |context| plans.poll_recv(context)).boxed()
}

fn count_positions(inputs: &Opened, planner: Planner, control: &Control) {
    let mut total = 0;
    let count = || {
        each_plan(inputs, planner, |plan| {
            total += plan.positions.len() as u64;
            true
        })
    };
    // The other reader gives the warnings.
    let silence = tracing::subscriber::NoSubscriber::new();
    if tracing::subscriber::with_default(silence, count).is_ok() {
        control.report(Progress::Total(total));
    }
}

/// Stops when `take` says false.
fn each_plan(
    inputs: &Opened,
    mut planner: Planner,
    mut take: impl FnMut(Plan) -> bool,
) -> Result<()> {
    inputs.each_record(|index, name, raw| planner.plan(index, name, raw).is_none_or(&mut take))
}
