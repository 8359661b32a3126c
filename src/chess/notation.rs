//! The one reader of moves: SAN, UCI and long algebraic, as people really write them.

use shakmaty::{
    CastlingSide, Chess, Color, File, Move, Position, Rank, Role, Square, san::SanPlus,
};

use super::{fen, language::Language};
use crate::{
    error::{Error, Result},
    text::{DASHES, excerpt, nearest},
};

pub(crate) fn san(position: &Chess, legal: Move) -> String {
    SanPlus::from_move(position.clone(), legal).to_string()
}

/// UCI, with castling written as the position's variant writes it.
pub(crate) fn uci(position: &Chess, legal: Move) -> String {
    legal.to_uci(position.castles().mode()).to_string()
}

/// "12." before White's move and "12..." before Black's.
pub(crate) fn move_number(position: &Chess) -> String {
    format!(
        "{}{}",
        position.fullmoves(),
        position.turn().fold_wb(".", "...")
    )
}

/// Moves with their numbers. The first comes `plies` plies after White's move of that `number`.
pub(crate) fn numbered(number: u32, plies: u64, sans: &[String]) -> String {
    let with_number = |(ply, san): (u64, &String)| match (u64::from(number) + ply / 2, ply % 2) {
        (number, 0) => format!("{number}. {san}"),
        (number, _) if ply == plies => format!("{number}... {san}"),
        _ => san.clone(),
    };
    (plies..)
        .zip(sans)
        .map(with_number)
        .collect::<Vec<_>>()
        .join(" ")
}

/// The one legal move that a word names. Check marks, `!`, `?` and `e.p.` are ignored.
pub(crate) fn read_move(position: &Chess, word: &str) -> Result<Move> {
    read_move_in(position, word, Language::English)
}

/// The same for a move that is typed alone, which may have its number and spaces, as in `1. e2 e4`.
pub(crate) fn read_typed_move(position: &Chess, typed: &str) -> Result<Move> {
    read_move(position, &without_number(typed))
}

/// The same for the answer to a question. A refusal suggests no move, which might be the solution.
pub(crate) fn read_answer(position: &Chess, typed: &str) -> Result<Move> {
    let advice = || "Try again".to_owned();
    read_or_advise(position, &without_number(typed), Language::English, advice)
}

fn without_number(typed: &str) -> String {
    let after_number = typed.trim_start_matches(|c: char| c.is_ascii_digit());
    let text = (after_number.strip_prefix('.')).map_or(typed, |rest| rest.trim_start_matches('.'));
    text.split_whitespace().collect()
}

pub(super) fn read_move_in(position: &Chess, word: &str, language: Language) -> Result<Move> {
    read_or_advise(position, word, language, || suggestions(position, word))
}

fn read_or_advise(
    position: &Chess,
    word: &str,
    language: Language,
    advice: impl FnOnce() -> String,
) -> Result<Move> {
    let mut readings = readings_in(word, language);
    readings.retain(|reading| !reading.repeats_pawns_file());
    let matches = readings
        .iter()
        .map(|reading| reading.moves(position))
        .find(|found| !found.is_empty());
    match matches.as_deref() {
        Some(&[only]) => Ok(only),
        Some(several) => {
            let choices: Vec<String> = several.iter().map(|&one| san(position, one)).collect();
            Err(refusal(
                position,
                word,
                "is ambiguous",
                &format!("Write {}", choices.join(" or ")),
            ))
        }
        None => {
            let fault = if readings.is_empty() {
                "is not a move"
            } else {
                "is illegal"
            };
            let reason = readings
                .first()
                .and_then(|reading| reading.obstacle(position));
            let reason = reason.map_or(String::new(), |reason| format!("{reason}. "));
            Err(refusal(position, word, fault, &(reason + &advice())))
        }
    }
}

/// Whether a word has the shape of a move to a square, in any position and language.
pub(crate) fn looks_like_move(word: &str) -> bool {
    Language::ALL
        .into_iter()
        .any(|language| looks_like_move_in(word, language))
}

pub(super) fn looks_like_move_in(word: &str, language: Language) -> bool {
    readings_in(word, language)
        .iter()
        .any(|reading| !matches!(reading, Reading::Step(Step { to: (_, None), .. })))
}

fn refusal(position: &Chess, word: &str, fault: &str, advice: &str) -> Error {
    let (number, fen) = (move_number(position), fen::write(position));
    Error::Input(format!(
        "move {number} \"{}\" {fault} in {fen}. {advice}",
        excerpt(word)
    ))
}

