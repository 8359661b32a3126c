//! Games against a repertoire: who left it first, where, how often, and how those games went.

use std::{collections::HashMap, sync::Arc};

use futures_util::TryStreamExt;
use shakmaty::{Chess, Move, Position, zobrist::Zobrist64};

use super::{explorer::Explorer, review::PlayedGame};
use crate::{
    analysis::Effort,
    chess::{
        continuation,
        line::Line,
        repertoire::Repertoire,
        side::{BySide, Side},
        state::hash,
    },
    error::Result,
};

/// No repertoire goes further into a game.
const MOST_PLIES: usize = 80;
/// So many of the commonest gaps get a suggested answer.
const MOST_SUGGESTIONS: usize = 20;

/// A side without a repertoire has an empty one.
pub(crate) type Repertoires = BySide<Arc<Repertoire>>;

/// What is needed of a game, beside its moves.
pub(crate) struct Encounter {
    /// The player's side, and their share of the point.
    pub side: Side,
    pub score: Option<f64>,
    pub record: u64,
    /// When it was played, in seconds.
    pub time: i64,
}

#[derive(Default)]
pub(crate) struct Departures {
    /// The commonest first.
    pub all: Vec<Departure>,
    /// How many games were played with a side that has a repertoire.
    pub games: usize,
    /// In how many of those the player was to move in each position of a repertoire.
    pub visits: HashMap<Zobrist64, u32>,
    places: HashMap<(Zobrist64, Move, bool), usize>,
}

/// A move that took games out of the repertoire for good.
#[derive(Clone)]
pub(crate) struct Departure {
    /// The player's.
    pub side: Side,
    /// The way of the latest such game, up to the move.
    pub before: Line,
    pub played: Move,
    /// The repertoire's moves there. Never empty.
    pub expected: Vec<Move>,
    /// The latest first.
    pub records: Vec<u64>,
    /// The player's, in those that have a result.
    pub scores: Vec<f64>,
    /// When the latest was played.
    pub time: i64,
    /// For an opponent's move: the engine's line after it, once that has been searched for.
    pub answer: Vec<Move>,
}

impl Departures {
    /// Each game comes with its start and its moves, the latest first.
    pub(crate) fn of<Moves: Iterator<Item = Move>>(
        repertoires: &Repertoires,
        games: impl Iterator<Item = (Encounter, Chess, Moves)>,
    ) -> Self {
        let mut departures = Self::default();
        for (game, start, moves) in games {
            let repertoire = repertoires.get(game.side);
            if repertoire.positions() > 0 {
                departures.games += 1;
                departures.add(
                    repertoire,
                    &game,
                    start,
                    &Vec::from_iter(moves.take(MOST_PLIES)),
                );
            }
        }
        departures.places.clear();
        departures
            .all
            .sort_by_key(|one| std::cmp::Reverse(one.records.len()));
        departures
    }

    /// `games` has the oldest first.
    pub(crate) fn of_played(repertoires: &Repertoires, games: &[PlayedGame]) -> Self {
        let games = games.iter().rev().map(|played| {
            let PlayedGame {
                side,
                score,
                record,
                game,
                ..
            } = played;
            let encounter = Encounter {
                side: *side,
                score: *score,
                record: *record,
                time: 0,
            };
            (
                encounter,
                game.start.clone(),
                game.main_line.nodes.iter().map_while(|node| node.played),
            )
        });
        Self::of(repertoires, games)
    }

    fn add(&mut self, repertoire: &Repertoire, game: &Encounter, start: Chess, moves: &[Move]) {
        // A game that transposes back has not left, so it is the last position inside that counts.
        let mut last_inside = None;
        let mut position = start.clone();
        for ply in 0..=moves.len() {
            if repertoire.has(&position) {
                if position.turn() == game.side.colour() {
                    *self.visits.entry(hash(&position)).or_default() += 1;
                }
                last_inside = Some((ply, position.clone()));
            }
            if let Some(&played) = moves.get(ply) {
                position.play_unchecked(played);
            }
        }
        let Some((ply, position)) = last_inside else {
            return;
        };
        let expected = repertoire.moves(&position);
        let Some(&played) = moves.get(ply).filter(|_| !expected.is_empty()) else {
            return;
        };
        let key = (hash(&position), played, game.side == Side::White);
        let place = *self.places.entry(key).or_insert(self.all.len());
        if place == self.all.len() {
            let mut before = Line::new(start);
            for &earlier in &moves[..ply] {
                before
                    .push(earlier)
                    .expect("a game's first moves are legal");
            }
            self.all.push(Departure {
                side: game.side,
                before,
                played,
                expected,
                records: Vec::new(),
                scores: Vec::new(),
                time: game.time,
                answer: Vec::new(),
            });
        }
        self.all[place].records.push(game.record);
        self.all[place].scores.extend(game.score);
    }

