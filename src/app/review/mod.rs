//! The task of reviewing one player's games.

mod selection;

use self::selection::Selection;
use super::{
    options::Options,
    sources::Sources,
    task::{Control, Progress, Task},
    workbench::Workbench,
};
use crate::{
    analysis::Analyser,
    error::{Result, refuse},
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
    selection: Selection,
}

impl ReviewRequest {
    pub(crate) fn check(&self) -> Result<()> {
        if (self.player.as_ref()).is_some_and(|name| !name.contains(char::is_alphanumeric)) {
            refuse!("the player's name is empty");
        }
        Ok(())
    }

    /// Reads the games, which takes no engine. The options' rating and clock come before theirs.
    pub(crate) async fn read(
        self,
        analyser: Analyser,
        options: &Options,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Reviewing> {
        self.check()?;
        let reading = selection::read(self.games, self.player, workbench, control);
        let selection = reading.await?.select(options, &control.notes)?;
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
