//! The two modes, and their UCI options.

use std::{num::NonZeroUsize, ops::RangeInclusive};

use crate::{
    app::{Options, Workbench},
    error::{Result, refuse},
    human::scale::{RATINGS, Rating},
    search::uci::command::{flag, number, unknown_option},
    study::forecast::FORECAST,
    text::printable,
};

const LINES: RangeInclusive<usize> = 1..=256;
const THREADS: RangeInclusive<usize> = 1..=512;
const SEEDS: RangeInclusive<u32> = 0..=i32::MAX as u32;
/// UCI's word for a string of nothing.
const EMPTY: &str = "<empty>";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Analyse,
    Human,
}

impl Mode {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Analyse => "analyse",
            Self::Human => "human",
        }
    }
}

#[derive(Clone)]
pub(super) struct Settings {
    pub mode: Mode,
    /// Those of the command line, as the GUI has changed them.
    options: Options,
    /// The rating that the GUI is told is the default.
    usual: Rating,
    pub lines: usize,
    pub is_hardest_first: bool,
    pub plies_ahead: usize,
    pub player: Option<String>,
    /// 0 draws one.
    pub seed: u32,
}

impl Settings {
    pub(super) fn new(mode: Mode, mut options: Options, player: Option<String>) -> Result<Self> {
        options.settings(None)?;
        // A game's positions do not come again, and the cache would cost time on the clock.
        options.no_cache |= mode == Mode::Human;
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        options.jobs.get_or_insert(cores.min(*THREADS.end()));
        let with_defaults = Workbench::new(options.clone()).with_defaults(&options)?;
        Ok(Self {
            mode,
            options,
            usual: with_defaults.given_rating().unwrap_or_default(),
            lines: 1,
            is_hardest_first: false,
            plies_ahead: FORECAST.usual_plies,
            player,
            seed: 0,
        })
    }

    /// A player of the library keeps their own rating, unless another was chosen.
    pub(super) fn options(&self) -> Options {
        let stand_in = self.player.is_none().then_some(self.usual);
        let rating = self.options.given_rating().or(stand_in);
        self.options.clone().with_rating(rating)
    }

    pub(super) fn declarations(&self) -> Vec<String> {
        fn spin<N: std::fmt::Display>(name: &str, default: N, range: RangeInclusive<N>) -> String {
            let (min, max) = range.into_inner();
            format!("{name} type spin default {default} min {min} max {max}")
        }
        let string = |name, default: &Option<String>| {
            format!(
                "{name} type string default {}",
                printable(default.as_deref().unwrap_or(EMPTY))
            )
        };
        let mut all = match self.mode {
            Mode::Analyse => vec![
                spin("MultiPV", self.lines, LINES),
                spin("Rating", self.usual.rating, RATINGS),
                "Hardest First type check default false".to_owned(),
                spin("Forecast Plies", self.plies_ahead, 0..=FORECAST.most_plies),
            ],
            Mode::Human => vec![
                // Some GUIs offer a rating only beside this. The person is always limited.
                "UCI_LimitStrength type check default true".to_owned(),
                spin("UCI_Elo", self.usual.rating, RATINGS),
                string("Player", &self.player),
                spin("Seed", self.seed, SEEDS),
            ],
        };
        all.push(string("Engine", &self.options.engine));
        all.push(spin("Threads", self.options.jobs.unwrap_or(1), THREADS));
        all
    }

    /// The name is in lower case.
    pub(super) fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let text = Some(value.to_owned()).filter(|text| !text.is_empty() && text != EMPTY);
        match (self.mode, name) {
            (_, "rating" | "uci_elo") => {
                let rating = Rating {
                    rating: number("The rating", value, RATINGS)?,
                    ..self.usual
                };
                // Many GUIs send every option, changed or not.
                let chosen = Some(rating).filter(|&rating| rating != self.usual);
                self.options = self.options.clone().with_rating(chosen);
            }
            (_, "engine") => self.options.engine = text,
            (_, "threads") => self.options.jobs = Some(number("Threads", value, THREADS)?),
            (Mode::Analyse, "multipv") => self.lines = number("MultiPV", value, LINES)?,
            (Mode::Analyse, "hardest first") => {
                self.is_hardest_first = flag("Hardest First", value)?
            }
            (Mode::Analyse, "forecast plies") => {
                self.plies_ahead = number("Forecast Plies", value, 0..=FORECAST.most_plies)?;
            }
            (Mode::Human, "player") => self.player = text,
            (Mode::Human, "seed") => self.seed = number("Seed", value, SEEDS)?,
            (Mode::Human, "multipv") if value != "1" => refuse!("a person has only one line"),
            // GUIs send these unasked.
            (
                _,
                "uci_limitstrength" | "uci_analysemode" | "uci_opponent" | "ponder" | "hash"
                | "multipv",
            ) => {}
            _ => return Err(unknown_option(name)),
        }
        Ok(())
    }
}