    /// The commonest of the opponents' moves that the repertoires lack.
    pub(crate) fn gaps(&mut self) -> impl Iterator<Item = &mut Departure> {
        let gaps = self.all.iter_mut().filter(|one| !one.is_by_player());
        gaps.take(MOST_SUGGESTIONS)
    }

    /// Searches for the answers that those gaps still lack.
    pub(crate) async fn suggest(&mut self, explorer: &Explorer<'_>) -> Result<()> {
        let analyser = &explorer.analyser.with_effort(Effort::PLAYED_MOVES);
        let open = self.gaps().filter(|gap| gap.lacks_an_answer());
        let searches = Vec::from_iter(open.map(|gap| async move {
            let state = gap.before.end().after(gap.played);
            let analysis = explorer.analyse(analyser, &state, &[]).await?;
            gap.answer = analysis
                .best()
                .map_or(Vec::new(), |best| best.with_line(usize::MAX));
            Ok(())
        }));
        explorer.expect(searches.len());
        explorer.side_by_side(searches).try_collect().await
    }
}

impl Departure {
    pub(crate) fn is_by_player(&self) -> bool {
        self.before.end_position().turn() == self.side.colour()
    }

    /// It ends with the move.
    pub(crate) fn path(&self) -> Vec<Move> {
        [self.before.moves(), &[self.played]].concat()
    }

    pub(crate) fn after(&self) -> Chess {
        continuation::after(self.before.end_position(), &[self.played])
    }

    pub(crate) fn lacks_an_answer(&self) -> bool {
        self.answer.is_empty() && !self.after().is_game_over()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each departure of White's games: its path, whether it is the player's, and its records.
    fn departures(chapters: &[&str], games: &[&str]) -> Vec<(String, bool, Vec<u64>)> {
        let repertoires = Repertoires {
            white: Arc::new(Repertoire::of(Side::White, chapters)),
            ..Repertoires::default()
        };
        let games = (1..).zip(games).map(|(record, moves)| {
            let line = Line::parse(moves).unwrap();
            let game = Encounter {
                side: Side::White,
                score: None,
                record,
                time: 0,
            };
            (
                game,
                line.start().clone(),
                line.moves().to_vec().into_iter(),
            )
        });
        let told = |one: Departure| {
            let path = continuation::sans(one.before.start(), one.path()).join(" ");
            (path, one.is_by_player(), one.records)
        };
        Departures::of(&repertoires, games)
            .all
            .into_iter()
            .map(told)
            .collect()
    }

    #[test]
    fn a_game_leaves_with_its_first_move_that_never_leads_back() {
        let games = [
            "e4 c5 Nf3",
            "e4 e5 Bc4 Nf6",
            "e4 e5 Bc4 Nc6 Qh5",
            // These transpose back, outlast their line, and end inside it.
            "Nf3 Nc6 e4 e5 Bb5 a6",
            "e4 e5 Nf3 Nc6 Bb5 Nf6 O-O",
            "e4 e5",
            "Nf3 Nc6 e4 e5 d4",
        ];
        assert_eq!(
            departures(&["e4 e5 Nf3 (Bc4?) Nc6 Bb5"], &games),
            [
                ("e4 e5 Bc4".to_owned(), true, vec![2, 3]),
                ("e4 c5".to_owned(), false, vec![1]),
                ("Nf3 Nc6 e4 e5 d4".to_owned(), true, vec![7]),
            ]
        );
    }
}
