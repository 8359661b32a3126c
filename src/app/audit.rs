//! The task of finding what is wrong with a repertoire.

use std::sync::Arc;

use shakmaty::Chess;

use super::{
    opponent::{LATEST_GAMES, OpponentRequest},
    options::Options,
    players::{self, repertoires},
    repertoire,
    sources::Sources,
    study::{Found, POSITION_BYTES, Study, StudyRequest},
    task::{Control, Progress, blocking, in_library},
    workbench::Workbench,
};
use crate::{
    analysis::Analyser,
    chess::{
        dialect::Dialect,
        fen,
        line::Line,
        pgn::Fault,
        repertoire::{Chapter, Repertoire},
        side::Side,
        typed,
    },
    engine::evaluator::Work,
    error::{Error, Result, refuse},
    human::{Player, scale::Rating},
    note::setting_to,
    study::{
        audit::{Audit, AuditGoal, AuditStart, Auditor},
        explorer::Explorer,
        ratings::Conditions,
        repertoire::Opponent,
    },
    text::printable,
};

pub(crate) struct AuditRequest {
    /// Without any, it is that of a player of the library.
    pub repertoire: Sources,
    pub player: Option<String>,
    /// Without it, the chapters must show one side.
    pub side: Option<Side>,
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
    /// With its owner's rating, if the library knows that.
    async fn repertoire(
        &self,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<(Arc<Repertoire>, Option<Rating>)> {
        let (library, name) = (&workbench.library, self.player.as_deref());
        if !self.repertoire.list.is_empty() && name.is_none() {
            return Ok((
                repertoire::read(&self.repertoire, self.side, workbench, control).await?,
                None,
            ));
        }
        let player = players::in_place_of("no repertoire is named", library, name).await?;
        let id = player.id;
        let games = in_library(library, move |library| library.moves_of_games(id)).await?;
        let latest = Vec::from_iter(
            games
                .iter()
                .take(LATEST_GAMES)
                .map(|game| Conditions::of(&game.facts)),
        );
        let rating = player.profile.rating.or(Conditions::usual(&latest).rating);
        if !self.repertoire.list.is_empty() {
            return Ok((
                repertoire::read(&self.repertoire, self.side, workbench, control).await?,
                rating,
            ));
        }
        let both = repertoires::current(&player, workbench, control).await?;
        let mut sides = Side::BOTH.to_vec();
        sides.retain(|&side| {
            both.get(side).side().is_some() && self.side.is_none_or(|wanted| wanted == side)
        });
        match sides[..] {
            [side] => Ok((Arc::clone(both.get(side)), rating)),
            [] => refuse!(
                "{} has no repertoire{}",
                player.name,
                self.side
                    .map_or(String::new(), |side| format!(" with {}", side.name()))
            ),
            _ => refuse!(
                "{} has a repertoire for each colour: give {} or {}",
                player.name,
                setting_to("side", "white"),
                setting_to("side", "black")
            ),
        }
    }
}

impl StudyRequest for AuditRequest {
    type Study = Auditing;

    fn check(&self) -> Result<()> {
        self.opponent.check()
    }

    /// Reads the repertoire and the games, which takes no engine.
    async fn read(
        self,
        analyser: Analyser,
        options: &Options,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Auditing> {
        let (repertoire, players_rating) = self.repertoire(workbench, control).await?;
        let Some(side) = repertoire.side() else {
            refuse!("there is no repertoire to audit");
        };
        let dialect = Dialect::typed(self.repertoire.assumptions.language);
        let lines = Arc::clone(&repertoire);
        let starts = blocking(move || starts(&lines, &self.after, dialect)).await?;
        control
            .notes
            .warn_of(about_scope(&repertoire, &starts[0].given));
        let reading = (self.opponent).read(side, options, workbench, control);
        let opponent = reading.await?;
        let own = players_rating.or(workbench.config()?.rating.map(|typed| typed.0));
        let clock = opponent.player.time_control();
        let me =
            (self.my_rating.or(own)).map_or(opponent.player, |rating| Player::new(rating, clock));
        Ok(Auditing {
            analyser,
            opponent,
            goal: AuditGoal {
                repertoire,
                starts,
                side,
                me,
            },
        })
    }
}

/// The start of each chapter that no other leads to, or else the position after the typed moves.
fn starts(repertoire: &Repertoire, after: &str, dialect: Dialect) -> Result<Vec<AuditStart>> {
    let roots = repertoire.roots()?;
    let start_of = |root: &&Chapter| AuditStart {
        title: (root.title().filter(|_| root.game.start != Chess::new())).map(printable),
        given: Line::new(root.game.start.clone()),
    };
    let starts = Vec::from_iter(roots.iter().map(start_of));
    if starts.is_empty() {
        refuse!("the repertoire has no moves but those that are marked as mistakes");
    }
    if after.trim().is_empty() {
        return Ok(starts);
    }
    // The moves are from the usual position, or else from that of a chapter.
    let origins = starts
        .iter()
        .map(|start| Some(fen::write(start.given.start())));
    let read = |origin: Option<String>| {
        let reading = typed::read_in(origin.as_deref(), after, false, dialect);
        let cause = |fault: Fault| format!("in the moves to start after: {}", fault.cause);
        typed::main_line(reading.map_err(|fault| Error::Input(cause(fault)))?.game)
    };
    let mut lines = Vec::from_iter([None].into_iter().chain(origins).map(read));
    lines.sort_by_key(|line| match line {
        Ok(line) => usize::from(repertoire.moves(line.end_position()).is_empty()),
        Err(_) => 2,
    });
    let given = lines.swap_remove(0)?;
    if repertoire.moves(given.end_position()).is_empty() {
        refuse!(
            "the repertoire has no move after {}",
            given.numbered_moves()
        );
    }
    Ok(vec![AuditStart { title: None, given }])
}

fn about_scope(repertoire: &Repertoire, given: &Line) -> Option<String> {
    let scope = repertoire.scope()?;
    let is_inside = *given.start() != Chess::new() || given.moves().len() >= scope.moves().len();
    (!is_inside).then(|| {
        format!(
            "The repertoire covers only {}. The opponent's other first moves are outside its scope, and are listed after its gaps.",
            scope.numbered_moves()
        )
    })
}

impl Study for Auditing {
    type Found = Audit;

    fn repertoire_positions(&self) -> usize {
        self.goal.repertoire.positions()
    }

    async fn run(self, control: &Control) -> Result<Audit> {
        let on_progress = |done, of| control.report(Progress::Reached { done, of });
        let requester = control.requester();
        let explorer = Explorer::new(&self.analyser, requester, &on_progress);
        let mut auditor = Auditor::new(&explorer, &self.opponent, &self.goal);
        let ended = control.unless_stopped(auditor.run()).await;
        let audit = auditor.findings(ended.transpose()?.is_some())?;
        Ok(audit)
    }
}

impl Found for Audit {
    fn work(&self) -> Work {
        self.work
    }

    fn bytes(&self) -> usize {
        self.nodes().count() * POSITION_BYTES
    }
}
