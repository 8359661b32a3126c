//! Where to look next: along the moves that look best, and less eagerly along their rivals.

use std::collections::BTreeMap;

use super::{
    goal::must_be_answered,
    parameters::PREPARE,
    valuation::{Path, Valuation},
};
use crate::{
    chess::state::GameState,
    study::graph::{Edge, Node},
};

/// The unseen positions that are likeliest to change the syllabus, the likeliest first.
pub(super) fn worth_a_look(valuation: &Valuation, starts: &[Path]) -> Vec<GameState> {
    let mut scout = Scout {
        valuation,
        found: BTreeMap::new(),
    };
    for start in starts {
        if let Some(node) = valuation.graph.get(start.key) {
            scout.visit(node, start, 1.0);
        }
    }
    let mut found: Vec<(f64, GameState)> = scout.found.into_values().collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().map(|(_, state)| state).collect()
}

struct Scout<'a> {
    valuation: &'a Valuation<'a>,
    found: BTreeMap<u64, (f64, GameState)>,
}

impl<'a> Scout<'a> {
    /// `favour` is 1 along the moves that look best, and less along their rivals.
    fn visit(&mut self, node: &'a Node, path: &Path, favour: f64) {
        let valuation = self.valuation;
        if !valuation.goal.is_our_turn(node) {
            for edge in path.replies_to_answer(node) {
                let next = path.after_reply(edge);
                if must_be_answered(node, edge) || !valuation.is_negligible(next.stake / 2.0) {
                    self.follow(node, edge, &next, favour);
                }
            }
            return;
        }
        let options = valuation.options(node, path);
        for (rank, &(edge, value)) in options.iter().enumerate() {
            let shortfall = (options[0].1 - value) / path.stake;
            let share = if rank == 0 || node.is_written {
                1.0
            } else {
                PREPARE.rival_share * (-shortfall / PREPARE.rival_pawns).exp()
            };
            let next = valuation.after_our_move(path, node, edge);
            self.follow(node, edge, &next, favour * share);
        }
    }

    fn follow(&mut self, from: &Node, edge: &Edge, path: &Path, favour: f64) {
        let interest = favour * path.stake;
        match self.valuation.graph.get(edge.to) {
            _ if self.valuation.is_negligible(4.0 * interest) => {}
            Some(node) => self.visit(node, path, favour),
            None => {
                let entry = self.found.entry(edge.to.0);
                entry
                    .or_insert_with(|| (0.0, from.state().after(edge.legal)))
                    .0 += interest;
            }
        }
    }
}
