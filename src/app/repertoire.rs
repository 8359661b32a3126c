//! Reads a repertoire: one game, chapters, or several files.

use super::{sources::Sources, task::Control, workbench::Workbench};
use crate::{
    chess::tree::Tree,
    error::{Result, refuse},
};

pub(super) async fn read(
    sources: &Sources,
    workbench: &Workbench,
    control: &Control,
) -> Result<Tree> {
    let reading = sources.fold(workbench, control, Tree::default(), |tree, found| {
        tree.add_repertoire(&found.record.game);
    });
    let tree = reading.await?;
    if !sources.list.is_empty() && tree.all_branches().next().is_none() {
        refuse!("the repertoire has no moves");
    }
    Ok(tree)
}
