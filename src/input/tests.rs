use std::io::Write;

use proptest::prelude::*;
use serde_json::json;

use super::{Assumptions, RawRecord, Record, Records, clock::Clock};
use crate::{
    chess::{fen, language::Language, line::Line, random_games, side::Side},
    human::scale::RatingScale,
    note::Notes,
};

/// Each record's last position and fields, or its line and what is wrong with it.
fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let describe = |raw: RawRecord| match raw.read(false) {
        Ok(Record {
            fault: Some(fault), ..
        })
        | Err(fault) => {
            let place = raw.place("", fault.line);
            format!("{}: {}", place.rsplit(", ").next().unwrap(), fault.cause)
        }
        Ok(record) => format!("{} {:?}", fen::write(&record.game.end()), record.fields),
    };
    Records::open(
        bytes.as_ref(),
        "test",
        Assumptions::default(),
        &Notes::default(),
    )
    .map_or_else(
        |error| vec![error.to_string()],
        |records| records.map(describe).collect(),
    )
}

fn after(moves: &str, fields: &[(&str, &str)]) -> String {
    format!(
        "{} {fields:?}",
        fen::write(Line::parse(moves).unwrap().end_position())
    )
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Written as a stream, as macOS does, so that sizes follow the data.
fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new_stream(Vec::new());
    for (name, bytes) in members {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn records(text: &str) -> Vec<Record> {
    let found = Records::open(
        text.as_bytes(),
        "test",
        Assumptions::default(),
        &Notes::default(),
    )
    .unwrap();
    found.map(|raw| raw.read(false).unwrap()).collect()
}

const GAMES: &str =
    "[Event \"Réti\"]\n\n1. Nf3 {a\n[note]} d5 *\n\n[Event \"b\"]\n\n1. e4 (1. d4) 1-0\n";
const KINGS: &str = "4k3/8/8/8/8/8/4P3/4K3 w - -";

#[test]
fn a_pgn_file_reads_alike_however_it_was_saved() {
    let expected = [
        after("Nf3 d5", &[("Event", "Réti")]),
        after("e4", &[("Event", "b")]),
    ];
    for bytes in [
        GAMES.as_bytes().to_vec(),
        format!("\u{FEFF}{}\x1A", GAMES.replace('\n', "\r\n")).into(),
        GAMES.replace('\n', "\r").into(),
        format!("My best games\n\n{GAMES}").into(),
        GAMES.replace("*\n\n", "*\u{FEFF}").into(),
        GAMES.replace(" *", "").replace("\n\n", "\n").into(),
        GAMES.replace('\n', " ").into(),
        encoding_rs::WINDOWS_1252.encode(GAMES).0.into(),
        format!("\u{FEFF}{GAMES}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
        gzip(GAMES.as_bytes()),
        [
            bzip2(&GAMES.as_bytes()[..30]),
            bzip2(&GAMES.as_bytes()[30..]),
        ]
        .concat(),
        zip(&[
            ("README.txt", b"Enjoy"),
            ("a/GAMES.PGN", GAMES.as_bytes()),
            ("__MACOSX/a/._GAMES.PGN", b"\0\x05"),
        ]),
        GAMES.replace("Nf3", "Sf3").into(),
        GAMES
            .replace(" *", " 0.5 - 0.5")
            .replace("\n\n", " ")
            .into(),
        GAMES.replace(" *", "0-1").into(),
        GAMES.replace(" *", " 1-0.").into(),
        GAMES.replace(" *", " 0-0").into(),
        zstd::encode_all(GAMES.as_bytes(), 1).unwrap(),
    ] {
        assert_eq!(
            read(&bytes),
            expected,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_bad_game_is_named_and_does_not_take_the_next_with_it() {
    for (bad, complaint) in [
        (
            "[Event \"x\"]\n\n1. e4\ne5 2. Ke3 *",
            "line 4: move 2. \"Ke3\" is illegal",
        ),
        (
            "[Event \"x\"]\n\n1. e4 { open",
            "line 3: a comment opened with { is never closed",
        ),
        ("[Event \"x\"]\n\n1. e4 (1. d4 *", "never closed"),
        (
            "[Event \"x\"]\n[Broken]\n[Site \"y\"]\n\n1. e4 *",
            "line 2: cannot read the tag",
        ),
        (&"[Event \"x\"] 1. e4 * ".repeat(250_000), "limit of 4 MB"),
        (&("[Tag \"x\"]\n".repeat(1001) + "*"), "limit of 1000 tags"),
        ("[Event \"x\"]\n\n1. e4 oops e5 *", "\"oops\" is not a move"),
        (
            &format!("[Event \"x\"]\n\n1. e4 {}", "(1. d4 ".repeat(300)),
            "deeper than the limit",
        ),
        (
            &format!("[Event \"x\"]\n\n1. e4 {{{}}} *", "long\n".repeat(900_000)),
            "limit of 4 MB",
        ),
    ] {
        let found = read(format!("{bad}\n\n{GAMES}"));
        assert!(found[0].contains(complaint), "{found:?}");
        assert_eq!(found[1..], read(GAMES));
    }
}

#[test]
fn rows_hold_positions_operations_or_moves() {
    let text = format!(
        "# mixed\n{KINGS}\n\n{KINGS} bm e4; id \"a;b\";\n{KINGS} ; bm Kd2 + ; id BK.01\n{KINGS} 0 1 e4 Kd7\ne4 c5\n1. d4 d5\n1. c4 e5 2.\nNc3 Nf6 3. g3\nd5 1-0\n42\n"
    );
    assert_eq!(
        read(text),
        [
            after(KINGS, &[]),
            after(KINGS, &[("bm", "e4"), ("id", "a;b")]),
            after(KINGS, &[("bm", "Kd2 +"), ("id", "BK.01")]),
            after(&format!("{KINGS} 0 1 e4 Kd7"), &[]),
            after("e4 c5", &[]),
            after("d4 d5", &[]),
            after("c4 e5 Nc3 Nf6 g3 d5", &[]),
            "line 12: \"42\" holds neither a position nor a move".to_owned(),
        ]
    );
}

#[test]
fn a_table_reads_alike_however_it_was_saved() {
    let expected = [
        after("e4 c5", &[("name", "a, \"b\"")]),
        after("d4", &[("name", "c")]),
    ];
    for text in [
        "name,moves\n\"a, \"\"b\"\"\",e4 c5\nc,d4\n",
        "sep=;\r\nOpenings;\r\n;\r\nname; MOVES ;\r\n\"a, \"\"b\"\"\"; e4 c5;\r\n;;\r\nc;d4;",
        "Pgn\tname\n\"1. e4\nc5\"\ta, \"b\"\n\nPgn\tname\n1. d4\tc\n",
    ] {
        assert_eq!(read(text), expected, "{text}");
    }
}

#[test]
fn neighbouring_lines_are_never_fused_or_dropped() {
    let both = [after("e4 e5", &[]), after("d4 d5", &[])];
    for text in [
        "{Open game} 1. e4 e5\n{Queen} 1. d4 d5",
        "# name, moves\n1. e4 e5\n1. d4 d5",
        "Moves\nmoves;\ne4 e5;\nd4 d5;",
    ] {
        assert_eq!(read(text), both, "{text}");
    }
    assert_eq!(read(format!("e4 e5\nd4 d5\n{GAMES}"))[..2], both);
    assert_eq!(read("e4 e5\nd4 d5\nMoves\nc4")[..2], both);
    assert_eq!(read("[Event \"a\"]\n\n1. e4 e5\n\n1. d4 d5")[1], both[1]);
    assert_eq!(read("1. e4 e5 (1... c5\n1. d4 d5")[1], both[1]);
    assert_eq!(read(format!("{KINGS}\n{GAMES}"))[0], after(KINGS, &[]));
    assert_eq!(read("; note\n".repeat(50) + GAMES), read(GAMES));
    for text in ["1/2-1/2", "{a/b}", &format!("{KINGS} 0 12,1500")] {
        assert!(read(text)[0].starts_with("line 1: "), "{text}");
    }
}

#[test]
fn a_fen_column_is_where_the_moves_start_or_end() {
    let end = fen::write(Line::parse("e4").unwrap().end_position());
    let found = read(format!("fen,moves\n{KINGS},e2e4\n{end},e4\n{KINGS},12\n"));
    assert_eq!(
        found,
        [
            after(&format!("{KINGS} e4"), &[]),
            after("e4", &[]),
            after(KINGS, &[("moves", "12")])
        ]
    );
}

#[test]
fn a_bad_row_is_named_and_the_rest_go_on() {
    let found = read("name,moves\n\"open,e4\na,b,e4\nc,\n\"d\",d4\n");
    for (found, expected) in found.iter().zip([
        "line 2: a quoted cell",
        "line 3: the row has 3 cells",
        "line 4: the row has no position",
    ]) {
        assert!(found.starts_with(expected), "{found}");
    }
    assert_eq!(found[3..], [after("d4", &[("name", "d")])]);
}

#[test]
fn a_cut_or_endless_file_says_so() {
    let whole = gzip(GAMES.repeat(50).as_bytes());
    assert!(
        read(&whole[..whole.len() - 12])
            .last()
            .unwrap()
            .contains("the rest of the file cannot be read")
    );
    let endless: Vec<RawRecord> = Records::open(
        std::io::repeat(b'x'),
        "test",
        Assumptions::default(),
        &Notes::default(),
    )
    .unwrap()
    .collect();
    assert!(
        endless.len() == 1
            && endless[0]
                .read(false)
                .unwrap_err()
                .cause
                .contains("limit of 4 MB")
    );
}

#[test]
fn what_is_not_games_gets_one_line_that_says_what_it_is() {
    let book: Vec<u8> = (1..200_u64)
        .flat_map(|entry| {
            [
                entry.wrapping_mul(0x9E37_79B9_7F4A_7C15).to_be_bytes(),
                [3, 28, 0, 1, 0, 0, 0, 0],
            ]
        })
        .flatten()
        .collect();
    for (bytes, complaint) in [
        (book.clone(), "binary file"),
        ([&book[..8], b"\ne4\n", &book].concat(), "binary file"),
        (b"\0\0,\0.\x01\0\0".to_vec(), "binary file"),
        (zip(&[("[Content_Types].xml", b"<a/>")]), "spreadsheet"),
        (zip(&[("base.cbh", &book)]), "holds no PGN"),
        (
            zip(&[("a.pgn", &zip(&[("b.pgn", b"e4")]))]),
            "inside an archive",
        ),
        (b"PK\x03\x04....".to_vec(), "cannot open the ZIP archive"),
    ] {
        let found = read(bytes);
        assert!(
            found.len() == 1 && found[0].contains(complaint),
            "{found:?}"
        );
    }
}

#[test]
fn rows_that_each_end_in_a_zero_byte_are_text() {
    let found = read(format!("{KINGS} id a\0\n").repeat(5));
    assert_eq!(found, vec![after(KINGS, &[("id", "a\0")]); 5]);
}

#[test]
fn each_file_of_an_archive_has_its_own_format_and_the_same_limits() {
    let large = format!("[Event \"x\"] {{{}}} *", " ".repeat(5 << 20));
    let found = read(zip(&[
        ("a.csv", b"name,moves\nx,e4"),
        ("b.pgn", large.as_bytes()),
        ("c.epd.gz", &gzip(format!("\n{KINGS} Ke3").as_bytes())),
    ]));
    assert_eq!(found[0], after("e4", &[("name", "x")]));
    assert!(
        found[1].starts_with("line 1 of b.pgn: the record is larger"),
        "{found:?}"
    );
    assert!(found[2].starts_with("line 2 of c.epd.gz: "), "{found:?}");
}

#[test]
fn tags_hold_spaces_brackets_and_cyrillic() {
    let text = "[Event \"[\\\"Open\\\"] 2024\"]\n[White Elo \"1\"]\n[Black \"Ольхин, Иван\"]\n\n1. Кf3 *\n";
    let tags = [
        ("Event", "[\"Open\"] 2024"),
        ("White Elo", "1"),
        ("Black", "Ольхин, Иван"),
    ];
    let twice = text.repeat(2);
    let moves_alone = "1. Кf3 Кc6 2. Кc3 Кf6 3. Лb1 Лb8 4. Лg1 Лg8";
    assert_eq!(
        read(encoding_rs::WINDOWS_1251.encode(moves_alone).0),
        [after("Nf3 Nc6 Nc3 Nf6 Rb1 Rb8 Rg1 Rg8", &[])]
    );
    assert_eq!(
        read(encoding_rs::WINDOWS_1251.encode(&twice).0),
        [after("Nf3", &tags), after("Nf3", &tags)]
    );
}

#[test]
fn neither_a_bare_quote_in_a_tag_nor_a_note_after_the_result_spoils_a_game() {
    let found = read("[Event \"The [\"A\"] group\"]\n[Elo (FIDE) \"1\"]\n\ne4 1-0 (time)");
    let tags = [("Event", "The [\"A\"] group"), ("Elo (FIDE)", "1")];
    assert_eq!(found[0], after("e4", &tags));
    assert!(
        found.len() == 2 && found[1].starts_with("line 4: "),
        "{found:?}"
    );
}

#[test]
fn a_bare_clock_is_in_minutes_where_a_site_only_relays_the_game() {
    for (site, clock) in [
        ("https://lichess.org/abcd1234", Clock::Known([90, 30])),
        (
            "https://lichess.org/broadcast/a/b",
            Clock::Known([5400, 30]),
        ),
    ] {
        let game = format!("[Site \"{site}\"] [TimeControl \"90+30\"] e4 *");
        assert_eq!(records(&game)[0].clock, clock);
    }
}

#[test]
fn a_game_at_a_board_is_slow_unless_it_says_otherwise() {
    for (tags, clock) in [
        (r#"[Site "Leeds ENG"]"#, Some([5400, 30])),
        (r#"[Site "Leeds"] [TimeControl "120"]"#, Some([7200, 0])),
        (r#"[Site "Leeds"] [TimeControl "180+2"]"#, Some([180, 2])),
        (
            r#"[Event "Spring Blitz"] [WhiteFideId "1"]"#,
            Some([180, 2]),
        ),
        (r#"[Site "?"]"#, None),
    ] {
        assert_eq!(
            records(&format!("{tags} e4 *"))[0].likely_clock(),
            clock,
            "{tags}"
        );
    }
}

#[test]
fn a_short_first_line_is_decoded_like_those_after_it() {
    for (encoding, text, names) in [
        (
            encoding_rs::WINDOWS_1251,
            "[White \"Иванов И.\"]\n[Black \"Петров П.\"]\n\ne4 *",
            ["Иванов И.", "Петров П."],
        ),
        (
            encoding_rs::WINDOWS_1252,
            "[White “Ann”]\n[Black “Bob Lee.”]\n\ne4± ½-½",
            ["Ann", "Bob Lee."],
        ),
    ] {
        let expected = after("e4", &[("White", names[0]), ("Black", names[1])]);
        assert_eq!(read(encoding.encode(text).0), [expected]);
    }
}

#[test]
fn the_other_games_of_a_file_show_what_its_r_is() {
    let ending = "[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"]\n1. Rd1 *\n";
    let first_moved = |text: &str, language| {
        let assumptions = Assumptions {
            language,
            ..Assumptions::default()
        };
        let mut found =
            Records::open(text.as_bytes(), "test", assumptions, &Notes::default()).unwrap();
        let record = found.next().unwrap().read(false).unwrap();
        (
            record.game.main_line.nodes[0]
                .played
                .unwrap()
                .role()
                .upper_char(),
            record.doubts.len(),
        )
    };
    assert_eq!(first_moved(ending, None), ('R', 1));
    assert_eq!(first_moved(&ending.replace("Rd1", "Ra7"), None), ('R', 0));
    assert_eq!(
        first_moved(&format!("{ending}[Event \"x\"] 1. Nf3 *"), None),
        ('R', 0)
    );
    assert_eq!(first_moved(ending, Some(Language::Spanish)), ('K', 0));
    assert_eq!(
        first_moved(&format!("{ending}[Event \"x\"] 1. Cf3 *"), None),
        ('K', 1)
    );
}

#[test]
fn a_game_without_tags_may_be_wrapped_before_blacks_first_move() {
    for text in [
        "1. e4 (1. d4)\n1... e5 2. Nf3 *",
        "1. e4 {good}\n1... e5 2. Nf3",
    ] {
        assert_eq!(read(text), [after("e4 e5 Nf3", &[])]);
    }
}

#[test]
fn a_header_may_be_wrapped_or_for_puzzles_missing() {
    for header in [
        "\"Student\r\nname\",fen",
        "Class 3\n\"Student\n name\",\"FEN\n\"",
    ] {
        assert_eq!(
            read(format!("{header}\nAnn,{KINGS}")),
            [after(KINGS, &[("Student name", "Ann")])]
        );
    }
    let puzzle = after(
        &format!("{KINGS} e4 Kd7"),
        &[("PuzzleId", "a1"), ("Rating", "1450")],
    );
    assert_eq!(
        read(format!("a1,{KINGS},e2e4 e8d7,1450\n").repeat(2)),
        [puzzle.clone(), puzzle]
    );
    assert_eq!(
        read(format!("{KINGS},e2e4 e8d7,1450")),
        [after(&format!("{KINGS} e4 Kd7"), &[("Rating", "1450")])]
    );
}

fn lichess_game() -> serde_json::Value {
    json!({
        "id": "abcd1234", "rated": true, "variant": "standard", "speed": "blitz", "status": "draw",
        "createdAt": 1_700_000_000_000_u64, "moves": "e4 c5", "clocks": [30003, 30003],
        "clock": {"initial": 300, "increment": 3},
        "players": {"white": {"user": {"name": "a\"}]\\"}, "rating": 1710}, "black": {"aiLevel": 3}},
    })
}

#[test]
fn a_sites_json_reads_alike_however_it_was_saved() {
    let game = lichess_game();
    let record = records(&game.to_string()).remove(0);
    assert_eq!(record.title().unwrap(), "a\"}]\\ - lichess AI level 3");
    assert_eq!(record.game.result, Some("1/2-1/2"));
    assert_eq!(record.field("UTCDate"), Some("2023.11.14"));
    assert_eq!(record.rating(Side::White).unwrap().rating, 1710);
    assert_eq!(record.clock, Clock::Known([300, 3]));
    assert_eq!(record.game.main_line.nodes[1].comments, ["[%clk 0:05:00]"]);
    let both = json!([game, game]);
    for text in [
        format!("\u{FEFF}{game}\r\n\r\n{game}"),
        both.to_string(),
        format!("{both:#}"),
    ] {
        assert_eq!(records(&text), [record.clone(), record.clone()], "{text}");
    }

    // A month can be larger than any one record may be.
    let game = json!({"pgn": "[White \"a\"]\n\n1. d4 *", "time_class": "rapid", "tcn": "x".repeat(1 << 20)});
    let month = json!({"note": [1], "games": vec![game; 5], "more": {"a": "]"}});
    let expected = after(
        "d4",
        &[
            ("Site", "Chess.com"),
            ("TimeClass", "rapid"),
            ("White", "a"),
        ],
    );
    assert_eq!(read(month.to_string()), vec![expected; 5]);
    assert_eq!(read(r#"{"games": []}"#), [""; 0]);
}

#[test]
fn json_supplies_the_tags_that_its_pgn_lacks() {
    let mut lichess = lichess_game();
    lichess["pgn"] = "[White \"own\"] 1. d4 *".into();
    let mut chesscom = json!({
        "pgn": lichess["pgn"], "time_control": "300+3", "white": {"username": "a", "rating": 1710},
    });
    for game in [&lichess, &chesscom] {
        let record = records(&game.to_string()).remove(0);
        assert_eq!(record.field("White"), Some("own"));
        assert_eq!(record.rating(Side::White).unwrap().rating, 1710);
        assert_eq!(record.clock, Clock::Known([300, 3]));
    }
    chesscom["rules"] = "kingofthehill".into();
    assert!(read(chesscom.to_string())[0].contains("the variant"));
}

#[test]
fn a_bad_object_is_named_and_the_rest_go_on() {
    let game = lichess_game().to_string();
    for (bad, complaint) in [
        (game[..45].to_owned(), "line 2: its JSON is cut short"),
        (game.replace("true", "yes"), "line 2: its JSON is faulty"),
        (
            game.replace("c5", "c4"),
            "line 2: move 1... \"c4\" is illegal",
        ),
        (game.replace("standard", "atomic"), "line 2: the variant"),
        (
            game.replace("abcd", &"x".repeat(5 << 20)),
            "line 2: the record is larger",
        ),
        (
            "Too many requests".to_owned(),
            "line 2: the rest of the line",
        ),
    ] {
        let found = read(format!("{game}\n{bad}\n{game}\n"));
        assert!(found[1].starts_with(complaint), "{}", found[1]);
        assert!(found.len() == 3 && found[0] == found[2]);
    }
    assert!(read(format!("[{game},"))[1].contains("cut short"));
}

#[test]
fn a_rating_is_found_among_words() {
    for (text, rating) in [
        ("2110 (FIDE)", Some(2110)),
        ("DWZ 950/12", Some(950)),
        ("1850P12", Some(1850)),
        ("2,110", Some(2110)),
        ("2\u{A0}110", Some(2110)),
        ("1500.0", Some(1500)),
        ("unrated", None),
        ("12345678", None),
    ] {
        let record = records(&format!("[BlackElo \"{text}\"] *")).remove(0);
        assert_eq!(
            record.rating(Side::Black).map(|found| found.rating),
            rating,
            "{text}"
        );
    }
}

#[test]
fn a_ratings_scale_is_told_from_where_the_game_was_played() {
    let rating = |tags: &str, rating_scale| {
        let text = format!("{tags} [WhiteElo \"1650\"] e4 *");
        let assumptions = Assumptions {
            rating_scale,
            ..Assumptions::default()
        };
        let mut found =
            Records::open(text.as_bytes(), "test", assumptions, &Notes::default()).unwrap();
        found
            .next()
            .unwrap()
            .read(false)
            .unwrap()
            .rating(Side::White)
            .unwrap()
            .scale
    };
    let [lichess, chesscom, fide] = [
        RatingScale::Lichess,
        RatingScale::Chesscom,
        RatingScale::Fide,
    ];
    for (tags, scale) in [
        (r#"[Site "https://lichess.org/abcd1234"]"#, lichess),
        (r#"[Site "Chess.com"]"#, chesscom),
        (r#"[Link "https://www.chess.com/game/live/1"]"#, chesscom),
        (r#"[Site "chess.com INT"]"#, fide),
        (r#"[Site "https://lichess.org/broadcast/a/b"]"#, fide),
        (r#"[BlackFideId "1503014"]"#, fide),
        (r#"[WhiteElo "1650 (FIDE)"]"#, fide),
    ] {
        assert_eq!(rating(tags, None), scale, "{tags}");
        assert_eq!(rating(tags, Some(lichess)), scale, "{tags}");
    }
    for (tags, scale) in [(r#"[Site "Leeds ENG"]"#, fide), (r#"[Site "?"]"#, lichess)] {
        assert_eq!(rating(tags, None), scale, "{tags}");
        assert_eq!(rating(tags, Some(chesscom)), chesscom, "{tags}");
    }
}

proptest! {
    #![proptest_config(random_games::seeded(1500))]

    #[test]
    fn no_bytes_make_a_reader_panic(
        start in prop::sample::select(&["", "[Event \"", GAMES, "fen,moves\n", "1. e4 ", KINGS, "{\"games\":[", "[Event \"x\"] 1. Кf3 "][..]),
        pieces in prop::collection::vec(prop_oneof![
            prop::collection::vec(any::<u8>(), 0..3),
            r#"[\[\]{}()",;\n\r%$*. 1é“½К:=-]|e4|1-0|0-0|\[A "|--"#.prop_map(String::into_bytes),
        ], 0..40),
    ) {
        let bytes = [start.as_bytes(), &pieces.concat()].concat();
        prop_assert!(read(&bytes).len() <= bytes.len() + 1);
    }
}
