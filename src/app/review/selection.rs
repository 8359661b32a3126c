//! Whose games a review is of, which of them it takes, and what it says of the rest.

use std::{
    collections::{BTreeMap, BTreeSet},
    num::NonZeroU32,
    sync::Arc,
};

use chrono::NaiveDate;
use shakmaty::Position;

use crate::{
    analysis::{beyond_the_data, settings},
    app::{
        options::Options,
        sources::{Found, Source, Sources},
        task::Control,
        workbench::Workbench,
    },
    chess::side::Side,
    error::{Result, refuse},
    human::COVERED_RATINGS,
    input::names::Search,
    note::{Notes, setting},
    report::review::LeftOut,
    study::{ratings, review::PlayedGame},
    text::{excerpt, printable},
};

const USUAL_GAMES: NonZeroU32 = NonZeroU32::new(100).unwrap();
/// A shorter game says nothing of its players, unless it ends in mate.
const LEAST_PLIES: usize = 10;
/// A name is the default player's if it is in this share of the games.
const NEARLY_EVERY_GAME: f64 = 0.8;
const NAMES_OFFERED: usize = 5;
const UNKNOWN_RATING: u16 = 1500;

/// A game's day, its time of day, and its place in the input.
type Time = (Option<NaiveDate>, String, u64);

/// The latest games of one player, each with their side.
#[derive(Default)]
pub(super) struct Latest {
    games: BTreeMap<Time, (Arc<Found>, Side)>,
    spellings: BTreeSet<String>,
    unreadable: u64,
}

pub(super) struct Selection {
    pub player: String,
    /// Oldest first.
    pub games: Vec<PlayedGame>,
    pub left_out: LeftOut,
}

struct Sorter {
    search: Search<Latest>,
    most: usize,
    records: u64,
}

impl Sorter {
    fn new(name: &str, most: NonZeroU32) -> Self {
        Self {
            search: Search::new(name),
            most: most.get() as usize,
            records: 0,
        }
    }

    fn add(&mut self, found: Found) {
        self.records += 1;
        let found = Arc::new(found);
        let record = &found.record;
        for side in Side::BOTH {
            if let Some(name) = record.field(side.name())
                && let Some(latest) = self.search.place_for(name)
            {
                let hour = record.field("UTCTime").unwrap_or_default().to_owned();
                let time = (record.date(), hour, self.records);
                latest.games.insert(time, (Arc::clone(&found), side));
                latest.spellings.insert(printable(name));
                if latest.games.len() > self.most {
                    latest.games.pop_first();
                }
            }
        }
    }
}

pub(super) async fn read(
    mut sources: Sources,
    player: Option<String>,
    workbench: &Workbench,
    control: &Control,
) -> Result<Latest> {
    let most = sources.filters.last.unwrap_or(USUAL_GAMES);
    let player = player.or(sources.only_account().map(str::to_owned));
    // A file may hold many players' games, and then its latest games are not this player's.
    let is_downloaded = (sources.list.iter()).any(|source| matches!(source, Source::Account(_)));
    sources.filters.last = (player.is_none() || is_downloaded).then_some(most);
    let sorter = match player {
        Some(name) => {
            let sorter = Sorter::new(&name, most);
            sources
                .fold(workbench, control, sorter, Sorter::add)
                .await?
        }
        None => {
            let games = sources
                .fold(workbench, control, Vec::new(), Vec::push)
                .await?;
            let mut sorter = Sorter::new(&usual_name(&games)?, most);
            games.into_iter().for_each(|found| sorter.add(found));
            sorter
        }
    };
    if sorter.records == 0 {
        refuse!("there is no game to review");
    }
    let mut latest = sorter.search.found()?;
    latest.unreadable = control.notes.faults();
    Ok(latest)
}

