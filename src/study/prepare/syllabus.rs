//! Chooses the moves to learn from what is known.

use std::{collections::HashMap, sync::Arc};

use shakmaty::{Move, zobrist::Zobrist64};

use super::{
    goal::{Goal, expected_gain, must_be_answered},
    parameters::PREPARE,
    valuation::{Path, PathId, Prices, Valuation},
};
use crate::{
    chess::state::GameState,
    study::graph::{Edge, Graph, Node},
};

/// Our moves, and what remains to be done before they can be trusted.
#[derive(Clone, Default)]
pub(super) struct Syllabus {
    /// `None` holds the place of a move in a position that is unseen or has none to offer.
    pub moves: HashMap<Zobrist64, Option<Move>>,
    /// The moves that count against the size.
    learned: usize,
    pub frontier: Frontier,
}

/// Where the chosen moves end, and what on the way is still unchecked.
#[derive(Clone, Default)]
pub(super) struct Frontier {
    /// Our turns that have no move yet, in the order in which they were found.
    open_turns: Vec<OpenTurn>,
    pub unseen: Vec<GameState>,
    /// Only the first on each path, since what it shows may change the rest.
    pub unconfirmed: Vec<Zobrist64>,
    /// Over their positions: the stakes, and the gains weighed by them.
    stakes: f64,
    gains: f64,
}

/// A position in which we have no move yet.
#[derive(Clone)]
struct OpenTurn {
    key: Zobrist64,
    stake: f64,
    value: f64,
    need: Need,
    /// By value.
    options: Arc<[Move]>,
}

/// What one of our turns has to offer, whichever other moves are chosen.
#[derive(Clone)]
struct Offer {
    value: f64,
    options: Arc<[Move]>,
}

/// Each walk passes the turns that the last one did. `None` is a turn that needs no move.
type Offers = HashMap<PathId, Option<Offer>>;

/// How soon a reply must get its answer, whatever that is worth. The later, the sooner.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Rare,
    Usual,
    /// It is their best reply or a likely one, and comes before any rare one.
    Natural,
    Main,
    /// Without an answer, the line would stop in the middle of an exchange.
    Owed,
}

impl Need {
    /// `path` ends with the reply.
    fn of(path: &Path, before: &Path, node: &Node, reply: &Edge) -> Self {
        let is_best = node.best_move() == Some(reply.legal);
        let is_main = path.reach >= PREPARE.main_reach
            || (is_best && before.reach >= PREPARE.main_position_reach);
        let is_natural = (is_best || reply.chance >= PREPARE.likely_reply)
            && before.reach >= PREPARE.common_position_reach;
        match before.is_ahead {
            false if is_main => Self::Main,
            false if is_natural => Self::Natural,
            _ if path.reach < PREPARE.rare_reach => Self::Rare,
            _ => Self::Usual,
        }
    }
}

/// Walks along the selected moves, by every path.
struct Walker<'a> {
    valuation: &'a Valuation<'a>,
    moves: &'a HashMap<Zobrist64, Option<Move>>,
    offers: &'a mut Offers,
    frontier: Frontier,
    /// Each open turn's place in the frontier.
    places: HashMap<Zobrist64, usize>,
    is_sound: bool,
}

impl Syllabus {
    /// Adds the most valuable move until there are enough. The root has been looked at.
    pub(super) fn new(valuation: &Valuation, root: &Path) -> Self {
        let mut syllabus = Self::default();
        let offers = &mut Offers::new();
        syllabus.walk(valuation, root, offers);
        while syllabus.learned < valuation.goal.size
            && let Some(turn) = syllabus.frontier.most_valuable().cloned()
        {
            let is_first = syllabus.learned == 0;
            let whole = syllabus.extended(valuation, root, &turn, offers);
            syllabus = whole.unwrap_or_else(|| {
                // Half an exchange is better than no move at all.
                let played = turn.options.first().copied().filter(|_| is_first);
                syllabus.moves.insert(turn.key, played);
                syllabus.learned += usize::from(played.is_some());
                syllabus.walk(valuation, root, offers);
                syllabus.clone()
            });
        }
        syllabus
    }

