//! Whether a plan leads to a position in which the opponent is weak, and if not, why not.

use shakmaty::Move;

use super::goal::Goal;
use crate::{
    chess::state::hash,
    study::{
        graph::{Graph, is_safe},
        repertoire::RepertoireTree,
    },
};

/// `ply` counts the moves of the path that come before the one in question.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Steering {
    /// So many games get there.
    Reached(f64),
    /// With this move, ours would have given up so many pawns.
    Unsound { ply: usize, pawns: f64 },
    /// The kept repertoire has another move.
    Kept { ply: usize, instead: Move },
    /// The plan has another move, which promises more.
    Outdone { ply: usize, instead: Move },
    /// The plan ends on the way, where so many games are left.
    Unanswered { ply: usize, reach: f64 },
}

impl Steering {
    /// The path starts with the given moves, and has more.
    pub(super) fn to(path: &[Move], tree: &RepertoireTree, graph: &Graph, goal: &Goal) -> Self {
        let first = goal.given.moves().len();
        let mut state = goal.given.end();
        let mut steering = Self::Unanswered {
            ply: first,
            reach: 1.0,
        };
        let mut pawns = 0.0;
        for (ply, &played) in path.iter().enumerate().skip(first) {
            let key = hash(state.position());
            let node = graph.get(key).filter(|node| goal.is_our_turn(node));
            let loss = node.and_then(|node| Some(graph.loss(node, node.edge(played)?)));
            pawns += loss.unwrap_or(0.0);
            // The plan may get to a position of the path by another order of moves.
            let in_plan = tree
                .nodes
                .iter()
                .find(|one| hash(one.state.position()) == key);
            let choices = in_plan.map_or(&[][..], |node| &node.choices);
            let same = choices.iter().find(|choice| choice.legal == played);
            steering = match (in_plan, same, choices.first(), steering) {
                (Some(node), Some(same), ..) => Self::Reached(node.reach * same.chance),
                (Some(node), None, Some(other), _) if node.is_ours => {
                    let instead = other.legal;
                    match goal.kept.moves(state.position())[..] {
                        [] => Self::Outdone { ply, instead },
                        _ => Self::Kept { ply, instead },
                    }
                }
                (Some(node), ..) => Self::Unanswered {
                    ply,
                    reach: node.reach,
                },
                (None, .., Self::Reached(reach)) => Self::Unanswered { ply, reach },
                (None, .., earlier) => earlier,
            };
            let is_open = matches!(steering, Self::Outdone { .. } | Self::Unanswered { .. });
            if is_open && loss.is_some() && !is_safe(pawns, goal.max_loss) {
                steering = Self::Unsound { ply, pawns };
            }
            state = state.after(played);
        }
        steering
    }
}
