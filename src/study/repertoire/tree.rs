//! A repertoire as the opponent will meet it: each position once, with the chance of getting there.

use std::{
    cmp::Ordering,
    collections::{BTreeMap, HashMap},
};

use shakmaty::{Chess, Move, Position};

use super::opponent::Opponent;
use crate::{
    analysis::Verdict,
    chess::{
        line::Line,
        score::Eval,
        side::Side,
        state::{GameState, hash},
        tree::{tally::Tally, walk::Walk},
    },
    study::graph::Graph,
};

/// In a position that no engine has seen, rarer replies are left out.
const LEAST_GUESS_LISTED: f64 = 0.02;

pub(crate) struct RepertoireTree {
    pub given: Line,
    pub side: Side,
    /// Parents first. The first is the position after the given moves.
    pub nodes: Vec<TreeNode>,
}

/// A position.
pub(crate) struct TreeNode {
    pub state: GameState,
    /// The likeliest way there, the given moves included.
    pub path: Vec<Move>,
    pub reach: f64,
    pub is_ours: bool,
    /// How many of the opponent's games had it.
    pub games: u32,
    /// What we play, or their replies, likeliest first.
    pub choices: Vec<TreeMove>,
    pub best: Option<Verdict>,
}

pub(crate) struct TreeMove {
    pub legal: Move,
    /// Our own moves share 1 evenly.
    pub chance: f64,
    pub verdict: Option<Verdict>,
    /// The opponent's games with it.
    pub games: Tally,
    /// The repertoire has it.
    pub is_written: bool,
    /// The repertoire goes on from it, if only by repeating a position.
    pub is_followed: bool,
    /// An index into the nodes.
    pub next: Option<usize>,
}

/// A move in its position.
#[derive(Clone, Copy)]
pub(crate) struct MoveInTree<'a> {
    pub node: &'a TreeNode,
    pub choice: &'a TreeMove,
}

/// What a tree is drawn from.
struct Ingredients<'a, Written> {
    side: Side,
    opponent: &'a Opponent,
    graph: &'a Graph,
    written: Written,
}

impl<Written: Fn(&Chess) -> Vec<Move>> Ingredients<'_, Written> {
    fn choices(&self, state: &GameState) -> Vec<TreeMove> {
        if state.choices() == 0 {
            return Vec::new();
        }
        let position = state.position();
        let key = hash(position);
        let analysed = self.graph.get(key);
        let written = (self.written)(position);
        let choice = |legal: Move, chance: f64, is_followed: bool| TreeMove {
            legal,
            chance,
            verdict: analysed.and_then(|node| self.graph.verdict(node, legal)),
            games: self.opponent.games_with(position, legal),
            is_written: written.contains(&legal),
            is_followed,
            next: None,
        };
        if self.side == position.turn().into() {
            let share = 1.0 / written.len() as f64;
            return Vec::from_iter(written.iter().map(|&legal| choice(legal, share, true)));
        }
        let is_listed = |&legal: &Move| {
            let is_notable = match analysed {
                Some(node) => node.edge(legal).is_some(),
                None => self.graph.chance(key, legal) >= LEAST_GUESS_LISTED,
            };
            is_notable || written.contains(&legal)
        };
        let reply = |legal: Move| {
            let answers = (self.written)(state.after(legal).position());
            choice(legal, self.graph.chance(key, legal), !answers.is_empty())
        };
        let legal = position.legal_moves().into_iter();
        let mut replies: Vec<TreeMove> = legal.filter(is_listed).map(reply).collect();
        replies.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        replies
    }
}

impl RepertoireTree {
    /// `written` gives the repertoire's moves in a position, whoever is to move.
    pub(in crate::study) fn new(
        given: &Line,
        side: Side,
        opponent: &Opponent,
        graph: &Graph,
        written: impl Fn(&Chess) -> Vec<Move>,
    ) -> Self {
        let ingredients = Ingredients {
            side,
            opponent,
            graph,
            written,
        };
        let mut choices = HashMap::new();
        let walk = Walk::along(given.end(), |state| {
            let entry = choices.entry(hash(state.position()));
            let found: &Vec<TreeMove> = entry.or_insert_with(|| ingredients.choices(state));
            let followed = found.iter().filter(|choice| choice.is_followed);
            followed
                .map(|choice| (choice.legal, choice.chance))
                .collect()
        });

        let mut nodes: Vec<TreeNode> = Vec::new();
        for (index, visit) in walk.visits.iter().enumerate() {
            for arrival in &visit.arrivals {
                let mut of_parent = nodes[arrival.parent].choices.iter_mut();
                if let Some(choice) = of_parent.find(|choice| choice.legal == arrival.played) {
                    choice.next = Some(index);
                }
            }
            let key = hash(visit.state.position());
            let best = (graph.get(key)).and_then(|node| graph.verdict(node, node.best_move()?));
            nodes.push(TreeNode {
                state: visit.state.clone(),
                path: [given.moves(), &walk.path(index)].concat(),
                reach: visit.reach,
                is_ours: side == visit.state.position().turn().into(),
                games: opponent.games.tally(visit.state.position()).games,
                choices: choices.remove(&key).unwrap_or_default(),
                best,
            });
        }
        Self {
            given: given.clone(),
            side,
            nodes,
        }
    }

