//! Looks at every position of a repertoire, the likeliest first.

use std::{collections::HashMap, pin::pin, sync::Arc};

use futures_util::StreamExt;
use shakmaty::{Chess, Move, zobrist::Zobrist64};

use super::{
    findings::{self, Audit, AuditPart, Gap},
    parameters::AUDIT,
};
use crate::{
    analysis::{Analyser, Analysis, Effort},
    chess::{continuation, line::Line, repertoire::Repertoire, side::Side, state::hash},
    engine::evaluator::Limit,
    error::Result,
    human::Player,
    study::{
        explorer::Explorer,
        graph::Graph,
        repertoire::{Opponent, RepertoireTree, TreeNode},
    },
};

/// What is audited, and for whom.
pub(crate) struct AuditGoal {
    pub repertoire: Arc<Repertoire>,
    /// There is at least one.
    pub starts: Vec<AuditStart>,
    pub side: Side,
    pub me: Player,
}

pub(crate) struct AuditStart {
    pub title: Option<String>,
    /// Reach is 1 at its end.
    pub given: Line,
}

pub(crate) struct Auditor<'a> {
    explorer: &'a Explorer<'a>,
    goal: &'a AuditGoal,
    opponent: &'a Opponent,
    graph: Graph,
    answers: HashMap<Zobrist64, Vec<Move>>,
}

impl<'a> Auditor<'a> {
    pub(crate) fn new(
        explorer: &'a Explorer<'a>,
        opponent: &'a Opponent,
        goal: &'a AuditGoal,
    ) -> Self {
        Self {
            explorer,
            goal,
            opponent,
            graph: Graph::default(),
            answers: HashMap::new(),
        }
    }

    /// It may be dropped at any moment.
    pub(crate) async fn run(&mut self) -> Result<()> {
        let theirs = self.opponent.seen_by(self.explorer.analyser);
        let ours = self.explorer.analyser.for_player(Some(self.goal.me));
        let parts = self.parts();
        for (_, node) in findings::nodes(&parts).filter(|(_, node)| !node.is_ours) {
            self.graph.guess(&theirs, &node.state).await?;
        }
        // Their scored replies may transpose into lines that no written move leads to.
        while self.analyse_the_rest(&ours, &theirs).await? {}
        self.answer_gaps().await
    }

    /// Says whether any position was left. Each analyser expects that side's moves.
    async fn analyse_the_rest(&mut self, ours: &Analyser, theirs: &Analyser) -> Result<bool> {
        let parts = self.parts();
        let mut nodes = Vec::from_iter(findings::nodes(&parts).map(|(_, node)| node));
        nodes.retain(|node| node.best.is_none() && node.state.choices() > 0);
        nodes.sort_by(|a, b| b.reach.total_cmp(&a.reach));
        let explorer = self.explorer;
        explorer.expect(nodes.len());
        let looks = (nodes.iter())
            .map(|node| analyse(explorer, if node.is_ours { ours } else { theirs }, node));
        let mut analysed = pin!(explorer.side_by_side(looks.collect()));
        while let Some((analysis, written)) = analysed.next().await.transpose()? {
            self.graph.add(analysis, &written);
        }
        Ok(!nodes.is_empty())
    }

    async fn answer_gaps(&mut self) -> Result<()> {
        let explorer = self.explorer;
        let gaps = findings::gaps(&self.parts(), &self.goal.repertoire, &self.answers);
        explorer.expect(gaps.len());
        let searches = gaps.iter().map(|gap| answer(explorer, gap));
        let mut found = pin!(explorer.side_by_side(searches.collect()));
        while let Some((key, line)) = found.next().await.transpose()? {
            self.answers.insert(key, line);
        }
        Ok(())
    }

