//! Reads the arguments of `position`, `go` and `setoption`.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr, time::Duration};

use shakmaty::{Chess, Color, Move, Position, uci::UciMove};

use crate::{
    chess::{
        continuation, fen,
        line::{Line, MAX_PLIES},
    },
    error::{Error, Result, refuse},
    search::limits::{Clock, Limits},
    text::excerpt,
};

const PLIES_THAT_MATTER: usize = 200;
/// A year. No time is longer, so that sums of them cannot overflow.
const LONGEST_MILLISECONDS: u64 = 365 * 24 * 3_600_000;

pub(super) fn position(words: &[&str], chess960: bool) -> Result<Line> {
    let (start, moves) = split_at(words, "moves");
    let mut line = Line::new(match start {
        ["startpos"] => Chess::default(),
        ["fen", fields @ ..] => fen::read(&fields.join(" "), chess960)?,
        _ => refuse!("position needs startpos or fen, and then perhaps moves"),
    });
    for word in moves {
        if line.moves().len() == MAX_PLIES {
            line = latest_part(&line);
        }
        line.push(legal_move(line.end_position(), word)?)?;
    }
    Ok(line)
}

/// Nothing earlier bears on a repetition or on the fifty-move rule.
fn latest_part(line: &Line) -> Line {
    let (earlier, later) = line
        .moves()
        .split_at(line.moves().len() - PLIES_THAT_MATTER);
    Line::new(continuation::after(line.start(), earlier)).followed_by(later)
}

fn legal_move(position: &Chess, word: &str) -> Result<Move> {
    word.parse::<UciMove>()
        .ok()
        .and_then(|read| read.to_move(position).ok())
        .ok_or_else(|| {
            Error::Input(format!(
                "{} is not legal in {}",
                excerpt(word),
                fen::write(position)
            ))
        })
}

pub(crate) struct Go {
    pub limits: Limits,
    /// The best move must not be given before `stop`.
    pub waits_for_stop: bool,
}

impl Go {
    /// Whether only `stop` can be relied on to end it.
    pub(super) fn is_endless(&self) -> bool {
        let Limits {
            depth,
            nodes,
            move_time,
            clock,
            ..
        } = &self.limits;
        self.waits_for_stop
            || (depth.or(*nodes).is_none() && move_time.is_none() && clock.is_none())
    }
}

/// Words that it does not know are passed over, as UCI asks.
pub(super) fn go(words: &[&str], position: &Chess) -> Result<Go> {
    // Some GUIs send a negative time when the flag has fallen.
    let number = |key: &str| -> Result<Option<u64>> {
        let Some(at) = words.iter().position(|word| *word == key) else {
            return Ok(None);
        };
        match words.get(at + 1).and_then(|word| word.parse::<i128>().ok()) {
            Some(number) => Ok(Some(number.clamp(0, u64::MAX.into()) as u64)),
            None => refuse!("go {key} needs a whole number"),
        }
    };
    let time = |key| -> Result<Option<Duration>> {
        Ok(number(key)?.map(|count| Duration::from_millis(count.min(LONGEST_MILLISECONDS))))
    };
    let (left, increment) = match position.turn() {
        Color::White => (time("wtime")?, time("winc")?),
        Color::Black => (time("btime")?, time("binc")?),
    };
    let moves_to_go = number("movestogo")?
        .and_then(|moves| u32::try_from(moves).ok())
        .filter(|&moves| moves > 0);
    let listed = split_at(words, "searchmoves").1.iter();
    let mate = number("mate")?;
    let limits = Limits {
        // A mate may not exist. With pruning, finding one takes more depth than its length.
        depth: number("depth")?.or(mate.map(|moves| moves.saturating_mul(3).saturating_add(10))),
        nodes: number("nodes")?,
        mate,
        move_time: time("movetime")?,
        clock: left.map(|left| Clock {
            left,
            increment: increment.unwrap_or_default(),
            moves_to_go,
        }),
        only: (listed.take_while(|word| word.parse::<UciMove>().is_ok()))
            .map(|word| legal_move(position, word))
            .collect::<Result<_>>()?,
        ..Limits::default()
    };
    Ok(Go {
        limits,
        waits_for_stop: words.contains(&"infinite") || words.contains(&"ponder"),
    })
}

/// The name in lower case, and the value.
pub(super) fn option(words: &[&str]) -> (String, String) {
    let (name, value) = split_at(split_at(words, "name").1, "value");
    (name.join(" ").to_lowercase(), value.join(" "))
}

pub(crate) fn flag(name: &str, value: &str) -> Result<bool> {
    (value.to_lowercase().parse())
        .map_err(|_| Error::Input(format!("{name} must be true or false")))
}

pub(crate) fn number<N: FromStr + PartialOrd + Display>(
    name: &str,
    value: &str,
    range: RangeInclusive<N>,
) -> Result<N> {
    match value.parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => refuse!("{name} must be from {} to {}", range.start(), range.end()),
    }
}

pub(crate) fn unknown_option(name: &str) -> Error {
    Error::Input(format!("unknown option \"{}\"", excerpt(name)))
}

/// The words before a keyword, and those after it.
fn split_at<'a, 'b>(words: &'a [&'b str], keyword: &str) -> (&'a [&'b str], &'a [&'b str]) {
    match words.iter().position(|word| *word == keyword) {
        Some(at) => (&words[..at], &words[at + 1..]),
        None => (words, &[]),
    }
}
