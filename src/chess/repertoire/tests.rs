use shakmaty::Chess;

use super::{Files, Repertoire, SetUps, SideProblem, Sorted};
use crate::chess::{
    continuation, fen,
    pgn::{Game, write_game},
    side::Side::{self, Black, White},
    typed,
};

const BACK_RANK: &str = "3r2k1/5ppp/8/8/8/8/r4PPP/2R1R1K1 b - - 0 30";

fn game(text: &str) -> Game {
    typed::read_game(None, text, false).unwrap()
}

fn set_up(after: &str, moves: &str) -> String {
    format!("[FEN \"{}\"] {moves}", fen::write(&game(after).end()))
}

fn sorted(texts: &[&str], wanted: Option<Side>) -> Result<Sorted, SideProblem> {
    let mut files = Files::default();
    for text in texts {
        files.add(game(text), false).unwrap();
    }
    files.sort(wanted, SetUps::Puzzles)
}

fn sides(texts: &[&str]) -> Vec<Side> {
    let chapters = sorted(texts, None).unwrap().chapters;
    chapters.iter().map(|chapter| chapter.side).collect()
}

fn moves_after(repertoire: &Repertoire, moves: &str) -> String {
    let position = game(moves).end();
    let san = |played| continuation::sans(&position, [played]).concat();
    Vec::from_iter(repertoire.moves(&position).into_iter().map(san)).join(" ")
}

#[test]
fn the_side_is_told_by_the_tag_the_title_the_alternatives_or_the_last_moves() {
    assert_eq!(sides(&["[Orientation \"Black\"] e4 e5 (c5) Nf3"]), [Black]);
    assert_eq!(sides(&["e4 (d4 d5) c5 Nf3"]), [Black]);
    assert_eq!(sides(&["e4 c5 Nf3 d6", "e4 e5 Nf3 Nc6"]), [White, White]);
    assert_eq!(sides(&["e4 e6 d4 d5"]), [Black]);
    assert_eq!(sides(&["e4 e5 Nf3 (Qh5? Nc6) (Ba6?? Nxa6)"]), [White]);
    let titled = [
        "[Event \"White: London\"] d4 d5 Bf4",
        "[Event \"As Black\"] e4 e6",
    ];
    assert_eq!(sides(&titled), [White, Black]);
    assert_eq!(
        sides(&["[Event \"Options for Black\"] e4 e5 (c5 c3) Nf3"]),
        [White]
    );
}

#[test]
fn lines_whose_side_cannot_be_told_are_refused_until_it_is_given() {
    let both = ["e4 e5 Nf3", "e4 c5 Nf3", "d4 d5", "c4 e5", "e4 e6 d4"];
    assert_eq!(
        sorted(&both, None).err(),
        Some(SideProblem::Unknown { title: None })
    );
    assert_eq!(sorted(&both, Some(Black)).unwrap().chapters.len(), 5);
}

#[test]
fn a_given_side_leaves_out_the_other_sides_chapters() {
    let study = [
        "[Orientation \"white\"] e4",
        "[Orientation \"black\"] d4 d5",
        "c4",
    ];
    let white = sorted(&study, Some(White)).unwrap();
    assert_eq!((white.chapters.len(), white.left_out.len()), (2, 1));
    assert_eq!(
        sorted(&study[1..2], Some(White)).err(),
        Some(SideProblem::NoneFor(White))
    );

    let never_turned = ["[Orientation \"white\"] e4 (d4 d5) c6"];
    assert_eq!(
        sorted(&never_turned, Some(Black)).unwrap().chapters[0].side,
        Black
    );
}

#[test]
fn a_puzzle_is_solved_by_the_side_that_ends_it() {
    let puzzle = |rest: &str| format!("[FEN \"{BACK_RANK}\"] {rest}");
    assert_eq!(sides(&[&puzzle("Rdd2 Re8#")]), [White]);
    assert_eq!(sides(&[&format!("{BACK_RANK} Ra1 Rxa1")]), [White]);
    assert_eq!(
        sides(&[&puzzle("Ra1? Rxa1"), &puzzle("h6")]),
        [White, Black]
    );
    assert_eq!(sides(&[&puzzle("{Black to play.} h6 h3")]), [Black]);
    assert_eq!(sides(&[&puzzle("h6 h3"), &puzzle("g6")]), [Black, Black]);
    let given = sorted(&[&puzzle("Rdd2 Re8#"), "e4 e5"], Some(Black)).unwrap();
    assert!(given.left_out[0].is_puzzle);
}

#[test]
fn a_chapter_that_goes_on_from_another_is_no_puzzle() {
    let sequel = set_up("e4 e5 Nf3", "Nc6 Bb5");
    let chapters = sorted(&[&sequel, "e4 e5 Nf3"], None).unwrap().chapters;
    assert!(
        chapters
            .iter()
            .all(|one| !one.is_puzzle && one.side == White)
    );
}