    fn parts(&self) -> Vec<AuditPart> {
        let goal = self.goal;
        let written = |position: &Chess| goal.repertoire.moves(position);
        let part = |start: &AuditStart| AuditPart {
            title: start.title.clone(),
            tree: RepertoireTree::new(&start.given, goal.side, self.opponent, &self.graph, written),
        };
        goal.starts.iter().map(part).collect()
    }

    /// What is known so far. `complete` says that it ran to its end.
    pub(crate) fn findings(&self, complete: bool) -> Result<Audit> {
        let (parts, repertoire) = (self.parts(), &self.goal.repertoire);
        Ok(Audit {
            repertoire: Arc::clone(repertoire),
            opponent: self.opponent.clone(),
            me: self.goal.me,
            only_moves: findings::only_moves(&parts, &self.graph),
            gaps: findings::gaps(&parts, repertoire, &self.answers),
            conflicts: findings::conflicts(&parts, repertoire)?,
            complete,
            work: self.explorer.work(),
            parts,
        })
    }
}

/// Gives the moves that the repertoire has there too, which are confirmed.
async fn analyse(
    explorer: &Explorer<'_>,
    analyser: &Analyser,
    node: &TreeNode,
) -> Result<(Analysis, Vec<Move>)> {
    let known = (node.choices.iter()).filter(|choice| choice.is_written || choice.is_followed);
    let written = Vec::from_iter(known.map(|choice| choice.legal));
    let look = async |effort| {
        explorer
            .analyse(&analyser.with_effort(effort), &node.state, &written)
            .await
    };
    let screening = match short_of(analyser.settings.limit, AUDIT.plies_spared_on_screening) {
        Some(depth) => Effort::WITHOUT_TRAPS.up_to(depth),
        None => Effort::WITHOUT_TRAPS,
    };
    let analysis = match (node.reach >= AUDIT.careful_reach, node.is_ours) {
        (true, _) => look(Effort::WITHOUT_TRAPS).await?,
        (false, false) => look(Effort::QUICK).await?,
        (false, true) => match look(screening).await? {
            first if may_be_a_finding(&first, &written) => look(Effort::WITHOUT_TRAPS).await?,
            first => first,
        },
    };
    for &ours in written.iter().filter(|_| node.is_ours) {
        (explorer.requester).tell_if_mistake(node.state.position(), analysis.verdict_on(ours));
    }
    Ok((analysis, written))
}

/// A depth so many plies short of the limit, where there is that much to spare.
fn short_of(limit: Limit, plies: u8) -> Option<u8> {
    match limit {
        Limit::Depth(depth) if depth > AUDIT.least_depth => {
            Some(AUDIT.least_depth.max(depth - plies))
        }
        _ => None,
    }
}

/// Whether a deeper look might find one of our moves the only one, or judge it otherwise. The first
/// look has confirmed those that seemed unsound.
fn may_be_a_finding(first: &Analysis, written: &[Move]) -> bool {
    let ok = first.settings.thresholds.ok;
    let (ours, others): (Vec<_>, Vec<_>) =
        (first.moves.iter()).partition(|one| written.contains(&one.legal));
    let may_be_alone = first.difficulty() >= AUDIT.suspect_share * AUDIT.least_risk
        && others
            .iter()
            .all(|one| one.loss >= AUDIT.suspect_share * ok);
    may_be_alone || (ours.iter()).any(|one| (one.loss / ok - 1.0).abs() <= AUDIT.borderline_share)
}

async fn answer(explorer: &Explorer<'_>, gap: &Gap) -> Result<(Zobrist64, Vec<Move>)> {
    let position = gap.state.position();
    let mut limit = explorer.analyser.settings.limit;
    if gap.reach < AUDIT.careful_reach
        && let Some(depth) = short_of(limit, AUDIT.plies_spared_on_rare_answers)
    {
        limit = Limit::Depth(depth);
    }
    let found = explorer.search_to(&gap.state, limit).await?;
    let line = continuation::legal_part(position, &found.variation);
    Ok((hash(position), line))
}
