use proptest::{prelude::*, sample::Index};
use shakmaty::{Move, Position};

use super::{Evidence, Mistake, Reason, Theme, Theme::*, explain};
use crate::chess::{
    line::Line,
    notation, random_games,
    score::{Eval, Eval::*, Score},
    state::GameState,
};

fn moves(state: &GameState, text: &str) -> Vec<Move> {
    let mut position = state.position().clone();
    let read = |word| {
        let next = notation::read_move(&position, word).unwrap();
        position.play_unchecked(next);
        next
    };
    text.split_whitespace().map(read).collect()
}

/// Each line starts with its move, and has that move's score.
fn reason(start: &str, played: (&str, Eval), best: (&str, Eval)) -> Reason {
    let state = Line::parse(start).unwrap().end();
    let played_line = moves(&state, played.0);
    let best_line = moves(&state, best.0);
    explain(&Mistake {
        state: &state,
        played: played_line[0],
        score: Score::new(played.1),
        is_too_slow: false,
        refutation: &played_line[1..],
        best: best_line[0],
        best_score: Score::new(best.1),
        best_line: &best_line[1..],
        evidence: &Evidence::default(),
    })
}

#[track_caller]
fn check(start: &str, played: (&str, Eval), best: (&str, Eval), text: &str, themes: &[Theme]) {
    let reason = reason(start, played, best);
    assert_eq!((reason.text.as_str(), &reason.themes[..]), (text, themes));
}

#[test]
fn the_piece_that_is_lost_is_the_one_that_is_not_traded() {
    let reason = reason(
        "e3 d5 d4 c5 c4 Nc6 cxd5 Qxd5 Nc3 Qd6 d5 Ne5 f4 Ng4 Bb5",
        ("Bd7 Qxg4 Bxb5 Nxb5 Qb6 Nc3", Cp(-520)),
        ("Kd8 h3", Cp(-380)),
    );
    assert_eq!(
        reason.text,
        "loses a knight to Qxg4, as the bishop on d7 is pinned"
    );
}

#[test]
fn a_piece_for_three_pawns_is_still_a_piece() {
    check(
        "e4 e5 Nf3 Nc6 Bc4 Nd4",
        ("Bxf7+ Kxf7 Nxe5+ Ke7 c3 d6 cxd4 dxe5 dxe5", Cp(-107)),
        ("O-O Nxf3+ Qxf3 Qf6 Qc3 c6 a4 Nh6", Cp(102)),
        "gives up the bishop for too little",
        &[HangsPiece],
    );
}

#[test]
fn mates_are_named() {
    let scholars = "e4 e5 Bc4 Nc6 Qh5";
    let best = ("g6", Cp(30));
    let mate = [AllowsMate];
    check(
        scholars,
        ("Nf6 Qxf7", Mate(-1)),
        best,
        "allows Qxf7#",
        &mate,
    );
    check(scholars, ("Nf6", Mate(-1)), best, "allows mate in 1", &mate);
    check(
        "3r2k1/5ppp/8/8/8/8/4RPPP/4R1K1 b",
        ("Kh8 Re8 Rxe8 Rxe8", Mate(-2)),
        ("Kf8", Cp(-500)),
        "allows a back-rank mate in 2, starting with Re8+",
        &[AllowsMate, BackRank],
    );
    check(
        "f3 e5 g4",
        ("d5", Cp(200)),
        ("Qh4", Mate(1)),
        "misses the mate Qh4#",
        &[MissedMate],
    );
}

#[test]
fn a_piece_hangs_even_if_the_line_is_empty() {
    for line in ["Qf6 Qxg4 O-O", "Qf6"] {
        check(
            "rnbqk2r/pppp1ppp/8/2bPp3/2P3n1/2N1P3/PP3PPP/R1BQKBNR b KQkq",
            (line, Cp(-500)),
            ("f5", Cp(0)),
            "leaves the knight on g4 hanging",
            &[HangsPiece],
        );
    }
    check(
        "e4 e5",
        ("Ba6 Nxa6", Cp(-400)),
        ("Nf3", Cp(30)),
        "hangs the bishop on a6",
        &[HangsPiece],
    );
}

