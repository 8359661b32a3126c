//! Plans a stored record again, so that it has exactly the positions that were analysed.

use shakmaty::{Chess, Move, Position};

use super::lines::{RecordLine, StoredPosition};
use crate::{
    app::stored::read_move,
    chess::{
        fen,
        pgn::{self, Game, Node, Variation},
    },
    study::batch::{Plan, PlanOptions},
};

const NOT_ANALYSED: &str = "the release that ran this batch analysed nothing of it";

/// One plan, unless the text is now read as other moves. `None` if a stored position makes no sense.
pub(super) fn plans(line: RecordLine, file: &str, options: &PlanOptions) -> Option<Vec<Plan>> {
    let plan = Plan::new(line.sequence, line.input, file, line.record, options);
    let Some(stored) = line.positions else {
        return Some(vec![plan]);
    };
    if stored.len() == plan.positions.len() && begins_with(&plan, &stored) {
        return Some(vec![plan]);
    }
    if stored.is_empty() {
        let fault = plan.fault.clone().unwrap_or_else(|| NOT_ANALYSED.into());
        return Some(vec![plan.with_record(Err(fault), options)]);
    }
    // A player's name may have been matched by another rule.
    let for_anyone = PlanOptions {
        player: None,
        ..options.clone()
    };
    let wider = plan.with_record(plan.raw.read(options.chess960), &for_anyone);
    match narrowed(wider, &stored) {
        Some(plan) => Some(vec![plan]),
        None => rebuilt(&plan, &stored, options),
    }
}

pub(super) fn begins_with(plan: &Plan, stored: &[StoredPosition]) -> bool {
    let mut planned = plan.positions.iter();
    (stored.iter()).all(|one| planned.next().is_some_and(|planned| one.is(planned)))
}

/// The plan with only the stored positions, if it has them all.
fn narrowed(mut plan: Plan, stored: &[StoredPosition]) -> Option<Plan> {
    let mut wanted = stored.iter().peekable();
    plan.positions
        .retain(|planned| wanted.next_if(|one| one.is(planned)).is_some());
    wanted.peek().is_none().then_some(plan)
}

/// A game for each run of positions that follow from one another, with the record's tags.
fn rebuilt(plan: &Plan, stored: &[StoredPosition], options: &PlanOptions) -> Option<Vec<Plan>> {
    let every_position = PlanOptions {
        auto_rating: options.auto_rating,
        ..PlanOptions::default()
    };
    let rebuild = |run: &[StoredPosition]| {
        let record = plan.raw.with_game(game_through(run)?, options.chess960);
        narrowed(plan.with_record(Ok(record), &every_position), run)
    };
    let runs = stored.chunk_by(|one, next| moves_between(one, next).is_some());
    runs.map(rebuild).collect()
}

fn game_through(run: &[StoredPosition]) -> Option<Game> {
    let mut game = Game::at(run.first()?.position()?);
    let nodes = &mut game.main_line.nodes;
    for (index, one) in run.iter().enumerate() {
        let position = one.position()?;
        let variation = |uci: &String| Variation {
            nodes: Node::all(read_move(&position, uci).as_slice()),
            ..Variation::default()
        };
        nodes.extend(one.played_in(&position).map(|played| Node {
            played,
            alternatives: one.alternatives.iter().map(variation).collect(),
            ..Node::default()
        }));
        if let Some(next) = run.get(index + 1) {
            nodes.extend(Node::all(&moves_between(one, next)?));
        }
    }
    Some(game)
}

/// What leads from the move played in one position to the next: nothing, or the reply where only
/// one side was analysed.
fn moves_between(one: &StoredPosition, next: &StoredPosition) -> Option<Vec<Move>> {
    let position = one.position()?;
    let reached = pgn::after(&position, one.played_in(&position)?)?;
    let is_next = |position: &Chess| fen::write(position) == next.fen;
    if is_next(&reached) {
        return Some(Vec::new());
    }
    let leads_there =
        |reply: &Move| pgn::after(&reached, Some(*reply)).is_some_and(|after| is_next(&after));
    let reply = reached.legal_moves().into_iter().find(leads_there)?;
    Some(vec![reply])
}
