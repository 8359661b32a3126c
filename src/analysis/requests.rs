//! Each kind of search that a position can get: how deep it may go, and when it has seen enough.

use std::sync::Arc;

use shakmaty::{Move, Position};

use super::{
    effort::{Depth, Moves},
    scores::ScoredMove,
    searches::{Purpose, Question, move_history, position_history},
    settings::Settings,
};
use crate::{
    chess::{
        score::{Mover, Score},
        state::is_pawn_ending,
    },
    engine::evaluator::{Enough, Limit},
    metric::{
        confirmation::{self, Boundaries},
        doubt::{self, Outlook, SHALLOWEST_STAGED},
        shortlist,
    },
};

/// A trap is only named, and so its check need not be as deep as that of a move that was played.
pub(super) const PLIES_SPARED_ON_TRAPS: u8 = 2;

const PLIES_SPARED_ON_PLAYED_MOVES: u8 = 4;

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
    /// That, and it is near enough to the full depth to clear a move that was played.
    WhenPlainAndDeep(Outlook),
    /// Its class is plain, or its chance of being played is too small for more depth to matter.
    WhenPlainOrUnlikely(Outlook, f64),
    /// The position's search has scored it, and the human model needs only its first depths.
    Soon,
}

impl Question<'_> {
    /// Whether the position's search decides which moves are searched, or how far.
    pub(super) fn is_staged(&self) -> bool {
        let may_stop_early = matches!(
            self.settings.first_limit(),
            Limit::Depth(SHALLOWEST_STAGED..)
        );
        self.shortlist.is_some() || (may_stop_early && !self.settings.exhaustive)
    }

    /// The full depth, if the moves are searched in lanes. The published metrics and the chances
    /// of a rough look rest on searches that know nothing of each other.
    pub(super) fn depth_in_lanes(&self) -> Option<u8> {
        let Settings {
            effort,
            exhaustive,
            metrics,
            ..
        } = *self.settings;
        let Limit::Depth(depth) = self.settings.first_limit() else {
            return None;
        };
        let is_staged = depth >= SHALLOWEST_STAGED
            || (self.shortlist.is_some() && effort.depth == Depth::Shallow(depth));
        let is_rough = matches!(effort.depth, Depth::Rough(_));
        let is_apart = exhaustive || metrics || is_rough || effort.moves == Moves::Played;
        (is_staged && !is_apart).then_some(depth)
    }

    /// Whether the moves' first searches are in lanes, and deep enough for their scores to be steadied.
    pub(super) fn is_steadied(&self) -> bool {
        self.depth_in_lanes() >= Some(SHALLOWEST_STAGED)
    }

    /// The engine's choice, and then every other move or those of the shortlist.
    pub(super) fn first_moves(
        &self,
        chosen: Option<Move>,
        outlook: Outlook,
    ) -> Vec<(Move, Shortcut)> {
        let (of_chosen, mut others) = match &self.shortlist {
            Some(shortlist) => {
                let likely = (shortlist.iter()).map(|&(legal, chance)| {
                    (legal, Shortcut::WhenPlainOrUnlikely(outlook, chance))
                });
                (Shortcut::Soon, Vec::from_iter(likely))
            }
            None => {
                let legal = self.state.position().legal_moves().into_iter();
                let all = legal.map(|legal| (legal, Shortcut::WhenPlain(outlook)));
                // In a lane, its search would only repeat the position's.
                let of_chosen = match self.depth_in_lanes() {
                    Some(_) => Shortcut::WhenPlain(outlook),
                    None => Shortcut::None,
                };
                (of_chosen, all.collect())
            }
        };
        others.retain(|&(legal, _)| Some(legal) != chosen);
        let chosen = chosen.map(|chosen| (chosen, of_chosen));
        chosen.into_iter().chain(others).collect()
    }

    /// How deep a move that was played is searched even if it seems sound, where the user's own limit
    /// is low. A study's quick looks do without.
    pub(super) fn depth_of_second_look(&self) -> Option<u8> {
        match (self.settings.effort.depth, self.settings.limit) {
            (Depth::Full, Limit::Depth(depth)) if !self.is_exact => {
                confirmation::second_look(depth)
            }
            _ => None,
        }
    }

    /// No move's search stops before this depth.
    pub(super) fn first_pass(&self, full_depth: u8) -> u8 {
        let depth = match self.settings.effort.depth {
            _ if self.shortlist.is_none() => doubt::SHALLOWEST_STOP,
            Depth::Full => shortlist::shallowest_stop(full_depth, doubt::SHALLOWEST_STOP),
            Depth::Shallow(_) => shortlist::shallowest_stop(full_depth, shortlist::QUICK_STOP),
            Depth::Rough(_) => shortlist::shallowest_stop(full_depth, shortlist::ROUGH_STOP),
        };
        depth.min(full_depth)
    }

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
        let shallowest = self.first_pass(full_depth);
        let (outlook, chance) = match shortcut {
            Shortcut::None => return None,
            Shortcut::Soon => {
                return Some(Arc::new(move |so_far| {
                    move_history(so_far).depth >= shallowest
                }));
            }
            // A race is won or lost beyond a shallow search, and a deep one costs little there.
            Shortcut::WhenPlain(_) | Shortcut::WhenPlainAndDeep(_)
                if is_pawn_ending(self.state.position()) =>
            {
                return None;
            }
            Shortcut::WhenPlain(outlook) | Shortcut::WhenPlainAndDeep(outlook) => (outlook, None),
            Shortcut::WhenPlainOrUnlikely(outlook, chance) => (outlook, Some(chance)),
        };
        let boundaries = settings.thresholds.boundaries(outlook.best);
        let is_forcing = self.is_forcing(legal);
        let is_steadied = self.is_steadied();
        let least_depth = match shortcut {
            Shortcut::WhenPlainAndDeep(_) => {
                full_depth.saturating_sub(PLIES_SPARED_ON_PLAYED_MOVES)
            }
            _ => 0,
        };
        Some(Arc::new(move |so_far| {
            let mut history = move_history(so_far);
            if history.depth < least_depth {
                return false;
            }
            if is_steadied {
                history = history.steadied(outlook);
            }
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
        let is_thorough = spared_plies == 0 && self.depth_of_second_look().is_some();
        self.beyond_the_limit(Some((scored.legal, purpose)), |full_depth| {
            let full_depth = full_depth.saturating_sub(spared_plies);
            Arc::new(move |so_far| {
                let history = move_history(so_far);
                let has_seen_enough = match purpose {
                    Purpose::Confirm => {
                        boundaries.is_confirmed(&history, is_forcing, full_depth)
                            && !(is_thorough && boundaries.may_yet_be_bad(&history, full_depth))
                    }
                    _ => history.depth >= full_depth,
                };
                history.depth > reached
                    && has_seen_enough
                    && boundaries.has_settled(&history, full_depth)
            })
        })
    }

    /// A second search of a trap that a lane has scored. It knows nothing of the first, so where the
    /// two agree, neither need be deep.
    pub(super) fn checking_trap(&self, scored: &ScoredMove, boundaries: Boundaries) -> Wanted {
        let mut wanted = self.checking(scored, Purpose::Confirm, boundaries, PLIES_SPARED_ON_TRAPS);
        if let (Some(in_doubt), Limit::Depth(full_depth)) =
            (wanted.enough.take(), self.settings.first_limit())
        {
            let (first, reached, is_forcing) =
                (scored.score, scored.depth(), scored.search.is_forcing);
            wanted.enough = Some(Arc::new(move |so_far| {
                let history = move_history(so_far);
                let agrees = history.depth > reached
                    && boundaries.bears_out(&history, first, is_forcing, full_depth);
                agrees || in_doubt(so_far)
            }));
        }
        wanted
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
