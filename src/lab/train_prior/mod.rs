//! Trains the first stage in `src/human`, on games from standard input. `scripts/train-risk` runs it.
//!
//! - `lab train-prior network WEIGHTS EPOCHS` writes the network's weights.
//! - `lab train-prior openings WEIGHTS TABLE` fits the popular openings to those weights.

mod backward;
mod examples;
mod fit;
mod games;
mod openings;
mod optimiser;
mod scout;

use std::{fs, io};

use self::games::Result;
use crate::human::network::Network;

pub(super) fn run(arguments: &[String]) -> Result<()> {
    let games: Vec<String> = io::stdin().lines().collect::<io::Result<_>>()?;
    match arguments {
        [verb, weights, epochs] if verb == "network" => {
            Ok(fs::write(weights, fit::weights(&games, epochs.parse()?)?)?)
        }
        [verb, weights, table] if verb == "openings" => {
            let network = Network::unpack(&fs::read(weights)?);
            Ok(fs::write(table, openings::table(&network, &games)?)?)
        }
        _ => Err("usage: lab train-prior (network WEIGHTS EPOCHS | openings WEIGHTS TABLE)".into()),
    }
}
