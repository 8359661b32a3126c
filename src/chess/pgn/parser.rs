//! Builds a game's tree from its tokens, checking every move.

use shakmaty::{Chess, Move, Position};

use super::{
    game::{Fault, Game, Node, Variation, after, tag},
    lexer::{Lexer, Token},
    result,
};
use crate::{
    chess::{dialect::Rules, fen, language::Language, line::MAX_PLIES, notation},
    text::excerpt,
};

/// Real repertoires nest about ten deep.
const MAX_VARIATION_DEPTH: usize = 200;
/// With more illegal moves than this, the text is hardly a game in this language.
const MAX_ILLEGAL_MOVES: usize = 200;

/// Where a game starts when its tags do not say.
#[derive(Debug, Clone, Default)]
pub(crate) struct Start {
    pub position: Option<Chess>,
    pub chess960: bool,
}

/// What came of reading a text in one language.
pub(super) struct Attempt {
    pub language: Language,
    /// With a fault too, it is the part before that.
    pub game: Option<Game>,
    pub fault: Option<Fault>,
    /// How many bytes were read before the fault; without one, more than any text has.
    pub reached: usize,
    pub clues: Clues,
    pub dropped_rights: bool,
}

/// What the legal moves say about their language.
#[derive(Default)]
pub(super) struct Clues {
    /// One that English gives no piece.
    pub has_foreign_letter: bool,
    /// One that only English gives a piece.
    pub has_english_letter: bool,
    pub piece_moves: usize,
}

impl Attempt {
    pub(super) fn is_whole(&self) -> bool {
        self.fault.is_none()
    }
}

impl Clues {
    fn note(&mut self, word: &str) {
        let is_foreign = |c: char| {
            c.is_alphabetic()
                && !matches!(c, 'a'..='h')
                && !"KQRBNXO".contains(c.to_ascii_uppercase())
        };
        self.has_foreign_letter |= word.contains(is_foreign);
        self.has_english_letter |= word.starts_with(['Q', 'B', 'N']);
        self.piece_moves += usize::from(word.starts_with(['K', 'R']));
    }
}

pub(super) fn attempt(text: &str, start: Start, language: Language, rules: Rules) -> Attempt {
    let mut parser = Parser {
        lexer: Lexer::new(text),
        token: None,
        language,
        rules,
        tags: Vec::new(),
        clues: Clues::default(),
        dropped_rights: false,
        illegal_move: None,
        illegal_moves: 0,
        is_main_line_cut: false,
    };
    let (game, fault) = match parser.game(start) {
        Ok(game) => (
            Some(game),
            parser
                .illegal_move
                .take()
                .map(|first| parser.with_count(first)),
        ),
        Err(cause) => {
            let last = parser.fault_here(cause);
            let is_explained = parser.is_main_line_cut || parser.illegal_moves > MAX_ILLEGAL_MOVES;
            (
                None,
                parser.illegal_move.filter(|_| is_explained).or(Some(last)),
            )
        }
    };
    // Moves with neither tags nor a result stand for the position at their end, and no part does.
    let is_game = |game: &Game| !game.tags.is_empty() || game.result.is_some();
    Attempt {
        language,
        game: game.filter(|game| !parser.is_main_line_cut || is_game(game)),
        reached: fault.as_ref().map_or(usize::MAX, |(at, _)| *at),
        fault: fault.map(|(_, fault)| fault),
        clues: parser.clues,
        dropped_rights: parser.dropped_rights,
    }
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    token: Option<Token<'a>>,
    language: Language,
    rules: Rules,
    tags: Vec<(String, String)>,
    clues: Clues,
    dropped_rights: bool,
    /// Where the first line was cut off, and why.
    illegal_move: Option<(usize, Fault)>,
    illegal_moves: usize,
    is_main_line_cut: bool,
}

