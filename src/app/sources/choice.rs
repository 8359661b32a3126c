//! Which records count: the latest of the person's, each game once, and only their usual play.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use chrono::NaiveTime;

use super::opened::Opened;
use crate::{
    app::task::Control,
    chess::side::Side,
    error::Result,
    input::{
        Day, RawRecord,
        identity::Identity,
        left_out::LeftOut,
        unusual::{Interest, Unusual},
    },
    text::excerpt,
};

/// A game is compared with at most so many others that have its moves.
const MOST_COMPARED: usize = 200;

/// Where a game stands in time. Among games of one time or of none, the later in the input is the later.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Time {
    pub day: Option<Day>,
    of_day: Option<NaiveTime>,
    input: usize,
    place: i64,
}

impl Time {
    /// Since 1970. A game without a time of day is taken to begin its day.
    pub(crate) fn seconds(self) -> Option<i64> {
        Some(
            self.day?
                .0
                .and_time(self.of_day.unwrap_or_default())
                .and_utc()
                .timestamp(),
        )
    }
}

#[derive(Default)]
pub(super) struct Choice {
    /// By the source's index and the record's number.
    pub records: BTreeMap<(usize, u64), Time>,
    /// How many of them are games that count.
    pub games: usize,
    pub left_out: LeftOut,
    /// Of the few records of a person's own file that do not name them.
    pub note: Option<String>,
}

/// The latest games so far, with those between them that do not count. Only this is in memory.
#[derive(Default)]
struct Window {
    entries: BTreeMap<Time, Entry>,
    by_moves: HashMap<u128, Vec<Time>>,
    games: usize,
}

struct Entry {
    number: u64,
    status: Status,
    identity: Option<Box<Identity>>,
    copies: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Counts,
    LeftOut(Unusual),
    /// It is passed on, so that its fault is told.
    Refused,
}

impl Choice {
    /// Without an interest every record counts as it is, copies too.
    pub(super) fn of(
        opened: &Opened,
        interest: Option<Interest>,
        control: &Control,
    ) -> Result<Self> {
        let most = (opened.filters.last).map_or(usize::MAX, |last| last.get() as usize);
        // Only a batch of anyone's games takes the latest of each source.
        let is_personal = opened
            .inputs
            .iter()
            .any(|input| !input.spellings.is_empty());
        let is_counted_together = is_personal || interest.is_some();
        let mut windows: BTreeMap<usize, Window> = BTreeMap::new();
        let (mut theirs, mut others, mut last_other) = (0, 0, String::new());
        opened.each_record(|input, source, raw| {
            if !raw.is_unreadable() && is_personal && !may_be_theirs(&raw) {
                let [white, black] = raw.tags().names().map(|name| excerpt(name.unwrap_or("?")));
                others += 1;
                last_other = format!("{white} against {black} ({})", raw.place(source, 0));
            } else if !raw.is_unreadable() {
                theirs += 1;
                let window = windows.entry(if is_counted_together { 0 } else { input });
                let window = window.or_default();
                window.add(opened, input, &raw, interest, most);
            }
            !control.is_stopped()
        })?;
        // In a collection most games are other people's, but in a person's own file it is a slip of the pen.
        let note = (others > 0 && 2 * others <= theirs).then(|| {
            format!("Games left out, as they do not name the player: {others}. The last is {last_other}.")
        });
        let mut choice = Self {
            note,
            ..Self::default()
        };
        for (time, entry) in windows.into_values().flat_map(|window| window.entries) {
            choice.games += usize::from(entry.status == Status::Counts);
            choice.left_out.copies += entry.copies;
            if let Status::LeftOut(reason) = entry.status {
                choice.left_out.count(reason);
            } else {
                choice.records.insert((time.input, entry.number), time);
            }
        }
        Ok(choice)
    }

    pub(super) fn numbers_in(&self, input: usize) -> BTreeSet<u64> {
        let records = self.records.range((input, 0)..(input + 1, 0));
        BTreeSet::from_iter(records.map(|(&(_, number), _)| number))
    }

    /// The records, the oldest first.
    pub(super) fn in_order(&self) -> Vec<(usize, u64)> {
        let mut records = Vec::from_iter(self.records.keys().copied());
        records.sort_by_key(|record| self.records[record]);
        records
    }
}

/// A record whose tags are broken may be anyone's.
fn may_be_theirs(raw: &RawRecord) -> bool {
    !raw.players_sides.is_empty()
        || (raw.tags().names().contains(&None) && raw.read(false).is_err())
}

impl Window {
    fn add(
        &mut self,
        opened: &Opened,
        input: usize,
        raw: &RawRecord,
        interest: Option<Interest>,
        most: usize,
    ) {
        let tags = raw.tags();
        let source = &opened.inputs[input];
        // A download has the latest first.
        let direction = if source.account.is_some() { -1 } else { 1 };
        let time = Time {
            day: tags.day(source.dates),
            of_day: tags.time_of_day(),
            input,
            place: direction * raw.number as i64,
        };
        let is_too_old = |(oldest, _): (&Time, _)| time < *oldest;
        if self.games == most && self.entries.first_key_value().is_some_and(is_too_old) {
            return;
        }
        let mut entry = Entry {
            number: raw.number,
            status: Status::Counts,
            identity: None,
            copies: 0,
        };
        match interest.map(|interest| (interest, raw.read(false))) {
            Some((interest, Ok(record))) => {
                let side = raw.players_sides.first().copied();
                let identity = Identity::of(&record, &tags, time.day);
                if let Some(original) = self.original_of(&identity, side) {
                    original.copies += 1;
                    return;
                }
                self.by_moves.entry(identity.moves).or_default().push(time);
                entry.identity = Some(identity.into());
                let unusual = Unusual::of(&record, side, interest);
                entry.status = unusual.map_or(Status::Counts, Status::LeftOut);
            }
            Some((_, Err(_))) => entry.status = Status::Refused,
            None => {}
        }
        self.games += usize::from(entry.status == Status::Counts);
        self.entries.insert(time, entry);
        self.keep_latest(most);
    }

    fn original_of(&mut self, identity: &Identity, side: Option<Side>) -> Option<&mut Entry> {
        let is_original = |time: &&Time| {
            let other = self.entries[time].identity.as_ref();
            other.is_some_and(|other| identity.is_copy_of(other, side))
        };
        let alike = self.by_moves.get(&identity.moves)?.iter();
        let time = *alike.rev().take(MOST_COMPARED).find(is_original)?;
        self.entries.get_mut(&time)
    }

    fn keep_latest(&mut self, most: usize) {
        while let Some(oldest) = self.entries.first_entry() {
            let counts = oldest.get().status == Status::Counts;
            if self.games - usize::from(counts) < most {
                break;
            }
            self.games -= usize::from(counts);
            let (time, entry) = oldest.remove_entry();
            if let Some(identity) = entry.identity
                && let Some(mut alike) = self.by_moves.remove(&identity.moves)
            {
                alike.retain(|&other| other != time);
                if !alike.is_empty() {
                    self.by_moves.insert(identity.moves, alike);
                }
            }
        }
    }
}
