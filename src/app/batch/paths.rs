//! The files that stand beside a batch's output.

use std::path::{Path, PathBuf};

use crate::app::save::with_ending;

/// The output, while an earlier result still has its name.
pub(super) fn partial_output(output: &Path) -> PathBuf {
    with_ending(output, ".partial")
}

pub(super) fn complete_sidecar(output: &Path) -> PathBuf {
    with_ending(output, ".sidecar")
}

/// It has a name of its own, so that an earlier run's stays whole.
pub(super) fn unfinished_sidecar(output: &Path) -> PathBuf {
    with_ending(output, ".sidecar.partial")
}

/// It is there while a run writes the output.
pub(super) fn lock(output: &Path) -> PathBuf {
    with_ending(output, ".sidecar.lock")
}
