//! Named openings: the name of a position, and the moves that a name stands for.

mod family;
mod search;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use self::{
    search::{named, search, with_name_as_moves},
    table::Opening,
};
