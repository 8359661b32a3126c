//! A game as plain branches, which can be added to, cut and reordered.

use shakmaty::{Chess, Move, uci::UciMove};

use super::game::{Game, Node, Variation, after};
use crate::{
    error::{Result, refuse},
    text::excerpt,
};

const START: usize = 0;
/// No real game is longer.
const MOST_PLIES: usize = 1_200;
const NULL_MOVE: &str = "0000";

/// A path names a move by the moves that lead to it, in UCI. Where a position has one move several times, the
/// second is `e2e4~1`, and so on.
pub(crate) struct Branches {
    /// Without its moves.
    game: Game,
    steps: Vec<Branch>,
}

#[derive(Default)]
struct Branch {
    /// Without its alternatives.
    node: Node,
    introduction: Vec<String>,
    /// The main one first.
    children: Vec<usize>,
}

/// The move, which is `None` for a null move, and the position after it.
fn read_move(position: &Chess, uci: &str) -> Result<(Option<Move>, Chess)> {
    let played = uci
        .parse::<UciMove>()
        .ok()
        .and_then(|uci| uci.to_move(position).ok());
    match after(position, played).filter(|_| played.is_some() || uci == NULL_MOVE) {
        Some(next) => Ok((played, next)),
        None => refuse!("\"{}\" is no move in its position", excerpt(uci)),
    }
}

impl Branches {
    pub(crate) fn of(mut game: Game) -> Self {
        let mut main_line = std::mem::take(&mut game.main_line);
        let mut start = Branch::default();
        start.node.comments = std::mem::take(&mut main_line.introduction);
        let mut branches = Self {
            game,
            steps: vec![start],
        };
        branches.add_line(START, main_line);
        branches
    }

    /// Each step has its parent's place, counted from the start as 0, its move and its comment.
    pub(crate) fn add_steps(&mut self, steps: &[(usize, String, String)]) -> Result<()> {
        let mut known = vec![(START, self.game.start.clone(), 0)];
        for (parent, uci, comment) in steps {
            let Some((parent, position, plies)) = known
                .get(*parent)
                .filter(|(_, _, plies)| *plies < MOST_PLIES)
            else {
                refuse!("each step must come after its parent, and within {MOST_PLIES} plies");
            };
            let (played, next) = read_move(position, uci)?;
            let comments = Vec::from_iter(Some(comment.clone()).filter(|words| !words.is_empty()));
            known.push((
                self.add(
                    *parent,
                    Node {
                        played,
                        comments,
                        ..Node::default()
                    },
                    Vec::new(),
                ),
                next,
                plies + 1,
            ));
        }
        Ok(())
    }

    fn add_line(&mut self, mut parent: usize, mut line: Variation) {
        for mut node in line.nodes {
            let alternatives = std::mem::take(&mut node.alternatives);
            let step = self.add(parent, node, std::mem::take(&mut line.introduction));
            alternatives
                .into_iter()
                .for_each(|other| self.add_line(parent, other));
            parent = step;
        }
    }

    fn add(&mut self, parent: usize, node: Node, introduction: Vec<String>) -> usize {
        let step = self.steps.len();
        self.steps.push(Branch {
            node,
            introduction,
            children: Vec::new(),
        });
        self.steps[parent].children.push(step);
        step
    }

    /// The steps from the start to the path's end. With `adds` the missing ones are added, and otherwise there are then none.
    fn walk(&mut self, path: &[String], adds: bool) -> Result<Vec<usize>> {
        if path.len() > MOST_PLIES {
            refuse!("a line takes at most {MOST_PLIES} plies");
        }
        let (mut steps, mut position) = (vec![START], self.game.start.clone());
        for word in path {
            let copy = word
                .split_once('~')
                .and_then(|(uci, copy)| Some((uci, copy.parse().ok()?)));
            let (uci, copy) = copy.unwrap_or((word, 0));
            let (played, next) = read_move(&position, uci)?;
            let parent = steps[steps.len() - 1];
            let mut alike = self.steps[parent]
                .children
                .iter()
                .filter(|&&child| self.steps[child].node.played == played);
            steps.push(match alike.nth(copy) {
                Some(&step) => step,
                None if adds => self.add(
                    parent,
                    Node {
                        played,
                        ..Node::default()
                    },
                    Vec::new(),
                ),
                None => return Ok(Vec::new()),
            });
            position = next;
        }
        Ok(steps)
    }

