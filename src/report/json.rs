//! JSON, for programs.

use serde::Serialize;

use crate::text::is_control;

/// One line of JSON.
pub(crate) fn line(report: &impl Serialize) -> String {
    text(report) + "\n"
}

/// The same with a key `notes`, if there are any, for a report that is one of the library's types.
pub(super) fn line_with_notes(report: &impl Serialize, notes: &[String]) -> String {
    #[derive(Serialize)]
    struct Noted<'a, Report> {
        #[serde(flatten)]
        report: Report,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        notes: &'a [String],
    }
    line(&Noted { report, notes })
}

/// JSON in which no text can end the script element that holds it.
pub(super) fn in_script(value: impl Serialize) -> String {
    text(&value).replace('<', "\\u003c")
}

/// JSON may hold DEL, U+202E and their kind as they are, but a terminal would obey them.
pub(super) fn text(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("reports have only string keys");
    if !json.contains(is_control) {
        return json;
    }
    let escape = |c: char| match is_control(c) {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.to_string(),
    };
    json.chars().map(escape).collect()
}
