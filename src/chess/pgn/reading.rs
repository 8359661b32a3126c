//! Reads a game in the language that its moves are legal in.

use super::{
    game::{Fault, Game},
    lexer::{Lexer, Token},
    parser::{Attempt, Start, attempt},
};
use crate::chess::{
    dialect::{Dialect, Doubt, Letters, Rules},
    language::Language,
};

/// The largest repertoires, saved as one game, have a fraction of these.
const MAX_MOVES_AND_COMMENTS: usize = 250_000;
const MAX_VARIATIONS: usize = 50_000;

/// A game, with what its reader should be told.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Reading {
    pub game: Game,
    /// The first illegal move, before which its line was cut off.
    pub fault: Option<Fault>,
    pub doubts: Vec<Doubt>,
    /// The language, where the game has a letter that shows it.
    pub language: Option<Language>,
}

impl From<Game> for Reading {
    fn from(game: Game) -> Self {
        Self {
            game,
            fault: None,
            doubts: Vec::new(),
            language: None,
        }
    }
}

/// Reads a text that holds exactly one game, with or without tags.
pub(crate) fn read(text: &str, start: Start, dialect: Dialect) -> Result<Reading, Fault> {
    check_size(text)?;
    let read_in = |language| attempt(text, start.clone(), language, dialect.rules);
    let likely = match dialect.letters {
        Letters::Given(language) => return conclude(read_in(language), None),
        Letters::Likely(language) => language,
        Letters::Untold => Language::English,
    };
    let first = read_in(likely);
    if likely == Language::English && first.is_whole() && !first.clues.has_foreign_letter {
        // `Rf1` may move a Spanish king. Whoever types it sees what it did, and needs no warning.
        let is_open = (dialect.letters, dialect.rules) == (Letters::Untold, Rules::File)
            && !first.clues.has_english_letter
            && first.clues.piece_moves > 0;
        let rival = is_open
            .then(|| read_in(Language::Spanish))
            .filter(|spanish| spanish.is_whole() && spanish.game != first.game);
        return conclude(first, rival.map(|spanish| spanish.language));
    }
    // One `Re2` or `Kf3` that is illegal in English is more often a slip than Spanish or Russian.
    let is_credible = |attempt: &Attempt| {
        attempt.language == Language::English
            || attempt.clues.has_foreign_letter
            || attempt.clues.piece_moves >= 2
    };
    let (mut others, far_fetched): (Vec<_>, Vec<_>) = Language::ALL
        .into_iter()
        .filter(|&language| language != likely)
        .map(read_in)
        .partition(is_credible);
    let merit = |attempt: &Attempt| {
        // `Pf3` and `Dxe5` can be English pawn moves, but hardly anyone writes those so.
        let is_strained = attempt.language == Language::English && attempt.clues.has_foreign_letter;
        (attempt.reached, !is_strained)
    };
    let mut best = first;
    for other in &mut others {
        if merit(other) > merit(&best) {
            std::mem::swap(other, &mut best);
        }
    }
    if !best.is_whole() {
        let legal_in = far_fetched.iter().find(|attempt| attempt.is_whole());
        if let Some(fault) = best.fault.as_mut() {
            fault.legal_in = legal_in.map(|attempt| attempt.language);
        }
    }
    let rival = others
        .iter()
        .find(|other| other.reached == best.reached && other.game != best.game)
        .map(|other| other.language);
    let is_unproven =
        ![likely, Language::English].contains(&best.language) && !best.clues.has_foreign_letter;
    conclude(best, rival.or(is_unproven.then_some(Language::English)))
}

/// A game's tree takes a hundred times the memory of its text, so the text is counted first.
pub(crate) fn check_size(text: &str) -> Result<(), String> {
    if text.len() <= MAX_VARIATIONS {
        return Ok(());
    }
    let mut lexer = Lexer::new(text);
    let (mut moves, mut variations) = (0, 0);
    while let Ok(Some(token)) = lexer.next() {
        moves += usize::from(matches!(
            token,
            Token::Word(_) | Token::NullMove | Token::Comment(_)
        ));
        variations += usize::from(token == Token::Open);
        if moves > MAX_MOVES_AND_COMMENTS || variations > MAX_VARIATIONS {
            return Err(format!(
                "the game is larger than the limit of {MAX_VARIATIONS} variations, or of {MAX_MOVES_AND_COMMENTS} moves and comments"
            ));
        }
    }
    Ok(())
}

