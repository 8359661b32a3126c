//! Shows a task's progress on stderr.

use std::sync::Arc;

use indicatif::ProgressBar;

use super::terminal;
use crate::{
    app::task::{Control, Observer, Progress},
    engine::evaluator::Client,
    note::Naming,
};

/// A task's control, and the bar that counts its `things`.
pub(super) fn control(things: &'static str) -> (Control, ProgressBar) {
    let bar = terminal::progress(None, things);
    // A thread that counts the input may outlive the task, and must not keep the bar on the screen.
    let weak_bar = bar.downgrade();
    let show = move |progress| {
        let Some(bar) = weak_bar.upgrade() else {
            return;
        };
        match progress {
            Progress::Total(total) => terminal::set_total(&bar, total, things),
            Progress::Done(count) => bar.inc(count),
            Progress::Ply { ply, of } => bar.set_message(format!("(ply {ply} of {of})")),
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
