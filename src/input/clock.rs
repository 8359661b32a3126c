//! A time control, as the standard, a tournament's notice or a player writes it.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::chess::time_control::{MOST_MINUTES, is_played_in_seconds};

const MINUTE: f64 = 60.0;
const HOUR: f64 = 3600.0;
const DAY: f64 = 86_400.0;
const LONGEST_TEXT: usize = 300;

/// Each unit's whole words, and how its longer words start.
const UNITS: [(f64, &[&str], &[&str]); 4] = [
    (
        1.0,
        &["s", "spm", "\"", "''", "″", "”", "с"],
        &["sec", "sek", "seg", "сек"],
    ),
    (MINUTE, &["m", "mn", "'", "′", "’", "м"], &["min", "мин"]),
    (
        HOUR,
        &["h", "hr", "hrs", "std", "ora", "ore", "u", "uur", "ч"],
        &["hour", "stund", "heure", "hora", "час"],
    ),
    (DAY, &[], &["day", "tag", "jour"]),
];
const MOVES: [&str; 8] = ["move", "züg", "zug", "coup", "jugada", "moss", "zet", "ход"];
/// A delay is worth about as much as an increment.
const BEFORE_INCREMENT: [&str; 6] = ["+", "|", "d", "delay", "inc", "increment"];
/// American notices, and chess.com's `3|2`, count in minutes.
const SAY_MINUTES: [&str; 4] = ["g", "game", "sd", "|"];

const RESPELLINGS: [(&str, &str); 9] = [
    ("¼", ".25"),
    ("¾", ".75"),
    (" ½", ".5"),
    ("½", ".5"),
    (" 1/2 h", ".5 h"),
    ("1,5", "1.5"),
    ("inc/", "inc"),
    ("delay/", "delay"),
    (" d/", " d"),
];

/// What the base time of a bare `90+30` counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum ClockUnit {
    Seconds,
    Minutes,
}

/// A record's time control. Its numbers are the base time and the increment, in seconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Clock {
    #[default]
    Absent,
    Known([u32; 2]),
    Unreadable,
}

impl Clock {
    /// `shown` is the most that a player's clock shows at the start of the game, in seconds.
    pub(crate) fn read(text: &str, unit: Option<ClockUnit>, shown: Option<f64>) -> Self {
        let mut text = (RESPELLINGS.iter())
            .fold(text.trim().to_lowercase(), |text, (odd, usual)| {
                text.replace(odd, usual)
            });
        if ["", "-", "?", "0", "0+0", "unlimited", "none"].contains(&text.as_str()) {
            return Self::Absent;
        }
        if text.starts_with('.') {
            text.insert(0, '0');
        }
        let Some(control) = Control::read(&text) else {
            return Self::Unreadable;
        };
        let Control {
            base, increment, ..
        } = control;
        let times = |unit: f64| [base * unit, increment].map(|seconds| seconds.round() as u32);
        if !control.is_bare || base > MOST_MINUTES || base == 0.0 {
            return Self::Known(times(1.0));
        }
        // Eight is about halfway, by ratio, from seconds to minutes.
        let shows_minutes = shown.map(|shown| shown > 8.0 * base + 2.0 * increment);
        let is_in_minutes = shows_minutes
            .or(unit.map(|unit| unit == ClockUnit::Minutes))
            .unwrap_or(control.counts_moves || !is_played_in_seconds(base, increment));
        Self::Known(times(if is_in_minutes { MINUTE } else { 1.0 }))
    }

    pub(crate) fn seconds(self) -> Option<[u32; 2]> {
        match self {
            Self::Known(times) => Some(times),
            Self::Absent | Self::Unreadable => None,
        }
    }
}

/// The base time and the increment of a time control that someone typed, in seconds.
pub(crate) fn typed(text: &str) -> Result<[u32; 2], &'static str> {
    let clock = Clock::read(text, None, None).seconds();
    clock
        .filter(|_| !text.contains('-'))
        .ok_or("write minutes and the increment in seconds, such as 10+0 or 3+2")
}

/// A time control in the config.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct TypedClock(pub [u32; 2]);

impl TryFrom<String> for TypedClock {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        typed(&text).map(Self)
    }
}

impl FromStr for ClockUnit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "seconds" => Ok(Self::Seconds),
            "minutes" => Ok(Self::Minutes),
            _ => Err("write seconds or minutes"),
        }
    }
}

/// The larger of the first two `[%clk 1:29:50]` in a game's text, in seconds.
pub(super) fn shown_at_start(pgn: &str) -> Option<f64> {
    let readings = pgn.split("[%clk").skip(1).take(2);
    readings
        .filter_map(|rest| sexagesimal(rest.split_once(']')?.0.trim()))
        .reduce(f64::max)
}

