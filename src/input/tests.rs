use std::io::Write;

use proptest::prelude::*;

use super::*;
use crate::chess::{fen, line::Line, random_games};

/// Each record's last position and fields, or its line and what is wrong with it.
fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let describe = |raw: RawRecord| match raw.read(false) {
        Ok(record) => format!("{} {:?}", fen::write(&record.game.end()), record.fields),
        Err(fault) => format!("line {}: {}", raw.line + fault.line as u64, fault.cause),
    };
    Records::open(bytes.as_ref(), "test")
        .map_or_else(|error| vec![error.to_string()], |records| records.map(describe).collect())
}

fn after(moves: &str, fields: &[(&str, &str)]) -> String {
    format!("{} {fields:?}", fen::write(Line::parse(moves).unwrap().end_position()))
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

const GAMES: &str =
    "[Event \"Réti\"]\n\n1. Nf3 {a\n[note]} d5 *\n\n[Event \"b\"]\n\n1. e4 (1. d4) 1-0\n";
const KINGS: &str = "4k3/8/8/8/8/8/4P3/4K3 w - -";

#[test]
fn a_pgn_file_reads_alike_however_it_was_saved() {
    let expected = [after("Nf3 d5", &[("Event", "Réti")]), after("e4", &[("Event", "b")])];
    for bytes in [
        GAMES.as_bytes().to_vec(),
        format!("\u{FEFF}{}\x1A", GAMES.replace('\n', "\r\n")).into(),
        GAMES.replace('\n', "\r").into(),
        format!("My best games\n\n{GAMES}").into(),
        GAMES.replace("*\n\n", "*\u{FEFF}").into(),
        GAMES.replace(" *", "").replace("\n\n", "\n").into(),
        GAMES.replace('\n', " ").into(),
        encoding_rs::WINDOWS_1252.encode(GAMES).0.into(),
        format!("\u{FEFF}{GAMES}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        gzip(GAMES.as_bytes()),
        zstd::encode_all(GAMES.as_bytes(), 1).unwrap(),
    ] {
        assert_eq!(read(&bytes), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_bad_game_is_named_and_does_not_take_the_next_with_it() {
    for (bad, complaint) in [
        ("[Event \"x\"]\n\n1. e4\ne5 2. Ke3 *", "line 4: move 2. \"Ke3\" is illegal"),
        ("[Event \"x\"]\n\n1. e4 { open", "line 3: a comment opened with { is never closed"),
        ("[Event \"x\"]\n\n1. e4 (1. d4 *", "never closed"),
        ("[Event \"x\"]\n[Broken]\n[Site \"y\"]\n\n1. e4 *", "line 2: cannot read the tag"),
        ("[Event \"x\"]\n\n1. e4 oops e5 *", "\"oops\" is not a move"),
        (&format!("[Event \"x\"]\n\n1. e4 {}", "(1. d4 ".repeat(300)), "deeper than the limit"),
        (&format!("[Event \"x\"]\n\n1. e4 {{{}}} *", "long\n".repeat(900_000)), "limit of 4 MB"),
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
    let expected = [after("e4 c5", &[("name", "a, \"b\"")]), after("d4", &[("name", "c")])];
    for text in [
        "name,moves\n\"a, \"\"b\"\"\",e4 c5\nc,d4\n",
        "sep=;\r\nOpenings;\r\n;\r\nname; MOVES ;\r\n\"a, \"\"b\"\"\"; e4 c5;\r\n;;\r\nc;d4;",
        "Pgn\tname\n\"1. e4\nc5\"\ta, \"b\"\n\nPgn\tname\n1. d4\tc\n",
    ] {
        assert_eq!(read(text), expected, "{text}");
    }
}

#[test]
fn a_fen_column_is_where_the_moves_start_or_end() {
    let end = fen::write(Line::parse("e4").unwrap().end_position());
    let found = read(format!("fen,moves\n{KINGS},e2e4\n{end},e4\n{KINGS},12\n"));
    assert_eq!(
        found,
        [after(&format!("{KINGS} e4"), &[]), after("e4", &[]), after(KINGS, &[("moves", "12")])]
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
    let endless: Vec<RawRecord> = Records::open(std::io::repeat(b'x'), "test").unwrap().collect();
    assert!(
        endless.len() == 1 && endless[0].read(false).unwrap_err().cause.contains("limit of 4 MB")
    );
    assert!(read(b"PK\x03\x04....")[0].contains("spreadsheet"));
}

proptest! {
    #![proptest_config(random_games::seeded(1500))]

    #[test]
    fn no_bytes_make_a_reader_panic(
        start in prop::sample::select(&["", "[Event \"", GAMES, "fen,moves\n", "1. e4 ", KINGS][..]),
        pieces in prop::collection::vec(prop_oneof![
            prop::collection::vec(any::<u8>(), 0..3),
            r#"[\[\]{}()",;\n\r%$*. 1é“]|e4|1-0|\[A "|--"#.prop_map(String::into_bytes),
        ], 0..40),
    ) {
        let bytes = [start.as_bytes(), &pieces.concat()].concat();
        prop_assert!(read(&bytes).len() <= bytes.len() + 1);
    }
}