#[test]
fn a_capture_counts_against_what_it_costs() {
    check(
        "e4 e5 Nf3 Nc6 Bb5 a6",
        ("Bxc6 dxc6", Cp(-100)),
        ("Ba4", Cp(30)),
        "trades a bishop for a knight, and frees the bishop on c8",
        &[BadTrade, Positional],
    );
    check(
        "e4 e5 Nf3 Nc6",
        ("Nxe5 Nxe5 d4", Cp(-250)),
        ("Bb5", Cp(30)),
        "gives up a knight for a pawn",
        &[HangsPiece],
    );
}

#[test]
fn a_line_that_breaks_off_in_a_trade_wins_nothing() {
    check(
        "e4 e5 Nf3 Nc6 Bb5",
        ("a6 Bxc6", Cp(-150)),
        ("Nf6", Cp(-20)),
        "is too slow, where Nf6 brings a piece out",
        &[LosesTempo, Positional],
    );
}

#[test]
fn what_is_lost_either_way_is_no_reason() {
    check(
        "r3k3/2N4p/8/8/8/8/7P/4K3 b",
        ("Kf8 Nxa8", Cp(-500)),
        ("Kd7 Nxa8", Cp(-100)),
        "leaves the king passive, where Kd7 brings it into play",
        &[PassivePiece, Positional],
    );
}

#[test]
fn tactics_are_named() {
    let level = |line| (line, Cp(0));
    let lost = |line| (line, Cp(-500));
    for (start, played, best, text, theme) in [
        (
            "r3k3/2p4p/8/3N4/8/8/7P/4K3 b",
            "h6 Nxc7 Kd7 Nxa8",
            "Kd7",
            "walks into the fork Nxc7+",
            Fork,
        ),
        (
            "r7/7p/3k4/8/8/8/7P/3BK3 b",
            "Kd5 Bf3 Kd4 Bxa8",
            "Ra2",
            "walks into the skewer Bf3+",
            Skewer,
        ),
        (
            "4k3/7p/3q4/8/P7/8/5K1P/5B2 b",
            "Qd7 Bb5 Qxb5 axb5",
            "Qd5",
            "walks into the pin Bb5",
            Pin,
        ),
        (
            "6k1/5ppp/1q6/8/3P4/3B4/5PPP/3Q2K1 b",
            "Qxd4 Bxh7 Kxh7 Qxd4",
            "g6",
            "walks into the discovered attack Bxh7+",
            DiscoveredAttack,
        ),
        (
            "2k5/1pp4p/8/8/8/4B3/7P/7K w",
            "Ba7 b6 h4 Kb7 Bxb6 Kxb6",
            "h4",
            "gets the bishop on a7 trapped after b6 h4 Kb7",
            TrappedPiece,
        ),
        (
            "8/8/4k3/P7/8/8/8/K7 b",
            "Kf5 a6 Ke6 a7 Kd7 a8=Q",
            "Kd6",
            "lets the a-pawn promote",
            Promotion,
        ),
    ] {
        check(start, lost(played), level(best), text, &[theme]);
    }
}

#[test]
fn what_was_missed_is_named() {
    check(
        "r3k3/2p4p/8/3N4/8/8/7P/4K3 w",
        ("h3 Kd7", Cp(-300)),
        ("Nxc7 Kd7 Nxa8", Cp(200)),
        "misses the fork Nxc7+",
        &[MissedTactic],
    );
    check(
        "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6",
        ("Nf6 Ba4", Cp(-400)),
        ("dxc6", Cp(-20)),
        "misses the recapture dxc6",
        &[MissedCapture],
    );
    check(
        "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6",
        ("bxc6 O-O", Cp(-150)),
        ("dxc6 O-O", Cp(-20)),
        "takes with the wrong piece, and leaves an isolated a-pawn after O-O",
        &[BadTrade, Positional],
    );
}

#[test]
fn a_win_thrown_away_says_how() {
    check(
        "7k/8/5K2/8/8/8/8/6Q1 w",
        ("Qg6", Cp(0)),
        ("Qg7", Mate(1)),
        "gives stalemate",
        &[ThrowsWin, MissedMate],
    );
    check(
        "5k2/8/8/8/8/2P5/8/3K4 w",
        ("Kd2 Ke7", Cp(0)),
        ("Kc2 Ke7", Cp(900)),
        "throws away the win",
        &[ThrowsWin, Positional],
    );
    check(
        "7k/RR6/8/8/7q/8/Q5P1/6K1 w",
        ("Qb3 Qe1 Kh2 Qh4 Kg1 Qe1", Cp(0)),
        ("Qb1", Cp(900)),
        "allows perpetual check with Qe1+",
        &[ThrowsWin],
    );
}

