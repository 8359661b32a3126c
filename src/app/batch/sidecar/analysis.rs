//! One position's analysis as a sidecar holds it. What can be worked out from the rest is left out.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Move};

use super::header::Header;
use crate::{
    analysis::{Analysis, Metrics, Miss, Risk, RiskAtRating, Verdict, link_to_best},
    app::stored::{StoredVerdict, read_move, write_move},
    chess::score::{Eval, Score},
    engine::evaluator::Work,
    human::{Player, scale::Rating},
    metric::classify::Flag,
    study::batch::PlannedPosition,
};

/// Moves are in UCI, and scores are from the mover's view.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredAnalysis {
    pub moves: Vec<StoredVerdict>,
    pub own_search: Option<(u8, Eval)>,
    pub sharpness_range: Option<[f64; 2]>,
    pub flags: Vec<Flag>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<StoredRisk>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traps: Vec<StoredVerdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metrics: Option<Metrics>,
    pub work: Work,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredRisk {
    pub rating: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given: Option<Rating>,
    pub opponent_lead: i16,
    pub time_control: [u32; 2],
    pub chances: Vec<(String, f64)>,
    pub bad_chances: Vec<(String, f64)>,
    pub blunder: f64,
    pub by_rating: Vec<RiskAtRating>,
    pub expected_loss: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub miss: Option<(String, Miss)>,
}

impl StoredAnalysis {
    pub(super) fn new(analysis: &Analysis) -> Self {
        Self {
            moves: analysis.moves.iter().map(StoredVerdict::new).collect(),
            own_search: (analysis.own_search).map(|(depth, score)| (depth, score.eval())),
            sharpness_range: analysis.sharpness_range,
            flags: analysis.flags.clone(),
            risk: analysis.risk.as_ref().map(StoredRisk::new),
            traps: analysis.traps.iter().map(StoredVerdict::new).collect(),
            metrics: analysis.metrics,
            work: analysis.work,
        }
    }

    /// `None` if it is not about this position.
    pub(super) fn restore(self, planned: &PlannedPosition, header: &Header) -> Option<Analysis> {
        let position = planned.state.position();
        let restore_all = |stored: Vec<StoredVerdict>| -> Option<Vec<Verdict>> {
            let verdicts = stored.into_iter().map(|one| one.restore(position));
            verdicts.collect()
        };
        let mut moves = restore_all(self.moves)?;
        link_to_best(&mut moves);
        let mut traps = restore_all(self.traps)?;
        for trap in &mut traps {
            trap.better = moves.first().cloned().map(Arc::new);
        }
        let risk = match self.risk {
            Some(risk) => Some(risk.restore(position, &traps)?),
            None => None,
        };
        let player = risk.as_ref().map(|risk| risk.player).or(planned.player);
        Some(Analysis {
            state: match moves[..] {
                [] => planned.state.clone(),
                _ => planned.state.played_on(),
            },
            engine: header.engine_name()?.to_owned(),
            settings: header.settings_for(player)?,
            moves,
            own_search: (self.own_search).map(|(depth, eval)| (depth, Score::new(eval))),
            sharpness_range: self.sharpness_range,
            flags: self.flags,
            risk,
            traps,
            metrics: self.metrics,
            work: self.work,
        })
    }
}

impl StoredRisk {
    fn new(risk: &Risk) -> Self {
        let write = |&(legal, chance): &(Move, f64)| (write_move(legal), chance);
        Self {
            rating: risk.player.rating,
            given: risk.player.given,
            opponent_lead: risk.player.opponent_lead,
            time_control: [risk.player.base_seconds, risk.player.increment_seconds],
            chances: risk.chances.iter().map(write).collect(),
            bad_chances: risk.bad_chances.iter().map(write).collect(),
            blunder: risk.blunder,
            by_rating: risk.by_rating.clone(),
            expected_loss: risk.expected_loss,
            miss: (risk.stored_miss).map(|(legal, miss)| (write_move(legal), miss)),
        }
    }

    fn restore(self, position: &Chess, traps: &[Verdict]) -> Option<Risk> {
        let read = |(uci, chance): &(String, f64)| Some((read_move(position, uci)?, *chance));
        let [base_seconds, increment_seconds] = self.time_control;
        Some(Risk {
            player: Player {
                rating: self.rating,
                given: self.given,
                opponent_lead: self.opponent_lead,
                base_seconds,
                increment_seconds,
            },
            chances: self.chances.iter().map(read).collect::<Option<_>>()?,
            bad_chances: self.bad_chances.iter().map(read).collect::<Option<_>>()?,
            blunder: self.blunder,
            by_rating: self.by_rating,
            expected_loss: self.expected_loss,
            traps: traps.iter().map(|trap| trap.legal).collect(),
            stored_miss: (self.miss)
                .and_then(|(uci, miss)| Some((read_move(position, &uci)?, miss))),
        })
    }
}
