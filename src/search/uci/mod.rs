//! The built-in engine behind UCI.

pub(crate) mod command;
pub(crate) mod protocol;
mod worker;

use std::{
    io::BufRead,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc::{self, Sender},
    },
    thread,
};

use self::{
    protocol::{Engine, Search, WriteLine},
    worker::Job,
};
use super::table::{DEFAULT_MEGABYTES, MOST_MEGABYTES};
use crate::error::{Error, Result, refuse};

const STACK_BYTES: usize = 16 << 20;

pub(crate) fn serve(input: impl BufRead, say: WriteLine) -> Result<()> {
    let (jobs, queue) = mpsc::channel();
    let searches = &AtomicUsize::new(0);
    thread::scope(|scope| {
        (thread::Builder::new().stack_size(STACK_BYTES))
            .spawn_scoped(scope, move || worker::work(queue, searches, say))
            .map_err(|cause| Error::Io(format!("cannot start the search: {cause}")))?;
        let mut engine = Builtin {
            say,
            jobs,
            searches,
            stop: Arc::default(),
        };
        protocol::listen(input, say, &mut engine);
        Ok(())
    })
}

struct Builtin<'a> {
    say: WriteLine<'a>,
    jobs: Sender<Job>,
    /// How many are running or waiting to.
    searches: &'a AtomicUsize,
    /// Shared by every search since the last `stop`.
    stop: Arc<AtomicBool>,
}

impl Builtin<'_> {
    fn post(&self, job: Job) {
        // The worker outlives this sender, unless it has panicked, which ends the program anyway.
        let _ = self.jobs.send(job);
    }
}

impl Engine for Builtin<'_> {
    fn title(&self) -> String {
        String::new()
    }

    fn options(&self) -> Vec<String> {
        vec![
            format!("Hash type spin default {DEFAULT_MEGABYTES} min 1 max {MOST_MEGABYTES}"),
            "Threads type spin default 1 min 1 max 1".to_owned(),
            "Clear Hash type button".to_owned(),
        ]
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        match (name, value) {
            ("hash", _) => {
                let megabytes = command::number("Hash", value, 1..=MOST_MEGABYTES)?;
                self.post(Job::Resize { megabytes });
            }
            ("threads", "1") => {}
            ("threads", _) => refuse!("Threads must be 1"),
            ("clear hash", _) => self.post(Job::Forget),
            _ => return Err(command::unknown_option(name)),
        }
        Ok(())
    }

    fn confirm_ready(&mut self) {
        if self.searches.load(Ordering::SeqCst) > 0 {
            (self.say)("readyok");
        } else {
            self.post(Job::Say("readyok"));
        }
    }

    fn new_game(&mut self) {
        self.post(Job::Forget);
    }

    fn go(&mut self, search: Option<Search>) {
        let Some(mut search) = search else {
            return self.post(Job::Say("bestmove 0000"));
        };
        search.go.limits.stop = Arc::clone(&self.stop);
        self.searches.fetch_add(1, Ordering::SeqCst);
        self.post(Job::Search(Box::new(search)));
    }

    fn stop(&mut self) {
        std::mem::take(&mut self.stop).store(true, Ordering::Relaxed);
    }
}