fn suggestions(position: &Chess, word: &str) -> String {
    let typed_as_uci = matches!(word.as_bytes(), [b'a'..=b'h', b'1'..=b'8', _, _, ..]);
    let write = if typed_as_uci { uci } else { san };
    let legal: Vec<String> = position
        .legal_moves()
        .iter()
        .map(|&one| write(position, one))
        .collect();
    if legal.is_empty() {
        return "The game is over".to_owned();
    }
    format!(
        "Nearest legal moves: {}",
        nearest(word, legal, 4).join(", ")
    )
}

/// One way to understand a word.
#[derive(Debug, Clone, Copy)]
enum Reading {
    Castle(CastlingSide),
    Step(Step),
}

#[derive(Debug, Clone, Copy)]
struct Step {
    /// `None` when both squares are given, and so any piece may be meant.
    role: Option<Role>,
    from: (Option<File>, Option<Rank>),
    to: (File, Option<Rank>),
    captures: bool,
    promotion: Option<Role>,
}

fn readings_in(word: &str, language: Language) -> Vec<Reading> {
    if language == Language::English || word.starts_with(|c| ('♔'..='♟').contains(&c)) {
        return readings(word);
    }
    let role = |reading: &Reading| match reading {
        Reading::Step(step) => step.role,
        Reading::Castle(_) => None,
    };
    // A capital before small letters is a piece, even where it is a file's letter too.
    let names_piece =
        word.starts_with(char::is_uppercase) && word.contains(|c| matches!(c, 'a'..='h'));
    let mut found = readings(&language.with_english_ending(word));
    found.retain(|reading| {
        !names_piece
            && !word.starts_with(['P', 'p'])
            && role(reading).is_none_or(|role| role == Role::Pawn)
    });
    if let Some((piece, rest)) = language.leading_piece(word) {
        let english = format!(
            "{}{}",
            piece.upper_char(),
            language.with_english_ending(rest)
        );
        found.extend(
            readings(&english)
                .into_iter()
                .filter(|reading| role(reading) == Some(piece)),
        );
    }
    found
}

/// The readings of an English word, likeliest first: `bc4` is a pawn's capture, or else the bishop's move.
fn readings(word: &str) -> Vec<Reading> {
    let word = word.trim_end_matches(['+', '#', '!', '?', '†', '‡']);
    let word = ["e.p.", "e.p", "ep"]
        .iter()
        .find_map(|mark| word.strip_suffix(mark))
        .unwrap_or(word);
    let mut captures = false;
    let mut letters = Vec::with_capacity(8);
    for c in word.chars() {
        match c {
            'x' | 'X' | ':' | '×' => captures = true,
            '-' | '=' | '(' | ')' | '/' | '+' | '\u{FE0E}' | '\u{FE0F}' => {}
            _ if DASHES.contains(&c) => {}
            '♔'..='♟' => letters.push(b"KQRBNP"[(c as usize - '♔' as usize) % 6]),
            'О' | 'о' | 'o' | 'O' | '0' => letters.push(b'0'),
            _ => letters.push(u8::try_from(c).unwrap_or(b'?')),
        }
    }
    match letters[..] {
        [] => return Vec::new(),
        [b'0', b'0'] => return vec![Reading::Castle(CastlingSide::KingSide)],
        [b'0', b'0', b'0'] => return vec![Reading::Castle(CastlingSide::QueenSide)],
        _ => {}
    }
    let shouted = !word.bytes().any(|byte| byte.is_ascii_lowercase());
    let bishop_first = letters[0] == b'B';
    letters.make_ascii_lowercase();
    let as_piece = Role::from_char(char::from(letters[0]))
        .and_then(|role| Step::read(Some(role), &letters[1..], captures));
    // A capital B is a bishop, unless all is in capitals or nothing else fits, as in `B4`.
    let as_pawn = Step::read(None, &letters, captures)
        .filter(|_| !bishop_first || shouted || as_piece.is_none());
    let order = if bishop_first {
        [as_piece, as_pawn]
    } else {
        [as_pawn, as_piece]
    };
    let mut steps: Vec<Step> = order.into_iter().flatten().collect();
    // `b1c3` is a pair of squares, never a bishop on the first rank.
    if let Some(squares) = as_pawn.filter(|step| step.role.is_none() && !bishop_first) {
        steps = vec![squares];
    }
    steps.into_iter().map(Reading::Step).collect()
}

