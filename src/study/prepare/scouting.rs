//! The mistakes that an opponent repeats.

use std::{cmp::Reverse, pin::pin};

use futures_util::StreamExt;
use shakmaty::{Move, Position};

use super::{
    goal::Goal,
    habits::{self, Recurring},
    parameters::PREPARE,
};
use crate::{
    analysis::{Effort, Verdict},
    chess::tree::{Branch, tally::Tally},
    error::Result,
    metric::classify::Thresholds,
    study::{explorer::Explorer, repertoire::Opponent},
};

#[derive(Clone)]
pub(crate) struct RepeatedMistake {
    /// It ends with the mistake.
    pub path: Vec<Move>,
    pub games: Tally,
    /// The games in which they had the choice.
    pub out_of: u32,
    pub verdict: Verdict,
}

impl RepeatedMistake {
    /// How often, times how dear.
    fn weight(&self) -> f64 {
        f64::from(self.games.games) * self.verdict.loss
    }
}

/// Adds them as they are confirmed, and keeps the weightiest first. `later` positions follow this work.
pub(super) async fn find_mistakes(
    explorer: &Explorer<'_>,
    opponent: &Opponent,
    goal: &Goal,
    later: usize,
    found: &mut Vec<RepeatedMistake>,
) -> Result<()> {
    if !opponent.has_enough_games() {
        return Ok(());
    }
    let games = &opponent.games;
    let mut positions = habits::recurring(games, &goal.given);
    positions.retain(|one| {
        let is_theirs = one.state.position().turn() != goal.side.colour();
        is_theirs && !repeated(opponent, one).is_empty()
    });
    positions.sort_by_key(|one| Reverse(games.tally(one.state.position()).games));
    positions.truncate(PREPARE.positions_scouted);

    explorer.expect(positions.len() + PREPARE.suspects_confirmed + later);
    let looks = positions
        .iter()
        .map(|one| mistakes(explorer, opponent, one, Effort::QUICK));
    let seen: Vec<Result<_>> = explorer.side_by_side(looks.collect()).collect().await;
    let mut suspects = Vec::new();
    for (position, mistakes) in positions.iter().zip(seen) {
        let weight: f64 = mistakes?.iter().map(RepeatedMistake::weight).sum();
        suspects.extend((weight > 0.0).then_some((weight, position)));
    }
    suspects.sort_by(|a, b| b.0.total_cmp(&a.0));
    suspects.truncate(PREPARE.suspects_confirmed);

    let looks = suspects
        .iter()
        .map(|(_, one)| mistakes(explorer, opponent, one, Effort::WITHOUT_TRAPS));
    let mut confirmed = pin!(explorer.side_by_side(looks.collect()));
    while let Some(mistakes) = confirmed.next().await.transpose()? {
        found.extend(mistakes);
        found.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
    }
    Ok(())
}

fn repeated<'a>(opponent: &'a Opponent, position: &Recurring) -> Vec<&'a Branch> {
    let branches = opponent.games.branches(position.state.position());
    Vec::from_iter(branches.filter(|branch| branch.tally().games >= PREPARE.recurring_games))
}

async fn mistakes(
    explorer: &Explorer<'_>,
    opponent: &Opponent,
    position: &Recurring,
    effort: Effort,
) -> Result<Vec<RepeatedMistake>> {
    let Recurring { state, path } = position;
    let branches = repeated(opponent, position);
    let played: Vec<Move> = branches.iter().map(|branch| branch.played).collect();
    let analyser = opponent.seen_by(explorer.analyser).with_effort(effort);
    let analysis = explorer.analyse(&analyser, state, &played).await?;
    let Thresholds { ok, bad, .. } = analyser.settings.thresholds;
    let least_loss = ok + (bad - ok) * PREPARE.least_gravity;
    let mistake = |branch: &Branch| {
        let verdict = analysis.verdict_on(branch.played)?;

        (verdict.loss >= least_loss && verdict.is_mistake()).then(|| RepeatedMistake {
            path: [&path[..], &[branch.played]].concat(),
            games: branch.tally(),
            out_of: opponent.games.tally(state.position()).games,
            verdict: verdict.clone(),
        })
    };
    Ok(branches.into_iter().filter_map(mistake).collect())
}
