//! Chooses the reason for a mistake: mate, then material, then a quiet one, then the result.

use shakmaty::{Chess, Move, Position};

use super::{
    evidence::Evidence,
    mate,
    material::{MOST_FOR_A_PAWN, after, exchange, takings},
    quiet::{self, Case},
    reason::{Reason, Theme},
    sequence::{Gain, SERIOUS, Sequence},
    tactics, wording,
};
use crate::chess::{
    score::{Eval, Mover, Score},
    state::{GameState, Status, is_pawn_ending},
};

/// From this many centipawns on, a position is taken to be won.
const WON: i32 = 250;
/// Up to this many, it is no longer clearly better.
const LEVEL: i32 = 75;
/// With so few men, one pawn can be the whole game.
const FEW_MEN: usize = 7;
/// A point of material costs at least this much, whatever there is in return.
const CENTIPAWNS_A_POINT: i32 = 40;
/// A mate that is longer explains less than material lost at once.
const SHORT_MATE: u32 = 3;

/// So many checks running, with a score of nothing, are taken for a perpetual.
const PERPETUAL_CHECKS: usize = 3;

pub(crate) struct Mistake<'a> {
    /// Before the move.
    pub state: &'a GameState,
    pub played: Move,
    pub score: Score<Mover>,
    /// Endgame tables say that it would win, but for the fifty-move rule.
    pub is_too_slow: bool,
    /// The engine's legal line after the move. It may be short or empty.
    pub refutation: &'a [Move],
    pub best: Move,
    pub best_score: Score<Mover>,
    /// The engine's legal line after the best move.
    pub best_line: &'a [Move],
    pub evidence: &'a Evidence,
}

pub(crate) fn explain(mistake: &Mistake) -> Reason {
    let [refutation, better] = mistake
        .lines()
        .map(|line| line.followed_on(mistake.evidence));
    (mistake.concrete(&refutation, &better))
        .or_else(|| {
            let pawn = mistake.material(&refutation.settled(), &better.settled());
            mistake
                .case(&refutation, &better)
                .reason(pawn.map(|(reason, _)| reason))
        })
        .unwrap_or_else(|| mistake.outlook(&refutation))
        .with(mistake.missed_mate().map(|_| Theme::MissedMate))
        .with(mistake.throws_win().then_some(Theme::ThrowsWin))
}

/// The positions whose searches the evidence still lacks: first the ends of lines that break off
/// with something in the air, and then, if those show nothing concrete, what each side threatens.
pub(crate) fn positions_to_probe(mistake: &Mistake) -> Vec<Chess> {
    let is_wanted =
        |position: &Chess| !position.is_game_over() && mistake.evidence.on(position).is_none();
    let lines = mistake.lines();
    let has_mate = mistake.score.is_mate() || mistake.best_score.is_mate();
    let unfinished = lines
        .iter()
        .filter(|line| !has_mate && !line.ends_quietly());
    let mut wanted = Vec::from_iter(unfinished.map(|line| line.end().clone()).filter(is_wanted));
    let [refutation, better] = lines.map(|line| line.followed_on(mistake.evidence));
    if wanted.is_empty() && mistake.concrete(&refutation, &better).is_none() {
        wanted = mistake.case(&refutation, &better).positions_to_probe();
        wanted.retain(is_wanted);
    }
    wanted
}

