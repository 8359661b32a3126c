//! The faults of a repertoire, read from its trees.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use shakmaty::{Chess, Move, zobrist::Zobrist64};

use super::parameters::AUDIT;
use crate::{
    chess::{
        repertoire::Repertoire,
        state::{GameState, hash},
    },
    engine::evaluator::Work,
    error::Result,
    human::Player,
    metric::classify::Class,
    study::{
        graph::Graph,
        repertoire::{MoveInTree, Opponent, RepertoireTree, TreeNode},
    },
};

/// Each finding names the part that it is in, by its index.
pub(crate) struct Audit {
    /// There is at least one.
    pub parts: Vec<AuditPart>,
    pub repertoire: Arc<Repertoire>,
    pub opponent: Opponent,
    pub me: Player,
    pub only_moves: Vec<OnlyMove>,
    pub gaps: Vec<Gap>,
    pub conflicts: Vec<Conflict>,
    /// It was not stopped.
    pub complete: bool,
    pub work: Work,
}

/// The lines from one start. A chapter from a position that no other leads to has a part of its own.
pub(crate) struct AuditPart {
    /// The chapter's, if it starts from a position.
    pub title: Option<String>,
    pub tree: RepertoireTree,
}

pub(crate) struct OnlyMove {
    pub part: usize,
    pub path: Vec<Move>,
    pub reach: f64,
    /// The chance of a bad move for someone who does not know it.
    pub risk: f64,
}

/// A position in which the repertoire has no move for us.
pub(crate) struct Gap {
    pub part: usize,
    pub path: Vec<Move>,
    pub state: GameState,
    pub reach: f64,
    /// It is another first move than the one that the whole repertoire is about.
    pub is_outside_scope: bool,
    /// The line to play, once it has been searched for.
    pub answer: Vec<Move>,
}

/// A position in which our move depends on how it arose.
pub(crate) struct Conflict {
    pub part: usize,
    pub path: Vec<Move>,
    pub reach: f64,
    /// Each ends with our move.
    pub paths: Vec<Vec<Move>>,
}

