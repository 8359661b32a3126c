//! All that is known of one position.

use shakmaty::{Chess, Move, Position, Role};

use super::{effort::Moves, metrics::Metrics, risk::Risk, settings::Settings, verdict::Verdict};
use crate::{
    chess::{
        score::{Eval, Mover, Score},
        side::Side,
        state::{GameState, Status},
    },
    engine::evaluator::Work,
    metric::{
        classify::{self, Class, Counts, Flag},
        rounded, stakes,
    },
};

#[derive(Debug, Clone)]
pub(crate) struct Analysis {
    pub state: GameState,
    /// The engine's UCI name.
    pub engine: String,
    pub settings: Settings,
    /// The scored moves, best first. A finished game has none.
    pub moves: Vec<Verdict>,
    /// The depth and the score of the search of the position itself.
    pub own_search: Option<(u8, Score<Mover>)>,

    pub sharpness_range: Option<[f64; 2]>,
    pub flags: Vec<Flag>,
    pub risk: Option<Risk>,
    /// The verdicts on the risk's traps, as they stand in `moves`.
    pub traps: Vec<Verdict>,
    pub metrics: Option<Metrics>,
    pub work: Work,
}

impl Analysis {
    pub(crate) fn position(&self) -> &Chess {
        self.state.position()
    }

    pub(crate) fn turn(&self) -> Side {
        self.position().turn().into()
    }

    pub(crate) fn is_over(&self) -> bool {
        self.moves.is_empty()
    }

    /// A draw that may be claimed has ended the game only if no move was scored.
    pub(crate) fn status(&self) -> Status {
        match self.state.status() {
            _ if !self.is_over() => Status::Playing,
            Status::Playing => Status::Draw,
            ended => ended,
        }
    }

    pub(crate) fn best(&self) -> Option<&Verdict> {
        self.moves.first()
    }

    pub(crate) fn verdict_on(&self, legal: Move) -> Option<&Verdict> {
        self.moves.iter().find(|verdict| verdict.legal == legal)
    }

    pub(crate) fn moves_of(&self, class: Class) -> impl Iterator<Item = &Verdict> {
        self.moves
            .iter()
            .filter(move |verdict| verdict.class == class)
    }

    /// Takes the refutation of a mistake from the analysis of the position that it leads to, which
    /// has searched every reply, so that one report never gives two.
    pub(crate) fn refute_with(&mut self, played: Move, next: &Self) {
        let Some(reply) = next.best() else { return };
        let verdicts = self.moves.iter_mut().chain(&mut self.traps);
        for verdict in verdicts.filter(|verdict| verdict.legal == played) {
            verdict.refute_with(&self.state, reply);
        }
    }

    /// The chance that a person plays a move, if there is a rating.
    pub(crate) fn chance_of(&self, legal: Move) -> Option<f64> {
        self.risk.as_ref().map(|risk| risk.chance_of(legal))
    }

    pub(crate) fn for_white(&self, score: Score<Mover>) -> Eval {
        score.for_white(self.position().turn())
    }

    /// The best move's score, from White's view.
    pub(crate) fn eval(&self) -> Option<Eval> {
        self.best().map(|best| self.for_white(best.score))
    }

    pub(crate) fn counts(&self) -> Counts {
        if self.is_over() {
            return Counts::default();
        }
        counts(&self.state, &self.moves)
    }

    /// The chance of the moves that have no score, if only the likely ones were to get one.
    pub(crate) fn unscored(&self) -> Option<f64> {
        let risk = self.risk.as_ref()?;
        let scored: f64 = self.moves.iter().map(|one| risk.chance_of(one.legal)).sum();
        (self.settings.effort.moves != Moves::All).then(|| rounded((1.0 - scored).max(0.0), 6))
    }

    pub(crate) fn sharpness(&self) -> Option<f64> {
        (self.counts().sharpness()).filter(|_| self.unscored().is_none())
    }

    pub(crate) fn poses_a_problem(&self) -> bool {
        !self.is_over() && classify::pose_a_problem(&self.flags)
    }

    /// Every ok move takes one piece out of an attack, as anyone would.
    pub(crate) fn is_retreat(&self) -> bool {
        let (board, turn) = (self.position().board(), self.position().turn());
        let Some((best, from)) = self
            .best()
            .and_then(|best| Some((best.legal, best.legal.from()?)))
        else {
            return false;
        };
        let attackers = |side| board.attacks_to(from, side, board.occupied());
        let is_cheaper = |square| board.role_at(square) < Some(best.role());
        let is_attacked = attackers(!turn).into_iter().any(is_cheaper)
            || (attackers(!turn).any() && attackers(turn).is_empty());
        best.role() != Role::Pawn
            && is_attacked
            && self
                .moves_of(Class::Ok)
                .all(|one| one.legal.from() == Some(from))
    }

    /// White's winning chance, from 0 to 1.
    pub(crate) fn white_chance(&self) -> f64 {
        match self.status() {
            Status::Checkmate => self.position().turn().fold_wb(0.0, 1.0),
            _ => stakes::winning_chance(self.eval().unwrap_or(Eval::Cp(0))) / 100.0,
        }
    }

    pub(crate) fn difficulty(&self) -> f64 {
        let blunder = self.risk.as_ref().map(|risk| risk.blunder);
        classify::difficulty(self.sharpness(), blunder, &self.flags)
    }
}

/// Confirming a move that was played may have cleared a trap.
pub(super) fn traps_among(moves: &[Verdict], traps: &[Move]) -> Vec<Verdict> {
    (traps.iter())
        .filter_map(|&trap| moves.iter().find(|verdict| verdict.legal == trap))
        .filter(|verdict| verdict.class != Class::Ok)
        .cloned()
        .collect()
}

pub(super) fn counts(state: &GameState, scored: &[Verdict]) -> Counts {
    Counts {
        legal: state.choices(),
        ..Counts::of(scored.iter().map(|verdict| verdict.class))
    }
}
