//! Which of a record's positions to analyse, and for whom.

use serde::{Deserialize, Serialize};

use crate::{analysis::reports::Side, human::Player, input::Record};

/// What stands in for a rating that a record does not give.
const UNKNOWN_RATING: u16 = 1500;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Selection {
    pub r#final: bool,
    pub mainline: bool,
    pub side: Option<Side>,
    pub player: Option<String>,
    pub from_ply: Option<usize>,
    pub to_ply: Option<usize>,
    pub chess960: bool,
    /// Each side's rating comes from the record, and so does the time control where it has one.
    pub auto_rating: Option<[u32; 2]>,
}

impl Selection {
    pub(super) fn includes_side(&self, record: &Record, side: Side) -> bool {
        let is_player = |wanted: &String| {
            record.field(side.name()).is_some_and(|name| names_match(wanted, name))
        };
        self.side.is_none_or(|wanted| wanted == side) && self.player.as_ref().is_none_or(is_player)
    }

    pub(super) fn includes_ply(&self, ply: usize) -> bool {
        (self.from_ply.unwrap_or(0)..=self.to_ply.unwrap_or(usize::MAX)).contains(&ply)
    }

    /// The side's player under `--rating auto`, and whether the record gave the rating.
    pub(super) fn player(&self, record: &Record, side: Side) -> Option<(Player, bool)> {
        let usual = self.auto_rating?;
        let rating = record
            .field(&format!("{}Elo", side.name()))
            .and_then(|text| text.trim_end_matches('?').trim().parse().ok());
        let rating = rating.filter(|rating| crate::analysis::settings::RATINGS.contains(rating));
        let [base_seconds, increment_seconds] = record
            .field("TimeControl")
            .and_then(crate::analysis::settings::time_control)
            .unwrap_or(usual);
        Some((
            Player { rating: rating.unwrap_or(UNKNOWN_RATING), base_seconds, increment_seconds },
            rating.is_some(),
        ))
    }
}

/// Each word that was asked for is a word of the name, so "magnus carlsen" finds "Carlsen, Magnus".
fn names_match(wanted: &str, name: &str) -> bool {
    let words = |text: &str| {
        text.to_lowercase()
            .split([' ', ',', '.'])
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let name = words(name);
    words(wanted).iter().all(|word| name.contains(word))
}
