//! Analysis, against fakes.

use std::sync::Arc;

use proptest::prelude::*;
use shakmaty::{Chess, EnPassantMode, Position};

use super::{
    analyser::Analyser,
    effort::Effort,
    fakes::{FakeEvaluator, FakeHuman, analyser, at_once, key, state},
    requester::Requester,
    result::Analysis,
    risk::Miss,
    verdict::Verdict,
};
use crate::{
    chess::{
        fen, notation, random_games,
        state::{GameState, hash},
    },
    human::fault::UNSCORED_SHARE,
    metric::classify::{Class, Counts},
};

fn analyse(analyser: &Analyser, state: &GameState) -> Analysis {
    at_once(analyser.analyse(state, &[], &Requester::default(), 0))
}

fn analyse_with(analyser: &Analyser, line: &str, played: &str) -> Analysis {
    let state = state(line);
    let played = notation::read_move(state.position(), played).unwrap();
    at_once(analyser.analyse(&state, &[played], &Requester::default(), 0))
}

/// The position after the line has these centipawns for White at each depth. Any other is level.
fn one_line(line: &str, score: impl Fn(u8) -> i32 + Send + Sync + 'static) -> Arc<FakeEvaluator> {
    let known = key(line);
    FakeEvaluator::new(move |position, depth| {
        let for_white = if hash(position) == known {
            score(depth)
        } else {
            0
        };
        position.turn().fold_wb(for_white, -for_white)
    })
}

fn verdict<'a>(analysis: &'a Analysis, san: &str) -> &'a Verdict {
    let legal = notation::read_move(analysis.position(), san).unwrap();
    analysis.verdict_on(legal).unwrap()
}

#[test]
fn scores_become_classes_and_chances_become_the_risk() {
    let evaluator = FakeEvaluator::scripted(&[("e4 f6", 80), ("e4 g5", 300)]);
    let human = FakeHuman {
        favourite: "g5",
        chance: 0.62,
    };
    let analysis = analyse(&analyser(evaluator, 12, Some(human)), &state("e4"));
    assert_eq!(
        analysis.counts(),
        Counts {
            legal: 20,
            ok: 18,
            inaccurate: 1,
            bad: 1
        }
    );
    let [dubious, bad] = ["f6", "g5"].map(|san| verdict(&analysis, san));
    assert_eq!((dubious.loss, dubious.class), (0.8, Class::Inaccurate));
    let risk = analysis.risk.as_ref().unwrap();
    assert!((risk.blunder - 0.62).abs() < 0.1, "{}", risk.blunder);
    assert_eq!(risk.expected_loss, 1.876);
    assert_eq!(risk.traps, [bad.legal, dubious.legal]);
    assert_eq!(
        [risk.miss(bad), risk.miss(dubious)],
        [Some(Miss::Hard), None]
    );
}

#[test]
fn a_plain_blunder_is_searched_less_deeply_than_a_doubtful_move() {
    let evaluator = FakeEvaluator::scripted(&[("f3", -48), ("g4", -700)]);
    let analysis = analyse(&analyser(evaluator, 15, None), &state(""));
    assert_eq!(
        ["f3", "g4"].map(|san| verdict(&analysis, san).depth),
        [15, 8]
    );
}

#[test]
fn one_depths_spike_makes_no_move_bad_and_no_move_best() {
    for spike in [-441, 441] {
        let evaluator = one_line("Nc3", move |depth| if depth == 8 { spike } else { -10 });
        let analysis = analyse(&analyser(evaluator, 8, None), &state(""));
        assert_eq!(analysis.counts().ok, 20);
        assert!(verdict(&analysis, "Nc3").loss <= 0.1);
        assert_eq!(analysis.moves[0].score.clamped_centipawns(), 0);
    }
}

#[test]
fn a_move_that_a_deeper_search_clears_is_neither_a_trap_nor_a_mistake() {
    let evaluator = one_line("g4", |depth| if depth <= 8 { -130 } else { -20 });
    let unrated = analyser(evaluator.clone(), 8, None);
    assert_eq!(
        verdict(&analyse(&unrated, &state("")), "g4").class,
        Class::Bad
    );
    let played = analyse_with(&unrated, "", "g4");
    assert_eq!(verdict(&played, "g4").class, Class::Ok);
    assert_eq!(verdict(&played, "g4").why, None);

    let human = FakeHuman {
        favourite: "g4",
        chance: 0.5,
    };
    let rated = analyse(&analyser(evaluator, 8, Some(human)), &state(""));
    assert_eq!(rated.traps, []);
}

