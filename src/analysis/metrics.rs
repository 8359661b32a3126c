//! The other published measures, from the searches that were made anyway.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use shakmaty::{Position, uci::UciMove};

use super::scores::Scores;
use crate::{
    chess::score::{Mover, Score},
    metric::{complexity, rounded},
};

const GUID_BRATKO_DEPTH: u8 = 12;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct Metrics {
    pub complexity: f64,
    pub wdl_sharpness: Option<f64>,
    pub fragility: f64,
}

pub(super) fn measure(scores: &Scores) -> Metrics {
    let deepest = scores.position.last().depth.min(GUID_BRATKO_DEPTH);
    let steps: Vec<_> = (2..=deepest)
        .filter_map(|depth| two_best(scores, depth))
        .collect();
    Metrics {
        complexity: rounded(complexity::guid_bratko(&steps), 2),
        wdl_sharpness: scores
            .position
            .last()
            .wdl
            .map(|wdl| rounded(complexity::wdl_sharpness(wdl), 4)),
        fragility: rounded(
            complexity::fragility(scores.question.state.position().board()),
            4,
        ),
    }
}

/// The best move at a depth and the two best scores. A move's own search is one ply shorter.
fn two_best(scores: &Scores, depth: u8) -> Option<(UciMove, [Score<Mover>; 2])> {
    let at_depth = scores.moves.iter().map(|one| {
        let within = one
            .by_depth()
            .enumerate()
            .take_while(|&(index, (reached, _))| index == 0 || reached < depth);
        (
            Reverse(within.last().map_or(one.score, |(_, (_, score))| score)),
            UciMove::from_chess960(one.legal),
        )
    });
    let mut ranked: Vec<_> = at_depth.collect();
    ranked.sort_by_key(|(score, _)| *score);
    let [(Reverse(best), best_move), (Reverse(second), _), ..] = ranked[..] else {
        return None;
    };
    Some((best_move, [best, second]))
}
