//! A game's base time and increment, and the speed that they make.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

const MINUTE: u32 = 60;
const DAY: u32 = 86_400;
/// Both sites reckon the length of a game by this many increments.
const USUAL_MOVES: u64 = 40;
/// No game gives more minutes than this to one period.
pub(crate) const MOST_MINUTES: f64 = 180.0;

/// The base time and the increment, in seconds. It is shown as players write it, such as 10+0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct TimeControl(pub [u32; 2]);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Speed {
    Bullet,
    Blitz,
    Rapid,
    Classical,
}

impl TimeControl {
    /// The seconds that each player has for a game of usual length.
    pub(crate) fn length(self) -> u64 {
        let [base, increment] = self.0.map(u64::from);
        base + USUAL_MOVES * increment
    }

    /// As on Lichess. Correspondence has no speed.
    pub(crate) fn speed(self) -> Option<Speed> {
        match self.length() {
            0..180 => Some(Speed::Bullet),
            180..480 => Some(Speed::Blitz),
            480..1500 => Some(Speed::Rapid),
            1500..86_400 => Some(Speed::Classical),
            _ => None,
        }
    }
}

/// Whether a base time without a unit counts seconds. People play 60+0, 120+1 and 180+2 as bullet
/// and blitz, and 3+2, 15+10 and 90+30 in minutes. Only engines get a fraction of a second.
pub(crate) fn is_played_in_seconds(base: f64, increment: f64) -> bool {
    let is_bullet = if increment == 0.0 {
        base == 60.0 || base == 120.0
    } else {
        base >= 60.0 && increment < 5.0
    };
    is_bullet || base >= MOST_MINUTES || increment.fract() != 0.0
}

impl fmt::Display for TimeControl {
    /// What it writes can be typed again, and gives the same time control.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [base, increment] = self.0;
        let minutes = base / MINUTE;
        if base >= DAY && base % DAY == 0 && increment == 0 {
            let days = base / DAY;
            write!(formatter, "{days} day{}", if days == 1 { "" } else { "s" })
        } else if base % MINUTE != 0 {
            write!(formatter, "{base}s+{increment}")
        } else if is_played_in_seconds(minutes.into(), increment.into()) {
            write!(formatter, "{minutes}min+{increment}")
        } else {
            write!(formatter, "{minutes}+{increment}")
        }
    }
}

impl Speed {
    pub(crate) const ALL: [Self; 4] = [Self::Bullet, Self::Blitz, Self::Rapid, Self::Classical];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Bullet => "bullet",
            Self::Blitz => "blitz",
            Self::Rapid => "rapid",
            Self::Classical => "classical",
        }
    }
}

impl FromStr for Speed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|speed| speed.name().eq_ignore_ascii_case(text))
            .ok_or("write bullet, blitz, rapid or classical")
    }
}
