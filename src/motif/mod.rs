//! Why a move fails, in plain words, from the position, the engine's lines and a few shallow searches.

mod evidence;
mod explain;
mod mate;
mod material;
mod quiet;
mod reason;
mod sequence;
mod tactics;
#[cfg(test)]
mod tests;
mod wording;

pub(crate) use self::{
    evidence::Evidence,
    explain::{Mistake, explain, positions_to_probe},
    reason::{Reason, Theme},
};
