//! Reviews against fakes.

use super::*;
use crate::{
    analysis::{
        Requester,
        fakes::{FakeEvaluator, FakeHuman, analyser, at_once},
        settings,
    },
    chess::{side::Side, typed},
    study::explorer::Explorer,
};

/// White's games, where 2. Ba6 loses three pawns, and 1... g5 gives White three.
fn review(games: &[&str], favourite: &'static str, chance: f64) -> Review {
    let scores = [
        ("e4 e5 Ba6", -300),
        ("e4 g5", 300),
        ("e4 g5 d4", 300),
        ("e4 g5 a3 a6", 300),
        ("e4 g5 a3 a6 d4", 300),
    ];
    let human = FakeHuman { favourite, chance };
    let analyser = analyser(FakeEvaluator::scripted(&scores), 12, Some(human));
    let played = |(record, moves): (u64, &&str)| PlayedGame {
        id: record.to_string(),
        is_daily: false,
        source: "games".into(),
        record,
        game: typed::read_game(None, moves, false).unwrap(),
        side: Side::White,
        player: settings::player(1500, None).unwrap(),
        opponent: None,
        date: None,
        link: None,
        score: None,
    };
    let games = Vec::from_iter((1..).zip(games).map(played));
    let explorer = Explorer::new(&analyser, Requester::default(), &|_, _| {});
    let reviewer = Reviewer::new(&explorer, &games);
    at_once(reviewer.run());
    reviewer.findings("A".to_owned())
}

#[test]
fn the_same_errors_are_a_weakness_only_where_peers_avoid_them() {
    let games = ["e4 e5 Ba6"; 12];
    let common = review(&games, "Ba6", 0.97);
    assert_eq!(common.errors().len(), 12);
    assert!(!common.compare(Topic::All).is_weakness());
    let is_the_habit =
        |one: &Advice| matches!(&one.about, Subject::Recurrence(all) if all.0.len() == 12);
    assert!(common.advice().iter().any(is_the_habit));
    assert!(!common.advice().iter().any(Advice::is_weakness));

    let rare = review(&games, "Nf3", 0.97);
    assert!(rare.compare(Topic::All).is_weakness());
    assert!(rare.advice()[0].is_weakness());
    let examples = rare.advice().into_iter().flat_map(|one| one.examples);
    assert_eq!(examples.count(), 1, "one move is shown once");
    assert_eq!(rare.homework().len(), 1);
    assert!(
        !review(&games[..1], "Ba6", 0.2)
            .compare(Topic::All)
            .is_weakness()
    );
}

#[test]
fn a_blunder_is_either_punished_with_a_find_or_let_go() {
    let review = review(&["e4 g5 a3", "e4 g5 d4", "e4 e5 Ba6"], "a3", 0.9);
    let records =
        |places: Vec<Place>| Vec::from_iter(places.iter().map(|one| one.game.played.record));
    assert_eq!(records(review.unpunished()), [1]);
    assert_eq!(records(review.finds()), [2]);
    assert_eq!(review.homework().len(), 2);
    let costs = Vec::from_iter(review.advice().iter().map(|one| one.cost));
    assert!(!costs.is_empty() && costs.is_sorted_by(|a, b| a >= b));
}

#[test]
fn a_chance_that_is_missed_on_moves_running_is_one_lesson_and_one_puzzle() {
    let review = review(&["e4 g5 a3 a6 b3"], "a3", 0.9);
    assert_eq!(review.errors().len(), 2);
    let [lesson] = review.homework()[..] else {
        panic!("one puzzle")
    };
    assert_eq!((lesson.ply, lesson.times_running()), (2, 2));
}

#[test]
fn time_left_is_what_the_clock_showed_after_the_last_move() {
    let game = "e4 {[%clk 0:05:00]} e5 {[%clk 0:05:00]} Nf3 {[%clk 0:00:40]} Nc6 {[%clk 0:04:00]} Bb5 {[%clk 0:00:39]}";
    let times = review(&[game], "Nf3", 0.5).times_left();
    let moves = Vec::from_iter(times.into_iter().map(|one| (one.topic, one.moves)));
    let expected = [(TimeLeft::Plenty, 2), (TimeLeft::Little, 1)];
    assert_eq!(
        moves,
        expected.map(|(left, moves)| (Topic::TimeLeft(left), moves))
    );
}