#[test]
fn one_pawn_can_be_the_whole_ending() {
    check(
        "8/8/8/3k4/2P5/8/8/2K5 b",
        ("Ke5 Kc2", Cp(-900)),
        ("Kxc4", Cp(0)),
        "misses Kxc4, which wins a pawn",
        &[MissedCapture],
    );
}

#[test]
fn a_capture_in_between_does_not_hide_what_hangs() {
    check(
        "8/6pp/5nk1/p5rq/4p3/1P4QP/2P1R1P1/5RK1 w",
        ("Qf4 Qxe2 Qxg5 Kxg5 Rb1", Cp(-457)),
        ("Qe3 h6", Cp(200)),
        "leaves the rook on e2 hanging",
        &[HangsPiece],
    );
    check(
        "8/6pp/5nk1/p5rq/4pQ2/1P5P/2P1R1P1/5RK1 b",
        ("Rf5 Qg3 Qg5", Cp(-412)),
        ("Qxe2 Qxg5 Kxg5 Ra1", Cp(200)),
        "misses Qxe2, which wins the rook on e2",
        &[MissedCapture],
    );
    check(
        "r1bqk2r/1pp3pp/2n1pp1n/p2p4/1bPP4/1QN1PN2/PP1B1PPP/R3KB1R b KQkq",
        ("a4 Nxa4 Bxd2 Nxd2 O-O", Cp(-167)),
        ("Ne7 a3", Cp(-89)),
        "hangs the pawn on a4",
        &[HangsPiece],
    );
}

#[test]
fn a_pawn_that_is_given_by_choice_is_no_reason() {
    check(
        "r1bq1rk1/pp3ppp/1bn5/4p3/3P4/2PB1Q2/P3NPPP/R1B2RK1 w",
        ("Qe4 g6", Cp(-90)),
        ("d5 e4 Qxe4 f5 Qa4 Ne5", Cp(97)),
        "misses d5, which gets the passed pawn going",
        &[PassedPawn, Positional],
    );
    check(
        "r1bq1rk1/pppnbp2/4pn2/3p2B1/2PP4/2NQP3/PP3PPP/R3KB1R b KQ",
        ("Kg7 h4", Cp(100)),
        ("dxc4 Qc2 b5 h4 c5", Cp(158)),
        "misses dxc4, which drives off the queen on d3",
        &[MissedIdea, Positional],
    );
}

#[test]
fn what_the_last_move_of_a_line_gives_away_is_no_reason() {
    let start = "2Q5/5kpp/5n2/p5q1/1r2p3/1P5P/2P3P1/4RRK1 b";
    let played = ("Rb5 Rxe4 Qc5 Qxc5 Rxc5 Ra4 Rxc2 Kh2 Rc1", Cp(-528));
    let reason = reason(start, played, ("Kg6 Qc3", Cp(-328)));
    assert!(!reason.text.contains("rook"), "{}", reason.text);
}

#[test]
fn a_promotion_that_comes_anyway_is_not_missed() {
    check(
        "1r6/7p/8/8/8/1pk1K3/3N4/8 b",
        ("b2 Nb1 Kc2 Na3 Kc1 Kf2 b1=Q", Cp(683)),
        ("Re8 Ne4 Rxe4 Kf3 b2 Kxe4 h5 Kf4", Cp(1170)),
        "misses a run of checks, starting with Re8+",
        &[MissedIdea, Positional],
    );
}

/// A legal line that captures when it can, two times in three, so that something happens in it.
fn wild_line(state: &GameState, choices: &[Index]) -> Vec<Move> {
    let mut position = state.position().clone();
    let play = |choice: &Index| {
        let captures = position.capture_moves();
        let from = if captures.is_empty() || choice.index(3) == 0 {
            position.legal_moves()
        } else {
            captures
        };
        let next = *from.get(choice.index(from.len().max(1)))?;
        position.play_unchecked(next);
        Some(next)
    };
    choices.iter().map_while(play).collect()
}

