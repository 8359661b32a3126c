//! An engine's process and pipes: lines in, lines out, and an end that leaves nothing behind.

use std::{
    collections::VecDeque,
    io,
    process::Stdio,
    sync::{Arc, Mutex},
    time::Duration,
};

use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncWriteExt, BufReader},
    process::{Child, ChildStdin, ChildStdout},
    task::JoinHandle,
    time::timeout,
};

use super::spec::Command;
use crate::text::{excerpt, printable};

/// The rest of a longer line is dropped.
const MAX_LINE_BYTES: usize = 16 * 1024;
const LAST_WORDS_KEPT: usize = 5;
/// How long a process gets to end by itself, and then to be reaped.
const GRACE: Duration = Duration::from_millis(250);

pub(super) struct Process {
    child: Child,
    /// Its id, which `child` forgets once it is reaped.
    id: Option<u32>,
    input: ChildStdin,
    output: Lines<ChildStdout>,
    last_output: LastWords,
    last_errors: Arc<Mutex<LastWords>>,
    error_reader: JoinHandle<()>,
}

impl Process {
    pub(super) fn spawn(command: &Command) -> io::Result<Self> {
        let mut builder = tokio::process::Command::new(&command.program);
        builder.args(&command.arguments).kill_on_drop(true);
        builder.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(directory) = &command.directory {
            builder.current_dir(directory);
        }
        platform::isolate(&mut builder);
        let mut child = builder.spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(input), Some(output), Some(errors)) = pipes else {
            return Err(io::Error::other("no pipes"));
        };
        let (id, last_errors) = (child.id(), Arc::<Mutex<LastWords>>::default());
        let kept = Arc::clone(&last_errors);
        // An engine blocks when nobody reads its stderr.
        let error_reader = tokio::spawn(async move {
            let mut errors = Lines::new(errors);
            while let Some(line) = errors.next().await {
                tracing::trace!(engine = id, "!! {}", printable(&line));
                kept.lock().expect("no panic holds this lock").push(&line);
            }
        });
        Ok(Self {
            child,
            id,
            input,
            output: Lines::new(output),
            last_output: LastWords::default(),
            last_errors,
            error_reader,
        })
    }

    pub(super) async fn send(&mut self, commands: &[impl AsRef<str>]) -> io::Result<()> {
        let mut text = String::new();
        for command in commands {
            tracing::trace!(engine = self.id, ">> {}", command.as_ref());
            text = text + command.as_ref() + "\n";
        }
        self.input.write_all(text.as_bytes()).await
    }

    /// The next line, or `None` once the output is closed. Safe to cancel.
    pub(super) async fn next_line(&mut self) -> Option<String> {
        let line = self.output.next().await?;
        tracing::trace!(engine = self.id, "<< {}", printable(&line));
        self.last_output.push(&line);
        Some(line)
    }

    /// Ends a process that failed, and tells how it ended and what it said last.
    pub(super) async fn last_words(mut self) -> String {
        let mut report = match timeout(GRACE, self.child.wait()).await {
            Ok(Ok(status)) => format!("It ended with {status}. "),
            _ => String::new(),
        };
        platform::kill_group(self.id);
        let _ = timeout(GRACE, &mut self.error_reader).await;
        let errors = self.last_errors.lock().expect("no panic holds this lock");
        let words: Vec<String> = self
            .last_output
            .0
            .iter()
            .chain(&errors.0)
            .map(|line| format!("\n  {}", excerpt(line)))
            .collect();
        report += if words.is_empty() { "It said nothing" } else { "Its last words:" };
        report + &words.concat()
    }

    /// Asks the engine to quit and waits a moment. How it then ends is of no interest.
    pub(super) async fn quit(mut self) {
        let _ = timeout(GRACE, async {
            let _ = self.send(&["quit"]).await;
            self.child.wait().await
        })
        .await;
    }
}

impl Drop for Process {
    /// Kills and reaps here, without the runtime, which may be shutting down.
    fn drop(&mut self) {
        self.error_reader.abort();
        platform::kill_group(self.id);
        let _ = self.child.start_kill();
        let started = std::time::Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && started.elapsed() < GRACE {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

#[derive(Default)]
struct LastWords(VecDeque<String>);

impl LastWords {
    fn push(&mut self, line: &str) {
        if !line.is_empty() {
            let oldest = (self.0.len() == LAST_WORDS_KEPT).then(|| self.0.pop_front());
            let mut kept = oldest.flatten().unwrap_or_default();
            line.clone_into(&mut kept);
            self.0.push_back(kept);
        }
    }
}

/// Lines of bounded length, decoded lossily. An endless line comes as endless empty ones, so
/// that it counts as the flood it is.
struct Lines<R> {
    reader: BufReader<R>,
    partial: Vec<u8>,
}

impl<R: AsyncRead + Unpin> Lines<R> {
    fn new(pipe: R) -> Self {
        Self { reader: BufReader::new(pipe), partial: Vec::new() }
    }

    async fn next(&mut self) -> Option<String> {
        loop {
            let available = self.reader.fill_buf().await.unwrap_or_default();
            let end = available.iter().position(|&byte| byte == b'\n');
            let (closed, length) = (available.is_empty(), end.unwrap_or(available.len()));
            let room = MAX_LINE_BYTES - self.partial.len();
            self.partial.extend_from_slice(&available[..length.min(room)]);
            self.reader.consume(length + usize::from(end.is_some()));
            if closed && self.partial.is_empty() {
                return None;
            } else if closed || end.is_some() {
                let line = String::from_utf8_lossy(self.partial.trim_ascii()).into_owned();
                self.partial.clear();
                return Some(line);
            } else if room == 0 {
                return Some(String::new());
            }
        }
    }
}

#[cfg(unix)]
mod platform {
    use rustix::process::{Pid, Signal};

    /// Its own process group keeps Ctrl-C away from the engine, and lets a wrapper script be
    /// ended together with its children.
    pub(super) fn isolate(builder: &mut tokio::process::Command) {
        builder.process_group(0);
        // Some engines outlive their closed input, so even our own SIGKILL must reach them.
        #[cfg(target_os = "linux")]
        #[allow(unsafe_code)]
        // SAFETY: the closure makes one system call and does not allocate.
        unsafe {
            builder.pre_exec(|| {
                Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?)
            });
        }
    }

    pub(super) fn kill_group(leader: Option<u32>) {
        if let Some(group) = leader.and_then(|id| Pid::from_raw(id.try_into().ok()?)) {
            let _ = rustix::process::kill_process_group(group, Signal::KILL);
        }
    }
}

#[cfg(windows)]
mod platform {
    use std::os::windows::process::CommandExt;

    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;

    pub(super) fn isolate(builder: &mut tokio::process::Command) {
        builder.creation_flags(CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP);
    }

    /// `child` keeps the process's handle open, so its id cannot have been given to another.
    pub(super) fn kill_group(leader: Option<u32>) {
        if let Some(id) = leader {
            let mut taskkill = std::process::Command::new("taskkill");
            let _ = taskkill
                .args(["/T", "/F", "/PID", &id.to_string()])
                .creation_flags(CREATE_NO_WINDOW)
                .output();
        }
    }
}
