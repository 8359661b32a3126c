//! How to run an engine. A local one and `ssh host stockfish` differ only in their argv.

use std::{num::NonZeroUsize, path::PathBuf, time::Duration};

use super::evaluator::Limit;
use crate::error::{Result, refuse};

pub(crate) const TABLES_OPTION: &str = "SyzygyPath";

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct EngineSpec {
    /// It fills the local slots, or is the first host's if there are none.
    pub command: Command,
    pub runs_locally: bool,
    /// No more local engines than this run, however many cores there are.
    pub most_copies: Option<NonZeroUsize>,
    /// Other machines with the same engine.
    pub hosts: Vec<Host>,
    /// UCI options, set in this order.
    pub options: Vec<(String, String)>,
    pub tables: Option<EngineTables>,
    /// The limit when the user gives none.
    pub default_limit: Option<Limit>,
    /// Multiplies the engine's centipawns.
    pub score_scale: f64,
    pub deadlines: Deadlines,
    /// It was chosen only because there is no Stockfish.
    pub stands_in: bool,
    /// What the user should know about how the engine was chosen or set up.
    pub warnings: Vec<String>,
}

/// The endgame tables that an engine is given, if it takes any.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct EngineTables {
    /// The value of [`TABLES_OPTION`].
    pub path: String,
    /// Changes when a table is added or removed, and not when the tables are moved.
    pub signature: String,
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
    /// For lc0 to load its network.
    pub load: Duration,
    /// From `isready` to `readyok`.
    pub ready: Duration,
    /// The least that a search may go without progress before it counts as hung.
    pub stall: Duration,
    /// One whole search.
    pub search: Duration,
    /// An engine that has had nothing to do for so long is ended, until it is needed again.
    pub idle: Duration,
}

impl Default for Deadlines {
    fn default() -> Self {
        let seconds = Duration::from_secs;
        Self {
            start: seconds(10),
            load: seconds(300),
            ready: seconds(10),
            stall: seconds(15),
            search: seconds(3600),
            idle: seconds(60),
        }
    }
}

impl EngineSpec {
    pub(crate) fn new(command: Command) -> Self {
        Self {
            command,
            runs_locally: true,
            most_copies: None,
            hosts: Vec::new(),
            options: Vec::new(),
            tables: None,
            default_limit: None,
            score_scale: 1.0,
            deadlines: Deadlines::default(),
            stands_in: false,
            warnings: Vec::new(),
        }
    }

    /// Adds an option, in place of any of that name.
    pub(crate) fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        check_option(name, value)?;
        self.options
            .retain(|(other, _)| !other.eq_ignore_ascii_case(name.trim()));
        self.options
            .push((name.trim().to_owned(), value.trim().to_owned()));
        Ok(())
    }

    /// Removes an option, and gives its value.
    pub(crate) fn take_option(&mut self, name: &str) -> Option<String> {
        let is_named = |(other, _): &(String, String)| other.eq_ignore_ascii_case(name);
        let index = self.options.iter().position(is_named)?;
        Some(self.options.remove(index).1)
    }

    pub(crate) fn set_tables(&mut self, tables: EngineTables) -> Result<()> {
        check_option(TABLES_OPTION, &tables.path)?;
        self.tables = Some(tables);
        Ok(())
    }

    /// Threads race each other, and a weakened engine plays at random.
    pub(crate) fn is_repeatable(&self) -> bool {
        !self
            .options
            .iter()
            .any(|(name, value)| match name.to_lowercase().as_str() {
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
        self.arguments
            .iter()
            .try_for_each(|argument| write!(formatter, " {argument}"))
    }
}
