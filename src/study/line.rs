//! Analyses the positions of a line side by side, so that no engine waits between them.

use futures_util::{StreamExt, TryStreamExt, stream};
use shakmaty::Move;

use crate::{
    analysis::{Analyser, Analysis, Requester},
    chess::state::GameState,
    error::Result,
};

/// Each step is a position with the move that is played there.
pub(crate) async fn analyse(
    analyser: &Analyser,
    steps: &[(GameState, Option<Move>)],
    requester: &Requester,
) -> Result<Vec<Analysis>> {
    let analyses = Vec::from_iter((0..).zip(steps).map(|(ply, (state, played))| async move {
        let analysis = (analyser.analyse(state, played.as_slice(), requester, ply)).await?;
        requester.tell_if_mistake(
            state.position(),
            played.and_then(|one| analysis.verdict_on(one)),
        );
        Result::<_>::Ok((ply, analysis))
    }));
    // In any order, so that one slow position does not hold back the start of others.
    let mut analyses: Vec<_> = stream::iter(analyses)
        .buffer_unordered(analyser.positions_at_once())
        .try_collect()
        .await?;
    analyses.sort_by_key(|(ply, _)| *ply);
    Ok(analyses.into_iter().map(|(_, analysis)| analysis).collect())
}

/// Each mistake among the moves gets its refutation from the analysis of the next position.
pub(crate) fn link_refutations(analyses: &mut [Analysis], moves: &[Move]) {
    for (ply, &played) in moves.iter().enumerate() {
        if let Some([before, after]) = analyses.get_mut(ply..ply + 2) {
            before.refute_with(played, after);
        }
    }
}
