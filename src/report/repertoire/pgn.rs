//! A repertoire as one game with its reasons in comments, which a study takes as a chapter.

use std::collections::HashMap;

use shakmaty::Move;

use super::{moves::Paths, prepare_sheet};
use crate::{
    chess::{
        notation,
        pgn::{Game, Node, Variation},
    },
    metric::classify::Class,
    report::{
        annotation,
        lines::{beginning, numbered},
        mistake,
        phrases::{count, percent},
        sheet::Sheet,
    },
    study::{
        audit::Audit,
        prepare::Prepared,
        repertoire::{MoveInTree, RepertoireTree, TreeNode},
    },
};

/// Our move gets a remark if so many replies to it are bad.
const NOTABLE_RISK: f64 = 0.1;

/// What is added to the tree, by the path that ends with the move.
#[derive(Default)]
struct Additions {
    remarks: HashMap<Vec<Move>, Vec<String>>,
    glyphs: HashMap<Vec<Move>, u8>,
    /// Replies that are shown though the repertoire does not follow them.
    loose_ends: Vec<Vec<Move>>,
}

impl Additions {
    fn remark(&mut self, path: &[Move], text: String) {
        self.remarks.entry(path.to_vec()).or_default().push(text);
    }
}

pub(super) fn of_preparation(prepared: &Prepared, sheet: &Sheet) -> Game {
    let tree = &prepared.tree;
    let mut additions = Additions::default();
    for trap in tree.traps() {
        let line = tree.punishment(trap);
        let line = numbered(trap.after().position(), beginning(&line));
        additions.remark(&trap.path(), format!("Punish it with {line}."));
    }
    for turn in tree.our_moves() {
        let Some(next) = turn.choice.next.map(|next| &tree.nodes[next]) else {
            continue;
        };
        let bad = next
            .choices
            .iter()
            .filter(|reply| reply.class() == Some(Class::Bad));
        let chance: f64 = bad.map(|reply| reply.chance).sum();
        if chance >= NOTABLE_RISK {
            additions.remark(
                &turn.path(),
                format!("They go wrong here {} of the time.", percent(chance)),
            );
        }
    }
    let introduction = [&sheet.lead[..], &[prepare_sheet::summary(prepared)]].concat();
    write(tree, &sheet.title, introduction, &additions)
}

pub(super) fn of_audit(audit: &Audit, sheet: &Sheet) -> Game {
    let paths = Paths::of(&audit.tree);
    let mut additions = Additions::default();
    for only in &audit.only_moves {
        additions
            .glyphs
            .insert(only.path.clone(), annotation::ONLY_MOVE);
        let risk = percent(only.risk);
        additions.remark(
            &only.path,
            format!("Remember it: without knowing it, {risk} play a bad move."),
        );
    }
    for gap in &audit.gaps {
        additions.loose_ends.push(gap.path.clone());
        additions.remark(
            &gap.path,
            format!("No answer, in {} of games.", percent(gap.reach)),
        );
        if !gap.answer.is_empty() {
            let answer = numbered(gap.state.position(), beginning(&gap.answer));
            additions.remark(&gap.path, format!("Try {answer}."));
        }
    }
    for conflict in &audit.conflicts {
        let orders = paths.contrasted(&conflict.paths);
        let remark = format!("The move orders disagree here: {orders}.");
        additions.remark(&conflict.path, remark);
    }
    write(&audit.tree, &sheet.title, sheet.lead.clone(), &additions)
}

fn write(
    tree: &RepertoireTree,
    title: &str,
    introduction: Vec<String>,
    additions: &Additions,
) -> Game {
    let mut game = Game::of(&tree.given);
    game.tags = vec![
        ("Event".to_owned(), title.to_owned()),
        ("Orientation".to_owned(), tree.side.name().to_lowercase()),
    ];
    game.main_line.introduction = introduction;
    let writer = Writer { tree, additions };
    game.main_line
        .nodes
        .extend(writer.line_from(&tree.nodes[0]));
    game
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
        let mut comments = Vec::new();
        if !node.is_ours {
            let mut text = format!("Chance {}", percent(choice.chance));
            if let games @ 1.. = choice.games.games {
                text += &format!(", played in {}", count(games, "game"));
            }
            comments.push(text + ".");
        }
        let mut glyph = self.additions.glyphs.get(&path).copied();
        if let Some(verdict) = &choice.verdict
            && let Some(why) = &verdict.why
        {
            glyph = annotation::glyph_of(verdict.class);
            comments.push(mistake::sentence(why));
            let refutation = if node.is_ours { &verdict.line[..] } else { &[] };
            comments.push(Paths::of(self.tree).cost(&path, verdict.loss, refutation) + ".");
            let better = node.best.as_ref().filter(|best| best.legal != choice.legal);
            let better = better.map(|best| notation::san(node.state.position(), best.legal));
            comments.extend(better.map(|better| format!("Better is {better}.")));
        }
        comments.extend(
            self.additions
                .remarks
                .get(&path)
                .into_iter()
                .flatten()
                .cloned(),
        );
        if let Some(next) = choice.next.filter(|_| self.tree.own_sequel(turn).is_none()) {
            let other = Paths::of(self.tree).numbered(&self.tree.nodes[next].path);
            comments.push(format!("Transposes to {other}."));
        }
        Node {
            played: Some(choice.legal),
            glyphs: Vec::from_iter(glyph),
            comments,
            alternatives: Vec::new(),
        }
    }
}
