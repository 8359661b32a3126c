//! Adds moves to a game where it has a position, and takes them out.

use shakmaty::{Chess, Move};

use super::{
    engine_line,
    game::{Game, Node, Variation, after},
};
use crate::chess::state::hash;

impl Game {
    /// Says whether the position is in the game. Only its first occurrence gets the moves.
    pub(crate) fn graft(&mut self, at: &Chess, moves: &[Move]) -> bool {
        graft(&mut self.main_line.nodes, self.start.clone(), at, moves)
    }

    /// Takes a move out wherever the game has it in this position, with all that follows it.
    pub(crate) fn prune(&mut self, at: &Chess, played: Move) {
        prune(&mut self.main_line.nodes, self.start.clone(), at, played);
    }
}

fn written(lines: &mut [Variation]) -> impl Iterator<Item = &mut Vec<Node>> {
    let lines = lines
        .iter_mut()
        .filter(|line| !engine_line::is_untouched(line));
    lines.map(|line| &mut line.nodes)
}

fn graft(nodes: &mut Vec<Node>, mut position: Chess, at: &Chess, moves: &[Move]) -> bool {
    for index in 0..=nodes.len() {
        if hash(&position) == hash(at) {
            insert(nodes, index, &Node::all(moves));
            return true;
        }
        let Some(node) = nodes.get_mut(index) else {
            break;
        };
        if written(&mut node.alternatives).any(|line| graft(line, position.clone(), at, moves)) {
            return true;
        }
        let Some(next) = after(&position, node.played) else {
            break;
        };
        position = next;
    }
    false
}

fn prune(nodes: &mut Vec<Node>, mut position: Chess, at: &Chess, played: Move) {
    let mut index = 0;
    while let Some(node) = nodes.get_mut(index) {
        for line in &mut node.alternatives {
            prune(&mut line.nodes, position.clone(), at, played);
        }
        node.alternatives.retain(|line| !line.nodes.is_empty());
        if node.played == Some(played) && hash(&position) == hash(at) {
            // Its first alternative takes its place, and the others become that one's.
            let mut others = std::mem::take(&mut node.alternatives).into_iter();
            nodes.truncate(index);
            if let Some(mut first) = others.next() {
                first.nodes[0].alternatives.extend(others);
                nodes.extend(first.nodes);
            }
            return;
        }
        let Some(next) = after(&position, node.played) else {
            return;
        };
        (position, index) = (next, index + 1);
    }
}

/// Adds a line that begins at `index`, and gives the number of its moves that were new. The others
/// add their comments to the moves that are there.
pub(super) fn insert(nodes: &mut Vec<Node>, mut index: usize, mut line: &[Node]) -> usize {
    while let Some((first, rest)) = line.split_first() {
        let Some(node) = nodes.get_mut(index) else {
            nodes.extend_from_slice(line);
            break;
        };
        if node.played == first.played {
            node.comments.extend_from_slice(&first.comments);
            (index, line) = (index + 1, rest);
            continue;
        }
        let starts_so = |other: &&mut Vec<Node>| {
            other
                .first()
                .is_some_and(|node| node.played == first.played)
        };
        if let Some(other) = written(&mut node.alternatives).find(starts_so) {
            return insert(other, 0, line);
        }
        node.alternatives.push(Variation {
            introduction: Vec::new(),
            nodes: line.to_vec(),
        });
        break;
    }
    line.len()
}

#[cfg(test)]
mod tests {
    use crate::chess::{line::Line, typed};

    #[test]
    fn moves_go_on_from_a_line_or_branch_off_it() {
        let read = |moves| typed::read_game(None, moves, false).unwrap();
        let mut game = read("e4 e5 {kept} (c5) Nc3");
        let at = Line::parse("e4").unwrap().end_position().clone();
        for line in ["e4 c5 c3", "e4 e6 d4", "e4 e5 Nc3 Nf6", "e4 e6 d4"] {
            assert!(game.graft(&at, &Line::parse(line).unwrap().moves()[1..]));
        }
        assert_eq!(game, read("e4 e5 {kept} (c5 c3) (e6 d4) Nc3 Nf6"));
        assert!(!game.graft(Line::parse("d4").unwrap().end_position(), &[]));

        game.prune(&at, Line::parse("e4 e5").unwrap().moves()[1]);
        assert_eq!(game, read("e4 c5 (e6 d4) c3"));
        game.prune(&at, Line::parse("e4 e6").unwrap().moves()[1]);
        assert_eq!(game, read("e4 c5 c3"));
    }
}