/// The one name that is in nearly every game.
fn usual_name(games: &[Found]) -> Result<String> {
    if games.is_empty() {
        refuse!("there is no game to review");
    }
    let mut counts: BTreeMap<String, (usize, &str)> = BTreeMap::new();
    for found in games {
        let names = Side::BOTH.map(|side| found.record.field(side.name()));
        for name in names.into_iter().flatten() {
            counts.entry(name.to_lowercase()).or_insert((0, name)).0 += 1;
        }
    }
    let mut names = Vec::from_iter(counts.into_values());
    names.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
    let is_usual = |count: usize| count as f64 >= NEARLY_EVERY_GAME * games.len() as f64;
    match names[..] {
        [] => refuse!("the games name no players, so there is nobody to review"),
        [(count, name), ref others @ ..]
            if is_usual(count) && others.iter().all(|&(other, _)| other < count) =>
        {
            Ok(name.to_owned())
        }
        _ => {
            let commonest = names
                .iter()
                .take(NAMES_OFFERED)
                .map(|(_, name)| excerpt(name));
            refuse!(
                "say whose games to review with {}. The commonest names are: {}",
                setting("player"),
                Vec::from_iter(commonest).join("; ")
            )
        }
    }
}

impl Latest {
    pub(super) fn select(self, options: &Options, notes: &Notes) -> Result<Selection> {
        let mut left_out = LeftOut {
            unreadable: self.unreadable,
            ..LeftOut::default()
        };
        let mut kept = Vec::from_iter(self.games.into_values());
        kept.retain(|(found, _)| {
            let game = &found.record.game;
            if game.start.castles().mode().is_chess960() {
                left_out.variants += 1;
            } else if game.main_line.nodes.len() < LEAST_PLIES && !game.end().is_checkmate() {
                left_out.short += 1;
            } else {
                return true;
            }
            false
        });
        let reasons = left_out.notes(LEAST_PLIES);
        if kept.is_empty() {
            refuse!("there is no game to review. {}", reasons.join(" "));
        }
        notes.warn_of(reasons);

        let spellings = Vec::from_iter(self.spellings);
        if spellings.len() > 1 {
            let names = excerpt(&spellings.join("; "));
            notes.warn(format!("These names count as one player: {names}."));
        }
        let stand_in = options.rating.unwrap_or_else(|| usual_rating(&kept, notes));
        let played = |(found, side): &(Arc<Found>, Side)| {
            let record = &found.record;
            let mut player =
                ratings::player(record, *side, stand_in, settings::DEFAULT_TIME_CONTROL);
            player.rating = options.rating.unwrap_or(player.rating);
            if let Some(clock) = options.time_control {
                [player.base_seconds, player.increment_seconds] = clock;
            }
            PlayedGame {
                source: Arc::clone(&found.source),
                record: found.number,
                game: record.game.clone(),
                side: *side,
                player,
                opponent: record.field(side.other().name()).map(excerpt),
                date: record.date(),
            }
        };
        let games = Vec::from_iter(kept.iter().map(played));
        if (games.iter()).any(|game| !COVERED_RATINGS.contains(&game.player.rating)) {
            notes.warn(beyond_the_data("Some ratings are") + ".");
        }
        Ok(Selection {
            player: spellings[0].clone(),
            games,
            left_out,
        })
    }
}

/// The rating that stands in where a game has none, with notes on the games' own.
fn usual_rating(games: &[(Arc<Found>, Side)], notes: &Notes) -> u16 {
    let own = |(found, side): &(Arc<Found>, Side)| ratings::rating_of(&found.record, *side);
    let mut known = Vec::from_iter(games.iter().filter_map(own));
    known.sort_unstable();
    let usual = known
        .get(known.len() / 2)
        .copied()
        .unwrap_or(UNKNOWN_RATING);
    match games.len() - known.len() {
        0 => {}
        _ if known.is_empty() => notes.warn(format!(
            "No game has a rating, so the peers are players rated {usual}. Name another with {}.",
            setting("rating")
        )),
        unrated => notes.warn(format!(
            "Games without a rating: {unrated}. The median of the others, {usual}, stands in."
        )),
    }
    if (games.iter()).any(|(found, _)| ratings::is_foreign(&found.record)) {
        notes.warn(format!(
            "Not all games are from Lichess, {}.",
            ratings::FOREIGN
        ));
    }
    usual
}