fn conclude(attempt: Attempt, rival: Option<Language>) -> Result<Reading, Fault> {
    let taken = attempt.language;
    let is_shown = match taken {
        Language::English => attempt.clues.has_english_letter,
        _ => attempt.clues.has_foreign_letter,
    };
    let Some(game) = attempt.game else {
        return Err(attempt.fault.expect("a game is missing only for a fault"));
    };
    let doubts = [
        rival.map(|other| Doubt::Letters { taken, other }),
        attempt.dropped_rights.then_some(Doubt::CastlingRights),
    ];
    Ok(Reading {
        game,
        fault: attempt.fault,
        doubts: doubts.into_iter().flatten().collect(),
        language: is_shown.then_some(taken),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use shakmaty::Position;

    use super::*;
    use crate::chess::{fen, line::Line, random_games};

    const FILE: Dialect = Dialect {
        letters: Letters::Untold,
        rules: Rules::File,
    };
    const ENDING: &str = "[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"]";

    fn file(text: &str) -> Result<Reading, Fault> {
        read(text, Start::default(), FILE)
    }

    fn moves(reading: &Reading) -> String {
        let mut line = Line::new(reading.game.start.clone());
        for node in &reading.game.main_line.nodes {
            line.push(node.played.unwrap()).unwrap();
        }
        line.numbered_moves()
    }

    #[test]
    fn the_moves_show_their_language() {
        for (text, english) in [
            ("1. e4 e5 2. Sf3 Sc6 3. Lb5", "1. e4 e5 2. Nf3 Nc6 3. Bb5"),
            ("1. E4 E5 2. SF3 D6 3. LC4", "1. e4 e5 2. Nf3 d6 3. Bc4"),
            ("1.d4 d5 2.Ff4", "1. d4 d5 2. Bf4"),
            ("1.d4 d5 2.Dd3 Ad7", "1. d4 d5 2. Qd3 Bd7"),
            ("1. e4 e5 2. Ac4 Re7", "1. e4 e5 2. Bc4 Ke7"),
            (
                "1. е4 е5 2. Кf3 Kpe7 3. К:е5",
                "1. e4 e5 2. Nf3 Ke7 3. Nxe5",
            ),
            ("1. e4 e5 2. Êf3 Êðe7", "1. e4 e5 2. Nf3 Ke7"),
            ("[FEN \"7k/P7/8/8/8/8/8/K7 w\"] a8=D+", "1. a8=Q+"),
            ("[FEN \"7k/P7/8/8/8/8/8/K7 w\"] a8(T)+", "1. a8=R+"),
            ("1. e4 d5 2. Exd5 Nf6", "1. e4 d5 2. exd5 Nf6"),
            ("Pe4 Pe5", "1. e4 e5"),
            ("D2D4 D7D5 C1D2", "1. d4 d5 2. Bd2"),
        ] {
            let reading = file(text).unwrap();
            assert_eq!(moves(&reading), english);
            assert_eq!((reading.fault, reading.doubts), (None, vec![]), "{text}");
        }
    }

    #[test]
    fn two_legal_readings_leave_a_doubt_that_a_given_language_settles() {
        let text = "1. d4 Pf6 2. c4 e6 3. Pf3";
        let guessed = file(text).unwrap();
        assert_eq!(moves(&guessed), "1. d4 Nf6 2. c4 e6 3. Nf3");
        let doubt = Doubt::Letters {
            taken: Language::Dutch,
            other: Language::English,
        };
        assert_eq!(guessed.doubts, [doubt]);

        let in_letters = |text: &str, letters| {
            let reading = read(text, Start::default(), Dialect { letters, ..FILE }).unwrap();
            (moves(&reading), reading.doubts.len())
        };
        let english = Letters::Given(Language::English);
        assert_eq!(in_letters(text, english).0, "1. d4 f6 2. c4 e6 3. f3");
        for (letters, expected, doubts) in [
            (Letters::Untold, "1. Rd1", 1),
            (Letters::Likely(Language::English), "1. Rd1", 0),
            (Letters::Likely(Language::Spanish), "1. Kd1", 1),
            (Letters::Given(Language::Spanish), "1. Kd1", 0),
        ] {
            let found = in_letters(&format!("{ENDING} 1. Rd1"), letters);
            assert_eq!(found, (expected.to_owned(), doubts));
        }
    }

    #[test]
    fn a_slip_in_english_is_not_taken_for_another_language() {
        let fault = file("1. e4 e5 2. Re2").unwrap_err();
        assert_eq!(fault.legal_in, Some(Language::Spanish));
        for text in ["1. Nf3 d5 2. d4 Ff5", "1. d4 d5 2. ff4", "1. h3 e5 2. Hh4"] {
            assert_eq!(file(text).unwrap_err().legal_in, None, "{text}");
        }
    }

    #[test]
    fn a_game_keeps_its_legal_part_and_names_the_fault() {
        let text = "1. e4 e5 2. Sf3\nKe5 {board} 3. Ke4 1-0";
        let reading = file(text).unwrap();
        assert_eq!(moves(&reading), "1. e4 e5 2. Nf3");
        assert_eq!(reading.game.result, Some("1-0"));
        let last = reading.game.main_line.nodes.last().unwrap();
        assert_eq!(last.comments, ["Not read: Ke5 Ke4"]);
        let fault = reading.fault.unwrap();
        assert!(fault.line == 1 && fault.cause.contains("\"Ke5\" is illegal"));

        assert!(read(text, Start::default(), Dialect::default()).is_err());
        for no_game in ["e4 e5 Ke3", "1. Ke3 1-0", "1. e4 (1. Ke3 *", "1. e4 oops *"] {
            assert!(file(no_game).is_err(), "{no_game}");
        }
    }

    #[test]
    fn an_illegal_move_in_a_variation_costs_only_the_rest_of_that_variation() {
        let reading =
            file("1. e4 e5 (1... c5 2. Nf6 d6 (2... e6) 3. d4) (1... Ke7) (1... e6 2. d4) 2. Nf3")
                .unwrap();
        let legal_part = "e4 e5 (c5 {Not read: Nf6 d6 d4}) ({Not read: Ke7}) (e6 d4) Nf3";
        assert_eq!(reading.game, file(legal_part).unwrap().game);
        let cause = reading.fault.unwrap().cause;
        assert!(
            cause.contains("\"Nf6\" is illegal") && cause.contains("2 lines"),
            "{cause}"
        );
        assert!(read("1. e4 (1. Ke3) *", Start::default(), Dialect::default()).is_err());
    }

    #[test]
    fn a_game_of_endless_variations_is_refused() {
        for variation in ["(d4)", "()"] {
            let text = format!("1. e4 {} *", variation.repeat(MAX_VARIATIONS + 1));
            assert!(file(&text).unwrap_err().cause.contains("limit"));
        }
    }

    #[test]
    fn zero_zero_is_a_result_only_where_it_ends_a_game() {
        let ready = "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5";
        for (text, plies) in [
            ("[Result \"0-0\"] 0-0".to_owned(), 0),
            ("[Event \"x\"] {no show} 0-0".to_owned(), 0),
            (format!("[Result \"0-0\"] {ready} 0-0"), 6),
            (format!("[Event \"x\"] {ready} 0 - 0"), 6),
            (format!("[Result \"0-0\"] {ready} 4. 0-0 0-0 {{x}}"), 7),
            (format!("[Result \"0-0\"] {ready} 4. 0-0"), 7),
            (format!("[Result \"*\"] {ready} 4. 0-0 0-0"), 8),
            (format!("[Result \"1-0\"] {ready} 0-0 1-0"), 7),
            (format!("{ready} 0-0"), 7),
        ] {
            let reading = file(&text).unwrap();
            assert_eq!(reading.game.main_line.nodes.len(), plies, "{text}");
            assert_eq!(reading.fault, None, "{text}");
        }
    }

    #[test]
    fn only_the_rights_that_the_pieces_lack_are_dropped() {
        let reading = file("[FEN \"r4rk1/8/8/8/8/8/8/4K2R w KQkq - 0 1\"] *").unwrap();
        assert_eq!(
            fen::write(&reading.game.start),
            "r4rk1/8/8/8/8/8/8/4K2R w K - 0 1"
        );
        assert_eq!(reading.doubts, [Doubt::CastlingRights]);
    }

    #[test]
    fn rights_that_were_filled_in_blindly_do_not_make_a_game_chess960() {
        for (tags, placement, rights, kept) in [
            ("", "r3k2r/8/8/8/8/8/8/R4K1R", "KQkq", "kq"),
            ("", "r3k2r/8/8/8/8/8/8/R3K1R1", "KQkq", "Qkq"),
            ("", "r4k1r/8/8/8/8/8/8/R4K1R", "KQkq", "KQkq"),
            ("", "r3k2r/8/8/8/8/8/8/R4K1R", "HAha", "KQkq"),
            (
                "[Variant \"Chess960\"]",
                "r3k2r/8/8/8/8/8/8/R4K1R",
                "KQkq",
                "KQkq",
            ),
        ] {
            let reading = file(&format!("[FEN \"{placement} w {rights} -\"] {tags} *")).unwrap();
            let start = fen::write(&reading.game.start);
            assert_eq!(start, format!("{placement} w {kept} - 0 1"));
            assert_eq!(reading.doubts.is_empty(), kept == "KQkq", "{start}");
        }
    }

    proptest! {
        #![proptest_config(random_games::seeded(60))]

        #[test]
        fn a_translated_game_is_read_back_or_doubted(
            line in random_games::lines(80),
            letters in prop::sample::select(&["K D T L S", "R D T A C", "R D T F C", "K D T L P", "Кр Ф Л С К"][..]),
        ) {
            let english = line.numbered_moves();
            let translate = |c: char| match "KQRBN".find(c) {
                Some(index) => letters.split(' ').nth(index).unwrap().to_owned(),
                None => c.to_string(),
            };
            let translated: String = english.chars().map(translate).collect();
            let start = Start { position: Some(line.start().clone()), chess960: line.start().castles().mode().is_chess960() };
            prop_assume!(english.contains(['N', 'B', 'Q']));
            let reading = read(&translated, start, FILE).unwrap();
            prop_assert!(moves(&reading) == english || !reading.doubts.is_empty(), "{translated}");
        }
    }
}
