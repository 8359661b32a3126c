//! Each kind of search that a position can get: how deep it may go, and when it has seen enough.

use std::sync::Arc;

use shakmaty::Move;

use super::{
    effort::Depth,
    scores::ScoredMove,
    searches::{Purpose, Question, move_history, position_history},
};
use crate::{
    chess::score::{Mover, Score},
    engine::evaluator::{Enough, Limit},
    metric::{
        confirmation::{self, Boundaries},
        doubt::Outlook,
        shortlist,
    },
};

/// A search that a step asks for.
pub(super) struct Wanted {
    /// The move and why, or `None` for a deeper search of the position.
    pub of_move: Option<(Move, Purpose)>,
    pub limit: Limit,
    pub enough: Option<Enough>,
}

/// What lets a move's search stop short of the full depth.
#[derive(Clone, Copy)]
pub(super) enum Shortcut {
    None,
    /// Its class is plain.
    WhenPlain(Outlook),
    /// That, or its chance of being played is too small for more depth to matter.
    WhenPlainOrUnlikely(Outlook, f64),
    /// The position's search has scored it, and the human model needs only its first depths.
    Soon,
}

impl Question<'_> {
    /// A search that goes no deeper than the limit.
    pub(super) fn scoring(&self, legal: Move, purpose: Purpose, shortcut: Shortcut) -> Wanted {
        Wanted {
            of_move: Some((legal, purpose)),
            limit: self.settings.first_limit(),
            enough: self.stopping_rule(legal, shortcut),
        }
    }

    fn stopping_rule(&self, legal: Move, shortcut: Shortcut) -> Option<Enough> {
        let settings = self.settings;
        let (Limit::Depth(full_depth), false) = (settings.first_limit(), settings.exhaustive)
        else {
            return None;
        };
        let is_shown = !matches!(settings.effort.depth, Depth::Rough(_));
        let shallowest = shortlist::shallowest_stop(full_depth, is_shown);
        let (outlook, chance) = match shortcut {
            Shortcut::None => return None,
            Shortcut::Soon => {
                return Some(Arc::new(move |so_far| {
                    move_history(so_far).depth >= shallowest
                }));
            }
            Shortcut::WhenPlain(outlook) => (outlook, None),
            Shortcut::WhenPlainOrUnlikely(outlook, chance) => (outlook, Some(chance)),
        };
        let boundaries = settings.thresholds.boundaries(outlook.best);
        let is_forcing = self.is_forcing(legal);
        Some(Arc::new(move |so_far| {
            let history = move_history(so_far);
            let trend = history.trend(is_forcing);
            let matters_no_more = |chance| {
                history.depth >= shallowest
                    && shortlist::is_known_well_enough(
                        &trend, chance, outlook, boundaries, full_depth,
                    )
            };
            trend.is_settled(outlook, boundaries, full_depth) || chance.is_some_and(matters_no_more)
        }))
    }

    /// A search that goes on from where a move's last one ended, until its score is steady. It is
    /// that of a limit which is lower by `spared_plies`.
    pub(super) fn checking(
        &self,
        scored: &ScoredMove,
        purpose: Purpose,
        boundaries: Boundaries,
        spared_plies: u8,
    ) -> Wanted {
        let (reached, is_forcing) = (scored.depth(), scored.search.is_forcing);
        self.beyond_the_limit(Some((scored.legal, purpose)), |full_depth| {
            let full_depth = full_depth.saturating_sub(spared_plies);
            Arc::new(move |so_far| {
                let history = move_history(so_far);
                let has_seen_enough = match purpose {
                    Purpose::Confirm => boundaries.is_confirmed(&history, is_forcing, full_depth),
                    _ => history.depth >= full_depth,
                };
                history.depth > reached
                    && has_seen_enough
                    && boundaries.has_settled(&history, full_depth)
            })
        })
    }

    /// The position's second search. `suspects` are the scores of the moves that it is to judge.
    pub(super) fn deeper(&self, suspects: Vec<Score<Mover>>) -> Wanted {
        let thresholds = self.settings.thresholds;
        self.beyond_the_limit(None, |full_depth| {
            Arc::new(move |so_far| {
                let history = position_history(so_far);
                confirmation::can_recommend(&history, &thresholds, &suspects, full_depth)
            })
        })
    }

    /// Only a search by depth can be stopped by a rule. Any other is simply longer.
    fn beyond_the_limit(
        &self,
        of_move: Option<(Move, Purpose)>,
        rule: impl FnOnce(u8) -> Enough,
    ) -> Wanted {
        let (limit, enough) = match self.settings.first_limit() {
            Limit::Depth(depth) => (
                Limit::Depth(confirmation::deepest(depth)),
                Some(rule(depth)),
            ),
            other => (other.deeper(1), None),
        };
        Wanted {
            of_move,
            limit,
            enough,
        }
    }
}
