//! Searches for sound lines that are hard for the opponent.
//!
//! A beam grows one ply at a time. Our candidate moves are sifted by a shallow look at what they
//! leave the opponent, and only those that stay get the full depth. So every line in the beam is
//! verified, and the best so far can be given at any moment.

mod branch;
pub(crate) mod reports;

use std::{collections::HashSet, sync::Mutex};

use futures_util::{StreamExt, TryStreamExt, stream};
use shakmaty::{Move, Position, uci::UciMove};

use self::{branch::Branch, reports::FindReport};
use super::{
    Analyser, Errand,
    reports::{MoveReport, PositionReport, SCHEMA, Side},
};
use crate::{
    chess::{
        line::Line,
        state::{self, GameState, Status},
    },
    engine::evaluator::{Limit, Work},
    error::{Result, refuse},
    metric::classify::Class,
};

pub(crate) const MAX_PLIES: usize = 40;
pub(crate) const MAX_TOP: usize = 20;

const SCOUT_DEPTH: u8 = 7;
const LEAST_WIDTH: usize = 6;
/// How many of our moves are looked at in each position, and in all at least.
const OUR_MOVES: usize = 5;
const OUR_MOVES_AT_EACH_PLY: usize = 16;
const THEIR_REPLIES: usize = 2;
/// So many continuations of one line are taken before any other line's are passed over.
const SIBLINGS: usize = 2;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Goal {
    pub side: Side,
    pub plies: usize,
    /// In pawns, over all our moves.
    pub max_loss: f64,
    pub top: usize,
    /// Our own burden counts against a line.
    pub one_sided: bool,
}

pub(crate) struct Search<'a> {
    analyser: &'a Analyser,
    errand: &'a Errand,
    given: &'a Line,
    goal: Goal,
    /// Lines that have all their plies, or end the game.
    finished: Vec<Branch>,
    beam: Vec<Branch>,
    work: Mutex<Work>,
}

impl Goal {
    fn check(&self) -> Result<()> {
        for (flag, value, most) in
            [("--plies", self.plies, MAX_PLIES), ("--top", self.top, MAX_TOP)]
        {
            if !(1..=most).contains(&value) {
                refuse!("{flag} must be from 1 to {most}, not {value}");
            }
        }
        if !(0.0..=10.0).contains(&self.max_loss) {
            refuse!("--max-loss must be from 0 to 10 pawns, not {}", self.max_loss);
        }
        Ok(())
    }
}

impl<'a> Search<'a> {
    pub(crate) fn new(
        analyser: &'a Analyser,
        errand: &'a Errand,
        given: &'a Line,
        goal: Goal,
    ) -> Result<Self> {
        goal.check()?;
        Ok(Self {
            analyser,
            errand,
            given,
            goal,
            finished: Vec::new(),
            beam: Vec::new(),
            work: Mutex::default(),
        })
    }

    /// It may be dropped at any moment. `hurried` makes a narrow pass first, to have a whole line early.
    pub(crate) async fn run(&mut self, hurried: bool, on_ply: impl Fn(usize)) -> Result<()> {
        let start = self.given.end();
        let report = self.analyse(self.analyser, &start, 0).await?;
        if report.status != Status::Playing {
            return Ok(());
        }
        let earlier =
            self.given.steps().iter().map(|(state, _)| state::hash(state.position())).collect();
        let root = Branch::root(start, report, earlier);
        for width in hurried.then_some(1).into_iter().chain([LEAST_WIDTH.max(2 * self.goal.top)]) {
            self.beam = vec![root.clone()];
            for ply in 1..=self.goal.plies {
                on_ply(ply);
                let grown = self.grow(width, ply == self.goal.plies).await?;
                let (finished, going_on): (Vec<_>, _) = grown.into_iter().partition(|branch| {
                    ply == self.goal.plies || branch.last().status != Status::Playing
                });
                self.finished.extend(finished);
                self.beam = going_on;
            }
        }
        Ok(())
    }

    /// The best lines so far. `complete` says that the search ran to its end.
    pub(crate) fn report(&self, complete: bool) -> FindReport {
        let by_merit =
            |a: &&Branch, b: &&Branch| b.merit(&self.goal).total_cmp(&a.merit(&self.goal));
        let pool = if self.finished.is_empty() { &self.beam } else { &self.finished };
        let mut ranked: Vec<&Branch> =
            pool.iter().filter(|branch| !branch.moves.is_empty()).collect();
        ranked.sort_by(by_merit);
        // Lines that are only just sound make up the number.
        ranked.sort_by_key(|branch| !branch.is_safe(&self.goal));
        let mut chosen: Vec<&Branch> = Vec::new();
        for branch in ranked {
            if chosen.len() < self.goal.top
                && chosen.iter().all(|other| branch.really_differs_from(other, self.goal.side))
            {
                chosen.push(branch);
            }
        }
        chosen.sort_by(by_merit);
        FindReport {
            schema: SCHEMA,
            side: self.goal.side,
            max_loss: self.goal.max_loss,
            status: self.given.end().status(),
            complete,
            lines: chosen.iter().map(|branch| branch.report(&self.goal)).collect(),
            work: *self.work.lock().expect("no panic holds this lock"),
        }
    }

