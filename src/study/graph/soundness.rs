//! What one of our moves gives up, by all that the graph knows of the positions before and after it.

use std::sync::Arc;

use shakmaty::Move;

use super::{
    node::{Edge, Node},
    positions::Graph,
};
use crate::{
    analysis::Verdict,
    chess::{
        continuation,
        score::{Mover, Score, ToMove},
    },
    metric::{
        classify::{Class, Scale},
        rounded,
    },
};

/// Our moves are chosen from many for looking sound, so a deeper search tends to find that they lose
/// more. The rest of the allowed loss is kept in reserve for that.
const SPENDABLE_SHARE: f64 = 0.8;

/// Whether moves that give up so many pawns together will still be within the limit in a deeper search.
pub(in crate::study) fn is_safe(pawns: f64, max_loss: f64) -> bool {
    rounded(pawns, 4) <= rounded(SPENDABLE_SHARE * max_loss, 4)
}

/// The score of the move that led to a position, from the best score in it.
fn of_previous_move(best: Score<Mover>) -> Score<Mover> {
    Score::<ToMove>::new(best.eval()).of_previous_move()
}

impl Node {
    fn score_of_previous_move(&self) -> Option<Score<Mover>> {
        let (_, score) = self.analysis.own_search?;
        Some(of_previous_move(score))
    }
}

impl Graph {
    /// In pawns. A second opinion replaces a quick look, and beside a full analysis the worse counts.
    pub(in crate::study) fn loss(&self, node: &Node, edge: &Edge) -> f64 {
        match self.second_loss(node, edge) {
            Some(loss) if node.is_quick() => loss,
            second => self.first_loss(node, edge).max(second.unwrap_or(0.0)),
        }
    }

    /// In pawns, by the analyses alone. The move's own search may have stopped early, and that of
    /// the next position did not. Two quick looks are both noisy, so they are averaged.
    pub(in crate::study) fn first_loss(&self, node: &Node, edge: &Edge) -> f64 {
        let best = node.analysis.best().filter(|best| best.legal != edge.legal);
        let own = self.get(edge.to).and_then(Node::score_of_previous_move);
        let Some((best, own)) = best.zip(own) else {
            return edge.pawns;
        };
        let by_next = Scale::Pawns.loss(best.score, own);
        if node.is_quick() {
            edge.pawns.midpoint(by_next)
        } else {
            edge.pawns.max(by_next)
        }
    }

    /// In pawns, by the second opinions, once there are those that it takes.
    pub(in crate::study) fn second_loss(&self, node: &Node, edge: &Edge) -> Option<f64> {
        let [best, own] = self.second_scores(node, edge)?;
        Some(Scale::Pawns.loss(best, own))
    }

    /// The best score and the move's.
    fn second_scores(&self, node: &Node, edge: &Edge) -> Option<[Score<Mover>; 2]> {
        let best = node.second_opinion.as_ref()?.score.of_chosen_move();
        if node.second_choice() == Some(edge.legal) {
            return Some([best; 2]);
        }
        let next = self.get(edge.to)?;
        let mut own = next.second_opinion.as_ref()?.score.of_previous_move();
        if node.is_quick() {
            // With no full analysis before the move, the one after it gives the other estimate.
            own = next
                .score_of_previous_move()
                .map_or(own, |first| first.min(own));
        }
        Some([best, own.min(best)])
    }

    /// The verdict on a move, if it has been scored. One that is not ok is refuted by the best move
    /// of the next position, if that was analysed as deeply.
    pub(in crate::study) fn verdict(&self, node: &Node, legal: Move) -> Option<Verdict> {
        let edge = node.edge(legal)?;
        let mut verdict = (self.second_verdict(node, edge))
            .or_else(|| node.analysis.verdict_on(legal).cloned())?;
        let next = (self.get(edge.to))
            .filter(|next| !next.is_quick() || next.is_confirmed() || node.is_quick());
        if verdict.class != Class::Ok
            && let Some(reply) = next.and_then(|next| self.verdict(next, next.best_move()?))
        {
            verdict.refute_with(node.state(), &reply);
        }
        Some(verdict)
    }

    /// Where the position had only a quick look, the second opinions give both scores.
    fn second_verdict(&self, node: &Node, edge: &Edge) -> Option<Verdict> {
        let [best_score, score] = self.second_scores(node, edge).filter(|_| node.is_quick())?;
        let (analysis, search) = (&node.analysis, node.second_opinion.as_ref()?);
        let line = continuation::legal_part(analysis.position(), &search.variation);
        let (&chosen, line) = line.split_first()?;
        let best = Verdict {
            score: best_score,
            loss: 0.0,
            class: Class::Ok,
            line: line.to_vec(),
            why: None,
            better: None,
            ..analysis.verdict_on(chosen)?.clone()
        };
        if edge.legal == chosen {
            return Some(best);
        }
        let thresholds = analysis.settings.thresholds;
        let loss = thresholds.loss(best_score, score);
        let mut verdict = Verdict {
            score,
            loss,
            class: thresholds.class(loss),
            better: Some(Arc::new(best)),
            ..analysis.verdict_on(edge.legal)?.clone()
        };
        verdict.why = verdict.reason(node.state());
        Some(verdict)
    }
}
