//! A list of named openings.

use serde_json::json;

use super::{
    document::{Block, Document, Entry, List, Section, Text},
    format::Report,
    json,
    position::SCHEMA,
};
use crate::chess::{fen, line::Line, openings::Opening};

pub(crate) struct OpeningList(pub Vec<&'static Opening>);

impl Report for OpeningList {
    fn document(&self) -> Document {
        let entry = |opening: &&Opening| {
            Entry::new(Text::faint(opening.eco) + " " + Text::strong(opening.name))
                .detail(Line::of(opening).numbered_moves())
        };
        let block = match self.0[..] {
            [] => Block::paragraph("No opening has such a name or code."),
            _ => Block::List(List::new(self.0.iter().map(entry).collect())),
        };
        Document {
            sections: vec![Section {
                blocks: vec![block],
                ..Section::default()
            }],
            ..Document::default()
        }
    }

    fn json(&self, _: &[String]) -> String {
        let openings = self.0.iter().map(|opening| {
            json!({
                "eco": opening.eco,
                "name": opening.name,
                "san": Vec::from_iter(opening.moves.split(' ')),
                "fen": fen::write(Line::of(opening).end_position()),
            })
        });
        json::line(&json!({ "schema": SCHEMA, "openings": Vec::from_iter(openings) }))
    }
}
