//! Searches for sound lines that are hard for the opponent.
//!
//! A beam grows one ply at a time. Our candidate moves are sifted by a shallow look at what they
//! leave the opponent, or with a rating by the search of `prepare`, and only those that stay get the
//! full depth. So every line in the beam is verified, and the best so far can be given at any moment.

use std::collections::{HashMap, HashSet};

use futures_util::{StreamExt, TryStreamExt, future::try_join_all, stream};
use shakmaty::{Move, Position, zobrist::Zobrist64};

use super::{
    branch::Branch,
    findings::{Findings, Problem},
    goal::Goal,
    guidance, temptation,
};
use crate::{
    analysis::{Analyser, Analysis, Requester, Verdict},
    chess::{
        line::Line,
        state::{self, GameState, Status},
    },
    engine::evaluator::{Iteration, Limit},
    error::Result,
    metric::classify::Class,
    study::{
        ledger::Ledger,
        prepare::Guide,
        repertoire::{Examiner, Opponent},
    },
};

const SCOUT_DEPTH: u8 = 7;
/// The sharpest lines are those in which the engine is likeliest to be wrong, so each of our moves
/// gets a second opinion from this much deeper.
const SECOND_OPINION_PLIES: u8 = 3;
const LEAST_WIDTH: usize = 6;
/// A search that gains less than this on the engine's own line is made again, so many times wider.
const LEAST_GAIN: f64 = 0.01;
const WIDENING: usize = 2;
/// How many of our moves are looked at in each position, and in all at least.
const OUR_MOVES: usize = 5;
const OUR_MOVES_AT_EACH_PLY: usize = 16;
const THEIR_REPLIES: usize = 2;
/// So many continuations of one line are taken before any other line's are passed over.
const SIBLINGS: usize = 2;

