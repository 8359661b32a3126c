//! Stdout, and progress on stderr.

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
    sync::{
        LazyLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::exit::{Outcome, Stop};
use crate::{app::batch::OutputError, report::board::Look};

/// It draws only on a terminal.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

static SHOWS_PROGRESS: AtomicBool = AtomicBool::new(true);

pub(super) fn show_progress(is_shown: bool) {
    SHOWS_PROGRESS.store(is_shown, Ordering::Relaxed);
}

/// Whether one screen gets both, so that a report need not repeat the warnings.
pub(super) fn shows_warnings_and_output() -> bool {
    SHOWS_PROGRESS.load(Ordering::Relaxed)
        && io::stdout().is_terminal()
        && io::stderr().is_terminal()
}

/// Writes a report, without its colours unless stdout is a terminal that wants them.
pub(super) fn print(text: &str) -> Outcome {
    write_whole(anstream::stdout().lock(), text.as_bytes())
}

/// Shows text beside the progress, which `-q` silences too.
pub(super) fn print_aside(text: &str) {
    if SHOWS_PROGRESS.load(Ordering::Relaxed) {
        let _ = write_whole(anstream::stderr().lock(), text.as_bytes());
    }
}

/// Writes bytes exactly as they are.
pub(super) fn print_plain(bytes: &[u8]) -> Outcome {
    write_whole(io::stdout().lock(), bytes)
}

fn write_whole(mut stream: impl Write, bytes: &[u8]) -> Outcome {
    let written = BARS.suspend(|| stream.write_all(bytes).and_then(|()| stream.flush()));
    written.map_err(|cause| write_failure("the output".as_ref(), cause))
}

pub(super) fn write_failure(what: &Path, cause: io::Error) -> Stop {
    OutputError::writing(what, cause).into()
}

pub(super) fn look() -> Look {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
        .iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    Look {
        colour: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
        unicode: locale.map_or(cfg!(windows), |locale| {
            locale.to_lowercase().contains("utf")
        }),
        // Windows Terminal sets this, in WSL too.
        ignores_text_style: cfg!(windows) || std::env::var_os("WT_SESSION").is_some(),
    }
}

/// A bar over `total` things, or a spinner when their number is unknown. It clears itself when dropped.
pub(super) fn progress(total: Option<u64>, things: &str) -> ProgressBar {
    if !SHOWS_PROGRESS.load(Ordering::Relaxed) || BARS.is_hidden() {
        return ProgressBar::hidden();
    }
    let spinner = style(&format!(
        "{{spinner}} {{human_pos}} {things}, {{elapsed}} {{msg}}{{prefix}}"
    ));
    let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden());
    let bar = BARS.add(
        bar.with_style(spinner)
            .with_finish(ProgressFinish::AndClear),
    );
    total
        .into_iter()
        .for_each(|total| set_total(&bar, total, things));
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

/// Shows a line of text below a bar.
pub(super) fn set_caption(bar: &ProgressBar, text: &str) {
    bar.set_prefix(format!("\n{text}"));
}

/// Turns a spinner into a bar with the time left.
pub(super) fn set_total(bar: &ProgressBar, total: u64, things: &str) {
    bar.set_length(total);
    bar.set_style(style(&format!(
        "{{bar:30}} {{human_pos}}/{{human_len}} {things}, {{eta}} left {{msg}}{{prefix}}"
    )));
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

/// A stream, with any progress bar kept below what is written to it.
pub(super) struct AboveProgress<Stream>(pub Stream);

impl<Stream: Write> Write for AboveProgress<Stream> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        BARS.suspend(|| self.0.write_all(bytes).and_then(|()| self.0.flush()))
            .map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
