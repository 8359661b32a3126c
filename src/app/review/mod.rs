//! The task of reviewing one player's games.

mod selection;

use self::selection::ChosenGames;
use super::{
    options::Options,
    sources::{Sources, Whose},
    study::{Found, POSITION_BYTES, Study, StudyRequest},
    task::{Control, Progress},
    workbench::Workbench,
};
use crate::{
    analysis::Analyser,
    engine::evaluator::Work,
    error::Result,
    report::review::Reviewed,
    study::{explorer::Explorer, review::Reviewer},
};

pub(crate) struct ReviewRequest {
    pub games: Sources,
    pub player: Option<String>,
}

pub(crate) struct Reviewing {
    analyser: Analyser,
    selection: ChosenGames,
}

impl ReviewRequest {
    fn whose(&self) -> Result<Whose> {
        Whose::named(self.player.as_deref(), "player")
    }
}

impl StudyRequest for ReviewRequest {
    type Study = Reviewing;

    fn check(&self) -> Result<()> {
        self.whose().map(drop)
    }

    /// Reads the games, which takes no engine. The options' rating and clock come before theirs.
    async fn read(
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

impl Study for Reviewing {
    type Found = Reviewed;

    async fn run(self, control: &Control) -> Result<Reviewed> {
        let on_progress = |done, of| control.report(Progress::Reached { done, of });
        let explorer = Explorer::new(&self.analyser, control.requester(), &on_progress);
        let reviewer = Reviewer::new(&explorer, &self.selection.games);
        let ended = control.unless_stopped(reviewer.run()).await;
        ended.transpose()?;
        let reviewed = Reviewed {
            review: reviewer.findings(self.selection.player),
            left_out: self.selection.left_out,
        };
        Ok(reviewed)
    }
}

impl Found for Reviewed {
    fn work(&self) -> Work {
        self.review.work
    }

    fn bytes(&self) -> usize {
        let moves = self.review.games.iter().map(|game| game.moves.len());
        moves.sum::<usize>() * POSITION_BYTES
    }

    fn homework(&self) -> Option<String> {
        Some(Reviewed::homework(self))
    }
}
