//! Splits PGN text into tokens. Whatever is not PGN's own syntax becomes a `Word`, so that the
//! move reader either understands it or refuses it.

use super::result;
use crate::text::{DASHES, excerpt};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token<'a> {
    Tag(&'a str, String),
    Comment(&'a str),
    Glyph(u8),
    Open,
    Close,
    Result(&'static str),
    NullMove,
    Word(&'a str),
}

/// Annotation symbols with their numbers as NAGs. A symbol stands before any that it starts with.
const SYMBOLS: [(&str, u8); 33] = [
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("‼", 3),
    ("⁇", 4),
    ("⁉", 5),
    ("⁈", 6),
    ("!", 1),
    ("?", 2),
    ("□", 7),
    ("∞", 13),
    ("+/=", 14),
    ("+=", 14),
    ("⩲", 14),
    ("=/+", 15),
    ("=+", 15),
    ("⩱", 15),
    ("+/-", 16),
    ("±", 16),
    ("-/+", 17),
    ("∓", 17),
    ("+--", 20),
    ("--+", 21),
    ("+-", 18),
    ("+−", 18),
    ("+–", 18),
    ("-+", 19),
    ("−+", 19),
    ("–+", 19),
    ("=", 10),
    ("N", 146),
    ("TN", 146),
];

/// Far longer than any move. Looking no further keeps a long run of symbols from taking quadratic time.
const LONGEST_WORD: usize = 200;

/// The name of the tag that a text starts with.
pub(crate) fn leading_tag_name(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('[')?.trim_start();
    let (name, rest) = inside.split_at(inside.find(|c| !is_in_tag_name(c))?);
    (!name.is_empty() && rest.trim_start().starts_with(['"', '“'])).then(|| name.trim_end())
}

pub(crate) fn starts_with_tag(line: &str) -> bool {
    leading_tag_name(line.trim_start()).is_some()
}

/// The length of the tag that a text starts with, if it is whole.
pub(crate) fn tag_length(text: &str) -> Option<usize> {
    let mut lexer = Lexer::new(text);
    lexer.tag().ok().map(|_| text.len() - lexer.rest.len())
}

/// A game's tags, as far as they can be read, without its moves.
pub(crate) fn read_tags(text: &str) -> Vec<(String, String)> {
    let mut lexer = Lexer::new(text);
    let mut tags = Vec::new();
    loop {
        match lexer.next() {
            Ok(Some(Token::Tag(name, value))) => tags.push((name.to_owned(), value)),
            Ok(Some(Token::Comment(_))) => {}
            _ => return tags,
        }
    }
}

fn is_in_tag_name(c: char) -> bool {
    c.is_alphanumeric() || "_-+#=: ./'()".contains(c)
}

/// Whether the rest of a line is more of a tag's value, as after `[Event "The ["A"]` in `… group"]`.
fn closes_tag_later(rest: &str) -> bool {
    rest.find(['"', '[', '{', ';', '\n'])
        .is_some_and(|at| rest[at..].starts_with("\"]"))
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    rest: &'a str,
    token_start: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            text,
            rest: text,
            token_start: 0,
        }
    }

    /// The byte at which the last token starts.
    pub(super) fn offset(&self) -> usize {
        self.token_start
    }

    pub(super) fn follows_move_number(&self) -> bool {
        self.text[..self.token_start]
            .trim_end()
            .ends_with(['.', '…'])
    }

    pub(super) fn has_only_comments_left(&self) -> bool {
        let mut ahead = self.clone();
        loop {
            match ahead.next() {
                Ok(Some(Token::Comment(_))) => {}
                other => return other == Ok(None),
            }
        }
    }

    /// The line on which the last token starts, counted from 0.
    pub(super) fn line(&self) -> usize {
        self.text[..self.token_start].matches('\n').count()
    }

    pub(super) fn next(&mut self) -> Result<Option<Token<'a>>, String> {
        loop {
            self.rest = self.rest.trim_start_matches(is_gap);
            self.token_start = self.text.len() - self.rest.len();
            let Some(first) = self.rest.chars().next() else {
                return Ok(None);
            };
            let before = &self.text[..self.token_start];
            let token = match first {
                '%' if before.is_empty() || before.ends_with('\n') => {
                    self.take_until(|c| c == '\n');
                    continue;
                }
                ';' => Token::Comment(self.take_until(|c| c == '\n')[1..].trim()),
                '{' => {
                    let (comment, rest) = self.rest[1..]
                        .split_once('}')
                        .ok_or("a comment opened with { is never closed")?;
                    self.rest = rest;
                    Token::Comment(comment.trim())
                }
                '[' => self.tag()?,
                '(' | ')' => {
                    self.rest = &self.rest[1..];
                    if first == '(' {
                        Token::Open
                    } else {
                        Token::Close
                    }
                }
                '$' => {
                    self.rest = &self.rest[1..];
                    let digits = self.take_until(|c| !c.is_ascii_digit());
                    Token::Glyph(
                        digits
                            .parse()
                            .map_err(|_| format!("\"${}\" is not a NAG", excerpt(digits)))?,
                    )
                }
                _ => match self.word() {
                    Some(token) => token,
                    None => continue,
                },
            };
            return Ok(Some(token));
        }
    }

    fn take_until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(ends).unwrap_or(self.rest.len()))
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    /// A quote ends the value only before `]`, since many programs do not escape quotes.
    fn tag(&mut self) -> Result<Token<'a>, String> {
        let all = self.rest;
        let malformed = || {
            format!(
                "cannot read the tag {}",
                excerpt(all.lines().next().unwrap_or(all))
            )
        };
        let (name, quoted) = all[1..]
            .split_once(['"', '“', '\n'])
            .ok_or_else(malformed)?;
        let opened = !all[1 + name.len()..].starts_with('\n');
        let name = name.trim();
        if !opened || name.is_empty() || !name.chars().all(is_in_tag_name) {
            return Err(malformed());
        }
        let mut value = String::new();
        let mut chars = quoted.chars();
        while let Some(c) = chars.next().filter(|&c| c != '\n') {
            let after = chars.as_str();
            if matches!(c, '"' | '”')
                && let Some(rest) = after.trim_start_matches(' ').strip_prefix(']')
                && !closes_tag_later(rest)
            {
                self.rest = rest;
                return Ok(Token::Tag(name, value));
            }
            // A backslash before the closing quote, as in a Windows path, escapes nothing.
            let closes_line = after
                .strip_prefix("\"]")
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['\n', '\r']));
            let escapes = c == '\\' && after.starts_with(['"', '\\']) && !closes_line;
            value.extend(if escapes { chars.next() } else { Some(c) });
        }
        Err(malformed())
    }

    /// The next word's token, or `None` for what says nothing: a move number, dots or `e.p.`.
    fn word(&mut self) -> Option<Token<'a>> {
        if let Some((result, length)) = result::leading(self.rest) {
            self.take(length);
            return Some(Token::Result(result));
        }
        let near = &self.rest[..self.rest.floor_char_boundary(LONGEST_WORD)];
        let mut end = near
            .find(|c| is_gap(c) || "{}()[];$".contains(c))
            .unwrap_or(near.len());
        if end == 0 {
            return Some(Token::Word(self.take(1)));
        }
        if let [b'(', piece, b')', ..] = self.rest.as_bytes()[end..]
            && b"QRBNDTLSACFP".contains(&piece)
        {
            end += 3;
        }
        let word = &self.rest[..end];
        let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let after_dots = after_digits.trim_start_matches(['.', '…']);
        if after_dots.len() < after_digits.len()
            || (after_digits.is_empty() && !word.starts_with("00"))
        {
            self.take(end - after_dots.len());
            return None;
        }
        if word.starts_with(|c: char| c.is_alphabetic() || ('♔'..='♟').contains(&c))
            || word.starts_with('0')
        {
            // A symbol or result that is joined to its move is the next token.
            end = result::joined_in(word).unwrap_or(end);
            end = symbol_start(&word[..end]).unwrap_or(end);
        } else if let Some((symbol, glyph)) =
            SYMBOLS.iter().find(|(symbol, _)| word.starts_with(symbol))
        {
            self.take(symbol.len());
            return Some(Token::Glyph(*glyph));
        }
        let word = self.take(end);
        let plain = if word.is_ascii() {
            word.into()
        } else {
            std::borrow::Cow::from(word.replace(DASHES, "-"))
        };
        Some(match plain.trim_end_matches('.') {
            "1-0" | "1:0" => Token::Result("1-0"),
            "0-1" | "0:1" => Token::Result("0-1"),
            "1/2-1/2" | "½-½" | "1/2" | "½" | "½:½" => Token::Result("1/2-1/2"),
            "*" => Token::Result("*"),
            "--" | "Z0" | "0000" | "@@@@" => Token::NullMove,
            "N" | "TN" => Token::Glyph(146),
            "e.p" | "ep" | "+" | "++" | "#" => return None,
            _ => Token::Word(word.trim_end_matches('.')),
        })
    }
}

/// Some exports put a backslash before a NAG, and lists of moves come with commas.
fn is_gap(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            ',' | '\\' | '\u{FEFF}' | '\u{200B}' | '\u{200E}' | '\u{1A}'
        )
}

/// Where the annotation symbols at the end of a move begin.
fn symbol_start(word: &str) -> Option<usize> {
    let body = word.trim_end_matches(|c: char| !c.is_alphanumeric() && !('♔'..='♟').contains(&c));
    let is_symbol = |at: &usize| {
        SYMBOLS
            .iter()
            .any(|(symbol, _)| word[*at..].starts_with(symbol))
    };
    word.char_indices()
        .map(|(at, _)| at)
        .skip_while(|&at| at < body.len())
        .find(is_symbol)
}