    /// With a move for this turn, and answers to the captures that it invites, if they all fit.
    fn extended(
        &self,
        valuation: &Valuation,
        root: &Path,
        turn: &OpenTurn,
        offers: &mut Offers,
    ) -> Option<Self> {
        if self.learned >= valuation.goal.size {
            return None;
        }
        let is_unseen = valuation.graph.get(turn.key).is_none();
        let options = turn.options.iter().copied().map(Some);
        options.chain(is_unseen.then_some(None)).find_map(|played| {
            let mut next = Self {
                moves: self.moves.clone(),
                learned: self.learned + 1,
                frontier: Frontier::default(),
            };
            next.moves.insert(turn.key, played);
            if !next.walk(valuation, root, offers) {
                return None;
            }
            let owed = next
                .frontier
                .open_turns
                .iter()
                .find(|turn| turn.need == Need::Owed);
            match owed.cloned() {
                Some(owed) => next.extended(valuation, root, &owed, offers),
                None => Some(next),
            }
        })
    }

    /// Finds the frontier anew, and says whether every path is within the allowed loss.
    fn walk(&mut self, valuation: &Valuation, root: &Path, offers: &mut Offers) -> bool {
        let mut walker = Walker {
            valuation,
            moves: &self.moves,
            offers,
            frontier: Frontier::default(),
            places: HashMap::new(),
            is_sound: true,
        };
        match valuation.graph.get(root.key) {
            Some(node) if !valuation.goal.is_our_turn(node) => walker.their_turn(node, root, true),
            _ => walker.our_turn(root, None, true),
        }
        self.frontier = walker.frontier;
        walker.is_sound
    }

    /// Our moves and their likeliest replies, for as long as we have a move.
    pub(super) fn main_line(&self, graph: &Graph, goal: &Goal, mut key: Zobrist64) -> Vec<Move> {
        let mut line = Vec::new();
        while let Some(node) = graph.get(key).filter(|_| line.len() <= 2 * goal.size) {
            let is_played = |edge: &&Edge| {
                !goal.is_our_turn(node)
                    || edge.is_written
                    || self.moves.get(&key) == Some(&Some(edge.legal))
            };
            let Some(edge) = node.edges.iter().find(is_played) else {
                break;
            };
            line.push(edge.legal);
            key = edge.to;
        }
        line
    }

    /// Moves the prices halfway to those at which just these moves would be worth learning.
    pub(super) fn next_prices(&self, prices: Prices) -> Prices {
        const LEAST_PRICE: f64 = 1e-4;
        let frontier = &self.frontier;
        let gain = if frontier.stakes > 0.0 {
            frontier.gains / frontier.stakes
        } else {
            prices.gain
        };
        let stakes = frontier.open_turns.iter().map(|turn| turn.stake);
        let move_price = prices.worth(stakes.fold(0.0, f64::max)).max(LEAST_PRICE);
        Prices {
            move_price: (move_price * prices.move_price).sqrt(),
            gain: gain.midpoint(prices.gain),
        }
    }
}

impl Frontier {
    fn most_valuable(&self) -> Option<&OpenTurn> {
        let least = match self.open_turns.iter().map(|turn| turn.need).max()? {
            Need::Rare | Need::Usual => Need::Rare,
            Need::Natural => Need::Usual,
            pressing => pressing,
        };
        let due = self.open_turns.iter().filter(|turn| turn.need >= least);
        due.rev().max_by(|a, b| a.value.total_cmp(&b.value))
    }
}

