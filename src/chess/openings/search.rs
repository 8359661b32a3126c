//! Finds openings by their names as players spell them: in any order, shortened, or with a slip.

use std::{cmp::Reverse, sync::LazyLock};

use super::{
    family::first_of_each_name,
    table::{OPENINGS, Opening},
};
use crate::{
    chess::line::Line,
    error::{Result, refuse},
    text::excerpt,
};

/// Players leave these out, and swap them for each other. They stand without a final s, as all words do.
const FILLERS: [&str; 8] = [
    "the",
    "defense",
    "variation",
    "opening",
    "game",
    "system",
    "attack",
    "gambit",
];
/// Other names in common use.
const SYNONYMS: [(&str, &str); 15] = [
    ("defence", "defense"),
    ("centre", "center"),
    ("spanish", "ruy lopez"),
    ("petroff", "petrov"),
    ("gruenfeld", "grunfeld"),
    ("sveshnikov", "lasker pelikan"),
    ("volga", "benko"),
    ("saemisch", "samisch"),
    ("morra", "smith morra"),
    ("qgd", "queen gambit declined"),
    ("qga", "queen gambit accepted"),
    ("kid", "king indian defense"),
    ("kia", "king indian attack"),
    ("kga", "king gambit accepted"),
    ("kgd", "king gambit declined"),
];
/// What players mean by these words alone, where the list of names has it otherwise.
const COMMON_NAMES: [(&str, &str); 11] = [
    ("caro", "Caro-Kann Defense"),
    ("center counter", "Scandinavian Defense"),
    ("fantasy", "Caro-Kann Defense: Maróczy Variation"),
    ("caro fantasy", "Caro-Kann Defense: Maróczy Variation"),
    ("caro fantasy kann", "Caro-Kann Defense: Maróczy Variation"),
    (
        "french steinitz",
        "French Defense: Classical Variation, Steinitz Variation",
    ),
    ("jobava london", "Rapport-Jobava System"),
    ("london", "Queen's Pawn Game: London System"),
    ("orangutan", "Polish Opening"),
    (
        "pawn poisoned",
        "Sicilian Defense: Najdorf Variation, Poisoned Pawn Variation",
    ),
    (
        "rossolimo",
        "Sicilian Defense: Nyezhmetdinov-Rossolimo Attack",
    ),
];
/// Of two openings that fit equally, one is meant if it has so many times the other's named lines.
const CLEAR_PROMINENCE: usize = 3;
/// A longer text is a game, and no name.
const MOST_WORDS: usize = 200;
const CHOICES_OFFERED: usize = 8;
/// A shorter word that is cut short or misspelt could be too many others.
const SHORTEST_BEGINNING: usize = 4;
const SHORTEST_WITH_A_SLIP: usize = 6;

type Fit = fn(&str, &str) -> bool;

/// From the strictest on. Each takes a typed word and one of a name.
const FITS: [Fit; 3] = [
    |typed, word| typed == word,
    |typed, word| typed == word || (typed.len() >= SHORTEST_BEGINNING && word.starts_with(typed)),
    |typed, word| {
        typed == word
            || (typed.len() >= SHORTEST_WITH_A_SLIP && strsim::osa_distance(typed, word) <= 1)
    },
];

/// Each opening, with the words of its name.
static NAMES: LazyLock<Vec<(&Opening, Vec<String>)>> =
    LazyLock::new(|| OPENINGS.iter().map(|one| (one, words(one.name))).collect());

/// In lower-case ASCII and without a final s, so that "King's", "Kings" and "King" are one.
fn words(text: &str) -> Vec<String> {
    let plain = deunicode::deunicode(text)
        .to_lowercase()
        .replace(['\'', '`'], "");
    let words = plain.split(|letter: char| !letter.is_ascii_alphanumeric());
    (words.map(|word| word.strip_suffix('s').unwrap_or(word)))
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn usual_words(text: &str) -> Vec<String> {
    let usual = |word: String| match SYNONYMS.iter().find(|(other, _)| *other == word) {
        Some((_, usual)) => words(usual),
        None => vec![word],
    };
    words(text).into_iter().flat_map(usual).collect()
}

/// The opening of this very name, or of this common one.
fn by_whole_name(text: &str) -> Option<&'static Opening> {
    let mut telling = usual_words(text);
    telling.retain(|word| !is_filler(word) || word == "gambit" || word == "attack");
    telling.sort();
    let common = COMMON_NAMES
        .iter()
        .find(|(common, _)| words(common) == telling);
    let name = words(common.map_or(text, |(_, name)| name));
    let named = NAMES.iter().filter(|(_, words)| *words == name);
    first_of_each_name(named.map(|&(one, _)| one))
        .first()
        .copied()
}

