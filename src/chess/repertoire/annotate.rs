//! Writes our remarks and new lines into the user's own chapters, so that nothing of theirs is lost.

use std::collections::HashMap;

use shakmaty::{Chess, Move, Position, zobrist::Zobrist64};

use super::Repertoire;
use crate::chess::{
    pgn::{self, Game, Node, Variation, engine_line},
    state::hash,
};

/// `!`, `?` and their pairs, of which a move has at most one.
const ASSESSMENTS: std::ops::RangeInclusive<u8> = 1..=6;

/// Takes out of a move's comments what the new ones, given second, outdate.
type Forget = fn(&mut Vec<String>, &[String]);

struct Annotator<'a> {
    forget: Forget,
    repertoire: &'a Repertoire,
    /// Our lines that have no place yet, by the position before their first move.
    unplaced: HashMap<Zobrist64, Vec<&'a [Node]>>,
}

impl Repertoire {
    /// Its chapters, with the comments, glyphs and moves that `ours` add to them. One of ours that
    /// starts from a position that it does not have becomes a chapter of its own.
    pub(crate) fn annotated(&self, ours: &[Game], forget: Forget) -> Vec<Game> {
        let (inside, outside): (Vec<&Game>, _) = ours.iter().partition(|one| self.has(&one.start));
        let mut annotator = Annotator {
            forget,
            repertoire: self,
            unplaced: HashMap::new(),
        };
        for game in &inside {
            annotator.index(&game.main_line.nodes, game.start.clone());
        }
        let mut games = Vec::new();
        for chapter in &self.chapters {
            let mut game = chapter.game.clone();
            annotator.annotate(&mut game.main_line.nodes, game.start.clone());
            (game.tags).retain(|(name, _)| !name.eq_ignore_ascii_case("Orientation"));
            let orientation = chapter.side.name().to_lowercase();
            game.tags.push(("Orientation".to_owned(), orientation));
            games.push(game);
        }
        for game in inside {
            let same_start = games.iter().position(|theirs| theirs.start == game.start);
            let theirs = &mut games[same_start.unwrap_or(0)];
            forget(
                &mut theirs.main_line.introduction,
                &game.main_line.introduction,
            );
            add_comments(
                &mut theirs.main_line.introduction,
                &game.main_line.introduction,
            );
            let is_new = |tag: &&(String, String)| pgn::tag(&theirs.tags, &tag.0).is_none();
            let new_tags = Vec::from_iter(game.tags.iter().filter(is_new).cloned());
            theirs.tags.extend(new_tags);
        }
        games.extend(outside.into_iter().cloned());
        games
    }
}

impl<'a> Annotator<'a> {
    fn index(&mut self, nodes: &'a [Node], mut position: Chess) {
        for (index, node) in nodes.iter().enumerate() {
            let Some(played) = node.played else { break };
            let lines = self.unplaced.entry(hash(&position)).or_default();
            lines.push(&nodes[index..]);
            for line in &node.alternatives {
                self.index(&line.nodes, position.clone());
            }
            position.play_unchecked(played);
        }
    }

    fn annotate(&mut self, nodes: &mut Vec<Node>, mut position: Chess) {
        for node in nodes.iter_mut() {
            for line in &mut node.alternatives {
                if !line.nodes.is_empty() && !engine_line::is_untouched(line) {
                    self.annotate(&mut line.nodes, position.clone());
                }
            }
            node.alternatives.extend(self.take_new_lines(&position));
            let moves = self.repertoire.moves(&position);
            let Some(played) = node.played.filter(|played| moves.contains(played)) else {
                return;
            };
            for ours in self.take(&position, |first| first == played) {
                (self.forget)(&mut node.comments, &ours[0].comments);
                add_remarks(node, &ours[0]);
            }
            position.play_unchecked(played);
        }
        let mut new_lines = self.take_new_lines(&position).into_iter();
        if let Some(mut main) = new_lines.next() {
            main.nodes[0].alternatives.extend(new_lines);
            nodes.extend(main.nodes);
        }
    }

    fn take(&mut self, position: &Chess, is_wanted: impl Fn(Move) -> bool) -> Vec<&'a [Node]> {
        let lines = self.unplaced.entry(hash(position)).or_default();
        let taken = lines.extract_if(.., |line| line[0].played.is_some_and(&is_wanted));
        taken.collect()
    }

    /// Our lines from this position whose first move the repertoire does not have.
    fn take_new_lines(&mut self, position: &Chess) -> Vec<Variation> {
        let known = self.repertoire.moves(position);
        let variation = |line: &[Node]| {
            let mut nodes = line.to_vec();
            // They are lines of their own in the index.
            nodes[0].alternatives.clear();
            Variation {
                introduction: Vec::new(),
                nodes,
            }
        };
        let lines = self.take(position, |first| !known.contains(&first));
        lines.into_iter().map(variation).collect()
    }
}

fn add_remarks(theirs: &mut Node, ours: &Node) {
    let mut comments = ours.comments.clone();
    let is_assessed = theirs.glyphs.iter().any(|one| ASSESSMENTS.contains(one));
    if is_assessed || ours.glyphs.iter().any(|one| theirs.glyphs.contains(one)) {
        comments.retain(|comment| !comment.starts_with("[%sharpnag"));
    } else {
        theirs.glyphs.extend(&ours.glyphs);
    }
    add_comments(&mut theirs.comments, &comments);
}

/// What an earlier run has said already is not said again.
fn add_comments(theirs: &mut Vec<String>, ours: &[String]) {
    let unwrapped = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let said = unwrapped(&theirs.join(" "));
    let new = ours.iter().filter(|one| !said.contains(&unwrapped(one)));
    theirs.extend(new.cloned());
}
