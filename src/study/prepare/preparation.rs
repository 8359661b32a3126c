//! Builds the repertoire: a quick look at many positions, then a close one at those of the chosen moves.

use std::sync::Arc;

use futures_util::TryStreamExt;
use shakmaty::{Chess, zobrist::Zobrist64};

use super::{
    goal::Goal,
    habits::Habits,
    lookahead::Lookahead,
    parameters::PREPARE,
    scouting::{self, RepeatedMistake},
    syllabus::Syllabus,
    valuation::{Path, Valuation},
};
use crate::{
    analysis::{Analyser, Analysis, Effort},
    chess::{continuation, repertoire::Repertoire, state::hash},
    engine::evaluator::{Iteration, Work},
    error::Result,
    study::{
        explorer::Explorer,
        graph::{Graph, Node},
        repertoire::{Opponent, RepertoireTree},
    },
};

pub(crate) struct Prepared {
    pub tree: RepertoireTree,
    /// The user's own chapters, into which the plan is written.
    pub kept: Arc<Repertoire>,
    pub opponent: Opponent,
    pub max_loss: f64,
    /// How many of our moves are new.
    pub learned: usize,
    /// Both are empty without games.
    pub habits: Option<Habits>,
    pub repeated_mistakes: Vec<RepeatedMistake>,
    /// It was not stopped.
    pub complete: bool,
    pub work: Work,
}

pub(crate) struct Preparation<'a> {
    explorer: &'a Explorer<'a>,
    opponent: &'a Opponent,
    /// It expects the opponent's moves.
    analyser: Analyser,
    goal: &'a Goal,
    graph: Graph,
    root: Path<'a>,
    lookahead: Lookahead<'a>,
    confirmations: usize,
    repeated_mistakes: Vec<RepeatedMistake>,
}

impl<'a> Preparation<'a> {
    pub(crate) fn new(explorer: &'a Explorer<'a>, opponent: &'a Opponent, goal: &'a Goal) -> Self {
        let analyser = opponent.seen_by(explorer.analyser);
        Self {
            explorer,
            opponent,
            goal,
            graph: Graph::default(),
            root: Path::start(hash(goal.given.end_position())),
            lookahead: Lookahead::new(explorer, &analyser, goal),
            analyser,
            confirmations: 0,
            repeated_mistakes: Vec::new(),
        }
    }

    /// It may be dropped at any moment.
    pub(crate) async fn run(&mut self) -> Result<()> {
        let goal = self.goal;
        (self
            .lookahead
            .look_at(&mut self.graph, vec![goal.given.end()]))
        .await?;
        // The kept lines may be too rare for more than a guess.
        for node in self.tree(&Syllabus::default()).nodes {
            if !node.is_ours {
                self.graph.guess(&self.analyser, &node.state).await?;
            }
        }
        let looks = PREPARE.looks_for_a_move * goal.size;
        let confirmations = self.planned_confirmations();
        self.explorer.expect(looks + confirmations);
        let found = &mut self.repeated_mistakes;
        scouting::find_mistakes(
            self.explorer,
            self.opponent,
            goal,
            looks + confirmations,
            found,
        )
        .await?;
        (self
            .lookahead
            .explore(&mut self.graph, &[self.root], looks, confirmations))
        .await?;
        self.settle().await
    }

    fn planned_confirmations(&self) -> usize {
        PREPARE.confirmations_for_a_move * self.goal.size
    }

    /// Each confirmation may change which moves are chosen, and with them what has to be confirmed.
    async fn settle(&mut self) -> Result<()> {
        loop {
            let left = (self.planned_confirmations()).saturating_sub(self.confirmations);
            self.explorer.expect(left);
            let frontier = self.syllabus().frontier;
            if !frontier.unseen.is_empty() {
                (self.lookahead.look_at(&mut self.graph, frontier.unseen)).await?;
            } else if !frontier.unconfirmed.is_empty() {
                self.confirm(&frontier.unconfirmed).await?;
            } else {
                return Ok(());
            }
        }
    }

    fn syllabus(&self) -> Syllabus {
        let valuation = Valuation {
            is_closing: self.confirmations >= self.planned_confirmations(),
            ..self.lookahead.valuation(&self.graph)
        };
        Syllabus::new(&valuation, &self.root)
    }

    async fn confirm(&mut self, keys: &[Zobrist64]) -> Result<()> {
        let nodes = keys.iter().filter_map(|&key| self.graph.get(key));
        let looks = nodes.map(|node| self.look_closely(node));
        let found: Vec<_> = (self.explorer.side_by_side(looks.collect()).try_collect()).await?;
        for (analysis, second_opinion) in found {
            let state = analysis.state.clone();
            (self.graph).add(analysis, &self.goal.kept.moves(state.position()));
            self.graph.add_second_opinion(&state, second_opinion);
        }
        self.confirmations += keys.len();
        Ok(())
    }

    /// On our turn only the best move matters. On theirs, so do the tempting mistakes.
    async fn look_closely(&self, node: &Node) -> Result<(Analysis, Iteration)> {
        let (explorer, state) = (self.explorer, node.state());
        let mut named = self.goal.kept.moves(state.position());
        if self.goal.is_our_turn(node) {
            let deeper = explorer.search(state, PREPARE.second_opinion_plies).await?;
            named.extend(continuation::legal_part(state.position(), &deeper.variation).first());
            let quick = self.analyser.with_effort(Effort::QUICK);
            return Ok((explorer.analyse(&quick, state, &named).await?, deeper));
        }
        let tempting = (node.edges.iter())
            .filter(|edge| edge.is_bad() && edge.chance >= PREPARE.notable_chance);
        named.extend(tempting.map(|edge| edge.legal));
        let with_traps = self.analyser.with_effort(Effort::LIKELY_MOVES);
        tokio::try_join!(
            explorer.analyse(&with_traps, state, &named),
            explorer.search(state, PREPARE.second_opinion_plies - 1)
        )
    }

    fn tree(&self, syllabus: &Syllabus) -> RepertoireTree {
        let written = |position: &Chess| match syllabus.moves.get(&hash(position)) {
            Some(&chosen) => Vec::from_iter(chosen),
            None => self.goal.kept.moves(position),
        };
        let Goal { given, side, .. } = self.goal;
        let mut tree = RepertoireTree::new(given, *side, self.opponent, &self.graph, written);
        // A reason marks a mistake as confirmed, which a quick look is not enough for.
        for node in &mut tree.nodes {
            if !(self.graph.get(hash(node.state.position()))).is_some_and(Node::is_confirmed) {
                let verdicts = node.choices.iter_mut().flat_map(|one| &mut one.verdict);
                verdicts.for_each(|verdict| verdict.why = None);
            }
        }
        tree
    }

    /// The best so far. `complete` says that it ran to its end.
    pub(crate) fn findings(&self, complete: bool) -> Prepared {
        let syllabus = self.syllabus();
        Prepared {
            tree: self.tree(&syllabus),
            kept: Arc::clone(&self.goal.kept),
            habits: Habits::of(self.opponent, &self.goal.given, self.goal.side),
            opponent: self.opponent.clone(),
            max_loss: self.goal.max_loss,
            learned: syllabus.moves.values().flatten().count(),
            repeated_mistakes: self.repeated_mistakes.clone(),
            complete,
            work: self.explorer.work(),
        }
    }
}
