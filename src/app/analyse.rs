//! The tasks of analysing one position, and each position of a line. Dropping one stops it.

use super::task::{Control, Progress, Task};
use crate::{
    analysis::{Analyser, Analysis},
    chess::line::Line,
    error::Result,
    study,
};

/// The position at the end of the line.
pub(crate) struct AnalysePosition<'a>(pub &'a Analyser, pub &'a Line);

pub(crate) struct AnalyseLine<'a>(pub &'a Analyser, pub &'a Line);

impl Task for AnalysePosition<'_> {
    type Output = Result<Analysis>;

    async fn run(self, control: &Control) -> Self::Output {
        let Self(analyser, line) = self;
        let state = line.end();
        control.report(Progress::Total(state.choices() as u64));
        analyser
            .analyse(&state, &[], &control.counting_moves(), 0)
            .await
    }
}

impl Task for AnalyseLine<'_> {
    type Output = Result<Vec<Analysis>>;

    async fn run(self, control: &Control) -> Self::Output {
        let Self(analyser, line) = self;
        let moves = line
            .steps()
            .into_iter()
            .map(|(state, _)| state.choices() as u64);
        control.report(Progress::Total(moves.sum()));
        study::line::analyse(analyser, line, &control.counting_moves()).await
    }
}
