//! What a preparation is asked for, and what that makes of the graph's positions.

use std::sync::Arc;

use super::parameters::PREPARE;
use crate::{
    chess::{line::Line, repertoire::Repertoire, side::Side},
    metric::classify::Class,
    study::graph::{Edge, Node},
};

pub(crate) struct Goal {
    pub given: Line,
    pub side: Side,
    /// How many moves we have to learn.
    pub size: usize,
    /// In pawns, over all our moves along one path.
    pub max_loss: f64,
    /// What we play already.
    pub kept: Arc<Repertoire>,
}

impl Goal {
    pub(crate) const USUAL_SIZE: usize = 30;
    pub(crate) const USUAL_MAX_LOSS: f64 = 0.5;

    pub(super) fn is_our_turn(&self, node: &Node) -> bool {
        node.analysis.turn() == self.side
    }
}

/// On their turn: what they are expected to lose, in pawns.
pub(super) fn expected_gain(node: &Node) -> f64 {
    let worth = |edge: &Edge| match edge.class {
        Class::Ok => 0.0,
        Class::Inaccurate => PREPARE.inaccuracy_share * edge.pawns.min(PREPARE.gravest_loss),
        Class::Bad => edge.pawns.min(PREPARE.gravest_loss),
    };
    let edges = || node.edges.iter();
    let named_gain: f64 = edges().map(|edge| edge.chance * worth(edge)).sum();
    let named_risk: f64 = (edges().filter(|edge| edge.is_bad()).map(|edge| edge.chance)).sum();
    let unnamed_risk = (node.analysis.difficulty() - named_risk).max(0.0);
    named_gain + PREPARE.unnamed_mistake * unnamed_risk
}

/// Whether a line that stopped before our answer to this reply would stop in the middle of an exchange.
pub(super) fn must_be_answered(node: &Node, reply: &Edge) -> bool {
    let is_likeliest = node.edges[0].legal == reply.legal;
    reply.legal.is_capture() && (is_likeliest || reply.chance >= PREPARE.likely_capture)
}
