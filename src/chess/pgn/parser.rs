//! Builds a game's tree from its tokens, checking every move.

use shakmaty::{Chess, Move, Position};

use super::{
    Fault, Game, Node, Variation,
    lexer::{Lexer, Token},
    tag,
};
use crate::{
    chess::{fen, line::MAX_PLIES, notation},
    text::excerpt,
};

/// Real repertoires nest about ten deep.
pub(crate) const MAX_VARIATION_DEPTH: usize = 200;

/// Where a game starts when its tags do not say.
#[derive(Debug, Clone, Default)]
pub(crate) struct Start {
    pub position: Option<Chess>,
    pub chess960: bool,
}

/// Reads a text that holds exactly one game, with or without tags.
pub(crate) fn read_game(text: &str, start: Start) -> Result<Game, Fault> {
    let mut parser = Parser { lexer: Lexer::new(text), token: None };
    parser.game(start).map_err(|cause| Fault { line: parser.lexer.line(), cause })
}

/// The position after a move, or after a null move where that is possible.
pub(crate) fn after(position: &Chess, played: Option<Move>) -> Option<Chess> {
    let mut next = position.clone();
    match played {
        Some(legal) => next.play_unchecked(legal),
        None => {
            let mut setup = position.to_setup(shakmaty::EnPassantMode::Legal);
            setup.swap_turn();
            setup.halfmoves = setup.halfmoves.saturating_add(1);
            setup.fullmoves = setup.fullmoves.saturating_add(position.turn().fold_wb(0, 1));
            next = setup.position(position.castles().mode()).ok()?;
        }
    }
    Some(next)
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    token: Option<Token<'a>>,
}

impl Parser<'_> {
    fn advance(&mut self) -> Result<(), String> {
        self.token = self.lexer.next()?;
        Ok(())
    }

    fn game(&mut self, mut start: Start) -> Result<Game, String> {
        let (mut tags, mut introduction) = (Vec::new(), Vec::new());
        loop {
            self.advance()?;
            match &mut self.token {
                Some(Token::Tag(name, value)) => {
                    start.apply(name, value)?;
                    tags.push(((*name).to_owned(), std::mem::take(value)));
                }
                Some(Token::Comment(text)) => introduction.push((*text).to_owned()),
                _ => break,
            }
        }
        let start = start.position(tag(&tags, "FEN"))?;
        let mut main_line = self.variation(start.clone(), 0, 0)?;
        main_line.introduction.splice(0..0, introduction);
        let mut result = None;
        loop {
            match self.token {
                None => return Ok(Game { tags, start, main_line, result }),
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
                    return Err(format!("the line is longer than the limit of {MAX_PLIES} plies"));
                }
                Some(ref token @ (Token::Word(_) | Token::NullMove)) => {
                    let played = match token {
                        Token::Word(word) => Some(
                            notation::read_move(&position, word)
                                .map_err(|error| error.to_string())?,
                        ),
                        _ => None,
                    };
                    let next = after(&position, played).ok_or("a null move is played in check")?;
                    before = std::mem::replace(&mut position, next);
                    variation.nodes.push(Node { played, ..Node::default() });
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
                    let node =
                        variation.nodes.last_mut().ok_or("a variation opens before any move")?;
                    self.advance()?;
                    node.alternatives.push(self.variation(before.clone(), ply - 1, depth + 1)?);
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
        let comments =
            self.nodes.last_mut().map_or(&mut self.introduction, |node| &mut node.comments);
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
                _ if ["960", "fischer", "freestyle"].iter().any(|part| variant.contains(part)) => {
                    self.chess960 = true
                }
                _ => return Err(format!("the variant \"{}\" is not supported", excerpt(value))),
            }
        } else if name.eq_ignore_ascii_case("FEN") && !value.trim().is_empty() {
            let tagged = fen::read_setup(value)
                .and_then(|setup| fen::playable_position(setup, false))
                .map_err(|error| error.to_string())?;
            if self.position.as_ref().is_some_and(|given| *given != tagged) {
                return Err("the FEN tag differs from the FEN given beside the game".to_owned());
            }
        }
        Ok(())
    }

    fn position(self, tagged: Option<&str>) -> Result<Chess, String> {
        let setup = match tagged.filter(|text| !text.trim().is_empty()) {
            Some(text) => fen::read_setup(text),
            None => Ok(self.position.unwrap_or_default().to_setup(shakmaty::EnPassantMode::Legal)),
        };
        setup
            .and_then(|setup| fen::playable_position(setup, self.chess960))
            .map_err(|error| error.to_string())
    }
}
