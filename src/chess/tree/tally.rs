//! How many games had a position or a move, how they ended, and how lately they were played.

use chrono::NaiveDate;
use shakmaty::{ByColor, Color, KnownOutcome};

/// A game counts half as much as one that was played this much later.
/// `scripts/bench opponent --tuning` fits it.
pub(crate) const HALF_LIFE_DAYS: f32 = 60.0;
/// The latest so many games of a position count alike. So one game, whether its year is mistyped or
/// it follows a long break, never outweighs all that came before.
const RECENT_GAMES: usize = 3;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Tally {
    /// With those that have no result.
    pub games: u32,
    pub wins: ByColor<u32>,
    pub draws: u32,
    pub last_played: Option<NaiveDate>,
    /// The days of the latest games, the latest first.
    recent: [Option<NaiveDate>; RECENT_GAMES],
    /// The other games that have a date, each faded by its age on the last of those days.
    faded: f32,
    undated: u32,
}

impl Tally {
    pub(super) fn count(&mut self, outcome: Option<KnownOutcome>, date: Option<NaiveDate>) {
        self.games += 1;
        match outcome {
            Some(KnownOutcome::Decisive { winner }) => self.wins[winner] += 1,
            Some(KnownOutcome::Draw) => self.draws += 1,
            None => {}
        }
        let Some(date) = date else {
            self.undated += 1;
            return;
        };
        let reference = self.recent[RECENT_GAMES - 1];
        let mut displaced = Some(date);
        for day in &mut self.recent {
            if displaced > *day {
                std::mem::swap(day, &mut displaced);
            }
        }
        if let Some(day) = self.recent[RECENT_GAMES - 1].filter(|_| displaced.is_some()) {
            self.faded = self.faded * fading(reference, day) + fading(displaced, day);
        }
        self.last_played = self.recent[0];
    }

    /// The day from which the games of a position's moves fade, given those moves' tallies.
    pub(crate) fn fading_from(moves: impl Iterator<Item = Self>) -> Option<NaiveDate> {
        let mut days = Vec::from_iter(moves.flat_map(|tally| tally.recent).flatten());
        days.sort_unstable();
        days.get(days.len().saturating_sub(RECENT_GAMES)).copied()
    }

    pub(crate) fn recent_days(&self) -> &[Option<NaiveDate>] {
        &self.recent
    }

    /// The games that have a result.
    pub(crate) fn finished(&self) -> u32 {
        self.wins.white + self.wins.black + self.draws
    }

    /// This side's share of the points, in the games that have a result.
    pub(crate) fn score(&self, side: Color) -> Option<f64> {
        let finished = self.finished();
        let points = f64::from(self.wins[side]) + f64::from(self.draws) / 2.0;
        (finished > 0).then(|| points / f64::from(finished))
    }

    /// The number of games, each faded by its age on that day. A later one counts in full, and so
    /// does one without a date.
    pub(crate) fn weight_on(&self, day: Option<NaiveDate>) -> f64 {
        let since = |played| day.map_or(1.0, |day| fading(played, day));
        let recent = self.recent.into_iter().filter(Option::is_some);
        let older = self.faded * since(self.recent[RECENT_GAMES - 1]);
        f64::from(self.undated) + f64::from(recent.map(since).sum::<f32>() + older)
    }
}

fn fading(played: Option<NaiveDate>, day: NaiveDate) -> f32 {
    let age = played.map_or(0, |played| (day - played).num_days().max(0));
    (-age as f32 / HALF_LIFE_DAYS).exp2()
}
