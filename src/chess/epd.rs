//! The operations after the position in an EPD row, read as loosely as they are written.

use shakmaty::Chess;

use super::{language::Language, notation};

const COMMON_OPCODES: [&str; 8] = ["bm", "am", "id", "ce", "dm", "pv", "hmvc", "fmvn"];

/// Tells operations from moves that lead on from the position.
pub(crate) fn are_operations(position: &Chess, text: &str) -> bool {
    let mut words = text.split_whitespace();
    let first = words.next().unwrap_or_default();
    // `c4` is a move, and also the opcode of a comment.
    let is_comment = words.next().is_some_and(|operand| operand.starts_with('"'));
    let is_move = first.starts_with(|c: char| c.is_ascii_digit())
        || notation::looks_like_move_in(first, Language::English)
        || notation::read_move(position, first).is_ok();
    first.starts_with(';')
        || is_comment
        || COMMON_OPCODES.contains(&first)
        || (text.contains(';') && !is_move)
}

/// Each opcode with its operands, less their quotes.
pub(crate) fn operations(text: &str) -> Vec<(String, String)> {
    let mut quoted = false;
    let ends_operation = |c| {
        quoted ^= c == '"';
        c == ';' && !quoted
    };
    let read = |operation: &str| {
        let (opcode, operands) = operation
            .split_once(char::is_whitespace)
            .unwrap_or((operation, ""));
        (
            opcode.to_owned(),
            operands.trim().trim_matches('"').to_owned(),
        )
    };
    text.split(ends_operation)
        .map(str::trim)
        .filter(|operation| !operation.is_empty())
        .map(read)
        .collect()
}