    /// The beam one ply on.
    async fn grow(&self, width: usize, is_last_ply: bool) -> Result<Vec<Branch>> {
        let Some(first) = self.beam.first() else { return Ok(Vec::new()) };
        let is_ours = first.last().turn == self.goal.side;
        let all_steps = |safely: bool| -> Vec<(&Branch, Move)> {
            let choices = |branch| {
                if is_ours {
                    self.our_moves(branch, safely)
                } else {
                    their_replies(branch, is_last_ply)
                }
            };
            self.beam
                .iter()
                .flat_map(|branch| choices(branch).into_iter().map(move |next| (branch, next)))
                .collect()
        };
        let mut steps = Some(all_steps(true))
            .filter(|safe| safe.len() > width)
            .unwrap_or_else(|| all_steps(false));
        if is_ours {
            let scout = self.analyser.limited_to(match self.analyser.settings.limit {
                Limit::Depth(depth) => Limit::Depth(depth.min(SCOUT_DEPTH)),
                Limit::Milliseconds(time) => Limit::Milliseconds(time.div_ceil(8)),
            });
            let scouted = self.extend(&scout, &steps).await?;
            let mut ranked: Vec<_> = steps.into_iter().zip(scouted).collect();
            ranked
                .sort_by(|(_, a), (_, b)| b.promise(&self.goal).total_cmp(&a.promise(&self.goal)));
            steps = ranked.into_iter().map(|(step, _)| step).collect();
        }
        // A transposition is one line, and the first way into it is the better.
        let mut seen = HashSet::new();
        steps.retain(|(branch, next)| {
            seen.insert(state::hash(branch.state.after(*next).position()))
        });
        spread_over_parents(&mut steps, if is_ours { SIBLINGS } else { 1 });
        // The engine's own line stays in, so that there is always a sound one.
        steps.sort_by_key(|(branch, next)| !(width > 1 && branch.stays_main_line(*next)));

        steps.sort_by_key(|(branch, _)| !branch.is_safe(&self.goal));

        let (mut grown, mut safe) = (Vec::new(), 0);
        let mut waiting = &steps[..steps.len().min(2 * width + 2)];
        while safe < width && !waiting.is_empty() {
            let (now, later) = waiting.split_at(waiting.len().min(width - safe));
            grown.extend(
                self.extend(self.analyser, now)
                    .await?
                    .into_iter()
                    .filter(|branch| branch.is_sound(&self.goal)),
            );
            (safe, waiting) =
                (grown.iter().filter(|branch| branch.is_safe(&self.goal)).count(), later);
        }
        grown.sort_by(|a, b| b.promise(&self.goal).total_cmp(&a.promise(&self.goal)));
        grown.sort_by_key(|branch| !branch.is_safe(&self.goal));
        grown.truncate(width);
        Ok(grown)
    }

    fn our_moves(&self, branch: &Branch, safely: bool) -> Vec<Move> {
        let affordable =
            branch.last().moves.iter().filter(|one| branch.can_afford(one, &self.goal, safely));
        legal_and_new(branch, affordable)
            .take(OUR_MOVES.max(OUR_MOVES_AT_EACH_PLY / self.beam.len()))
            .collect()
    }

    async fn extend(&self, analyser: &Analyser, steps: &[(&Branch, Move)]) -> Result<Vec<Branch>> {
        let extended = steps.iter().zip(0..).map(|(&(branch, next), order)| async move {
            let state = branch.state.after(next);
            let report = self.analyse(analyser, &state, order).await?;
            Ok(branch.extended(next, state, report, &self.goal))
        });
        stream::iter(extended).buffered(2 * analyser.positions_at_once()).try_collect().await
    }

    async fn analyse(
        &self,
        analyser: &Analyser,
        state: &GameState,
        order: u64,
    ) -> Result<PositionReport> {
        let report = analyser.analyse(state, None, self.errand, order).await?;
        *self.work.lock().expect("no panic holds this lock") += report.work;
        Ok(report)
    }
}

/// Ok moves, the likelier first where that is known. A last reply changes nothing for them, so one is enough.
fn their_replies(branch: &Branch, is_last_ply: bool) -> Vec<Move> {
    let mut replies: Vec<&MoveReport> = branch.last().moves_of(Class::Ok).collect();
    replies.sort_by(|a, b| b.probability.unwrap_or(0.0).total_cmp(&a.probability.unwrap_or(0.0)));
    legal_and_new(branch, replies.into_iter())
        .take(if is_last_ply { 1 } else { THEIR_REPLIES })
        .collect()
}

/// Leaves out the moves that repeat a position.
fn legal_and_new<'a>(
    branch: &'a Branch,
    moves: impl Iterator<Item = &'a MoveReport> + 'a,
) -> impl Iterator<Item = Move> + 'a {
    let position = branch.state.position();
    let legal =
        moves.filter_map(move |one| one.uci.parse::<UciMove>().ok()?.to_move(position).ok());
    legal.filter(move |&next| {
        position.clone().play(next).is_ok_and(|after| !branch.has_passed(&after))
    })
}

/// Keeps the order, but puts each line's first `siblings` steps before any line's further ones.
fn spread_over_parents(steps: &mut Vec<(&Branch, Move)>, siblings: usize) {
    let earlier_siblings = |index: usize| {
        steps[..index].iter().filter(|(other, _)| std::ptr::eq(*other, steps[index].0)).count()
    };
    let mut rounds: Vec<_> =
        (0..steps.len()).map(|index| (earlier_siblings(index) / siblings, steps[index])).collect();
    rounds.sort_by_key(|(round, _)| *round);
    *steps = rounds.into_iter().map(|(_, step)| step).collect();
}
