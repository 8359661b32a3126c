//! A batch's output formats. Each takes a position as it comes, and keeps little of it.

mod csv;
mod document;
mod jsonl;
mod output;
mod pgn;
mod record;
mod writer;

#[cfg(feature = "server")]
pub(crate) use self::jsonl::{Source, Unanalysed};
pub(crate) use self::{
    jsonl::Rows,
    output::{BatchFormat, BatchReport},
};
