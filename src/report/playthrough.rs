//! A game's tree for a page to step through. Each move comes with the squares that it changes, so
//! that the page needs no rules. `web/parts/tree.js` reads it.

use std::collections::HashMap;

use serde::Serialize;
use shakmaty::{Chess, Move, Position, Square};

use super::annotation;
use crate::{
    chess::{
        fen, notation,
        pgn::{self, Game, Variation, commands, engine_line},
        side::Side,
    },
    metric::classify::Class,
    study::batch::variation_path,
};

pub(crate) const START: usize = 0;

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct Playthrough {
    title: String,
    flipped: bool,
    /// Parents first, and among siblings the main move. The first is the start, and has no move.
    steps: Vec<Step>,
    #[serde(skip)]
    positions: Vec<Chess>,
    #[serde(skip)]
    children: Vec<Vec<usize>>,
    /// For each of the game's lines, by its path: its first ply, and its steps from there on.
    #[serde(skip)]
    lines: HashMap<String, (usize, Vec<usize>)>,
}

/// The parent's index, the move in SAN and in UCI, the squares that it changes, and the rest.
#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct Step(usize, String, String, String, Marks);

#[derive(Default, Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(super) struct Marks {
    /// At the start, and after a null move.
    #[serde(skip_serializing_if = "Option::is_none")]
    fen: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
    /// The words of the game's own comments.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    comment: String,
    /// What we say of the move.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub remark: String,
    /// The line is not the game's, but the engine's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    aside: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub eval: Option<String>,
    /// White's winning chance, and the position's sharpness or risk, out of 100.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lead: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gauge: Option<u8>,
    /// For a page that gives the game back: the glyphs, and the comments after and before the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    written: Option<Box<Written>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct Written {
    glyphs: Vec<u8>,
    after: Vec<String>,
    before: Vec<String>,
}

/// A line of the game that waits to be added.
struct Pending<'a> {
    line: &'a Variation,
    path: String,
    ply: usize,
    parent: usize,
}

/// Such as "e2-e4P": each square that changes, and the piece that is then on it, or "-".
pub(crate) fn change(before: &Chess, after: &Chess) -> String {
    let changed = |square: Square| {
        let piece = after.board().piece_at(square);
        let letter = piece.map_or('-', |piece| piece.char());
        (piece != before.board().piece_at(square)).then(|| format!("{square}{letter}"))
    };
    Square::ALL.into_iter().filter_map(changed).collect()
}

impl Playthrough {
    pub(super) fn new(game: &Game) -> Self {
        Self::of(game, false)
    }

    /// With all that it takes to write the game again.
    pub(crate) fn whole(game: &Game) -> Self {
        Self::of(game, true)
    }

    fn of(game: &Game, is_whole: bool) -> Self {
        let introduction = &game.main_line.introduction;
        let marks = Marks {
            fen: Some(fen::write(&game.start)),
            comment: commands::words(introduction),
            written: written(&[], introduction, &[]).filter(|_| is_whole),
            ..Marks::default()
        };
        let mut playthrough = Self {
            title: String::new(),
            flipped: false,
            steps: vec![Step(
                START,
                String::new(),
                String::new(),
                String::new(),
                marks,
            )],
            positions: vec![game.start.clone()],
            children: vec![Vec::new()],
            lines: HashMap::new(),
        };
        let mut waiting = std::collections::VecDeque::from([Pending {
            line: &game.main_line,
            path: String::new(),
            ply: 0,
            parent: START,
        }]);
        while let Some(pending) = waiting.pop_front() {
            waiting.extend(playthrough.add_line(pending, is_whole));
        }
        playthrough
    }

