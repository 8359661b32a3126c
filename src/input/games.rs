//! Finds where each game of a PGN file ends, without reading its moves, so that a bad game
//! never takes the next with it.

use super::{
    MAX_RECORD_BYTES,
    lines::{Line, Lines},
    record::Content,
    too_large,
};
use crate::chess::notation;

const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];

pub(super) fn next(lines: &mut Lines) -> Option<(u64, Content)> {
    let mut line = lines.start_record()?;
    let first = line.number;
    let (mut scanner, mut text, mut previous) = (Scanner::default(), String::new(), first);
    loop {
        let split = scanner.next_game_in(&line.text);
        if text.len() <= MAX_RECORD_BYTES {
            text.extend((previous..line.number).map(|_| '\n'));
            text += &line.text[..split.unwrap_or(line.text.len())];
        }
        previous = line.number;
        if let Some(at) = split {
            lines.put_back([Line { number: line.number, text: line.text[at..].to_owned() }]);
            break;
        }
        let Some(following) = lines.next() else { break };
        line = following;
    }
    Some((first, if text.len() > MAX_RECORD_BYTES { too_large() } else { Content::Game(text) }))
}

fn tag_name(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('[')?.trim_start();
    let (name, rest) =
        inside.split_at(inside.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?);
    (!name.is_empty() && rest.trim_start().starts_with(['"', '“'])).then_some(name)
}

pub(super) fn starts_with_tag(line: &str) -> bool {
    tag_name(line.trim_start()).is_some()
}

/// Text that is neither moves nor one of PGN's comments.
pub(super) fn is_prose(line: &Line) -> bool {
    let is_numbered_move =
        |word: &str| word.split_once('.').is_some_and(|(number, _)| number == "1");
    let first = line.text.split_whitespace().next().unwrap_or_default();
    !line.text.contains(['{', '}'])
        && !first.starts_with([';', '['])
        && !is_numbered_move(first)
        && !notation::looks_like_move(first)
}

#[derive(Default)]
struct Scanner {
    /// The tags that every game has once, so that one of them again starts another game.
    seen_event: bool,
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
        if self.in_comment && tag_name(line).is_some_and(|name| after_blank || name == "Event") {
            return Some(0);
        }
        let mut rest = if line.starts_with('%') && !self.in_comment { "" } else { line };
        loop {
            if self.in_comment {
                rest = rest.split_once('}')?.1;
                self.in_comment = false;
            }
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
            let (here, first) =
                (line.len() - rest.len(), rest.chars().next().filter(|&c| c != ';')?);
            let length = match (first, tag_name(rest)) {
                (_, Some(name)) if self.has_moves || (name == "Event" && self.seen_event) => {
                    return Some(here);
                }
                (_, Some(name)) => {
                    self.seen_event |= name == "Event";
                    rest.find("\"]").map_or(rest.len(), |end| end + 2)
                }
                // A broken tag belongs with the tags after it.
                ('[', _) if !self.has_moves => return None,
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
                    let is_result = RESULTS.contains(&&rest[..length]);
                    if self.has_result && !is_result {
                        return Some(here);
                    }
                    self.has_moves = true;
                    self.has_result |= is_result && self.depth == 0;
                    length
                }
            };
            rest = &rest[length..];
        }
    }
}
