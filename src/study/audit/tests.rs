//! The audit, against fakes.

use shakmaty::{Chess, Move};

use super::{
    auditor::{AuditGoal, AuditStart, Auditor},
    findings::Audit,
};
use crate::{
    analysis::{
        Requester,
        fakes::{FakeEvaluator, FakeHuman, analyser, at_once},
    },
    chess::{continuation, line::Line, side::Side},
    metric::rounded,
    study::{
        explorer::Explorer,
        repertoire::fakes::{opponent, repertoire},
    },
};

/// Against someone who plays ...c5 nearly whenever they can.
fn audit(chapters: &[&str], scores: &[(&str, i32)]) -> Audit {
    let human = FakeHuman {
        favourite: "c5",
        chance: 0.96,
    };
    let analyser = analyser(FakeEvaluator::scripted(scores), 4, Some(human));
    let opponent = opponent(&[]);
    let goal = AuditGoal {
        repertoire: repertoire(chapters),
        starts: vec![AuditStart {
            title: None,
            given: Line::parse("").unwrap(),
        }],
        side: Side::White,
        me: opponent.player,
    };
    let explorer = Explorer::new(&analyser, Requester::default(), &|_, _| {});
    let mut auditor = Auditor::new(&explorer, &opponent, &goal);
    at_once(auditor.run());
    auditor.findings(true).unwrap()
}

fn written(path: &[Move]) -> String {
    continuation::sans(&Chess::new(), path.iter().copied()).join(" ")
}

fn gaps(audit: &Audit) -> Vec<String> {
    audit.gaps.iter().map(|gap| written(&gap.path)).collect()
}

#[test]
fn a_gap_is_a_likely_reply_or_a_line_that_ends_on_our_turn() {
    let audit = audit(&["e4 e5 (a6) Nf3"], &[]);
    assert_eq!(gaps(&audit), ["e4 c5", "e4 a6"]);
    assert!(audit.gaps.iter().all(|gap| !gap.answer.is_empty()));
    assert!(audit.parts[0].covered() < 0.01);
}

#[test]
fn a_line_that_ends_on_our_move_or_transposes_leaves_no_gap() {
    let audit = audit(&["e4 c5 Nf3 a6 d4", "e4 a6 Nf3 b5 d3"], &[]);
    assert!(!gaps(&audit).iter().any(|gap| gap == "e4 a6 Nf3 c5"));
    assert!(!gaps(&audit).iter().any(|gap| gap.contains("d4")));
    assert_eq!(rounded(audit.parts[0].tree.coverage()[1], 1), 1.0);
}

#[test]
fn several_moves_of_ours_share_the_reach_and_an_unsound_one_is_named() {
    let audit = audit(&["e4 (g4)"], &[("g4", -200)]);
    let [(_, unsound)] = audit.unsound()[..] else {
        panic!("one unsound move")
    };
    assert_eq!(
        (written(&unsound.path()), unsound.reach()),
        ("g4".to_owned(), 0.5)
    );
    assert!(audit.conflicts.is_empty() && audit.parts[0].covered() == 1.0);
}

#[test]
fn two_move_orders_that_give_one_position_different_moves_conflict() {
    let audit = audit(&["e4 c5 Nf3 d6 d4", "e4 d6 Nf3 c5 c3"], &[]);
    let [conflict] = &audit.conflicts[..] else {
        panic!("one conflict")
    };
    let paths: Vec<String> = conflict.paths.iter().map(|path| written(path)).collect();
    assert_eq!(paths, ["e4 c5 Nf3 d6 d4", "e4 d6 Nf3 c5 c3"]);
}

#[test]
fn a_repetition_is_no_conflict() {
    assert!(
        audit(&["d4 d5 Nf3 Nf6 Ng1 Ng8 c4"], &[])
            .conflicts
            .is_empty()
    );
}

#[test]
fn a_rare_disaster_comes_before_a_common_gambit() {
    let audit = audit(&["b4 c5 (a6 g4) a3"], &[("b4", -70), ("b4 a6 g4", -900)]);
    let unsound = audit
        .unsound()
        .into_iter()
        .map(|(_, one)| written(&one.path()));
    assert_eq!(Vec::from_iter(unsound)[..2], ["b4 a6 g4", "b4"]);
}

#[test]
fn other_first_moves_are_outside_a_repertoire_against_one() {
    let audit = audit(&["e4 e5 Nf3 a6 d4"], &[]);
    assert_eq!(gaps(&audit), ["e4 e5 Nf3 c5", "e4 c5"]);
    assert!(!audit.gaps[0].is_outside_scope && audit.gaps[1].is_outside_scope);
}
