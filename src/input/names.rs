//! A player's name, whatever its word order, accents, titles and initials.

use deunicode::deunicode;

use crate::text::excerpt;

const TITLES: [&str; 14] = [
    "GM", "IM", "FM", "CM", "NM", "WGM", "WIM", "WFM", "WCM", "Dr", "Prof", "Mr", "Mrs", "Ms",
];
/// What programs write where they have no name.
const PLACEHOLDERS: [&str; 8] = [
    "nn",
    "anonymous",
    "unknown",
    "white",
    "black",
    "bye",
    "na",
    "tbd",
];
/// These letters are written either bare or with a second one, as in Muller and Mueller.
const DIGRAPHS: [(char, &str); 5] = [
    ('ä', "ae"),
    ('ö', "oe"),
    ('ø', "oe"),
    ('ü', "ue"),
    ('å', "aa"),
];

#[derive(Debug, Clone)]
pub(crate) struct Name {
    /// Initials come last.
    words: Vec<Word>,
    has_comma: bool,
    /// The whole of a name without spaces, such as a user's on a site, where each sign counts.
    handle: Option<String>,
}

#[derive(Debug, Clone)]
struct Word {
    plain: String,
    with_digraphs: String,
    /// It stands before the comma, or else last.
    is_surname: bool,
}

impl Word {
    fn new(text: &str) -> Self {
        let lower = text.to_lowercase();
        let spelled_out = (DIGRAPHS.iter()).fold(lower.clone(), |word, (letter, digraph)| {
            word.replace(*letter, digraph)
        });
        Self {
            plain: folded(&lower),
            with_digraphs: folded(&spelled_out),
            is_surname: false,
        }
    }

    fn is(&self, other: &Self) -> bool {
        self.plain == other.plain || self.with_digraphs == other.with_digraphs
    }

    fn is_initial(&self) -> bool {
        matches!(self.plain.as_bytes(), [letter] if letter.is_ascii_alphabetic())
    }

    fn stands_for(&self, other: &Self) -> bool {
        self.is(other) || (self.is_initial() && other.plain.starts_with(&self.plain))
    }
}

/// In small ASCII letters, without apostrophes.
fn folded(text: &str) -> String {
    let mut ascii = deunicode(text).to_lowercase();
    ascii.retain(|c| !"'`\"".contains(c));
    ascii
}

/// A rating or a federation, as in `Doe, Jan (1850)` or `Doe, Jan (NED)`.
fn is_remark(word: &str) -> bool {
    let inside = word.strip_prefix(['(', '[']);
    let inside = inside.and_then(|rest| rest.strip_suffix([')', ']']));
    inside.is_some_and(|inside| !inside.contains(char::is_lowercase))
}

fn words_in(text: &str) -> Vec<Word> {
    let pieces = text.split_whitespace().filter(|piece| !is_remark(piece));
    pieces
        .flat_map(|piece| piece.split([',', '.', '-', '‐', '–', '(', ')']))
        .filter(|word| !TITLES.contains(word) || *word == text.trim())
        .map(Word::new)
        .filter(|word| !word.plain.is_empty())
        .collect()
}

impl Name {
    pub(crate) fn new(text: &str) -> Self {
        let text = excerpt(text.trim());
        let parts = text.split_once(',');
        let mut words = words_in(parts.map_or(&text, |(surname, _)| surname));
        if let Some((_, given_names)) = parts {
            words.iter_mut().for_each(|word| word.is_surname = true);
            words.extend(words_in(given_names));
        } else if let Some(last) = words.iter_mut().rfind(|word| !word.is_initial()) {
            last.is_surname = true;
        }
        let is_one_piece = !text.contains(|c: char| c.is_whitespace() || ",.".contains(c));
        words.sort_by_key(Word::is_initial);
        Self {
            has_comma: parts.is_some(),
            handle: (is_one_piece && words.len() > 1).then(|| folded(&text)),
            words,
        }
    }

    /// False for `?`, `NN` and the like.
    pub(crate) fn is_someone(&self) -> bool {
        let letters = self.words.iter().flat_map(|word| word.plain.chars());
        let letters = String::from_iter(letters.filter(char::is_ascii_alphanumeric));
        !letters.is_empty() && !PLACEHOLDERS.contains(&letters.as_str())
    }

