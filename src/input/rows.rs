//! Text with a FEN, an EPD record, a URL or a line of moves in each row.

use super::{
    MAX_RECORD_BYTES,
    lines::{Line, Lines},
    record::Content,
    too_large,
};
use crate::chess::{fen, notation};

pub(super) fn next(lines: &mut Lines) -> Option<(u64, Content)> {
    let is_comment = |line: &Line| {
        ["#", "//", "%", ";"].iter().any(|mark| line.text.trim_start().starts_with(mark))
    };
    let mut first = lines.start_record()?;
    while is_comment(&first) {
        first = lines.next_with_text()?;
    }
    let (mut open, mut last) = (Brackets::default(), first.text.clone());
    let may_wrap = !starts_with_position(&first)
        && (first_move_number(&last).is_some() || last.starts_with('{'));
    let mut text = first.text;
    let mut previous = first.number;
    while may_wrap && let Some(line) = lines.next_with_text() {
        open.read(&last);
        if !continues(&last, &line, &open) {
            lines.put_back([line]);
            break;
        }
        if text.len() <= MAX_RECORD_BYTES {
            text.extend((previous..line.number).map(|_| '\n'));
            text += &line.text;
        }
        (previous, last) = (line.number, line.text);
    }
    Some((
        first.number,
        if text.len() > MAX_RECORD_BYTES { too_large() } else { Content::Row(text) },
    ))
}

pub(super) fn starts_with_position(line: &Line) -> bool {
    line.text.split_whitespace().next().is_some_and(fen::looks_like_placement)
}

/// Movetext without tags is often wrapped, and its move numbers show it.
fn continues(last: &str, line: &Line, open: &Brackets) -> bool {
    let ends_with_result = |text: &str| {
        ["1-0", "0-1", "1/2-1/2", "*"].iter().any(|result| text.trim_end().ends_with(result))
    };
    let starts_anew =
        line.text.trim_start().starts_with("1.") && !line.text.trim_start().starts_with("1..");
    if starts_with_position(line)
        || (starts_anew && (open.in_comment || open.depth == 0) && !last.trim_end().ends_with('}'))
    {
        return false;
    }
    let numbered_on = first_move_number(&line.text).map_or_else(
        || ends_with_result(&line.text) && line.text.split_whitespace().count() <= 3,
        |number| number > 1,
    );
    open.in_comment
        || open.depth > 0
        || (last.starts_with('{') && first_move_number(last).is_none())
        || (!ends_with_result(last)
            && (numbered_on
                || last.trim_end().ends_with('.')
                || line.text.trim_start().starts_with(['{', '(', '$'])))
}

fn first_move_number(text: &str) -> Option<u32> {
    let mut words =
        text.split(|c: char| c.is_whitespace() || c == '(').filter(|word| !word.is_empty()).take(4);
    words.find_map(|word| {
        word.split_once('.')
            .filter(|(_, rest)| {
                rest.trim_start_matches('.').is_empty()
                    || notation::looks_like_move(rest.trim_start_matches('.'))
            })?
            .0
            .parse()
            .ok()
    })
}

#[derive(Default)]
struct Brackets {
    in_comment: bool,
    depth: usize,
}

impl Brackets {
    fn read(&mut self, line: &str) {
        for byte in line.bytes() {
            match (byte, self.in_comment) {
                (b'{' | b'}', _) => self.in_comment = byte == b'{',
                (b'(', false) => self.depth += 1,
                (b')', false) => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
        }
    }
}
