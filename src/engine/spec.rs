//! How to run an engine. A local one and `ssh host stockfish` differ only in their argv.

use std::{path::PathBuf, time::Duration};

use crate::error::{Result, refuse};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct EngineSpec {
    /// It fills the local slots, or is the first host's if there are none.
    pub command: Command,
    pub runs_locally: bool,
    /// Other machines with the same engine.
    pub hosts: Vec<Host>,
    /// UCI options, set in this order.
    pub options: Vec<(String, String)>,
    pub default_depth: Option<u8>,
    /// Multiplies the engine's centipawns.
    pub score_scale: f64,
    pub deadlines: Deadlines,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Host {
    pub command: Command,
    pub slots: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Command {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub directory: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Deadlines {
    /// From starting the process to `uciok`.
    pub start: Duration,
    /// From `isready` to `readyok`.
    pub ready: Duration,
    /// The least that a search may go without progress before it counts as hung.
    pub stall: Duration,
    /// One whole search.
    pub search: Duration,
}

impl Default for Deadlines {
    fn default() -> Self {
        let seconds = Duration::from_secs;
        Self { start: seconds(10), ready: seconds(10), stall: seconds(15), search: seconds(3600) }
    }
}

impl EngineSpec {
    pub(crate) fn new(command: Command) -> Self {
        Self {
            command,
            runs_locally: true,
            hosts: Vec::new(),
            options: Vec::new(),
            default_depth: None,
            score_scale: 1.0,
            deadlines: Deadlines::default(),
        }
    }

    /// Adds an option, in place of any of that name.
    pub(crate) fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        check_option(name, value)?;
        self.options.retain(|(other, _)| !other.eq_ignore_ascii_case(name.trim()));
        self.options.push((name.trim().to_owned(), value.trim().to_owned()));
        Ok(())
    }

    /// Threads race each other, and a weakened engine plays at random.
    pub(crate) fn is_repeatable(&self) -> bool {
        !self.options.iter().any(|(name, value)| match name.to_lowercase().as_str() {
            "threads" | "number of threads" => value != "1",
            "uci_limitstrength" | "ownbook" => value.eq_ignore_ascii_case("true"),
            "skill level" => value != "20",
            _ => false,
        })
    }
}

/// A line break would start a UCI command of its own.
pub(super) fn check_option(name: &str, value: &str) -> Result<()> {
    if name.trim().is_empty() {
        refuse!("a UCI option needs a name");
    }
    if name.contains(char::is_control) || value.contains(char::is_control) {
        refuse!("the UCI option {name:?} holds a line break or another control character");
    }
    Ok(())
}

impl std::fmt::Display for Command {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}", self.program.display())?;
        self.arguments.iter().try_for_each(|argument| write!(formatter, " {argument}"))
    }
}
