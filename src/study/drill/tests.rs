//! Drills against a fake engine, which knows that 1. g4 and 2... f6 lose.

use std::collections::BTreeMap;

use rand::{SeedableRng, rngs::StdRng};

use super::{Card, Deck, Drill, Feedback, Grade, QuestionKind, Schedule};
use crate::{
    analysis::fakes::{FakeEvaluator, FakeHuman, analyser, at_once},
    chess::{
        notation,
        repertoire::{Files, SetUps},
        side::{BySide, Side},
        typed,
    },
    library::{self, Memory},
    study::repertoire::fakes::opponent,
};

const DAY: i64 = 86_400;
type Progress = BTreeMap<Card, Memory>;

fn schedule(progress: &Progress) -> Schedule {
    Schedule::new(library::Progress {
        memories: progress.clone(),
        ..Default::default()
    })
}

/// A drill for White, with the progress and the clock that the program would keep for it.
struct Player {
    drill: Drill,
    progress: Progress,
    now: i64,
}

impl Player {
    fn new(chapters: &[&str], favourite: &'static str) -> Self {
        let mut files = Files::default();
        for text in chapters {
            let game = typed::read_game(None, text, false).unwrap();
            files.add(game, false).unwrap();
        }
        let sorted = files.sort(Some(Side::White), SetUps::Puzzles).unwrap();
        let scores = [("", 0), ("g4", -200), ("e4 e5 Nf3 f6", 200)];
        let human = FakeHuman {
            favourite,
            chance: 0.7,
        };
        let analyser = analyser(FakeEvaluator::scripted(&scores), 4, Some(human));
        let deck = Deck::new(sorted.chapters).unwrap();
        let opponents = BySide::new(|_| opponent(&[]));
        Self {
            drill: Drill::new(deck, &analyser, &opponents, StdRng::seed_from_u64(1)),
            progress: Progress::new(),
            now: 0,
        }
    }

    fn resuming(mut self, earlier: &Self, now: i64) -> Self {
        (self.progress, self.now) = (earlier.progress.clone(), now);
        self.drill.schedule = schedule(&self.progress);
        self
    }

    /// The moves before the next question.
    fn asked(&mut self) -> Option<String> {
        at_once(self.drill.question(self.now)).map(|question| question.line.numbered_moves())
    }

    /// "show" gives up.
    fn feedback(&mut self, san: &str) -> Feedback {
        let question = at_once(self.drill.question(self.now)).unwrap();
        let read = || notation::read_move(question.line.end_position(), san).unwrap();
        let (feedback, attempt) = at_once(self.drill.answer((san != "show").then(read)));
        if let Some(attempt) = attempt {
            let stored = self.progress.get(&attempt.card).copied();
            let new = attempt.memory_after(stored, self.now).unwrap();
            self.progress.extend(new.map(|new| (attempt.card, new)));
            self.drill.schedule = schedule(&self.progress);
        }
        feedback
    }

    fn answer(&mut self, san: &str) -> Grade {
        self.feedback(san).grade
    }

    fn due(&self) -> [usize; 2] {
        let summary = self.drill.summary(self.now);
        [summary.due, summary.moves]
    }

    fn right_and_missed(&self) -> [usize; 2] {
        let answers = self.drill.summary(self.now).answers;
        [answers.right, answers.missed]
    }
}

#[test]
fn another_good_move_is_no_miss_and_a_bad_one_is() {
    let mut player = Player::new(&["e4 e5 Nf3"], "e5");
    assert_eq!(player.answer("d4"), Grade::NotInRepertoire);
    assert_eq!(player.right_and_missed(), [0, 0]);
    assert_eq!(player.answer("g4"), Grade::Wrong);
    for san in ["e4", "Nf3", "e4"] {
        assert_eq!(player.answer(san), Grade::Right);
    }
    assert_eq!(player.asked(), None);
    assert_eq!(player.right_and_missed(), [2, 1]);
}

