//! What the user keeps, in one SQLite file: players with their games, repertoires and cards, and the
//! daemon's work. Unlike the cache, it cannot be made again.

mod cards;
mod database;
mod files;
mod games;
mod players;
mod progress_file;
mod repertoires;
mod reviews;
#[cfg(test)]
mod tests;
mod transfer;
#[cfg(feature = "server")]
mod work;

#[cfg(feature = "server")]
pub(crate) use self::work::{Work, WorkState};
pub(crate) use self::{
    cards::{Answer, Card, Memory, Progress},
    database::{Library, fingerprint, now},
    files::content_id,
    games::{Arrivals, GameFacts, GameMoves, StoredGame},
    players::{Member, PlayerId, Profile},
    progress_file::ProgressFile,
    repertoires::{Edit, StoredRepertoire},
    reviews::{ErrorTotals, Homework, MadeBy, Puzzle, StoredReview},
};
