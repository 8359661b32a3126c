//! What it is worth to learn a move, counting all that could be learned after it.
//!
//! Values are in pawns times reach. Each move to learn has a price, so that a line goes on only
//! as long as it pays, and positions that nobody has looked at count as ordinary ones.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
};

use shakmaty::zobrist::Zobrist64;

use super::{
    goal::{Goal, expected_gain, must_be_answered},
    parameters::PREPARE,
};
use crate::study::graph::{Edge, Graph, Node, is_safe};

/// How a position was arrived at.
#[derive(Clone, Copy)]
pub(in crate::study) struct Path<'a> {
    pub key: Zobrist64,
    /// How much the position matters: its reach, or less once they have made a bad move.
    pub stake: f64,
    pub reach: f64,
    /// What our moves have given up.
    pub spent: f64,
    /// They have made a bad move.
    pub is_ahead: bool,
    /// How many more moves of ours a line may have.
    pub moves_left: usize,
    pub before: Option<&'a Path<'a>>,
}

/// What a move to learn costs and brings. Each round of the search corrects them for the next.
#[derive(Debug, Clone, Copy)]
pub(in crate::study) struct Prices {
    /// Of one move to learn.
    pub move_price: f64,
    /// What they lose in an ordinary position.
    pub gain: f64,
}

/// What is known of positions from the opponent's games and from forecasts.
#[derive(Default)]
pub(in crate::study) struct Lures {
    /// In pawns, for getting there.
    pub worth: HashMap<Zobrist64, f64>,
    /// The positions on the way to their weak spots and repeated mistakes.
    pub on_the_way: HashSet<Zobrist64>,
}

pub(in crate::study) struct Valuation<'a> {
    pub graph: &'a Graph,
    pub goal: &'a Goal,
    pub prices: Prices,
    pub lures: &'a Lures,
    /// The time for confirming rivals is over, so a confirmed move is preferred to any other.
    pub is_closing: bool,
    /// The values of their turns, which choosing asks for again and again.
    pub(super) known: RefCell<HashMap<PathId, f64>>,
}

/// Two ways to a position have the same only if they are equally likely and cost the same.
pub(super) type PathId = (Zobrist64, u64, u64, usize);

impl Prices {
    pub(super) fn first(goal: &Goal) -> Self {
        let gain = 0.25;
        Self {
            move_price: 2.0 * (PREPARE.knowing + gain) / goal.size as f64,
            gain,
        }
    }

    /// Of one ordinary move at this stake.
    pub(super) fn worth(self, stake: f64) -> f64 {
        stake * (PREPARE.knowing + self.gain)
    }

    fn of_unseen_turn(self, stake: f64, moves_left: usize) -> f64 {
        match self.worth(stake) - self.move_price {
            net @ ..=0.0 => net,
            net => net + self.of_unseen_replies(stake, moves_left - 1),
        }
    }

    fn of_unseen_replies(self, stake: f64, moves_left: usize) -> f64 {
        if moves_left == 0 {
            return 0.0;
        }
        let answers = PREPARE
            .ordinary_replies
            .map(|chance| self.of_unseen_turn(stake * chance, moves_left));
        answers.iter().map(|value| value.max(0.0)).sum()
    }
}

impl<'a> Path<'a> {
    pub(in crate::study) fn start(key: Zobrist64) -> Self {
        Self {
            key,
            stake: 1.0,
            reach: 1.0,
            spent: 0.0,
            is_ahead: false,
            moves_left: usize::MAX,
            before: None,
        }
    }

    pub(super) fn id(&self) -> PathId {
        (
            self.key,
            self.stake.to_bits(),
            self.spent.to_bits(),
            self.moves_left,
        )
    }

    pub(super) fn has_passed(&self, key: Zobrist64) -> bool {
        self.key == key || self.before.is_some_and(|before| before.has_passed(key))
    }

    pub(super) fn replies_to_answer<'n>(&self, node: &'n Node) -> impl Iterator<Item = &'n Edge> {
        let is_open = |edge: &&Edge| self.moves_left > 0 && !self.has_passed(edge.to);
        node.edges.iter().filter(is_open)
    }

    pub(super) fn after_reply(&'a self, edge: &Edge) -> Self {
        let still_matters = if edge.is_bad() {
            PREPARE.stake_when_ahead
        } else {
            1.0
        };
        Self {
            key: edge.to,
            stake: self.stake * edge.chance * still_matters,
            reach: self.reach * edge.chance,
            spent: self.spent,
            is_ahead: self.is_ahead || edge.is_bad(),
            moves_left: self.moves_left,
            before: Some(self),
        }
    }

    /// What it adds to have an answer to this reply.
    pub(super) fn punishment(&self, edge: &Edge) -> f64 {
        f64::from(edge.is_bad()) * PREPARE.punishing * self.stake * edge.chance
    }
}

