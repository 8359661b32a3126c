//! The input again, with our comments, glyphs and lines in place of any that we added before.

use std::{
    collections::HashMap,
    io::{self, Write},
};

use shakmaty::Move;

use super::writer::{ReadRecord, Writer};
use crate::{
    analysis::Analysis,
    chess::pgn::{self, Variation},
    report::{
        annotation,
        mistake_pgn::{self, MistakeAnnotation},
        position::words::Ply,
    },
    study::batch::{PlannedPosition, variation_path},
};

/// By the path and the ply of their positions.
#[derive(Default)]
pub(super) struct Annotated(HashMap<(String, usize), Box<Additions>>);

/// What is kept of a position's analysis until its game is written.
struct Additions {
    /// For the comment on the move that led here.
    commands: Option<Box<str>>,
    /// Those that the moves played here have earned.
    glyphs: Box<[(Move, u8)]>,
    mistakes: Box<[(Move, MistakeAnnotation)]>,
}

impl Writer for Annotated {
    fn begin_record(&mut self, _: ReadRecord, _: &mut dyn Write) -> io::Result<()> {
        self.0.clear();
        Ok(())
    }

    fn position(
        &mut self,
        _: ReadRecord,
        planned: &PlannedPosition,
        analysis: Option<&Analysis>,
        _: &mut dyn Write,
    ) -> io::Result<()> {
        let Some(analysis) = analysis else {
            return Ok(());
        };
        let glyph = |legal| Some((legal, annotation::glyph(analysis, legal)?));
        let mistake = |legal| {
            let mistake = Ply::new(analysis, Some(legal)).mistake()?;
            Some((legal, MistakeAnnotation::new(mistake)))
        };
        let additions = Additions {
            commands: annotation::commands(analysis).map(String::into_boxed_str),
            glyphs: planned.moves().filter_map(glyph).collect(),
            mistakes: planned.moves().filter_map(mistake).collect(),
        };
        self.0
            .insert((planned.path.clone(), planned.ply), Box::new(additions));
        Ok(())
    }

    fn end_record(&mut self, read: ReadRecord, _: usize, out: &mut dyn Write) -> io::Result<()> {
        let mut game = read.record.with_fields_as_tags();
        let at_start = self.take_additions("", 0);
        if let Some(additions) = &at_start {
            annotation::remove(&mut game.main_line.introduction, &mut Vec::new());
            let commands = additions.commands.as_deref().map(str::to_owned);
            annotation::add(&mut game.main_line.introduction, commands);
        }
        self.annotate(&mut game.main_line, at_start.as_deref(), "", 0);
        game.name_opening();
        write!(out, "{}", pgn::Export(&game))
    }
}

impl Annotated {
    /// A large repertoire's comments take the room of the additions that they are made from.
    fn take_additions(&mut self, path: &str, ply: usize) -> Option<Box<Additions>> {
        self.0.remove(&(path.to_owned(), ply))
    }

    /// A move's glyph comes from the position before it, and its comment from the position after it.
    fn annotate(
        &mut self,
        variation: &mut Variation,
        at_start: Option<&Additions>,
        path: &str,
        first_ply: usize,
    ) {
        let mut previous = None;
        for offset in 0..variation.nodes.len() {
            let before = if offset == 0 {
                at_start
            } else {
                previous.as_deref()
            };
            let ply = first_ply + offset;
            let node = &mut variation.nodes[offset];
            for (index, alternative) in node.alternatives.iter_mut().enumerate() {
                if !pgn::engine_line::is_untouched(alternative) {
                    self.annotate(alternative, before, &variation_path(path, ply, index), ply);
                }
            }
            if before.is_some() {
                mistake_pgn::remove_from(node);
            }
            let after = self.take_additions(path, ply + 1);
            if before.is_some() || after.is_some() {
                annotation::remove(&mut node.comments, &mut node.glyphs);
                let mut earned = before.iter().flat_map(|additions| &additions.glyphs);
                let earned = earned.find(|(legal, _)| Some(*legal) == node.played);
                let glyph = annotation::add_glyph(node, earned.map(|&(_, glyph)| glyph));
                let commands = after
                    .as_ref()
                    .and_then(|additions| additions.commands.as_deref());
                annotation::add(&mut node.comments, annotation::comment(commands, glyph));
            }
            let mut mistakes = before.iter().flat_map(|additions| &additions.mistakes);
            if let Some((_, mistake)) = mistakes.find(|(legal, _)| Some(*legal) == node.played) {
                mistake.add_to(&mut variation.nodes[offset..]);
            }
            let node = &mut variation.nodes[offset];
            node.comments.shrink_to_fit();
            node.alternatives.shrink_to_fit();
            previous = after;
        }
    }
}
