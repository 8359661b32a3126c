//! The task of finding what is wrong with a repertoire.

use shakmaty::Chess;

use super::{
    opponent::OpponentRequest,
    options::Options,
    repertoire,
    sources::Sources,
    task::{Control, Progress, Task},
    workbench::Workbench,
};
use crate::{
    analysis::Analyser,
    chess::{
        dialect::Dialect,
        fen,
        line::Line,
        side::Side,
        tree::{Tree, walk::Walk},
        typed,
    },
    error::{Error, Result, refuse},
    human::{Player, scale::Rating},
    report::format::WithNotes,
    study::{
        audit::{Audit, AuditGoal, Auditor},
        explorer::Explorer,
        repertoire::Opponent,
    },
};

/// What is asked, before any game is read.
pub(crate) struct AuditRequest {
    pub repertoire: Sources,
    pub side: Side,
    pub my_rating: Option<Rating>,
    /// Moves from the repertoire's start, as they were typed.
    pub after: String,
    pub opponent: OpponentRequest,
}

pub(crate) struct Auditing {
    analyser: Analyser,
    goal: AuditGoal,
    opponent: Opponent,
}

impl AuditRequest {
    pub(crate) fn check(&self) -> Result<()> {
        self.opponent.check()
    }

    /// Reads the repertoire and the games, which takes no engine.
    pub(crate) async fn read(
        self,
        analyser: Analyser,
        options: &Options,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Auditing> {
        self.check()?;
        let repertoire = repertoire::read(&self.repertoire, workbench, control).await?;
        let given = self.given(&repertoire)?;
        control.notes.warn_of(unconnected(&repertoire, &given));
        let reading = (self.opponent).read(self.side, options, workbench, control);
        let opponent = reading.await?;
        let own = workbench.config()?.rating.map(|typed| typed.0);
        let clock = opponent.player.time_control();
        let me =
            (self.my_rating.or(own)).map_or(opponent.player, |rating| Player::new(rating, clock));
        Ok(Auditing {
            analyser,
            opponent,
            goal: AuditGoal {
                repertoire,
                given,
                side: self.side,
                me,
            },
        })
    }

    /// The repertoire starts from the usual position if any of its games does, or else as its first does.
    fn given(&self, repertoire: &Tree) -> Result<Line> {
        let starts = repertoire.starts();
        let start = starts.first().filter(|_| !starts.contains(&Chess::new()));
        let dialect = Dialect::typed(self.repertoire.assumptions.language);
        let reading = typed::read_in(
            start.map(fen::write).as_deref(),
            &self.after,
            false,
            dialect,
        )
        .map_err(|fault| Error::Input(format!("in the moves to start after: {}", fault.cause)))?;
        let given = typed::main_line(reading.game)?;
        if repertoire.games() > 0 && repertoire.moves(given.end_position()).is_empty() {
            refuse!(
                "the repertoire has no move after {}",
                given.numbered_moves()
            );
        }
        Ok(given)
    }
}

/// A note on the chapters that start from a position to which no line leads.
fn unconnected(repertoire: &Tree, given: &Line) -> Option<String> {
    let start = Line::new(given.start().clone()).end();
    let walk = Walk::new(repertoire, start, |_, _| Some(1.0));
    let missed = repertoire.positions() - walk.visits.len().min(repertoire.positions());
    (missed > 0).then(|| {
        format!(
            "{missed} positions are in chapters that no written line leads to. Only a transposition brings them into the audit."
        )
    })
}

impl Auditing {
    pub(crate) fn positions(&self) -> usize {
        self.goal.repertoire.positions()
    }
}

impl Task for Auditing {
    type Output = Result<WithNotes<Audit>>;

    async fn run(self, control: &Control) -> Self::Output {
        let on_progress = |done, of| control.report(Progress::Reached { done, of });
        let requester = control.requester();
        let explorer = Explorer::new(&self.analyser, requester, &on_progress);
        let mut auditor = Auditor::new(&explorer, &self.opponent, &self.goal);
        let ended = control.unless_stopped(auditor.run()).await;
        let audit = auditor.findings(ended.transpose()?.is_some())?;
        Ok(WithNotes::new(audit, control.notes.texts()))
    }
}