impl Walker<'_> {
    /// `reply` leads here. `is_firm` says that every position before is confirmed.
    fn our_turn(&mut self, path: &Path, reply: Option<(&Node, &Edge)>, is_firm: bool) {
        let valuation = self.valuation;
        let selected = self.moves.get(&path.key);
        if selected.is_none()
            && let Some(offer) = self.offers.get(&path.id())
        {
            return self.note_open_turn(path, reply, offer.clone());
        }
        let Some(node) = valuation.graph.get(path.key) else {
            let Some((before, edge)) = reply else { return };
            let state = before.state().after(edge.legal);
            let is_kept = !valuation.goal.kept.moves(state.position()).is_empty();
            if selected.is_some() || (is_kept && path.reach >= PREPARE.kept_reach_to_look) {
                self.frontier.unseen.push(state);
            } else {
                self.find_offer(
                    path,
                    reply,
                    (!is_kept && state.choices() > 0).then(Vec::new),
                );
            }
            return;
        };
        if selected.is_none() && !node.is_written {
            let options = valuation.options(node, path).into_iter();
            let options: Vec<Move> = options.map(|(edge, _)| edge.legal).collect();
            return self.find_offer(path, reply, Some(options).filter(|all| !all.is_empty()));
        }
        let is_played = |edge: &&Edge| node.is_written || selected == Some(&Some(edge.legal));
        for edge in valuation.candidates(node).into_iter().filter(is_played) {
            let is_firm = self.note_unconfirmed(node, path, is_firm);
            let next = valuation.after_our_move(path, node, edge);
            let is_sound = valuation.affords(path.spent, next.spent - path.spent);
            self.is_sound &= node.is_written || is_sound;
            match valuation.graph.get(edge.to) {
                _ if path.has_passed(edge.to) => {}
                Some(theirs) => self.their_turn(theirs, &next, is_firm),
                None => self.frontier.unseen.push(node.state().after(edge.legal)),
            }
        }
    }

    fn their_turn(&mut self, node: &Node, path: &Path, is_firm: bool) {
        let is_firm = self.note_unconfirmed(node, path, is_firm);
        self.frontier.stakes += path.stake;
        self.frontier.gains += path.stake * expected_gain(node);
        for edge in path.replies_to_answer(node) {
            self.our_turn(&path.after_reply(edge), Some((node, edge)), is_firm);
        }
    }

    /// Says whether the path is still firm after it.
    fn note_unconfirmed(&mut self, node: &Node, path: &Path, is_firm: bool) -> bool {
        let is_ours_to_answer_for = self.is_learned(path);
        if node.is_confirmed()
            || !(is_ours_to_answer_for || path.reach >= PREPARE.kept_reach_to_confirm)
        {
            return is_firm;
        }
        if is_firm && !self.frontier.unconfirmed.contains(&path.key) {
            self.frontier.unconfirmed.push(path.key);
        }
        false
    }

    /// Whether a selected move is played in this position, or led to it.
    fn is_learned(&self, path: &Path) -> bool {
        let keys = [Some(path.key), path.before.map(|before| before.key)];
        keys.iter()
            .flatten()
            .any(|key| self.moves.contains_key(key))
    }

    fn find_offer(
        &mut self,
        path: &Path,
        reply: Option<(&Node, &Edge)>,
        options: Option<Vec<Move>>,
    ) {
        let offer = options.map(|options| Offer {
            value: self.valuation.of_our_turn(path),
            options: options.into(),
        });
        self.offers.insert(path.id(), offer.clone());
        self.note_open_turn(path, reply, offer);
    }

    fn note_open_turn(&mut self, path: &Path, reply: Option<(&Node, &Edge)>, offer: Option<Offer>) {
        let Some(Offer { value, options }) = offer else {
            return;
        };
        let arrival = path.before.zip(reply.map(|(_, edge)| edge));
        let punishment = arrival.map_or(0.0, |(before, edge)| before.punishment(edge));
        // A kept line ends where its owner wanted it to.
        let need = match path.before.zip(reply) {
            Some((before, (node, edge)))
                if must_be_answered(node, edge) && self.is_learned(before) =>
            {
                Need::Owed
            }
            Some((before, (node, edge))) => Need::of(path, before, node, edge),
            None => Need::Main,
        };
        let value = value + punishment;
        let open_turns = &mut self.frontier.open_turns;
        let place = *self.places.entry(path.key).or_insert(open_turns.len());
        match open_turns.get_mut(place) {
            Some(known) => {
                known.stake += path.stake;
                known.value += value + self.valuation.prices.move_price;
                known.need = known.need.max(need);
            }
            None => open_turns.push(OpenTurn {
                key: path.key,
                stake: path.stake,
                value,
                need,
                options,
            }),
        }
    }
}