pub(crate) struct Search<'a> {
    analyser: &'a Analyser,
    ledger: Ledger,
    given: &'a Line,
    goal: Goal,
    /// Lines that have all their plies, or end the game.
    finished: Vec<Branch>,
    beam: Vec<Branch>,
    /// Without a rating, the tempting mistake in each position of the best lines.
    temptations: HashMap<Zobrist64, Option<Verdict>>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(
        analyser: &'a Analyser,
        requester: Requester,
        given: &'a Line,
        goal: Goal,
    ) -> Self {
        Self {
            analyser,
            ledger: Ledger::new(requester),
            given,
            goal,
            finished: Vec::new(),
            beam: Vec::new(),
            temptations: HashMap::new(),
        }
    }

    /// It may be dropped at any moment. `hurried` makes a narrow pass first, to have a whole line early.
    pub(crate) async fn run(&mut self, hurried: bool, on_ply: impl Fn(usize)) -> Result<()> {
        let Some(player) = self.analyser.settings.player else {
            return self.run_passes(None, hurried, on_ply).await;
        };
        let opponent = Opponent::anyone(player);
        let examiner = Examiner::new(
            self.analyser,
            &opponent,
            self.ledger.requester.clone(),
            &|_, _| {},
        );
        let repertoire = guidance::repertoire_goal(self.given, &self.goal);
        let mut guide = Guide::new(&examiner, &repertoire);
        self.run_passes(Some(&mut guide), hurried, on_ply).await
    }

    async fn run_passes(
        &mut self,
        mut guide: Option<&mut Guide<'_>>,
        hurried: bool,
        on_ply: impl Fn(usize),
    ) -> Result<()> {
        let start = self.given.end();
        let analysis = self.ledger.analyse(self.analyser, &start, &[], 0).await?;
        if analysis.is_over() {
            return Ok(());
        }
        let earlier = self
            .given
            .steps()
            .iter()
            .map(|(state, _)| state::hash(state.position()))
            .collect();
        let root = Branch::root(analysis, earlier);
        let width = LEAST_WIDTH.max(2 * self.goal.top);
        if hurried {
            self.pass(&root, guide.as_deref_mut(), 1, &on_ply).await?;
        }
        self.pass(&root, guide.as_deref_mut(), width, &on_ply)
            .await?;
        // The engine's own line is often sharp already, and beating it then takes a wider look.
        let safe_merits = self
            .finished
            .iter()
            .filter(|branch| branch.is_safe(&self.goal))
            .map(|branch| branch.merit(&self.goal));
        let best = safe_merits.fold(f64::MIN, f64::max);
        if self
            .finished
            .iter()
            .any(|branch| branch.is_main_line && best - branch.merit(&self.goal) < LEAST_GAIN)
        {
            self.pass(&root, guide, WIDENING * width, &on_ply).await?;
        }
        Ok(())
    }

    async fn pass(
        &mut self,
        root: &Branch,
        mut guide: Option<&mut Guide<'_>>,
        width: usize,
        on_ply: impl Fn(usize),
    ) -> Result<()> {
        self.beam = vec![root.clone()];
        for ply in 1..=self.goal.plies {
            on_ply(ply);
            let is_last = ply == self.goal.plies;
            let grown = self.grow(guide.as_deref_mut(), width, is_last).await?;
            let (finished, going_on): (Vec<_>, _) = grown
                .into_iter()
                .partition(|branch| is_last || branch.last().is_over());
            self.finished.extend(finished);
            self.beam = going_on;
        }
        self.confirm_temptations().await
    }

    async fn confirm_temptations(&mut self) -> Result<()> {
        let mut unknown = HashMap::new();
        for branch in self.best_lines() {
            for (_, analysis) in branch.problems(self.goal.side) {
                let key = state::hash(analysis.position());
                if analysis.risk.is_none() && !self.temptations.contains_key(&key) {
                    unknown.entry(key).or_insert(analysis);
                }
            }
        }
        let searches = (unknown.values()).map(|analysis| {
            temptation::of_club_player(self.analyser, analysis, &self.ledger.requester)
        });
        let found = try_join_all(searches).await?;
        let keys: Vec<Zobrist64> = unknown.keys().copied().collect();
        for (key, (mistake, work)) in keys.into_iter().zip(found) {
            self.ledger.count(work);
            self.temptations.insert(key, mistake);
        }
        Ok(())
    }

    /// The best lines so far. `complete` says that the search ran to its end.
    pub(crate) fn findings(&self, complete: bool) -> Findings {
        let problem = |(ply, analysis): (usize, &Analysis)| {
            let confirmed = self.temptations.get(&state::hash(analysis.position()));
            let mistake = temptation::among_traps(analysis).or(confirmed.and_then(Option::as_ref));
            Problem {
                ply,
                tempting_mistake: mistake.cloned(),
            }
        };
        let found = |branch: &Branch| {
            branch.found(
                &self.goal,
                branch.problems(self.goal.side).map(problem).collect(),
            )
        };
        Findings {
            given: self.given.clone(),
            goal: self.goal,
            complete,
            lines: self.best_lines().into_iter().map(found).collect(),
            work: self.ledger.work(),
        }
    }

    fn best_lines(&self) -> Vec<&Branch> {
        let by_merit =
            |a: &&Branch, b: &&Branch| b.merit(&self.goal).total_cmp(&a.merit(&self.goal));
        let all = self.finished.iter().chain(&self.beam);
        let mut ranked: Vec<&Branch> = all.filter(|branch| !branch.moves.is_empty()).collect();
        ranked.sort_by(by_merit);
        // Unfinished lines, and those that are only just sound, make up the number.
        let is_unfinished =
            |branch: &Branch| branch.moves.len() < self.goal.plies && !branch.last().is_over();
        ranked.sort_by_key(|branch| (is_unfinished(branch), !branch.is_safe(&self.goal)));
        let mut chosen: Vec<&Branch> = Vec::new();
        for branch in ranked {
            let would_displace_a_safe_line = !branch.is_safe(&self.goal)
                && chosen
                    .first()
                    .is_some_and(|top| by_merit(&branch, top).is_lt());
            if chosen.len() < self.goal.top
                && !would_displace_a_safe_line
                && chosen
                    .iter()
                    .all(|other| branch.really_differs_from(other, self.goal.side))
            {
                chosen.push(branch);
            }
        }
        chosen.sort_by(by_merit);
        chosen
    }

    /// The beam one ply on.
    async fn grow(
        &self,
        guide: Option<&mut Guide<'_>>,
        width: usize,
        is_last_ply: bool,
    ) -> Result<Vec<Branch>> {
        let Some(first) = self.beam.first() else {
            return Ok(Vec::new());
        };
        let is_ours = first.last().turn() == self.goal.side;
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
            let promises = self.promises(guide, &steps, width).await?;
            let mut ranked: Vec<_> = steps.into_iter().zip(promises).collect();
            ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
            steps = ranked.into_iter().map(|(step, _)| step).collect();
        }
        // A transposition is one line, and the first way into it is the better.
        let mut seen = HashSet::new();
        steps.retain(|(branch, next)| {
            seen.insert(state::hash(branch.state().after(*next).position()))
        });
        spread_over_parents(&mut steps, if is_ours { SIBLINGS } else { 1 });
        // The engine's own line stays in, so that there is always a sound one.
        steps.sort_by_key(|(branch, next)| !(width > 1 && branch.stays_main_line(*next)));

        steps.sort_by_key(|(branch, _)| !branch.is_safe(&self.goal));

        let mut grown = Vec::new();
        let mut safe = 0;
        let mut waiting = &steps[..steps.len().min(2 * width + 2)];
        while safe < width && !waiting.is_empty() {
            let (now, later) = waiting.split_at(waiting.len().min(width - safe));
            grown.extend(
                self.extend(self.analyser, now, is_ours)
                    .await?
                    .into_iter()
                    .filter(|branch| branch.is_sound(&self.goal)),
            );
            safe = grown
                .iter()
                .filter(|branch| branch.is_safe(&self.goal))
                .count();
            waiting = later;
        }
        grown.sort_by(|a, b| b.promise(&self.goal).total_cmp(&a.promise(&self.goal)));
        grown.sort_by_key(|branch| !branch.is_safe(&self.goal));
        grown.truncate(width);
        Ok(grown)
    }

    fn our_moves(&self, branch: &Branch, safely: bool) -> Vec<Move> {
        let affordable = branch
            .last()
            .moves
            .iter()
            .filter(|one| branch.can_afford(one, &self.goal, safely));
        // A guide has its own candidates, and the others cost it nothing.
        let most = match self.analyser.settings.player {
            Some(_) => usize::MAX,
            None => OUR_MOVES.max(OUR_MOVES_AT_EACH_PLY / self.beam.len()),
        };
        unrepeated(branch, affordable).take(most).collect()
    }

    async fn promises(
        &self,
        guide: Option<&mut Guide<'_>>,
        steps: &[(&Branch, Move)],
        width: usize,
    ) -> Result<Vec<f64>> {
        if let Some(guide) = guide {
            let promises = guidance::promises(guide, steps, &self.goal, width).await;
            self.ledger.count(guide.take_work());
            return promises;
        }
        let scout = self
            .analyser
            .with_effort(self.analyser.settings.effort.up_to(SCOUT_DEPTH));
        let scouted = self.extend(&scout, steps, false).await?;
        Ok(scouted.iter().map(|one| one.promise(&self.goal)).collect())
    }

    async fn extend(
        &self,
        analyser: &Analyser,
        steps: &[(&Branch, Move)],
        second_opinion: bool,
    ) -> Result<Vec<Branch>> {
        let extended: Vec<_> = (0..)
            .zip(steps)
            .map(|(order, &step)| self.extend_one(analyser, step, second_opinion, order))
            .collect();
        stream::iter(extended)
            .buffered(2 * analyser.positions_at_once())
            .try_collect()
            .await
    }

    async fn extend_one(
        &self,
        analyser: &Analyser,
        (branch, next): (&Branch, Move),
        second_opinion: bool,
        order: u64,
    ) -> Result<Branch> {
        let state = branch.state().after(next);
        let deeper_loss = async {
            if second_opinion {
                self.deeper_loss(branch.state(), next, order).await
            } else {
                Ok(0.0)
            }
        };
        let analysis = self.ledger.analyse(analyser, &state, &[], order);
        let (analysis, deeper_loss) = tokio::try_join!(analysis, deeper_loss)?;
        Ok(branch.extended(next, analysis, deeper_loss, &self.goal))
    }

    /// What a move gives up in pawns, by deeper searches of the positions before and after it.
    async fn deeper_loss(&self, before: &GameState, played: Move, order: u64) -> Result<f64> {
        if matches!(self.analyser.settings.limit, Limit::Milliseconds(_)) {
            return Ok(0.0);
        }
        let after = before.after(played);
        let best = self.second_opinion(before, order).await?;
        let chosen = best
            .variation
            .first()
            .and_then(|chosen| chosen.to_move(before.position()).ok());
        if chosen == Some(played) || after.status() != Status::Playing {
            return Ok(0.0);
        }
        let own = self
            .second_opinion(&after, order)
            .await?
            .score
            .of_previous_move();
        let fall = best.score.of_chosen_move().clamped_centipawns() - own.clamped_centipawns();
        Ok(f64::from(fall).max(0.0) / 100.0)
    }

    async fn second_opinion(&self, state: &GameState, order: u64) -> Result<Iteration> {
        self.ledger
            .search_deeper(self.analyser, state, SECOND_OPINION_PLIES, order)
            .await
    }
}

