//! JSON, for programs.

use serde::Serialize;

use crate::text::is_control;

/// One line of JSON.
pub(crate) fn line(report: &impl Serialize) -> String {
    text(report) + "\n"
}

/// A report that has no key of its own for notes. It gets one if there are any.
#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema), schemars(inline))]
pub(crate) struct Noted<Report> {
    #[serde(flatten)]
    report: Report,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

impl<Report> Noted<Report> {
    pub(crate) fn new(report: Report, notes: Vec<String>) -> Self {
        Self { report, notes }
    }
}

pub(crate) fn line_with_notes(report: &impl Serialize, notes: &[String]) -> String {
    line(&Noted::new(report, notes.to_vec()))
}

/// A study's JSON with `complete` set to false. The study itself knows only whether it was stopped.
pub(super) fn as_incomplete(json: &str) -> String {
    let mut report: serde_json::Value = serde_json::from_str(json).expect("a report is JSON");
    report["complete"] = false.into();
    line(&report)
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
