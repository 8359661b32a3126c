//! Drills against a fake engine, which knows that 2... f6 loses.

use std::collections::BTreeMap;

use rand::{SeedableRng, rngs::StdRng};

use super::{Card, Deck, Drill, Kind, Memory, Outcome, Schedule, Tally};
use crate::{
    analysis::fakes::{FakeEvaluator, FakeHuman, analyser, at_once},
    chess::{notation, side::Side, typed},
    study::repertoire::fakes::opponent,
};

const DAY: i64 = 86_400;
type Progress = BTreeMap<Card, Memory>;

fn deck(chapters: &[&str]) -> Deck {
    let game = |text: &&str| typed::read_game(None, text, false).unwrap();
    Deck::new(&Vec::from_iter(chapters.iter().map(game)), None).unwrap()
}

fn drill(chapters: &[&str], favourite: &'static str, progress: &Progress) -> Drill {
    let scores = [("", 0), ("g4", -200), ("e4 e5 Nf3 f6", 200)];
    let human = FakeHuman {
        favourite,
        chance: 0.7,
    };
    let analyser = analyser(FakeEvaluator::scripted(&scores), 4, Some(human));
    let schedule = Schedule::new(progress.clone());
    Drill::new(
        deck(chapters),
        schedule,
        &analyser,
        &opponent(&[]),
        StdRng::seed_from_u64(1),
    )
}

/// The moves before the next question.
fn asked(drill: &mut Drill, now: i64) -> Option<String> {
    at_once(drill.question(now)).map(|question| question.line.numbered_moves())
}

fn answer(drill: &mut Drill, san: &str, now: i64) -> Outcome {
    let question = at_once(drill.question(now)).unwrap();
    let legal = notation::read_move(question.line.end_position(), san).unwrap();
    at_once(drill.answer(Some(legal), now)).outcome
}

#[test]
fn another_good_move_is_no_miss_and_a_bad_one_is() {
    let mut drill = drill(&["e4 e5 Nf3"], "e5", &Progress::new());
    assert_eq!(answer(&mut drill, "d4", 0), Outcome::NotInRepertoire);
    assert_eq!(drill.tally(), Tally::default());
    assert_eq!(answer(&mut drill, "g4", 0), Outcome::Wrong);
    assert_eq!(answer(&mut drill, "e4", 0), Outcome::Right);
    assert_eq!(answer(&mut drill, "Nf3", 0), Outcome::Right);
    assert_eq!(answer(&mut drill, "e4", 0), Outcome::Right);
    assert_eq!(asked(&mut drill, 0), None);
    assert_eq!(
        drill.tally(),
        Tally {
            right: 2,
            missed: 1
        }
    );
}

#[test]
fn what_was_missed_comes_back_sooner_and_in_an_edited_file() {
    let mut first = drill(&["e4 e5 Nf3"], "e5", &Progress::new());
    for san in ["e4", "Nf3"] {
        if san == "Nf3" {
            at_once(first.question(0));
            at_once(first.answer(None, 0));
        }
        answer(&mut first, san, 0);
    }
    let progress = Progress::from_iter(first.take_progress());
    let edited = ["e4 e5 Nf3 {a new comment}"];
    assert_eq!(asked(&mut drill(&edited, "e5", &progress), 60), None);
    let next_day = asked(&mut drill(&edited, "e5", &progress), DAY);
    assert_eq!(next_day.unwrap(), "1. e4 e5");
    assert_eq!(drill(&edited, "e5", &progress).due(30 * DAY), [2, 2]);
    assert_eq!(drill(&["e4 e5 Nc3"], "e5", &progress).due(60), [1, 2]);
}

#[test]
fn replies_come_as_often_as_they_are_played() {
    let mut drill = drill(&["e4 e5 (c5 c3) Nc3"], "c5", &Progress::new());
    drill.asks_all = true;
    let mut sicilians = 0;
    for _ in 0..100 {
        answer(&mut drill, "e4", 0);
        sicilians += usize::from(asked(&mut drill, 0).unwrap() == "1. e4 c5");
        at_once(drill.question(0));
        let solution = drill.hint().unwrap();
        at_once(drill.answer(Some(solution), 0));
    }
    assert!((90..100).contains(&sicilians), "{sicilians}");
}

#[test]
fn a_tempting_mistake_must_be_punished_again_if_it_was_missed() {
    let file = ["e4 e5 Nf3 Nc6 Bb5"];
    let mut first = drill(&file, "f6", &Progress::new());
    answer(&mut first, "e4", 0);
    answer(&mut first, "Nf3", 0);
    let question = at_once(first.question(0)).unwrap();
    assert_eq!(question.kind, Kind::Punishment);
    assert_eq!(question.line.numbered_moves(), "1. e4 e5 2. Nf3 f6");
    at_once(first.answer(None, 0));
    answer(&mut first, "Bb5", 0);

    let mut second = drill(&file, "Nc6", &Progress::from_iter(first.take_progress()));
    assert_eq!(asked(&mut second, 60).unwrap(), "1. e4 e5 2. Nf3 f6");
}

#[test]
fn a_puzzle_takes_any_good_move_but_the_one_that_it_rejects() {
    let puzzle = ["[ChapterMode \"gamebook\"] e4 (a3? {You played this.}) e5 Nf3"];
    let mut drill = drill(&puzzle, "e5", &Progress::new());
    assert_eq!(answer(&mut drill, "a3", 0), Outcome::Wrong);
    assert_eq!(answer(&mut drill, "d4", 0), Outcome::AlsoGood);
    assert_eq!(asked(&mut drill, 0).unwrap(), "");
}

#[test]
fn a_repertoire_is_that_of_the_side_without_alternatives() {
    assert_eq!(
        deck(&["e4 (d4 d5) c5"]).repertoire_side(),
        Some(Side::Black)
    );
    assert_eq!(
        deck(&["e4 c5 Nf3", "e4 e5 Nf3"]).repertoire_side(),
        Some(Side::White)
    );
}

#[test]
fn a_line_that_goes_round_in_a_circle_ends() {
    let mut drill = drill(&["Nf3 Nf6 Ng1 Ng8 Nf3"], "Nf6", &Progress::new());
    answer(&mut drill, "Nf3", 0);
    answer(&mut drill, "Ng1", 0);
    assert_eq!(asked(&mut drill, 0), None);
}
