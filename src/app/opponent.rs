//! From a rating, a name and sources of games to the opponent that a repertoire has to face.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use chrono::NaiveDate;

use super::{options::Options, sources::Sources, task::Control, workbench::Workbench};
use crate::{
    analysis::settings,
    chess::{side::Side, tree::Tree},
    error::{Result, refuse},
    input::{Record, names},
    study::{
        ratings::{FOREIGN, is_foreign, rating_of},
        repertoire::Opponent,
    },
    text::{excerpt, printable},
};

/// No position recurs much later in a game.
const BOOK_PLIES: usize = 40;
/// Their rating and clock are those that are usual in so many of their latest games.
const LATEST_GAMES: usize = 20;

#[derive(Clone, Default)]
pub(crate) struct OpponentRequest {
    pub games: Sources,
    pub name: Option<String>,
}

/// One person's games, or everyone's.
#[derive(Default)]
struct Gathered {
    /// Of the games in which they had the colour that they will have against us.
    tree: Tree,
    /// The spellings of their name.
    names: BTreeSet<String>,
    has_foreign_rating: bool,
    /// By date, and then by place in the input.
    latest: BTreeMap<(Option<NaiveDate>, u64), Conditions>,
}

#[derive(Clone, Copy)]
struct Conditions {
    rating: Option<u16>,
    clock: Option<[u32; 2]>,
}

struct Sorter {
    /// Without it, everyone's games count.
    search: Option<names::Search<Gathered>>,
    everyone: Gathered,
    records: u64,
}

impl Gathered {
    fn note_player(&mut self, record: &Record, side: Side, name: &str, place: u64) {
        self.names.insert(printable(name));
        self.has_foreign_rating |= is_foreign(record);
        let conditions = Conditions {
            rating: rating_of(record, side),
            clock: record.clock.seconds(),
        };
        self.latest.insert((record.date(), place), conditions);
        if self.latest.len() > LATEST_GAMES {
            self.latest.pop_first();
        }
    }

    /// The median of their latest games.
    fn usual<T: Ord + Copy>(&self, of: impl Fn(&Conditions) -> Option<T>) -> Option<T> {
        let mut values: Vec<T> = self.latest.values().filter_map(of).collect();
        values.sort();
        values.get(values.len() / 2).copied()
    }
}

impl Sorter {
    fn add(&mut self, record: &Record, theirs: Side) {
        self.records += 1;
        let Some(search) = &mut self.search else {
            return (self.everyone.tree).add_game(&record.game, record.date(), BOOK_PLIES);
        };
        for side in Side::BOTH {
            if let Some(name) = record.field(side.name())
                && let Some(gathered) = search.place_for(name)
            {
                gathered.note_player(record, side, name, self.records);
                if side == theirs {
                    (gathered.tree).add_game(&record.game, record.date(), BOOK_PLIES);
                }
            }
        }
    }

    fn games(self) -> Result<Gathered> {
        match self.search {
            Some(search) if self.records > 0 => search.found(),
            _ => Ok(self.everyone),
        }
    }
}

impl OpponentRequest {
    pub(crate) fn check(&self) -> Result<()> {
        match &self.name {
            Some(_) if self.games.list.is_empty() => {
                refuse!("an opponent's name needs games to be found in")
            }
            Some(name) if !name.contains(char::is_alphanumeric) => {
                refuse!("the opponent's name is empty")
            }
            _ => Ok(()),
        }
    }

    /// Reads the games. We play `side`. The options' rating and clock come before those of the games.
    pub(crate) async fn read(
        &self,
        side: Side,
        options: &Options,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Opponent> {
        let name = (self.name.as_deref()).or(self.games.only_account());
        let theirs = side.other();
        let sorter = Sorter {
            search: name.map(names::Search::new),
            everyone: Gathered::default(),
            records: 0,
        };
        let sorting = (self.games).fold(workbench, control, sorter, move |sorter, found| {
            sorter.add(&found.record, theirs);
        });
        let gathered = sorting.await?.games()?;

        let rating = options.rating.or(gathered.usual(|game| game.rating));
        let clock = options.time_control.or(gathered.usual(|game| game.clock));
        let spellings = Vec::from_iter(gathered.names);
        let opponent = Opponent {
            name: match &spellings[..] {
                [only] => Some(only.clone()),
                _ => name.map(printable),
            },
            player: settings::player(rating.unwrap_or(Opponent::USUAL_RATING), clock)?,
            games: Arc::new(gathered.tree),
        };
        let notes = &control.notes;
        if spellings.len() > 1 {
            let names = excerpt(&spellings.join("; "));
            notes.warn(format!("These names count as one opponent: {names}."));
        }
        if gathered.has_foreign_rating && options.rating.is_none() {
            notes.warn(format!("Not all games are from Lichess, {FOREIGN}."));
        }
        if rating.is_none() && name.is_some() {
            let usual = Opponent::USUAL_RATING;
            notes.warn(format!(
                "The games give no rating, so {usual} stands in for it."
            ));
        }
        if !self.games.list.is_empty() && !opponent.has_enough_games() {
            notes.warn(too_few_games(&opponent, theirs));
        }
        Ok(opponent)
    }
}

fn too_few_games(opponent: &Opponent, theirs: Side) -> String {
    let colour = (opponent.name.as_ref()).map(|_| format!(" with {}", theirs.name()));
    format!(
        "Too few games{} to go by ({}, where {} are needed), so the opponent is anyone rated {}.",
        colour.unwrap_or_default(),
        opponent.games.games(),
        Opponent::LEAST_GAMES,
        opponent.player.rating
    )
}
