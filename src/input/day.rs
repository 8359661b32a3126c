//! The day of a game, or of a filter.

use std::{fmt, str::FromStr, time::SystemTime};

use chrono::{DateTime, Datelike, Days, NaiveDate, NaiveTime};
use deunicode::deunicode;

use super::content::field;

const DATE_FIELDS: [&str; 4] = ["UTCDate", "Date", "EndDate", "EventDate"];
const LONGEST_TEXT: usize = 60;
/// How each month's name starts in English, German, Dutch, French, Spanish and Italian.
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene", "gen"],
    &["feb", "fev"],
    &["mar", "maa", "mrt", "mrz", "maer"],
    &["apr", "avr", "abr"],
    &["may", "mai", "mei", "mag"],
    &["jun", "juin", "giu"],
    &["jul", "juil", "lug"],
    &["aug", "aou", "ago"],
    &["sep", "set"],
    &["oct", "okt", "ott"],
    &["nov"],
    &["dec", "dez", "dic"],
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Day(pub NaiveDate);

/// Which comes first in `08.03.2021`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum DateOrder {
    #[default]
    DayFirst,
    MonthFirst,
    /// As in a file that has both an American's `3/25/2021` and a European's `08.03.2021`.
    MonthFirstWithoutDots,
}

/// A date as a game gives it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct WrittenDate {
    year: i32,
    /// These two are 0 where they are not known.
    month: u32,
    day: u32,
    /// It was written with two numbers before the year, which are taken as the day and the month.
    may_be_swapped: bool,
    has_dots: bool,
}

/// What the dates of one file show about their order.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct DateEvidence {
    day_first: u64,
    month_first: u64,
    month_first_with_dots: u64,
    either: u64,
}

impl Day {
    /// In UTC.
    fn today() -> Self {
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let now = DateTime::from_timestamp(seconds.as_secs() as i64, 0);
        Self(now.unwrap_or_default().date_naive())
    }

    /// It has begun somewhere, whereas later days have not.
    fn tomorrow() -> Self {
        Self(Self::today().0 + Days::new(1))
    }

    /// Since 1970, at the day's start in UTC.
    pub(crate) fn milliseconds(self) -> i64 {
        self.0.and_time(NaiveTime::MIN).and_utc().timestamp_millis()
    }
}

impl DateOrder {
    pub(crate) fn other(self) -> Self {
        match self {
            Self::DayFirst => Self::MonthFirst,
            Self::MonthFirst | Self::MonthFirstWithoutDots => Self::DayFirst,
        }
    }
}

impl WrittenDate {
    /// That of a game, where its tags or fields give at least the year.
    pub(super) fn of<'a>(
        fields: impl IntoIterator<Item = &'a (String, String)> + Clone,
    ) -> Option<Self> {
        (DATE_FIELDS.iter()).find_map(|name| Self::read(field(fields.clone(), name)?))
    }

    fn read(text: &str) -> Option<Self> {
        if text.len() > LONGEST_TEXT {
            return None;
        }
        let text = deunicode(text).to_lowercase();
        let date = without_time_of_day(&text);
        // A weekday may start as a month does, and comes before it.
        let mut words = date.rsplit(|c: char| !c.is_ascii_alphabetic());
        let named_month = words.find_map(|word| {
            let is_named = |starts: &&[&str]| starts.iter().any(|start| word.starts_with(start));
            MONTHS.iter().position(is_named)
        });
        let parts = date.split(|c: char| !c.is_ascii_digit() && c != '?');
        let parts = Vec::from_iter(parts.filter(|part| !part.is_empty()));
        let number = |part: &str| part.parse().unwrap_or(0);
        let is_year = |part: &str| part.len() == 4;
        let (year, month, day) = match (named_month.map(|index| index as u32 + 1), &parts[..]) {
            (Some(month), &[year]) if is_year(year) => (year, month, 0),
            (Some(month), &[year, day]) if is_year(year) => (year, month, number(day)),
            (Some(month), &[day, year]) => (year, month, number(day)),
            (Some(_), _) => return None,
            (None, &[all]) if all.len() == 8 => (&all[..4], number(&all[4..6]), number(&all[6..])),
            (None, &[year]) if is_year(year) => (year, 0, 0),
            (None, &[year, month] | &[month, year]) if is_year(year) => (year, number(month), 0),
            (None, &[year, month, day]) if is_year(year) => (year, number(month), number(day)),
            (None, &[day, month, year]) => (year, number(month), number(day)),
            (None, _) => return None,
        };
        Some(Self {
            year: full_year(year)?,
            month,
            day,
            may_be_swapped: parts.len() == 3 && !is_year(parts[0]),
            has_dots: date.contains('.'),
        })
    }

    /// A year or a month alone stands for its first day. A day that is still to come is a slip.
    pub(super) fn day(self, order: DateOrder) -> Option<Day> {
        let tomorrow = Day::tomorrow();
        let mut readings = [order, order.other()].into_iter();
        readings.find_map(|order| self.read_in(order).filter(|&day| day <= tomorrow))
    }

    pub(crate) fn is_to_come(self) -> bool {
        self.day(DateOrder::default()).is_none()
    }

    fn read_in(self, order: DateOrder) -> Option<Day> {
        let (month, day) = self.month_and_day(order);
        let on = |month, day| NaiveDate::from_ymd_opt(self.year, month, day);
        (on(month, day).or(on(month, 1)).or(on(1, 1))).map(Day)
    }

    /// Whether it gives the month and the day too.
    pub(crate) fn is_whole(self) -> bool {
        self.month > 0 && self.day > 0
    }

    fn month_and_day(self, order: DateOrder) -> (u32, u32) {
        let Self { month, day, .. } = self;
        let is_open = self.may_be_swapped && self.is_whole() && day <= 12;
        let is_month_first = order == DateOrder::MonthFirst
            || (order == DateOrder::MonthFirstWithoutDots && !self.has_dots);
        if month > 12 || (is_open && is_month_first) {
            (day, month)
        } else {
            (month, day)
        }
    }
}

