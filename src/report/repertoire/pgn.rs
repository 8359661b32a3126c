//! A repertoire as one game with its reasons in comments, which a study takes as a chapter.

use std::collections::{HashMap, HashSet};

use shakmaty::Move;

use super::paths::{Paths, confirmed_mistake};
use crate::{
    chess::pgn::{Game, Node, Variation},
    report::{
        annotation,
        mistake::Mistake,
        mistake_pgn::MistakeAnnotation,
        phrases::{count, percent},
    },
    study::repertoire::{MoveInTree, RepertoireTree, TreeNode},
};

/// What a report adds to the tree, by the path that ends with the move.
#[derive(Default)]
pub(crate) struct Additions {
    remarks: HashMap<Vec<Move>, Vec<String>>,
    pub glyphs: HashMap<Vec<Move>, u8>,
    /// Replies that are shown though the repertoire does not follow them.
    pub loose_ends: HashSet<Vec<Move>>,
}

impl Additions {
    pub(crate) fn remark(&mut self, path: &[Move], text: String) {
        self.remarks.entry(path.to_vec()).or_default().push(text);
    }

    pub(crate) fn game(&self, tree: &RepertoireTree) -> Game {
        let writer = Writer {
            tree,
            additions: self,
        };
        let mut game = Game::of(&tree.given);
        game.main_line
            .nodes
            .extend(writer.line_from(&tree.nodes[0]));
        game
    }

    /// The game with the tags and the first comment that a file needs.
    pub(crate) fn chapter(
        &self,
        tree: &RepertoireTree,
        title: String,
        introduction: Vec<String>,
    ) -> Game {
        let mut game = self.game(tree);
        game.tags = vec![
            ("Event".to_owned(), title),
            ("Orientation".to_owned(), tree.side.name().to_lowercase()),
        ];
        game.main_line.introduction = introduction;
        game
    }
}

struct Writer<'a> {
    tree: &'a RepertoireTree,
    additions: &'a Additions,
}

impl Writer<'_> {
    /// The likeliest moves, with the others as variations.
    fn line_from(&self, node: &TreeNode) -> Vec<Node> {
        let mut nodes = Vec::new();
        let mut next = Some(node);
        while let Some((&main, others)) = next
            .map(|node| self.shown(node))
            .unwrap_or_default()
            .split_first()
        {
            nodes.push(Node {
                alternatives: others.iter().map(|&other| self.variation(other)).collect(),
                ..self.node(main)
            });
            next = self.tree.own_sequel(main);
        }
        nodes
    }

    fn variation(&self, first: MoveInTree) -> Variation {
        let mut nodes = vec![self.node(first)];
        nodes.extend(
            self.tree
                .own_sequel(first)
                .into_iter()
                .flat_map(|next| self.line_from(next)),
        );
        Variation {
            introduction: Vec::new(),
            nodes,
        }
    }

    /// Those that go on come first.
    fn shown<'a>(&self, node: &'a TreeNode) -> Vec<MoveInTree<'a>> {
        let mut turns: Vec<MoveInTree> = node
            .choices
            .iter()
            .map(|choice| MoveInTree { node, choice })
            .collect();
        turns.retain(|turn| {
            let choice = turn.choice;
            choice.is_followed
                || choice.is_written
                || self.additions.loose_ends.contains(&turn.path())
        });
        turns.sort_by_key(|turn| !turn.choice.is_followed);
        turns
    }

    fn node(&self, turn: MoveInTree) -> Node {
        let MoveInTree { node, choice } = turn;
        let path = turn.path();
        let mut written = Node {
            played: Some(choice.legal),
            ..Node::default()
        };
        if !node.is_ours {
            let mut text = format!("Chance {}", percent(choice.chance));
            if let games @ 1.. = choice.games.games {
                text += &format!(", played in {}", count(games, "game"));
            }
            written.comments.push(text + ".");
        }
        if let Some(verdict) = confirmed_mistake(turn) {
            // Their mistake is refuted by our next move, and ours by none in the file.
            let mistake = Mistake::new(node.state.position(), verdict);
            MistakeAnnotation::without_lines(mistake, node.is_ours)
                .add_to(std::slice::from_mut(&mut written));
            // Unless it is known for ours, the mark would turn the user's move into a warning.
            let glyph = written.glyphs.first().copied().filter(|_| node.is_ours);
            written.comments.extend(annotation::comment(None, glyph));
        }
        annotation::add_glyph(&mut written, self.additions.glyphs.get(&path).copied());
        let remarks = self.additions.remarks.get(&path).into_iter().flatten();
        written.comments.extend(remarks.cloned());
        if let Some(next) = choice.next.filter(|_| self.tree.own_sequel(turn).is_none()) {
            let other = Paths::of(self.tree).numbered(&self.tree.nodes[next].path);
            written.comments.push(format!("Transposes to {other}."));
        }
        written
    }
}
