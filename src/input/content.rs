//! What a file holds for one record, before its moves are read.

use serde::{Deserialize, Serialize};

/// The largest repertoires, saved as one game, are about a megabyte.
pub(super) const MAX_RECORD_BYTES: usize = 4 << 20;
/// After this much of one record, the rest of the file is given up: it may be endless.
pub(super) const GIVE_UP_BYTES: usize = 8 * MAX_RECORD_BYTES;
pub(super) const MAX_FIELDS: usize = 1000;

/// A record's tags, operations or other columns, in their order.
pub(crate) type Fields = Vec<(String, String)>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Content {
    Game(String),
    /// PGN that came out of JSON, so that its lines are not the file's.
    Embedded(String),
    Row(String),
    Cells(Fields),
    Unreadable(String),
}

/// Why a record of more than [`MAX_RECORD_BYTES`] is refused.
pub(super) fn too_large() -> String {
    format!(
        "the record is larger than the limit of {} MB",
        MAX_RECORD_BYTES >> 20
    )
}

const REST_UNREADABLE: &str = "the rest of the file cannot be read";
pub(super) const JSON_CUT_SHORT: &str = "its JSON is cut short";

pub(super) fn rest_unreadable(cause: &std::io::Error) -> String {
    format!("{REST_UNREADABLE}: {cause}")
}

/// Whether a record is unreadable because the rest of its file is missing.
pub(super) fn is_break(cause: &str) -> bool {
    cause.starts_with(REST_UNREADABLE) || cause == JSON_CUT_SHORT
}

/// The error for a record that has reached [`GIVE_UP_BYTES`].
pub(super) fn endless_record() -> std::io::Error {
    std::io::Error::other(format!(
        "a record runs far beyond the limit of {} MB",
        MAX_RECORD_BYTES >> 20
    ))
}

/// The first of the fields with this name that has a value. `white_elo` finds `WhiteElo`.
pub(super) fn field<'a>(
    fields: impl IntoIterator<Item = &'a (String, String)>,
    name: &str,
) -> Option<&'a str> {
    let letters = |name| {
        str::bytes(name)
            .filter(u8::is_ascii_alphanumeric)
            .map(|letter| letter.to_ascii_lowercase())
    };
    fields
        .into_iter()
        .filter(|(_, value)| !value.trim_matches(['?', '.', ' ']).is_empty())
        .find(|(key, _)| letters(key).eq(letters(name)))
        .map(|(_, value)| value.as_str())
}