#[test]
fn a_favourite_that_is_a_close_call_gets_the_full_depth() {
    for (chance, traps) in [(0.5, 1), (0.1, 0)] {
        let evaluator = one_line("g4", |depth| if depth < 15 { -25 } else { -70 });
        let human = FakeHuman {
            favourite: "g4",
            chance,
        };
        let analysis = analyse(&analyser(evaluator, 15, Some(human)), &state(""));
        assert_eq!(analysis.traps.len(), traps);
    }
}

#[test]
fn only_likely_moves_are_scored_with_the_best_and_the_one_played() {
    let evaluator = FakeEvaluator::scripted(&[("", 30), ("d4", 30), ("g4", -300), ("f3", -200)]);
    let human = FakeHuman {
        favourite: "g4",
        chance: 0.962,
    };
    let likely = analyser(evaluator, 12, Some(human)).with_effort(Effort::LIKELY_MOVES);
    let alone = analyse(&likely, &state(""));
    let played = analyse_with(&likely, "", "f3");
    assert_eq!([alone.moves.len(), played.moves.len()], [2, 3]);
    for (analysis, guess) in [(&alone, 0.036), (&played, 0.034)] {
        let share = analysis.unscored().unwrap() / guess;
        assert!((share - UNSCORED_SHARE).abs() < 1e-3, "{share}");
    }
    assert_eq!(alone.best(), Some(verdict(&alone, "d4")));
    assert_eq!(verdict(&played, "f3").class, Class::Bad);
    assert_eq!((alone.counts().legal, alone.sharpness()), (20, None));
    assert_eq!((&alone.flags, &alone.risk), (&Vec::new(), &played.risk));
}

#[test]
fn the_risk_owes_nothing_to_the_move_played_and_a_rare_move_is_no_hard_miss() {
    let [rare, tempting] = [key("f3"), key("g4")];
    let evaluator = FakeEvaluator::new(move |position, depth| match hash(position) {
        key if key == rare => 100 + 5 * i32::from(depth),
        key if key == tempting => 400,
        _ => 0,
    });
    let human = FakeHuman {
        favourite: "g4",
        chance: 0.9,
    };
    let analyser = analyser(evaluator, 8, Some(human));
    let alone = analyse(&analyser, &state(""));
    let played = analyse_with(&analyser, "", "f3");
    assert_eq!(alone.risk, played.risk);
    let mistake = verdict(&played, "f3");
    assert!(mistake.depth > verdict(&alone, "f3").depth && mistake.why.is_some());
    assert_eq!(
        played.risk.as_ref().unwrap().miss(mistake),
        Some(Miss::Careless)
    );
}

#[test]
fn a_trap_has_the_verdict_of_its_row_when_confirming_the_played_move_changes_the_best_score() {
    let [start, played, tempting] = ["", "f3", "g4"].map(key);
    let evaluator = FakeEvaluator::new(move |position, depth| match hash(position) {
        key if key == start && depth > 8 => 30,
        key if key == played => 80,
        key if key == tempting => 400,
        _ => 0,
    });
    let human = FakeHuman {
        favourite: "g4",
        chance: 0.9,
    };
    let analysis = analyse_with(&analyser(evaluator, 8, Some(human)), "", "f3");
    assert_eq!(analysis.traps, [verdict(&analysis, "g4").clone()]);
    assert_eq!(analysis.traps[0].loss, 4.3);
}

#[test]
fn a_spike_that_lasts_for_two_depths_makes_no_better_move() {
    let [start, spiking] = ["", "c4"].map(key);
    // The position's search sees it alone, or the move's own search sees it too.
    for own_score in [-10, -320] {
        let evaluator = FakeEvaluator::new(move |position, depth| match hash(position) {
            key if key == start && (6..=7).contains(&depth) => 320,
            key if key == spiking && (6..=7).contains(&depth) => own_score,
            _ => 0,
        });
        let every_move = analyser(evaluator, 7, None);
        for analyser in [every_move.with_effort(Effort::PLAYED_MOVES), every_move] {
            let analysis = analyse_with(&analyser, "", "Nf3");
            assert_eq!(verdict(&analysis, "Nf3").loss, 0.0);
        }
    }
}

#[test]
fn a_game_that_was_played_on_after_a_draw_could_be_claimed_is_judged_on() {
    let repeated = "f3 e5 Nc3 Nc6 Nb1 Nb8 Nc3 Nc6 Nb1 Nb8";
    let late = "r3k3/8/8/8/8/8/6PP/3R3K w - - 120 90";
    for (line, played) in [(repeated, "g4"), (late, "Rd4")] {
        let after = key(&format!("{line} {played}"));
        let evaluator =
            FakeEvaluator::new(move |position, _| 900 * i32::from(hash(position) == after));
        let analyser = analyser(evaluator, 6, None);
        assert!(analyse(&analyser, &state(line)).is_over());
        assert!(verdict(&analyse_with(&analyser, line, played), played).is_error());
    }
}