impl Step {
    fn read(role: Option<Role>, letters: &[u8], captures: bool) -> Option<Self> {
        let file = |letter: u8| File::from_char(char::from(letter));
        let rank = |digit: u8| Rank::from_char(char::from(digit));
        let (squares, promotion) = match letters {
            [squares @ .., piece]
                if matches!(squares.last(), Some(b'1' | b'8')) && !piece.is_ascii_digit() =>
            {
                (squares, Some(Role::from_char(char::from(*piece))?))
            }
            _ => (letters, None),
        };
        let (from, to) = match *squares {
            // The old short form of a pawn's capture: `ed`.
            [a, b] if role.is_none() && file(b).is_some() && a != b => {
                ((Some(file(a)?), None), (file(b)?, None))
            }
            [ref from @ .., a, b] => {
                let from = match *from {
                    [] => (None, None),
                    [one] if file(one).is_some() => (file(one), None),
                    [one] if role.is_some() => (None, Some(rank(one)?)),
                    [a, b] => (Some(file(a)?), Some(rank(b)?)),
                    _ => return None,
                };
                (from, (file(a)?, Some(rank(b)?)))
            }
            _ => return None,
        };
        let role = role.or(from.1.is_none().then_some(Role::Pawn));
        Some(Self {
            role,
            from,
            to,
            captures,
            promotion,
        })
    }

    fn fits(&self, candidate: Move, to: Square) -> bool {
        let Some(from) = candidate.from() else {
            return false;
        };
        // `d5` alone is a push; `xd5` may be any pawn's capture.
        let must_push = self.role == Some(Role::Pawn) && self.from.0.is_none() && !self.captures;
        self.role.is_none_or(|role| role == candidate.role())
            && self.from.0.is_none_or(|file| file == from.file())
            && self.from.1.is_none_or(|rank| rank == from.rank())
            && self.to.0 == to.file()
            && self.to.1.is_none_or(|rank| rank == to.rank())
            && if candidate.is_capture() {
                !must_push
            } else {
                !self.captures
            }
            && self
                .promotion
                .is_none_or(|role| candidate.promotion() == Some(role))
    }
}

impl Reading {
    /// `Ff4` would be such a pawn move, which nobody means by it.
    fn repeats_pawns_file(&self) -> bool {
        matches!(self, Self::Step(step) if step.role == Some(Role::Pawn) && step.from == (Some(step.to.0), None))
    }

    fn moves(&self, position: &Chess) -> Vec<Move> {
        let step = match self {
            Self::Castle(side) => return position.castling_moves(*side).to_vec(),
            Self::Step(step) => step,
        };
        let candidates = match (step.role, step.to) {
            (Some(role), (file, Some(rank))) => {
                position.san_candidates(role, Square::from_coords(file, rank))
            }
            _ => position.legal_moves(),
        };
        let mut found: Vec<Move> = candidates
            .into_iter()
            .filter(|&one| !one.is_castle() && step.fits(one, one.to()))
            .collect();
        // With both squares given, the king castles by going to its rook or to where it lands.
        if found.is_empty() && step.from.1.is_some() {
            for side in CastlingSide::ALL {
                let landing = side.king_to(position.turn());
                found.extend(position.castling_moves(side).into_iter().filter(|&castle| {
                    let long_step = castle.from().is_some_and(|king| king.distance(landing) > 1);
                    step.fits(castle, castle.to()) || (long_step && step.fits(castle, landing))
                }));
            }
        }
        found
    }

