//! Builds the repertoire: glances at many positions, then confirms those of the moves it selects.

use futures_util::StreamExt;
use shakmaty::{Chess, zobrist::Zobrist64};

use super::{
    graph::{Certainty, Goal, Node},
    habits::Habits,
    lookahead::Lookahead,
    scouting::{self, RepeatedMistake},
    selection::Selection,
    valuation::{Trail, Valuation},
};
use crate::{
    analysis::Verdict,
    chess::{continuation, state::hash},
    engine::evaluator::Work,
    error::Result,
    metric::classify::Class,
    study::repertoire::{Appraisal, Appraisals, Effort, Examiner, Opponent, RepertoireTree},
};

/// For each move to learn: how many positions get a glance, and after how many confirmed ones
/// the moves in favour are no longer challenged.
const GLANCES: usize = 30;
const CONFIRMATIONS: usize = 3;
/// Our own moves are measured by searches that go so much deeper than the full limit, since the
/// moves that set most problems are those that the engine is likeliest to misjudge.
const SECOND_OPINION_PLIES: u8 = 2;
/// A bad reply with this chance is confirmed even if it is not among the likeliest few.
const NOTABLE_CHANCE: f64 = 0.03;

pub(crate) struct Prepared {
    pub tree: RepertoireTree,
    pub opponent: Opponent,
    pub max_loss: f64,
    /// How many of our moves are new.
    pub learned: usize,
    /// Both are empty without games.
    pub habits: Option<Habits>,
    pub repeated_mistakes: Vec<RepeatedMistake>,
    /// It was not stopped.
    pub complete: bool,
    pub work: Work,
}

pub(crate) struct Preparation<'a> {
    examiner: &'a Examiner<'a>,
    goal: &'a Goal,
    root: Trail<'a>,
    lookahead: Lookahead<'a>,
    confirmations: usize,
    /// Of the kept lines, which may be too rare for more.
    guesses: Appraisals,
    repeated_mistakes: Vec<RepeatedMistake>,
}

impl<'a> Preparation<'a> {
    pub(crate) fn new(examiner: &'a Examiner<'a>, goal: &'a Goal) -> Self {
        Self {
            examiner,
            goal,
            root: Trail::start(hash(goal.given.end_position())),
            lookahead: Lookahead::new(examiner, goal),
            confirmations: 0,
            guesses: Appraisals::new(),
            repeated_mistakes: Vec::new(),
        }
    }

    /// It may be dropped at any moment.
    pub(crate) async fn run(&mut self) -> Result<()> {
        let goal = self.goal;
        self.lookahead.glance_at(vec![goal.given.end()]).await?;
        for node in self.tree(&Selection::default()).nodes {
            if !node.is_ours {
                let guess = self.examiner.guess(&node.state).await?;
                self.guesses.insert(hash(node.state.position()), guess);
            }
        }
        let [glances, confirmations] = [GLANCES, CONFIRMATIONS].map(|each| each * goal.size);
        let later = glances + confirmations;
        scouting::find_mistakes(self.examiner, goal, later, &mut self.repeated_mistakes).await?;
        self.lookahead
            .explore(&[self.root], glances, confirmations)
            .await?;
        self.settle().await
    }

    /// Each confirmation may change the selection, and with it what has to be confirmed.
    async fn settle(&mut self) -> Result<()> {
        loop {
            let foreseen = CONFIRMATIONS * self.goal.size;
            self.examiner
                .foresee(foreseen.saturating_sub(self.confirmations));
            let survey = self.select().survey;
            if !survey.unseen.is_empty() {
                self.lookahead.glance_at(survey.unseen).await?;
            } else if !survey.unconfirmed.is_empty() {
                self.confirm(&survey.unconfirmed).await?;
            } else {
                return Ok(());
            }
        }
    }

    fn select(&self) -> Selection {
        let valuation = Valuation {
            is_closing: self.confirmations >= CONFIRMATIONS * self.goal.size,
            ..self.lookahead.valuation()
        };
        Selection::new(&valuation, &self.root)
    }

