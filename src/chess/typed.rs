//! Reads whatever is typed or pasted as a position: moves, a FEN, a URL, a PGN game or a name.

use shakmaty::Chess;

use super::{
    dialect::{Dialect, Doubt, Rules},
    fen,
    language::Language,
    line::Line,
    openings,
    pgn::{self, Fault, Game, Reading, Start},
    url,
};
use crate::{
    error::{Error, Result, refuse},
    text::excerpt,
};

impl Line {
    /// Reads moves, a FEN, a FEN followed by moves, a PGN game, a Lichess analysis URL or an opening's name.
    ///
    /// ```
    /// use line_sharpness::Line;
    ///
    /// assert!(Line::parse("1.e4 c6 2.d4 d5").is_ok());
    /// assert!(Line::parse("e4 e4").is_err());
    /// ```
    pub fn parse(text: &str) -> Result<Self, Error> {
        read(None, text, false)
    }
}

/// The main line of what [`read_game`] reads.
pub(crate) fn read(start: Option<&str>, moves: &str, chess960: bool) -> Result<Line> {
    main_line(read_game(start, moves, chess960).map_err(|fault| Error::Input(fault.cause))?)
}

pub(crate) fn main_line(game: Game) -> Result<Line> {
    let mut line = Line::new(game.start);
    for node in game.main_line.nodes {
        let Some(played) = node.played else {
            refuse!(
                "a line cannot hold a null move: start from the FEN after it, or use the batch command"
            );
        };
        line.push(played)?;
    }
    Ok(line)
}

/// Reads `moves` from the position in `start`. Either may hold any of the forms.
pub(crate) fn read_game(start: Option<&str>, moves: &str, chess960: bool) -> Result<Game, Fault> {
    read_in(start, moves, chess960, Dialect::default()).map(|reading| reading.game)
}

pub(crate) fn read_in(
    start: Option<&str>,
    moves: &str,
    chess960: bool,
    dialect: Dialect,
) -> Result<Reading, Fault> {
    let mut positions = PositionReader {
        chess960,
        rules: dialect.rules,
        dropped_rights: false,
    };
    let mut position = None;
    let mut movetext = String::new();
    // The shell splits an unquoted FEN, which leaves its other fields among the moves.
    let split_fen = start.filter(|_| matches!(moves.split_whitespace().next(), Some("w" | "b")));
    let rejoined = split_fen.map(|placement| format!("{placement} {moves}"));
    let parts = rejoined
        .as_deref()
        .map_or([start, Some(moves)], |all| [Some(all), None]);
    for (index, part) in parts.into_iter().enumerate() {
        let Some(part) = part else { continue };
        let (found, rest) = positions.split(part, index == 0)?;
        if found.is_some() && (position.is_some() || !movetext.trim().is_empty()) {
            return Err(format!(
                "two start positions are given: \"{}\" is the second",
                excerpt(part)
            )
            .into());
        }
        position = position.or(found);
        movetext += &rest;
        movetext.extend((!movetext.is_empty()).then_some('\n'));
    }
    let may_be_a_name = position.is_none() && dialect.rules == Rules::Typed;
    let start = Start {
        position,
        chess960: positions.chess960,
    };
    let mut reading = match pgn::read(&movetext, start, dialect) {
        Err(fault) if may_be_a_name => {
            let moves =
                openings::with_name_as_moves(&movetext).map_err(|error| error.to_string())?;
            // A name's own moves are in English letters.
            let english = Dialect::typed(Some(Language::English));
            pgn::read(&moves.ok_or(fault)?, Start::default(), english)?
        }
        read => read?,
    };
    reading
        .doubts
        .extend(positions.dropped_rights.then_some(Doubt::CastlingRights));
    Ok(reading)
}

struct PositionReader {
    chess960: bool,
    rules: Rules,
    dropped_rights: bool,
}

impl PositionReader {
    /// Takes a leading position off a text. UCI's `position fen … moves …` is understood as well.
    fn split(&mut self, text: &str, expects_fen: bool) -> Result<(Option<Chess>, String)> {
        let text = text.trim_start_matches('\u{FEFF}').trim();
        let text = QUOTES
            .iter()
            .find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close))
            .unwrap_or(text);
        let text = ["position", "fen", "FEN:", "FEN"]
            .iter()
            .fold(text, |text, word| skip_word(text, word));
        let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        if url::looks_like_url(first) {
            let (contents, says_chess960) = url::contents(first)?;
            self.chess960 |= says_chess960;
            return self.split(&format!("{contents} {rest}"), false);
        }
        let (position, rest) = if first == "startpos" {
            (Some(Chess::default()), rest)
        } else if fen::looks_like_placement(first) || (expects_fen && !first.starts_with('[')) {
            let (mut setup, rest) = fen::read_leading(text)?;
            self.dropped_rights |= self.rules == Rules::File
                && fen::drop_false_rights(&mut setup, text, self.chess960);
            (Some(fen::legal_position(setup, self.chess960)?), rest)
        } else {
            return Ok((None, text.to_owned()));
        };
        Ok((position, skip_word(rest.trim_start(), "moves").to_owned()))
    }
}

const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('`', '`')];

