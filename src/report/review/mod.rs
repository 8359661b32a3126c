//! What `review` found.

mod document;
mod homework;
mod json;
mod left_out;
mod report;
mod wording;

#[cfg(feature = "server")]
pub(crate) use self::json::ReviewReport;
pub(crate) use self::{left_out::LeftOut, report::Reviewed};
