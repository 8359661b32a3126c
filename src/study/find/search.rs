//! Searches for sound lines that are hard for the opponent.
//!
//! A beam grows one ply at a time. Our candidate moves are sifted by a shallow look at what they
//! leave the opponent, or with a rating by the search of `prepare`, and only those that stay get the
//! full depth. So every line in the beam is verified, and the best so far can be given at any moment.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use futures_util::{TryStreamExt, future::try_join_all};
use shakmaty::{Move, Position, zobrist::Zobrist64};

use super::{
    branch::Branch,
    findings::{Findings, Problem},
    goal::Goal,
    guidance,
    parameters::FIND,
    temptation,
};
use crate::{
    analysis::{Analyser, Analysis, News, Verdict},
    chess::{
        line::Line,
        state::{self, GameState, Status},
    },
    engine::evaluator::Iteration,
    error::Result,
    metric::classify::Class,
    study::{explorer::Explorer, graph::Graph, prepare::Lookahead},
};

/// A line, and a move to go on with.
type Step<'a> = (&'a Branch, Move);

pub(crate) struct Search<'a> {
    explorer: &'a Explorer<'a>,
    graph: Graph,
    given: &'a Line,
    goal: Goal,
    /// Lines that have all their plies, or end the game.
    finished: Vec<Branch>,
    beam: Vec<Branch>,
    /// Without a rating, the tempting mistake in each position of the best lines.
    temptations: HashMap<Zobrist64, Option<Verdict>>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(explorer: &'a Explorer<'a>, given: &'a Line, goal: Goal) -> Self {
        Self {
            explorer,
            graph: Graph::default(),
            given,
            goal,
            finished: Vec::new(),
            beam: Vec::new(),
            temptations: HashMap::new(),
        }
    }

    /// It may be dropped at any moment. `hurried` makes a narrow pass first, to have a whole line early.
    pub(crate) async fn run(&mut self, hurried: bool, on_ply: impl Fn(usize)) -> Result<()> {
        let (explorer, analyser) = (self.explorer, self.explorer.analyser);
        let repertoire = guidance::repertoire_goal(self.given, &self.goal);
        let mut lookahead =
            (analyser.settings.player).map(|_| Lookahead::new(explorer, analyser, &repertoire));
        let analysis = Arc::new(explorer.analyse(analyser, &self.given.end(), &[]).await?);
        self.graph.add(Arc::clone(&analysis), &[]);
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
        let width = FIND.least_width.max(2 * self.goal.top);
        if hurried {
            self.pass(&root, lookahead.as_mut(), 1, &on_ply).await?;
        }
        self.pass(&root, lookahead.as_mut(), width, &on_ply).await?;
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
            .any(|branch| branch.is_main_line && best - branch.merit(&self.goal) < FIND.least_gain)
        {
            self.pass(&root, lookahead.as_mut(), FIND.widening * width, &on_ply)
                .await?;
        }
        Ok(())
    }

    async fn pass(
        &mut self,
        root: &Branch,
        mut lookahead: Option<&mut Lookahead<'_>>,
        width: usize,
        on_ply: impl Fn(usize),
    ) -> Result<()> {
        self.beam = vec![root.clone()];
        for ply in 1..=self.goal.plies {
            on_ply(ply);
            let is_last = ply == self.goal.plies;
            let grown = self.grow(lookahead.as_deref_mut(), width, is_last).await?;
            let (finished, going_on): (Vec<_>, _) = grown
                .into_iter()
                .partition(|branch| is_last || branch.last().is_over());
            self.finished.extend(finished);
            self.beam = going_on;
            if let Some(leader) = self.best_lines().first() {
                (self.explorer.requester)
                    .tell(|| News::Leader(Box::new(self.given.followed_by(&leader.moves))));
            }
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
        let searches =
            (unknown.values()).map(|analysis| temptation::of_club_player(self.explorer, analysis));
        let found = try_join_all(searches).await?;
        let keys = Vec::from_iter(unknown.into_keys());
        self.temptations.extend(keys.into_iter().zip(found));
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
            work: self.explorer.work(),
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
        &mut self,
        lookahead: Option<&mut Lookahead<'_>>,
        width: usize,
        is_last_ply: bool,
    ) -> Result<Vec<Branch>> {
        // The search may be dropped meanwhile, and then still needs its beam.
        let beam = self.beam.clone();
        let Some(first) = beam.first() else {
            return Ok(Vec::new());
        };
        let is_ours = first.last().turn() == self.goal.side;
        let all_steps = |safely: bool| -> Vec<Step> {
            let choices = |branch| {
                if is_ours {
                    self.our_moves(branch, safely)
                } else {
                    their_replies(branch, is_last_ply)
                }
            };
            beam.iter()
                .flat_map(|branch| choices(branch).into_iter().map(move |next| (branch, next)))
                .collect()
        };
        let mut steps = Some(all_steps(true))
            .filter(|safe| safe.len() > width)
            .unwrap_or_else(|| all_steps(false));
        if is_ours {
            let promises = self.promises(lookahead, &steps, width).await?;
            let mut ranked: Vec<_> = steps.into_iter().zip(promises).collect();
            ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
            steps = ranked.into_iter().map(|(step, _)| step).collect();
        }
        // A transposition is one line, and the first way into it is the better.
        let mut seen = HashSet::new();
        steps.retain(|(branch, next)| {
            seen.insert(state::hash(branch.state().after(*next).position()))
        });
        spread_over_parents(&mut steps, if is_ours { FIND.siblings } else { 1 });
        // The engine's own line stays in, so that there is always a sound one.
        steps.sort_by_key(|(branch, next)| !(width > 1 && branch.stays_main_line(*next)));

        steps.sort_by_key(|(branch, _)| !branch.is_safe(&self.goal));

        let mut grown = Vec::new();
        let mut safe = 0;
        let mut waiting = &steps[..steps.len().min(2 * width + 2)];
        while safe < width && !waiting.is_empty() {
            let (now, later) = waiting.split_at(waiting.len().min(width - safe));
            grown.extend(
                self.extend(self.explorer.analyser, now, is_ours)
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
        // The lookahead has its own candidates, and the others cost it nothing.
        let most = match self.explorer.analyser.settings.player {
            Some(_) => usize::MAX,
            None => FIND
                .our_moves
                .max(FIND.our_moves_at_each_ply / self.beam.len()),
        };
        unrepeated(branch, affordable).take(most).collect()
    }

    async fn promises(
        &mut self,
        lookahead: Option<&mut Lookahead<'_>>,
        steps: &[Step<'_>],
        width: usize,
    ) -> Result<Vec<f64>> {
        if let Some(lookahead) = lookahead {
            return guidance::promises(lookahead, &mut self.graph, steps, &self.goal, width).await;
        }
        let analyser = self.explorer.analyser;
        let scout = analyser.with_effort(analyser.settings.effort.up_to(FIND.scout_depth));
        let scouted = self.extend(&scout, steps, false).await?;
        Ok(scouted.iter().map(|one| one.promise(&self.goal)).collect())
    }

    /// Adds the position after each step to the graph, and gives the longer lines.
    async fn extend(
        &mut self,
        analyser: &Analyser,
        steps: &[Step<'_>],
        is_checked: bool,
    ) -> Result<Vec<Branch>> {
        let explorer = self.explorer;
        let is_checked = is_checked && analyser.settings.limit.is_repeatable();
        let looks = steps.iter().map(|&(branch, next)| async move {
            let after = branch.state().after(next);
            let checks = async {
                if is_checked {
                    second_opinions(explorer, branch.state(), next).await
                } else {
                    Ok(Vec::new())
                }
            };
            tokio::try_join!(explorer.analyse(analyser, &after, &[]), checks)
        });
        let found: Vec<_> = explorer.side_by_side(looks.collect()).try_collect().await?;
        let mut longer = Vec::new();
        for (&(branch, next), (analysis, second_opinions)) in steps.iter().zip(found) {
            let analysis = Arc::new(analysis);
            self.graph.add(Arc::clone(&analysis), &[]);
            for (state, search) in second_opinions {
                self.graph.add_second_opinion(&state, search);
            }
            longer.push(branch.extended(next, analysis, &self.graph, &self.goal));
        }
        Ok(longer)
    }
}

/// Of the position before our move, and unless that search chooses the move, of the one after it.
async fn second_opinions(
    explorer: &Explorer<'_>,
    before: &GameState,
    played: Move,
) -> Result<Vec<(GameState, Iteration)>> {
    let first = explorer.search(before, FIND.second_opinion_plies).await?;
    let chosen =
        (first.variation.first()).and_then(|chosen| chosen.to_move(before.position()).ok());
    let mut opinions = vec![(before.clone(), first)];
    let after = before.after(played);
    if chosen != Some(played) && after.status() == Status::Playing {
        let second = explorer.search(&after, FIND.second_opinion_plies).await?;
        opinions.push((after, second));
    }
    Ok(opinions)
}

/// Ok moves, the likelier first where that is known. A last reply changes nothing for them, so one is enough.
fn their_replies(branch: &Branch, is_last_ply: bool) -> Vec<Move> {
    let mut replies: Vec<&Verdict> = branch.last().moves_of(Class::Ok).collect();
    let chance = |reply: &Verdict| branch.last().chance_of(reply.legal).unwrap_or(0.0);
    replies.sort_by(|a, b| chance(b).total_cmp(&chance(a)));
    unrepeated(branch, replies.into_iter())
        .take(if is_last_ply { 1 } else { FIND.their_replies })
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
fn spread_over_parents(steps: &mut Vec<Step>, siblings: usize) {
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
