//! Where the library's players stand, and what an update has changed.

mod document;
mod json;

#[cfg(feature = "server")]
pub(crate) use self::json::{PlayerReport, UpdateReport};
use super::{
    document::Document,
    format::Report,
    json::{line, line_with_notes},
};
use crate::{
    engine::evaluator::Work,
    library::ErrorTotals,
    study::{departures::Departures, overview::Overview},
};

pub(crate) struct Everyone(pub Vec<Overview>);

pub(crate) struct Updated {
    pub players: Vec<News>,
    pub work: Work,
}

/// What an update has done for one player.
pub(crate) struct News {
    pub overview: Overview,
    pub new_games: usize,
    /// Of the games that it reviewed, which may have been fetched earlier.
    pub reviewed: Vec<ErrorTotals>,
    /// In the games that were waiting for a review.
    pub departures: Departures,
}

impl Report for Overview {
    fn document(&self) -> Document {
        document::overview(self)
    }

    fn json(&self, notes: &[String]) -> String {
        line_with_notes(&json::PlayerReport::new(self), notes)
    }
}

impl Report for Everyone {
    fn document(&self) -> Document {
        document::everyone(&self.0)
    }

    fn json(&self, notes: &[String]) -> String {
        line_with_notes(&json::PlayerList::new(&self.0), notes)
    }
}

impl Report for Updated {
    fn document(&self) -> Document {
        Document {
            sections: self.players.iter().map(document::news).collect(),
            ..Document::default()
        }
    }

    fn json(&self, notes: &[String]) -> String {
        line(&json::UpdateReport::new(self, notes))
    }
}
