//! The alpha-beta search of one node, with the pruning, reductions and extensions that shape the tree.

use std::sync::LazyLock;

use shakmaty::{Move, MoveList, Position};

use super::{
    exchange::gains_at_least,
    node::{Node, PackedMove},
    ordering::{Arrival, Context, Picker, is_quiet},
    searcher::Searcher,
    table::{Bound, Finding},
    value::{DRAW, INFINITE, MAX_PLY, is_loss, is_mate, mated_at},
};

/// Natural logarithms, in 32nds.
static LOGARITHMS: LazyLock<[i32; 256]> =
    LazyLock::new(|| std::array::from_fn(|number| ((number.max(1) as f64).ln() * 32.0) as i32));

/// The facts about a node that decide how hard its moves are searched.
#[derive(Clone, Copy)]
struct Visit<'a> {
    node: &'a Node,
    ply: usize,
    depth: i32,
    /// The window is open, so the node may be on the principal variation.
    is_principal: bool,
    expects_cutoff: bool,
    /// The side to move stands better than it did a move ago.
    is_improving: bool,
    evaluation: i32,
    known: Option<Finding>,
}

impl Searcher<'_> {
    /// The value of a node if it lies within the window, and else a bound beyond the window.
    pub(super) fn negamax(
        &mut self,
        node: &Node,
        [alpha, beta]: [i32; 2],
        depth: i32,
        ply: usize,
        expects_cutoff: bool,
    ) -> i32 {
        if depth <= 0 {
            return self.quiesce(node, alpha, beta, ply);
        }
        self.enter(node, ply);
        if self.is_aborted || ply >= MAX_PLY || (ply > 0 && self.is_drawn(node, ply)) {
            return DRAW;
        }
        let is_principal = beta - alpha > 1;
        // No line from here can beat a mate that is nearer the root.
        let alpha = alpha.max(mated_at(ply));
        let beta = beta.min(-mated_at(ply));
        if alpha >= beta {
            return alpha;
        }
        let is_whole = self.frames[ply].excluded == PackedMove::NONE;
        let known = self.table.probe(node.key, ply).filter(|_| is_whole);
        // The key leaves out the fifty-move count, so near that limit the table misleads.
        if let Some(known) = known
            && !is_principal
            && known.depth >= depth
            && known.decides(beta)
            && node.position.halfmoves() < 90
        {
            return known.value;
        }

        let evaluation = match known {
            _ if node.in_check => DRAW,
            Some(known) => known.evaluation,
            None => self.evaluate(node),
        };
        self.frames[ply].evaluation = (!node.in_check).then_some(evaluation);
        self.frames[ply + 1].killer = PackedMove::NONE;
        let before = ply.checked_sub(2).and_then(|at| self.frames[at].evaluation);
        let is_improving = !node.in_check && before.is_none_or(|before| evaluation > before);
        let mut visit = Visit {
            node,
            ply,
            depth,
            is_principal,
            expects_cutoff,
            is_improving,
            evaluation,
            known,
        };
        if !is_principal
            && !node.in_check
            && is_whole
            && let Some(value) = self.cut_off_early(&visit, beta)
        {
            return value;
        }
        // A node with no move in the table is badly ordered, and was unimportant so far.
        if depth >= 4 && is_whole && known.is_none_or(|known| known.best == PackedMove::NONE) {
            visit.depth -= i32::from(is_principal || expects_cutoff);
        }
        self.search_moves(&visit, alpha, beta)
    }

    /// A value at or above beta, if the position is so good that no move need be tried.
    fn cut_off_early(&mut self, visit: &Visit, beta: i32) -> Option<i32> {
        let &Visit {
            node,
            ply,
            depth,
            evaluation,
            ..
        } = visit;
        let estimate = visit
            .known
            .filter(|known| known.decides(evaluation))
            .map_or(evaluation, |known| known.value);
        if estimate < beta || is_mate(beta) || is_mate(estimate) {
            return None;
        }
        if depth <= 6 && estimate - 30 - 75 * (depth - i32::from(visit.is_improving)) >= beta {
            return Some(estimate.midpoint(beta));
        }
        if depth < 3 || !node.mover_has_pieces() || self.frames[ply - 1].played == Arrival::NONE {
            return None;
        }
        // With so few men, a piece is no guard against zugzwang. Passing would hide it at any depth.
        if depth > 6 && node.position.board().occupied().count() <= 8 {
            return None;
        }
        let reduction = 3 + depth / 4 + ((estimate - beta) / 200).min(2);
        self.frames[ply].played = Arrival::NONE;
        let passed = node.after_passing()?;
        let window = [-beta, 1 - beta];
        let value = -self.negamax(
            &passed,
            window,
            depth - reduction,
            ply + 1,
            !visit.expects_cutoff,
        );
        // A mate that is found after passing is not proved.
        (value >= beta).then_some(if is_mate(value) { beta } else { value })
    }

    fn search_moves(&mut self, visit: &Visit, mut alpha: i32, beta: i32) -> i32 {
        let &Visit {
            node,
            ply,
            depth,
            evaluation,
            ..
        } = visit;
        let context = self.context(node, ply);
        let excluded = self.frames[ply].excluded;
        let mut moves = node.position.legal_moves();
        if moves.is_empty() {
            return if node.in_check { mated_at(ply) } else { DRAW };
        }
        if ply == 0 && !self.limits.only.is_empty() {
            moves.retain(|one| self.limits.only.contains(one));
        }
        let hash_move = visit.known.map_or(PackedMove::NONE, |known| known.best);
        let mut picker = Picker::new(&mut moves, hash_move);
        let mut found = Finding {
            best: PackedMove::NONE,
            value: -INFINITE,
            bound: Bound::Upper,
            depth,
            evaluation,
        };
        let mut failed = MoveList::new();
        let mut has_dropped_quiet_moves = false;
        while let Some(candidate) = picker.next(&node.position, self.history, &context) {
            let packed = PackedMove::new(candidate);
            if packed == excluded {
                continue;
            }
            let reduction = self.reduction(visit, &context, candidate, failed.len());
            if may_prune(visit, found.value) && gives_too_much_away(visit, candidate, reduction) {
                continue;
            }
            let child = node.after(candidate);
            let is_singular = packed == hash_move && self.is_singular(visit);
            let is_sound_check = child.in_check
                && !node.is_full_of_queens()
                && gains_at_least(&node.position, candidate, 0);
            let extends = (is_singular || is_sound_check) && (ply as i32) < 2 * self.root_depth;
            self.frames[ply].played = Arrival::new(context.mover, candidate);
            let reduction = (!failed.is_empty()).then_some(reduction - i32::from(child.in_check));
            let child_depth = depth - 1 + i32::from(extends);
            let value = self.search_child(visit, &child, [alpha, beta], child_depth, reduction);
            if self.is_aborted {
                return DRAW;
            }
            found.value = found.value.max(value);
            if value > alpha {
                alpha = value;
                found.best = packed;
                found.bound = Bound::Exact;
                if visit.is_principal {
                    self.extend_variation(ply, packed);
                }
                if value >= beta {
                    found.bound = Bound::Lower;
                    self.learn_from_cutoff(visit, &context, candidate, &failed);
                    break;
                }
            }
            failed.push(candidate);
            if !has_dropped_quiet_moves
                && may_prune(visit, found.value)
                && is_past_hope(visit, failed.len(), alpha)
            {
                has_dropped_quiet_moves = true;
                let checks = node.checking_squares();
                picker.keep(|one| !is_quiet(one) | checks[one.role()].contains(one.to()));
            }
        }
        // With moves left out, the value is not the position's.
        if excluded == PackedMove::NONE && (ply > 0 || self.limits.only.is_empty()) {
            self.table.store(node.key, ply, found);
        }
        found.value
    }

    /// A move after the first has a `reduction`, and must beat alpha in a cheap search to get a full one.
    fn search_child(
        &mut self,
        visit: &Visit,
        child: &Node,
        [alpha, beta]: [i32; 2],
        depth: i32,
        reduction: Option<i32>,
    ) -> i32 {
        let ply = visit.ply + 1;
        let narrow = [-alpha - 1, -alpha];
        if let Some(reduction) = reduction {
            let reduced = (depth - reduction).max(1).min(depth);
            let mut value = -self.negamax(
                child,
                narrow,
                reduced,
                ply,
                reduced < depth || !visit.expects_cutoff,
            );
            if value > alpha && reduced < depth {
                value = -self.negamax(child, narrow, depth, ply, !visit.expects_cutoff);
            }
            if value <= alpha || !visit.is_principal {
                return value;
            }
        }
        -self.negamax(
            child,
            [-beta, -alpha],
            depth,
            ply,
            !visit.is_principal && !visit.expects_cutoff,
        )
    }

    /// How many plies less a move gets, for coming after `tried` others and for its record.
    fn reduction(&self, visit: &Visit, context: &Context, candidate: Move, tried: usize) -> i32 {
        if tried <= usize::from(visit.ply == 0) {
            return 0;
        }
        let lateness = LOGARITHMS[visit.depth as usize] * LOGARITHMS[tried + 1];
        let in_1024ths = if is_quiet(candidate) {
            600 + lateness * 4 / 9
        } else {
            lateness / 4
        } + 1024
            * (i32::from(visit.expects_cutoff) - i32::from(visit.is_principal))
            + 512 * i32::from(!visit.is_improving)
            - 1024 * i32::from(PackedMove::new(candidate) == context.killer)
            - self.history.credit(context, candidate) / 10;
        (in_1024ths / 1024).max(0)
    }

    /// Whether every move but the table's falls clearly short of it in a shallower search.
    fn is_singular(&mut self, visit: &Visit) -> bool {
        let &Visit {
            node, ply, depth, ..
        } = visit;
        let is_trusted = |known: &Finding| {
            known.bound != Bound::Upper && known.depth >= depth - 3 && !is_mate(known.value)
        };
        let Some(known) = visit
            .known
            .filter(|known| ply > 0 && depth >= 7 && is_trusted(known))
        else {
            return false;
        };
        let bar = known.value - 2 * depth;
        self.frames[ply].excluded = known.best;
        let value = self.negamax(
            node,
            [bar - 1, bar],
            (depth - 1) / 2,
            ply,
            visit.expects_cutoff,
        );
        self.frames[ply].excluded = PackedMove::NONE;
        value < bar
    }

    fn learn_from_cutoff(&mut self, visit: &Visit, context: &Context, best: Move, failed: &[Move]) {
        let bonus = (200 * visit.depth - 100).min(1800);
        if is_quiet(best) {
            self.frames[visit.ply].killer = PackedMove::new(best);
        }
        self.history.reward(context, best, bonus);
        for &other in failed
            .iter()
            .filter(|&&other| is_quiet(best) || !is_quiet(other))
        {
            self.history.reward(context, other, -bonus);
        }
    }
}

/// Not before one move has been found that avoids mate, and not where only pawns are left.
fn may_prune(visit: &Visit, best: i32) -> bool {
    visit.ply > 0 && !is_loss(best) && visit.node.mover_has_pieces()
}

/// Whether no further quiet move, except a check, is likely to reach alpha.
fn is_past_hope(visit: &Visit, tried: usize, alpha: i32) -> bool {
    let enough = (4 + visit.depth * visit.depth) / if visit.is_improving { 1 } else { 2 };
    let depth = visit.depth - 1 - i32::from(tried > 4 && visit.depth > 2);
    !visit.node.in_check
        && (tried as i32 >= enough || (depth <= 6 && visit.evaluation + 50 + 50 * depth <= alpha))
}

/// Whether a move loses more in the exchange than the remaining depth could show it to regain.
fn gives_too_much_away(visit: &Visit, candidate: Move, reduction: i32) -> bool {
    let reduced = (visit.depth - reduction).max(1);
    let allowed = if is_quiet(candidate) {
        35 * reduced * reduced
    } else {
        120 * visit.depth
    };
    visit.depth <= 8 && !gains_at_least(&visit.node.position, candidate, -allowed)
}
