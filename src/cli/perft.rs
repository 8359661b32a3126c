//! `perft`.

use clap::{Args, value_parser};
use shakmaty::Position;

use super::{arguments::PositionFlags, exit::Outcome, terminal, uci::interruptibly};
use crate::{chess::notation, search::perft};

#[derive(Args)]
pub(super) struct Arguments {
    /// The length of the sequences in plies, from 0 to 20
    #[arg(value_parser = value_parser!(u8).range(..=i64::from(perft::MAX_DEPTH)), allow_negative_numbers = true)]
    depth: u8,
    #[command(flatten)]
    position: PositionFlags,
    /// Give the count after each first move too
    #[arg(long)]
    divide: bool,
}

pub(super) fn run(Arguments { depth, position, divide }: Arguments) -> Outcome {
    let position = position.line()?.end_position().clone();
    interruptibly(move || {
        if !divide || depth == 0 {
            return terminal::print(&format!("Total: {}\n", perft::count(&position, depth)));
        }
        let (mut moves, mut total) = (position.legal_moves(), 0);
        moves.sort_by_cached_key(|&legal| notation::uci(&position, legal));
        for legal in moves {
            let mut child = position.clone();
            child.play_unchecked(legal);
            let count = perft::count(&child, depth - 1);
            terminal::print(&format!("{}: {count}\n", notation::uci(&position, legal)))?;
            total += count;
        }
        terminal::print(&format!("Total: {total}\n"))
    })
}
