//! Which of a record's positions to analyse, and for whom.

use serde::{Deserialize, Serialize};

use crate::{
    chess::side::Side,
    error::{Result, refuse},
    human::{Player, scale::Rating},
    input::{RawRecord, Record},
    note::setting,
    study::ratings,
};

/// A sidecar stores these under the names of their flags.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PlanOptions {
    pub r#final: bool,
    pub mainline: bool,
    pub side: Option<Side>,
    pub player: Option<String>,
    pub from_ply: Option<usize>,
    pub to_ply: Option<usize>,
    pub chess960: bool,
    /// Set if ratings and clocks come from the records. It stands in for a clock that one lacks.
    pub auto_rating: Option<[u32; 2]>,
    /// The user gave that clock, so it stands in for games at a board too.
    #[serde(skip)]
    pub is_clock_given: bool,
}

impl PlanOptions {
    pub(crate) fn checked(self) -> Result<Self> {
        match (self.from_ply, self.to_ply) {
            (Some(from), Some(to)) if from > to => {
                let [first, last] = ["from_ply", "to_ply"].map(setting);
                refuse!("{first} {from} is beyond {last} {to}")
            }
            _ => Ok(self),
        }
    }

    pub(super) fn includes_side(&self, record: &RawRecord, side: Side) -> bool {
        self.side.is_none_or(|wanted| wanted == side)
            && (self.player.is_none() || record.players_sides.contains(&side))
    }

    pub(super) fn includes_ply(&self, ply: usize) -> bool {
        (self.from_ply.unwrap_or(0)..=self.to_ply.unwrap_or(usize::MAX)).contains(&ply)
    }

    /// The side's player, if ratings come from the record.
    pub(super) fn player(&self, record: &Record, side: Side) -> Option<Player> {
        let stand_in = self.auto_rating?;
        let likely = record.likely_clock().filter(|_| !self.is_clock_given);
        Some(ratings::player(
            record,
            side,
            Rating::default(),
            likely.unwrap_or(stand_in),
        ))
    }
}
