//! From the games of some files to chapters, each with the side that it belongs to.

use std::collections::HashSet;

use shakmaty::{Chess, Position, zobrist::Zobrist64};

use super::{
    chapter::{self, Chapter, orientation},
    moves,
    owner::{self, Shape},
    puzzle,
};
use crate::{
    chess::{pgn::Game, side::Side, state::hash},
    error::{Result, refuse},
};

/// These stop a database of games long before it fills the memory.
const MOST_CHAPTERS: usize = 10_000;
const MOST_POSITIONS: usize = 100_000;
const MOST_ITEMS: usize = 600_000;

/// The games that have been read so far.
#[derive(Default)]
pub(crate) struct Files {
    files: Vec<Vec<Game>>,
    chapters: usize,
    items: usize,
    positions: HashSet<Zobrist64>,
}

/// What to make of a chapter that starts from a position of its own and says no more about itself.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SetUps {
    Lines,
    Puzzles,
}

pub(crate) struct Sorted {
    /// In the files' order.
    pub chapters: Vec<Chapter>,
    /// The other side's chapters, if a side was asked for.
    pub left_out: Vec<Chapter>,
    /// The side that only the moves of some file pointed to.
    pub guessed: Option<Side>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum SideProblem {
    /// No side was asked for, and nothing shows whose this chapter is.
    Unknown { title: Option<String> },
    /// Every chapter belongs to the other side than this one, which was asked for.
    NoneFor(Side),
}

/// A game, and what it says of itself.
struct Unsorted {
    game: Game,
    is_puzzle: bool,
    side: Option<Side>,
}

impl Files {
    /// Refuses the game with which the files become too large.
    pub(crate) fn add(&mut self, game: Game, starts_a_file: bool) -> Result<()> {
        self.chapters += 1;
        self.items += game.items();
        moves::each(&game, |one| {
            self.positions.insert(hash(&one.after()));
        });
        for (count, most, what) in [
            (self.chapters, MOST_CHAPTERS, "chapters"),
            (
                self.items,
                MOST_ITEMS,
                "moves, variations, comments and tags",
            ),
            (self.positions.len(), MOST_POSITIONS, "positions"),
        ] {
            if count > most {
                refuse!("a repertoire or a set of puzzles takes at most {most} {what}");
            }
        }
        match self.files.last_mut() {
            Some(file) if !starts_a_file => file.push(game),
            _ => self.files.push(vec![game]),
        }
        Ok(())
    }

    #[cfg(feature = "server")]
    pub(crate) fn into_games(self) -> Vec<Game> {
        self.files.into_iter().flatten().collect()
    }

    /// With a `wanted` side, chapters are that side's unless they show that they are the other's.
    pub(crate) fn sort(self, wanted: Option<Side>, set_ups: SetUps) -> Result<Sorted, SideProblem> {
        let in_lines = self.reached_from_the_usual_start();
        let is_puzzle = |game: &Game| {
            let is_set_up = game.start != Chess::new() && !in_lines.contains(&hash(&game.start));
            let may_be = set_ups == SetUps::Puzzles && is_set_up && orientation(game).is_none();
            puzzle::is_declared(game) || (may_be && (wanted.is_none() || game.end().is_checkmate()))
        };
        let mut guessed = None;
        let mut chapters = Vec::new();
        for file in self.files {
            let games = (file.into_iter()).filter(|game| !game.main_line.nodes.is_empty());
            let file = Vec::from_iter(games.map(|game| Unsorted::new(is_puzzle(&game), game)));
            let is_open = |one: &Unsorted| one.side.is_none() && !one.is_puzzle;
            let mut owner = wanted;
            if owner.is_none() && file.iter().any(is_open) {
                owner = Some(owner_of_the_rest(&file)?);
                guessed = owner;
            }
            let are_opponents_first = puzzles_begin_with_the_opponent(&file);
            chapters.extend(file.into_iter().map(|one| {
                let first = Side::from(one.game.start.turn());
                let usual = match owner {
                    Some(owner) if !one.is_puzzle => owner,
                    _ if are_opponents_first => first.other(),
                    _ => first,
                };
                Chapter {
                    side: one.side.unwrap_or(usual),
                    is_puzzle: one.is_puzzle,
                    game: one.game,
                }
            }));
        }
        if let Some(wanted) = wanted {
            claim_if_none_is_left(&mut chapters, wanted)?;
        }
        let is_wanted = |chapter: &Chapter| wanted.is_none_or(|side| side == chapter.side);
        let (chapters, left_out) = chapters.into_iter().partition(is_wanted);
        Ok(Sorted {
            chapters,
            left_out,
            guessed,
        })
    }

    fn reached_from_the_usual_start(&self) -> HashSet<Zobrist64> {
        let mut reached = HashSet::new();
        let games = self.files.iter().flatten();
        for game in games.filter(|game| game.start == Chess::new()) {
            moves::each(game, |one| {
                reached.insert(hash(&one.after()));
            });
        }
        reached
    }
}

impl Unsorted {
    fn new(is_puzzle: bool, game: Game) -> Self {
        let side = if is_puzzle {
            puzzle::solver(&game)
        } else {
            orientation(&game)
                .or_else(|| owner::named_in_title(&game))
                .or_else(|| owner::plain_from_moves(&game))
        };
        Self {
            game,
            is_puzzle,
            side,
        }
    }
}

/// Whose the lines of a file are that do not show it one by one.
fn owner_of_the_rest(file: &[Unsorted]) -> Result<Side, SideProblem> {
    let lines = || file.iter().filter(|one| !one.is_puzzle);
    let has = |side| lines().any(|one| one.side == Some(side));
    let open = || lines().filter(|one| one.side.is_none());
    let owner = match Side::BOTH.map(has) {
        // With both colours in the file, the rest may be of both too.
        [true, true] => {
            let owners = Vec::from_iter(open().map(|one| Shape::of([&one.game]).owner()));
            owners[0].filter(|_| owners.iter().all(|owner| *owner == owners[0]))
        }
        _ => Shape::of(lines().map(|one| &one.game)).owner(),
    };
    owner.ok_or_else(|| SideProblem::Unknown {
        title: open().find_map(|one| chapter::title(&one.game).map(str::to_owned)),
    })
}

/// A solution ends with the solver's move. But among puzzles that mostly begin with the solver's,
/// one that does not end so merely has a last reply.
fn puzzles_begin_with_the_opponent(file: &[Unsorted]) -> bool {
    let puzzles = || file.iter().filter(|one| one.is_puzzle);
    let even = puzzles().filter(|one| puzzle::has_even_length(&one.game));
    2 * even.count() > puzzles().count()
}

/// Where all lines seem to be the other side's, the user's word counts for more than a guess. It
/// counts for more than the tags if the moves agree, as in a study whose board was never turned.
fn claim_if_none_is_left(chapters: &mut [Chapter], wanted: Side) -> Result<(), SideProblem> {
    if chapters.is_empty() || chapters.iter().any(|chapter| chapter.side == wanted) {
        return Ok(());
    }
    let mut lines = Vec::from_iter(chapters.iter_mut().filter(|chapter| !chapter.is_puzzle));
    let games = || lines.iter().map(|chapter| &chapter.game);
    let is_tagged = games().any(|game| orientation(game).is_some());
    if lines.is_empty() || (is_tagged && Shape::of(games()).owner() != Some(wanted)) {
        return Err(SideProblem::NoneFor(wanted));
    }
    for chapter in &mut lines {
        chapter.side = wanted;
    }
    Ok(())
}
