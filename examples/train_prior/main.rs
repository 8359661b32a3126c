//! Trains the network in `src/human`. `scripts/train-risk` runs it.
//!
//! It reads games from standard input, one a line: White's rating, Black's, the base time, the
//! increment and the moves in SAN, with spaces between them.
//!
//! - `train_prior fit WEIGHTS EPOCHS` learns from every move, and writes the weights.
//! - `train_prior chances` prints the built-in weights' chances at the end of each game.

#[path = "../../src/human/mod.rs"]
mod human;

mod backward;
mod fit;

use std::{
    env,
    error::Error,
    fs, io,
    time::{Duration, Instant},
};

use shakmaty::{CastlingMode, Chess, Move, Position, san::SanPlus};

use crate::human::Player;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A position of a game, and the move played in it unless it is the last.
struct Turn {
    position: Chess,
    last_move: Option<Move>,
    player: Player,
    played: Option<Move>,
}

fn turns(game: &str) -> Result<Vec<Turn>> {
    let words: Vec<&str> = game.split_whitespace().collect();
    let [white, black, base, increment, moves @ ..] = &words[..] else {
        return Err(format!("not a game: {game}").into());
    };
    let (mut position, mut last_move, mut turns) = (Chess::new(), None, Vec::new());
    for san in moves.iter().map(Some).chain([None]) {
        let player = Player {
            rating: position.turn().fold_wb(white, black).parse()?,
            base_seconds: base.parse()?,
            increment_seconds: increment.parse()?,
        };
        let played = match san {
            Some(san) => Some(san.parse::<SanPlus>()?.san.to_move(&position)?),
            None => None,
        };
        turns.push(Turn { position: position.clone(), last_move, player, played });
        played.into_iter().for_each(|played| position.play_unchecked(played));
        last_move = played;
    }
    Ok(turns)
}

fn print_chances(games: &[String]) -> Result<()> {
    let mut spent = Duration::ZERO;
    for game in games {
        let Turn { position, last_move, player, .. } = turns(game)?.pop().ok_or("no position")?;
        let start = Instant::now();
        let chances = human::move_chances(&position, last_move, &player);
        spent += start.elapsed();
        for (one, chance) in chances {
            print!("{} {chance:e} ", one.to_uci(CastlingMode::Standard));
        }
        println!();
    }
    eprintln!("the model took {:.0?} a position", spent / games.len().max(1) as u32);
    Ok(())
}

fn main() -> Result<()> {
    let games: Vec<String> = io::stdin().lines().collect::<io::Result<_>>()?;
    match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [verb, weights, epochs] if verb == "fit" => {
            Ok(fs::write(weights, fit::weights(&games, epochs.parse()?)?)?)
        }
        [verb] if verb == "chances" => print_chances(&games),
        _ => Err("usage: train_prior (fit WEIGHTS EPOCHS | chances) < GAMES".into()),
    }
}