    /// "Doe, Jan" is "Jan Doe".
    pub(crate) fn is(&self, other: &Self) -> bool {
        match (&self.handle, &other.handle) {
            (Some(own), Some(other)) => own == other,
            _ => (self.left_over_in(other, Word::is)).is_some_and(|rest| rest.is_empty()),
        }
    }

    /// Each of its words is one of the other's, or the initial of one.
    pub(crate) fn is_part_of(&self, other: &Self) -> bool {
        self.left_over_in(other, Word::stands_for).is_some()
    }

    /// It is the other, or a short way to write it: "Doe, J." and "Doe" for "Doe, Jan", and that for
    /// "Doe, Jan P.". But "Garcia, Jose" may well be another than "Garcia Lopez, Jose".
    pub(crate) fn abbreviates(&self, other: &Self) -> bool {
        if self.handle.is_some() || other.handle.is_some() {
            return self.is(other);
        }
        let Some(rest) = self.left_over_in(other, Word::stands_for) else {
            return false;
        };
        let has_surname = || {
            let mut surnames = other.words.iter().filter(|word| word.is_surname);
            surnames.any(|surname| self.words.iter().any(|word| word.is(surname)))
        };
        let is_short = self.is_one_word() || self.words.iter().any(Word::is_initial);
        rest.iter().all(|word| word.is_initial()) || (is_short && has_surname())
    }

    pub(crate) fn is_one_word(&self) -> bool {
        self.words.len() == 1
    }

    pub(crate) fn is_handle(&self) -> bool {
        self.handle.is_some()
    }

    /// Müller is both Muller and Mueller, which are not each other.
    pub(crate) fn has_two_spellings(&self) -> bool {
        (self.words.iter()).any(|word| word.plain != word.with_digraphs)
    }

    /// In alphabetical order, so that they are the same however the name is written.
    pub(crate) fn initials(&self) -> String {
        let firsts = self
            .words
            .iter()
            .filter_map(|word| word.plain.chars().next());
        let mut initials = Vec::from_iter(firsts);
        initials.sort_unstable();
        String::from_iter(initials)
    }

    /// How many slips of the pen lie between its words and the nearest of the other's.
    pub(crate) fn distance_to(&self, other: &Self) -> usize {
        let slips = |word: &Word| {
            let others = other.words.iter();
            let slips = others.map(|other| strsim::damerau_levenshtein(&word.plain, &other.plain));
            slips.min().unwrap_or(word.plain.len())
        };
        self.words.iter().map(slips).sum()
    }

    /// The other's words that remain when each of its own has taken one.
    fn left_over_in<'a>(
        &self,
        other: &'a Self,
        takes: fn(&Word, &Word) -> bool,
    ) -> Option<Vec<&'a Word>> {
        let mut rest = Vec::from_iter(&other.words);
        let mut shares_surname = false;
        for word in &self.words {
            let taken = rest.remove(rest.iter().position(|other| takes(word, other))?);
            shares_surname |= word.is_surname && taken.is_surname;
        }
        // "Martin, Thomas" is not "Thomas, Martin".
        let is_reversed = self.has_comma && other.has_comma && !shares_surname;
        (!self.words.is_empty() && !is_reversed).then_some(rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_the_same_in_any_order_and_spelling() {
        for (one, other, is_same) in [
            ("Doe, Jan", "jan  DOE", true),
            ("Doe,Jan", "GM Jan Doe (2510)", true),
            ("Pérez, José", "Jose Perez", true),
            ("Pe\u{301}rez, Jose\u{301}", "Pérez, José", true),
            ("Müller, Jörg", "Mueller, Joerg", true),
            ("Müller, Jörg", "Muller, Jorg", true),
            ("Łoś, Michał", "Los, Michal", true),
            ("O’Brien, Mary-Ann", "Mary Ann OBrien", true),
            ("van der Berg, Jan", "Berg, Jan van der", true),
            ("Иванов, Иван", "Иван Иванов", true),
            ("Doe, Michael", "Doe, Michal", false),
            ("Martin, Thomas", "Thomas, Martin", false),
            ("dark-knight", "knight-dark", false),
            ("Smith, Anna", "Smith, John", false),
            ("Doe, J.", "Doe, Jan", false),
        ] {
            assert_eq!(Name::new(one).is(&Name::new(other)), is_same, "{one}");
        }
    }
}
