//! A player's repertoire: what they have chosen to play, position by position.
//!
//! [`Files`] takes games as they are read, and sorts them into [`Chapter`]s, each with its side.
//! A [`Repertoire`] is made of one side's chapters.

mod annotate;
mod chapter;
mod files;
mod moves;
mod owner;
mod puzzle;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use shakmaty::{Chess, Move, Position, zobrist::Zobrist64};

use self::moves::Occurrence;
pub(crate) use self::{
    chapter::Chapter,
    files::{Files, SetUps, SideProblem, Sorted},
    moves::Mark,
};
use super::{line::Line, pgn::commands, side::Side, state::hash};
use crate::error::{Result, refuse};

/// Chapters from different starts may each lead into the same lines, which then count again.
const MOST_POSITIONS_FROM_ROOTS: usize = 150_000;

/// Transpositions are one position.
#[derive(Default)]
pub(crate) struct Repertoire {
    chapters: Vec<Chapter>,
    /// Every position that it leads to, with its moves in the order in which they were written.
    written: HashMap<Zobrist64, Vec<WrittenMove>>,
    /// Every line as it was written, since merging transpositions loses the order of moves.
    steps: Vec<Step>,
}

/// A move in one position, however often the chapters have it there.
#[derive(Debug, Clone)]
pub(crate) struct WrittenMove {
    pub played: Move,
    /// The words of its first comment.
    pub comment: String,
    pub mark: Mark,
    /// It is our move, and is there only to be avoided. What follows it is not in the repertoire.
    pub is_warning: bool,
    /// It is a warning, and yet one chapter has it unmarked in its main line.
    is_disputed: bool,
    first_step: usize,
}

#[derive(Clone, Copy)]
enum Step {
    Start { chapter: usize },
    Move { after: usize, played: Move },
}

/// The worst mark that each move has anywhere in the chapters.
#[derive(Default)]
struct Marks(HashMap<Zobrist64, Vec<(Move, Mark)>>);

impl Marks {
    fn note(&mut self, occurrence: &Occurrence) {
        let mark = Mark::of(occurrence.node);
        let moves = self.0.entry(hash(occurrence.position)).or_default();
        match moves.iter_mut().find(|one| one.0 == occurrence.played) {
            Some((_, worst)) => *worst = mark.max(*worst),
            None => moves.push((occurrence.played, mark)),
        }
    }

    /// The move's mark, and whether that rules it out for its player. A dubious move stands where
    /// there is no better one, as a gambit does.
    fn judge(&self, occurrence: &Occurrence) -> (Mark, bool) {
        let moves = &self.0[&hash(occurrence.position)];
        let own = moves.iter().find(|one| one.0 == occurrence.played);
        let mark = own.map_or(Mark::None, |&(_, mark)| mark);
        let has_better = moves.iter().any(|&(_, other)| other < mark);
        (mark, mark == Mark::Mistake || has_better)
    }
}

impl Repertoire {
    /// The chapters are all one side's.
    pub(crate) fn new(chapters: Vec<Chapter>) -> Self {
        let mut marks = Marks::default();
        for chapter in &chapters {
            moves::each(&chapter.game, |occurrence| marks.note(&occurrence));
        }
        let mut repertoire = Self::default();
        for (index, chapter) in chapters.iter().enumerate() {
            repertoire.add(index, chapter, &marks);
        }
        Self {
            chapters,
            ..repertoire
        }
    }

    fn add(&mut self, index: usize, chapter: &Chapter, marks: &Marks) {
        self.written.entry(hash(&chapter.game.start)).or_default();
        self.steps.push(Step::Start { chapter: index });
        moves::follow(&chapter.game, self.steps.len() - 1, |occurrence, after| {
            let (mark, is_ruled_out) = marks.judge(&occurrence);
            let is_ours = occurrence.position.turn() == chapter.side.colour();
            // A puzzle's solution is its main line, whatever the marks say.
            let is_solution = chapter.is_puzzle && occurrence.is_main_line;
            let is_warning = is_ours && is_ruled_out && !is_solution;
            if chapter.is_puzzle && !is_solution && !is_warning {
                return None;
            }
            let played = occurrence.played;
            let step = self.steps.len();
            self.steps.push(Step::Move { after, played });
            let comment = commands::words(&occurrence.node.comments);
            let moves = self.written.entry(hash(occurrence.position)).or_default();
            let is_disputed =
                is_warning && occurrence.is_main_line && Mark::of(occurrence.node) == Mark::None;
            match moves.iter_mut().find(|known| known.played == played) {
                Some(known) => {
                    known.is_disputed |= is_disputed;
                    if known.comment.is_empty() {
                        known.comment = comment;
                    }
                }
                None => moves.push(WrittenMove {
                    played,
                    comment,
                    mark,
                    is_warning,
                    is_disputed,
                    first_step: step,
                }),
            }
            if is_warning {
                return None;
            }
            self.written.entry(hash(&occurrence.after())).or_default();
            Some(step)
        });
    }

    /// `None` if it has no chapters.
    pub(crate) fn side(&self) -> Option<Side> {
        self.chapters.first().map(|chapter| chapter.side)
    }

    pub(crate) fn chapters(&self) -> &[Chapter] {
        &self.chapters
    }