impl<'a> Valuation<'a> {
    /// On our turn: the moves of the kept repertoire. Or else the best, and of those that look sound
    /// the likeliest and those that lead where the opponent is weak.
    pub(super) fn candidates<'n>(&self, node: &'n Node) -> Vec<&'n Edge> {
        let best = node.best_move();
        let mut sound = 0;
        let is_candidate = |edge: &&Edge| {
            if node.is_written {
                return edge.is_written;
            }
            let is_sound = edge.pawns <= self.goal.max_loss + PREPARE.quick_error;
            sound += usize::from(is_sound);
            let is_wanted = sound <= PREPARE.candidates || self.lures.on_the_way.contains(&edge.to);
            Some(edge.legal) == best || (is_sound && is_wanted)
        };
        node.edges.iter().filter(is_candidate).collect()
    }

    /// What it is worth to get to a position, apart from what its analysis shows.
    fn lure(&self, path: &Path) -> f64 {
        path.stake * self.lures.worth.get(&path.key).unwrap_or(&0.0)
    }

    pub(super) fn after_our_move<'t>(&self, path: &'t Path, node: &Node, edge: &Edge) -> Path<'t> {
        let share = if node.is_written {
            1.0 / self.candidates(node).len() as f64
        } else {
            1.0
        };
        Path {
            key: edge.to,
            stake: path.stake * share,
            reach: path.reach * share,
            spent: path.spent + self.graph.loss(node, edge),
            is_ahead: path.is_ahead,
            moves_left: path.moves_left - 1,
            before: Some(path),
        }
    }

    /// Whether a move that loses so much may be added to what has been spent.
    pub(super) fn affords(&self, spent: f64, loss: f64) -> bool {
        loss == 0.0 || is_safe(spent + loss, self.goal.max_loss)
    }

    /// The moves that we could play, each with its value, the best first.
    pub(in crate::study) fn options(&self, node: &'a Node, path: &Path) -> Vec<(&'a Edge, f64)> {
        let is_open = |edge: &&Edge| {
            // A mistake is punished with the best move, not with another trap.
            let is_sound = if path.is_ahead {
                node.best_move() == Some(edge.legal)
            } else {
                self.affords(path.spent, self.graph.loss(node, edge))
            };
            !path.has_passed(edge.to) && (node.is_written || is_sound)
        };
        let mut edges = self.candidates(node);
        edges.retain(is_open);
        let is_confirmed = |edge: &&Edge| self.graph.get(edge.to).is_some_and(Node::is_confirmed);
        if self.is_closing && !node.is_written && edges.iter().any(is_confirmed) {
            edges.retain(is_confirmed);
        }
        let move_price = if node.is_written {
            0.0
        } else {
            self.prices.move_price
        };
        let value = |edge: &'a Edge| {
            let next = self.after_our_move(path, node, edge);
            let given_up = PREPARE.our_loss_share * (next.spent - path.spent);
            let own = next.stake * (PREPARE.knowing - given_up) - move_price;
            (edge, own + self.lure(&next) + self.of_their_turn(&next))
        };
        let mut options: Vec<_> = edges.into_iter().map(value).collect();
        options.sort_by(|a, b| b.1.total_cmp(&a.1));
        options
    }

    /// What it is worth to have a move here. It is negative where that does not pay.
    pub(super) fn of_our_turn(&self, path: &Path) -> f64 {
        let node = self.graph.get(path.key);
        let Some(node) = node.filter(|_| !self.is_negligible(path.stake)) else {
            return self.prices.of_unseen_turn(path.stake, path.moves_left);
        };
        let values = self.options(node, path).into_iter().map(|(_, value)| value);
        if node.is_written {
            values.sum()
        } else {
            values.reduce(f64::max).unwrap_or(0.0)
        }
    }

    /// Nothing that could be found at this stake would pay for a move.
    pub(super) fn is_negligible(&self, stake: f64) -> bool {
        4.0 * self.prices.worth(stake) < self.prices.move_price
    }

    fn of_their_turn(&self, path: &Path) -> f64 {
        if let Some(&value) = self.known.borrow().get(&path.id()) {
            return value;
        }
        let value = self.of_their_replies(path);
        self.known.borrow_mut().insert(path.id(), value);
        value
    }

    fn of_their_replies(&self, path: &Path) -> f64 {
        let Some(node) = self.graph.get(path.key) else {
            let later = self.prices.of_unseen_replies(path.stake, path.moves_left);
            return path.stake * self.prices.gain + later;
        };
        let answer = |edge: &Edge| {
            let next = path.after_reply(edge);
            let value = self.of_our_turn(&next) + path.punishment(edge);
            if must_be_answered(node, edge) {
                self.lure(&next) + value
            } else {
                self.lure(&next) + value.max(0.0)
            }
        };
        let replies = path.replies_to_answer(node);
        let trust = if node.is_quick() {
            PREPARE.trust_in_a_quick_look
        } else {
            1.0
        };
        path.stake * trust * expected_gain(node) + replies.map(answer).sum::<f64>()
    }
}