#[test]
fn a_finished_game_needs_no_search() {
    let evaluator = FakeEvaluator::scripted(&[]);
    let analysis = analyse(
        &analyser(evaluator.clone(), 9, None),
        &state("f3 e5 g4 Qh4"),
    );
    assert!(analysis.is_over());
    assert!(evaluator.searched.lock().unwrap().is_empty());
}

/// A hash of the pieces as the side to move sees them, different at each depth.
fn colour_blind(position: &Chess, depth: u8) -> i32 {
    let mut board = position.board().clone();
    if position.turn().is_black() {
        board.mirror();
    }
    let pieces = board.white().0 ^ board.black().0.rotate_left(7);
    let seed = pieces.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40;
    (seed % 400) as i32 - 200 + (seed * u64::from(depth) % 23) as i32
}

fn colour_blind_analysis(position: Chess, exhaustive: bool) -> Analysis {
    let mut analyser = analyser(FakeEvaluator::new(colour_blind), 15, None);
    analyser.settings.exhaustive = exhaustive;
    analyse(&analyser, &GameState::new(position))
}

proptest! {
    #![proptest_config(random_games::seeded(60))]

    #[test]
    fn swapping_the_colours_keeps_the_classes(line in random_games::lines(80)) {
        let position = line.end_position().clone();
        let mut swapped = position.to_setup(EnPassantMode::Legal);
        swapped.mirror();
        let swapped = fen::legal_position(swapped, position.castles().mode().is_chess960()).unwrap();
        let swapped = colour_blind_analysis(swapped, true);
        let original = colour_blind_analysis(position, true);
        let scores = |analysis: &Analysis| -> Vec<_> {
            analysis.moves.iter().map(|verdict| (verdict.score, verdict.class)).collect()
        };
        prop_assert_eq!(scores(&original), scores(&swapped));
        let centipawns = |analysis: &Analysis| analysis.eval().map_or(0, |eval| eval.clamped_centipawns());
        prop_assert_eq!(centipawns(&original), -centipawns(&swapped));
    }

    #[test]
    fn the_counts_add_up_and_the_best_move_gets_the_full_depth(line in random_games::lines(80)) {
        let analysis = colour_blind_analysis(line.end_position().clone(), false);
        let Some(best) = analysis.best() else { return Ok(()) };
        let counts = analysis.counts();
        prop_assert_eq!(counts.ok + counts.inaccurate + counts.bad, line.end_position().legal_moves().len());
        prop_assert!(best.loss == 0.0 && (best.depth == 0 || best.depth >= 15));
        prop_assert!(analysis.moves.is_sorted_by(|a, b| a.loss <= b.loss));
        let sharpness = counts.sharpness().unwrap();
        let [low, high] = analysis.sharpness_range.unwrap();
        prop_assert!(0.0 <= low && low <= sharpness && sharpness <= high && high < 1.0);
    }
}

#[test]
fn a_lane_searches_a_move_again_only_while_it_is_in_doubt() {
    let evaluator = FakeEvaluator::scripted(&[("f3", -48), ("g4", -700)]);
    analyse(&analyser(evaluator.clone(), 15, None), &state(""));
    let depths = |line| {
        let searched = evaluator.searched.lock().unwrap().clone().into_iter();
        Vec::from_iter(searched.filter_map(|(one, depth)| (one == key(line)).then_some(depth)))
    };
    assert_eq!(depths(""), [15, 15]);
    assert_eq!([depths("f3"), depths("g4")], [vec![8, 10, 12, 15], vec![8]]);
}

#[test]
fn a_move_that_beats_the_positions_search_gets_the_full_depth() {
    let evaluator = FakeEvaluator::scripted(&[("", 20), ("a3", 90)]);
    let analysis = analyse(&analyser(evaluator, 15, None), &state(""));
    let best = analysis.best().unwrap();
    assert_eq!((best, best.depth), (verdict(&analysis, "a3"), 15));
    assert_eq!(best.score.clamped_centipawns(), 90);
}

#[test]
fn at_a_low_depth_a_played_move_that_looks_sound_is_looked_at_again() {
    let evaluator = one_line("g4", |depth| if depth < 11 { -10 } else { -300 });
    let analyser = analyser(evaluator, 8, None);
    assert_eq!(
        verdict(&analyse(&analyser, &state("")), "g4").class,
        Class::Ok
    );
    assert_eq!(
        verdict(&analyse_with(&analyser, "", "g4"), "g4").class,
        Class::Bad
    );
}