/// What the `[%clk 1:29:50]` in a move's comments shows, in seconds.
pub(crate) fn shown_in(comments: &[String]) -> Option<f64> {
    comments.iter().find_map(|comment| shown_at_start(comment))
}

/// `1:30:00` or `5:00`, in its last unit.
fn sexagesimal(text: &str) -> Option<f64> {
    text.split(':').try_fold(0.0, |sum, part| {
        Some(sum * 60.0 + part.parse::<f64>().ok()?)
    })
}

/// The first period of a time control.
struct Control {
    base: f64,
    increment: f64,
    /// Nothing gives the base time's unit.
    is_bare: bool,
    /// It is for so many moves, as in `40/120`, which people play only at a slow pace.
    counts_moves: bool,
}

/// A number with the words or signs next to it.
struct Amount<'a> {
    before: &'a str,
    number: f64,
    after: &'a str,
    unit: Option<f64>,
}

impl Control {
    fn read(text: &str) -> Option<Self> {
        if text.len() > LONGEST_TEXT {
            return None;
        }
        let tokens = tokens(text);
        let amounts = amounts(&tokens);
        let counts_moves = |index: usize| {
            let amount: &Amount = &amounts[index];
            let stands_before_time = amounts
                .get(index + 1)
                .is_some_and(|next| next.before == amount.after);
            MOVES.iter().any(|word| amount.after.starts_with(word))
                || (["/", "in"].contains(&amount.after) && stands_before_time)
        };
        // In `90/40`, the time comes first.
        let is_reversed = amounts.len() > 1
            && amounts[0].after == "/"
            && amounts[1].number == 40.0
            && amounts[1].unit.is_none()
            && [75.0, 90.0, 100.0, 120.0].contains(&amounts[0].number);
        let mut times = (0..amounts.len())
            .filter(|&index| (is_reversed && index == 0) || !counts_moves(index))
            .map(|index| &amounts[index])
            .peekable();
        let base = times.next()?;
        let in_hours = base.unit == Some(HOUR);
        let minutes = times.next_if(|next| {
            in_hours && next.before == base.after && next.unit.is_none_or(|unit| unit == MINUTE)
        });
        // In the standard's `40/7200:3600+30`, the increment belongs to a later period.
        let mut first_period = times.take_while(|amount| amount.before != ":");
        let increment = first_period.find(|amount| match amount.unit {
            Some(unit) => unit == 1.0,
            None => BEFORE_INCREMENT.contains(&amount.before),
        });
        let says_minutes = tokens.iter().any(|token| SAY_MINUTES.contains(token))
            || increment.is_some_and(|increment| increment.unit.is_some())
            || is_reversed;
        // Older American notices count a period of so many moves in hours, as in `40/2, SD/1`.
        let says_hours = says_minutes && counts_moves(0) && base.number <= 3.0;
        let unit = base
            .unit
            .or(says_hours.then_some(HOUR))
            .or((says_minutes && base.number <= MOST_MINUTES).then_some(MINUTE));
        if unit.is_none() && increment.is_none() && text.contains(char::is_alphabetic) {
            return None;
        }
        let seconds =
            base.number * unit.unwrap_or(1.0) + minutes.map_or(0.0, |more| more.number * MINUTE);
        Some(Self {
            base: seconds,
            increment: increment.map_or(0.0, |increment| increment.number),
            is_bare: unit.is_none(),
            counts_moves: counts_moves(0),
        })
        .filter(|control| control.base.max(control.increment) >= 0.5)
    }
}

/// Numbers, words and single signs. `1:30:00` and `1.5` are one number, and `''` is one sign.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let run = |goes_on: fn(char) -> bool| rest.find(|c| !goes_on(c)).unwrap_or(rest.len());
        let length = if first.is_ascii_digit() {
            let whole = rest[..run(|c| c.is_ascii_digit() || c == ':' || c == '.')]
                .trim_end_matches([':', '.']);
            let is_one_number = whole.split(':').all(|part| part.len() <= 2);
            if is_one_number {
                whole.len()
            } else {
                whole.find(':').unwrap_or(whole.len())
            }
        } else if first.is_alphabetic() {
            run(char::is_alphabetic)
        } else if rest.starts_with("''") {
            2
        } else {
            first.len_utf8()
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens
}

