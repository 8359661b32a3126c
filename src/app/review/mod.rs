//! The task of reviewing one player's games.

mod selection;

use self::selection::ChosenGames;
use super::{
    options::Options,
    sources::{Sources, Whose},
    task::{Control, Progress, Task},
    workbench::Workbench,
};
use crate::{
    analysis::Analyser,
    error::Result,
    report::{format::WithNotes, review::Reviewed},
    study::{explorer::Explorer, review::Reviewer},
};

/// What is asked, before any game is read.
pub(crate) struct ReviewRequest {
    pub games: Sources,
    pub player: Option<String>,
}

pub(crate) struct Reviewing {
    analyser: Analyser,
    selection: ChosenGames,
}

impl ReviewRequest {
    pub(crate) fn check(&self) -> Result<()> {
        self.whose().map(drop)
    }

    fn whose(&self) -> Result<Whose> {
        Whose::named(self.player.as_deref(), "player")
    }

    /// Reads the games, which takes no engine. The options' rating and clock come before theirs.
    pub(crate) async fn read(
        self,
        analyser: Analyser,
        options: &Options,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Reviewing> {
        let whose = self.whose()?;
        let selection = selection::read(self.games, whose, options, workbench, control).await?;
        Ok(Reviewing {
            analyser,
            selection,
        })
    }
}

impl Task for Reviewing {
    type Output = Result<WithNotes<Reviewed>>;

    async fn run(self, control: &Control) -> Self::Output {
        let on_progress = |done, of| control.report(Progress::Reached { done, of });
        let explorer = Explorer::new(&self.analyser, control.requester(), &on_progress);
        let reviewer = Reviewer::new(&explorer, &self.selection.games);
        let ended = control.unless_stopped(reviewer.run()).await;
        ended.transpose()?;
        let reviewed = Reviewed {
            review: reviewer.findings(self.selection.player),
            left_out: self.selection.left_out,
        };
        Ok(WithNotes::new(reviewed, control.notes.texts()))
    }
}
