//! Finds where each game of a PGN file ends, without reading its moves, so that a bad game
//! never takes the next with it.

use super::{
    content::{Content, MAX_RECORD_BYTES, too_large},
    lines::{Line, Lines},
    rows,
};
use crate::chess::{
    notation,
    pgn::{self, result},
};

pub(super) fn next(lines: &mut Lines) -> Option<(u64, Content)> {
    let mut line = lines.start_record()?;
    if !line.text.trim_start().starts_with(['[', '{', ';', '%']) {
        lines.put_back([line]);
        return rows::next(lines);
    }
    let first = line.number;
    let (mut scanner, mut text, mut previous) = (Scanner::default(), String::new(), first);
    loop {
        // The end of such a line is cut off, so the games in it cannot be taken one by one.
        let is_cut = line.text.len() > MAX_RECORD_BYTES;
        let split = scanner
            .next_game_in(&line.text)
            .filter(|&at| at == 0 || !is_cut);
        if text.len() <= MAX_RECORD_BYTES {
            text.extend((previous..line.number).map(|_| '\n'));
            text += &line.text[..split.unwrap_or(line.text.len())];
        }
        previous = line.number;
        if let Some(at) = split {
            lines.put_back([Line {
                number: line.number,
                text: line.text[at..].to_owned(),
            }]);
            break;
        }
        let Some(following) = lines.next() else {
            if !scanner.has_result
                && !text.trim_end().ends_with("0-0")
                && ["[Result \"1", "[Result \"0"]
                    .iter()
                    .any(|tag| text.contains(tag))
            {
                let warning = format!(
                    "{}, line {previous}: the last game ends without its result, so the file may be cut short",
                    lines.name
                );
                // Whoever types a game may leave its result out, but ends the line.
                if lines.ends_mid_line {
                    lines.notes.gap(warning);
                } else {
                    lines.notes.warn(warning);
                }
            }
            break;
        };
        line = following;
    }
    Some((
        first,
        if text.len() > MAX_RECORD_BYTES {
            Content::Unreadable(too_large())
        } else {
            Content::Game(text)
        },
    ))
}

/// Text that is neither moves nor one of PGN's comments.
pub(super) fn is_prose(line: &Line) -> bool {
    let is_numbered_move = |word: &str| {
        word.split_once('.')
            .is_some_and(|(number, _)| number == "1")
    };
    let first = line.text.split_whitespace().next().unwrap_or_default();
    !line.text.contains(['{', '}'])
        && !first.starts_with([';', '['])
        && !is_numbered_move(first)
        && !notation::looks_like_move(first)
        && !rows::is_record(line)
}

#[derive(Default)]
struct Scanner {
    /// The same tag again starts another game.
    first_tag: Option<String>,
    in_comment: bool,
    after_blank: bool,
    depth: usize,
    has_moves: bool,
    has_result: bool,
}

impl Scanner {
    /// Where in this line the next game starts.
    fn next_game_in(&mut self, line: &str) -> Option<usize> {
        let after_blank = std::mem::replace(&mut self.after_blank, line.trim().is_empty());
        let ends_comment = |name: &str| (after_blank && !name.contains(' ')) || name == "Event";
        if self.in_comment && pgn::leading_tag_name(line).is_some_and(ends_comment) {
            return Some(0);
        }
        if after_blank
            && self.has_moves
            && !self.in_comment
            && self.depth == 0
            && rows::starts_at_move_one(line)
        {
            return Some(0);
        }
        let mut rest = if line.starts_with('%') && !self.in_comment {
            ""
        } else {
            line
        };
        loop {
            if self.in_comment {
                rest = rest.split_once('}')?.1;
                self.in_comment = false;
            }
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
            let (here, first) = (
                line.len() - rest.len(),
                rest.chars().next().filter(|&c| c != ';')?,
            );
            let length = match (first, pgn::leading_tag_name(rest)) {
                (_, Some(name))
                    if self.has_moves
                        || (self.first_tag.as_deref() == Some(name)
                            && (after_blank || name.eq_ignore_ascii_case("Event"))) =>
                {
                    return Some(here);
                }
                (_, Some(name)) => {
                    self.first_tag.get_or_insert_with(|| name.to_owned());
                    pgn::tag_length(rest).unwrap_or(rest.len())
                }
                // A broken tag belongs with the tags after it.
                ('[', _) if !self.has_moves => return None,
                // What follows a result is no variation, and must not spoil the game.
                ('(', _) if self.has_result => return Some(here),
                ('{' | '(' | ')', _) => {
                    self.in_comment = first == '{';
                    self.depth = (self.depth + usize::from(first == '('))
                        .saturating_sub(usize::from(first == ')'));
                    1
                }
                _ => {
                    let ends_word = |c: char| c.is_whitespace() || "{()[;\u{FEFF}".contains(c);
                    let length = rest[first.len_utf8()..]
                        .find(ends_word)
                        .map_or(rest.len(), |end| end + first.len_utf8());
                    let spelled_out = result::leading(rest).map(|(_, length)| length);
                    let is_result = spelled_out.is_some() || &rest[..length] == "*";
                    if self.has_result && !is_result {
                        return Some(here);
                    }
                    self.has_moves = true;
                    self.has_result |= self.depth == 0
                        && (is_result || result::joined_in(&rest[..length]).is_some());
                    length.max(spelled_out.unwrap_or(0))
                }
            };
            rest = &rest[length..];
        }
    }
}
