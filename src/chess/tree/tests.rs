use std::collections::HashSet;

use chrono::{Days, NaiveDate};
use proptest::{collection::vec, prelude::*, sample::Index};
use shakmaty::{Chess, Color, Position};

use super::{Tree, walk::Walk};
use crate::chess::{
    line::Line,
    notation,
    pgn::Game,
    random_games::{play, seeded},
    state::{GameState, hash},
    typed,
};

fn game(text: &str) -> Game {
    typed::read_game(None, text, false).unwrap()
}

fn after(moves: &str) -> Chess {
    game(moves).end()
}

fn of_games(texts: &[&str]) -> Tree {
    let mut tree = Tree::default();
    for text in texts {
        tree.add_game(&game(text), None, usize::MAX);
    }
    tree
}

/// Each move with its number of games, such as "e4 2, d4 1".
fn moves_after(tree: &Tree, moves: &str) -> String {
    let position = after(moves);
    let listed = tree.branches(&position).map(|branch| {
        let san = notation::san(&position, branch.played);
        format!("{san} {}", branch.tally().games)
    });
    listed.collect::<Vec<_>>().join(", ")
}

/// Each move is as likely as it was frequent.
fn walk_by_counts(tree: &Tree, start: Chess) -> Walk {
    Walk::new(tree, GameState::new(start), |position, branch| {
        let total: u32 = tree.branches(position).map(|one| one.tally().games).sum();
        Some(f64::from(branch.tally().games) / f64::from(total))
    })
}

fn path_and_reach(walk: &Walk, moves: &str) -> (String, f64) {
    let mut positions = walk.visits.iter().map(|visit| visit.state.position());
    let index = positions.position(|one| *one == after(moves)).unwrap();
    let mut line = Line::new(walk.visits[0].state.position().clone());
    for played in walk.path(index) {
        line.push(played).unwrap();
    }
    (line.numbered_moves(), walk.visits[index].reach)
}

#[test]
fn transpositions_share_their_counts_and_results() {
    let tree = of_games(&[
        "d4 d5 Nf3 Nf6 1-0",
        "Nf3 d5 d4 c5 1/2-1/2",
        "[Result \"1-0\"]\n\nNf3 d5 d4 Nf6",
        "d4 d5 Nf3 *",
        "e4 0-1",
    ]);
    assert_eq!((tree.games(), tree.positions()), (5, 9));
    assert_eq!(moves_after(&tree, ""), "d4 2, Nf3 2, e4 1");
    assert_eq!(moves_after(&tree, "d4 d5 Nf3"), "Nf6 2, c5 1");
    let merged = tree.tally(&after("d4 d5 Nf3"));
    assert_eq!([merged.games, merged.wins.white, merged.draws], [4, 2, 1]);
    assert_eq!(merged.score(Color::Black), Some(0.5 / 3.0));
    assert_eq!(tree.tally(&after("a3")).score(Color::White), None);
    assert_eq!(tree.all_branches().count(), 9);
}

#[test]
fn rights_to_castle_and_to_take_in_passing_keep_positions_apart() {
    let tree = of_games(&["e4 e5", "e4 e5 Ke2 Ke7 Ke1 Ke8 a3", "e4 a6 e5 d5 exd6"]);
    assert_eq!(moves_after(&tree, "e4 e5"), "Ke2 1");
    assert_eq!(moves_after(&tree, "e4 a6 e5 d5"), "exd6 1");
    assert_eq!(moves_after(&tree, "e4 d5 e5 a6"), "");
}

#[test]
fn a_game_gives_the_start_of_its_main_line() {
    let text = "1. e4 (1. d4 d5 (1... Nf6 2. c4)) e5 2. -- (2. Nf3) Nc6 1-0";
    let mut games = Tree::default();
    games.add_game(&game(text), None, 1);
    assert_eq!(games.positions(), 2);
    games.add_game(&game(text), None, 30);
    assert_eq!(games.positions(), 3);
}

#[test]
fn a_chapter_that_starts_from_a_position_joins_the_lines_that_reach_it() {
    let fen = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2";
    let tree = of_games(&["e4 e5", &format!("{fen} Nc3")]);
    let walk = walk_by_counts(&tree, Chess::new());
    assert_eq!(path_and_reach(&walk, "e4 e5 Nc3").0, "1. e4 e5 2. Nc3");
}

#[test]
fn older_games_fade_in_whatever_order_they_come() {
    let newest = NaiveDate::from_ymd_opt(2024, 12, 1).unwrap();
    for ages in [[0, 60, 120, 180, 180], [180, 180, 120, 0, 60]] {
        let mut tree = of_games(&["e4"]);
        for age in ages {
            tree.add_game(&game("e4"), Some(newest - Days::new(age)), 1);
        }
        let tally = tree.tally(&after("e4"));
        assert_eq!(tally.last_played, Some(newest));
        assert_eq!(tally.weight_on(Some(newest)), 1.0 + 2.0);
        assert_eq!(tally.weight_on(Some(newest + Days::new(60))), 1.0 + 1.0);
    }
}

