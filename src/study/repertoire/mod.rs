//! What preparing a repertoire and auditing one have in common.

mod appraisal;
mod examiner;
#[cfg(test)]
pub(super) mod fakes;
mod opponent;
mod tree;

pub(super) use self::appraisal::{Appraisal, Appraisals};
pub(crate) use self::{
    examiner::Examiner,
    opponent::Opponent,
    tree::{MoveInTree, RepertoireTree, TreeMove, TreeNode},
};
pub(super) use crate::analysis::Effort;
