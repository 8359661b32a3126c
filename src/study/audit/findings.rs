//! The faults of a repertoire, read from its tree.

use std::collections::HashMap;

use shakmaty::{Move, zobrist::Zobrist64};

use super::parameters::AUDIT;
use crate::{
    chess::{
        state::{GameState, hash},
        tree::Tree,
    },
    engine::evaluator::Work,
    error::Result,
    metric::classify::Class,
    study::{
        graph::Graph,
        repertoire::{MoveInTree, Opponent, RepertoireTree, TreeNode},
    },
};

pub(crate) struct Audit {
    pub tree: RepertoireTree,
    pub opponent: Opponent,
    pub my_rating: u16,
    pub only_moves: Vec<OnlyMove>,
    pub gaps: Vec<Gap>,
    pub conflicts: Vec<Conflict>,
    /// It was not stopped.
    pub complete: bool,
    pub work: Work,
}

pub(crate) struct OnlyMove {
    pub path: Vec<Move>,
    pub reach: f64,
    /// The chance of a bad move for someone who does not know it.
    pub risk: f64,
}

/// A position in which the repertoire has no move for us.
pub(crate) struct Gap {
    pub path: Vec<Move>,
    pub state: GameState,
    pub reach: f64,
    /// The line to play, once it has been searched for.
    pub answer: Vec<Move>,
}

/// A position in which our move depends on how it arose.
pub(crate) struct Conflict {
    pub path: Vec<Move>,
    pub reach: f64,
    /// Each ends with our move.
    pub paths: Vec<Vec<Move>>,
}

impl Audit {
    /// The chance that a game follows some line to its end.
    pub(crate) fn covered(&self) -> f64 {
        let ends = self.tree.nodes.iter().filter(|node| is_an_end(node));
        let repeats = |turn: &MoveInTree| turn.choice.is_followed && turn.choice.next.is_none();
        let repetitions = self.tree.moves().filter(repeats);
        let after_an_end = |turn: &MoveInTree| is_an_end(turn.node);
        ends.map(|node| node.reach * (1.0 - chance_of_going_on(node)))
            .chain(
                repetitions
                    .filter(|turn| !after_an_end(turn))
                    .map(MoveInTree::reach),
            )
            .sum()
    }
}

/// Whether a line ends here on our move, or the game does.
fn is_an_end(node: &TreeNode) -> bool {
    let has_replies = node.choices.iter().any(|choice| choice.is_written);
    node.state.choices() == 0 || !(node.is_ours || has_replies)
}

/// By transposing into another line.
fn chance_of_going_on(node: &TreeNode) -> f64 {
    let followed = node.choices.iter().filter(|choice| choice.next.is_some());
    followed.map(|choice| choice.chance).sum()
}

/// By reach, which is summed over the replies that lead to one position.
pub(super) fn gaps(tree: &RepertoireTree, answers: &HashMap<Zobrist64, Vec<Move>>) -> Vec<Gap> {
    let is_gap = |turn: &MoveInTree| {
        let is_likely =
            turn.choice.chance >= AUDIT.likely_reply || turn.reach() >= AUDIT.notable_reach;
        let wants_an_answer = turn.choice.is_written || (is_likely && !is_an_end(turn.node));
        wants_an_answer && !turn.choice.is_followed && turn.after().choices() > 0
    };
    let mut turns: Vec<MoveInTree> = tree.their_moves().filter(is_gap).collect();
    turns.sort_by(|a, b| b.reach().total_cmp(&a.reach()));

    let mut gaps: Vec<Gap> = Vec::new();
    let mut places = HashMap::new();
    for turn in turns {
        let state = turn.after();
        let key = hash(state.position());
        let place = *places.entry(key).or_insert(gaps.len());
        if place == gaps.len() {
            gaps.push(Gap {
                path: turn.path(),
                state,
                reach: 0.0,
                answer: answers.get(&key).cloned().unwrap_or_default(),
            });
        }
        gaps[place].reach += turn.reach();
    }
    gaps.sort_by(|a, b| b.reach.total_cmp(&a.reach));
    gaps
}

/// Our sound moves beside which no likely move is sound, by reach times risk.
pub(super) fn only_moves(tree: &RepertoireTree, graph: &Graph) -> Vec<OnlyMove> {
    let only_move = |turn: MoveInTree| {
        let analysis = &graph.get(hash(turn.node.state.position()))?.analysis;
        let mut sound = analysis.moves_of(Class::Ok);
        let is_alone = sound.all(|verdict| verdict.legal == turn.choice.legal);
        (is_alone && analysis.difficulty() >= AUDIT.least_risk).then(|| OnlyMove {
            path: turn.path(),
            reach: turn.reach(),
            risk: analysis.difficulty(),
        })
    };
    let mut moves: Vec<OnlyMove> = tree.our_moves().filter_map(only_move).collect();
    moves.sort_by(|a, b| (b.reach * b.risk).total_cmp(&(a.reach * a.risk)));
    moves
}

pub(super) fn conflicts(tree: &RepertoireTree, repertoire: &Tree) -> Result<Vec<Conflict>> {
    let mut conflicts = Vec::new();
    for node in tree.nodes.iter().filter(|node| node.is_ours) {
        let mut paths = Vec::new();
        for branch in repertoire.branches(node.state.position()) {
            let line = repertoire.first_line(branch)?;
            // A chapter that starts from a position is taken to get there by the likeliest path.
            paths.push(if line.start() == tree.given.start() {
                line.moves().to_vec()
            } else {
                [&node.path[..], &[branch.played]].concat()
            });
        }
        let way = |path: &[Move]| path[..path.len() - 1].to_vec();
        if paths.iter().any(|path| way(path) != way(&paths[0])) {
            conflicts.push(Conflict {
                path: node.path.clone(),
                reach: node.reach,
                paths,
            });
        }
    }
    conflicts.sort_by(|a, b| b.reach.total_cmp(&a.reach));
    Ok(conflicts)
}
