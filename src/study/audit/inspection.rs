//! Looks at every position of a repertoire, the likeliest first.

use std::{collections::HashMap, pin::pin};

use futures_util::StreamExt;
use shakmaty::{Chess, Move, zobrist::Zobrist64};

use super::findings::{self, Audit};
use crate::{
    chess::{
        continuation,
        line::Line,
        side::Side,
        state::{GameState, hash},
        tree::Tree,
    },
    error::Result,
    human::Player,
    study::repertoire::{Appraisal, Appraisals, Effort, Examiner, RepertoireTree, TreeNode},
};

/// In rarer positions of theirs, a glance is enough to tell which replies are likely.
const CAREFUL_REACH: f64 = 0.005;

/// What is audited, and for whom.
pub(crate) struct Subject {
    pub repertoire: Tree,
    /// Reach is 1 at its end.
    pub given: Line,
    pub side: Side,
    pub me: Player,
}

pub(crate) struct Inspection<'a> {
    examiner: &'a Examiner<'a>,
    subject: &'a Subject,
    appraisals: Appraisals,
    answers: HashMap<Zobrist64, Vec<Move>>,
}

impl<'a> Inspection<'a> {
    pub(crate) fn new(examiner: &'a Examiner<'a>, subject: &'a Subject) -> Self {
        Self {
            examiner,
            subject,
            appraisals: Appraisals::new(),
            answers: HashMap::new(),
        }
    }

    /// It may be dropped at any moment.
    pub(crate) async fn run(&mut self) -> Result<()> {
        for node in self.tree().nodes.iter().filter(|node| !node.is_ours) {
            let guess = self.examiner.guess(&node.state).await?;
            self.appraisals.insert(hash(node.state.position()), guess);
        }
        // Their scored replies may transpose into lines that no written move leads to.
        while self.appraise_the_rest().await? {}
        self.answer_gaps().await
    }

    /// Says whether any position was left.
    async fn appraise_the_rest(&mut self) -> Result<bool> {
        let mut nodes = self.tree().nodes;
        nodes.retain(|node| node.best.is_none() && node.state.choices() > 0);
        nodes.sort_by(|a, b| b.reach.total_cmp(&a.reach));
        let (examiner, me) = (self.examiner, self.subject.me);
        examiner.foresee(nodes.len());
        let looks = nodes.iter().map(|node| appraise(examiner, me, node));
        let mut appraised = pin!(examiner.side_by_side(looks.collect()));
        while let Some((key, appraisal)) = appraised.next().await.transpose()? {
            self.appraisals.insert(key, appraisal);
        }
        Ok(!nodes.is_empty())
    }

    async fn answer_gaps(&mut self) -> Result<()> {
        let examiner = self.examiner;
        let gaps = findings::gaps(&self.tree(), &self.answers);
        examiner.foresee(gaps.len());
        let searches = gaps.iter().map(|gap| answer(examiner, &gap.state));
        let mut found = pin!(examiner.side_by_side(searches.collect()));
        while let Some((key, line)) = found.next().await.transpose()? {
            self.answers.insert(key, line);
        }
        Ok(())
    }

    fn tree(&self) -> RepertoireTree {
        let Subject {
            repertoire,
            given,
            side,
            ..
        } = self.subject;
        let written = |position: &Chess| repertoire.moves(position);
        RepertoireTree::new(
            given,
            *side,
            self.examiner.opponent,
            &self.appraisals,
            written,
        )
    }

    /// What is known so far. `complete` says that it ran to its end.
    pub(crate) fn findings(&self, complete: bool) -> Result<Audit> {
        let tree = self.tree();
        Ok(Audit {
            opponent: self.examiner.opponent.clone(),
            my_rating: self.subject.me.rating,
            only_moves: findings::only_moves(&tree, &self.appraisals),
            gaps: findings::gaps(&tree, &self.answers),
            conflicts: findings::conflicts(&tree, &self.subject.repertoire)?,
            complete,
            work: self.examiner.work(),
            tree,
        })
    }
}

async fn appraise(
    examiner: &Examiner<'_>,
    me: Player,
    node: &TreeNode,
) -> Result<(Zobrist64, Appraisal)> {
    let known = node.choices.iter();
    let known = known.filter(|choice| choice.is_written || choice.is_followed);
    let named: Vec<Move> = known.map(|choice| choice.legal).collect();
    let appraisal = if node.is_ours {
        examiner.appraise_for(me, &node.state, &named).await?
    } else if node.reach >= CAREFUL_REACH {
        examiner
            .appraise(&node.state, &named, Effort::WITHOUT_TRAPS)
            .await?
    } else {
        examiner
            .appraise(&node.state, &named, Effort::QUICK)
            .await?
    };
    Ok((hash(node.state.position()), appraisal))
}

async fn answer(examiner: &Examiner<'_>, state: &GameState) -> Result<(Zobrist64, Vec<Move>)> {
    let position = state.position();
    let found = examiner.search(state, 0).await?;
    let line = continuation::legal_part(position, &found.variation);
    Ok((hash(position), line))
}