#[test]
fn reach_is_summed_over_transpositions_under_the_likeliest_path() {
    let tree = of_games(&["d4 d5 Nf3 c5", "Nf3 d5 d4 c5", "Nf3 d5 d4 c5", "e4"]);
    let walk = walk_by_counts(&tree, Chess::new());
    let expected = ("1. Nf3 d5 2. d4 c5".to_owned(), 0.75);
    assert_eq!(path_and_reach(&walk, "d4 d5 Nf3 c5"), expected);

    let later = walk_by_counts(&tree, after("d4 d5"));
    let expected = ("2. Nf3 c5".to_owned(), 1.0);
    assert_eq!(path_and_reach(&later, "d4 d5 Nf3 c5"), expected);
    assert_eq!(walk_by_counts(&tree, after("a3")).visits.len(), 1);
}

#[test]
fn a_move_that_is_left_out_is_not_followed_but_one_without_a_chance_is() {
    let tree = of_games(&["e4 e5", "e4 e5", "d4 d5"]);
    let walk = Walk::new(&tree, GameState::new(Chess::new()), |_, branch| {
        (branch.tally().games > 1).then_some(0.0)
    });
    let reaches: Vec<f64> = walk.visits.iter().map(|visit| visit.reach).collect();
    assert_eq!(reaches, [1.0, 0.0, 0.0]);
}

#[test]
fn a_repetition_counts_once_and_is_ended_and_the_rest_of_its_game_is_kept() {
    let tree = of_games(&["Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8 e4"]);
    assert_eq!(tree.tally(&Chess::new()).games, 1);
    assert_eq!(moves_after(&tree, ""), "Nf3 1, e4 1");
    let walk = walk_by_counts(&tree, Chess::new());
    let ended = walk.visits.iter().flat_map(|visit| &visit.repetitions);
    assert_eq!(
        ended.map(|one| one.to().to_string()).collect::<String>(),
        "g8"
    );
    assert_eq!(path_and_reach(&walk, "e4"), ("1. e4".to_owned(), 0.5));
}

#[test]
fn a_circle_that_two_games_make_is_ended_on_its_rarer_side() {
    let out_and_back = "Nc3 Nc6 Nf3 Nf6 Nb1 Nb8";
    let tree = of_games(&["Nf3 Nf6 Nc3 Nc6", out_and_back, out_and_back, out_and_back]);
    let walk = walk_by_counts(&tree, Chess::new());
    let ended = walk.visits.iter().flat_map(|visit| &visit.repetitions);
    assert_eq!(ended.count(), 1);
    let expected = ("1. Nc3 Nc6 2. Nf3 Nf6 3. Nb1 Nb8".to_owned(), 1.0);
    assert_eq!(path_and_reach(&walk, "Nf3 Nf6"), expected);
}

/// The chance of the likeliest path to each visit, and of all paths, by trying every path.
fn try_every_path(walk: &Walk, visit: usize) -> Vec<f64> {
    let arrivals = &walk.visits[visit].arrivals;
    if arrivals.is_empty() {
        return vec![1.0];
    }
    let paths = arrivals.iter().flat_map(|arrival| {
        let earlier = try_every_path(walk, arrival.parent);
        earlier.into_iter().map(|chance| chance * arrival.chance)
    });
    paths.collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    /// Two boxed-in kings transpose and repeat all the time.
    #[test]
    fn a_walk_has_each_position_once_and_parents_first(
        games in vec(vec(any::<Index>(), 0..9), 1..12),
    ) {
        let start = "k7/8/8/p1p1p1p1/P1P1P1P1/8/7P/K7 w - - 0 1";
        let mut tree = Tree::default();
        for choices in &games {
            tree.add_game(&Game::of(&play(start, choices)), None, usize::MAX);
        }
        let walk = walk_by_counts(&tree, after(start));
        let keys = walk.visits.iter().map(|visit| hash(visit.state.position()));
        prop_assert_eq!(keys.collect::<HashSet<_>>().len(), tree.positions());
        prop_assert_eq!(walk.visits.len(), tree.positions());
        let moves = walk.visits.iter().map(|visit| visit.arrivals.len() + visit.repetitions.len());
        prop_assert_eq!(moves.sum::<usize>(), tree.all_branches().count());

        for (index, visit) in walk.visits.iter().enumerate() {
            for arrival in &visit.arrivals {
                prop_assert!(arrival.parent < index);
                let parent = walk.visits[arrival.parent].state.position().clone();
                prop_assert_eq!(&parent.play(arrival.played).unwrap(), visit.state.position());
            }
            let paths = try_every_path(&walk, index);
            prop_assert!((paths.iter().sum::<f64>() - visit.reach).abs() < 1e-12);
            prop_assert!(paths.iter().all(|&chance| chance <= paths[0] + 1e-12));
            prop_assert!(visit.reach <= 1.0 + 1e-12);
        }
    }
}
