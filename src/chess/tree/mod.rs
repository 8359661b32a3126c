//! Games, as positions joined by moves. Transpositions are one position.

pub(crate) mod tally;
#[cfg(test)]
mod tests;
pub(crate) mod walk;

use std::{collections::HashMap, iter::successors};

use chrono::NaiveDate;
use shakmaty::{Chess, KnownOutcome, Move, Position, zobrist::Zobrist64};

use self::tally::Tally;
use super::{
    pgn::{self, Game},
    state::hash,
};

/// A tree may have millions of positions, so it keeps only their hashes, and links by index.
#[derive(Default)]
pub(crate) struct Tree {
    index: HashMap<Zobrist64, u32>,
    forks: Vec<Fork>,
    branches: Vec<Branch>,

    games: u32,
}

/// A position.
#[derive(Default)]
struct Fork {
    count: Count,
    first_branch: Option<u32>,
}

/// A move in one position.
pub(crate) struct Branch {
    pub played: Move,
    count: Count,

    sibling: Option<u32>,
}

/// A tally in which a game counts once, however often it comes back.
#[derive(Default)]
struct Count {
    tally: Tally,
    latest_game: u32,
}

/// The game that is being added.
#[derive(Clone, Copy)]
struct Source {
    /// From 1.
    number: u32,
    outcome: Option<KnownOutcome>,
    date: Option<NaiveDate>,
}

impl Branch {
    pub(crate) fn tally(&self) -> Tally {
        self.count.tally
    }
}

impl Count {
    fn add(&mut self, source: Source) {
        if self.latest_game != source.number {
            self.latest_game = source.number;
            self.tally.count(source.outcome, source.date);
        }
    }
}

impl Tree {
    /// Adds the first `plies` of a game's main line, with its result. A null move ends it.
    pub(crate) fn add_game(&mut self, game: &Game, date: Option<NaiveDate>, plies: usize) {
        let results = game
            .result
            .into_iter()
            .chain(pgn::tag(&game.tags, "Result"));
        let outcome = results.filter_map(|result| result.parse().ok()).next();
        let source = self.next_source(outcome, date);
        let mut position = game.start.clone();
        let mut fork = self.arrive(&position, source);
        let nodes = game.main_line.nodes.iter().take(plies);
        for played in nodes.map_while(|node| node.played) {
            let branch = self.find_or_add_branch(fork, played);
            self.branches[branch as usize].count.add(source);
            position.play_unchecked(played);
            fork = self.arrive(&position, source);
        }
    }

    pub(crate) fn games(&self) -> u32 {
        self.games
    }

    #[cfg(any(test, feature = "lab"))]
    pub(crate) fn positions(&self) -> usize {
        self.forks.len()
    }

    /// The games that had this position, by any order of moves.
    pub(crate) fn tally(&self, position: &Chess) -> Tally {
        let fork = self.fork(hash(position));
        fork.map_or_else(Tally::default, |fork| fork.count.tally)
    }

    /// The moves that were played in this position, in the order in which they were first seen.
    pub(crate) fn branches(&self, position: &Chess) -> impl Iterator<Item = &Branch> + use<'_> {
        self.branches_at(hash(position))
    }

    /// Every move, with the hash of its position, in no fixed order.
    pub(crate) fn all_branches(&self) -> impl Iterator<Item = (Zobrist64, &Branch)> {
        let keys = self.index.keys();
        keys.flat_map(|&key| self.branches_at(key).map(move |branch| (key, branch)))
    }

    fn fork(&self, key: Zobrist64) -> Option<&Fork> {
        self.index.get(&key).map(|&fork| &self.forks[fork as usize])
    }

    fn branches_at(&self, key: Zobrist64) -> impl Iterator<Item = &Branch> {
        let first = self.fork(key).and_then(|fork| fork.first_branch);
        let siblings = self.siblings(first);
        siblings.map(|branch| &self.branches[branch as usize])
    }

    fn siblings(&self, first: Option<u32>) -> impl Iterator<Item = u32> {
        successors(first, |&branch| self.branches[branch as usize].sibling)
    }

    fn next_source(&mut self, outcome: Option<KnownOutcome>, date: Option<NaiveDate>) -> Source {
        self.games += 1;
        Source {
            number: self.games,
            outcome,
            date,
        }
    }

    fn arrive(&mut self, position: &Chess, source: Source) -> u32 {
        let entry = self.index.entry(hash(position));
        let fork = *entry.or_insert_with(|| push(&mut self.forks, Fork::default()));
        self.forks[fork as usize].count.add(source);
        fork
    }

    fn find_or_add_branch(&mut self, fork: u32, played: Move) -> u32 {
        let mut youngest = None;
        for branch in self.siblings(self.forks[fork as usize].first_branch) {
            if self.branches[branch as usize].played == played {
                return branch;
            }
            youngest = Some(branch);
        }
        let branch = Branch {
            played,
            count: Count::default(),

            sibling: None,
        };
        let added = push(&mut self.branches, branch);
        match youngest {
            Some(youngest) => self.branches[youngest as usize].sibling = Some(added),
            None => self.forks[fork as usize].first_branch = Some(added),
        }
        added
    }
}

/// Gives the item's index.
fn push<T>(items: &mut Vec<T>, item: T) -> u32 {
    items.push(item);
    u32::try_from(items.len() - 1).expect("memory ends long before four billion moves")
}
