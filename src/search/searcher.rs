//! The memory of a search. All of it is allocated before the first node.

use std::time::Instant;

use shakmaty::Position;

use super::{
    evaluation::Scorer,
    limits::Limits,
    node::{Node, PackedMove, Root},
    ordering::{Arrival, Context, History},
    table::Table,
    value::MAX_PLY,
};

/// The limits are looked at once in this many nodes, a fraction of a millisecond.
const NODES_BETWEEN_LOOKS: u64 = 256;
/// A long depth shows that it is alive once in this many nodes.
const NODES_BETWEEN_HEARTBEATS: u64 = 1 << 22;
const FIFTY_MOVES: u32 = 100;
/// So few stay in the processor's cache, which the table does not.
const KEPT_EVALUATIONS: usize = 1 << 16;

/// What one search leaves to the next.
pub(super) struct Memory {
    pub table: Table,
    pub history: Box<History>,
    scorer: Scorer,
    /// Each is a position's key, with its evaluation in place of the 16 bits that give its index.
    evaluations: Vec<u64>,
}

impl Memory {
    pub(super) fn new() -> Self {
        Self {
            table: Table::new(),
            history: Box::new(History::new()),
            scorer: Scorer::new(),
            evaluations: vec![0; KEPT_EVALUATIONS],
        }
    }

    /// The next search will go exactly as if it were the first.
    pub(super) fn forget(&mut self) {
        self.table.forget();
        self.history.forget();
    }
}

/// What the search keeps for each ply of the line that it is in.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub key: u64,
    /// `None` in check.
    pub evaluation: Option<i32>,
    /// The move being tried.
    pub played: Arrival,
    pub killer: PackedMove,
    /// A move to leave out, to see whether any other comes near it.
    pub excluded: PackedMove,
    pub variation: [PackedMove; MAX_PLY],
    pub variation_length: usize,
}

pub(super) struct Searcher<'a> {
    pub table: &'a mut Table,
    pub history: &'a mut History,
    scorer: &'a mut Scorer,
    evaluations: &'a mut [u64],
    pub root: &'a Root,
    pub limits: &'a Limits,
    heartbeat: &'a dyn Fn(u64),
    pub started: Instant,
    pub frames: Vec<Frame>,
    pub root_depth: i32,
    pub deepest_ply: usize,
    pub nodes: u64,
    /// Once set, every value that is returned is meaningless.
    pub is_aborted: bool,
}

impl<'a> Searcher<'a> {
    /// `heartbeat` is given the number of nodes every few seconds.
    pub(super) fn new(
        memory: &'a mut Memory,
        root: &'a Root,
        limits: &'a Limits,
        heartbeat: &'a dyn Fn(u64),
    ) -> Self {
        memory.table.begin_search();
        let frame = Frame {
            key: 0,
            evaluation: None,
            played: Arrival::NONE,
            killer: PackedMove::NONE,
            excluded: PackedMove::NONE,
            variation: [PackedMove::NONE; MAX_PLY],
            variation_length: 0,
        };
        Self {
            table: &mut memory.table,
            history: &mut memory.history,
            scorer: &mut memory.scorer,
            evaluations: &mut memory.evaluations,
            root,
            limits,
            heartbeat,
            started: Instant::now(),
            frames: vec![frame; MAX_PLY + 1],
            root_depth: 0,
            deepest_ply: 0,
            nodes: 0,
            is_aborted: false,
        }
    }

    /// Counts a node. The first depth is never cut off, so that there is always a move and a score.
    pub(super) fn enter(&mut self, node: &Node, ply: usize) {
        self.nodes += 1;
        self.deepest_ply = self.deepest_ply.max(ply);
        self.frames[ply].key = node.key;
        self.frames[ply].variation_length = 0;
        if self.nodes.is_multiple_of(NODES_BETWEEN_LOOKS) && self.root_depth > 1 {
            self.is_aborted |= self.limits.forbid_another_node(self.nodes, self.started);
            if self.nodes.is_multiple_of(NODES_BETWEEN_HEARTBEATS) {
                (self.heartbeat)(self.nodes);
            }
        }
    }

    /// Each depth meets many of the last one's positions again.
    pub(super) fn evaluate(&mut self, node: &Node) -> i32 {
        let kept = &mut self.evaluations[node.key as usize % KEPT_EVALUATIONS];
        if *kept >> 16 != node.key >> 16 {
            let evaluation = self.scorer.evaluate(&node.position);
            *kept = node.key >> 16 << 16 | u64::from(evaluation as u16);
        }
        (*kept as i16).into()
    }

    pub(super) fn is_drawn(&self, node: &Node, ply: usize) -> bool {
        let position = &node.position;
        (position.halfmoves() >= FIFTY_MOVES && !position.is_checkmate())
            || (position.board().pawns().is_empty() && position.is_insufficient_material())
            || self.is_repetition(node, ply)
    }

    /// Within the search one repetition is a draw, since it could be repeated again.
    /// A position from before the search must have occurred twice.
    fn is_repetition(&self, node: &Node, ply: usize) -> bool {
        let earlier = &self.root.earlier;
        let mut seen_before = false;
        let reach = (node.position.halfmoves() as usize).min(ply + earlier.len());
        (4..=reach)
            .step_by(2)
            .any(|back| match ply.checked_sub(back) {
                Some(at @ 1..) => self.frames[at].key == node.key,
                at => {
                    let key = at.map_or_else(
                        || earlier[earlier.len() + ply - back],
                        |_| self.root.node.key,
                    );
                    key == node.key && std::mem::replace(&mut seen_before, true)
                }
            })
    }

    pub(super) fn context(&self, node: &Node, ply: usize) -> Context {
        let played = |back| {
            ply.checked_sub(back)
                .map_or(Arrival::NONE, |at: usize| self.frames[at].played)
        };
        Context {
            mover: node.position.turn(),
            recent: [played(1), played(2)],
            killer: self.frames[ply].killer,
        }
    }

    /// Makes the best line from a ply this move and then the best line of the next ply.
    pub(super) fn extend_variation(&mut self, ply: usize, best: PackedMove) {
        let [this, next, ..] = &mut self.frames[ply..] else {
            return;
        };
        let length = next.variation_length;
        this.variation[0] = best;
        this.variation[1..=length].copy_from_slice(&next.variation[..length]);
        this.variation_length = length + 1;
    }
}