#[test]
fn our_marked_moves_are_warnings_and_theirs_are_traps() {
    let repertoire = Repertoire::of(
        White,
        &[
            "e4 e5 Qh5? (Nf3 f6? Nxe5) (f4?! exf4) Nc6 Bc4",
            "e4 c5 b4?! cxb4",
            "e4 e6 Ba6 Nxa6",
            "e4 e6 Ba6??",
            "e4 d5 e5 $2 {[%sharpnag 2]}",
        ],
    );
    for (after, moves) in [
        ("e4 e5", "Nf3"),
        ("e4 e5 Nf3", "f6"),
        ("e4 e5 Qh5 Nc6", ""),
        ("e4 c5", "b4"),
        ("e4 e6", ""),
        ("e4 d5", "e5"),
    ] {
        assert_eq!(moves_after(&repertoire, after), moves, "{after}");
    }
    let [dead_end] = &repertoire.dead_ends().unwrap()[..] else {
        panic!("one dead end")
    };
    assert_eq!(dead_end.numbered_moves(), "1. e4 e6 2. Ba6");
}

#[test]
fn a_null_move_ends_only_its_line() {
    let repertoire = Repertoire::of(White, &["e4 (d4 d5 (Nf6 c4)) e5 -- (Nf3) Nc6"]);
    assert_eq!(repertoire.positions(), 8);
    assert_eq!(moves_after(&repertoire, "d4"), "d5 Nf6");
    assert_eq!(moves_after(&repertoire, "e4 e5"), "Nf3");
}

#[test]
fn the_roots_are_the_chapters_that_no_other_leads_to() {
    let (late, early) = (set_up("d4 d5 c4", "e6 Nc3"), set_up("d4 d5", "c4"));
    let repertoire = Repertoire::of(
        White,
        &[&late, &set_up("e4", "e5 Nf3"), &early, "e4", "e4 c5"],
    );
    let starts = Vec::from_iter(
        repertoire
            .roots()
            .unwrap()
            .iter()
            .map(|root| root.game.start.clone()),
    );
    assert_eq!(starts, [Chess::new(), game("d4 d5").end()]);
}

#[test]
fn each_move_remembers_its_move_order_without_repetitions() {
    let lines = |text: &str, after: &str| {
        let repertoire = Repertoire::of(White, &[text]);
        let written = repertoire.written(&game(after).end()).iter();
        Vec::from_iter(written.map(|one| repertoire.first_line(one).unwrap().numbered_moves()))
    };
    assert_eq!(
        lines("d4 d5 (e6 c4 d5 Nf3) c4 e6 Nc3", "d4 d5 c4 e6"),
        ["1. d4 d5 2. c4 e6 3. Nc3", "1. d4 e6 2. c4 d5 3. Nf3"]
    );
    assert_eq!(
        lines("d4 d5 Nf3 Nf6 Ng1 Ng8 c4", "d4 d5"),
        ["1. d4 d5 2. Nf3", "1. d4 d5 2. c4"]
    );
}

#[test]
fn too_many_chapters_are_refused_as_they_come() {
    let (mut files, one) = (Files::default(), game("e4"));
    let accepted = (0..20_000).take_while(|_| files.add(one.clone(), false).is_ok());
    assert_eq!(accepted.count(), 10_000);
}

#[test]
fn our_remarks_join_the_users_chapters_and_take_nothing_away() {
    let chapters = [
        "[Event \"Open\"] {Mine.} e4 {Best by test.} e5 Nf3! (Qh5?? {Never.} Nc6)",
        "[Event \"French\"] e4 e6 {Solid.}",
    ];
    let ours = [game(
        "{Ours.} e4 e5 {Often.} (e6 {Rare.} d4) (c5 {New.} c3) Nf3 $6 {[%sharpnag 6]}",
    )];
    let text = |repertoire: &Repertoire| {
        Vec::from_iter(
            repertoire
                .annotated(&ours, |_, _| {})
                .iter()
                .map(write_game),
        )
    };
    let once = text(&Repertoire::of(White, &chapters));
    let moves = |text: &str| game(text).main_line;
    let unwrapped = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    assert!(once[0].contains("[Event \"Open\"]") && once[1].contains("[Orientation \"white\"]"));
    assert_eq!(
        moves(&unwrapped(&once[0])),
        moves(
            "{Mine. Ours.} e4 {Best by test.} e5 {Often.} (c5 {New.} c3) Nf3! (Qh5?? {Never.} Nc6)"
        )
    );
    assert_eq!(moves(&once[1]), moves("e4 e6 {Solid. Rare.} d4"));
    assert_eq!(text(&Repertoire::of(White, &[&once[0], &once[1]])), once);
}
