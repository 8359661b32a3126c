//! What PGN gains at a mistake: a mark, a remark, the better line and the refutation.

use shakmaty::Move;

use super::{annotation, lines::with_its_line, mistake::Mistake};
use crate::chess::pgn::{Node, engine_line};

/// It is kept apart from its verdict, since a batch holds one for each mistake until the game ends.
pub(super) struct MistakeAnnotation {
    glyph: Option<u8>,
    remark: String,
    /// It starts with the better move.
    better: Vec<Move>,
    /// It starts with the mistake.
    refutation: Vec<Move>,
}

impl MistakeAnnotation {
    /// For a game, to which the engine's lines are added as variations.
    pub(super) fn new(mistake: Mistake) -> Self {
        Self {
            better: with_its_line(mistake.verdict.best()),
            refutation: with_its_line(mistake.verdict),
            ..Self::without_lines(mistake, false)
        }
    }

    /// For a repertoire, where a variation would be a line to learn, and for a line that is
    /// itself the refutation. `has_refutation` puts that into the remark.
    pub(super) fn without_lines(mistake: Mistake, has_refutation: bool) -> Self {
        Self {
            glyph: annotation::glyph_of(mistake.verdict.class),
            remark: annotation::remark(mistake, has_refutation),
            better: Vec::new(),
            refutation: Vec::new(),
        }
    }

    /// `nodes` is the line from the mistake on. A refutation that it plays out is not added.
    pub(super) fn add_to(&self, nodes: &mut [Node]) {
        let played = nodes.iter().map_while(|node| node.played);
        let is_played_out = played
            .take(self.refutation.len())
            .eq(self.refutation.iter().copied());
        let node = &mut nodes[0];
        annotation::add_glyph(node, self.glyph);
        node.comments.push(self.remark.clone());
        if !self.better.is_empty() {
            let better = engine_line::variation("Better.", &self.better);
            node.alternatives.push(better);
        }
        if !is_played_out {
            let refutation = engine_line::variation("Refutation.", &self.refutation);
            node.alternatives.push(refutation);
        }
    }
}

/// Takes away the remark and the lines that an earlier annotation added to a move.
pub(super) fn remove_from(node: &mut Node) {
    node.alternatives
        .retain(|variation| !engine_line::is_untouched(variation));
    node.comments.retain_mut(|comment| {
        *comment = annotation::without_remark(comment);
        !comment.is_empty()
    });
}
