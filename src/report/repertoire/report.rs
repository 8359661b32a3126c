//! The choice of format.

use super::{
    audit_sheet,
    json::{AuditReport, PrepareReport},
    pgn, prepare_sheet,
};
use crate::{
    chess::pgn::{Game, write_game},
    engine::evaluator::Work,
    report::{format::Format, json, playthrough::Playthrough, sheet::Sheet},
    study::{audit::Audit, prepare::Prepared, repertoire::RepertoireTree},
};

pub(crate) struct Report {
    findings: Findings,
    /// About the inputs.
    pub notes: Vec<String>,
}

enum Findings {
    Preparation(Prepared),
    Audit(Audit),
}

impl Report {
    pub(crate) fn of_preparation(prepared: Prepared, notes: Vec<String>) -> Self {
        let findings = Findings::Preparation(prepared);
        Self { findings, notes }
    }

    pub(crate) fn of_audit(audit: Audit, notes: Vec<String>) -> Self {
        let findings = Findings::Audit(audit);
        Self { findings, notes }
    }

    pub(crate) fn work(&self) -> Work {
        match &self.findings {
            Findings::Preparation(prepared) => prepared.work,
            Findings::Audit(audit) => audit.work,
        }
    }

    pub(crate) fn tree(&self) -> &RepertoireTree {
        match &self.findings {
            Findings::Preparation(prepared) => &prepared.tree,
            Findings::Audit(audit) => &audit.tree,
        }
    }

    pub(crate) fn write(&self, format: Format) -> String {
        let notes = &self.notes;
        match (format, &self.findings) {
            (Format::Text, _) => self.sheet().text(),
            (Format::Html, _) => self.sheet().html(self.playthroughs()),
            (Format::Pgn, _) => write_game(&self.game()),
            (Format::Json, Findings::Preparation(prepared)) => {
                json::line(&PrepareReport::new(prepared, notes))
            }
            (Format::Json, Findings::Audit(audit)) => json::line(&AuditReport::new(audit, notes)),
        }
    }

    fn game(&self) -> Game {
        match &self.findings {
            Findings::Preparation(prepared) => pgn::of_preparation(prepared, &self.sheet()),
            Findings::Audit(audit) => pgn::of_audit(audit, &self.sheet()),
        }
    }

    /// The sheet's entries add their lines to these.
    fn playthroughs(&self) -> Vec<Playthrough> {
        let tree = self.tree();
        let mut repertoire = self.game();
        // The page has said it all already.
        repertoire.main_line.introduction.clear();
        let mut games = vec![("Your repertoire", repertoire)];
        if matches!(&self.findings, Findings::Preparation(prepared) if prepared.habits.is_some()) {
            games.push(("Their games", Game::of(&tree.given)));
        }
        let playthrough =
            |(title, game): &(&str, Game)| Playthrough::titled(game, title, tree.side);
        games.iter().map(playthrough).collect()
    }

    fn sheet(&self) -> Sheet {
        match &self.findings {
            Findings::Preparation(prepared) => prepare_sheet::whole(prepared, &self.notes),
            Findings::Audit(audit) => audit_sheet::whole(audit, &self.notes),
        }
    }
}
