//! Forecasts, against fakes.

use super::{Forecast, level, usual};
use crate::{
    analysis::{
        Requester,
        fakes::{FakeEvaluator, FakeHuman, analyser, at_once},
        settings,
    },
    chess::{continuation, line::Line},
    study::explorer::Explorer,
};

/// Few moves are legal here, so the games are quick.
const START: &str = "7k/p7/8/8/8/8/P7/7K w - - 0 40";

fn forecast(
    start: &str,
    scores: &[(&str, i32)],
    favourite: &'static str,
    plies: usize,
) -> Forecast {
    let lines = Vec::from_iter(scores.iter().map(|(moves, _)| format!("{start} {moves}")));
    let script = Vec::from_iter(
        lines
            .iter()
            .zip(scores)
            .map(|(line, (_, score))| (&**line, *score)),
    );
    let human = FakeHuman {
        favourite,
        chance: 0.6,
    };
    let analyser = analyser(FakeEvaluator::scripted(&script), 8, Some(human));
    let explorer = Explorer::new(&analyser, Requester::default(), &|_, _| {});
    let line = Line::parse(start).unwrap();
    let mut end = at_once(explorer.analyse(&analyser, &line.end(), &[]));
    let player = analyser.settings.player.unwrap();
    at_once(Forecast::make(&explorer, &line, &mut end, player, plies)).unwrap()
}

#[test]
fn mistakes_count_by_the_chance_of_getting_there_and_of_making_them() {
    // White plays a4 in 60% of games, and then three of Black's five moves lose.
    let scores = [("a4 Kg8", 300), ("a4 Kg7", 300), ("a4 Kh7", 300)];
    let found = forecast(START, &scores, "a4", 2);
    assert!(found.mistakes.white < 0.01, "{found:?}");
    let level = level::of(&level::terms(
        Line::parse(START).unwrap().end_position(),
        &found.player,
        found.plies,
    ));
    assert!(
        (found.mistakes.black / level - 0.36).abs() < 0.02,
        "{found:?}"
    );
    assert!(found.error > 0.0 && found.error < 0.05);
    assert!(
        (found.chance_then - (0.5 + 0.36 * 0.25)).abs() < 0.01,
        "{found:?}"
    );

    let [critical] = &found.critical[..] else {
        panic!("one critical position")
    };
    let start = Line::parse(START).unwrap();
    assert_eq!(
        continuation::sans(start.start(), critical.path.clone()),
        ["a4"]
    );
    assert!((critical.reach - 0.6).abs() < 0.01 && (critical.risk - 0.6).abs() < 0.01);
    assert!(critical.trap.is_error() && critical.trap.why.is_some());
}

#[test]
fn losing_pawns_in_a_game_that_stays_won_is_no_mistake() {
    let scores = [
        ("", 1000),
        ("a3", 1000),
        ("a4", 800),
        ("Kg1", 800),
        ("Kg2", 800),
        ("Kh2", 800),
    ];
    let found = forecast(START, &scores, "a4", 1);
    assert!(
        found.total() < 0.01 && found.critical.is_empty(),
        "{found:?}"
    );
}

#[test]
fn a_finished_game_has_no_mistakes_ahead() {
    let found = forecast("f3 e5 g4 Qh4", &[], "", 10);
    assert_eq!(
        (
            found.total(),
            found.error,
            found.chance_now,
            found.chance_then
        ),
        (0.0, 0.0, 0.0, 0.0)
    );
}

#[test]
fn a_usual_game_has_more_mistakes_at_a_lower_rating_and_after_the_opening() {
    let usual =
        |rating: u16, first| usual::mistakes(&settings::player(rating, None).unwrap(), first, 10);
    assert!(usual(1000, 6) > usual(1500, 6) && usual(1500, 6) > usual(2200, 6));
    assert!(usual(1500, 0) < usual(1500, 6) && usual(1500, 6) < usual(1500, 20));
    assert!(usual(1500, 1000) > 0.0);
}

#[test]
fn a_fen_without_its_move_number_is_not_taken_for_the_first_move() {
    let first_ply = |text: &str| super::first_ply(&Line::parse(text).unwrap());
    assert_eq!([first_ply("e4 e5 Nf3"), first_ply(START)], [3, 78]);
    assert!(first_ply("7k/p7/8/8/8/8/P7/7K w - -") > 60);
}

#[test]
fn strong_players_make_fewer_mistakes_in_the_opening_than_the_models_games_do() {
    let level = |rating, start: &str| {
        let player = settings::player(rating, None).unwrap();
        level::of(&level::terms(
            Line::parse(start).unwrap().end_position(),
            &player,
            10,
        ))
    };
    let ending = "8/5k2/8/3p4/8/2R5/5K2/7r w";
    assert!(level(2200, "e4 e5") < 0.7 && level(1000, "e4 e5") > 1.0);
    assert!((level(2200, ending) - 1.0).abs() < 0.1);
}