fn is_filler(word: &str) -> bool {
    FILLERS.contains(&word)
}

/// The typed words, and the strictest way in which some names hold them all.
struct Found {
    typed: Vec<String>,
    fits: Fit,
    openings: Vec<&'static Opening>,
}

impl Found {
    /// A word such as "Spanish" stands for another name, and in some names for itself.
    fn new(text: &str) -> Option<Self> {
        Self::of(usual_words(text)).or_else(|| Self::of(words(text)))
    }

    fn of(all: Vec<String>) -> Option<Self> {
        // A gambit is another line than the opening of the same name.
        let is_needed = |word: &&String| !is_filler(word) || *word == "gambit";
        let needed = Vec::from_iter(all.iter().filter(is_needed).cloned());
        if needed.is_empty() {
            return None;
        }

        FITS.into_iter().find_map(|fits| {
            let holds_all = |name: &[String]| {
                (needed.iter()).all(|typed| name.iter().any(|word| fits(typed, word)))
            };
            let openings = NAMES.iter().filter(|(_, name)| holds_all(name));
            let openings = Vec::from_iter(openings.map(|&(one, _)| one));
            (!openings.is_empty()).then(|| Self {
                typed: all.clone(),
                fits,
                openings,
            })
        })
    }

    fn is_typed(&self, word: &str) -> bool {
        self.typed.iter().any(|typed| (self.fits)(typed, word))
    }

    /// How many words the user did not type, in the parts of the name that they did type. `None`
    /// if they typed nothing of its last part, and so meant the line above it.
    fn distance(&self, opening: &Opening) -> Option<usize> {
        let is_typed = |word: &String| self.is_typed(word);
        let mut seen: Vec<String> = Vec::new();
        let mut distances = Vec::new();
        for part in opening.name.split([':', ',']) {
            let part = words(part);
            let is_new = |word: &String| is_typed(word) && !seen.contains(word);
            let is_meant =
                (part.iter()).any(|word| is_new(word) && (!is_filler(word) || word == "gambit"));
            let missing = part
                .iter()
                .filter(|word| !is_typed(word) && !is_filler(word));
            distances.push(is_meant.then(|| missing.count()));
            seen.extend(part);
        }
        (*distances.last()?)?;
        Some(distances.into_iter().flatten().sum())
    }
}

/// The one opening that a name stands for, if any. A name that fits several is refused with them.
pub(crate) fn named(text: &str) -> Result<Option<&'static Opening>> {
    if let Some(opening) = by_whole_name(text) {
        return Ok(Some(opening));
    }
    let Some(found) = Found::new(text) else {
        return Ok(None);
    };
    let mut choices = first_of_each_name(found.openings.iter().copied());

    if found.typed.iter().all(|word| is_filler(word)) {
        return Ok(None);
    }
    let nearest = choices.iter().filter_map(|one| found.distance(one)).min();
    choices.retain(|one| found.distance(one) == nearest);
    // "Marshall Attack" is not the Marshall Gambit, and "Four Knights" is no line of the English.
    let last_part = |one: &Opening| words(one.name.rsplit([':', ',']).next().unwrap_or_default());
    prefer(&mut choices, |one| {
        last_part(one)
            .iter()
            .any(|word| is_filler(word) && found.is_typed(word))
    });
    prefer(&mut choices, |one| {
        words(one.name)
            .iter()
            .all(|word| is_filler(word) || found.is_typed(word))
    });
    let all = choices.clone();
    prefer(&mut choices, |one| {
        let is_shorter = |other: &&Opening| {
            other.family() == one.family()
                && other.name.matches(',').count() < one.name.matches(',').count()
        };
        !all.iter().any(is_shorter)
    });
    choices.sort_by_cached_key(|one| Reverse(one.prominence()));
    match choices[..] {
        [first, second, ..] if first.prominence() < CLEAR_PROMINENCE * second.prominence() => {
            let names = choices.iter().take(CHOICES_OFFERED).map(|one| one.name);
            let more = (choices.len().checked_sub(CHOICES_OFFERED + 1))
                .map_or(String::new(), |more| format!("; and {} more", more + 1));
            refuse!(
                "\"{}\" fits several openings: {}{more}",
                excerpt(text.trim()),
                Vec::from_iter(names).join("; ")
            )
        }
        _ => Ok(choices.first().copied()),
    }
}

