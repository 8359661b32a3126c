//! The search for lines, against fakes.

use super::{findings::Findings, goal::Goal, search::Search};
use crate::{
    analysis::{
        Requester,
        fakes::{FakeEvaluator, FakeHuman, analyser, at_once},
    },
    chess::{continuation, line::Line, notation, side::Side},
    study::explorer::Explorer,
};

/// Few moves are legal here, so the search is quick.
const START: &str = "7k/p7/8/8/8/8/P7/7K w - -";

fn find(scores: &[(&str, i32)], human: Option<FakeHuman>, max_loss: f64) -> Findings {
    find_plies(scores, human, max_loss, 1)
}

fn find_plies(
    scores: &[(&str, i32)],
    human: Option<FakeHuman>,
    max_loss: f64,
    plies: usize,
) -> Findings {
    let lines: Vec<String> = scores
        .iter()
        .map(|(moves, _)| format!("{START} {moves}"))
        .collect();
    let script: Vec<_> = lines
        .iter()
        .zip(scores)
        .map(|(line, (_, score))| (&**line, *score))
        .collect();
    let analyser = analyser(FakeEvaluator::scripted(&script), 8, human);
    let goal = Goal {
        side: Side::White,
        plies,
        max_loss,
        top: 1,
        one_sided: false,
    };
    let given = Line::parse(START).unwrap();
    let explorer = Explorer::new(&analyser, Requester::default(), &|_, _| {});
    let mut search = Search::new(&explorer, &given, goal);
    at_once(search.run(false, |_| {}));
    search.findings(true)
}

fn top_line(findings: &Findings) -> Vec<String> {
    continuation::sans(
        findings.given.end_position(),
        findings.lines[0].moves.clone(),
    )
}

#[test]
fn the_sharpest_line_that_is_sound_comes_first() {
    let scores = [
        ("a3 Kg8", 300),
        ("a4", -80),
        ("a4 Kg8", 300),
        ("a4 Kg7", 300),
        ("a4 a5", -80),
    ];
    assert_eq!(top_line(&find(&scores, None, 0.5)), ["a3"]);
    let bolder = find(&scores, None, 1.0);
    assert_eq!(top_line(&bolder), ["a4"]);
    assert_eq!(bolder.lines[0].loss, 0.8);
}

#[test]
fn with_a_rating_the_mistake_that_people_make_counts_most() {
    let scores = [("a3 Kg8", 300), ("a3 Kg7", 300), ("a4 a6", 300)];
    let findings = find(
        &scores,
        Some(FakeHuman {
            favourite: "a6",
            chance: 0.8,
        }),
        0.5,
    );
    assert_eq!(top_line(&findings), ["a4"]);
    let line = &findings.lines[0];
    let mistake = line.problems[0].tempting_mistake.as_ref().unwrap().legal;
    assert_eq!(notation::san(line.positions[1].position(), mistake), "a6");
}

#[test]
fn with_a_rating_a_trap_that_comes_a_move_later_is_steered_for() {
    // Nothing tells a3 from the other first moves until after White's second.
    let scores = [("a3 Kg8 a4 a6", 300), ("a3 Kg8 a4 a5", 300)];
    let human = FakeHuman {
        favourite: "Kg8",
        chance: 0.8,
    };
    let findings = find_plies(&scores, Some(human), 0.5, 3);
    assert_eq!(top_line(&findings), ["a3", "Kg8", "a4"]);
    assert!(
        findings.lines[0]
            .reach
            .is_some_and(|reach| (reach - 0.8).abs() < 1e-3)
    );
}
