//! The input again, with our comments and glyphs in place of any that we added before.

use std::{
    collections::HashMap,
    io::{self, Write},
};

use shakmaty::Chess;

use super::{Analysed, Writer};
use crate::{
    analysis::{batch::Spot, reports::PositionReport},
    chess::{
        notation,
        pgn::{self, Variation},
    },
    report::annotation,
};

pub(super) struct Annotated;

type Reports<'a> = HashMap<(&'a str, usize), &'a PositionReport>;

impl Writer for Annotated {
    fn record(
        &mut self,
        Analysed { plan, record, reports }: Analysed,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let reports: Reports =
            plan.spots.iter().map(|spot| (spot.path.as_str(), spot.ply)).zip(reports).collect();
        let mut game = record.game.clone();
        if record.fields != game.tags {
            for (name, value) in &record.fields {
                let name: String =
                    name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
                // These three would change how the game is read, and a tag's name starts with a letter.
                let is_reserved = ["FEN", "SetUp", "Variant"]
                    .iter()
                    .any(|reserved| reserved.eq_ignore_ascii_case(&name));
                let is_usable = name.starts_with(|c: char| c.is_ascii_alphabetic())
                    && !is_reserved
                    && pgn::tag(&game.tags, &name).is_none();
                game.tags
                    .push((if is_usable { name } else { format!("Input_{name}") }, value.clone()));
            }
        }
        let at_start = reports.get(&("", 0)).copied();
        if let Some(report) = at_start {
            annotation::remove(&mut game.main_line.introduction, &mut Vec::new());
            game.main_line.introduction.extend(annotation::comment(Some(report), None));
        }
        annotate(&mut game.main_line, game.start.clone(), at_start, ("", 0), &reports);
        out.write_all(pgn::write_game(&game).as_bytes())
    }
}

/// A move's glyph comes from the report before it, and its comment from the report after it.
fn annotate<'a>(
    variation: &mut Variation,
    mut position: Chess,
    mut before: Option<&'a PositionReport>,
    (path, first_ply): (&str, usize),
    reports: &Reports<'a>,
) {
    for (ply, node) in (first_ply..).zip(&mut variation.nodes) {
        for (index, alternative) in node.alternatives.iter_mut().enumerate() {
            annotate(
                alternative,
                position.clone(),
                before,
                (&Spot::branch(path, ply, index), ply),
                reports,
            );
        }
        let after = reports.get(&(path, ply + 1)).copied();
        if before.or(after).is_some() {
            annotation::remove(&mut node.comments, &mut node.glyphs);
            let uci = node.played.map(|played| notation::uci(&position, played));
            let is_judged = node.glyphs.iter().any(|glyph| (1..=9).contains(glyph));
            let glyph = before
                .zip(uci)
                .filter(|_| !is_judged)
                .and_then(|(report, uci)| annotation::glyph(report, &uci));
            node.glyphs.splice(0..0, glyph);
            node.comments.extend(annotation::comment(after, glyph));
        }
        position = pgn::after(&position, node.played).unwrap_or(position);
        before = after;
    }
}