impl Audit {
    /// Our confirmed mistakes with their parts, the costliest first.
    pub(crate) fn unsound(&self) -> Vec<(usize, MoveInTree<'_>)> {
        let mut unsound = Vec::from_iter(moves(&self.parts).filter(|(_, one)| one.is_unsound()));
        unsound.sort_by(|(_, a), (_, b)| a.costlier_first(*b));
        unsound
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = &TreeNode> {
        nodes(&self.parts).map(|(_, node)| node)
    }
}

impl AuditPart {
    /// The chance that a game follows some line to its end.
    pub(crate) fn covered(&self) -> f64 {
        let ends = self.tree.nodes.iter().filter(|node| is_an_end(node));
        let ends_by_repeating = |one: &MoveInTree| {
            one.choice.is_followed && one.choice.next.is_none() && !is_an_end(one.node)
        };
        let repetitions = self.tree.moves().filter(ends_by_repeating);
        ends.map(|node| node.reach * (1.0 - chance_of_going_on(node)))
            .chain(repetitions.map(MoveInTree::reach))
            .sum()
    }
}

/// Each position once, in the first part that has it.
pub(super) fn nodes(parts: &[AuditPart]) -> impl Iterator<Item = (usize, &TreeNode)> {
    let mut seen = HashSet::new();
    let all = (parts.iter().enumerate())
        .flat_map(|(index, part)| part.tree.nodes.iter().map(move |node| (index, node)));
    all.filter(move |(_, node)| seen.insert(hash(node.state.position())))
}

fn moves(parts: &[AuditPart]) -> impl Iterator<Item = (usize, MoveInTree<'_>)> {
    nodes(parts).flat_map(|(part, node)| {
        (node.choices.iter()).map(move |choice| (part, MoveInTree { node, choice }))
    })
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

/// By reach, which is summed over the replies that lead to one position. Those outside the
/// repertoire's scope come last.
pub(super) fn gaps(
    parts: &[AuditPart],
    repertoire: &Repertoire,
    answers: &HashMap<Zobrist64, Vec<Move>>,
) -> Vec<Gap> {
    let is_gap = |(_, reply): &(usize, MoveInTree)| {
        let MoveInTree { node, choice } = reply;
        let is_likely = choice.chance >= AUDIT.likely_reply || reply.reach() >= AUDIT.notable_reach;
        let wants_an_answer = choice.is_written || (is_likely && !is_an_end(node));
        !node.is_ours && wants_an_answer && !choice.is_followed && reply.after().choices() > 0
    };
    let mut replies = Vec::from_iter(moves(parts).filter(is_gap));
    replies.sort_by(|(_, a), (_, b)| b.reach().total_cmp(&a.reach()));

    let scope = repertoire.scope();
    let is_outside_scope = |part: usize, path: &[Move]| {
        let scope = scope
            .as_ref()
            .filter(|_| *parts[part].tree.given.start() == Chess::new());
        scope.is_some_and(|scope| scope.moves().len() == path.len() && scope.moves() != path)
    };
    let mut gaps: Vec<Gap> = Vec::new();
    let mut places = HashMap::new();
    for (part, reply) in replies {
        let state = reply.after();
        let key = hash(state.position());
        let place = *places.entry((part, key)).or_insert(gaps.len());
        if place == gaps.len() {
            gaps.push(Gap {
                part,
                path: reply.path(),
                state,
                reach: 0.0,
                is_outside_scope: is_outside_scope(part, &reply.path()),
                answer: answers.get(&key).cloned().unwrap_or_default(),
            });
        }
        gaps[place].reach += reply.reach();
    }
    gaps.sort_by(|a, b| b.reach.total_cmp(&a.reach));
    gaps.sort_by_key(|gap| gap.is_outside_scope);
    gaps
}

/// Our sound moves beside which no likely move is sound, by reach times risk.
pub(super) fn only_moves(parts: &[AuditPart], graph: &Graph) -> Vec<OnlyMove> {
    let only_move = |(part, ours): (usize, MoveInTree)| {
        let analysis = &graph.get(hash(ours.node.state.position()))?.analysis;
        let mut sound = analysis.moves_of(Class::Ok);
        let is_alone = sound.all(|verdict| verdict.legal == ours.choice.legal);
        (is_alone && analysis.difficulty() >= AUDIT.least_risk).then(|| OnlyMove {
            part,
            path: ours.path(),
            reach: ours.reach(),
            risk: analysis.difficulty(),
        })
    };
    let ours = moves(parts).filter(|(_, one)| one.node.is_ours);
    let mut found = Vec::from_iter(ours.filter_map(only_move));
    found.sort_by(|a, b| (b.reach * b.risk).total_cmp(&(a.reach * a.risk)));
    found
}

pub(super) fn conflicts(parts: &[AuditPart], repertoire: &Repertoire) -> Result<Vec<Conflict>> {
    let mut conflicts = Vec::new();
    for (part, node) in nodes(parts).filter(|(_, node)| node.is_ours) {
        let mut paths = Vec::new();
        let written = repertoire.written(node.state.position()).iter();
        for ours in written.filter(|one| !one.is_warning) {
            let line = repertoire.first_line(ours)?;
            // A chapter that starts from a position is taken to get there by the likeliest path.
            paths.push(if line.start() == parts[part].tree.given.start() {
                line.moves().to_vec()
            } else {
                [&node.path[..], &[ours.played]].concat()
            });
        }
        let way = |path: &[Move]| path[..path.len() - 1].to_vec();
        if paths.iter().any(|path| way(path) != way(&paths[0])) {
            conflicts.push(Conflict {
                part,
                path: node.path.clone(),
                reach: node.reach,
                paths,
            });
        }
    }
    conflicts.sort_by(|a, b| b.reach.total_cmp(&a.reach));
    Ok(conflicts)
}
