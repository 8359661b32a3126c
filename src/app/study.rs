//! What the studies have in common, so that each front end runs all of them in one way: a request
//! is checked, its files are read, and the study runs to a result that has every format.

use super::{options::Options, task::Control, workbench::Workbench};
use crate::{
    analysis::{Analyser, METHOD, settings::Settings},
    engine::evaluator::{Limit, Work},
    error::Result,
    library::MadeBy,
    metric::classify::Scale,
    report::format::{Report, WithNotes},
};

/// About what a position of a result takes in memory.
pub(super) const POSITION_BYTES: usize = 3_000;

/// What is asked, before any game is read.
pub(crate) trait StudyRequest: Send + 'static {
    type Study: Study;

    fn check(&self) -> Result<()>;

    /// Reads the games and the repertoire of a request that was checked. This takes no engine.
    fn read(
        self,
        analyser: Analyser,
        options: &Options,
        workbench: &Workbench,
        control: &Control,
    ) -> impl Future<Output = Result<Self::Study>> + Send;
}

/// A study that has all its input.
pub(crate) trait Study: Send {
    type Found: Found;

    /// The size of the repertoire that it was given.
    fn repertoire_positions(&self) -> usize {
        0
    }

    /// The start of its text, if that can be told before the engines begin.
    fn preview(&self, _notes: Vec<String>) -> Option<String> {
        None
    }

    /// If it is stopped, it gives what it has.
    fn run(self, control: &Control) -> impl Future<Output = Result<Self::Found>> + Send;
}

/// What a study found.
pub(crate) trait Found: Report + Send + Sync + 'static {
    fn work(&self) -> Work;

    /// About what it takes in memory.
    fn bytes(&self) -> usize;

    /// Puzzles to take home, as PGN.
    fn homework(&self) -> Option<String> {
        None
    }
}

/// What is stored with a result, to say how it came about.
pub(crate) async fn made_by(analyser: &Analyser) -> Result<MadeBy> {
    let Settings {
        limit,
        exhaustive,
        thresholds,
        ..
    } = &analyser.settings;
    let search = match limit {
        Limit::Depth(depth) => format!("depth {depth}"),
        Limit::Nodes(nodes) => format!("{nodes} nodes"),
        Limit::Milliseconds(time) => format!("{time} ms"),
    };
    let unit = if thresholds.scale == Scale::Pawns {
        "pawns"
    } else {
        "points"
    };
    let (ok, bad, model) = (
        thresholds.ok,
        thresholds.bad,
        analyser.human_model.identity().await?,
    );
    Ok(MadeBy {
        engine: analyser.evaluator.name().await?.0,
        search: search + if *exhaustive { ", exhaustive" } else { "" },
        method: format!("analysis {METHOD}, {model}, ok under {ok} and bad from {bad} {unit}"),
    })
}

pub(crate) async fn run<S: Study>(study: S, control: &Control) -> Result<WithNotes<S::Found>> {
    let found = study.run(control).await?;
    Ok(WithNotes {
        has_gap: control.notes.has_gap(),
        ..WithNotes::new(found, control.notes.texts())
    })
}
