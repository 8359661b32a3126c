//! What is said of one move. Every report, study and screen reads this, and judges nothing itself.

use std::sync::Arc;

use shakmaty::Move;

use crate::{
    chess::{
        score::{Mover, Outcome, Score},
        state::GameState,
    },
    metric::{classify::Class, stakes},
    motif::{self, Evidence, Mistake, Reason, Theme},
};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Verdict {
    pub legal: Move,
    pub score: Score<Mover>,
    /// How much worse it is than the best move, in the unit of the thresholds.
    pub loss: f64,
    pub class: Class,
    /// The depth it was searched to, or 0 if the rules gave its score.
    pub depth: u8,
    /// Its loss is only known to be at least `loss`.
    pub is_bound: bool,
    /// Its result for the mover, where endgame tables cover the position.
    pub table: Option<Outcome>,
    /// By endgame tables it would win, but for the fifty-move rule.
    pub is_too_slow: bool,
    /// The engine's line after it.
    pub line: Vec<Move>,
    /// Why it is not ok. Only confirmed moves have a reason: traps, and those that were played.
    pub why: Option<Reason>,
    /// The searches that its reason rests on, beside the lines.
    pub evidence: Evidence,
    /// The best move, which it is measured against. The best move itself has none.
    pub better: Option<Arc<Verdict>>,
}

impl Verdict {
    /// The best move of the position, which may be this one.
    pub(crate) fn best(&self) -> &Self {
        self.better.as_deref().unwrap_or(self)
    }

    /// Its loss in points of winning chance, by which mistakes are ranked.
    pub(crate) fn win_loss(&self) -> f64 {
        stakes::win_loss(self.best().score.eval(), self.score.eval())
    }

    /// It is not ok, and is worth a player's time. Going from +9 to +6 is not.
    pub(crate) fn is_mistake(&self) -> bool {
        self.class != Class::Ok && stakes::matters(self.best().score.eval(), self.score.eval())
    }

    /// A mistake that is bad, and not just inaccurate.
    pub(crate) fn is_error(&self) -> bool {
        self.is_mistake() && self.class == Class::Bad
    }

    pub(crate) fn is_gambit(&self) -> bool {
        (self.why.as_ref()).is_some_and(|why| why.themes.contains(&Theme::Gambit))
    }

    /// The move, and then the engine's line, for at most so many plies in all.
    pub(crate) fn with_line(&self, plies: usize) -> Vec<Move> {
        let moves = [self.legal].into_iter().chain(self.line.iter().copied());
        moves.take(plies).collect()
    }

    /// If it is not ok, its line goes on with the best reply that the next position's analysis found.
    pub(crate) fn refute_with(&mut self, state: &GameState, reply: &Self) {
        if self.class != Class::Ok && self.line.first() != Some(&reply.legal) {
            self.line = reply.with_line(usize::MAX);
            self.why = self.why.as_ref().and_then(|_| self.reason(state));
        }
    }

    /// Why it fails, unless it is ok. `state` is the position before it.
    pub(crate) fn reason(&self, state: &GameState) -> Option<Reason> {
        (self.class != Class::Ok).then(|| motif::explain(&self.as_mistake(state)))
    }

    pub(super) fn as_mistake<'a>(&'a self, state: &'a GameState) -> Mistake<'a> {
        let best = self.best();
        Mistake {
            state,
            played: self.legal,
            score: self.score,
            is_too_slow: self.is_too_slow,
            refutation: &self.line,
            best: best.legal,
            best_score: best.score,
            best_line: &best.line,
            evidence: &self.evidence,
        }
    }
}

/// Points each move at the first, which is the best.
pub(crate) fn link_to_best(moves: &mut [Verdict]) {
    if let Some((best, others)) = moves.split_first_mut() {
        let best = Arc::new(best.clone());
        for verdict in others {
            verdict.better = Some(Arc::clone(&best));
        }
    }
}
