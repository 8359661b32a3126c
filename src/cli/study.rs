//! Runs any study, and writes what it found.

use indicatif::ProgressBar;

use super::{
    document::Outputs,
    exit::{self, Outcome, Stop},
    progress,
};
use crate::app::{
    Workbench,
    study::{self, Found, Study, StudyRequest},
    task::Control,
};

/// A command from its start, from which on a signal stops it in good order.
pub(super) struct Run {
    pub control: Control,
    bar: ProgressBar,
}

impl Run {
    /// Its progress counts `things`.
    pub(super) fn begin(things: &'static str) -> Self {
        let (control, bar) = progress::control(things);
        exit::stop_at_signal(&control);
        Self { control, bar }
    }

    pub(super) async fn study(
        &self,
        request: impl StudyRequest,
        workbench: &Workbench,
        mut outputs: Outputs,
    ) -> Outcome {
        let Self { control, bar } = self;
        request.check()?;
        let options = workbench.options();
        let analyser = workbench.analyser_noting(options, &control.notes)?;
        let read = request.read(analyser, options, workbench, control).await?;
        // There is something to read while the engines work.
        outputs.preview(|notes| read.preview(notes), control)?;
        let report = study::run(read, control).await?;
        bar.finish_and_clear();
        let homework = report.found.homework();
        let written = outputs.write(&report, homework.as_deref(), control);
        workbench.shut_down().await;
        match Stop::after(control) {
            Err(Stop::Interrupted) if !matches!(written, Err(Stop::Failed(_))) => {
                Err(Stop::Interrupted)
            }
            ending => written.and(ending),
        }
    }
}
