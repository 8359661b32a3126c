//! Rating scales. The model learned from Lichess's games, so other ratings are converted to its own.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::chess::time_control::TimeControl;

/// What can be a rating, on any scale.
pub(crate) const RATINGS: RangeInclusive<u16> = 100..=4000;

// The same players' ratings on each scale, from ChessGoals' survey of July 2025.
const LICHESS_BLITZ: [u16; 9] = [1030, 1200, 1420, 1565, 1780, 1970, 2100, 2235, 2445];
const LICHESS_RAPID: [u16; 9] = [1205, 1400, 1615, 1765, 1930, 2085, 2185, 2285, 2445];
const CHESSCOM_BLITZ: [u16; 9] = [500, 800, 1000, 1200, 1500, 1800, 2000, 2200, 2500];
const CHESSCOM_RAPID: [u16; 9] = [735, 1035, 1230, 1405, 1655, 1890, 2035, 2135, 2290];
/// The weakest two groups have no FIDE rating.
const FIDE: [u16; 7] = [1450, 1555, 1710, 1810, 1925, 2055, 2275];
/// The survey is no more exact than this.
const PRECISION: f64 = 5.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum RatingScale {
    #[default]
    Lichess,
    Chesscom,
    Fide,
}

/// A rating as its owner knows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct Rating {
    pub scale: RatingScale,
    pub rating: u16,
}

/// A rating in a request or in the config: a number, or a text such as "chesscom:1100".
#[derive(Debug, Clone, Copy, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(try_from = "NumberOrText")]
pub(crate) struct TypedRating(pub Rating);

#[derive(Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "a rating is a whole number, or a text such as \"fide:1650\""
)]
enum NumberOrText {
    Number(u16),
    Text(String),
}

impl RatingScale {
    /// Whether games with this clock go by the blitz ratings. The survey has no others than blitz
    /// and rapid, so bullet counts as the one and classical as the other.
    fn is_blitz(self, clock: TimeControl) -> bool {
        let rapid_from = if self == Self::Chesscom { 600 } else { 480 };
        clock.length() < rapid_from
    }

    /// Its ratings in the survey, and the same players' on Lichess.
    fn columns(self, clock: TimeControl) -> [&'static [u16]; 2] {
        let (lichess, chesscom) = if self.is_blitz(clock) {
            (&LICHESS_BLITZ, &CHESSCOM_BLITZ)
        } else {
            (&LICHESS_RAPID, &CHESSCOM_RAPID)
        };
        match self {
            Self::Lichess => [lichess, lichess],
            Self::Chesscom => [chesscom, lichess],
            Self::Fide => [&FIDE, &lichess[lichess.len() - FIDE.len()..]],
        }
    }
}

impl From<u16> for Rating {
    /// A number alone is a Lichess rating.
    fn from(rating: u16) -> Self {
        Self {
            scale: RatingScale::Lichess,
            rating,
        }
    }
}

impl Default for Rating {
    /// It stands in wherever no rating is known.
    fn default() -> Self {
        1500.into()
    }
}

impl Rating {
    /// The rating that such a player has on another scale, in games with this clock.
    pub(crate) fn on(self, scale: RatingScale, clock: TimeControl) -> Self {
        if scale == self.scale {
            return self;
        }
        let [own, lichess] = self.scale.columns(clock);
        let on_lichess = interpolate(self.rating.into(), own, lichess);
        let [other, lichess] = scale.columns(clock);
        let rounded = (interpolate(on_lichess, lichess, other) / PRECISION).round() * PRECISION;
        Self {
            scale,
            rating: (rounded as u16).clamp(*RATINGS.start(), *RATINGS.end()),
        }
    }

    /// Such as "chess.com rapid 1100, about Lichess 1470". A Lichess rating needs no such words.
    pub(crate) fn conversion(self, clock: TimeControl) -> Option<String> {
        let Self { scale, rating } = self;
        let lichess = self.on(RatingScale::Lichess, clock).rating;
        let speed = if scale.is_blitz(clock) {
            "blitz"
        } else {
            "rapid"
        };
        match scale {
            RatingScale::Lichess => None,
            RatingScale::Chesscom => {
                Some(format!("{scale} {speed} {rating}, about Lichess {lichess}"))
            }
            RatingScale::Fide => Some(format!("{self}, about Lichess {lichess}")),
        }
    }
}

