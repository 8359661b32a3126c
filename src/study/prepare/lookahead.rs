//! The search for the moves that are worth learning: it takes a quick look at the positions that
//! matter most. `find` ranks our moves by it too.
//!
//! Which positions are looked at depends on their scores alone, never on timing.

use std::{collections::HashSet, pin::pin};

use futures_util::StreamExt;

use super::{
    exploration,
    goal::Goal,
    parameters::PREPARE,
    syllabus::Syllabus,
    valuation::{Path, Prices, Valuation},
};
use crate::{
    analysis::{Analyser, Effort},
    chess::state::{GameState, hash},
    error::Result,
    study::{explorer::Explorer, graph::Graph},
};

pub(in crate::study) struct Lookahead<'a> {
    explorer: &'a Explorer<'a>,
    quick: Analyser,
    goal: &'a Goal,
    prices: Prices,
}

impl<'a> Lookahead<'a> {
    /// The analyser's player is the opponent.
    pub(in crate::study) fn new(
        explorer: &'a Explorer<'a>,
        analyser: &Analyser,
        goal: &'a Goal,
    ) -> Self {
        Self {
            explorer,
            quick: analyser.with_effort(Effort::QUICK),
            goal,
            prices: Prices::first(goal),
        }
    }

    pub(in crate::study) fn valuation<'g>(&'g self, graph: &'g Graph) -> Valuation<'g> {
        Valuation {
            graph,
            goal: self.goal,
            prices: self.prices,
            is_closing: false,
        }
    }

    /// Adds about so many positions to the graph, and `later` ones follow this work. The starts are
    /// in the graph, and the first of them sets the prices.
    pub(in crate::study) async fn explore(
        &mut self,
        graph: &mut Graph,
        starts: &[Path<'_>],
        positions: usize,
        later: usize,
    ) -> Result<()> {
        let Some(first) = starts.first() else {
            return Ok(());
        };
        let enough = graph.len() + positions;
        while let Some(left @ 1..) = enough.checked_sub(graph.len()) {
            self.explorer.expect(left + later);
            self.prices = Syllabus::new(&self.valuation(graph), first).next_prices(self.prices);
            let mut wanted = exploration::worth_a_look(&self.valuation(graph), starts);
            wanted.truncate(PREPARE.looks_in_a_round);
            if wanted.is_empty() {
                break;
            }
            self.look_at(graph, wanted).await?;
        }
        Ok(())
    }

    /// Adds those of the positions that are new.
    pub(super) async fn look_at(
        &self,
        graph: &mut Graph,
        mut states: Vec<GameState>,
    ) -> Result<()> {
        let mut seen = HashSet::new();
        states.retain(|state| {
            let key = hash(state.position());
            graph.get(key).is_none() && seen.insert(key)
        });
        let looks = states.into_iter().map(|state| async move {
            let written = self.goal.kept.moves(state.position());
            let analysis = self.explorer.analyse(&self.quick, &state, &written).await;
            analysis.map(|analysis| (analysis, written))
        });
        let mut analysed = pin!(self.explorer.side_by_side(looks.collect()));
        while let Some((analysis, written)) = analysed.next().await.transpose()? {
            graph.add(analysis, &written);
        }
        Ok(())
    }
}
