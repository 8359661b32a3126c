//! One analysed position, and its scored moves.

use std::sync::Arc;

use shakmaty::{Move, zobrist::Zobrist64};

use crate::{
    analysis::{Analysis, Depth, Verdict},
    chess::state::{GameState, hash},
    engine::evaluator::Iteration,
    metric::classify::{Class, Scale},
};

pub(in crate::study) struct Node {
    pub analysis: Arc<Analysis>,
    /// The scored moves, likeliest first.
    pub edges: Vec<Edge>,
    /// The user's repertoire has a move here.
    pub is_written: bool,
    /// The moves that set most problems are those that an engine is likeliest to misjudge, so ours
    /// are checked by a search beyond the user's limit.
    pub(super) second_opinion: Option<Iteration>,
}

pub(in crate::study) struct Edge {
    pub legal: Move,
    pub to: Zobrist64,
    pub chance: f64,
    pub class: Class,
    /// What it loses by this position's analysis, in pawns whatever the scale of the classes.
    pub pawns: f64,
    pub is_written: bool,
}

impl Node {
    pub(super) fn new(analysis: Arc<Analysis>, written: &[Move]) -> Self {
        let edge = |verdict: &Verdict| Edge {
            legal: verdict.legal,
            to: hash(analysis.state.after(verdict.legal).position()),
            chance: analysis.chance_of(verdict.legal).unwrap_or(0.0),
            class: verdict.class,
            pawns: Scale::Pawns.loss(verdict.best().score, verdict.score),
            is_written: written.contains(&verdict.legal),
        };
        let mut edges = Vec::from_iter(analysis.moves.iter().map(edge));
        edges.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        Self {
            analysis,
            edges,
            is_written: !written.is_empty(),
            second_opinion: None,
        }
    }

    pub(in crate::study) fn state(&self) -> &GameState {
        &self.analysis.state
    }

    pub(in crate::study) fn edge(&self, legal: Move) -> Option<&Edge> {
        self.edges.iter().find(|edge| edge.legal == legal)
    }

    /// Its analysis was a shallow one, good for choosing where to look.
    pub(in crate::study) fn is_quick(&self) -> bool {
        self.analysis.settings.effort.depth != Depth::Full
    }

    /// There is nothing more to learn about it.
    pub(in crate::study) fn is_confirmed(&self) -> bool {
        self.second_opinion.is_some() || self.analysis.is_over()
    }

    /// The move that the second opinion chose.
    pub(super) fn second_choice(&self) -> Option<Move> {
        let chosen = self.second_opinion.as_ref()?.variation.first()?;
        chosen.to_move(self.analysis.position()).ok()
    }

    /// By the deepest search.
    pub(in crate::study) fn best_move(&self) -> Option<Move> {
        (self.second_choice()).or_else(|| Some(self.analysis.best()?.legal))
    }
}

impl Edge {
    pub(in crate::study) fn is_bad(&self) -> bool {
        self.class == Class::Bad
    }
}
