//! JSON, for programs.

use serde::Serialize;

/// One line of JSON.
pub(crate) fn line(report: &impl Serialize) -> String {
    serde_json::to_string(report).expect("reports have only string keys") + "\n"
}
