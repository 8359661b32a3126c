//! The flags that say which games of a source are wanted, and how they are written.

use std::{num::NonZeroU32, path::PathBuf};

use clap::Args;

use crate::{
    app::sources::{Source, Sources},
    chess::{language::Language, time_control::Speed},
    error::Result,
    human::scale::RatingScale,
    input::{Assumptions, Day, clock::ClockUnit, filters::Filters},
    text::LegacyEncoding,
};

#[derive(Args)]
pub(super) struct NotationFlag {
    /// The piece letters' language: en, de, es, fr, nl, it or ru [default: told from the moves]
    #[arg(long = "notation", value_name = "LANGUAGE")]
    pub language: Option<Language>,
}

#[derive(Args)]
pub(super) struct SourceFlags {
    /// Only the player's latest N games; in a batch of anyone's games, those of each source
    #[arg(long, value_name = "N", help_heading = "Games", value_parser = count, allow_negative_numbers = true)]
    last: Option<NonZeroU32>,
    /// Only games from this day on, such as 2024-03-09, 2024-03 or 2024
    #[arg(long, value_name = "DATE", help_heading = "Games")]
    since: Option<Day>,
    #[command(flatten)]
    reading: ReadingFlags,
}

/// What holds for a source at any time.
#[derive(Args)]
pub(super) struct ReadingFlags {
    /// Only games at these speeds: bullet, blitz, rapid or classical, with commas between
    #[arg(long, help_heading = "Games", value_delimiter = ',')]
    pub speed: Vec<Speed>,
    /// Whether a game's bare clock, such as 90+30, starts with seconds or minutes [default: as people play it]
    #[arg(long, value_name = "UNIT", help_heading = "Games")]
    clock_unit: Option<ClockUnit>,
    /// The scale of the ratings in games that do not show it: lichess, chesscom or fide
    #[arg(long, value_name = "SCALE", help_heading = "Games")]
    rating_scale: Option<RatingScale>,
    /// What a file that is not UTF-8 is written in, such as windows-1251 [default: told from the words]
    #[arg(long, value_name = "NAME", help_heading = "Games")]
    encoding: Option<LegacyEncoding>,
}

impl ReadingFlags {
    pub(super) fn assumptions(&self, notation: &NotationFlag) -> Assumptions {
        Assumptions {
            language: notation.language,
            clock_unit: self.clock_unit,
            rating_scale: self.rating_scale,
            encoding: self.encoding,
        }
    }
}

impl SourceFlags {
    /// The same for a repertoire, which the filters do not apply to.
    pub(super) fn unfiltered(&self, names: &[PathBuf], notation: &NotationFlag) -> Result<Sources> {
        Ok(Sources {
            filters: Filters::default(),
            ..self.sources(names, notation)?
        })
    }

    /// Each name is a file, `-`, `lichess:NAME` or `chesscom:NAME`.
    pub(super) fn sources(&self, names: &[PathBuf], notation: &NotationFlag) -> Result<Sources> {
        let list = names.iter().map(|name| Source::named(name));
        Ok(Sources {
            list: list.collect::<Result<_>>()?,
            filters: Filters {
                last: self.last,
                since: self.since,
                speeds: self.reading.speed.iter().copied().collect(),
            },
            assumptions: self.reading.assumptions(notation),
        })
    }
}

pub(super) fn count(text: &str) -> Result<NonZeroU32, &'static str> {
    text.parse().map_err(|_| "give a whole number from 1 up")
}
