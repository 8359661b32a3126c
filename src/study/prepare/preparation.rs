//! Builds the repertoire: a quick look at many positions, then a close one at those of the chosen moves.

use std::{collections::HashMap, sync::Arc};

use futures_util::TryStreamExt;
use shakmaty::{Chess, Move, zobrist::Zobrist64};

use super::{
    goal::Goal,
    habits::Habits,
    lookahead::Lookahead,
    parameters::PREPARE,
    scouting::{self, RepeatedMistake},
    steering::Steering,
    syllabus::Syllabus,
    valuation::{Path, Valuation},
};
use crate::{
    analysis::{Analyser, Analysis, Effort, Verdict},
    chess::{
        continuation,
        repertoire::Repertoire,
        side::BySide,
        state::{GameState, hash},
    },
    engine::evaluator::{Iteration, Work},
    error::Result,
    metric::classify::DECIDED_CENTIPAWNS,
    study::{
        explorer::Explorer,
        forecast::Games,
        graph::{Graph, Node},
        repertoire::{MoveInTree, Opponent, RepertoireTree},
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
    /// For the path of each repeated mistake and weak spot.
    pub steering: HashMap<Vec<Move>, Steering>,
    /// By position, for the likeliest ends of lines.
    pub outlooks: HashMap<Zobrist64, Outlook>,
    /// It was not stopped.
    pub complete: bool,
    pub work: Work,
}

/// The mistakes that each side is expected to make in so many plies after a line's end.
#[derive(Clone, Copy)]
pub(crate) struct Outlook {
    pub plies: usize,
    pub mistakes: BySide<f64>,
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
    habits: Option<Habits>,
    repeated_mistakes: Vec<RepeatedMistake>,
    outlooks: HashMap<Zobrist64, Outlook>,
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
            habits: Habits::of(opponent, &goal.given, goal.side),
            repeated_mistakes: Vec::new(),
            outlooks: HashMap::new(),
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
        self.aim_at_weaknesses().await?;
        (self
            .lookahead
            .explore(&mut self.graph, &[self.root], looks, confirmations))
        .await?;
        self.weigh_ends().await?;
        self.settle().await?;
        for end in likeliest_ends(&self.tree(&self.syllabus())) {
            self.forecast(end.after()).await?;
        }
        Ok(())
    }

    /// Makes sure that the ways to them are weighed. A mistake shows in its position's analysis, and a
    /// weak spot only in their results.
    async fn aim_at_weaknesses(&mut self) -> Result<()> {
        for mistake in self
            .repeated_mistakes
            .iter()
            .take(PREPARE.mistakes_aimed_at)
        {
            self.lookahead
                .follow(&mut self.graph, &mistake.path)
                .await?;
        }
        for spot in self.habits.iter().flat_map(|habits| &habits.weak_spots) {
            self.lookahead.follow(&mut self.graph, &spot.path).await?;
            let end = continuation::after(self.goal.given.start(), &spot.path);
            let worth = PREPARE.point_of_deficit * spot.likely_deficit;
            self.lookahead.lures.worth.insert(hash(&end), worth);
        }
        Ok(())
    }

    /// Sets the last move of the likeliest lines against its nearest rival, by what happens after each.
    async fn weigh_ends(&mut self) -> Result<()> {
        for end in likeliest_ends(&self.tree(&self.syllabus())) {
            let Some(rival) = self.rival_of(end) else {
                continue;
            };
            let pair = [end.after(), end.node.state.after(rival)];
            let lead =
                self.forecast(pair[0].clone()).await? - self.forecast(pair[1].clone()).await?;
            for (state, share) in pair.iter().zip([0.5, -0.5]) {
                let worth = self.lookahead.lures.worth.entry(hash(state.position()));
                *worth.or_default() += share * lead * PREPARE.forecast_mistake;
            }
        }
        Ok(())
    }

    fn rival_of(&self, ours: MoveInTree) -> Option<Move> {
        let key = hash(ours.node.state.position());
        let node = self.graph.get(key).filter(|node| !node.is_written)?;
        let path = Path {
            stake: ours.node.reach,
            moves_left: 1,
            ..Path::start(key)
        };
        let options = self.lookahead.valuation(&self.graph).options(node, &path);
        let mut moves = options.iter().map(|(edge, _)| edge.legal);
        moves.find(|&legal| legal != ours.choice.legal)
    }

    /// Gives how many more mistakes they are expected to make than we are.
    async fn forecast(&mut self, state: GameState) -> Result<f64> {
        let (key, plies) = (hash(state.position()), PREPARE.forecast_plies);
        if !self.outlooks.contains_key(&key) {
            let mut games = Games::new(self.explorer, state, self.opponent.player, plies);
            games.play_round(PREPARE.forecast_games).await?;
            let mistakes = games.mistakes();
            self.outlooks.insert(key, Outlook { plies, mistakes });
        }
        let (mistakes, ours) = (self.outlooks[&key].mistakes, self.goal.side);
        Ok(mistakes.get(ours.other()) - mistakes.get(ours))
    }

    fn planned_confirmations(&self) -> usize {
        PREPARE.confirmations_for_a_move * self.goal.size
    }

    /// Each confirmation may change which moves are chosen, and with them what has to be confirmed.
    async fn settle(&mut self) -> Result<()> {
        loop {
            let left = (self.planned_confirmations()).saturating_sub(self.confirmations);
            self.explorer.expect(left);
            let syllabus = self.syllabus();
            self.lookahead.tell_of(&syllabus, &self.graph, &self.root);
            let frontier = syllabus.frontier;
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
        let tree = self.tree(&syllabus);
        let spots = self.habits.iter().flat_map(|habits| &habits.weak_spots);
        let paths =
            (self.repeated_mistakes.iter().map(|one| &one.path)).chain(spots.map(|one| &one.path));
        let steer = |path: &Vec<Move>| {
            (
                path.clone(),
                Steering::to(path, &tree, &self.graph, self.goal),
            )
        };
        Prepared {
            steering: paths
                .filter(|path| path.len() > self.goal.given.moves().len())
                .map(steer)
                .collect(),
            outlooks: self.outlooks.clone(),
            tree,
            kept: Arc::clone(&self.goal.kept),
            habits: self.habits.clone(),
            opponent: self.opponent.clone(),
            max_loss: self.goal.max_loss,
            learned: syllabus.moves.values().flatten().count(),
            repeated_mistakes: self.repeated_mistakes.clone(),
            complete,
            work: self.explorer.work(),
        }
    }
}

/// Our last moves in the likeliest lines, but for those that end with the game decided.
fn likeliest_ends(tree: &RepertoireTree) -> Vec<MoveInTree<'_>> {
    let mut ends = tree.ends();
    ends.retain(|end| {
        let is_open =
            |verdict: &Verdict| verdict.score.clamped_centipawns().abs() < DECIDED_CENTIPAWNS;
        end.reach() >= PREPARE.forecast_reach
            && end.after().choices() > 0
            && end.choice.verdict.as_ref().is_some_and(is_open)
    });
    ends.truncate(PREPARE.forecast_ends);
    ends
}