    pub(crate) fn positions(&self) -> usize {
        self.written.len()
    }

    pub(crate) fn has(&self, position: &Chess) -> bool {
        self.written.contains_key(&hash(position))
    }

    /// All that is written in this position, warnings included.
    pub(crate) fn written(&self, position: &Chess) -> &[WrittenMove] {
        self.written.get(&hash(position)).map_or(&[], Vec::as_slice)
    }

    /// What we play in this position, or the replies that we expect. The main one is first.
    pub(crate) fn moves(&self, position: &Chess) -> Vec<Move> {
        let followed = self.written(position).iter().filter(|one| !one.is_warning);
        followed.map(|one| one.played).collect()
    }

    /// The fewest chapters from whose starts all of its positions are reached. One from the usual
    /// position comes first, and the others keep their order.
    pub(crate) fn roots(&self) -> Result<Vec<&Chapter>> {
        let mut chapters = Vec::from_iter(&self.chapters);
        chapters.retain(|chapter| !self.moves(&chapter.game.start).is_empty());
        chapters.sort_by_key(|chapter| chapter.game.start != Chess::new());
        let mut reached = HashSet::new();
        chapters.retain(|chapter| self.reach_from(&chapter.game.start, &mut reached));
        // A later chapter may lead to the start of an earlier one.
        reached.clear();
        chapters.reverse();
        chapters.retain(|chapter| {
            let start = &chapter.game.start;
            self.reach_from(start, &mut reached) || *start == Chess::new()
        });
        chapters.reverse();
        let mut positions = 0;
        for root in &chapters {
            let mut own = HashSet::new();
            self.reach_from(&root.game.start, &mut own);
            positions += own.len();
            if positions > MOST_POSITIONS_FROM_ROOTS {
                refuse!(
                    "the chapters may lead through at most {MOST_POSITIONS_FROM_ROOTS} positions in all"
                );
            }
        }
        Ok(chapters)
    }

    /// The moves up to the opponent's first, if it has only one of those. It is then a repertoire
    /// against that move, and does not claim to answer any other.
    pub(crate) fn scope(&self) -> Option<Line> {
        let mut line = Line::new(Chess::new());
        for _ in 0..self.side()?.colour().fold_wb(2, 1) {
            let [only] = self.moves(line.end_position())[..] else {
                return None;
            };
            line.push(only).ok()?;
        }
        Some(line)
    }

    /// Adds the positions that follow from this one, and says whether it was new itself.
    fn reach_from(&self, start: &Chess, reached: &mut HashSet<Zobrist64>) -> bool {
        let is_new = !reached.contains(&hash(start));
        let mut pending = vec![start.clone()];
        while let Some(position) = pending.pop() {
            if reached.insert(hash(&position)) {
                for played in self.moves(&position) {
                    let mut next = position.clone();
                    next.play_unchecked(played);
                    pending.push(next);
                }
            }
        }
        is_new
    }

    /// The first line that has this move, ending with it. Moves that only repeat a position on the
    /// way are left out, so two such lines differ earlier on only if their move orders do.
    pub(crate) fn first_line(&self, written: &WrittenMove) -> Result<Line> {
        let mut latest_first = Vec::new();
        let mut step = written.first_step;
        let start = loop {
            match self.steps[step] {
                Step::Start { chapter } => break &self.chapters[chapter].game.start,
                Step::Move { after, played } => {
                    latest_first.push(played);
                    step = after;
                }
            }
        };
        let mut position = start.clone();
        let mut direct: Vec<(Zobrist64, Move)> = Vec::new();
        for played in latest_first.into_iter().rev() {
            let key = hash(&position);
            if let Some(earlier) = direct.iter().position(|&(seen, _)| seen == key) {
                direct.truncate(earlier);
            }
            direct.push((key, played));
            position.play_unchecked(played);
        }
        let mut line = Line::new(start.clone());
        for (_, played) in direct {
            line.push(played)?;
        }
        Ok(line)
    }

    /// The lines that end in a warning beside which we have no move, in the file's order.
    pub(crate) fn dead_ends(&self) -> Result<Vec<Line>> {
        let only_warnings = |moves: &&Vec<WrittenMove>| moves.iter().all(|one| one.is_warning);
        let positions = self.written.values().filter(only_warnings);
        self.lines_to(positions.filter_map(|moves| moves.first()))
    }

    /// The lines that end in a move which one chapter plays and another warns of, in the file's order.
    pub(crate) fn disputes(&self) -> Result<Vec<Line>> {
        self.lines_to(
            self.written
                .values()
                .flatten()
                .filter(|one| one.is_disputed),
        )
    }

    fn lines_to<'a>(&self, warnings: impl Iterator<Item = &'a WrittenMove>) -> Result<Vec<Line>> {
        let mut warnings = Vec::from_iter(warnings);
        warnings.sort_by_key(|warning| warning.first_step);
        let lines = warnings.into_iter().map(|one| self.first_line(one));
        lines.collect()
    }
}

#[cfg(test)]
impl Repertoire {
    pub(crate) fn of(side: Side, chapters: &[&str]) -> Self {
        let chapter = |text: &&str| Chapter {
            game: super::typed::read_game(None, text, false).unwrap(),
            side,
            is_puzzle: false,
        };
        Self::new(chapters.iter().map(chapter).collect())
    }
}