fn amounts<'a>(tokens: &[&'a str]) -> Vec<Amount<'a>> {
    let token = |index: Option<usize>| {
        index
            .and_then(|index| tokens.get(index))
            .copied()
            .unwrap_or_default()
    };
    let numbers = tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| token.starts_with(|c: char| c.is_ascii_digit()));
    numbers
        .filter_map(|(index, digits)| {
            let after = token(Some(index + 1));
            let named = UNITS.iter().find(|(_, words, starts)| {
                words.contains(&after) || starts.iter().any(|start| after.starts_with(start))
            });
            let has_hours = digits.matches(':').count() == 2;
            // `1:30 h` has minutes after its colon.
            let scale = if named.is_some() && digits.contains(':') {
                60.0
            } else {
                1.0
            };
            Some(Amount {
                before: token(index.checked_sub(1)),
                number: sexagesimal(digits)? / if has_hours { 1.0 } else { scale },
                after,
                unit: if has_hours {
                    Some(1.0)
                } else {
                    named.map(|(unit, ..)| *unit)
                },
            })
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::{random_games, time_control::TimeControl};

    #[test]
    fn each_spelling_gives_its_seconds() {
        for (spellings, expected) in [
            (
                "5400+30~40/5400+30:1800+30~G/90+30~G/90;inc30~G90 +30~Game in 90, d30~90'+30\"~90'+30''",
                [5400, 30],
            ),
            (
                "90 min + 30 sec~90+30s~90+30spm~1h30+30~1h 30m + 30s~1.5 hours + 30 seconds~1:30:00+30~90/40+30",
                [5400, 30],
            ),
            (
                "G/90 inc/30~G/90 d/30~1u30+30s~1½ hours + 30 sec~1 1/2 hrs + 30s~1,5 h + 30 s",
                [5400, 30],
            ),
            (
                "40/90, SD/30; +30~90 Minuten für 40 Züge + 30 Minuten, 30 Sekunden pro Zug",
                [5400, 30],
            ),
            (
                "90 minutes/40 moves + 30 minutes + 30 seconds from move 1~90 мин + 30 сек",
                [5400, 30],
            ),
            (
                "45 mins~G/45~45m~2700~*2700~45:00~G/45;d0~0:45 h",
                [2700, 0],
            ),
            (
                "40/7200:3600+30~40 moves in 2 hours~40/120, SD/60~40/2h~40/2, SD/1",
                [7200, 0],
            ),
            ("180+2~3|2~3 | 2~3min+2~180+1.9", [180, 2]),
            ("1/259200~3 days", [259_200, 0]),
            ("60~60+0~1 min", [60, 0]),
            ("0+1", [0, 1]),
        ] {
            for text in spellings.split('~') {
                assert_eq!(
                    Clock::read(text, None, None),
                    Clock::Known(expected),
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn a_bare_clock_is_read_as_people_play_it() {
        for (text, expected) in [
            ("90+30", [5400, 30]),
            ("120+30", [7200, 30]),
            ("40/90+30", [5400, 30]),
            ("40/120", [7200, 0]),
            ("15+10", [900, 10]),
            ("Blitz 3+2", [180, 2]),
            ("30+0", [1800, 0]),
            ("90", [5400, 0]),
            ("1+0", [60, 0]),
            ("½+0", [30, 0]),
            ("60+0", [60, 0]),
            ("120+1", [120, 1]),
            ("180+2", [180, 2]),
            ("600+0", [600, 0]),
            ("30s+0", [30, 0]),
            ("10+0.1", [10, 0]),
        ] {
            assert_eq!(typed(text), Ok(expected), "{text}");
        }
        for text in ["", "0+0", "-5+3", "fast"] {
            assert!(typed(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_clock_is_shown_as_players_write_it_and_can_be_typed_again() {
        assert_eq!(TimeControl([600, 0]).to_string(), "10+0");
        for base in (15..12_000).step_by(15).chain([86_400, 259_200]) {
            for increment in [0, 1, 2, 5, 30] {
                let shown = TimeControl([base, increment]).to_string();
                assert_eq!(typed(&shown), Ok([base, increment]), "{shown}");
            }
        }
    }

    #[test]
    fn the_clocks_in_the_game_come_before_the_user_and_both_before_custom() {
        let minutes = Some(ClockUnit::Minutes);
        for (text, unit, shown, expected) in [
            (
                "60+30",
                Some(ClockUnit::Seconds),
                None,
                Clock::Known([60, 30]),
            ),
            ("60+0", minutes, None, Clock::Known([3600, 0])),
            ("600+5", minutes, None, Clock::Known([600, 5])),
            (
                "90+30",
                None,
                shown_at_start("e4 {[%clk 1:30:20]}"),
                Clock::Known([5400, 30]),
            ),
            (
                "90+30",
                minutes,
                shown_at_start("e4 {[%clk 0:01:58.5]}"),
                Clock::Known([90, 30]),
            ),
            ("-", None, None, Clock::Absent),
            ("rapid", None, None, Clock::Unreadable),
            ("see rule 12", None, None, Clock::Unreadable),
        ] {
            assert_eq!(Clock::read(text, unit, shown), expected, "{text}");
        }
    }

    proptest! {
        #![proptest_config(random_games::seeded(1000))]

        #[test]
        fn no_text_gives_a_clock_without_time(text in r#"([0-9:./+|'" éG]|min|h|moves){0,12}"#) {
            prop_assert_ne!(Clock::read(&text, None, None).seconds(), Some([0, 0]));
        }
    }
}
