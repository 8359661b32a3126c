//! Where a command's games come from: files, stdin, a request's text, or a user of a site.

mod choice;
mod games;
mod opened;
pub(crate) mod remarks;
mod request;
mod source;
mod survey;
#[cfg(test)]
mod tests;

pub(crate) use self::{
    choice::Time,
    games::PersonsGame,
    opened::{Found, InputLimit, Opened},
    request::{Purpose, Sources},
    source::Source,
    survey::Whose,
};
