//! The task of preparing against an opponent.

use std::sync::Arc;

use super::{
    opponent::OpponentRequest,
    options::Options,
    players::{self, repertoires},
    repertoire,
    sources::Sources,
    study::{Found, POSITION_BYTES, Study, StudyRequest},
    task::{Control, Progress},
    workbench::Workbench,
};
use crate::{
    analysis::Analyser,
    chess::{line::Line, repertoire::Repertoire, side::Side},
    engine::evaluator::Work,
    error::{Result, refuse},
    note::setting,
    report::prepare::Scouted,
    study::{
        explorer::Explorer,
        prepare::{Goal, Habits, Preparation, Prepared},
        repertoire::Opponent,
    },
};

const MAX_SIZE: usize = 200;
const MAX_LOSS: f64 = 10.0;

pub(crate) struct PrepareRequest {
    pub given: Line,
    pub side: Side,
    pub size: usize,
    pub max_loss: f64,
    pub repertoire: Sources,
    /// Without files, we keep the repertoire of this player of the library, or of its only one.
    pub player: Option<String>,
    pub no_repertoire: bool,
    pub opponent: OpponentRequest,
}

pub(crate) struct Prepare {
    analyser: Analyser,
    goal: Goal,
    opponent: Opponent,
}

impl PrepareRequest {
    async fn kept(&self, workbench: &Workbench, control: &Control) -> Result<Arc<Repertoire>> {
        if self.no_repertoire || !self.repertoire.list.is_empty() {
            return repertoire::read(&self.repertoire, Some(self.side), workbench, control).await;
        }
        let (opponent, name) = (self.opponent.name.as_deref(), self.player.as_deref());
        let Some(we) = players::against(opponent, &workbench.library, name, &control.notes).await?
        else {
            return Ok(Arc::default());
        };
        let kept = Arc::clone(
            repertoires::current(&we, workbench, control)
                .await?
                .get(self.side),
        );
        // Lines that the repertoire does not have are prepared from nothing.
        if !kept.has(self.given.end_position()) {
            return Ok(Arc::default());
        }
        control.notes.warn(format!(
            "The plan keeps {}'s repertoire. For one from nothing, give {}.",
            we.name,
            setting("no_repertoire")
        ));
        Ok(kept)
    }
}

impl StudyRequest for PrepareRequest {
    type Study = Prepare;

    fn check(&self) -> Result<()> {
        if !(1..=MAX_SIZE).contains(&self.size) {
            refuse!(
                "{} must be from 1 to {MAX_SIZE}, not {}",
                setting("size"),
                self.size
            );
        }
        if !(0.0..=MAX_LOSS).contains(&self.max_loss) {
            refuse!(
                "{} must be from 0 to {MAX_LOSS} pawns, not {}",
                setting("max_loss"),
                self.max_loss
            );
        }
        if self.given.end().choices() == 0 {
            refuse!("the game is over after these moves, so there is nothing to prepare");
        }
        self.opponent.check()
    }

    /// Reads the games and the repertoire, which takes no engine.
    async fn read(
        self,
        analyser: Analyser,
        options: &Options,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Prepare> {
        let kept = self.kept(workbench, control).await?;
        if kept.positions() > 0 && !kept.has(self.given.end_position()) {
            let note = "The repertoire does not have the position after the given moves.";
            control.notes.warn(note);
        }
        let reading = (self.opponent).read(self.side, options, workbench, control);
        Ok(Prepare {
            analyser,
            opponent: reading.await?,
            goal: Goal {
                given: self.given,
                side: self.side,
                size: self.size,
                max_loss: self.max_loss,
                kept,
            },
        })
    }
}

impl Study for Prepare {
    type Found = Prepared;

    fn repertoire_positions(&self) -> usize {
        self.goal.kept.positions()
    }

    /// The start of the text: whom it is against, and what their games tell without an engine.
    fn preview(&self, notes: Vec<String>) -> Option<String> {
        let Goal { given, side, .. } = &self.goal;
        let habits = Habits::of(&self.opponent, given, *side);
        let scouted = Scouted {
            opponent: &self.opponent,
            given,
            side: *side,
            habits: habits.as_ref(),
        };
        Some(scouted.preview(notes))
    }

    async fn run(self, control: &Control) -> Result<Prepared> {
        let on_progress = |done, of| control.report(Progress::Reached { done, of });
        let requester = control.requester();
        let explorer = Explorer::new(&self.analyser, requester, &on_progress);
        let mut preparation = Preparation::new(&explorer, &self.opponent, &self.goal);
        let ended = control.unless_stopped(preparation.run()).await;
        let prepared = preparation.findings(ended.transpose()?.is_some());
        Ok(prepared)
    }
}

impl Found for Prepared {
    fn work(&self) -> Work {
        self.work
    }

    fn bytes(&self) -> usize {
        self.tree.nodes.len() * POSITION_BYTES
    }
}