    pub(crate) fn moves(&self) -> impl Iterator<Item = MoveInTree<'_>> {
        let nodes = self.nodes.iter();
        nodes.flat_map(|node| {
            node.choices
                .iter()
                .map(move |choice| MoveInTree { node, choice })
        })
    }

    pub(crate) fn our_moves(&self) -> impl Iterator<Item = MoveInTree<'_>> {
        self.moves().filter(|turn| turn.node.is_ours)
    }

    pub(crate) fn their_moves(&self) -> impl Iterator<Item = MoveInTree<'_>> {
        self.moves().filter(|turn| !turn.node.is_ours)
    }

    /// The position that the move leads to, unless a likelier path leads there too.
    pub(crate) fn own_sequel(&self, turn: MoveInTree) -> Option<&TreeNode> {
        let next = &self.nodes[turn.choice.next?];
        (next.path == turn.path()).then_some(next)
    }

    /// Our moves after which no reply has an answer, the likeliest first.
    pub(crate) fn ends(&self) -> Vec<MoveInTree<'_>> {
        let is_end = |ours: &MoveInTree| {
            let replies = self.own_sequel(*ours).map(|next| &next.choices);
            replies.is_some_and(|replies| !replies.iter().any(|reply| reply.is_followed))
        };
        let mut ends = Vec::from_iter(self.our_moves().filter(is_end));
        ends.sort_by(|a, b| b.reach().total_cmp(&a.reach()));
        ends
    }

    /// The chance that they make at least one bad move.
    pub(crate) fn mistake_chance(&self) -> f64 {
        let mut faultless = vec![0.0; self.nodes.len()];
        faultless[0] = 1.0;
        let mut total = 0.0;
        for (index, node) in self.nodes.iter().enumerate() {
            for choice in &node.choices {
                let chance = faultless[index] * choice.chance;
                if !node.is_ours && choice.is_error() {
                    total += chance;
                } else if let Some(next) = choice.next {
                    faultless[next] += chance;
                }
            }
        }
        total
    }

    /// For our first move, our second and so on, the chance that there still is one.
    pub(crate) fn coverage(&self) -> Vec<f64> {
        let mut coverage = Vec::new();
        // Paths of different lengths may lead to one position.
        let mut chances = BTreeMap::from([(0, 1.0)]);
        while !chances.is_empty() {
            let mut with_a_move = 0.0;
            for (index, chance) in std::mem::take(&mut chances) {
                let node: &TreeNode = &self.nodes[index];
                for choice in &node.choices {
                    with_a_move += if node.is_ours {
                        chance * choice.chance
                    } else {
                        0.0
                    };
                    if let Some(next) = choice.next {
                        *chances.entry(next).or_default() += chance * choice.chance;
                    }
                }
            }
            coverage.extend((with_a_move > 0.0).then_some(with_a_move));
        }
        coverage
    }

    /// Their confirmed bad moves that we have an answer to, the likeliest first.
    pub(crate) fn traps(&self) -> Vec<MoveInTree<'_>> {
        let is_trap = |turn: &MoveInTree| {
            let verdict = turn.choice.verdict.as_ref();
            let is_confirmed = verdict.is_some_and(|verdict| verdict.why.is_some());
            is_confirmed && turn.choice.is_error() && turn.choice.next.is_some()
        };
        let mut traps = Vec::from_iter(self.their_moves().filter(is_trap));
        traps.sort_by(|a, b| b.reach().total_cmp(&a.reach()));
        traps
    }

    /// The engine's line if it starts with our answer, or else that answer and the engine's line after it.
    pub(crate) fn punishment(&self, trap: MoveInTree) -> Vec<Move> {
        let line = trap
            .choice
            .verdict
            .as_ref()
            .map_or(&[][..], |verdict| &verdict.line);
        let answer = trap
            .choice
            .next
            .and_then(|next| self.nodes[next].choices.first());
        match answer.filter(|answer| line.first() != Some(&answer.legal)) {
            Some(answer) => {
                let rest = answer.verdict.iter().flat_map(|verdict| &verdict.line);
                [&answer.legal].into_iter().chain(rest).copied().collect()
            }
            None => line.to_vec(),
        }
    }

    /// Our confirmed mistakes, the costliest first.
    pub(crate) fn unsound(&self) -> Vec<MoveInTree<'_>> {
        let mut unsound = Vec::from_iter(self.our_moves().filter(|one| one.is_unsound()));
        unsound.sort_by(|a, b| a.costlier_first(*b));
        unsound
    }
}

impl TreeMove {
    fn is_error(&self) -> bool {
        self.verdict.as_ref().is_some_and(Verdict::is_error)
    }
}

impl MoveInTree<'_> {
    /// It ends with the move.
    pub(crate) fn path(self) -> Vec<Move> {
        [&self.node.path[..], &[self.choice.legal]].concat()
    }

    /// The chance that the move is played.
    pub(crate) fn reach(self) -> f64 {
        self.node.reach * self.choice.chance
    }

    pub(crate) fn is_unsound(self) -> bool {
        self.node.is_ours && (self.choice.verdict.as_ref()).is_some_and(Verdict::is_mistake)
    }

    /// A move that allows mate comes first, however rare it is. The rest go by the winning chance
    /// that they lose, and then by reach.
    pub(crate) fn costlier_first(self, other: Self) -> Ordering {
        let cost = |one: Self| {
            let verdict = one.choice.verdict.as_ref();
            let allows_mate = |verdict: &Verdict| {
                verdict.score.is_mate() && verdict.score.clamped_centipawns() < 0
            };
            (
                verdict.is_some_and(allows_mate),
                verdict.map_or(0.0, Verdict::win_loss),
                one.reach(),
            )
        };
        cost(other)
            .partial_cmp(&cost(self))
            .unwrap_or(Ordering::Equal)
    }

    /// From White's view, if an engine has seen the move.
    pub(crate) fn eval(self) -> Option<Eval> {
        let verdict = self.choice.verdict.as_ref()?;
        Some(verdict.score.for_white(self.node.state.position().turn()))
    }

    pub(crate) fn after(self) -> GameState {
        self.node.state.after(self.choice.legal)
    }
}
