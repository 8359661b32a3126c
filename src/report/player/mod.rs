//! Where the library's players stand, and what an update has changed.

mod document;
mod json;
mod news;

#[cfg(feature = "server")]
pub(crate) use self::json::{PlayerReport, UpdateReport};
pub(crate) use self::news::{News, Updated};
use super::{
    document::Document,
    format::Report,
    json::{line, line_with_notes},
};
use crate::study::overview::Overview;

pub(crate) struct Everyone(pub Vec<Overview>);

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
