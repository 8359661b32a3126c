//! Who plays in a collection of games, and which of its names are one person's.

use std::{cmp::Reverse, collections::HashMap};

use super::names::Name;
use crate::{
    error::{Result, refuse},
    text::excerpt,
};

/// Beyond this many names, the rarest are forgotten.
const MOST_NAMES: usize = 100_000;
/// Up to this many that resemble a wanted name are never forgotten.
const MOST_KEPT: usize = 10_000;
/// Games belong to a person who is in this share of them.
const NEARLY_EVERY_GAME: f64 = 0.8;
/// Such a person has a spelling among this many of the commonest.
const COMMONEST: usize = 10;
const NAMES_OFFERED: usize = 5;

/// How many games each spelling has.
#[derive(Default)]
pub(crate) struct Roster {
    wanted: Vec<Name>,
    games: u64,
    resembling: HashMap<String, u64>,
    others: HashMap<String, u64>,
    distinctions: HashMap<String, Distinctions>,
}

/// What tells a spelling from one that looks like a form of it.
#[derive(Clone, Default)]
struct Distinctions {
    fide_id: Option<u64>,
    /// The opponents whose names share a word with it. Nobody plays themselves.
    namesakes_met: Vec<String>,
}

/// A roster's names, read, with the commonest first.
pub(crate) struct Players {
    games: u64,
    entries: Vec<Entry>,
}

struct Entry {
    text: String,
    name: Name,
    games: u64,
    distinctions: Distinctions,
}

impl Entry {
    fn is_apart_from(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.distinctions, &other.distinctions);
        own.namesakes_met.contains(&other.text)
            || own
                .fide_id
                .zip(theirs.fide_id)
                .is_some_and(|(own, theirs)| own != theirs)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Person {
    /// The fullest spelling comes first.
    pub spellings: Vec<String>,
    /// Names that may be theirs or another's, and so are not counted.
    pub doubtful: Vec<String>,
    games: u64,
}

/// Whose games a collection holds.
pub(crate) enum Owner {
    One(Person),
    /// The same two meet in nearly every game.
    Either([String; 2]),
    Nobody,
}

/// A name as a roster keeps it.
pub(crate) fn spelling(text: &str) -> String {
    excerpt(text.trim())
}

impl Roster {
    pub(crate) fn looking_for(wanted: &[String]) -> Self {
        Self {
            wanted: Vec::from_iter(wanted.iter().map(|text| Name::new(text))),
            ..Self::default()
        }
    }

    pub(crate) fn add_game(&mut self, [white, black]: [Option<&str>; 2]) {
        self.games += 1;
        for text in white.into_iter().chain(black.filter(|_| black != white)) {
            self.count(spelling(text), 1);
        }
        if let Some((white, black)) = white
            .zip(black)
            .filter(|&(white, black)| white != black && share_a_word(white, black))
        {
            for (one, other) in [(white, black), (black, white)] {
                self.distinguish(spelling(one), None, &[spelling(other)]);
            }
        }
    }

    pub(crate) fn add_fide_id(&mut self, name: &str, id: u64) {
        self.distinguish(spelling(name), Some(id), &[]);
    }

    fn distinguish(&mut self, text: String, fide_id: Option<u64>, namesakes_met: &[String]) {
        let has_room =
            self.distinctions.len() < MOST_NAMES || self.distinctions.contains_key(&text);
        if has_room && (fide_id.is_some() || !namesakes_met.is_empty()) {
            let known = self.distinctions.entry(text).or_default();
            known.fide_id = known.fide_id.or(fide_id);
            for other in namesakes_met {
                if known.namesakes_met.len() < COMMONEST && !known.namesakes_met.contains(other) {
                    known.namesakes_met.push(other.clone());
                }
            }
        }
    }

    pub(crate) fn add_all(&mut self, players: &Players) {
        self.games += players.games;
        for entry in &players.entries {
            self.count(entry.text.clone(), entry.games);
            let Distinctions {
                fide_id,
                namesakes_met,
            } = &entry.distinctions;
            self.distinguish(entry.text.clone(), *fide_id, namesakes_met);
        }
    }

