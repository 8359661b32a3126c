//! The task of analysing a line's end or each of its positions, and of looking ahead from there.
//! Dropping it stops it.

use super::task::{Control, Progress, Task};
use crate::{
    analysis::{Analyser, Analysis},
    chess::line::Line,
    error::{Error, Result, refuse},
    note::setting,
    study::{
        self,
        explorer::Explorer,
        forecast::{FORECAST, Forecast},
    },
};

pub(crate) struct Analyse<'a> {
    pub analyser: &'a Analyser,
    pub line: &'a Line,
    /// Every position is analysed, and not only the last.
    pub is_whole_line: bool,
    /// How far to look ahead. By default a whole line gets a forecast, and one position none.
    pub ahead: Option<usize>,
}

pub(crate) struct Analysed {
    /// The last is that of the line's end.
    pub analyses: Vec<Analysis>,
    pub forecast: Option<Forecast>,
}

pub(super) fn checked_plies(ahead: Option<usize>, usual: usize) -> Result<usize> {
    let (plies, most) = (ahead.unwrap_or(usual), FORECAST.most_plies);
    if plies > most {
        refuse!(
            "{} must be from 0 to {most} plies, not {plies}",
            setting("ahead")
        );
    }
    Ok(plies)
}

impl Task for Analyse<'_> {
    type Output = Result<Analysed>;

    async fn run(self, control: &Control) -> Self::Output {
        let Self { analyser, line, .. } = self;
        let usual = if self.is_whole_line {
            FORECAST.usual_plies
        } else {
            0
        };
        let plies = checked_plies(self.ahead, usual)?;
        let mut steps = line.steps();
        if !self.is_whole_line {
            steps.drain(..line.moves().len());
        }
        let moves = steps.iter().map(|(state, _)| state.choices() as u64);
        control.report(Progress::Total(moves.sum()));
        let requester = control.counting_moves();
        let analysing = study::line::analyse(analyser, &steps, &requester);
        let mut analyses = control
            .unless_stopped(analysing)
            .await
            .ok_or(Error::Stopped)??;

        let on_progress = |done, of| control.report(Progress::Reached { done, of });
        let explorer = Explorer::new(analyser, control.requester(), &on_progress);
        let player = analyser.player_or_anyone();
        let end = analyses.last_mut().expect("a line has an end");
        let forecasting = Forecast::make(&explorer, line, end, player, plies);
        let forecast = control
            .unless_stopped(forecasting)
            .await
            .unwrap_or_else(|| {
                control
                    .notes
                    .gap("The forecast was stopped, and is left out.");
                Ok(None)
            })?;
        end.work += explorer.work();
        study::line::link_refutations(&mut analyses, line.moves());
        Ok(Analysed { analyses, forecast })
    }
}
