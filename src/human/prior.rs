//! The first stage, with the weights inside the program: what the board and its past alone suggest.

use std::sync::LazyLock;

use futures_util::future::BoxFuture;
use shakmaty::{Chess, Move};

use super::{
    features::Features,
    network::{Dials, Network, Question, known_skill},
    odds::{logistic, softmax},
    openings::Opening,
    player::Player,
};
use crate::chess::state::GameState;

/// In an opening that so many training games reached, their moves count as much as the scores.
const TELLING_GAMES: f64 = 20.0;

static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::unpack(include_bytes!("prior.bin")));

/// A chance for each legal move, in the order of `legal_moves`.
pub(crate) type MoveChances = Vec<(Move, f64)>;

fn opening(position: &Chess) -> Opening {
    Opening::find(include_bytes!("openings.bin"), position)
}

/// From 0 to 1: how far the guess is simply how often each move was really played.
pub(super) fn trust_in_opening(position: &Chess) -> f64 {
    let games = f64::from(opening(position).games());
    games / (games + TELLING_GAMES)
}

/// For each player, the chance that each move is played.
pub(crate) fn guesses(state: &GameState, players: &[Player]) -> Vec<MoveChances> {
    let opening = opening(state.position());
    for_each_player(state, players, Question::Choice, |player, logits| {
        let shifted =
            |&(legal, logit): &(Move, f64)| logit + opening.shift(legal, known_skill(player));
        softmax(logits.iter().map(shifted))
    })
}

/// For each player, the chance that each move turns out bad if they play it.
pub(crate) fn suspicions(state: &GameState, players: &[Player]) -> Vec<MoveChances> {
    for_each_player(state, players, Question::Fault, |_, logits| {
        logits.iter().map(|&(_, logit)| logistic(logit)).collect()
    })
}

/// Runs `guesses` or `suspicions` on another thread, since the runtime's own feeds the engines.
pub(super) fn off_the_runtime(
    ask: fn(&GameState, &[Player]) -> Vec<MoveChances>,
    state: &GameState,
    players: &[Player],
) -> BoxFuture<'static, Vec<MoveChances>> {
    let (state, players) = (state.clone(), players.to_vec());
    Box::pin(async move {
        let answer = tokio::task::spawn_blocking(move || ask(&state, &players));
        answer.await.expect("the network does not panic")
    })
}

fn for_each_player(
    state: &GameState,
    players: &[Player],
    question: Question,
    chances: impl Fn(&Player, &[(Move, f64)]) -> Vec<f64>,
) -> Vec<MoveChances> {
    let recent: Vec<Move> = state.recent_moves().collect();
    let (moves, features) = Features::of(state.position(), &recent);
    let sums = NETWORK.sums(&features);
    let by_move =
        |numbers: Vec<f64>| -> MoveChances { moves.iter().copied().zip(numbers).collect() };
    let for_one = |player| {
        let logits = by_move(NETWORK.logits(question, &sums, &Dials::of(player)));
        by_move(chances(player, &logits))
    };
    players.iter().map(for_one).collect()
}