    /// Gives the lines that branch off from it.
    fn add_line<'a>(&mut self, pending: Pending<'a>, is_whole: bool) -> Vec<Pending<'a>> {
        let Pending { line, path, .. } = pending;
        let is_aside = engine_line::is_untouched(line);
        let mut branches = Vec::new();
        let mut steps = vec![pending.parent];
        for (offset, node) in line.nodes.iter().enumerate() {
            let parent = steps[offset];
            let Some(step) = self.add(parent, node.played) else {
                break;
            };
            steps.push(step);
            let opens_a_variation = offset == 0 && !path.is_empty();
            let before = if opens_a_variation {
                &line.introduction[..]
            } else {
                &[]
            };
            let marks = self.marks(step);
            marks.aside = is_aside && !is_whole;
            marks.class = node
                .glyphs
                .iter()
                .find_map(|&glyph| annotation::class_of(glyph));
            marks.comment = commands::words(&[before, &node.comments].concat());
            marks.written = written(&node.glyphs, &node.comments, before).filter(|_| is_whole);
            let ply = pending.ply + offset;
            branches.extend(
                node.alternatives
                    .iter()
                    .enumerate()
                    .map(|(index, line)| Pending {
                        line,
                        path: variation_path(&path, ply, index),
                        ply,
                        parent,
                    }),
            );
        }
        self.lines.insert(path, (pending.ply, steps));
        branches
    }

    fn add(&mut self, parent: usize, played: Option<Move>) -> Option<usize> {
        let before = &self.positions[parent];
        let after = pgn::after(before, played)?;
        let marks = Marks {
            fen: played.is_none().then(|| fen::write(&after)),
            ..Marks::default()
        };
        let san = played.map_or("--".to_owned(), |legal| notation::san(before, legal));
        let uci = played.map_or(String::new(), |legal| notation::uci(before, legal));
        let step = self.steps.len();
        self.steps
            .push(Step(parent, san, uci, change(before, &after), marks));
        self.positions.push(after);
        self.children.push(Vec::new());
        self.children[parent].push(step);
        Some(step)
    }

    /// One of several on a page, from one side's view.
    pub(super) fn titled(game: &Game, title: &str, side: Side) -> Self {
        let mut playthrough = Self::new(game);
        playthrough.title = title.to_owned();
        playthrough.see_from(side);
        playthrough
    }

    pub(super) fn see_from(&mut self, side: Side) {
        self.flipped = side == Side::Black;
    }

    pub(super) fn marks(&mut self, step: usize) -> &mut Marks {
        &mut self.steps[step].4
    }

    pub(super) fn position(&self, step: usize) -> &Chess {
        &self.positions[step]
    }

    /// The position after so many plies of the game's line at this path.
    pub(super) fn step_at(&self, path: &str, ply: usize) -> Option<usize> {
        let (first, steps) = self.lines.get(path)?;
        steps.get(ply.checked_sub(*first)?).copied()
    }

    pub(super) fn child(&self, parent: usize, legal: Move) -> Option<usize> {
        let uci = notation::uci(&self.positions[parent], legal);
        let mut children = self.children[parent].iter().copied();
        children.find(|&child| self.steps[child].2 == uci)
    }

    /// Goes along legal moves, adds those that are new, and gives the last step.
    pub(super) fn follow(&mut self, from: usize, moves: &[Move], is_aside: bool) -> usize {
        moves.iter().fold(from, |parent, &legal| {
            let known = self.child(parent, legal);
            known.unwrap_or_else(|| {
                let step = self.add(parent, Some(legal)).unwrap_or(parent);
                self.marks(step).aside = is_aside;
                step
            })
        })
    }

    /// Adds an engine's line, whose first move has this class, and gives that move's marks.
    pub(super) fn add_engine_line(
        &mut self,
        from: usize,
        line: &[Move],
        class: Class,
    ) -> &mut Marks {
        let first = self.follow(from, &line[..1], true);
        self.follow(first, &line[1..], true);
        let marks = self.marks(first);
        marks.class = Some(class);
        marks
    }
}

fn written(glyphs: &[u8], after: &[String], before: &[String]) -> Option<Box<Written>> {
    (!(glyphs.is_empty() && after.is_empty() && before.is_empty())).then(|| {
        Box::new(Written {
            glyphs: glyphs.to_vec(),
            after: after.to_vec(),
            before: before.to_vec(),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{chess::typed, report::json};

    #[test]
    fn each_step_says_which_squares_change() {
        let fen = "4k3/8/8/8/5p2/8/4P3/4K2R w K -";
        let moves = "e4 {</script> [%clk 0:01:00]} (O-O?) fxe3";
        let game = typed::read_game(Some(fen), moves, false).unwrap();
        let playthrough = Playthrough::new(&game);
        assert_eq!(playthrough.step_at("0v1", 1), Some(3));
        let text = json::in_script([playthrough]);
        assert!(!text.contains('<'));
        let read: serde_json::Value = serde_json::from_str(&text).unwrap();
        assert_eq!(
            read[0]["steps"].as_array().unwrap()[1..],
            [
                serde_json::json!([0, "e4", "e2e4", "e2-e4P", {"comment": "</script>"}]),
                serde_json::json!([1, "fxe3", "f4e3", "e3pe4-f4-", {}]),
                serde_json::json!([0, "O-O", "e1g1", "e1-f1Rg1Kh1-", {"class": "bad"}]),
            ]
        );
    }
}