    async fn confirm(&mut self, keys: &[Zobrist64]) -> Result<()> {
        let (examiner, goal) = (self.examiner, self.goal);
        let nodes = keys.iter().filter_map(|&key| self.lookahead.graph.get(key));
        let looks = nodes.map(|node| look_closely(examiner, goal, node));
        let found: Vec<Result<_>> = examiner.side_by_side(looks.collect()).collect().await;
        for (&key, found) in keys.iter().zip(found) {
            let (appraisal, certainty) = found?;
            if let Some(node) = self.lookahead.graph.get_mut(key) {
                node.confirm(appraisal, certainty, goal);
            }
        }
        self.confirmations += keys.len();
        Ok(())
    }

    fn tree(&self, selection: &Selection) -> RepertoireTree {
        let written = |position: &Chess| match selection.moves.get(&hash(position)) {
            Some(&selected) => Vec::from_iter(selected),
            None => self.goal.kept.moves(position),
        };
        let mut appraisals = self.guesses.clone();
        appraisals.extend(
            self.lookahead
                .graph
                .iter()
                .map(|(key, node)| (key, self.appraisal(node))),
        );
        let Goal { given, side, .. } = self.goal;
        RepertoireTree::new(given, *side, self.examiner.opponent, &appraisals, written)
    }

    /// With our moves' verdicts as the deep searches give them.
    fn appraisal(&self, node: &Node) -> Appraisal {
        let thresholds = self.examiner.thresholds();
        let mut appraisal = node.appraisal.clone();
        for verdict in &mut appraisal.verdicts {
            let edge = node.edges.iter().find(|edge| edge.legal == verdict.legal);
            if let Some([best, score]) =
                edge.and_then(|edge| self.lookahead.graph.deep_scores(node, edge))
            {
                verdict.score = score;
                verdict.loss = thresholds.loss(best, score);
                verdict.class = thresholds.class(verdict.loss);
            }
            if node.certainty.is_none() || verdict.class == Class::Ok {
                verdict.why = None;
            }
        }
        appraisal
    }

    /// The best so far. `complete` says that it ran to its end.
    pub(crate) fn findings(&self, complete: bool) -> Prepared {
        let selection = self.select();
        let opponent = self.examiner.opponent;
        Prepared {
            tree: self.tree(&selection),
            habits: Habits::of(opponent, &self.goal.given, self.goal.side),
            opponent: opponent.clone(),
            max_loss: self.goal.max_loss,
            learned: selection.moves.values().flatten().count(),
            repeated_mistakes: self.repeated_mistakes.clone(),
            complete,
            work: self.examiner.work(),
        }
    }
}

async fn look_closely(
    examiner: &Examiner<'_>,
    goal: &Goal,
    node: &Node,
) -> Result<(Appraisal, Certainty)> {
    let state = &node.state;
    let mut named = goal.kept.moves(state.position());
    if node.is_ours {
        let deep = examiner.search(state, SECOND_OPINION_PLIES).await?;
        let line = continuation::legal_part(state.position(), &deep.variation);
        let best = line
            .first()
            .copied()
            .unwrap_or(node.appraisal.verdicts[0].legal);
        named.push(best);
        let mut appraisal = examiner.appraise(state, &named, Effort::QUICK).await?;
        let is_best = |verdict: &&mut Verdict| verdict.legal == best && !line.is_empty();
        for verdict in appraisal.verdicts.iter_mut().filter(is_best) {
            verdict.line = line[1..].to_vec();
        }
        return Ok((
            appraisal,
            Certainty::Best(best, deep.score.of_chosen_move()),
        ));
    }
    let tempting = node
        .edges
        .iter()
        .filter(|edge| edge.is_bad && edge.chance >= NOTABLE_CHANCE);
    named.extend(tempting.map(|edge| edge.legal));
    let (appraisal, deep) = tokio::try_join!(
        examiner.appraise(state, &named, Effort::LIKELY_MOVES),
        examiner.search(state, SECOND_OPINION_PLIES - 1)
    )?;
    // The appraisal has made this one already, and the worse of the two counts.
    let usual = examiner.search(state, 0).await?;
    let [deep, usual] = [deep, usual].map(|search| search.score.of_previous_move());
    Ok((appraisal, Certainty::Arrival(deep.min(usual))))
}
