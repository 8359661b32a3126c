//! The moves that a person wrote into a chapter, and the marks that they gave them.

use shakmaty::{Chess, Move, Position};

use crate::chess::pgn::{Game, Node, commands, engine_line};

/// What the author thinks of a move, from best to worst.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mark {
    #[default]
    None,
    /// `?!`
    Dubious,
    /// `?` or `??`
    Mistake,
}

/// A move at one place in a chapter.
pub(super) struct Occurrence<'a> {
    pub position: &'a Chess,
    pub played: Move,
    pub node: &'a Node,
    pub is_main_line: bool,
    pub ends_its_line: bool,
}

impl Mark {
    /// A glyph that this program added, as `[%sharpnag]` records, is not the author's opinion.
    pub(super) fn of(node: &Node) -> Self {
        let mark = |glyph: &u8| match glyph {
            2 | 4 => Self::Mistake,
            6 => Self::Dubious,
            _ => Self::None,
        };
        let is_ours = |glyph: &u8| {
            commands::items(&node.comments.join(" "), "sharpnag").contains(&glyph.to_string())
        };
        let theirs = node.glyphs.iter().filter(|glyph| !is_ours(glyph));
        theirs.map(mark).max().unwrap_or_default()
    }
}

/// Visits every move, each line before its variations. `follow` gets the value that it gave for
/// the move before, and ends a line by giving none. A null move ends its line too, and engine
/// lines that this program added are passed over.
pub(super) fn follow<T: Copy>(
    game: &Game,
    first: T,
    mut follow: impl FnMut(Occurrence, T) -> Option<T>,
) {
    let mut lines = vec![(&game.main_line.nodes, game.start.clone(), first, true)];
    while let Some((nodes, mut position, mut value, is_main_line)) = lines.pop() {
        let later = lines.len();
        for (index, node) in nodes.iter().enumerate() {
            let written = node.alternatives.iter();
            let written = written.filter(|line| !engine_line::is_untouched(line));
            lines.extend(written.map(|line| (&line.nodes, position.clone(), value, false)));
            let Some(played) = node.played else { break };
            let occurrence = Occurrence {
                position: &position,
                played,
                node,
                is_main_line,
                ends_its_line: index + 1 == nodes.len(),
            };
            let Some(next) = follow(occurrence, value) else {
                break;
            };
            value = next;
            position.play_unchecked(played);
        }
        lines[later..].reverse();
    }
}

/// Visits every move.
pub(super) fn each(game: &Game, mut visit: impl FnMut(Occurrence)) {
    follow(game, (), |occurrence, ()| {
        visit(occurrence);
        Some(())
    });
}

impl Occurrence<'_> {
    pub(super) fn after(&self) -> Chess {
        let mut position = self.position.clone();
        position.play_unchecked(self.played);
        position
    }
}