#[test]
fn what_was_missed_comes_back_sooner_and_in_an_edited_file() {
    let mut first = Player::new(&["e4 e5 Nf3"], "e5");
    for san in ["e4", "show", "Nf3"] {
        first.answer(san);
    }
    let later = |text, now| Player::new(&[text], "e5").resuming(&first, now);
    let edited = "e4 e5 Nf3 {a new comment}";
    assert_eq!(later(edited, 60).asked(), None);
    assert_eq!(later(edited, DAY).asked().unwrap(), "1. e4 e5");
    assert_eq!(later(edited, 30 * DAY).due(), [2, 2]);
    assert_eq!(later("e4 e5 Nc3", 60).due(), [1, 2]);
}

#[test]
fn a_miss_returns_after_three_questions_and_the_line_then_goes_on() {
    let mut player = Player::new(&["a3 a6 b3 b6 c3 c6 d3 d6 e3 e6 f3"], "a6");
    for san in ["a3", "show", "c3", "d3", "e3"] {
        player.answer(san);
    }
    assert_eq!(player.asked().unwrap(), "1. a3 a6");
    assert_eq!(player.answer("b3"), Grade::Right);
    assert_eq!(player.answer("f3"), Grade::Right);
    assert_eq!(player.asked(), None);
}

#[test]
fn after_misses_the_intervals_are_whole_days_and_grow() {
    let mut player = Player::new(&["e4"], "e5");
    for san in ["show", "show", "e4"] {
        player.answer(san);
    }
    let mut days = Vec::new();
    for _ in 0..8 {
        let wait = player.drill.summary(player.now).wait.unwrap();
        assert_eq!(wait % DAY, 0);
        days.push(wait / DAY);
        player.now += wait;
        assert_eq!(player.answer("e4"), Grade::Right);
    }
    assert!(days[0] == 1 && days.is_sorted() && days[7] > 7, "{days:?}");
}

#[test]
fn replies_come_as_often_as_they_are_played() {
    let mut player = Player::new(&["e4 e5 (c5 c3) Nc3"], "c5");
    player.drill.asks_all = true;
    let mut sicilians = 0;
    for _ in 0..100 {
        player.answer("e4");
        let is_sicilian = player.asked().unwrap() == "1. e4 c5";
        sicilians += usize::from(is_sicilian);
        player.answer(if is_sicilian { "c3" } else { "Nc3" });
    }
    assert!((90..100).contains(&sicilians), "{sicilians}");
}

#[test]
fn a_tempting_mistake_must_be_punished_again_if_it_was_missed() {
    let file = ["e4 e5 Nf3 Nc6 Bb5"];
    let mut first = Player::new(&file, "f6");
    first.answer("e4");
    first.answer("Nf3");
    assert_eq!(first.asked().unwrap(), "1. e4 e5 2. Nf3 f6");
    assert_eq!(first.feedback("show").kind, QuestionKind::Punishment);
    first.answer("Bb5");

    let mut second = Player::new(&file, "Nc6").resuming(&first, 60);
    assert_eq!(second.asked().unwrap(), "1. e4 e5 2. Nf3 f6");
}

#[test]
fn a_puzzle_takes_any_good_move_but_the_one_that_it_rejects() {
    let puzzle = ["[ChapterMode \"gamebook\"] e4 (a3? {You played this.}) e5 Nf3"];
    let mut player = Player::new(&puzzle, "e5");
    assert_eq!(player.answer("a3"), Grade::Wrong);
    assert_eq!(player.answer("d4"), Grade::AlsoGood);
    assert_eq!(player.asked().unwrap(), "");
}

#[test]
fn a_puzzles_comments_wait_for_its_end() {
    let puzzle = ["[ChapterMode \"gamebook\"] e4 {Nf3 follows.} e5 Nf3 {Done.}"];
    let mut player = Player::new(&puzzle, "e5");
    assert_eq!(player.feedback("e4").comment, "");
    assert_eq!(player.feedback("Nf3").comment, "Nf3 follows. Done.");
}

#[test]
fn a_line_that_goes_round_in_a_circle_ends() {
    let mut player = Player::new(&["Nf3 Nf6 Ng1 Ng8 Nf3"], "Nf6");
    player.answer("Nf3");
    player.answer("Ng1");
    assert_eq!(player.asked(), None);
}
