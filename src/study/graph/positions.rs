//! The analysed positions, by their hashes.

use std::{collections::HashMap, sync::Arc};

use shakmaty::{Move, zobrist::Zobrist64};

use super::node::Node;
use crate::{
    analysis::{Analyser, Analysis},
    chess::state::{GameState, hash},
    engine::evaluator::Iteration,
    error::Result,
    human::model::{MoveChances, value_of},
};

#[derive(Default)]
pub(in crate::study) struct Graph {
    nodes: HashMap<Zobrist64, Node>,
    /// The human model's chances, for positions that no engine has seen.
    guesses: HashMap<Zobrist64, MoveChances>,
}

impl Graph {
    pub(in crate::study) fn get(&self, key: Zobrist64) -> Option<&Node> {
        self.nodes.get(&key)
    }

    pub(in crate::study) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Adds a position or replaces what is known of it, but never a full analysis with a quick one.
    /// `written` has the moves that the user's repertoire plays there.
    pub(in crate::study) fn add(&mut self, analysis: impl Into<Arc<Analysis>>, written: &[Move]) {
        let mut node = Node::new(analysis.into(), written);
        let key = hash(node.state().position());
        if let Some(known) = self.nodes.get_mut(&key) {
            if node.is_quick() && !known.is_quick() {
                return;
            }
            node.second_opinion = known.second_opinion.take();
        }
        self.nodes.insert(key, node);
    }

    /// Adds a search of a known position that went beyond the user's limit.
    pub(in crate::study) fn add_second_opinion(&mut self, state: &GameState, search: Iteration) {
        if let Some(node) = self.nodes.get_mut(&hash(state.position())) {
            node.second_opinion = Some(search);
        }
    }

    /// Adds the chances of the analyser's player, which takes no search.
    pub(in crate::study) async fn guess(
        &mut self,
        analyser: &Analyser,
        state: &GameState,
    ) -> Result<()> {
        // The model never waits, and a large repertoire must not keep others from the runtime.
        tokio::task::yield_now().await;
        if let Some(player) = &analyser.settings.player {
            let chances = analyser.human_model.guess(state, player).await?;
            self.guesses.insert(hash(state.position()), chances);
        }
        Ok(())
    }

    /// The chance that a move is played, by the analysis of its position or else by the guess.
    pub(in crate::study) fn chance(&self, key: Zobrist64, legal: Move) -> f64 {
        let analysed = (self.get(key)).and_then(|node| node.analysis.chance_of(legal));
        let guessed = || value_of(self.guesses.get(&key)?, legal);
        analysed.or_else(guessed).unwrap_or(0.0)
    }
}