impl Parser<'_> {
    fn fault_here(&self, cause: String) -> (usize, Fault) {
        let fault = Fault {
            line: self.lexer.line(),
            ..Fault::from(cause)
        };
        (self.lexer.offset(), fault)
    }

    fn advance(&mut self) -> Result<(), String> {
        self.token = self.lexer.next()?;
        Ok(())
    }

    fn game(&mut self, mut start: Start) -> Result<Game, String> {
        let mut introduction = Vec::new();
        loop {
            self.advance()?;
            match &mut self.token {
                Some(Token::Tag(name, value)) => {
                    start.apply(name, value)?;
                    self.tags.push(((*name).to_owned(), std::mem::take(value)));
                }
                Some(Token::Comment(text)) => introduction.push((*text).to_owned()),
                _ => break,
            }
        }
        let start = self.start_position(start)?;
        let mut main_line = self.variation(start.clone(), 0, 0)?;
        main_line.introduction.splice(0..0, introduction);
        let mut result = None;
        loop {
            match self.token {
                None => {
                    return Ok(Game {
                        tags: std::mem::take(&mut self.tags),
                        start,
                        main_line,
                        result,
                    });
                }
                Some(Token::Result(text)) => result = result.or(Some(text)),
                Some(Token::Comment(text)) => main_line.comment(text),
                Some(Token::Close) => return Err("a ) closes no variation".to_owned()),
                Some(_) => {
                    return Err("another game follows; the batch command reads many".to_owned());
                }
            }
            self.advance()?;
        }
    }

    fn start_position(&mut self, start: Start) -> Result<Chess, String> {
        let setup = match tag(&self.tags, "FEN").filter(|text| !text.trim().is_empty()) {
            Some(text) => {
                let mut setup = fen::read_setup(text)?;
                self.dropped_rights = fen::drop_false_rights(&mut setup, text, start.chess960);
                setup
            }
            None => start
                .position
                .unwrap_or_default()
                .to_setup(shakmaty::EnPassantMode::Legal),
        };
        Ok(fen::playable_position(setup, start.chess960)?)
    }

    /// `None` is a null move.
    fn current_move(&mut self, position: &Chess) -> Result<Option<Move>, String> {
        let Some(Token::Word(word)) = self.token else {
            return Ok(None);
        };
        let played = notation::read_move_in(position, word, self.language)?;
        self.clues.note(word);
        Ok(Some(played))
    }

    /// Whether this word is the result `0-0`, and not castling.
    fn is_double_loss(&self, word: &str, main_line: &Variation, position: &Chess) -> bool {
        let may_be = !self.tags.is_empty()
            && result::is_double_loss(word)
            && !self.lexer.follows_move_number()
            && self.lexer.has_only_comments_left();
        if !may_be {
            return false;
        }
        let tagged = tag(&self.tags, "Result").unwrap_or_default();
        let is_undecided = result::named(tagged).is_none_or(|named| named == result::UNKNOWN);
        result::is_double_loss(tagged)
            || ((is_undecided || main_line.nodes.is_empty())
                && notation::read_move(position, word).is_err())
    }

    /// Ends a line before the current move, which is illegal. The rest of that line becomes a
    /// comment, and the lines around a variation go on.
    fn cut_off(
        &mut self,
        mut line: Variation,
        cause: String,
        depth: usize,
    ) -> Result<Variation, String> {
        let is_move =
            matches!(self.token, Some(Token::Word(word)) if notation::looks_like_move(word));
        let has_a_legal_part = depth > 0 || (is_move && !line.nodes.is_empty());
        self.illegal_moves += 1;
        if self.rules != Rules::File || !has_a_legal_part || self.illegal_moves > MAX_ILLEGAL_MOVES
        {
            return Err(cause);
        }
        self.is_main_line_cut |= depth == 0;
        if self.illegal_move.is_none() {
            self.illegal_move = Some(self.fault_here(cause));
        }
        let mut unread = "Not read:".to_owned();
        let mut inside = 0_usize;
        loop {
            match self.token {
                None => break,
                Some(Token::Result(_) | Token::Tag(..)) if depth + inside == 0 => break,
                Some(Token::Close) if depth > 0 && inside == 0 => break,
                Some(Token::Word(word)) if inside == 0 => unread.extend([" ", word]),
                Some(Token::Open) => inside += 1,
                Some(Token::Close) => inside = inside.saturating_sub(1),
                Some(_) => {}
            }
            self.advance()?;
        }
        line.comment(&unread);
        Ok(line)
    }

    /// The first illegal move, with what it and any later ones cost.
    fn with_count(&self, (offset, mut fault): (usize, Fault)) -> (usize, Fault) {
        match (self.illegal_moves, self.is_main_line_cut) {
            (1, true) => {}
            (1, false) => fault.cause += ". Only its variation is cut short",
            (lines, _) => fault.cause += &format!(". In all, {lines} lines are cut short so"),
        }
        (offset, fault)
    }

    /// Reads moves up to the first token that is not part of them, which stays current.
    fn variation(
        &mut self,
        start: Chess,
        first_ply: usize,
        depth: usize,
    ) -> Result<Variation, String> {
        let mut variation = Variation::default();
        let (mut before, mut position) = (start.clone(), start);
        loop {
            let ply = first_ply + variation.nodes.len();
            match self.token {
                Some(Token::Word(_) | Token::NullMove) if ply >= MAX_PLIES => {
                    return Err(format!(
                        "the line is longer than the limit of {MAX_PLIES} plies"
                    ));
                }
                Some(Token::Word(word))
                    if depth == 0 && self.is_double_loss(word, &variation, &position) =>
                {
                    self.token = Some(Token::Result(result::UNKNOWN));
                    return Ok(variation);
                }
                Some(Token::Word(_) | Token::NullMove) => {
                    let played = match self.current_move(&position) {
                        Ok(played) => played,
                        Err(cause) => return self.cut_off(variation, cause, depth),
                    };
                    let Some(next) = after(&position, played) else {
                        let cause = "a null move is played in check".to_owned();
                        return self.cut_off(variation, cause, depth);
                    };
                    before = std::mem::replace(&mut position, next);
                    variation.nodes.push(Node {
                        played,
                        ..Node::default()
                    });
                }
                Some(Token::Comment(text)) => variation.comment(text),
                Some(Token::Glyph(glyph)) => match variation.nodes.last_mut() {
                    Some(node) => node.glyphs.push(glyph),
                    // It belongs to no move, so it is kept as text.
                    None => variation.comment(&format!("${glyph}")),
                },
                Some(Token::Open) => {
                    if depth >= MAX_VARIATION_DEPTH {
                        return Err(format!(
                            "variations nest deeper than the limit of {MAX_VARIATION_DEPTH}"
                        ));
                    }
                    let node = variation
                        .nodes
                        .last_mut()
                        .ok_or("a variation opens before any move")?;
                    self.advance()?;
                    let mut alternative = self.variation(before.clone(), ply - 1, depth + 1)?;
                    // Most are short, and a large game has thousands.
                    alternative.nodes.shrink_to_fit();
                    node.alternatives.push(alternative);
                    if self.token != Some(Token::Close) {
                        return Err("a variation opened with ( is never closed".to_owned());
                    }
                }
                Some(Token::Result(text)) if depth > 0 => variation.comment(text),
                _ => return Ok(variation),
            }
            self.advance()?;
        }
    }
}

