//! Real games laid over another model: the more often a position occurred, the more they count.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use sha2::{Digest, Sha256};
use shakmaty::{CastlingMode, Chess, Move};

use super::{
    Player,
    candidate::Candidate,
    model::{HumanModel, MoveChances},
};
use crate::{
    chess::{
        state::GameState,
        tree::{Tree, tally::Tally},
    },
    error::Result,
};

/// Change it whenever the blend or the fading of old games changes.
const IDENTITY: &str = "book 2";
/// The model beneath counts as so many games. `scripts/bench opponent --tuning` fits it.
const MODEL_GAMES: f64 = 1.0;

/// It speaks for whoever made the tree's moves. For one person, add only the games in which they
/// had one colour, and ask only about that colour's moves.
pub(crate) struct Book {
    tree: Arc<Tree>,
    beneath: Arc<dyn HumanModel>,
    digest: u128,
    model_games: f64,
}

/// What the games say about one position.
struct Blend {
    /// Each played move's part of the blend.
    parts: Vec<(Move, f64)>,
    /// The rest, which the model beneath shares out.
    model_part: f64,
}

impl Blend {
    /// The number of games sets how much they count together, and their dates which count most.
    fn of(book: &Book, position: &Chess) -> Self {
        let Book {
            tree, model_games, ..
        } = book;
        let tallies = || tree.branches(position).map(|branch| branch.tally());
        let games: f64 = tallies().map(|tally| f64::from(tally.games)).sum();
        let latest = Tally::fading_from(tallies());
        let weights: f64 = tallies().map(|tally| tally.weight_on(latest)).sum();
        let model_part = model_games / (games + model_games);
        let parts = tree.branches(position).map(|branch| {
            let share = branch.tally().weight_on(latest) / weights;
            (branch.played, (1.0 - model_part) * share)
        });
        Self {
            parts: parts.collect(),
            model_part,
        }
    }

    fn part(&self, legal: Move) -> f64 {
        let found = self.parts.iter().find(|&&(played, _)| played == legal);
        found.map_or(0.0, |&(_, part)| part)
    }

    fn mixed(&self, legal: Move, beneath: f64) -> f64 {
        self.part(legal) + self.model_part * beneath
    }

    /// The inverse of `mixed`.
    fn beneath(&self, legal: Move, blended: f64) -> f64 {
        ((blended - self.part(legal)) / self.model_part).max(0.0)
    }
}

impl Book {
    pub(crate) fn new(tree: Arc<Tree>, beneath: Arc<dyn HumanModel>) -> Self {
        Self {
            digest: digest(&tree),
            tree,
            beneath,
            model_games: MODEL_GAMES,
        }
    }

    #[cfg(feature = "lab")]
    pub(crate) fn with_model_games(self, model_games: f64) -> Self {
        Self {
            model_games,
            ..self
        }
    }
}

/// Of all that the chances depend on. A sum, since the moves come in no fixed order.
fn digest(tree: &Tree) -> u128 {
    let digests = tree.all_branches().map(|(position, branch)| {
        let tally = branch.tally();
        let facts = format!(
            "{:x} {} {} {:?} {} {}",
            position.0,
            branch.played.to_uci(CastlingMode::Chess960),
            tally.games,
            tally.recent_days(),
            tally.weight_on(Tally::fading_from([tally].into_iter())),
            // Only the games without a date are left by then.
            tally.weight_on(Some(chrono::NaiveDate::MAX)),
        );
        let hash = Sha256::digest(facts);
        u128::from_be_bytes(std::array::from_fn(|index| hash[index]))
    });
    digests.fold(0, u128::wrapping_add)
}