    fn count(&mut self, text: String, games: u64) {
        if let Some(count) = (self.resembling.get_mut(&text)).or(self.others.get_mut(&text)) {
            *count += games;
            return;
        }
        let resembles = |wanted: &Name| {
            let name = Name::new(&text);
            name.is(wanted)
                || (self.resembling.len() < MOST_KEPT
                    && (wanted.is_part_of(&name) || name.is_part_of(wanted)))
        };
        if self.resembling.len() < MOST_NAMES && self.wanted.iter().any(resembles) {
            self.resembling.insert(text, games);
            return;
        }
        // Every name loses a game, which a name that is in nearly all of them hardly feels.
        while self.others.len() >= MOST_NAMES {
            self.others.retain(|_, count| {
                *count -= 1;
                *count > 0
            });
        }
        self.others.insert(text, games);
    }

    pub(crate) fn players(mut self) -> Players {
        let counts = self.resembling.into_iter().chain(self.others);
        let mut entries = Vec::from_iter(counts.map(|(text, games)| Entry {
            name: Name::new(&text),
            distinctions: self.distinctions.remove(&text).unwrap_or_default(),
            text,
            games,
        }));
        entries.sort_by(|one, other| (other.games, &one.text).cmp(&(one.games, &other.text)));
        Players {
            games: self.games,
            entries,
        }
    }
}

impl Players {
    /// The person whom a name means. It is refused if it fits several.
    pub(crate) fn find(&self, text: &str) -> Result<Option<Person>> {
        let wanted = Name::new(text);
        let exact = self.those(|name| name.is(&wanted));
        // A name that is found as it was given shuts out those that only contain its words.
        let mut fitting = if exact.is_empty() {
            self.those(|name| wanted.is_part_of(name))
        } else {
            self.those(|name| wanted.abbreviates(name))
        };
        fitting.retain(|one| one.name.is(&wanted) || !is_apart(one, &exact));
        let is_meant_as_given = match fullest(&exact)[..] {
            [_] if wanted.is_one_word() => 2 * games(&exact) > games(&fitting),
            [_] => true,
            _ => false,
        };
        let meant = match fullest(&fitting)[..] {
            [] => &wanted,
            [one] => &one.name,
            _ if is_meant_as_given => &exact[0].name,
            ref several => refuse!(
                "\"{}\" fits several players, so give one name in full: {}",
                excerpt(text),
                listed(several.iter().copied())
            ),
        };
        Ok(Some(self.person(meant, &wanted)).filter(|person| person.games > 0))
    }

    /// The spellings of just this name, as a site's user has.
    pub(crate) fn find_exactly(&self, text: &str) -> Option<Person> {
        let wanted = Name::new(text);
        let exact = self.those(|name| name.is(&wanted));
        (!exact.is_empty()).then(|| Person::of(&exact, &[]))
    }

    pub(crate) fn owner(&self) -> Owner {
        let mut people: Vec<Person> = Vec::new();
        let named = self.entries.iter().filter(|entry| entry.name.is_someone());
        for entry in named.take(COMMONEST) {
            if !(people.iter()).any(|person| person.spellings.contains(&entry.text)) {
                people.extend(self.find(&entry.text).ok().flatten());
            }
        }
        people.retain(|person| person.games as f64 >= NEARLY_EVERY_GAME * self.games as f64);
        people.sort_by_key(|person| Reverse(person.games));
        match &people[..] {
            [one, other, ..] if one.games == other.games => {
                Owner::Either([one, other].map(|person| person.spellings[0].clone()))
            }
            [one, ..] => Owner::One(one.clone()),
            [] => Owner::Nobody,
        }
    }

    pub(crate) fn games(&self) -> u64 {
        self.games
    }

