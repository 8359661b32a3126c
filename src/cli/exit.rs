//! How a command ends: signals, messages and exit codes.

use std::{io::Write, process::ExitCode};

use crate::{error::Error, report::style::paint};

/// Why a command ended early or badly.
#[derive(Debug)]
pub(super) enum Stop {
    Failed(Error),
    /// A batch finished, but refused this many records.
    Refused(u64),
    Interrupted,
    /// Whoever read the output has seen enough, as `head` does.
    OutputClosed,
}

pub(super) type Outcome<T = ()> = Result<T, Stop>;

impl Stop {
    pub(super) fn if_refused(records: u64) -> Outcome {
        if records == 0 { Ok(()) } else { Err(Self::Refused(records)) }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) fn code(outcome: Outcome) -> ExitCode {
    ExitCode::from(match outcome {
        Ok(()) | Err(Stop::OutputClosed) => 0,
        Err(Stop::Refused(records)) => {
            tracing::error!("records refused: {records}; the others are done");
            3
        }
        Err(Stop::Interrupted) => 130,
        Err(Stop::Failed(error)) => {
            let label = paint(anstyle::AnsiColor::Red.on_default().bold(), "error:");
            let _ = writeln!(anstream::stderr(), "{label} {error}");
            if matches!(error, Error::Input(_)) { 2 } else { 1 }
        }
    })
}

/// Runs a command that handles signals itself. Dropping the runtime afterwards ends every engine.
pub(super) fn block_on<T>(command: impl Future<Output = Outcome<T>>) -> Outcome<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| Error::Io(format!("cannot start: {cause}")))?;
    let outcome = runtime.block_on(command);
    // A thread that waits for input must not keep the program alive.
    runtime.shutdown_background();
    outcome
}

pub(super) fn until_interrupted<T>(command: impl Future<Output = Outcome<T>>) -> Outcome<T> {
    block_on(async {
        tokio::select! {
            biased;
            () = interruption() => Err(Stop::Interrupted),
            outcome = command => outcome,
        }
    })
}

/// Resolves at Ctrl-C or SIGTERM. The handlers are in place when it returns.
#[cfg(unix)]
pub(super) fn interruption() -> impl Future<Output = ()> + Send + use<> {
    use tokio::signal::unix::{SignalKind, signal};

    let handlers =
        signal(SignalKind::interrupt()).and_then(|one| Ok((one, signal(SignalKind::terminate())?)));
    async {
        match handlers {
            Ok((mut interrupt, mut terminate)) => tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            },
            Err(_) => std::future::pending().await,
        }
    }
}

/// Resolves at Ctrl-C.
#[cfg(not(unix))]
pub(super) async fn interruption() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending::<()>().await;
    }
}
