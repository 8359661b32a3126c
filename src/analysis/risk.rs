//! Adds to a report how likely a person is to go wrong, and with which move.

use shakmaty::{Chess, Move, Position, uci::UciMove};

use super::{
    reports::{Miss, MoveReport, PositionReport, Risk, Trap},
    scoring::Scores,
};
use crate::{
    chess::{notation, state::GameState},
    human::{self, COVERED_RATINGS, Player},
    metric::{
        classify::Class,
        risk::{self, Candidate, Prior},
        rounded,
    },
};

const TRAPS_SHOWN: usize = 3;
/// A move that fewer play is no trap.
const LEAST_TRAP_CHANCE: f64 = 0.01;
const REFUTATION_PLIES: usize = 5;
/// A bad move is a hard miss where at least this share of the player's peers make one too.
const HARD_MISS_CHANCE: f64 = 0.25;

/// A warning that starts with its subject, such as "the rating is".
pub(crate) fn beyond_the_data(subject: &str) -> String {
    let (lowest, highest) = (COVERED_RATINGS.start(), COVERED_RATINGS.end());
    format!(
        "{subject} outside the {lowest} to {highest} that the data covers, so the risk is that of the nearest rating within"
    )
}

/// `scores` is in the order of the report's moves. `maia` is an outside model's chances, if there is one.
pub(super) fn assess(
    report: &mut PositionReport,
    state: &GameState,
    scores: &Scores,
    player: &Player,
    maia: Option<Vec<(Move, f64)>>,
) {
    let source = if maia.is_some() { Prior::Maia } else { Prior::Own };
    let priors =
        maia.unwrap_or_else(|| human::move_chances(state.position(), state.last_move(), player));
    let candidates = scores.moves.iter().map(|one| Candidate {
        prior: priors
            .iter()
            .find(|(candidate, _)| *candidate == one.candidate)
            .map_or(0.0, |(_, chance)| *chance),
        score: one.score,
        by_depth: one.by_depth().collect(),
    });
    let chances = risk::chances(&candidates.collect::<Vec<_>>(), player, source);
    let (mut blunder, mut expected_loss) = (0.0, 0.0);
    for (one, chance) in report.moves.iter_mut().zip(chances) {
        one.probability = Some(rounded(chance, 6));
        blunder += if one.class == Class::Bad { chance } else { 0.0 };
        expected_loss += chance * one.loss;
    }
    let mistakes = report
        .moves
        .iter()
        .filter(|one| one.class != Class::Ok && one.probability >= Some(LEAST_TRAP_CHANCE));
    let mut traps: Vec<Trap> = mistakes.map(|one| trap(state.position(), one)).collect();
    traps.sort_by(|a, b| b.probability.unwrap_or(0.0).total_cmp(&a.probability.unwrap_or(0.0)));
    traps.truncate(TRAPS_SHOWN);
    report.risk = Some(Risk {
        rating: player.rating,
        time_control: format!("{}+{}", player.base_seconds, player.increment_seconds),
        blunder: rounded(blunder, 6),
        expected_loss: rounded(expected_loss, 4),
        beyond_the_data: !COVERED_RATINGS.contains(&player.rating),
        traps,
        miss: None,
    });
}

/// Says what kind of miss the move played was, if it was bad.
pub(super) fn judge_played(report: &mut PositionReport) {
    let missed = report.played().is_some_and(|played| played.class == Class::Bad);
    if let Some(risk) = report.risk.as_mut().filter(|_| missed) {
        risk.miss =
            Some(if risk.blunder >= HARD_MISS_CHANCE { Miss::Hard } else { Miss::Careless });
    }
}

/// A mistake with the engine's answer to it, as far as the engine's line is legal.
pub(super) fn trap(position: &Chess, mistake: &MoveReport) -> Trap {
    let mut position = position.clone();
    let line =
        mistake.uci.parse::<UciMove>().into_iter().chain(mistake.continuation.iter().copied());
    let sans = line.map_while(|next| {
        let legal = next.to_move(&position).ok()?;
        let san = notation::san(&position, legal);
        position.play_unchecked(legal);
        Some(san)
    });
    Trap {
        san: mistake.san.clone(),
        uci: mistake.uci.clone(),
        probability: mistake.probability,
        loss: mistake.loss,
        class: mistake.class,
        refutation: sans.skip(1).take(REFUTATION_PLIES).collect(),
    }
}