impl HumanModel for Book {
    fn identity(&self) -> BoxFuture<'_, Result<String>> {
        Box::pin(async {
            let beneath = self.beneath.identity().await?;
            Ok(format!("{IDENTITY} {:032x} over {beneath}", self.digest))
        })
    }

    fn guess<'a>(
        &'a self,
        state: &'a GameState,
        player: &'a Player,
    ) -> BoxFuture<'a, Result<MoveChances>> {
        Box::pin(async {
            let mut guesses = self.guesses(state, std::slice::from_ref(player)).await?;
            Ok(guesses.remove(0))
        })
    }

    fn guesses<'a>(
        &'a self,
        state: &'a GameState,
        players: &'a [Player],
    ) -> BoxFuture<'a, Result<Vec<MoveChances>>> {
        Box::pin(async {
            let mut guesses = self.beneath.guesses(state, players).await?;
            let blend = Blend::of(self, state.position());
            for (legal, chance) in guesses.iter_mut().flatten() {
                *chance = blend.mixed(*legal, *chance);
            }
            Ok(guesses)
        })
    }

    fn suspicions(&self, state: &GameState, players: &[Player]) -> BoxFuture<'_, Vec<MoveChances>> {
        self.beneath.suspicions(state, players)
    }

    /// The scores correct only the model's part. A mistake that someone keeps making is no less
    /// likely for being one.
    fn chances(&self, state: &GameState, player: &Player, candidates: &[Candidate]) -> Vec<f64> {
        let blend = Blend::of(self, state.position());
        if blend.parts.is_empty() {
            return self.beneath.chances(state, player, candidates);
        }
        let mut unblended = candidates.to_vec();
        for candidate in &mut unblended {
            candidate.prior = blend.beneath(candidate.legal, candidate.prior);
        }
        // The candidates may be only some of the legal moves.
        let covered: f64 = unblended.iter().map(|candidate| candidate.prior).sum();
        let covered = covered.max(f64::EPSILON);
        let corrected = self.beneath.chances(state, player, &unblended);
        let blended: Vec<f64> = std::iter::zip(candidates, corrected)
            .map(|(candidate, chance)| blend.mixed(candidate.legal, covered * chance))
            .collect();
        let total: f64 = blended.iter().sum();
        blended.iter().map(|chance| chance / total).collect()
    }
}

#[cfg(test)]
mod tests {
    use chrono::NaiveDate;
    use futures_util::FutureExt;
    use shakmaty::Position;

    use super::*;
    use crate::chess::{
        line::Line,
        notation,
        score::{Eval, Score},
        typed,
    };

    const PLAYER: Player = Player {
        rating: 1600,
        given: None,
        opponent_lead: 0,
        base_seconds: 600,
        increment_seconds: 0,
    };

