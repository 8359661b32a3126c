//! Whole games, against fakes.

use std::collections::VecDeque;

use rand::{SeedableRng, rngs::StdRng};
use shakmaty::ByColor;

use super::{
    console::Console,
    referee::Referee,
    scoresheet::Scoresheet,
    seat::{Computer, Seat},
};
use crate::{
    analysis::fakes::{FakeEvaluator, FakeHuman, analyser},
    chess::{line::Line, pgn::Game},
    engine::evaluator::Limit,
    error::{Error, Result},
    report::board::Look,
};

struct Script {
    typed: VecDeque<&'static str>,
    shown: String,
}

impl Console for Script {
    type Stop = Error;

    fn look(&self) -> Look {
        Look::default()
    }

    fn show(&mut self, text: &str) -> Result<()> {
        self.shown += &anstream::adapter::strip_str(text).to_string();
        Ok(())
    }

    async fn ask(&mut self, _: &str) -> Result<Option<String>> {
        Ok(self.typed.pop_front().map(str::to_owned))
    }
}

/// What a person with White sees, against an engine that knows the fool's mate.
async fn game(typed: &[&'static str], coaches: bool) -> String {
    let scores = [
        ("", 30),
        ("d4", 30),
        ("g4", -200),
        ("f3 e5", -90),
        ("f3 e5 g4 Qh4", -900),
    ];
    let evaluator = FakeEvaluator::scripted(&scores);
    let adviser = analyser(
        evaluator.clone(),
        4,
        Some(FakeHuman {
            favourite: "g4",
            chance: 0.5,
        }),
    );
    let engine = Computer::Engine {
        evaluator,
        limit: Limit::Depth(4),
    };
    let mut referee = Referee {
        console: Script {
            typed: typed.iter().copied().collect(),
            shown: String::new(),
        },
        scoresheet: Scoresheet::new(Game::of(&Line::parse("").unwrap()), ByColor::default()),
        seats: ByColor {
            white: Seat::Human,
            black: Seat::Computer(engine),
        },
        random: StdRng::seed_from_u64(1),
        adviser: Box::new(move || Ok(adviser.clone())),
        pgn: None,
        guard: Default::default(),
        coaches,
    };
    referee.run().await.unwrap();
    referee.console.shown
}

#[tokio::test]
async fn an_engine_plays_the_moves_that_its_evaluator_chooses() {
    let shown = game(&["f3", "g4"], false).await;
    assert!(shown.contains("Black plays 1... e5"), "{shown}");
    assert!(shown.ends_with("Black wins by checkmate: 0-1\n"), "{shown}");
}

#[tokio::test]
async fn advice_comes_from_the_evaluator_and_the_human_model() {
    let shown = game(&["hint", "sharp"], false).await;
    assert!(shown.contains("Hint: d4 (+0.30 for White)"), "{shown}");
    assert!(
        shown.contains("1. g4? (50%) ") && shown.contains(". Loses 2.30"),
        "{shown}"
    );
}

#[tokio::test]
async fn a_coach_offers_to_take_back_only_a_bad_move() {
    let shown = game(&["g4", "d4", "yes", "d4"], true).await;
    assert_eq!(shown.matches("Coach: ").count(), 1, "{shown}");
    assert!(shown.contains("Coach: 1. g4?"), "{shown}");
    assert!(shown.contains("White plays 1. d4") && !shown.contains("plays 1. g4"));

    let shown = game(&["g4", "no"], true).await;
    assert!(
        shown.contains("Better is d4.\n\nWhite plays 1. g4"),
        "{shown}"
    );
}
