//! Sound lines that are hard for the opponent.

mod branch;
mod findings;
mod goal;
mod guidance;
mod parameters;
mod search;
mod temptation;
#[cfg(test)]
mod tests;

pub(crate) use self::{
    findings::{Burden, Findings, FoundLine, Problem},
    goal::Goal,
    search::Search,
};
