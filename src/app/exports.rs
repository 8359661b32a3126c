//! The methods that the crate exports on its analyser.

use super::{
    analyse::{AnalyseLine, AnalysePosition},
    options::Options,
    task::{Control, Task},
    workbench::Workbench,
};
use crate::{
    analysis::Analyser,
    chess::line::Line,
    error::Error,
    report::{line::LineReport, position::PositionReport},
};

impl Analyser {
    /// Checks the options and finds the engine.
    pub fn new(options: &Options) -> Result<Self, Error> {
        Workbench::new(options.clone()).analyser()
    }

    /// Analyses the position at the end of a line.
    pub async fn position(&self, line: &Line) -> Result<PositionReport, Error> {
        let analysis = AnalysePosition(self, line).run(&Control::default()).await?;
        Ok(PositionReport::new(&analysis, None))
    }

    /// Analyses every position of a line.
    pub async fn line(&self, line: &Line) -> Result<LineReport, Error> {
        let analyses = AnalyseLine(self, line).run(&Control::default()).await?;
        Ok(LineReport::new(line, &analyses))
    }
}