    /// Why no legal move fits, where a player might not see it.
    fn obstacle(&self, position: &Chess) -> Option<String> {
        let side = match position.turn() {
            Color::White => "White",
            Color::Black => "Black",
        };
        let step = match *self {
            Self::Castle(wing) if !position.castles().has(position.turn(), wing) => {
                return Some(format!("{side} has no right to castle there"));
            }
            Self::Castle(_) => return Some("The king's way is blocked or attacked".to_owned()),
            Self::Step(step) => step,
        };
        let board = position.board();
        if let (Some(file), Some(rank)) = step.from {
            let from = Square::from_coords(file, rank);
            if !position.us().contains(from) {
                return Some(format!("{side} has no piece on {from}"));
            }
        }
        if position.is_check() {
            return Some(format!("{side} is in check"));
        }
        let to = Square::from_coords(step.to.0, step.to.1?);
        if position.us().contains(to) {
            return Some(format!("{side}'s own piece stands on {to}"));
        }
        if step.captures && !position.them().contains(to) {
            return Some(format!("There is nothing to capture on {to}"));
        }
        let capture = board.role_at(to);
        let reaches = board
            .attacks_to(to, position.turn(), board.occupied())
            .into_iter()
            .any(|from| {
                board.role_at(from).is_some_and(|role| {
                    (role != Role::Pawn || capture.is_some())
                        && step.fits(
                            Move::Normal {
                                role,
                                from,
                                capture,
                                to,
                                promotion: None,
                            },
                            to,
                        )
                })
            });
        Some(if reaches {
            "It would leave the king in check".to_owned()
        } else {
            format!("No such piece can reach {to}")
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use shakmaty::CastlingMode;

    use super::*;
    use crate::chess::{line::Line, random_games};

    fn read(before: &str, word: &str) -> Result<String> {
        let line = Line::parse(before).unwrap();
        read_move(line.end_position(), word).map(|found| uci(line.end_position(), found))
    }

    #[test]
    fn each_spelling_names_its_move() {
        let castling = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq -";
        let promoting = "1r5k/P7/8/8/8/8/8/K7 w";
        let pawn_or_bishop = "k7/8/8/8/8/2n5/1P6/K3B3 w";
        for (before, words, expected) in [
            (
                "",
                "Nf3 nf3 NF3 ♘f3 ♞f3 Ng1-f3 Ngf3 g1f3 G1F3 g1–f3 Nf3!? Nf3+",
                "g1f3",
            ),
            ("", "b4 B4 Pb4 b2-b4 ♙b4", "b2b4"),
            ("e4 e6 c4 d5", "exd5 ed5 ed exd e:d5 e×d5 e4xd5", "e4d5"),
            ("e4 a6 e5 d5", "exd6 exd6e.p. exd6ep e5d6", "e5d6"),
            ("e4 e5", "Bc4 bc4 BC4", "f1c4"),
            (castling, "O-O 0-0 o-o OO 0–0 e1g1 e1h1 Ke1-g1", "e1g1"),
            (castling, "O-O-O 0-0-0+ e1c1 e1a1", "e1c1"),
            (promoting, "a8Q a8=Q a8q a8(Q) a8/Q a7a8q a8=♕", "a7a8q"),
            (promoting, "axb8B ab8b a7b8b", "a7b8b"),
            (pawn_or_bishop, "bxc3 bc3", "b2c3"),
            (pawn_or_bishop, "Bxc3 Bc3", "e1c3"),
        ] {
            for word in words.split(' ') {
                assert_eq!(read(before, word).as_deref(), Ok(expected), "{word}");
            }
        }
    }

    #[test]
    fn a_refusal_says_where_why_and_what_is_near() {
        for (before, word, parts) in [
            (
                "e4 e5",
                "Nf4",
                &["move 2. \"Nf4\" is illegal in rnbqkbnr/pppp1ppp", "Nf3"][..],
            ),
            ("d4 d5 Nf3 Nf6", "Nd2", &["ambiguous", "Nbd2", "Nfd2"]),
            (
                "1r5k/P7/8/8/8/8/8/K7 w",
                "a8",
                &["ambiguous", "a8=Q", "a8=N"],
            ),
            ("e4 d5", "d5", &["illegal"]),
            ("e4", "Nxf6", &["move 1... ", "nothing to capture"]),
            ("e4 e5 Nc3 Bb4 d3 a6", "Nd5", &["leave the king in check"]),
            ("", "e3e4", &["no piece on e3", "e2e4"]),
            ("k7/8/8/8/8/2n5/1P6/K7 w", "Bxc3", &["illegal"]),
            ("", "hello", &["is not a move"]),
            ("f3 e5 g4 Qh4", "a3", &["The game is over"]),
        ] {
            let message = read(before, word).unwrap_err().to_string();
            assert!(parts.iter().all(|part| message.contains(part)), "{message}");
        }
    }

    proptest! {
        #![proptest_config(random_games::seeded(64))]

        #[test]
        fn what_is_written_is_read_back(line in random_games::lines(120)) {
            for (state, _) in line.steps() {
                let position = state.position();
                let chess960 = position.castles().mode().is_chess960();
                prop_assert_eq!(&fen::read(&fen::write(position), chess960).unwrap(), position);
                for legal in position.legal_moves() {
                    let king_takes_rook = legal.to_uci(CastlingMode::Chess960).to_string();
                    for word in [san(position, legal), uci(position, legal), king_takes_rook] {
                        prop_assert_eq!(read_move(position, &word), Ok(legal));
                    }
                }
            }
        }
    }
}