    /// Guesses every move alike, and then rules out those that score below zero.
    struct Fake(&'static str);

    impl HumanModel for Fake {
        fn identity(&self) -> BoxFuture<'_, Result<String>> {
            Box::pin(async { Ok(self.0.to_owned()) })
        }

        fn guess<'a>(
            &'a self,
            state: &'a GameState,
            _: &'a Player,
        ) -> BoxFuture<'a, Result<MoveChances>> {
            let legal = state.position().legal_moves();
            let chance = 1.0 / legal.len() as f64;
            Box::pin(async move { Ok(legal.into_iter().map(|one| (one, chance)).collect()) })
        }

        fn chances(&self, _: &GameState, _: &Player, candidates: &[Candidate]) -> Vec<f64> {
            let weight =
                |one: &Candidate| one.prior * f64::from(one.score.clamped_centipawns() >= 0);
            let total: f64 = candidates.iter().map(weight).sum();
            candidates.iter().map(|one| weight(one) / total).collect()
        }
    }

    /// Each game has its moves and its year.
    fn book_over(name: &'static str, games: &[(&str, i32)]) -> Book {
        let mut tree = Tree::default();
        for &(moves, year) in games {
            let game = typed::read_game(None, moves, false).unwrap();
            tree.add_game(&game, NaiveDate::from_ymd_opt(year, 1, 1), 30);
        }
        Book::new(Arc::new(tree), Arc::new(Fake(name)))
    }

    fn book(games: &[(&str, i32)]) -> Book {
        book_over("fake", games)
    }

    fn guesses(book: &Book, state: &GameState) -> MoveChances {
        book.guess(state, &PLAYER).now_or_never().unwrap().unwrap()
    }

    fn guess(book: &Book, moves: &str, san: &str) -> f64 {
        let state = Line::parse(moves).unwrap().end();
        let guesses = guesses(book, &state);
        assert_close(guesses.iter().map(|&(_, chance)| chance).sum(), 1.0);
        let is_named = |&(legal, _): &(Move, f64)| notation::san(state.position(), legal) == san;
        guesses.into_iter().find(is_named).unwrap().1
    }

    /// The chances of these first moves, each with its score in centipawns.
    fn chances(book: &Book, scores: &[(&str, i32)]) -> Vec<f64> {
        let state = GameState::new(Chess::new());
        let candidates: Vec<Candidate> = scores
            .iter()
            .map(|&(san, centipawns)| Candidate {
                legal: Line::parse(san).unwrap().moves()[0],
                prior: guess(book, "", san),
                suspicion: 0.1,
                score: Score::new(Eval::Cp(centipawns)),
                by_depth: Vec::new(),
                reply: None,
                preferred: Vec::new(),
            })
            .collect();
        book.chances(&state, &PLAYER, &candidates)
    }

    fn assert_close(found: f64, expected: f64) {
        assert!((found - expected).abs() < 1e-9, "{found}, not {expected}");
    }

    #[test]
    fn games_count_for_more_the_more_there_are() {
        for games in [0, 1, 3, 100] {
            let book = book(&vec![("e4", 2024); games]);
            let total = games as f64 + MODEL_GAMES;
            let unplayed = MODEL_GAMES / 20.0 / total;
            assert_close(guess(&book, "", "d4"), unplayed);
            assert_close(guess(&book, "", "e4"), games as f64 / total + unplayed);
            assert_close(guess(&book, "e4", "e5"), 1.0 / 20.0);
        }
    }

    #[test]
    fn a_transposition_counts() {
        let book = book(&[("d4 d5 Nf3 c5", 2024), ("d4 d5 Nf3 c5", 2024)]);
        assert!(guess(&book, "Nf3 d5 d4", "c5") > 0.5);
    }

    #[test]
    fn an_old_habit_does_not_come_back_with_one_game() {
        let mut games = vec![("e4", 2018); 20];
        games.extend([("e4", 2024), ("d4", 2024), ("d4", 2024)]);
        let book = book(&games);
        assert!(guess(&book, "", "d4") > 1.9 * guess(&book, "", "e4"));
    }

    #[test]
    fn one_much_later_game_does_not_outvote_a_habit() {
        for (habit, most) in [(2, 0.34), (100, 0.011)] {
            let mut games = vec![("e4", 2015); habit];
            games.push(("d4", 2024));
            assert!(guess(&book(&games), "", "d4") < most);
        }
    }

    #[test]
    fn the_scores_correct_the_model_and_leave_the_games() {
        let scores = [("g4", -150), ("f3", -80), ("e4", 30), ("d4", 30)];
        assert_eq!(chances(&book(&[]), &scores), [0.0, 0.0, 0.5, 0.5]);

        // The model's part is a fifth of its one game, since these are four moves of twenty.
        let found = chances(&book(&[("g4", 2024), ("e4", 2024)]), &scores);
        let expected = [1.0, 0.0, 1.1, 0.1].map(|games| games / 2.2);
        for (found, expected) in found.into_iter().zip(expected) {
            assert_close(found, expected);
        }
    }

    #[test]
    fn the_identity_covers_the_games_and_the_model_beneath() {
        let identity = |book: Book| book.identity().now_or_never().unwrap().unwrap();
        let games = [("e4 e5", 2024), ("d4", 2023)];
        let original = identity(book(&games));
        assert_eq!(identity(book(&[games[1], games[0]])), original);
        for other in [
            book_over("another", &games),
            book(&[games[0]]),
            book(&[games[0], games[1], games[1]]),
            book(&[("e4 c5", 2024), games[1]]),
            book(&[games[0], ("d4", 2022)]),
        ] {
            assert_ne!(identity(other), original);
        }
    }
}
