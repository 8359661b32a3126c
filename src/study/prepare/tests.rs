//! Preparation, against fakes.

use super::{
    goal::Goal,
    lookahead::Lookahead,
    preparation::{Preparation, Prepared},
    valuation::Path,
};
use crate::{
    analysis::{
        Requester,
        fakes::{FakeEvaluator, FakeHuman, analyser, at_once},
    },
    chess::{continuation, line::Line, side::Side, state::hash},
    metric::rounded,
    study::{
        explorer::Explorer,
        graph::Graph,
        repertoire::{
            MoveInTree, Opponent,
            fakes::{opponent, repertoire},
        },
    },
};

fn goal(given: &str, size: usize, max_loss: f64) -> Goal {
    Goal {
        given: Line::parse(given).unwrap(),
        side: Side::White,
        size,
        max_loss,
        kept: repertoire(&[]),
    }
}

fn prepare(
    goal: &Goal,
    opponent: &Opponent,
    scores: &[(&str, i32)],
    favourite: &'static str,
) -> Prepared {
    let human = FakeHuman {
        favourite,
        chance: 0.8,
    };
    let analyser = analyser(FakeEvaluator::scripted(scores), 5, Some(human));
    let explorer = Explorer::new(&analyser, Requester::default(), &|_, _| {});
    let mut preparation = Preparation::new(&explorer, opponent, goal);
    at_once(preparation.run());
    preparation.findings(true)
}

fn paths<'a>(prepared: &Prepared, turns: impl IntoIterator<Item = MoveInTree<'a>>) -> Vec<String> {
    let start = prepared.tree.given.start();
    let written = |turn: MoveInTree| continuation::sans(start, turn.path()).join(" ");
    turns.into_iter().map(written).collect()
}

#[test]
fn a_trap_is_set_if_it_can_be_afforded_and_comes_with_its_punishment() {
    let start = "7k/p7/8/8/8/8/P7/7K w - -";
    let lines = ["a4", "a4 a5", "a4 Kg8"].map(|moves| format!("{start} {moves}"));
    let scores = [(&*lines[0], -30), (&*lines[1], -30), (&*lines[2], 300)];
    let bold = prepare(&goal(start, 2, 0.5), &opponent(&[]), &scores, "Kg8");
    assert_eq!(paths(&bold, bold.tree.traps()), ["a4 Kg8"]);
    assert_eq!(
        (bold.learned, rounded(bold.tree.mistake_chance(), 2)),
        (2, 0.8)
    );
    assert_eq!(bold.tree.coverage().len(), 2);

    let careful = prepare(&goal(start, 2, 0.2), &opponent(&[]), &scores, "Kg8");
    assert_eq!((careful.learned, careful.tree.mistake_chance()), (2, 0.0));
}

#[test]
fn our_own_moves_are_kept_for_free_and_a_likely_capture_is_answered() {
    let mut goal = goal("", 1, 0.5);
    goal.kept = repertoire(&["e4 c5 d4 (Nf3)"]);
    let prepared = prepare(&goal, &opponent(&["e4 c5 d4 cxd4"; 40]), &[], "cxd4");
    let ours = paths(&prepared, prepared.tree.our_moves());
    assert_eq!(ours[..3], ["e4", "e4 c5 d4", "e4 c5 Nf3"]);
    assert!(
        ours.len() == 4 && ours[3].starts_with("e4 c5 d4 cxd4"),
        "{ours:?}"
    );
}

#[test]
fn their_games_show_a_repeated_mistake_and_where_they_score_worst() {
    let games = [["e4 f6 1-0"; 30], ["d4 d5 0-1"; 30]].concat();
    let prepared = prepare(&goal("", 1, 0.5), &opponent(&games), &[("e4 f6", 150)], "");
    let [mistake] = &prepared.repeated_mistakes[..] else {
        panic!("one mistake")
    };
    assert_eq!(
        (
            mistake.path.len(),
            mistake.games.games,
            mistake.verdict.loss
        ),
        (2, 30, 1.5)
    );
    let [spot] = &prepared.habits.as_ref().unwrap().weak_spots[..] else {
        panic!("one weak spot")
    };
    assert_eq!(
        (spot.games, spot.score, spot.is_beyond_chance),
        (30, 0.0, true)
    );
    assert_eq!(paths(&prepared, prepared.tree.our_moves()), ["e4"]);
}

#[test]
fn a_mistake_is_punished_with_the_best_move_and_not_with_another_trap() {
    let start = "7k/p7/8/8/8/8/P7/7K b - -";
    let script = [
        ("Kg8", 300),
        ("Kg8 a3", 300),
        ("Kg8 a4", 280),
        ("Kg8 a4 a5", 280),
        ("Kg8 a4 Kh8", 900),
        ("Kg8 a4 Kg7", 900),
        ("Kg8 a4 Kf7", 900),
    ];
    let lines = script.map(|(moves, score)| (format!("{start} {moves}"), score));
    let scores = Vec::from_iter(lines.iter().map(|(line, score)| (&**line, *score)));
    let prepared = prepare(&goal(start, 1, 0.5), &opponent(&[]), &scores, "Kg8");
    assert_eq!(paths(&prepared, prepared.tree.our_moves()), ["Kg8 a3"]);
}

#[test]
fn the_lookahead_sees_a_later_trap_only_if_the_line_has_room_for_it() {
    let start = "7k/p7/8/8/8/8/P7/7K w - -";
    let lines = ["a3 Kg8 a4 a6", "a3 Kg8 a4 a5"].map(|moves| format!("{start} {moves}"));
    let evaluator = FakeEvaluator::scripted(&[(&lines[0], 300), (&lines[1], 300)]);
    let human = FakeHuman {
        favourite: "Kg8",
        chance: 0.8,
    };
    let analyser = analyser(evaluator, 5, Some(human));
    let goal = goal(start, 8, 0.5);
    let explorer = Explorer::new(&analyser, Requester::default(), &|_, _| {});
    let options = |moves_left| {
        let start = Path {
            moves_left,
            ..Path::start(hash(goal.given.start()))
        };
        let mut graph = Graph::default();
        let mut lookahead = Lookahead::new(&explorer, &analyser, &goal);
        at_once(lookahead.look_at(&mut graph, vec![goal.given.end()]));
        at_once(lookahead.explore(&mut graph, &[start], 200, 0));
        let options = (lookahead.valuation(&graph)).options(graph.get(start.key).unwrap(), &start);
        Vec::from_iter(options.iter().map(|&(edge, value)| (edge.legal, value)))
    };
    let near = options(1);
    assert!(near.len() == 5 && near.iter().all(|&(_, value)| value == near[0].1));
    let far = options(2);
    assert_eq!(continuation::sans(goal.given.start(), [far[0].0]), ["a3"]);
    assert!(far[0].1 > far[1].1);
}
