//! `book`: lays one player's earlier games over the model, and gives its chances in their later ones.

use std::sync::Arc;

use chrono::{NaiveDate, TimeDelta};
use serde::{Deserialize, Serialize};
use shakmaty::{Move, Position};

use super::speed::wire::{Result, answer_each};
use crate::{
    analysis::settings,
    chess::{
        line::Line,
        pgn::Game,
        side::Side,
        state::GameState,
        tree::{Tree, tally::HALF_LIFE_DAYS},
    },
    human::{
        Player,
        book::Book,
        embedded::Embedded,
        model::{HumanModel, MoveChances},
    },
};

/// A position counts if they had met it so often.
const LEAST_MEETINGS: u32 = 3;

/// Games in which the player had one colour.
#[derive(Deserialize)]
struct Question {
    side: Side,
    rating: u16,
    clock: [u32; 2],
    /// Each with its day, counted from any.
    earlier: Vec<(i32, String)>,
    later: Vec<String>,
    /// Each has the games that the model counts as, and the half-life in days. The program's own come first.
    trials: Vec<(f64, f32)>,
}

/// For each move: its chance, and whether it was the likeliest.
type Forecasts = Vec<(f64, bool)>;

#[derive(Serialize)]
struct Answer {
    model: Forecasts,
    /// Of each move: how often they had played it, had played their favourite, and had met the position; and the legal moves.
    counts: Vec<[u32; 4]>,
    blends: Vec<Forecasts>,
}

/// Stretching the days does what another half-life would.
fn tree(games: &[(i32, String)], half_life: f32) -> Result<Tree> {
    let mut tree = Tree::default();
    for (day, moves) in games {
        let days = (*day as f32 * HALF_LIFE_DAYS / half_life).round();
        let date = NaiveDate::default() + TimeDelta::days(days as i64);
        tree.add_game(&Game::of(&Line::parse(moves)?), Some(date), usize::MAX);
    }
    Ok(tree)
}

fn forecasts(
    model: &dyn HumanModel,
    player: &Player,
    turns: &[(GameState, Move)],
) -> Result<Forecasts> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let forecast = |(state, played): &(GameState, Move)| {
        let chances: MoveChances = runtime.block_on(model.guess(state, player))?;
        let chance = chances
            .iter()
            .find(|(legal, _)| legal == played)
            .map_or(0.0, |one| one.1);
        Ok((chance, chances.iter().all(|&(_, other)| other <= chance)))
    };
    turns.iter().map(forecast).collect()
}

fn answer(question: Question) -> Result<Answer> {
    let player = settings::player(question.rating, Some(question.clock))?;
    let games = Arc::new(tree(&question.earlier, HALF_LIFE_DAYS)?);
    let mut turns = Vec::new();
    for moves in &question.later {
        let steps = Line::parse(moves)?.steps().into_iter();
        turns.extend(steps.filter_map(|(state, played)| Some((state, played?))));
    }
    let meetings = |state: &GameState| -> Vec<u32> {
        Vec::from_iter(
            games
                .branches(state.position())
                .map(|branch| branch.tally().games),
        )
    };
    turns.retain(|(state, _)| {
        let is_theirs = state.position().turn() == question.side.colour();
        is_theirs && meetings(state).iter().sum::<u32>() >= LEAST_MEETINGS
    });
    let counts = turns.iter().map(|(state, played)| {
        let own = games
            .branches(state.position())
            .find(|branch| branch.played == *played);
        let all = meetings(state);
        let favourite = all.iter().copied().max().unwrap_or(0);
        let own = own.map_or(0, |branch| branch.tally().games);
        [
            own,
            favourite,
            all.iter().sum(),
            state.position().legal_moves().len() as u32,
        ]
    });

    let mut books = vec![Book::new(Arc::clone(&games), Arc::new(Embedded))];
    for &(model_games, half_life) in &question.trials {
        let book = Book::new(
            Arc::new(tree(&question.earlier, half_life)?),
            Arc::new(Embedded),
        );
        books.push(book.with_model_games(model_games));
    }
    let blends = books.iter().map(|book| forecasts(book, &player, &turns));
    Ok(Answer {
        model: forecasts(&Embedded, &player, &turns)?,
        counts: counts.collect(),
        blends: blends.collect::<Result<_>>()?,
    })
}

pub(super) fn run() -> Result<()> {
    answer_each(answer)
}
