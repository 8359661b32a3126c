//! Analyses the positions of a line side by side, so that no engine waits between them.

use futures_util::{StreamExt, TryStreamExt, stream};

use crate::{
    analysis::{Analyser, Analysis, Requester},
    chess::line::Line,
    error::Result,
};

/// One more than the line has moves.
pub(crate) async fn analyse(
    analyser: &Analyser,
    line: &Line,
    requester: &Requester,
) -> Result<Vec<Analysis>> {
    let analyses = (0..)
        .zip(line.steps())
        .map(|(ply, (state, played))| async move {
            let analysis = analyser
                .analyse(&state, played.as_slice(), requester, ply)
                .await;
            analysis.map(|analysis| (ply, analysis))
        });
    // In any order, so that one slow position does not hold back the start of others.
    let mut analyses: Vec<_> = stream::iter(analyses)
        .buffer_unordered(analyser.positions_at_once())
        .try_collect()
        .await?;
    analyses.sort_by_key(|(ply, _)| *ply);
    let mut analyses = Vec::from_iter(analyses.into_iter().map(|(_, analysis)| analysis));
    for (ply, &played) in line.moves().iter().enumerate() {
        let (earlier, later) = analyses.split_at_mut(ply + 1);
        earlier[ply].refute_with(played, &later[0]);
    }
    Ok(analyses)
}
