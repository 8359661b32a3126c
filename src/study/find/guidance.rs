//! With a rating, our moves are ranked by the search that `prepare` makes, over the same graph.

use shakmaty::Move;

use super::{branch::Branch, goal::Goal, parameters::FIND};
use crate::{
    chess::{line::Line, state::hash},
    error::Result,
    study::{
        graph::Graph,
        prepare::{self, Lookahead, Path},
    },
};

pub(super) fn repertoire_goal(given: &Line, goal: &Goal) -> prepare::Goal {
    prepare::Goal {
        given: given.clone(),
        side: goal.side,
        size: FIND.repertoire_size,
        max_loss: goal.max_loss,
        kept: Default::default(),
    }
}

/// What each step promises: its line's merit so far, and what the opponent is expected to lose from there.
pub(super) async fn promises(
    lookahead: &mut Lookahead<'_>,
    graph: &mut Graph,
    steps: &[(&Branch, Move)],
    goal: &Goal,
    width: usize,
) -> Result<Vec<f64>> {
    let lines = || steps.chunk_by(|a, b| std::ptr::eq(a.0, b.0));
    let reach = |branch: &Branch| branch.reach(goal).unwrap_or(0.0);
    // However rare the lines have become, the likeliest deserves a whole search.
    let likeliest =
        (steps.iter().map(|(branch, _)| reach(branch))).fold(f64::MIN_POSITIVE, f64::max);
    let start = |branch: &Branch| Path {
        stake: reach(branch) / likeliest,
        reach: reach(branch) / likeliest,
        spent: branch.spent,
        moves_left: (goal.plies - branch.moves.len()).div_ceil(2),
        ..Path::start(hash(branch.state().position()))
    };
    let mut starts = Vec::from_iter(lines().map(|steps| start(steps[0].0)));
    starts.sort_by(|a, b| b.reach.total_cmp(&a.reach));
    // A beam of one is in a hurry, and one round shows what each candidate leaves.
    let looks = if width == 1 {
        1
    } else {
        FIND.looks_for_a_line * width
    };
    lookahead.explore(graph, &starts, looks, 0).await?;

    let valuation = lookahead.valuation(graph);
    let mut promises = Vec::new();
    for steps in lines() {
        let start = start(steps[0].0);
        let options =
            (graph.get(start.key)).map_or(Vec::new(), |node| valuation.options(node, &start));
        promises.extend(steps.iter().map(|&(branch, next)| {
            // A move that is no candidate there can still make up the number.
            let option = options.iter().find(|(edge, _)| edge.legal == next);
            option.map_or(f64::MIN, |(_, pawns)| {
                branch.merit(goal) + pawns * likeliest / FIND.pawns_in_a_mistake
            })
        }));
    }
    Ok(promises)
}