/// Between two rows of the survey it follows a straight line, and beyond them a point is a point.
fn interpolate(rating: f64, from: &[u16], to: &[u16]) -> f64 {
    let row = |index: usize| (f64::from(from[index]), f64::from(to[index]));
    let above = from.partition_point(|&known| f64::from(known) <= rating);
    let (low, low_equal) = row(above.saturating_sub(1));
    if above == 0 || above == from.len() {
        return low_equal + rating - low;
    }
    let (high, high_equal) = row(above);
    low_equal + (rating - low) / (high - low) * (high_equal - low_equal)
}

impl fmt::Display for RatingScale {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Lichess => "Lichess",
            Self::Chesscom => "chess.com",
            Self::Fide => "FIDE",
        })
    }
}

impl fmt::Display for Rating {
    /// Such as "1500" or "FIDE 1650".
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scale {
            RatingScale::Lichess => self.rating.fmt(formatter),
            scale => write!(formatter, "{scale} {}", self.rating),
        }
    }
}

impl FromStr for RatingScale {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_lowercase().as_str() {
            "lichess" | "lichess.org" => Ok(Self::Lichess),
            "chesscom" | "chess.com" => Ok(Self::Chesscom),
            "fide" => Ok(Self::Fide),
            _ => Err("write lichess, chesscom or fide"),
        }
    }
}

impl FromStr for Rating {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let (scale, number) = text.split_once([':', ' ']).unwrap_or(("lichess", text));
        let rating = number.trim().parse().ok();
        (scale.parse().ok())
            .zip(rating.filter(|rating| RATINGS.contains(rating)))
            .map(|(scale, rating)| Self { scale, rating })
            .ok_or("write a rating from 100 to 4000, as 1500 (Lichess), chesscom:1100 or fide:1650")
    }
}

impl TryFrom<NumberOrText> for TypedRating {
    type Error = &'static str;

    fn try_from(written: NumberOrText) -> Result<Self, Self::Error> {
        match written {
            NumberOrText::Number(number) => number.to_string().parse().map(Self),
            NumberOrText::Text(text) => text.parse().map(Self),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLITZ: TimeControl = TimeControl([180, 2]);
    const RAPID: TimeControl = TimeControl([600, 0]);

    fn on_lichess(text: &str, clock: TimeControl) -> u16 {
        let rating: Rating = text.parse().unwrap();
        rating.on(RatingScale::Lichess, clock).rating
    }

    #[test]
    fn a_rating_is_converted_at_the_speed_of_the_game() {
        for (text, clock, expected) in [
            ("chesscom:1100", RAPID, 1470),
            ("chess.com:1200", BLITZ, 1565),
            ("chesscom:1200", TimeControl([300, 5]), 1565),
            ("chesscom:1200", TimeControl([60, 0]), 1565),
            ("FIDE 1650", TimeControl([5400, 30]), 1865),
            ("fide:1710", BLITZ, 1780),
            ("chesscom:400", BLITZ, 930),
            ("fide:2500", RAPID, 2670),
            ("fide:4000", RAPID, 4000),
            ("lichess:1503", BLITZ, 1503),
            ("1503", RAPID, 1503),
        ] {
            assert_eq!(on_lichess(text, clock), expected, "{text}");
        }
        for text in ["", "fide", "fide:", "uscf:1500", "fide:99", "1500.5", "-1"] {
            assert!(text.parse::<Rating>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_higher_rating_is_never_lower_and_converts_back() {
        for scale in [RatingScale::Chesscom, RatingScale::Fide] {
            for clock in [BLITZ, RAPID] {
                let mut previous = 0;
                for rating in 200..=3000 {
                    let lichess = Rating { scale, rating }.on(RatingScale::Lichess, clock);
                    assert!(lichess.rating >= previous);
                    assert!(lichess.on(scale, clock).rating.abs_diff(rating) <= 10);
                    previous = lichess.rating;
                }
            }
        }
    }

    #[test]
    fn a_conversion_is_said_in_one_line() {
        let said = |text: &str| text.parse::<Rating>().unwrap().conversion(RAPID);
        assert_eq!(
            said("chesscom:1100").unwrap(),
            "chess.com rapid 1100, about Lichess 1470"
        );
        assert_eq!(said("1100"), None);
    }
}
