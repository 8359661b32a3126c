//! The search that `prepare` and `find` share: it glances at the positions that matter most.
//!
//! Which positions are looked at depends on their scores alone, never on timing.

use std::{collections::HashSet, pin::pin};

use futures_util::StreamExt;

use super::{
    exploration,
    graph::{Goal, Graph, Node},
    selection::Selection,
    valuation::{Rates, Trail, Valuation},
};
use crate::{
    chess::state::{GameState, hash},
    error::Result,
    study::repertoire::{Effort, Examiner},
};

/// The selection is made anew after so many glances.
const GLANCES_IN_A_ROUND: usize = 16;

pub(super) struct Lookahead<'a> {
    pub examiner: &'a Examiner<'a>,
    goal: &'a Goal,
    pub graph: Graph,
    rates: Rates,
}

impl<'a> Lookahead<'a> {
    pub(super) fn new(examiner: &'a Examiner<'a>, goal: &'a Goal) -> Self {
        Self {
            examiner,
            goal,
            graph: Graph::default(),
            rates: Rates::first(goal),
        }
    }

    pub(super) fn valuation(&self) -> Valuation<'_> {
        Valuation {
            graph: &self.graph,
            goal: self.goal,
            rates: self.rates,
            is_closing: false,
        }
    }

    /// Looks at about so many more positions, and `later` ones follow this work. The starts have
    /// been looked at, and the first of them sets the rates.
    pub(super) async fn explore(
        &mut self,
        starts: &[Trail<'_>],
        glances: usize,
        later: usize,
    ) -> Result<()> {
        let Some(first) = starts.first() else {
            return Ok(());
        };
        let enough = self.graph.len() + glances;
        while let Some(left @ 1..) = enough.checked_sub(self.graph.len()) {
            self.examiner.foresee(left + later);
            self.rates = Selection::new(&self.valuation(), first).next_rates(self.rates);
            let mut wanted = exploration::worth_a_glance(&self.valuation(), starts);
            wanted.truncate(GLANCES_IN_A_ROUND);
            if wanted.is_empty() {
                break;
            }
            self.glance_at(wanted).await?;
        }
        Ok(())
    }

    /// At those that are new.
    pub(super) async fn glance_at(&mut self, mut states: Vec<GameState>) -> Result<()> {
        let mut seen = HashSet::new();
        states.retain(|state| {
            let key = hash(state.position());
            self.graph.get(key).is_none() && seen.insert(key)
        });
        let (examiner, goal) = (self.examiner, self.goal);
        let glances = states
            .into_iter()
            .map(|state| glance(examiner, goal, state));
        let mut nodes = pin!(examiner.side_by_side(glances.collect()));
        while let Some(node) = nodes.next().await.transpose()? {
            self.graph.insert(node);
        }
        Ok(())
    }
}

async fn glance(examiner: &Examiner<'_>, goal: &Goal, state: GameState) -> Result<Node> {
    let written = goal.kept.moves(state.position());
    let appraisal = examiner.appraise(&state, &written, Effort::QUICK).await?;
    Ok(Node::new(state, appraisal, goal))
}