    pub(crate) fn commonest(&self) -> Vec<String> {
        let entries = self.entries.iter().take(NAMES_OFFERED);
        Vec::from_iter(entries.map(|entry| entry.text.clone()))
    }

    pub(crate) fn nearest(&self, text: &str) -> String {
        let wanted = Name::new(text);
        let mut entries = Vec::from_iter(&self.entries);
        entries.sort_by_cached_key(|entry| wanted.distance_to(&entry.name));
        listed(entries.into_iter().take(NAMES_OFFERED))
    }

    fn those(&self, is_taken: impl Fn(&Name) -> bool) -> Vec<&Entry> {
        Vec::from_iter(self.entries.iter().filter(|entry| is_taken(&entry.name)))
    }

    /// A short form of the name is theirs unless it could be someone else's too.
    fn person(&self, meant: &Name, wanted: &Name) -> Person {
        let same = self.those(|name| name.is(meant));
        let in_two_spellings = same.iter().find(|entry| entry.name.has_two_spellings());
        let meant = in_two_spellings.map_or(meant, |entry| &entry.name);
        let is_rival = |name: &Name| !name.abbreviates(meant) && !meant.abbreviates(name);
        let is_theirs = |short: &Name| {
            let is_shared = |other: &Entry| short.abbreviates(&other.name) && is_rival(&other.name);
            short.abbreviates(meant)
                && (short.is(wanted) || !short.is_one_word())
                && !self.entries.iter().any(is_shared)
        };
        let mut theirs = self.those(|name| name.is(meant));
        let mut short = self.those(|name| !name.is(meant) && is_theirs(name));
        short.retain(|one| !is_apart(one, &theirs));
        theirs.extend(short);
        let doubtful = self.those(|name| {
            let is_longer = !meant.is_one_word() && !meant.is_handle() && meant.is_part_of(name);
            (is_longer || name.abbreviates(meant)) && !name.is(meant) && !is_theirs(name)
        });
        Person::of(&theirs, &doubtful)
    }
}

impl Person {
    fn of(theirs: &[&Entry], doubtful: &[&Entry]) -> Self {
        let texts = |entries: &[&Entry]| Vec::from_iter(entries.iter().map(|one| one.text.clone()));
        Self {
            spellings: texts(theirs),
            doubtful: texts(doubtful),
            games: games(theirs),
        }
    }
}

fn is_apart(one: &Entry, others: &[&Entry]) -> bool {
    others.iter().any(|other| one.is_apart_from(other))
}

/// A quick test, since every game of a large file goes through it.
fn share_a_word(one: &str, other: &str) -> bool {
    (one.split([' ', ',', '.'])).any(|word| word.len() > 1 && other.contains(word))
}

fn games(entries: &[&Entry]) -> u64 {
    entries.iter().map(|entry| entry.games).sum()
}

/// One entry for each person, up to a few more than can be offered: those that no other spells out.
fn fullest<'a>(entries: &[&'a Entry]) -> Vec<&'a Entry> {
    let mut ordered = entries.to_vec();
    ordered.sort_by_key(|entry| !entry.name.has_two_spellings());
    let mut found: Vec<&Entry> = Vec::new();
    for entry in ordered {
        let name = &entry.name;
        let is_spelled_out = |other: &&Entry| {
            name.abbreviates(&other.name)
                && !other.name.abbreviates(name)
                && !entry.is_apart_from(other)
        };
        if !found.iter().any(|other| other.name.is(name)) && !entries.iter().any(is_spelled_out) {
            found.push(entry);
        }
        if found.len() == 2 * NAMES_OFFERED {
            break;
        }
    }
    found
}

