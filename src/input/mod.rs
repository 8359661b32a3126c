//! From what people save or have online to checked games, as a stream of records.

mod archive;
mod bytes;
pub(crate) mod clock;
mod content;
pub(crate) mod day;
mod exports;
mod file;
pub(crate) mod filters;
mod games;
pub(crate) mod identity;
mod json;
pub(crate) mod left_out;
mod lines;
pub(crate) mod names;
mod reader;
mod record;
mod records;
pub(crate) mod roster;
mod rows;
pub(crate) mod sites;
mod table;
mod tags;
pub(crate) mod unusual;

pub(crate) use self::{
    day::Day,
    record::{RawRecord, Record},
    records::{Assumptions, Records, own_games},
};

#[cfg(test)]
mod tests;