fn skip_word<'a>(text: &'a str, word: &str) -> &'a str {
    text.strip_prefix(word)
        .filter(|rest| rest.starts_with(char::is_whitespace))
        .map_or(text, str::trim_start)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::random_games;

    fn end(start: Option<&str>, moves: &str) -> String {
        read(start, moves, false).map_or_else(
            |error| error.to_string(),
            |line| fen::write(line.end_position()),
        )
    }

    #[test]
    fn pasted_moves_give_the_same_line_as_clean_ones() {
        let clean = end(None, "d4 d5 c4 e6");
        assert_eq!(
            clean,
            "rnbqkbnr/ppp2ppp/4p3/3p4/2PP4/8/PP2PPPP/RNBQKBNR w KQkq - 0 3"
        );
        for pasted in [
            "1.d4 d5 2.c4?! e6!",
            "1. d4 1... d5 2. c4 2…e6 1/2-1/2",
            "1 d4 d5 2 c4 e6.",
            "d2d4, d7d5, c2c4, e7e6",
            "1.\u{A0}d4 d5 2.c4± e6+= ½–½",
            "\u{FEFF}[Event \"a \"b\" c\"]\r\n\r\n\r\n{ first } 1.d4 $1 d5 (1... Nf6 2. c4) ; rest\n2.c4 e6 *",
            "position startpos moves d2d4 d7d5 c2c4 e7e6",
            "https://lichess.org/analysis/pgn/d4_d5_c4_e6?color=black#4",
            "lichess.org/analysis/pgn/1.+d4+d5+2.+c4%20e6",
            "“d4 d5 c4 e6”",
            "https://www.chess.com/analysis?pgn=1.d4+d5+2.c4+e6",
            "http://127.0.0.1:8765/#moves=d2d4+d7d5+c2c4+e7e6&rating=1500",
        ] {
            assert_eq!(end(None, pasted), clean, "{pasted}");
        }
    }

    #[test]
    fn a_position_is_found_wherever_it_is_given() {
        let after = "8/8/3k4/8/8/8/3P4/2K5 w - - 1 2";
        for (start, moves) in [
            (Some("8/3k4/8/8/8/8/3P4/2K5 b - -"), "1... Kd6"),
            (Some("8/3k4/8/8/8/8/3P4/2K5"), "b - - 0 1 Kd6"),
            (
                Some("https://lichess.org/analysis/standard/8/3k4/8/8/8/8/3P4/2K5_b_-_-_0_1"),
                "Kd6",
            ),
            (
                None,
                "https://lichess.org/editor/8/3k4/8/8/8/8/3P4/2K5%20b%20-%20-?color=white Kd6",
            ),
            (
                None,
                "https://www.chess.com/analysis?fen=8%2F3k4%2F8%2F8%2F8%2F8%2F3P4%2F2K5+b+-+-+0+1&flip=1 Kd6",
            ),
            (None, "8/3k4/8/8/8/8/3P4/2K5 b - - 0 1 moves d7d6"),
            (
                None,
                "[SetUp \"1\"]\n[FEN \"8/3k4/8/8/8/8/3P4/2K5 b - - 0 1\"]\n\n1. ... Kd6 *",
            ),
        ] {
            assert_eq!(end(start, moves), after, "{start:?} {moves}");
        }
    }

    #[test]
    fn castling_and_promotion_survive_the_tokenizer() {
        assert_eq!(
            end(None, "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1 1.0-0 0-0-0"),
            "2kr4/8/8/8/8/8/8/5RK1 w - - 2 2"
        );
        assert_eq!(
            end(None, "7k/P7/8/8/8/8/8/K7 w - - 1. a8(R)+ Kh7"),
            "R7/7k/8/8/8/8/8/K7 w - - 1 2"
        );
        assert_eq!(
            end(None, "e4 a6 e5 d5 exd6 e.p."),
            end(None, "e4 a6 e5 d5 exd6")
        );
    }

    #[test]
    fn chess960_is_told_from_the_castling_rights() {
        assert_eq!(
            end(
                None,
                "[FEN \"rk6/8/8/8/8/8/8/5KR1 w Kq - 0 1\"] 1. O-O O-O-O"
            ),
            "2kr4/8/8/8/8/8/8/5RK1 w - - 2 2"
        );
        assert_eq!(
            end(Some("rk6/8/8/8/8/8/8/5KR1 w Ga -"), "f1g1"),
            "rk6/8/8/8/8/8/8/5RK1 b q - 1 1"
        );
    }

    #[test]
    fn what_cannot_be_read_is_refused() {
        for (start, moves, cause) in [
            (None, "e4 {open", "never closed"),
            (None, "e4 (d4", "never closed"),
            (None, "e4 e5 1-0 d4", "another game"),
            (None, "e4 -- d4", "null move"),
            (None, "[Variant \"Atomic\"] e4", "not supported"),
            (
                None,
                "https://lichess.org/abcdefgh",
                "holds no standard chess position",
            ),
            (
                None,
                "https://lichess.org/analysis/atomic/4k3/8/8/8/8/8/4P3/4K3_w",
                "holds no standard",
            ),
            (Some("nonsense"), "", "bad FEN"),
            (
                Some("startpos"),
                "4k3/8/8/8/8/8/4P3/4K3 w",
                "two start positions",
            ),
            (None, &"Nf3 Nf6 Ng1 Ng8 ".repeat(501), "limit of 2000 plies"),
        ] {
            assert!(end(start, moves).contains(cause), "{}", end(start, moves));
        }
    }

    proptest! {
        #![proptest_config(random_games::seeded(2000))]

        #[test]
        fn any_text_is_read_or_refused_with_a_message(text in r#"([a-h1-8NBKx=+!?/ .(){}$;"\[\]\\…♘–é0O-]|e4|e5|\n){0,30}"#) {
            prop_assert!(!end(None, &text).is_empty());
            prop_assert!(!end(Some(&text), "").is_empty());
        }
    }
}
