//! The mistake to show in a position: likely to be played, dear, and confirmed.

use super::parameters::FIND;
use crate::{
    analysis::{Analysis, Verdict, settings},
    error::Result,
    human::scale::Rating,
    metric::classify::Class,
    study::explorer::Explorer,
};

fn cost(analysis: &Analysis, verdict: &Verdict, chance: f64) -> f64 {
    let dearest_loss = 2.0 * analysis.settings.thresholds.bad;
    chance * verdict.loss.min(dearest_loss)
}

/// With a rating, it is among the traps, which are confirmed already.
pub(super) fn among_traps(analysis: &Analysis) -> Option<&Verdict> {
    let cost = |trap: &Verdict| {
        cost(
            analysis,
            trap,
            analysis.chance_of(trap.legal).unwrap_or(0.0),
        )
    };
    analysis
        .traps
        .iter()
        .max_by(|a, b| cost(a).total_cmp(&cost(b)))
}

/// Without a rating, it takes further searches.
pub(super) async fn of_club_player(
    explorer: &Explorer<'_>,
    analysis: &Analysis,
) -> Result<Option<Verdict>> {
    let analyser = explorer.analyser;
    let club_player = settings::player(Rating::default(), None)?;
    let chances = analyser
        .human_model
        .guess(&analysis.state, &club_player)
        .await?;
    let mut costs: Vec<_> = (chances.into_iter())
        .filter_map(|(legal, chance)| {
            let verdict = analysis.verdict_on(legal)?;
            (verdict.class != Class::Ok).then(|| (legal, cost(analysis, verdict, chance)))
        })
        .collect();
    costs.sort_by(|a, b| b.1.total_cmp(&a.1));
    let candidates: Vec<_> = costs
        .iter()
        .take(FIND.temptations)
        .map(|&(legal, _)| legal)
        .collect();

    let confirmed = explorer
        .analyse(analyser, &analysis.state, &candidates)
        .await?;
    let mistake = (candidates.iter())
        .filter_map(|&legal| confirmed.verdict_on(legal))
        .find(|verdict| verdict.class != Class::Ok);
    Ok(mistake.cloned())
}
