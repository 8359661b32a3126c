//! One record of a file: as it was found, and as a game.

use std::collections::HashMap;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::{
    clock::{self, Clock, ClockUnit},
    content::{Content, Fields, MAX_FIELDS, field},
    day::Day,
    reader::Reader,
};
use crate::chess::{
    dialect::{Dialect, Doubt, Letters, Rules},
    language::Language,
    pgn::{self, Fault, Game, Reading},
    side::Side,
};

const THOUSANDS_SEPARATORS: [char; 6] = [',', '.', '\'', ' ', '\u{A0}', '\u{202F}'];

/// A sidecar stores these, so a change to them takes a new version of its format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct RawRecord {
    /// Both are counted from 1.
    pub number: u64,
    pub line: u64,
    /// The file inside an archive that the line is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) member: Option<String>,
    pub(super) content: Content,
    pub(super) conventions: Conventions,
}

/// What the user or the rest of its file says about how a record is written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Conventions {
    pub letters: Letters,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock_unit: Option<ClockUnit>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Record {
    pub game: Game,
    /// No two have the same name.
    pub fields: Fields,
    pub clock: Clock,
    /// The illegal move before which the game was cut off. The user must be told.
    pub fault: Option<Fault>,
    pub doubts: Vec<Doubt>,
}

impl RawRecord {
    pub(crate) fn read(&self, chess960: bool) -> Result<Record, Fault> {
        let (reading, fields) = self.reading(chess960)?;
        if fields.len().max(reading.game.tags.len()) > MAX_FIELDS {
            return Err(Fault::from(format!(
                "it has more than the limit of {MAX_FIELDS} tags or fields"
            )));
        }
        Ok(Record {
            clock: self.clock(fields.iter().chain(&reading.game.tags)),
            game: reading.game,
            fields: with_distinct_names(fields),
            fault: reading.fault,
            doubts: reading.doubts,
        })
    }

    /// The record's tags and fields, with another game in place of the one in its text.
    pub(crate) fn with_game(&self, mut game: Game, chess960: bool) -> Record {
        let fields = self
            .reading(chess960)
            .map_or_else(|_| self.fields(), |(_, fields)| fields);
        game.tags = pgn::read_tags(self.pgn());
        Record {
            clock: self.clock(fields.iter().chain(&game.tags)),
            game,
            fields: with_distinct_names(fields),
            fault: None,
            doubts: Vec::new(),
        }
    }

    /// Such as "games.pgn, record 2, line 14". `lines_in` counts from the record's first line.
    pub(crate) fn place(&self, source: &str, lines_in: usize) -> String {
        let line = match self.content {
            Content::Embedded(_) => self.line,
            _ => self.line + lines_in as u64,
        };
        let member = self.member.as_ref().map(|member| format!(" of {member}"));
        format!(
            "{source}, record {}, line {line}{}",
            self.number,
            member.unwrap_or_default()
        )
    }

    /// The length of its text.
    pub(crate) fn bytes(&self) -> usize {
        match &self.content {
            Content::Game(text)
            | Content::Embedded(text)
            | Content::Row(text)
            | Content::Unreadable(text) => text.len(),
            Content::Cells(cells) => cells
                .iter()
                .map(|(name, cell)| name.len() + cell.len())
                .sum(),
        }
    }

    pub(super) fn shown_language(&self) -> Option<Language> {
        self.reading(false).ok()?.0.language
    }

    /// The tags and columns, without the work of reading the moves.
    pub(super) fn fields(&self) -> Fields {
        let mut fields = match &self.content {
            Content::Cells(cells) => cells.clone(),
            _ => Fields::new(),
        };
        fields.extend(pgn::read_tags(self.pgn()));
        fields
    }

    pub(super) fn clock<'a>(
        &self,
        fields: impl IntoIterator<Item = &'a (String, String)> + Clone,
    ) -> Clock {
        let Some(text) = field(fields.clone(), "TimeControl") else {
            return Clock::Absent;
        };
        let is_online = field(fields, "Site").is_some_and(|site| {
            let site = site.to_lowercase();
            let has = |part: &&str| site.contains(part);
            // The sites also relay and store games that were played at a board.
            ["lichess.org", "chess.com"].iter().any(has)
                && !["/broadcast", "/study", "/events"].iter().any(has)
        });
        let unit = self.conventions.clock_unit;
        let unit = unit.or(is_online.then_some(ClockUnit::Seconds));
        Clock::read(text, unit, clock::shown_at_start(self.pgn()))
    }

    fn pgn(&self) -> &str {
        match &self.content {
            Content::Game(text) | Content::Embedded(text) | Content::Row(text) => text,
            Content::Cells(cells) => field(cells, "pgn").unwrap_or_default(),
            Content::Unreadable(_) => "",
        }
    }

    fn reading(&self, chess960: bool) -> Result<(Reading, Fields), Fault> {
        let dialect = Dialect {
            letters: self.conventions.letters,
            rules: Rules::File,
        };
        Reader { chess960, dialect }.read(&self.content)
    }
}

impl Record {
    /// A field or tag that has a value. `white_elo` finds `WhiteElo`.
    pub(crate) fn field(&self, name: &str) -> Option<&str> {
        field(self.fields.iter().chain(&self.game.tags), name)
    }

    /// The first number of three or four digits in `WhiteElo` or the like, as in `2110 (FIDE)`.
    pub(crate) fn rating(&self, side: Side) -> Option<u16> {
        ["Elo", "Rating", "USCF"].iter().find_map(|kind| {
            let text = self.field(&format!("{}{kind}", side.name()))?;
            let without_separator = match text.split_once(THOUSANDS_SEPARATORS) {
                Some((thousands @ ("1" | "2" | "3"), rest)) if rest.len() >= 3 => {
                    [thousands, rest].concat()
                }
                _ => text.to_owned(),
            };
            let mut numbers = without_separator.split(|c: char| !c.is_ascii_digit());
            numbers
                .find(|digits| (3..=4).contains(&digits.len()))?
                .parse()
                .ok()
        })
    }

    /// A year or a month alone stands for its first day.
    pub(crate) fn date(&self) -> Option<NaiveDate> {
        Day::of(self.fields.iter().chain(&self.game.tags)).map(|day| day.0)
    }

    /// What a person would call it.
    pub(crate) fn title(&self) -> Option<String> {
        if let (Some(white), Some(black)) = (self.field("White"), self.field("Black")) {
            return Some(format!("{white} - {black}"));
        }
        [
            "ChapterName",
            "name",
            "id",
            "PuzzleId",
            "title",
            "Event",
            "White",
            "Opening",
        ]
        .iter()
        .find_map(|name| self.field(name))
        .map(str::to_owned)
    }
}

fn with_distinct_names(mut fields: Fields) -> Fields {
    let mut seen = HashMap::with_capacity(fields.len());
    for (name, _) in &mut fields {
        let count = seen
            .entry(name.clone())
            .and_modify(|count| *count += 1)
            .or_insert(1);
        if *count > 1 {
            *name = format!("{name} ({count})");
        }
    }
    fields
}
