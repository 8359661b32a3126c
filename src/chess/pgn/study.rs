//! PGN that a Lichess study imports. It refuses a chapter of more than 3,000 moves or 100,000
//! characters, so a larger game is cut into several.

use shakmaty::Move;

use super::{
    game::{Game, Node, Variation, tag},
    graft,
    writer::write_game,
};

/// Lichess takes no more edits in a chapter that is full, so some room is left.
const MOST_MOVES: usize = 2_800;
const MOST_BYTES: usize = 90_000;
/// A move with its number, a glyph, and its share of brackets and spaces.
const MOVE_BYTES: usize = 20;

/// The games as chapters. Each part of a game that is cut has whole lines from its start.
pub(crate) fn write_study(games: &[Game]) -> String {
    let parts = games.iter().flat_map(parts);
    parts.map(|part| write_game(&part)).collect()
}

fn parts(game: &Game) -> Vec<Game> {
    if game.main_line.size() <= MOST_MOVES && write_game(game).len() <= MOST_BYTES {
        return vec![game.clone()];
    }
    let mut cutter = Cutter {
        parts: vec![Variation {
            introduction: game.main_line.introduction.clone(),
            nodes: Vec::new(),
        }],
        moves: 0,
        bytes: bytes(&game.main_line.introduction),
    };
    cutter.add(&[], &game.main_line.nodes, &[]);
    let names = ["ChapterName", "Event"].into_iter();
    let title = names.filter_map(|name| tag(&game.tags, name)).next();
    let count = cutter.parts.len();
    let part = |(number, main_line)| {
        let mut tags = game.tags.clone();
        tags.retain(|(name, _)| name != "ChapterName");
        let title = format!("{} ({number} of {count})", title.unwrap_or("Part"));
        tags.push(("ChapterName".to_owned(), title));
        Game {
            tags,
            main_line,
            start: game.start.clone(),
            result: game.result,
        }
    };
    (1..).zip(cutter.parts).map(part).collect()
}

struct Cutter {
    parts: Vec<Variation>,
    /// Both are of the last part.
    moves: usize,
    bytes: usize,
}

impl Cutter {
    /// Adds a line that follows the moves of `way`, and then its variations, the deepest first.
    fn add(&mut self, way: &[Option<Move>], nodes: &[Node], introduction: &[String]) {
        let bare = way.iter().map(|&played| Node {
            played,
            ..Node::default()
        });
        let own = nodes.iter().map(|node| Node {
            played: node.played,
            glyphs: node.glyphs.clone(),
            comments: node.comments.clone(),
            alternatives: Vec::new(),
        });
        let mut line = Vec::from_iter(bare.chain(own));
        // Whether the line stays a variation is not known, so its introduction goes with a move.
        if let Some(node) = line.iter_mut().take(way.len() + 1).next_back() {
            node.comments.splice(0..0, introduction.iter().cloned());
        }
        let words: usize = line.iter().map(|node| bytes(&node.comments)).sum();
        let is_full = self.moves + line.len() > MOST_MOVES
            || self.bytes + words + line.len() * MOVE_BYTES > MOST_BYTES;
        if is_full && self.moves > 0 {
            self.parts.push(Variation::default());
            (self.moves, self.bytes) = (0, 0);
        }
        let last = self.parts.len() - 1;
        let added = graft::insert(&mut self.parts[last].nodes, 0, &line);
        self.moves += added;
        self.bytes += words + added * MOVE_BYTES;

        let moves = Vec::from_iter(line.iter().map(|node| node.played));
        for (index, node) in nodes.iter().enumerate().rev() {
            for other in &node.alternatives {
                let way = &moves[..way.len() + index];
                self.add(way, &other.nodes, &other.introduction);
            }
        }
    }
}

/// With the spaces and braces around them.
fn bytes(comments: &[String]) -> usize {
    comments.iter().map(|comment| comment.len() + 5).sum()
}

#[cfg(test)]
mod tests {
    use shakmaty::{Chess, Position};

    use super::*;

    /// Every line of so many plies, each move with a comment.
    fn all_lines(position: &Chess, plies: usize, comment: &str) -> Vec<Node> {
        if plies == 0 {
            return Vec::new();
        }
        let mut lines = position.legal_moves().into_iter().map(|legal| {
            let mut nodes = Node::all(&[legal]);
            nodes[0].comments.push(comment.to_owned());
            nodes.extend(all_lines(
                &position.clone().play(legal).unwrap(),
                plies - 1,
                comment,
            ));
            Variation {
                introduction: Vec::new(),
                nodes,
            }
        });
        let mut main = lines.next().unwrap().nodes;
        main[0].alternatives.extend(lines);
        main
    }

    #[test]
    fn a_large_game_is_cut_into_chapters_that_fit_and_loses_no_comment() {
        for (plies, comment, moves) in [(3, "Why.".to_owned(), 9_322), (2, "Why. ".repeat(90), 420)]
        {
            let mut game = Game::at(Chess::new());
            game.main_line.nodes = all_lines(&game.start, plies, &comment);
            assert_eq!(game.main_line.size(), moves);
            let parts = parts(&game);
            assert!((3..6).contains(&parts.len()), "{}", parts.len());
            for part in &parts {
                assert!(part.main_line.size() < 3_000 && write_game(part).len() < 100_000);
            }
            let said = write_study(&[game]).matches("Why.").count();
            assert_eq!(said, moves * comment.matches("Why.").count());
        }
    }
}
