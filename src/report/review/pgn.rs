//! A reviewed game, with the player's mistakes and finds marked in it.

use super::wording;
use crate::{
    chess::pgn::{Game, Node, engine_line},
    report::{annotation, coaching, mistake, position::REFUTATION_PLIES},
    study::review::{Moment, ReviewedGame},
};

const GOOD_MOVE: u8 = 1;

pub(super) fn annotated(reviewed: &ReviewedGame) -> Game {
    let mut game = reviewed.played.game.clone();
    for one in &reviewed.moves {
        let Some(moment) = &one.moment else {
            continue;
        };
        let node = &mut game.main_line.nodes[one.ply];
        let verdict = &moment.verdict;
        let mark = if verdict.is_mistake() {
            node.comments.push(remark(moment));
            for (title, first) in [("Better.", verdict.best()), ("Refutation.", verdict)] {
                let line = first.with_line(1 + REFUTATION_PLIES);
                node.alternatives.push(engine_line::variation(title, &line));
            }
            annotation::glyph_of(verdict.class)
        } else {
            node.comments.push(wording::find(moment));
            Some(GOOD_MOVE)
        };
        add_mark(node, mark);
    }
    game
}

/// The reason, the cost and the better move.
pub(super) fn remark(moment: &Moment) -> String {
    let why = moment.verdict.why.as_ref().map(mistake::sentence);
    let details = coaching::details(moment.state.position(), &moment.verdict);
    format!("{} {details}", why.unwrap_or_default())
}

/// A move has at most one of the six marks from ! to ?!, and the game's own stays.
fn add_mark(node: &mut Node, mark: Option<u8>) {
    if !node.glyphs.iter().any(|glyph| (1..=6).contains(glyph)) {
        node.glyphs.extend(mark);
    }
}
