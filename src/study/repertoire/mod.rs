//! What preparing a repertoire and auditing one have in common.

#[cfg(test)]
pub(super) mod fakes;
mod opponent;
mod tree;

pub(crate) use self::{
    opponent::Opponent,
    tree::{MoveInTree, RepertoireTree, TreeMove, TreeNode},
};
