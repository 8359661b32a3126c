//! Warnings and logs, on stderr.

use std::fmt;

use clap::{ArgAction, Args};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::{
    filter::Targets,
    fmt::{FmtContext, FormatEvent, FormatFields, format::Writer},
    prelude::*,
    registry::LookupSpan,
};

use super::terminal;
use crate::note::Naming;

#[derive(Args)]
pub(super) struct Verbosity {
    /// Show no progress and no warnings
    #[arg(short, long, global = true, display_order = 900)]
    quiet: bool,
    /// Say more; -vv shows the UCI dialogue
    #[arg(short, long, global = true, action = ArgAction::Count, conflicts_with = "quiet", display_order = 901)]
    verbose: u8,
}

impl Verbosity {
    pub(super) fn start_logging(&self) {
        let level = match self.verbose {
            _ if self.quiet => Level::ERROR,
            0 => Level::WARN,
            1 => Level::INFO,
            _ => Level::TRACE,
        };
        terminal::show_progress(level == Level::WARN);
        let lines = tracing_subscriber::fmt::layer()
            .log_internal_errors(false)
            .event_format(PlainFormat)
            .with_writer(|| terminal::AboveProgress(std::io::stderr()));
        let _ = tracing_subscriber::registry()
            .with(lines)
            .with(Targets::new().with_target("line_sharpness", level))
            .try_init();
    }
}

/// A message as a command-line tool would word it, without times or module paths.
struct PlainFormat;

impl<S: Subscriber + for<'a> LookupSpan<'a>, N: for<'a> FormatFields<'a> + 'static>
    FormatEvent<S, N> for PlainFormat
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut writer: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        match *event.metadata().level() {
            Level::ERROR => writer.write_str("error: ")?,
            Level::WARN => writer.write_str("warning: ")?,
            _ => {}
        }
        let mut message = String::new();
        context.format_fields(Writer::new(&mut message), event)?;
        writeln!(writer, "{}", Naming::Flags.apply(&message))
    }
}
