//! Where a player of the library stands: their errors over time, their repertoires and their drills.
//! It takes no engine.

use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate};

use super::{
    departures::Departures,
    drill::{Card, Queue},
    review::{Comparison, Kind, Review, Topic},
};
use crate::{
    chess::{
        line::Line,
        openings::Opening,
        side::{BySide, Side},
    },
    library::{Answer, ErrorTotals, MadeBy, Member, StoredRepertoire},
    metric::evidence::Counted,
};

/// A card that is answered after so many seconds shows what was retained.
const LEAST_INTERVAL: i64 = 20 * 3600;

const MOST_OPENINGS: usize = 5;

pub(crate) struct Overview {
    pub player: Member,
    pub games: usize,
    /// The reviewed games, the latest first.
    pub reviewed: Vec<ReviewedTotals>,
    /// The latest few of them whole, or after an update those that it reviewed.
    pub recent: Review,
    pub repertoires: BySide<Option<StoredRepertoire>>,
    pub departures: Departures,
    pub queue: Queue,
    pub retention: Retention,
    pub relapses: Vec<Relapse>,
    /// The commonest first.
    pub openings: Vec<Habit>,
    /// Only who they are is to be told.
    pub is_brief: bool,
}

pub(crate) struct ReviewedTotals {
    pub date: Option<NaiveDate>,
    pub totals: ErrorTotals,
    pub made_by: MadeBy,
}

/// Errors against those of peers: in all, and of each kind.
pub(crate) struct Record {
    pub all: Comparison,
    pub kinds: [Comparison; 4],
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Retention {
    /// The cards that have been asked at all.
    pub drilled: usize,
    /// How often one was asked again after about a day or more, and how often it was then known.
    pub asked_again: usize,
    pub retained: usize,
    pub dropped: usize,
}

/// A position that the player had drilled, and then got wrong in a game.
pub(crate) struct Relapse {
    pub card: Card,
    /// In seconds: its first drill, and the game.
    pub drilled: i64,
    pub played: i64,
}

/// The games in one family of openings, with one colour.
pub(crate) struct Habit {
    pub side: Side,
    pub family: &'static str,
    pub games: usize,
    /// So many have a result, and gave the player so many points.
    pub scored: usize,
    pub points: f64,
}

impl Habit {
    /// Each game has the player's side and score.
    pub(crate) fn commonest(games: impl Iterator<Item = (Line, Side, Option<f64>)>) -> Vec<Self> {
        let mut all = BTreeMap::new();
        for (line, side, score) in games {
            if let Some(family) = line.end().opening().map(Opening::family) {
                let habit = all.entry((side.name(), family)).or_insert(Self {
                    side,
                    family,
                    games: 0,
                    scored: 0,
                    points: 0.0,
                });
                habit.games += 1;
                habit.scored += usize::from(score.is_some());
                habit.points += score.unwrap_or(0.0);
            }
        }
        let mut all = Vec::from_iter(all.into_values());
        all.sort_by_key(|habit| std::cmp::Reverse(habit.games));
        all.truncate(MOST_OPENINGS);
        all
    }
}

impl Record {
    pub(crate) fn of<'a>(games: impl Iterator<Item = &'a ErrorTotals> + Clone) -> Self {
        let compare = |topic: Topic, kinds: std::ops::Range<usize>| {
            let (mut moves, mut errors) = (0, Counted::default());
            for game in games.clone().filter(|game| game.moves > 0) {
                moves += game.moves;
                let actual: u32 = game.actual[kinds.clone()].iter().sum();
                errors.add_batch(actual.into(), game.expected[kinds.clone()].iter().sum());
            }
            Comparison {
                topic,
                moves,
                errors,
            }
        };
        Self {
            all: compare(Topic::All, 0..Kind::ALL.len()),
            kinds: Kind::ALL
                .map(|kind| compare(Topic::Kind(kind), kind as usize..kind as usize + 1)),
        }
    }
}

impl Overview {
    pub(crate) fn record(&self) -> Record {
        Record::of(self.reviewed.iter().map(|game| &game.totals))
    }

    /// Such as "2024-03", the oldest first. Games without a date are in no month.
    pub(crate) fn months(&self) -> Vec<(String, Record)> {
        let mut months: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for game in &self.reviewed {
            if let Some(date) = game.date {
                months
                    .entry((date.year(), date.month()))
                    .or_default()
                    .push(&game.totals);
            }
        }
        let named = |((year, month), games): (_, Vec<_>)| {
            (format!("{year}-{month:02}"), Record::of(games.into_iter()))
        };
        months.into_iter().map(named).collect()
    }

    /// With the number of games that each has reviewed.
    pub(crate) fn reviewers(&self) -> BTreeMap<&MadeBy, usize> {
        let mut counts = BTreeMap::new();
        for game in &self.reviewed {
            *counts.entry(&game.made_by).or_default() += 1;
        }
        counts
    }
}

impl Retention {
    pub(crate) fn of(answers: &BTreeMap<Card, Vec<Answer>>, dropped: usize) -> Self {
        let pairs = answers.values().flat_map(|answers| answers.windows(2));
        let later =
            Vec::from_iter(pairs.filter(|pair| pair[1].time - pair[0].time >= LEAST_INTERVAL));
        Self {
            drilled: answers.len(),
            asked_again: later.len(),
            retained: later.iter().filter(|pair| pair[1].is_right).count(),
            dropped,
        }
    }
}

impl Relapse {
    /// `errors` has each position that went wrong in a game, with that game's time. The latest first.
    pub(crate) fn all<'a>(
        errors: impl Iterator<Item = (&'a str, i64)>,
        answers: &BTreeMap<Card, Vec<Answer>>,
    ) -> Vec<Self> {
        let mut relapses = Vec::from_iter(errors.filter_map(|(position, played)| {
            let first = Card {
                position: position.to_owned(),
                task: String::new(),
            };
            let (card, answers) = answers
                .range(first..)
                .next()
                .filter(|(card, _)| card.position == position)?;
            let drilled = answers.first()?.time;
            (drilled < played).then(|| Self {
                card: card.clone(),
                drilled,
                played,
            })
        }));
        relapses.sort_by(|a, b| (b.played, &a.card).cmp(&(a.played, &b.card)));
        relapses.dedup_by(|a, b| (a.played, &a.card) == (b.played, &b.card));
        relapses
    }
}
