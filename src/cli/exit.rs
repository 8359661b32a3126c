//! How a command ends: signals, messages and exit codes.

use std::{io::Write, process::ExitCode};

use crate::{
    app::{batch::OutputError, task::Control},
    error::Error,
    note::Naming,
    report::style::paint,
};

const INTERRUPTED: u8 = 130;
/// How long a command gets to end by itself after a signal.
const STUCK: std::time::Duration = std::time::Duration::from_secs(3);

/// Why a command ended early or badly.
#[derive(Debug)]
pub(super) enum Stop {
    Failed(Error),
    /// A batch finished, but this many records had a fault.
    Refused(u64),
    Interrupted,
    /// Whoever read the output has seen enough, as `head` does.
    OutputClosed,
}

pub(super) type Outcome<T = ()> = Result<T, Stop>;

impl Stop {
    /// How a task ends that has written what it had, going by the stop and the faults in its input.
    pub(super) fn after(control: &Control) -> Outcome {
        if control.is_stopped() {
            Err(Self::Interrupted)
        } else {
            Self::if_refused(control.notes.faults())
        }
    }

    pub(super) fn if_refused(records: u64) -> Outcome {
        if records == 0 {
            Ok(())
        } else {
            Err(Self::Refused(records))
        }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<OutputError> for Stop {
    fn from(error: OutputError) -> Self {
        match error {
            OutputError::Failed(error) => Self::Failed(error),
            OutputError::Closed => Self::OutputClosed,
        }
    }
}

pub(super) fn code(outcome: Outcome) -> ExitCode {
    ExitCode::from(match outcome {
        Ok(()) | Err(Stop::OutputClosed) => 0,
        Err(Stop::Refused(records)) => {
            tracing::error!("records with a fault: {records}; all else is done");
            3
        }
        Err(Stop::Interrupted | Stop::Failed(Error::Stopped)) => INTERRUPTED,
        Err(Stop::Failed(error)) => {
            let label = paint(anstyle::AnsiColor::Red.on_default().bold(), "error:");
            let message = Naming::Flags.apply(&error.to_string());
            let _ = writeln!(anstream::stderr(), "{label} {message}");
            if matches!(error, Error::Input(_)) {
                2
            } else {
                1
            }
        }
    })
}

/// Runs a command that handles signals itself. Dropping the runtime afterwards ends every engine.
pub(super) fn block_on<T>(command: impl Future<Output = Outcome<T>>) -> Outcome<T> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let runtime = runtime.map_err(|cause| Error::Io(format!("cannot start: {cause}")))?;
    let outcome = runtime.block_on(command);
    // A thread that waits for input must not keep the program alive.
    runtime.shutdown_background();
    outcome
}

pub(super) fn until_interrupted<T>(command: impl Future<Output = Outcome<T>>) -> Outcome<T> {
    block_on(async {
        let interrupted = interruption();
        exit_if_stuck();
        tokio::select! {
            biased;
            () = interrupted => Err(Stop::Interrupted),
            outcome = command => outcome,
        }
    })
}

/// Has Ctrl-C or SIGTERM stop a task, which then ends with what it has.
pub(super) fn stop_at_signal(control: &Control) {
    let interrupted = interruption();
    let control = control.clone();
    tokio::spawn(async move {
        interrupted.await;
        control.stop();
    });
    exit_if_stuck();
}

/// A write to a full pipe blocks the command's runtime, which then hears no signal.
fn exit_if_stuck() {
    std::thread::spawn(|| {
        block_on::<()>(async {
            interruption().await;
            tokio::time::sleep(STUCK).await;
            std::process::exit(INTERRUPTED.into())
        })
    });
}

/// Runs work that never yields on a thread of its own, so that Ctrl-C is still heard.
pub(super) fn interruptibly(work: impl FnOnce() -> Outcome + Send + 'static) -> Outcome {
    until_interrupted(async {
        let ended = tokio::task::spawn_blocking(work).await;
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic.into_panic()))
    })
}

/// Makes a write beyond `ulimit -f` an error like a full disk's, where it would end the program
/// with no message. tokio's handler stays after its runtime has ended.
#[cfg(unix)]
pub(super) fn survive_file_size_limit() {
    use tokio::signal::unix::{SignalKind, signal};

    let too_large = SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw());
    let _ = block_on(async { Ok(signal(too_large).is_ok()) });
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
