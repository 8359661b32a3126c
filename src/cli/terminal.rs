//! Stdout, and progress on stderr.

use std::{
    io::{self, ErrorKind, Write},
    sync::{Arc, LazyLock},
    time::Duration,
};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use super::exit::{Outcome, Stop};
use crate::{analysis::Errand, error::Error, report::board::Look};

/// It draws only on a terminal.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Writes a report, without its colours unless stdout is a terminal that wants them.
pub(super) fn print(text: &str) -> Outcome {
    write_whole(anstream::stdout().lock(), text.as_bytes())
}

/// Writes bytes exactly as they are.
pub(super) fn print_plain(bytes: &[u8]) -> Outcome {
    write_whole(io::stdout().lock(), bytes)
}

fn write_whole(mut stream: impl Write, bytes: &[u8]) -> Outcome {
    BARS.suspend(|| stream.write_all(bytes).and_then(|()| stream.flush())).map_err(|cause| {
        match cause.kind() {
            ErrorKind::BrokenPipe => Stop::OutputClosed,
            _ => Error::Io(format!("cannot write the output: {cause}")).into(),
        }
    })
}

pub(super) fn look() -> Look {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
        .iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    Look {
        colour: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
        unicode: locale.map_or(cfg!(windows), |locale| locale.to_lowercase().contains("utf")),
    }
}

/// A bar over `total` things, or a spinner when their number is unknown. It clears itself when dropped.
pub(super) fn progress(total: Option<u64>, things: &str) -> ProgressBar {
    if !super::logging::shows_progress() || BARS.is_hidden() {
        return ProgressBar::hidden();
    }
    let (bar, template) = match total {
        Some(total) => (
            ProgressBar::new(total),
            format!("{{bar:30}} {{pos}}/{{len}} {things}, {{eta}} left {{msg}}"),
        ),
        None => (
            ProgressBar::no_length(),
            format!("{{spinner}} {{human_pos}} {things}, {{elapsed}} {{msg}}"),
        ),
    };
    let style =
        ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = BARS.add(bar.with_style(style).with_finish(ProgressFinish::AndClear));
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

/// An errand that moves a bar on with each move that it scores.
pub(super) fn errand_with(bar: &ProgressBar) -> Errand {
    let bar = bar.clone();
    Errand { on_move_scored: Some(Arc::new(move || bar.inc(1))), ..Errand::default() }
}

/// Stderr, with any progress bar kept below what is written.
pub(super) struct AboveProgress;

impl Write for AboveProgress {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        BARS.suspend(|| io::stderr().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
