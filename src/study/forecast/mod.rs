//! What happens when two people of a rating play on from a position: how many mistakes they make,
//! and where. Here a mistake is a move that loses 10 points of winning chance or more.

mod critical;
mod games;
pub(crate) mod level;
mod parameters;
#[cfg(test)]
mod tests;
mod usual;

use shakmaty::Position;

pub(crate) use self::{critical::Critical, games::Games, parameters::FORECAST};
use super::explorer::Explorer;
use crate::{
    analysis::Analysis,
    chess::{line::Line, side::BySide},
    error::Result,
    human::Player,
};

#[derive(Debug, Clone)]
pub(crate) struct Forecast {
    pub player: Player,
    pub plies: usize,
    /// How many each side is expected to make.
    pub mistakes: BySide<f64>,
    /// The standard error of their sum.
    pub error: f64,
    /// How many a usual game has in the same plies, at this rating.
    pub usual: f64,
    /// White's winning chance from 0 to 1: by the engine now, and as expected after the plies.
    pub chance_now: f64,
    pub chance_then: f64,
    /// Where most of the mistakes come from, the richest source first.
    pub critical: Vec<Critical>,
}

impl Forecast {
    /// There is none for no plies. `end` is the analysis of the line's end. If that is a critical
    /// position, it is replaced by one in which the tempting move is confirmed, so that a report
    /// has one verdict on that move.
    pub(crate) async fn make(
        explorer: &Explorer<'_>,
        line: &Line,
        end: &mut Analysis,
        player: Player,
        plies: usize,
    ) -> Result<Option<Self>> {
        if plies == 0 {
            return Ok(None);
        }
        let mut games = Games::new(explorer, line.end(), player, plies);
        games.play_enough().await?;
        let critical = critical::confirm(explorer, &games, line, end).await?;

        Ok(Some(Self {
            player,
            plies,
            mistakes: games.mistakes(),
            error: games.error(),
            usual: usual::mistakes(&player, first_ply(line), plies),
            chance_now: end.white_chance(),
            chance_then: games.chance_after(end),
            critical,
        }))
    }

    pub(crate) fn total(&self) -> f64 {
        self.mistakes.white + self.mistakes.black
    }

    /// 2 is twice as sharp as a usual game.
    pub(crate) fn index(&self) -> f64 {
        self.total() / self.usual
    }

    pub(crate) fn index_error(&self) -> f64 {
        self.error / self.usual
    }

    /// Whether their indices differ by more than chance explains.
    pub(crate) fn differs_from(&self, other: &Self) -> bool {
        let error = self.index_error().hypot(other.index_error());
        (self.index() - other.index()).abs() > FORECAST.errors_that_differ * error
    }
}

/// How many plies of the game have been played at the line's end. A FEN often lacks its move
/// number, so the missing pieces show at least how far the game has come.
fn first_ply(line: &Line) -> usize {
    let (start, end) = (line.start(), line.end_position());
    let by_number = 2 * (end.fullmoves().get() as usize - 1) + usize::from(end.turn().is_black());
    let lacks_a_number = start.fullmoves().get() == 1;
    let skipped = if lacks_a_number {
        usual::plies_to_reach(start.board())
    } else {
        0
    };
    by_number + skipped
}