    /// A move that is new comes after those that are there, and replaces nothing.
    pub(crate) fn play(&mut self, path: &[String]) -> Result<()> {
        self.walk(path, true).map(drop)
    }

    /// Takes the path's last move away, with all that follows it.
    pub(crate) fn cut(&mut self, path: &[String]) -> Result<()> {
        if let [.., parent, last] = self.walk(path, false)?[..] {
            self.steps[parent].children.retain(|&child| child != last);
        }
        Ok(())
    }

    /// Makes the path the main line.
    pub(crate) fn promote(&mut self, path: &[String]) -> Result<()> {
        for pair in self.walk(path, false)?.windows(2) {
            self.steps[pair[0]]
                .children
                .sort_by_key(|&child| child != pair[1]);
        }
        Ok(())
    }

    /// Replaces the words at the path's last move. Commands such as `[%clk 0:03:00]` stay.
    pub(crate) fn comment(&mut self, path: &[String], words: &str) -> Result<()> {
        let step = self.walk(path, true)?.pop().unwrap_or(START);
        let Branch {
            node, introduction, ..
        } = &mut self.steps[step];
        let earlier = node.comments.join(" ");
        let commands = earlier
            .split("[%")
            .skip(1)
            .filter_map(|rest| Some(format!("[%{}]", rest.split_once(']')?.0)));
        node.comments = Some(words.to_owned())
            .filter(|words| !words.is_empty())
            .into_iter()
            .chain(commands)
            .collect();
        introduction.clear();
        Ok(())
    }

    pub(crate) fn into_game(self) -> Game {
        let mut main_line = self.line(&self.steps[START].children);
        main_line
            .introduction
            .splice(..0, self.steps[START].node.comments.clone());
        Game {
            main_line,
            ..self.game
        }
    }

    /// The line of the first of these moves, with the others as its alternatives.
    fn line<'a>(&'a self, mut siblings: &'a [usize]) -> Variation {
        let mut line = Variation::default();
        while let Some((&first, others)) = siblings.split_first() {
            let Branch {
                node,
                introduction,
                children,
            } = &self.steps[first];
            line.nodes
                .last_mut()
                .map_or(&mut line.introduction, |last| &mut last.comments)
                .extend_from_slice(introduction);
            let alternatives = others.chunks(1).map(|other| self.line(other)).collect();
            line.nodes.push(Node {
                alternatives,
                ..node.clone()
            });
            siblings = children;
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::typed;

    #[test]
    fn each_change_leaves_the_rest_as_it_was() {
        let read = |moves| typed::read_game(None, moves, false).unwrap();
        let path = |moves: &str| Vec::from_iter(moves.split(' ').map(str::to_owned));
        let mut game = Branches::of(read(
            "{Hi} e4 {old [%clk 0:03:00]} e5! ({or} c5 c3) (e6) Nf3",
        ));
        game.comment(&path("e2e4"), "new").unwrap();
        game.play(&path("e2e4 e7e5 g1f3~1 b8c6")).unwrap();
        game.cut(&path("e2e4 e7e6")).unwrap();
        game.cut(&path("d2d4")).unwrap();
        game.promote(&path("e2e4 c7c5")).unwrap();
        assert!(game.play(&path("e2e5")).is_err());
        assert_eq!(
            game.into_game(),
            read("{Hi} e4 {new} {[%clk 0:03:00]} {or} c5 (e5! Nf3 (Nf3 Nc6)) c3")
        );
    }
}
