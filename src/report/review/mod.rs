//! What `review` found.

mod document;
mod homework;
mod json;
mod report;
mod wording;

#[cfg(feature = "server")]
pub(crate) use self::json::ReviewReport;
pub(crate) use self::report::Reviewed;
