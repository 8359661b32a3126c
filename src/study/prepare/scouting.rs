//! The mistakes that an opponent repeats.

use std::{cmp::Reverse, pin::pin};

use futures_util::StreamExt;
use shakmaty::{Move, Position};

use super::{
    graph::Goal,
    habits::{self, RECURRING_GAMES, Recurring},
};
use crate::{
    analysis::Verdict,
    chess::tree::{Branch, tally::Tally},
    error::Result,
    metric::{classify::Thresholds, stakes},
    study::repertoire::{Appraisal, Effort, Examiner},
};

/// Only so many of their commonest positions get a glance, and so many suspect ones a careful look.
const MOST_GLANCES: usize = 500;
const MOST_SUSPECTS: usize = 30;
/// From only just inaccurate to bad. Engines frown a little on whole openings, such as the Exchange Spanish.
const LEAST_GRAVITY: f64 = 0.4;

#[derive(Clone)]
pub(crate) struct RepeatedMistake {
    /// It ends with the mistake.
    pub path: Vec<Move>,
    pub games: Tally,
    /// The games in which they had the choice.
    pub out_of: u32,
    pub verdict: Verdict,
    pub better: Move,
}

impl RepeatedMistake {
    /// How often, times how dear.
    fn weight(&self) -> f64 {
        f64::from(self.games.games) * self.verdict.loss
    }
}

/// Adds them as they are confirmed, and keeps the weightiest first. `later` positions follow this work.
pub(super) async fn find_mistakes(
    examiner: &Examiner<'_>,
    goal: &Goal,
    later: usize,
    found: &mut Vec<RepeatedMistake>,
) -> Result<()> {
    if !examiner.opponent.has_enough_games() {
        return Ok(());
    }
    let games = &examiner.opponent.games;
    let mut positions = habits::recurring(games, &goal.given);
    positions.retain(|one| {
        let is_theirs = one.state.position().turn() != goal.side.colour();
        is_theirs && !repeated(examiner, one).is_empty()
    });
    positions.sort_by_key(|one| Reverse(games.tally(one.state.position()).games));
    positions.truncate(MOST_GLANCES);

    examiner.foresee(positions.len() + MOST_SUSPECTS + later);
    let glances = positions
        .iter()
        .map(|one| mistakes(examiner, one, Effort::QUICK));
    let glanced: Vec<Result<_>> = examiner.side_by_side(glances.collect()).collect().await;
    let mut suspects = Vec::new();
    for (position, mistakes) in positions.iter().zip(glanced) {
        let weight: f64 = mistakes?.iter().map(RepeatedMistake::weight).sum();
        suspects.extend((weight > 0.0).then_some((weight, position)));
    }
    suspects.sort_by(|a, b| b.0.total_cmp(&a.0));
    suspects.truncate(MOST_SUSPECTS);

    let looks = suspects
        .iter()
        .map(|(_, one)| mistakes(examiner, one, Effort::WITHOUT_TRAPS));
    let mut confirmed = pin!(examiner.side_by_side(looks.collect()));
    while let Some(mistakes) = confirmed.next().await.transpose()? {
        found.extend(mistakes);
        found.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
    }
    Ok(())
}

fn repeated<'a>(examiner: &Examiner<'a>, position: &Recurring) -> Vec<&'a Branch> {
    let branches = examiner.opponent.games.branches(position.state.position());
    Vec::from_iter(branches.filter(|branch| branch.tally().games >= RECURRING_GAMES))
}

async fn mistakes(
    examiner: &Examiner<'_>,
    position: &Recurring,
    effort: Effort,
) -> Result<Vec<RepeatedMistake>> {
    let Recurring { state, path } = position;
    let branches = repeated(examiner, position);
    let played: Vec<Move> = branches.iter().map(|branch| branch.played).collect();
    let appraisal: Appraisal = examiner.appraise(state, &played, effort).await?;
    let Thresholds { ok, bad, .. } = examiner.thresholds();
    let least_loss = ok + (bad - ok) * LEAST_GRAVITY;
    let mistake = |branch: &Branch| {
        let verdict = appraisal.verdict_on(branch.played)?;
        let best = appraisal.verdicts.first()?;
        let matters = stakes::matters(best.score.eval(), verdict.score.eval());
        (verdict.loss >= least_loss && matters).then(|| RepeatedMistake {
            path: [&path[..], &[branch.played]].concat(),
            games: branch.tally(),
            out_of: examiner.opponent.games.tally(state.position()).games,
            verdict: verdict.clone(),
            better: best.legal,
        })
    };
    Ok(branches.into_iter().filter_map(mistake).collect())
}
