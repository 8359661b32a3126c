//! The flags that say whom a repertoire has to face.

use std::path::PathBuf;

use clap::{Arg, Args};

use super::sources::{NotationFlag, SourceFlags};
use crate::{app::opponent::OpponentRequest, error::Result};

#[derive(Args)]
pub(super) struct OpponentFlags {
    /// Games to expect moves from: a file, -, lichess:NAME or chesscom:NAME; may be repeated
    #[arg(long, value_name = "SOURCE", help_heading = "Games")]
    pub games: Vec<PathBuf>,
    /// Count only this player's moves, and take their rating and clock; without --games, a player of the library [default: a site's user, or the name in nearly every game]
    #[arg(long, value_name = "NAME", help_heading = "Games")]
    opponent: Option<String>,
    #[command(flatten)]
    pub sources: SourceFlags,
}

impl OpponentFlags {
    pub(super) fn request(&self, notation: &NotationFlag) -> Result<OpponentRequest> {
        Ok(OpponentRequest {
            games: self.sources.sources(&self.games, notation)?,
            name: self.opponent.clone(),
        })
    }
}

/// For a command that has a rating even when none is given.
pub(super) fn with_usual_rating(flag: Arg) -> Arg {
    match flag.get_id().as_str() {
        "rating" => flag.help("The opponent's rating [default: that of their games, else yours in the config, else 1500]"),
        // It is always on.
        "likely" => flag.hide(true),
        _ => flag,
    }
}
