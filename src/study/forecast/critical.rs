//! The positions from which most of a forecast's mistakes come, each with its tempting move confirmed.

use std::collections::HashMap;

use futures_util::TryStreamExt;
use shakmaty::Move;

use super::{games::Games, parameters::FORECAST};
use crate::{
    analysis::{Analysis, Effort, Verdict},
    chess::{line::Line, state::GameState},
    error::Result,
    metric::classify::{Scale, Thresholds},
    study::explorer::Explorer,
};

#[derive(Debug, Clone)]
pub(crate) struct Critical {
    /// The likeliest way there, the given moves included.
    pub path: Vec<Move>,
    pub state: GameState,
    /// The chance of getting there.
    pub reach: f64,
    /// The chance of a mistake there.
    pub risk: f64,
    /// The tempting mistake, and through it the right move.
    pub trap: Verdict,
    pub trap_chance: f64,
}

struct Candidate<'a> {
    /// The forecast's quick one.
    analysis: &'a Analysis,
    path: Vec<Move>,
    reach: f64,
    risk: f64,
}

/// Looks closely at the candidates, the richest first, until enough of them have stood the test.
pub(super) async fn confirm(
    explorer: &Explorer<'_>,
    games: &Games<'_>,
    line: &Line,
    end: &mut Analysis,
) -> Result<Vec<Critical>> {
    let candidates = candidates(games);
    let mut waiting = &candidates[..];
    let mut found = Vec::new();
    while let missing @ 1.. = (FORECAST.critical_positions - found.len()).min(waiting.len()) {
        let (now, later) = waiting.split_at(missing);
        waiting = later;
        explorer.expect(now.len());
        let looks = now
            .iter()
            .map(|candidate| candidate.look_closely(explorer, line));
        let analyses: Vec<_> = explorer.side_by_side(looks.collect()).try_collect().await?;
        for (candidate, analysis) in now.iter().zip(analyses) {
            let Some(critical) = candidate.confirmed_by(&analysis, line) else {
                continue;
            };
            found.push(critical);
            if candidate.path.is_empty() {
                *end = Analysis {
                    work: end.work,
                    ..analysis
                };
            }
        }
    }
    Ok(found)
}

/// By reach times risk. The reach is that of the ways there which the games took.
fn candidates<'a>(games: &'a Games) -> Vec<Candidate<'a>> {
    let mut ways: HashMap<_, Vec<(f64, &[Move])>> = HashMap::new();
    let mut order = Vec::new();
    for game in &games.played {
        let mut chance = 1.0;
        for (ply, (&key, &played)) in game.keys.iter().zip(&game.moves).enumerate() {
            let known = ways.entry(key).or_default();
            order.extend(known.is_empty().then_some(key));
            let is_first_visit = !game.keys[..ply].contains(&key);
            if is_first_visit && known.iter().all(|(_, way)| *way != &game.moves[..ply]) {
                known.push((chance, &game.moves[..ply]));
            }
            chance *= games.graph.chance(key, played);
        }
    }
    let candidate = |key| {
        let analysis = &*games.graph.get(key)?.analysis;
        let (_, likeliest) = ways[&key].iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Candidate {
            analysis,
            path: likeliest.to_vec(),
            reach: ways[&key].iter().map(|(chance, _)| chance).sum(),
            risk: analysis.risk.as_ref()?.blunder,
        })
    };
    let mut candidates = Vec::from_iter(order.into_iter().filter_map(candidate));
    candidates.retain(Candidate::is_worth_naming);
    candidates.sort_by(|a, b| (b.reach * b.risk).total_cmp(&(a.reach * a.risk)));
    candidates.truncate(FORECAST.critical_candidates);
    candidates
}

impl Candidate<'_> {
    fn is_worth_naming(&self) -> bool {
        let least_risk = if self.analysis.is_retreat() {
            FORECAST.least_risk_of_a_retreat
        } else {
            FORECAST.least_risk
        };
        self.analysis.poses_a_problem()
            && self.reach >= FORECAST.least_reach
            && self.risk >= least_risk
            && !self.tempting().is_empty()
    }

    /// The two moves that add most to the risk, of those that a deeper search is likely to find bad.
    fn tempting(&self) -> Vec<Move> {
        let Some(risk) = &self.analysis.risk else {
            return Vec::new();
        };
        let share = |legal: Move| risk.chance_of(legal) * risk.bad_chance_of(legal);
        let mut moves = Vec::from_iter(self.analysis.moves[1..].iter().map(|one| one.legal));
        moves.retain(|&legal| {
            share(legal) >= FORECAST.least_temptation
                && risk.bad_chance_of(legal) >= FORECAST.least_bad_chance
        });
        moves.sort_by(|&a, &b| share(b).total_cmp(&share(a)));
        moves.truncate(2);
        moves
    }

    /// With this path's own past, since the graph has a position by whichever came first.
    async fn look_closely(&self, explorer: &Explorer<'_>, line: &Line) -> Result<Analysis> {
        let state = (self.path.iter()).fold(line.end(), |state, &played| state.after(played));
        let analyser = match self.path[..] {
            [] => explorer.analyser.clone(),
            _ => explorer.analyser.with_effort(Effort::PLAYED_MOVES),
        };
        explorer.analyse(&analyser, &state, &self.tempting()).await
    }

    fn confirmed_by(&self, analysis: &Analysis, line: &Line) -> Option<Critical> {
        let least_loss = Thresholds::usual(Scale::Win).bad;
        let trap = (self.tempting().into_iter())
            .filter_map(|legal| analysis.verdict_on(legal))
            .find(|verdict| verdict.is_error() && verdict.win_loss() >= least_loss)?;
        Some(Critical {
            path: [line.moves(), &self.path].concat(),
            state: analysis.state.clone(),
            reach: self.reach,
            risk: self.risk,
            trap_chance: (analysis
                .chance_of(trap.legal)
                .filter(|_| self.path.is_empty()))
            .or(self.analysis.chance_of(trap.legal))?,
            trap: trap.clone(),
        })
    }
}