/// Keeps only such choices, if there are any.
fn prefer(choices: &mut Vec<&'static Opening>, is_preferred: impl Fn(&Opening) -> bool) {
    if choices.iter().any(|one| is_preferred(one)) {
        choices.retain(|one| is_preferred(one));
    }
}

/// A text that is a name, or a name and then moves, with the name's own moves in its place.
pub(crate) fn with_name_as_moves(text: &str) -> Result<Option<String>> {
    let is_move = |word: &&str| {
        word.contains(|letter: char| letter.is_ascii_digit()) || word.starts_with("O-O")
    };
    let words = Vec::from_iter(text.split_whitespace());
    let (name, moves) = words.split_at(words.iter().position(is_move).unwrap_or(words.len()));
    if name.is_empty() || words.len() > MOST_WORDS {
        return Ok(None);
    }
    // Some names hold moves themselves.
    if let Ok(Some(opening)) = named(text)
        && opening.name.contains(moves.first().unwrap_or(&""))
    {
        return Ok(Some(opening.moves.to_owned()));
    }
    let Some(opening) = named(&name.join(" "))? else {
        return Ok(None);
    };
    let moves = moves.join(" ");
    if !is_numbered_as(&moves, opening.plies()) {
        refuse!(
            "{} is {}, so \"{}\" does not follow it: give the moves in between",
            opening.name,
            Line::of(opening).numbered_moves(),
            excerpt(&moves)
        );
    }
    Ok(Some(format!("{} {moves}", opening.moves)))
}

/// Whether the first move's number, if it has one, is that of the move after so many plies.
fn is_numbered_as(moves: &str, plies: usize) -> bool {
    let moves = moves.replace('…', "...");
    let after_number = moves.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = moves[..moves.len() - after_number.len()]
        .parse::<usize>()
        .ok();
    let gap = after_number.chars().take_while(|&c| c == '.' || c == ' ');
    let dots = gap.filter(|&c| c == '.').count();
    dots == 0
        || (number.is_none_or(|number| number == plies / 2 + 1) && (dots > 1) == (plies % 2 == 1))
}

/// The openings whose names hold all the words. A word may also be an ECO code, its beginning such
/// as B9, or a range such as B90-B99. They come in the order of their codes.
pub(crate) fn search(text: &str) -> Vec<&'static Opening> {
    let (codes, words): (Vec<_>, Vec<_>) = text
        .split_whitespace()
        .partition(|word| eco_range(word).is_some());
    let mut openings = match words[..] {
        [] => Vec::from_iter(OPENINGS.iter()),
        _ => Found::new(&words.join(" ")).map_or(Vec::new(), |found| found.openings),
    };
    let ranges = Vec::from_iter(codes.into_iter().filter_map(eco_range));
    openings.retain(|one| {
        ranges.is_empty()
            || (ranges.iter()).any(|[first, last]| (&first[..]..=&last[..]).contains(&one.eco))
    });
    openings.sort_by_cached_key(|one| (one.eco, one.name, one.plies()));
    openings
}

/// The first and the last code.
fn eco_range(word: &str) -> Option<[String; 2]> {
    let word = word.to_ascii_uppercase();
    let (first, last) = word.split_once('-').unwrap_or((&word, &word));
    let is_code = |code: &str| {
        code.len() <= 3
            && code.starts_with(|volume| ('A'..='E').contains(&volume))
            && code.bytes().skip(1).all(|digit| digit.is_ascii_digit())
    };
    (is_code(first) && is_code(last)).then(|| [format!("{first:0<3}"), format!("{last:9<3}")])
}