impl Variation {
    fn comment(&mut self, text: &str) {
        let comments = self
            .nodes
            .last_mut()
            .map_or(&mut self.introduction, |node| &mut node.comments);
        comments.push(text.to_owned());
    }
}

impl Start {
    /// Checks a tag while the lexer is still on its line.
    fn apply(&mut self, name: &str, value: &str) -> Result<(), String> {
        if name.eq_ignore_ascii_case("Variant") {
            let variant = value.to_lowercase().replace([' ', '-', '_'], "");
            match variant.as_str() {
                "" | "?" | "standard" | "chess" | "normal" | "classical" | "fromposition" => {}
                _ if ["960", "fischer", "freestyle"]
                    .iter()
                    .any(|part| variant.contains(part)) =>
                {
                    self.chess960 = true
                }
                _ => {
                    return Err(format!(
                        "the variant \"{}\" is not supported",
                        excerpt(value)
                    ));
                }
            }
        } else if name.eq_ignore_ascii_case("FEN") && !value.trim().is_empty() {
            let mut setup = fen::read_setup(value)?;
            fen::drop_false_rights(&mut setup, value, self.chess960);
            let tagged = fen::playable_position(setup, false)?;
            if self.position.as_ref().is_some_and(|given| *given != tagged) {
                return Err("the FEN tag differs from the FEN given beside the game".to_owned());
            }
        }
        Ok(())
    }
}
