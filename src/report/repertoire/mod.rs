//! What the reports of `prepare` and `audit` share.

mod earlier;
mod json;
mod paths;
mod pgn;

pub(super) use self::{
    earlier::forget,
    json::{RepertoireMistake, RepertoireReport, TreeReport, chance, their_score},
    paths::{Paths, REPERTOIRE, THEIR_GAMES, basis, confirmed_mistake, coverage, unsound, viewer},
    pgn::Additions,
};