fn listed<'a>(entries: impl Iterator<Item = &'a Entry>) -> String {
    Vec::from_iter(entries.map(|entry| entry.text.as_str())).join("; ")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each name has White in one game, against someone new.
    fn players(names: &str) -> Players {
        let mut roster = Roster::default();
        for (number, name) in names.split("; ").enumerate() {
            roster.add_game([Some(name), Some(&format!("guest{number}"))]);
        }
        roster.players()
    }

    fn found(names: &str, wanted: &str) -> String {
        match players(names).find(wanted) {
            Ok(person) => person.map_or(String::new(), |person| person.spellings.join("; ")),
            Err(refusal) => refusal.to_string(),
        }
    }

    #[test]
    fn a_name_finds_every_spelling_of_one_person() {
        for (names, wanted, expected) in [
            (
                "Doe, Jan; Jan Doe; Doe, Kim",
                "jan doe",
                "Doe, Jan; Jan Doe",
            ),
            ("Doe, Jan; Doe,J; Doe", "Doe", "Doe, Jan; Doe; Doe,J"),
            ("Doe, Jan; Doe, J.; Doe, Jim", "Doe, Jan", "Doe, Jan"),
            ("Doe, J.", "Jan Doe", "Doe, J."),
            ("Doe, Jan; Doe, Jan P.", "Doe, Jan", "Doe, Jan P.; Doe, Jan"),
            ("Ruiz, Ana; Ruiz Gil, Ana", "Ana Ruiz", "Ruiz, Ana"),
            (
                "Muller; Müller; Mueller",
                "Mueller",
                "Mueller; Muller; Müller",
            ),
            ("ann; ann-b; Ann Lee", "Ann", "ann"),
            ("club-1950", "club", "club-1950"),
            ("Doe, Jan", "Roe", ""),
        ] {
            assert_eq!(found(names, wanted), expected, "{wanted} among {names}");
        }
    }

    #[test]
    fn a_name_that_fits_two_people_is_refused_with_both() {
        for (names, wanted) in [
            ("Smith, Anna; Smith, John", "Smith"),
            ("Smith, Anna; Smith, John; Smith", "Smith"),
            ("Smith, Anna; Smith, Alex", "A. Smith"),
            ("Smith, Anna; Jones, Anna", "Anna"),
        ] {
            let refusal = found(names, wanted);
            let is_offered = |name| refusal.contains(name);
            assert!(refusal.contains("several"), "{refusal}");
            assert!(names.split("; ").take(2).all(is_offered), "{refusal}");
        }
    }

    #[test]
    fn names_that_meet_or_have_two_ids_are_two_people() {
        let names = ["Meier, J.", "Meier, Jan"];
        let (mut met, mut with_ids) = (Roster::default(), Roster::default());
        met.add_game(names.map(Some));
        for (id, name) in (1..).zip(names) {
            with_ids.add_game([Some(name), None]);
            with_ids.add_fide_id(name, id);
        }
        for players in [met.players(), with_ids.players()] {
            for name in names {
                assert_eq!(players.find(name).unwrap().unwrap().spellings, [name]);
            }
            assert!(players.find("Meier").is_err());
        }
    }

    #[test]
    fn the_owner_is_in_nearly_every_game_under_any_spelling() {
        let owner = |names| match players(names).owner() {
            Owner::One(person) => person.spellings.len().to_string(),
            Owner::Either(_) => "either".to_owned(),
            Owner::Nobody => "nobody".to_owned(),
        };
        assert_eq!(owner("Doe, Jan; Jan Doe; Doe,Jan; Doe, J.; Roe, Kim"), "4");
        assert_eq!(owner("Smith, Anna; Smith, John"), "nobody");
        assert_eq!(owner("NN; NN"), "nobody");
        assert_eq!(owner("Doe, Jan"), "either");
    }

    #[test]
    fn endless_names_push_out_neither_the_wanted_nor_the_commonest() {
        let mut roster = Roster::looking_for(&["Roe".to_owned()]);
        roster.add_game([Some("Roe, Kim"), None]);
        roster.wanted.clear();
        for number in 0..MOST_NAMES + 10 {
            roster.add_game([Some("Doe"), Some(&number.to_string())]);
        }
        let players = roster.players();
        assert!(players.entries.len() < 20);
        assert!(players.find("Roe").unwrap().is_some());
        assert!(matches!(players.owner(), Owner::One(_)));
    }
}
