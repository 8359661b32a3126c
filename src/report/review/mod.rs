//! What `review` found.

mod document;
mod homework;
mod json;
mod report;
mod wording;

#[cfg(feature = "server")]
pub(crate) use self::json::ReviewReport;
pub(super) use self::{
    document::{comparison, error, verdict},
    json::{AgainstPeers, NotableMove},
    report::playthrough,
    wording::against_peers,
};
pub(crate) use self::{homework::puzzle, report::Reviewed};
