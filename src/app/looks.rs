//! The order in which a board's positions are judged: quickly before deeply, and those on the screen before the rest.
//!
//! One analysis judges a position and every move that the game plays in it, so a screen has one verdict for a move.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use shakmaty::Move;

use super::options::Options;
use crate::{
    chess::{line::Line, notation, typed},
    engine::evaluator::Limit,
    error::{Result, refuse},
};

/// From the least reliable to the most. The last two have the full depth.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Look {
    Glance,
    Wide,
    /// Its verdicts on the moves that are played are final.
    Deep,
    Full,
}

/// What a board has been told of a position. It sends this back, so that nothing is done twice.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Known {
    pub look: Look,
    /// The most reliable that the position has had.
    best: Look,
    /// The moves that were judged, in UCI.
    moves: Vec<String>,
}

/// A position of a game. Each comes after its parent.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GameStep {
    #[serde(default)]
    parent: usize,
    #[serde(default)]
    uci: String,
    /// For the first, and in place of a null move.
    fen: Option<String>,
    known: Option<Known>,
}

pub(crate) struct Agenda {
    steps: Vec<GameStep>,
    children: Vec<Vec<usize>>,
    chess960: bool,
    order: std::vec::IntoIter<(usize, Look)>,
}

/// One analysis to make.
pub(crate) struct Turn {
    pub step: usize,
    pub known: Known,
    pub line: Line,
    pub played: Vec<Move>,
}

impl Look {
    /// `limit` is that of the options.
    pub(crate) fn options(self, options: &Options, limit: Limit) -> Options {
        let mut options = Options {
            likely: matches!(self, Self::Glance | Self::Deep),
            metrics: false,
            ..options.clone()
        };
        let shallow = match self {
            Self::Glance => 6,
            Self::Wide => 10,
            Self::Deep | Self::Full => return options,
        };
        if !matches!(limit, Limit::Depth(depth) if depth <= shallow) {
            (options.depth, options.nodes, options.movetime) = (Some(shallow), None, None);
        }
        options
    }
}

impl Agenda {
    /// Either the `current` position and the move that led to it, or the `whole` game, its lines through there first.
    pub(crate) fn new(
        steps: Vec<GameStep>,
        chess960: bool,
        current: usize,
        whole: bool,
    ) -> Result<Self> {
        let mut children = vec![Vec::new(); steps.len()];
        for (index, step) in steps.iter().enumerate().skip(1) {
            if step.parent >= index {
                refuse!("each step must come after its parent");
            }
            children[step.parent].push(index);
        }
        if current >= steps.len() {
            refuse!("the current step is not among the steps");
        }
        let mut agenda = Self {
            steps,
            children,
            chess960,
            order: Vec::new().into_iter(),
        };
        let mut order = Vec::new();
        if whole {
            let lines = [agenda.line_through(current), agenda.line_through(0)].concat();
            for steps in [lines, Vec::from_iter(0..agenda.steps.len())] {
                order.extend(
                    [Look::Glance, Look::Deep]
                        .iter()
                        .flat_map(|&look| steps.iter().map(move |&step| (step, look))),
                );
            }
        } else {
            let before = agenda
                .parent(current)
                .filter(|_| agenda.steps[current].fen.is_none());
            let here = Some(current);
            let looks = [
                (before, Look::Glance),
                (here, Look::Glance),
                (here, Look::Wide),
                (before, Look::Deep),
                (here, Look::Full),
            ];
            order.extend(
                looks
                    .into_iter()
                    .filter_map(|(step, look)| Some((step?, look))),
            );
        }
        agenda.order = order.into_iter();
        Ok(agenda)
    }

    fn parent(&self, step: usize) -> Option<usize> {
        (step > 0).then(|| self.steps[step].parent)
    }

    /// From the start, and on along the main line.
    fn line_through(&self, step: usize) -> Vec<usize> {
        let mut line = Vec::from_iter(std::iter::successors(self.parent(step), |&step| {
            self.parent(step)
        }));
        line.reverse();
        line.extend(std::iter::successors(Some(step), |&step| {
            self.children[step].first().copied()
        }));
        line
    }

    /// It has no null move, so it starts after the last.
    pub(crate) fn line_to(&self, mut step: usize) -> Result<Line> {
        let mut moves = Vec::new();
        while let Some(parent) = self.parent(step).filter(|_| self.steps[step].fen.is_none()) {
            moves.push(&self.steps[step].uci);
            step = parent;
        }
        let mut line = typed::read(self.steps[step].fen.as_deref(), "", self.chess960)?;
        for uci in moves.into_iter().rev() {
            line.push(notation::read_move(line.end_position(), uci)?)?;
        }
        Ok(line)
    }

    fn turn(&mut self, step: usize, mut look: Look) -> Result<Option<Turn>> {
        let mut moves: Vec<String> = Vec::new();
        for child in self.children[step].iter().map(|&child| &self.steps[child]) {
            if child.fen.is_none() && !moves.contains(&child.uci) {
                moves.push(child.uci.clone());
            }
        }
        let mut best = look;
        if let Some(known) = &self.steps[step].known {
            if known.look >= look && moves.iter().all(|uci| known.moves.contains(uci)) {
                return Ok(None);
            }
            // A new move takes nothing back. Only the first in a position gets a glance before the best look.
            best = look.max(known.best);
            if !known.moves.is_empty() || look > Look::Glance {
                look = best;
            }
        }
        let line = self.line_to(step)?;
        let played = moves
            .iter()
            .map(|uci| notation::read_move(line.end_position(), uci))
            .collect::<Result<_>>()?;
        let known = self.steps[step]
            .known
            .insert(Known { look, best, moves })
            .clone();
        Ok(Some(Turn {
            step,
            known,
            line,
            played,
        }))
    }
}

impl Iterator for Agenda {
    type Item = Result<Turn>;

    fn next(&mut self) -> Option<Result<Turn>> {
        loop {
            let (step, look) = self.order.next()?;
            if let Some(turn) = self.turn(step, look).transpose() {
                return Some(turn);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{Look::*, *};

    fn looks(known: serde_json::Value, whole: bool) -> Vec<(usize, Look)> {
        let steps = json!([{"known": known}, {"uci": "e2e4"}, {"uci": "d2d4"}]);
        let agenda = Agenda::new(serde_json::from_value(steps).unwrap(), false, 2, whole).unwrap();
        agenda
            .map(|turn| turn.map(|turn| (turn.step, turn.known.look)).unwrap())
            .collect()
    }

    #[test]
    fn what_is_on_the_screen_comes_first_and_a_new_move_takes_no_verdict_back() {
        assert_eq!(
            looks(json!(null), false),
            [(0, Glance), (2, Glance), (2, Wide), (0, Deep), (2, Full)]
        );
        assert_eq!(
            looks(json!(null), true),
            [
                (0, Glance),
                (2, Glance),
                (1, Glance),
                (0, Deep),
                (2, Deep),
                (1, Deep)
            ]
        );
        let known = json!({"look": "full", "best": "full", "moves": ["e2e4"]});
        assert_eq!(
            looks(known, false),
            [(0, Full), (2, Glance), (2, Wide), (2, Full)]
        );
    }
}