impl Mistake<'_> {
    /// The refutation, and the line of the best move.
    fn lines(&self) -> [Sequence; 2] {
        let before = self.state.position();
        let better = [&[self.best], self.best_line].concat();
        [
            Sequence::new(
                after(before, self.played),
                Some(self.played),
                self.refutation,
            ),
            Sequence::new(before.clone(), None, &better),
        ]
    }

    fn case<'a>(&'a self, refutation: &'a Sequence, better: &'a Sequence) -> Case<'a> {
        Case {
            played: self.played,
            refutation,
            better,
            best_score: self.best_score.clamped_centipawns(),
            score: self.score.clamped_centipawns(),
            evidence: self.evidence,
        }
    }

    /// Mate, the rules, a gambit, a tactic, or more material than a pawn.
    fn concrete(&self, refutation: &Sequence, better: &Sequence) -> Option<Reason> {
        let reached = self.state.after(self.played);
        let missed_mate = self.missed_mate();
        let reason = match (self.score.eval(), missed_mate) {
            (Eval::Mate(moves), _) if moves < 0 => {
                Some(mate::allowed(refutation, moves.unsigned_abs()))
            }
            _ if reached.status() != Status::Playing => self.draw_by_rule(&reached),
            (_, Some(moves)) if moves <= SHORT_MATE => Some(mate::missed(better, moves)),
            _ if self.is_too_slow => {
                Some(self.about_result("is too slow to win within the fifty-move rule"))
            }
            _ => (self.perpetual_check(refutation))
                .or_else(|| quiet::gambit(&self.case(refutation, better)))
                .or_else(|| {
                    let (reason, points) =
                        self.material(&refutation.settled(), &better.settled())?;
                    let is_plain = matches!(
                        reason.themes[0],
                        Theme::HangsPiece | Theme::MissedCapture | Theme::MissedTactic
                    );
                    let is_missed =
                        matches!(reason.themes[0], Theme::MissedCapture | Theme::MissedTactic);
                    // What falls on the way to mate is not the point.
                    if is_missed && missed_mate.is_some() {
                        return None;
                    }
                    (points >= SERIOUS || !is_plain || missed_mate.is_some()).then_some(reason)
                }),
        };
        reason.or_else(|| missed_mate.map(|moves| mate::missed(better, moves)))
    }

    fn loss(&self) -> i32 {
        self.best_score.clamped_centipawns() - self.score.clamped_centipawns()
    }

    fn throws_win(&self) -> bool {
        self.best_score.clamped_centipawns() >= WON && self.score.clamped_centipawns() <= LEVEL
    }

    fn missed_mate(&self) -> Option<u32> {
        match (self.best_score.eval(), self.score.eval()) {
            (_, Eval::Mate(1..)) => None,
            (Eval::Mate(moves @ 1..), _) => Some(moves.unsigned_abs()),
            _ => None,
        }
    }

    fn about_result(&self, text: impl Into<String>) -> Reason {
        if self.throws_win() {
            Reason::new(Theme::ThrowsWin, text)
        } else {
            Reason::new(Theme::Positional, text)
        }
    }

    fn draw_by_rule(&self, reached: &GameState) -> Option<Reason> {
        let text = match reached.status() {
            Status::Stalemate => "gives stalemate".to_owned(),
            _ => format!("draws by {}", reached.draw_reason()?),
        };
        Some(self.about_result(text))
    }

    /// The score is a dead draw, and the opponent checks until a position comes round again, or as far as the line goes.
    fn perpetual_check(&self, refutation: &Sequence) -> Option<Reason> {
        let checks: Vec<_> = refutation
            .attacks()
            .map(|ply| refutation.after(ply))
            .take_while(|position| position.is_check())
            .map(Position::board)
            .collect();
        let repeats = (1..checks.len()).any(|count| checks[..count].contains(&checks[count]));
        let never_stops =
            checks.len() >= PERPETUAL_CHECKS && checks.len() == refutation.attacks().count();
        ((repeats || never_stops) && self.score.clamped_centipawns().abs() <= 5).then(|| {
            self.about_result(format!("allows perpetual check with {}", refutation.san(0)))
        })
    }

    /// What the move loses or what it fails to win, whichever is more, with its points.
    fn material(&self, refutation: &Sequence, better: &Sequence) -> Option<(Reason, i32)> {
        // By how many points the two lines differ at their ends.
        let difference = better.final_balance() + refutation.final_balance();
        let explains = |line: &Sequence| {
            line.gain()
                .filter(|&gain| difference > 0 && self.is_explained_by(line, gain))
        };
        let lost = explains(refutation);
        let own_moves = refutation.moves.iter().skip(1).step_by(2);
        let promotes = own_moves
            .chain([&self.played])
            .any(|own| own.is_promotion());
        let missed = explains(better)
            .filter(|gain| gain.ply > 0 || !self.takes_the_same())
            .filter(|gain| !(promotes && better.moves[gain.ply].is_promotion()));
        // A move that captures can lose as much again, where a better one would have kept it.
        let answer = refutation.by_itself();
        let given_back = explains(&answer).filter(|gain| {
            let is_trade = gain.ply == 0 && answer.moves[0].to() == self.played.to();
            !is_trade && !tactics::find(&answer, gain.ply).is_empty()
        });

        let is_serious = |gain: &Gain| gain.points >= SERIOUS;
        let owed = self.state.just_captured_on();
        let allowed =
            |line, gain: Option<Gain>| Some((wording::allowed(line, gain?), gain?.points));
        let overlooked =
            |gain: Option<Gain>| Some((wording::missed(better, gain?, owed), gain?.points));
        allowed(refutation, lost.filter(is_serious))
            .or_else(|| allowed(&answer, given_back.filter(is_serious)))
            .or_else(|| overlooked(missed.filter(is_serious)))
            .or_else(|| allowed(refutation, lost))
            .or_else(|| overlooked(missed))
    }

    /// Whether a gain can be why the scores differ. The later it comes in a line, the likelier it
    /// is to be an accident of that line.
    fn is_explained_by(&self, line: &Sequence, gain: Gain) -> bool {
        let is_piece = line.moves[..=gain.ply]
            .iter()
            .step_by(2)
            .any(|&played| takings(played) > 1);
        let is_in_proportion = self.loss() >= CENTIPAWNS_A_POINT * gain.points.min(5);
        let is_named = || !tactics::find(line, gain.ply).is_empty();
        let may_be_about_a_pawn = self.loss() <= MOST_FOR_A_PAWN
            || self.state.position().board().occupied().count() <= FEW_MEN;
        // A pawn that is offered, or could be taken back, is given by choice.
        let is_by_force = || {
            let wins = exchange(line.before(gain.ply), line.moves[gain.ply]) > 0;
            (wins || line.after(gain.ply).is_check()) && !line.takes_an_offer(gain.ply)
        };
        // So is a piece that takes something and is taken, where that costs less than it is worth.
        let is_sacrificed = gain.ply > 0
            && line.moves[gain.ply - 1].is_capture()
            && line.moves[gain.ply - 1].to() == line.moves[gain.ply].to()
            && self.loss() < 100 * gain.points.min(3);
        match gain.ply {
            3.. if is_sacrificed && !is_named() => false,
            2 if gain.points >= 5
                && !is_in_proportion
                && self.best_score.clamped_centipawns().abs() < WON =>
            {
                false
            }
            0..=2 if gain.points >= SERIOUS || is_piece => true,
            0..=2 => may_be_about_a_pawn && is_by_force(),
            _ if !is_piece || !is_in_proportion => false,
            3..=4 => gain.points >= SERIOUS || is_named(),
            _ => gain.points >= SERIOUS && (is_named() || line.is_forcing_up_to(gain.ply)),
        }
    }

    fn takes_the_same(&self) -> bool {
        self.played.is_capture()
            && self.played.to() == self.best.to()
            && self.played.from() != self.best.from()
    }

    /// What the move does to the outlook, when no reason is found.
    fn outlook(&self, refutation: &Sequence) -> Reason {
        let before = self.best_score.clamped_centipawns();
        let after = self.score.clamped_centipawns();
        let is_ruined = after <= -WON && before >= -2 * LEVEL && self.loss() >= 2 * LEVEL;
        let trades_down = !is_pawn_ending(self.state.position())
            && (0..refutation.moves.len().min(3)).any(|ply| is_pawn_ending(refutation.after(ply)));
        let text = if is_ruined && trades_down {
            "allows a trade into a lost pawn ending"
        } else if is_ruined && self.throws_win() {
            "turns a win into a loss"
        } else if self.throws_win() {
            "throws away the win"
        } else if is_ruined {
            "leads to a lost position"
        } else if after > LEVEL {
            "gives up part of the advantage"
        } else if before > LEVEL && after >= -LEVEL {
            "gives up the advantage"
        } else if before > LEVEL {
            "hands the advantage to the opponent"
        } else {
            "worsens the position"
        };
        self.about_result(text).with([Theme::Positional])
    }
}
