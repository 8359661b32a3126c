//! One record of a file: as it was found, and as a game.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{
    clock::{self, Clock, ClockUnit},
    content::{self, Content, Fields, MAX_FIELDS, field},
    reader::Reader,
    tags::{self, Tags, Venue},
};
use crate::{
    chess::{
        dialect::{Dialect, Doubt, Letters, Rules},
        language::Language,
        pgn::{self, Fault, Game, Reading},
        side::Side,
        time_control::TimeControl,
    },
    human::scale::{RATINGS, Rating, RatingScale},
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
    /// Those of the player whose games were asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub players_sides: Vec<Side>,
}

/// What the user or the rest of its file says about how a record is written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Conventions {
    pub letters: Letters,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock_unit: Option<ClockUnit>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating_scale: Option<RatingScale>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Record {
    pub game: Game,
    /// No two have the same name.
    pub fields: Fields,
    pub clock: Clock,
    /// The scale of its ratings, if the user gave one.
    given_scale: Option<RatingScale>,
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
            given_scale: self.conventions.rating_scale,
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
            given_scale: self.conventions.rating_scale,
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

    /// It may have been a wanted one, so its fault is always told.
    pub(crate) fn is_unreadable(&self) -> bool {
        matches!(self.content, Content::Unreadable(_))
    }

    /// Says which limit on a record's size it is over, if any.
    pub(crate) fn check_size(&self) -> Result<(), String> {
        match &self.content {
            Content::Unreadable(cause) if *cause == content::too_large() => Err(cause.clone()),
            _ => pgn::check_size(self.pgn()),
        }
    }

    /// Its source broke off in it.
    pub(crate) fn is_cut_off(&self) -> bool {
        matches!(&self.content, Content::Unreadable(cause) if content::is_break(cause))
    }

    /// The tags and columns, without the work of reading the moves.
    pub(crate) fn tags(&self) -> Tags {
        Tags(self.fields())
    }

    fn fields(&self) -> Fields {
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
        let venue = tags::venue(fields);
        let is_online = matches!(venue, Venue::Lichess | Venue::Chesscom);
        // Nobody writes down a game of one or two minutes at a board.
        let is_in_hours =
            venue.is_at_a_board() && ["60", "60+0", "120", "120+0"].contains(&text.trim());
        let unit = (self.conventions.clock_unit)
            .or(is_online.then_some(ClockUnit::Seconds))
            .or(is_in_hours.then_some(ClockUnit::Minutes));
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

    pub(crate) fn rating(&self, side: Side) -> Option<Rating> {
        let by_custom = match self.venue() {
            Venue::Place => RatingScale::Fide,
            _ => RatingScale::Lichess,
        };
        Some(Rating {
            rating: self.rating_field(side)?.1,
            scale: (self.shown_scale(side).or(self.given_scale)).unwrap_or(by_custom),
        })
    }

    pub(crate) fn knows_scale(&self, side: Side) -> bool {
        self.shown_scale(side).or(self.given_scale).is_some()
    }

    /// `WhiteElo` or the like, with its rating.
    fn rating_field(&self, side: Side) -> Option<(&str, u16)> {
        ["Elo", "Rating", "USCF"].iter().find_map(|kind| {
            let text = self.field(&format!("{}{kind}", side.name()))?;
            Some((text, rating_in(text)?))
        })
    }

    fn shown_scale(&self, side: Side) -> Option<RatingScale> {
        let (text, _) = self.rating_field(side)?;
        let mut words = text.split(|c: char| !c.is_alphabetic() && c != '.');
        let named = words.find_map(|word| word.parse().ok());
        named.or(match self.venue() {
            Venue::Lichess => Some(RatingScale::Lichess),
            Venue::Chesscom => Some(RatingScale::Chesscom),
            Venue::Tournament => Some(RatingScale::Fide),
            Venue::Place | Venue::Unknown => None,
        })
    }

    fn venue(&self) -> Venue {
        tags::venue(self.fields.iter().chain(&self.game.tags))
    }

    /// Its own clock, or else the usual one where it was played at a board.
    pub(crate) fn likely_clock(&self) -> Option<[u32; 2]> {
        let customary = || tags::customary_clock(self.fields.iter().chain(&self.game.tags));
        self.clock.seconds().or_else(customary)
    }

    /// With a day or more for each move.
    pub(crate) fn is_daily(&self) -> bool {
        let says = |name, word| {
            self.field(name)
                .is_some_and(|text| text.to_lowercase().contains(word))
        };
        match self.clock.seconds() {
            Some(clock) => TimeControl(clock).speed().is_none(),
            None => {
                says("Event", "correspondence")
                    || says("TimeClass", "daily")
                    || says("Link", "/daily/")
            }
        }
    }

    /// `None` if the game has none.
    pub(crate) fn result(&self) -> Option<&'static str> {
        let tagged = self.field("Result").and_then(pgn::result::named);
        self.game
            .result
            .into_iter()
            .chain(tagged)
            .find(|&result| result != "*")
    }

    /// The game, with a table's columns as its tags.
    pub(crate) fn with_fields_as_tags(&self) -> Game {
        let mut game = self.game.clone();
        if self.fields != game.tags {
            // chess.js reads no quote in a tag, even an escaped one.
            let tags = (self.fields.iter())
                .map(|(name, value)| (pgn::tag_name_for(name), value.replace('"', "'")));
            game.tags.extend(tags);
        }
        game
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

/// The first number of three or four digits, as in `2110 (FIDE)`.
fn rating_in(text: &str) -> Option<u16> {
    let without_separator = match text.split_once(THOUSANDS_SEPARATORS) {
        Some((thousands @ ("1" | "2" | "3"), rest)) if rest.len() >= 3 => {
            [thousands, rest].concat()
        }
        _ => text.to_owned(),
    };
    let mut numbers = without_separator.split(|c: char| !c.is_ascii_digit());
    let digits = numbers.find(|digits| (3..=4).contains(&digits.len()))?;
    digits
        .parse()
        .ok()
        .filter(|rating| RATINGS.contains(rating))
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
