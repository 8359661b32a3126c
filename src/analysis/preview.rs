//! Lets a few moves be searched while the position's own search still runs, so that no engine waits for it.

use std::sync::Arc;

use tokio::sync::SetOnce;

use super::searches::position_history;
use crate::{
    engine::evaluator::{Enough, Iteration, Limit},
    metric::doubt::Outlook,
};

/// The position's search has then done about a sixth of its work.
const PLIES_BEFORE_THE_END: u8 = 4;

/// The outlook at a fixed depth of the position's search, which no timing can change.
#[derive(Clone)]
pub(super) struct Preview {
    depth: u8,
    outlook: Arc<SetOnce<Outlook>>,
}

impl Preview {
    pub(super) fn new(limit: Limit) -> Self {
        let depth = match limit {
            Limit::Depth(full_depth) => full_depth.saturating_sub(PLIES_BEFORE_THE_END),
            Limit::Nodes(_) | Limit::Milliseconds(_) => u8::MAX,
        };
        Self {
            depth,
            outlook: Arc::default(),
        }
    }

    /// A rule for the position's search that only listens, and never stops it.
    pub(super) fn listener(&self) -> Enough {
        let preview = self.clone();
        Arc::new(move |so_far| {
            if so_far
                .last()
                .is_some_and(|last| last.depth >= preview.depth)
            {
                preview.take_from(so_far);
            }
            false
        })
    }

    /// Only the first call counts. It is made with the finished search too, which may not have
    /// passed the listener.
    pub(super) fn take_from(&self, iterations: &[Iteration]) {
        let shallower = iterations.partition_point(|one| one.depth < self.depth);
        let seen = &iterations[..iterations.len().min(shallower + 1)];
        let _ = self.outlook.set(position_history(seen).outlook());
    }

    pub(super) async fn outlook(&self) -> Outlook {
        *self.outlook.wait().await
    }
}
