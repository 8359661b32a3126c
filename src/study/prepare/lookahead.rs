//! The search for the moves that are worth learning: it takes a quick look at the positions that
//! matter most. `find` ranks our moves by it too.
//!
//! Which positions are looked at depends on their scores alone, never on timing.

use std::{collections::HashSet, pin::pin};

use futures_util::StreamExt;
use shakmaty::Move;

use super::{
    exploration,
    goal::Goal,
    parameters::PREPARE,
    syllabus::Syllabus,
    valuation::{Lures, Path, Prices, Valuation},
};
use crate::{
    analysis::{Analyser, Effort, News},
    chess::state::{GameState, hash},
    error::Result,
    study::{
        explorer::Explorer,
        graph::{Edge, Graph},
    },
};

pub(in crate::study) struct Lookahead<'a> {
    explorer: &'a Explorer<'a>,
    quick: Analyser,
    goal: &'a Goal,
    prices: Prices,
    pub(super) lures: Lures,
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
            lures: Lures::default(),
        }
    }

    pub(in crate::study) fn valuation<'g>(&'g self, graph: &'g Graph) -> Valuation<'g> {
        Valuation {
            graph,
            goal: self.goal,
            prices: self.prices,
            lures: &self.lures,
            is_closing: false,
            known: Default::default(),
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
            let syllabus = Syllabus::new(&self.valuation(graph), first);
            self.prices = syllabus.next_prices(self.prices);
            self.tell_of(&syllabus, graph, first);
            let mut wanted = exploration::worth_a_look(&self.valuation(graph), starts);
            wanted.truncate(
                PREPARE
                    .looks_in_a_round
                    .max(positions / PREPARE.most_rounds),
            );
            if wanted.is_empty() {
                break;
            }
            self.look_at(graph, wanted).await?;
        }
        Ok(())
    }

    /// Its likeliest line, if it is a plan for the given moves.
    pub(super) fn tell_of(&self, syllabus: &Syllabus, graph: &Graph, start: &Path) {
        let given = &self.goal.given;
        if start.key == hash(given.end_position()) {
            let line = || given.followed_by(&syllabus.main_line(graph, self.goal, start.key));
            (self.explorer.requester).tell(|| News::Leader(Box::new(line())));
        }
    }

    /// Looks at each position of a path that starts with the given moves, and scores its move there.
    pub(super) async fn follow(&mut self, graph: &mut Graph, path: &[Move]) -> Result<()> {
        let mut state = self.goal.given.end();
        for &played in &path[self.goal.given.moves().len()..] {
            let known = graph.get(hash(state.position()));
            if known.is_none_or(|node| node.edge(played).is_none()) {
                let written = self.goal.kept.moves(state.position());
                let leads_on = |edge: &&Edge| self.lures.on_the_way.contains(&edge.to);
                let others = known.iter().flat_map(|node| &node.edges).filter(leads_on);
                let mut named = Vec::from_iter(others.map(|edge| edge.legal).chain([played]));
                named.retain(|legal| !written.contains(legal));
                named.extend(&written);
                graph.add(
                    self.explorer.analyse(&self.quick, &state, &named).await?,
                    &written,
                );
            }
            state = state.after(played);
            self.lures.on_the_way.insert(hash(state.position()));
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
