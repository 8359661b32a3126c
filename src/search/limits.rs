//! When a search must end.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use shakmaty::Move;

/// What is lost on each move between the engine and the clock.
const OVERHEAD: Duration = Duration::from_millis(20);
/// Without a move count, the time left is spread over this many moves.
const USUAL_MOVES_TO_GO: u32 = 25;

/// With none of them set, a search goes on until it is stopped.
#[derive(Debug, Clone, Default)]
pub(crate) struct Limits {
    pub depth: Option<u64>,
    pub nodes: Option<u64>,
    /// Ends the search once it has found a mate in this many moves.
    pub mate: Option<u64>,
    pub move_time: Option<Duration>,
    pub clock: Option<Clock>,
    /// The moves to choose from, or none for all.
    pub only: Vec<Move>,
    pub stop: Arc<AtomicBool>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Clock {
    pub left: Duration,
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// The time after which no new depth is begun, and the time at which the search is cut off.
    fn allowance(&self) -> (Duration, Duration) {
        let left = self.left.saturating_sub(OVERHEAD);
        let moves = self
            .moves_to_go
            .unwrap_or(USUAL_MOVES_TO_GO)
            .clamp(1, USUAL_MOVES_TO_GO);
        let share = left / moves + self.increment * 3 / 4;
        let most = (share * 3).min(left * 3 / 4);
        ((share * 2 / 3).min(most), most)
    }
}

impl Limits {
    pub(crate) fn allow(&self, legal: Move) -> bool {
        self.only.is_empty() || self.only.contains(&legal)
    }

    /// For a search that can give its move at any moment.
    pub(crate) fn thinking_time(&self) -> Option<Duration> {
        let times = [self.move_time, self.clock.map(|clock| clock.allowance().0)];
        times.into_iter().flatten().min()
    }

    pub(super) fn forbid_another_node(&self, nodes: u64, started: Instant) -> bool {
        let deadlines = [self.move_time, self.clock.map(|clock| clock.allowance().1)];
        self.stop.load(Ordering::Relaxed)
            || self.nodes.is_some_and(|most| nodes >= most)
            || deadlines
                .into_iter()
                .flatten()
                .any(|time| started.elapsed() >= time)
    }

    pub(super) fn forbid_another_depth(&self, nodes: u64, started: Instant) -> bool {
        self.forbid_another_node(nodes, started)
            || self
                .clock
                .is_some_and(|clock| started.elapsed() >= clock.allowance().0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flag_never_falls() {
        for left in [0, 1, 30, 1000, 600_000].map(Duration::from_millis) {
            for increment in [0, 30_000].map(Duration::from_millis) {
                for moves_to_go in [None, Some(0), Some(1), Some(40)] {
                    let (usual, most) = Clock {
                        left,
                        increment,
                        moves_to_go,
                    }
                    .allowance();
                    assert!(usual <= most && most <= left.saturating_sub(OVERHEAD));
                }
            }
        }
    }
}