/// Ok moves, the likelier first where that is known. A last reply changes nothing for them, so one is enough.
fn their_replies(branch: &Branch, is_last_ply: bool) -> Vec<Move> {
    let mut replies: Vec<&Verdict> = branch.last().moves_of(Class::Ok).collect();
    let chance = |reply: &Verdict| branch.last().chance_of(reply.legal).unwrap_or(0.0);
    replies.sort_by(|a, b| chance(b).total_cmp(&chance(a)));
    unrepeated(branch, replies.into_iter())
        .take(if is_last_ply { 1 } else { THEIR_REPLIES })
        .collect()
}

/// Leaves out the moves that repeat a position.
fn unrepeated<'a>(
    branch: &'a Branch,
    moves: impl Iterator<Item = &'a Verdict> + 'a,
) -> impl Iterator<Item = Move> + 'a {
    let position = branch.state().position();
    let legal = moves.map(|verdict| verdict.legal);
    legal.filter(move |&next| {
        position
            .clone()
            .play(next)
            .is_ok_and(|after| !branch.has_passed(&after))
    })
}

/// Keeps the order, but puts each line's first `siblings` steps before any line's further ones.
fn spread_over_parents(steps: &mut Vec<(&Branch, Move)>, siblings: usize) {
    let earlier_siblings = |index: usize| {
        steps[..index]
            .iter()
            .filter(|(other, _)| std::ptr::eq(*other, steps[index].0))
            .count()
    };
    let mut rounds: Vec<_> = (0..steps.len())
        .map(|index| (earlier_siblings(index) / siblings, steps[index]))
        .collect();
    rounds.sort_by_key(|(round, _)| *round);
    *steps = rounds.into_iter().map(|(_, step)| step).collect();
}
