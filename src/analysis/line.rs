//! Analyses the positions of a line side by side, so that no engine waits between them.

use futures_util::{StreamExt, TryStreamExt, stream};

use super::{Analyser, Errand, reports::LineReport};
use crate::{chess::line::Line, error::Result};

impl Analyser {
    pub(crate) async fn analyse_line(&self, line: &Line, errand: &Errand) -> Result<LineReport> {
        let reports = line.steps().into_iter().zip(0..).map(|((state, played), ply)| async move {
            self.analyse(&state, played, errand, ply).await.map(|report| (ply, report))
        });
        // In any order, so that one slow position does not hold back the start of others.
        let mut reports: Vec<_> =
            stream::iter(reports).buffer_unordered(self.positions_at_once()).try_collect().await?;
        reports.sort_by_key(|(ply, _)| *ply);
        Ok(LineReport::new(reports.into_iter().map(|(_, report)| report).collect()))
    }
}