/// All before `12:30`, and before the `T` or the space that leads up to it.
fn without_time_of_day(text: &str) -> &str {
    text.split_once(':').map_or(text, |(before, _)| {
        before.trim_end_matches(|c: char| c.is_ascii_digit())
    })
}

/// A year of two digits is the latest such year that has begun.
fn full_year(text: &str) -> Option<i32> {
    let year: i32 = text.parse().ok()?;
    match text.len() {
        2 => {
            let now = Day::today().0.year();
            Some(now - (now - year).rem_euclid(100))
        }
        4 => Some(year).filter(|&year| year >= 1000),
        _ => None,
    }
}

impl DateEvidence {
    pub(crate) fn add(&mut self, date: WrittenDate) {
        if date.may_be_swapped {
            self.day_first += u64::from(date.day > 12);
            self.month_first += u64::from(date.month > 12);
            self.month_first_with_dots += u64::from(date.month > 12 && date.has_dots);
            self.either += u64::from(date.is_whole() && date.day != date.month);
        }
    }

    /// Most of the world writes the day first.
    pub(crate) fn order(self) -> DateOrder {
        if self.month_first <= self.day_first {
            DateOrder::DayFirst
        } else if self.month_first_with_dots > 0 {
            DateOrder::MonthFirst
        } else {
            DateOrder::MonthFirstWithoutDots
        }
    }

    /// Whether some dates could be read in two ways, and no others show which.
    pub(crate) fn is_open(self) -> bool {
        self.either > 0 && self.day_first == self.month_first
    }
}

impl fmt::Display for Day {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl FromStr for Day {
    type Err = &'static str;

    /// The year comes first. A year or a month stands for its first day.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts: Option<Vec<u16>> = text
            .trim()
            .split(['-', '.', '/'])
            .map(|part| part.parse::<u16>().ok())
            .collect();
        let date = |year: u16, month: u16, day: u16| {
            NaiveDate::from_ymd_opt(year.into(), month.into(), day.into())
        };
        let found = match parts.as_deref() {
            Some(&[year @ 1000..=9999]) => date(year, 1, 1),
            Some(&[year @ 1000..=9999, month]) => date(year, month, 1),
            Some(&[year @ 1000..=9999, month, day]) => date(year, month, day),
            _ => None,
        };
        found
            .map(Self)
            .ok_or("write a date as 2024-03-09, 2024-03 or 2024")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(text: &str, order: DateOrder) -> Option<String> {
        Some(WrittenDate::read(text)?.day(order)?.to_string())
    }

    #[test]
    fn each_spelling_gives_its_day() {
        for (spellings, expected) in [
            (
                "2021.03.08~2021-3-8~2021/03/08 18:30~2021-03-08T18:30:00Z~20210308~2021年3月8日",
                "2021-03-08",
            ),
            ("08.03.2021~8.3.21~8/3/2021~08-03-2021 9:15", "2021-03-08"),
            (
                "8 March 2021~March 8th, 2021~8-Mar-21~8. März 2021~Mon, 8 Mar 2021~2021-Mar-08",
                "2021-03-08",
            ),
            ("25.03.2021~3/25/2021~2021.25.03", "2021-03-25"),
            (
                "2021.03.??~??.03.2021~03/2021~mars 2021~2021.03.00~2021.03.32",
                "2021-03-01",
            ),
            ("2021~2021.??.??~??.??.2021~2021.00.00", "2021-01-01"),
            ("mardi 9 juillet 1996~9.7.96", "1996-07-09"),
        ] {
            for text in spellings.split('~') {
                let found = day(text, DateOrder::DayFirst);
                assert_eq!(found.as_deref(), Some(expected), "{text}");
            }
        }
        for text in [
            "????.??.??",
            "0000.00.00",
            "May",
            "12",
            "1.2",
            "1.2.345",
            "9024.03.08",
        ] {
            assert_eq!(day(text, DateOrder::DayFirst), None, "{text}");
        }
    }

    #[test]
    fn the_other_dates_of_a_file_tell_the_day_from_the_month() {
        let order = |texts: &[&str]| {
            let mut evidence = DateEvidence::default();
            for text in texts {
                evidence.add(WrittenDate::read(text).unwrap());
            }
            Some(evidence.order()).filter(|_| !evidence.is_open())
        };
        assert_eq!(order(&["3/8/2021", "2021.03.25"]), None);
        assert_eq!(order(&["3/8/2021", "25/3/2021"]), Some(DateOrder::DayFirst));
        let american = order(&["3/8/2021", "3/25/2021"]).unwrap();
        for text in ["3/8/2021", "2021.03.08", "8 March 2021", "08.03.2021"] {
            assert_eq!(day(text, american).unwrap(), "2021-03-08");
        }
    }
}
