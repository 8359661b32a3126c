//! Orders sound moves by how likely the reply is to be a bad one.

use std::iter;

use futures_util::TryStreamExt;
use shakmaty::Move;

use super::explorer::Explorer;
use crate::{
    analysis::{Effort, Verdict},
    chess::state::GameState,
    error::Result,
    metric::classify::Class,
};

/// Only so many of the best are compared.
const MOST_MOVES: usize = 8;

/// `moves` is sorted best first. Gives the risk after each of those that were compared, in their new order.
pub(crate) async fn put_first(
    explorer: &Explorer<'_>,
    state: &GameState,
    moves: &mut [&Verdict],
) -> Result<Vec<(Move, f64)>> {
    // Beside a mate, no other move is worth a thought.
    let is_sound = |one: &&&Verdict| one.class == Class::Ok && !one.best().score.is_mate();
    let count = moves.iter().take(MOST_MOVES).take_while(is_sound).count();
    let sound = &mut moves[..count];
    let analyser = &explorer.analyser.with_effort(Effort::WITHOUT_TRAPS);
    let risk_after = async |legal: Move| {
        let analysis = explorer.analyse(analyser, &state.after(legal), &[]).await;
        analysis.map(|analysis| analysis.risk.map_or(0.0, |risk| risk.blunder))
    };
    let looks = Vec::from_iter(sound.iter().map(|one| risk_after(one.legal)));
    let risks: Vec<f64> = explorer.side_by_side(looks).try_collect().await?;
    let mut ranked = Vec::from_iter(iter::zip(sound.iter().copied(), risks));
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    for (place, (verdict, _)) in iter::zip(sound, &ranked) {
        *place = verdict;
    }
    Ok(ranked
        .iter()
        .map(|(one, risk)| (one.legal, *risk))
        .collect())
}