proptest! {
    #![proptest_config(random_games::seeded(300))]

    #[test]
    fn any_legal_lines_get_a_reason(
        game in random_games::lines(80),
        played in prop::collection::vec(any::<Index>(), 1..10),
        best in prop::collection::vec(any::<Index>(), 1..10),
        score in prop::sample::select(&[Cp(-600), Cp(0), Mate(-2)][..]),
        best_score in prop::sample::select(&[Cp(130), Cp(900), Mate(2), Mate(7)][..]),
    ) {
        let state = game.end();
        let played = wild_line(&state, &played);
        let best = wild_line(&state, &best);
        prop_assume!(!played.is_empty());
        let reason = explain(&Mistake {
            state: &state,
            played: played[0],
            score: Score::new(score),
            is_too_slow: false,
            refutation: &played[1..],
            best: best[0],
            best_score: Score::new(best_score),
            best_line: &best[1..],
evidence: &Evidence::default(),
        });
        prop_assert!(reason.text.starts_with(char::is_lowercase));
        prop_assert_eq!(reason.themes.contains(&AllowsMate), score == Mate(-2));
    }
}

#[test]
fn a_reason_says_nothing_that_the_board_denies() {
    for (start, played, best, text) in [
        (
            "rnbq1rk1/p4pp1/1ppb1p1p/3p3Q/3P3N/2NBP3/PPP2PPP/R3K2R b KQ",
            ("c5 Qxd5 cxd4 exd4 Qe7 Kf1 Bb7 Nf5 Bxd5", -284),
            ("Re8 O-O Na6", -34),
            "on d4",
        ),
        (
            "2br4/1kn2p2/pq2p3/Qp4p1/1Pp1P3/2P2P2/6PP/2R2R1K w",
            ("Qa3 e5 Qb2", -322),
            ("Qxb6 Kxb6 Rcd1 Re8 Rd6 Kb7", -136),
            "checks",
        ),
        (
            "rnbqkb1r/ppp2ppp/5n2/3pB3/3P4/3BP3/PPP2PPP/RN1QK1NR b KQkq",
            ("Bg4 Bxf6 Bb4 c3 Bxd1 Bxd8 Kxd8 cxb4 Bc2", -565),
            ("Nc6", -157),
            "hanging",
        ),
        (
            "1r6/1B1Pkp2/1R6/5p1p/5PbP/3P2P1/3K4/8 w",
            ("d4 Bf3 d8=Q Kxd8 Bxf3 Rxb6", 6),
            ("Ke3 Kd8", 390),
            "queen",
        ),
        (
            "8/8/2p2k2/1pP1P1p1/pP1K1pP1/P4P2/8/8 b",
            ("Ke6 Ke4 Ke7 Kf5 Kd8 Kg6", -447),
            ("Kf7 Kd3 Ke7 Ke4 Ke6 Kd4", 0),
            "passive",
        ),
        (
            "2r1k1r1/5ppp/2pR4/p1N1Pn2/1p6/6BP/PP3PP1/5K2 w",
            ("Rd3 Rd8 Rxd8 Kxd8", -309),
            ("Rd7 Nxg3 fxg3 g5", -98),
            "trades",
        ),
        (
            "r2qkbnr/pp4pp/2n5/3pN3/5B2/3Q4/PPP2PPP/RN3RK1 b kq",
            ("Bd6 Nf7 Kxf7 Qxd5 Ke7 Re1 Be5", -365),
            ("Nf6 Qg3", -225),
            "checks",
        ),
        (
            "5r2/5k2/2p5/6Rp/8/1PP2p1P/RP3rPK/8 b",
            ("fxg2 Rxg2 Rf1 Ra5 Re8 Rxh5 Ree1 b4 Ke6", -304),
            ("Rd2 Kg1 Ke7 gxf3 Rxf3", -57),
            "on h5",
        ),
        (
            "rn2k1nB/3p1p1p/2p1pQ2/8/pqB1N3/b3P3/5PPP/2R2RK1 w q",
            ("Rb1 Nxf6 Nxf6 Kd8 Rxb4 Bxb4 Nxh7 d5 Bd3", 178),
            ("Qg7 d5 Qxg8 Qf8", 614),
            "queen",
        ),
    ] {
        let reason = reason(start, (played.0, Cp(played.1)), (best.0, Cp(best.1)));
        assert!(!reason.text.contains(text), "{start}: {}", reason.text);
    }
}
