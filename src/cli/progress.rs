//! Shows a task's progress on stderr.

use std::{
    sync::{Arc, Mutex},
    time::Instant,
};

use indicatif::{HumanDuration, ProgressBar};

use super::terminal;
use crate::{
    app::task::{Control, Observer, Progress},
    engine::evaluator::Client,
    note::Naming,
    report::news::SoFar,
};

/// A task's control, and the bar that counts its `things`.
pub(super) fn control(things: &'static str) -> (Control, ProgressBar) {
    let bar = terminal::progress(None, things);
    // A thread that counts the input may outlive the task, and must not keep the bar on the screen.
    let weak_bar = bar.downgrade();
    let memory = Mutex::new((SoFar::default(), Instant::now()));
    let show = move |progress| {
        let Some(bar) = weak_bar.upgrade() else {
            return;
        };
        let (so_far, pass_began) = &mut *memory.lock().expect("no panic holds this lock");
        match progress {
            Progress::News(news) => terminal::set_caption(&bar, &so_far.after(&news)),
            Progress::Total(total) => terminal::set_total(&bar, total, things),
            Progress::Done(count) => bar.inc(count),
            Progress::Ply { ply: ..=1, of } => {
                *pass_began = Instant::now();
                bar.set_message(format!("(ply 1 of {of})"));
            }
            Progress::Ply { ply, of } => {
                let left = pass_began
                    .elapsed()
                    .mul_f64((of + 1 - ply) as f64 / (ply - 1) as f64);
                bar.set_message(format!(
                    "(ply {ply} of {of}, {:#} left of this pass)",
                    HumanDuration(left)
                ));
            }
            Progress::Reached { done, of } => {
                if bar.length() != Some(of) {
                    terminal::set_total(&bar, of, things);
                }
                bar.set_position(done);
            }
            Progress::Note(_) => {}
            Progress::Downloading(None) => bar.set_message(""),
            Progress::Downloading(Some(games)) => {
                bar.set_message(format!("(downloading: {games} games)"));
            }
        }
    };
    let observer = (!bar.is_hidden()).then(|| Arc::new(show) as Observer);
    let control = Control::with_naming(Client::default(), Naming::Flags, observer);
    (control, bar)
}
