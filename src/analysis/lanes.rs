//! A position's moves, searched one after another in the engine that has just searched the position.
//!
//! With all that it has learned, the engine needs half the nodes for a score as good. A search
//! cannot be stopped at a moment that repeats, so a move in doubt is searched again, deeper.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use shakmaty::Move;

use super::{
    requester::OnMoveScored,
    searches::{Purpose, Question, position_history},
    settings::Settings,
};
use crate::{
    chess::state::{GameState, Status},
    engine::evaluator::{Evaluation, Limit, Request, Series},
};

const PLIES_A_PASS: u8 = 2;
/// More moves than this go in two lanes, whatever the number of engines. Each lane begins with the
/// same search of the position, so a third would cost more than it saves.
const MOST_MOVES_ALONE: usize = 10;

pub(super) struct Lane {
    state: GameState,
    settings: Settings,
    shortlist: Option<Vec<(Move, f64)>>,
    full_depth: u8,
    index: usize,
    lanes: usize,
    moves_reported: AtomicUsize,
}

/// How far a lane has come.
#[derive(Default)]
pub(super) struct Progress {
    /// Each move with its passes as one search.
    pub scored: Vec<(Move, Evaluation)>,
    next: Option<Request>,
}

impl Lane {
    pub(super) fn all(question: &Question, full_depth: u8) -> Vec<Arc<Self>> {
        let is_alone = question.shortlist.is_some() || question.state.choices() <= MOST_MOVES_ALONE;
        let lanes = if is_alone { 1 } else { 2 };
        let lane = |index| Self {
            state: question.state.clone(),
            settings: *question.settings,
            shortlist: question.shortlist.clone(),
            full_depth,
            index,
            lanes,
            moves_reported: AtomicUsize::new(0),
        };
        (0..lanes).map(lane).map(Arc::new).collect()
    }

    pub(super) fn series(self: &Arc<Self>, on_move_scored: Option<OnMoveScored>) -> Series {
        let lane = Arc::clone(self);
        Series {
            first: Request::new(self.state.canonical(), Limit::Depth(self.full_depth)),
            variant: self.index,
            next: Arc::new(move |made| {
                let Progress { scored, next } = lane.progress(made);
                // The cache, and an engine that starts anew, go over the same searches again.
                let reported = (lane.moves_reported).fetch_max(scored.len(), Ordering::Relaxed);
                if let Some(notify) = &on_move_scored {
                    (reported..scored.len()).for_each(|_| notify());
                }
                next
            }),
        }
    }

    /// `made` starts with the position's search.
    pub(super) fn progress(&self, made: &[Evaluation]) -> Progress {
        let question = Question {
            state: &self.state,
            settings: &self.settings,
            shortlist: self.shortlist.clone(),
            is_exact: false,
        };
        let mut progress = Progress::default();
        let Some((position, made)) = made.split_first() else {
            return progress;
        };
        let outlook = position_history(&position.iterations).outlook();
        let moves = question.first_moves(question.choice(position), outlook);
        let mut open = Vec::new();
        for (place, (legal, shortcut)) in moves.into_iter().enumerate() {
            if place % self.lanes == self.index
                && self.state.after(legal).status() == Status::Playing
            {
                let wanted = question.scoring(legal, Purpose::First, shortcut);
                open.push((legal, wanted.enough, Vec::new()));
            }
        }
        let mut made = made.iter();
        let mut pass = question.first_pass(self.full_depth);
        while !open.is_empty() {
            for (legal, enough, mut iterations) in std::mem::take(&mut open) {
                let Some(search) = made.next() else {
                    let after = self.state.after(legal).canonical();
                    progress.next = Some(Request::new(after, Limit::Depth(pass)));
                    return progress;
                };
                search.add_deeper_to(&mut iterations);
                // An engine may end early once it has found a mate, and lc0 always goes the whole way.
                let complete = pass == self.full_depth || search.last().depth != pass;
                if complete || enough.as_ref().is_some_and(|enough| enough(&iterations)) {
                    let search = Evaluation {
                        iterations,
                        complete,
                    };
                    progress.scored.push((legal, search));
                } else {
                    open.push((legal, enough, iterations));
                }
            }
            pass += PLIES_A_PASS;
            // One ply short of the full depth is not worth a pass of its own.
            if pass + 1 >= self.full_depth {
                pass = self.full_depth;
            }
        }
        progress
    }
}
