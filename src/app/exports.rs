//! The methods that the crate exports on its analyser.

use super::{
    analyse::Analyse,
    options::Options,
    task::{Control, Task},
    workbench::Workbench,
};
use crate::{
    analysis::{Analyser, Analysis},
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
        let analyses = self.analyses(line, false).await?;
        Ok(PositionReport::new(&analyses[0], None))
    }

    /// Analyses every position of a line.
    pub async fn line(&self, line: &Line) -> Result<LineReport, Error> {
        let analyses = self.analyses(line, true).await?;
        Ok(LineReport::new(line, &analyses, None))
    }

    async fn analyses(&self, line: &Line, is_whole_line: bool) -> Result<Vec<Analysis>, Error> {
        let task = Analyse {
            analyser: self,
            line,
            is_whole_line,
            ahead: Some(0),
        };
        Ok(task.run(&Control::default()).await?.analyses)
    }
}
