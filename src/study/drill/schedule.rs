//! When each question comes back, by the FSRS model of memory.

use fsrs::{FSRS, MemoryState};
use shakmaty::{Chess, EnPassantMode, Move, fen::Epd, uci::UciMove};

use crate::{
    chess::notation,
    error::{Error, Result},
    library::{Card, Memory, Progress},
};

/// A card is due when the chance of remembering it has fallen to this.
const RETENTION: f32 = 0.9;
const DAY: i64 = 86_400;
const PUNISH: &str = "punish ";

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub(super) enum Recall {
    Unaided,
    Hinted,
    Missed,
}

/// How one question went.
pub(crate) struct Attempt {
    pub card: Card,
    pub(super) recall: Recall,
    /// The card's memory when the question was asked.
    pub(super) when_asked: Option<Memory>,
}

#[derive(Default)]
pub(crate) struct Schedule(Progress);

pub(crate) fn epd(position: &Chess) -> String {
    Epd::from_position(position, EnPassantMode::Legal).to_string()
}

impl Card {
    pub(crate) fn to_play(position: &Chess, legal: Move) -> Self {
        Self {
            position: epd(position),
            task: notation::uci(position, legal),
        }
    }

    pub(super) fn to_punish(position: &Chess, mistake: Move) -> Self {
        Self {
            position: epd(position),
            task: PUNISH.to_owned() + &notation::uci(position, mistake),
        }
    }

    pub(super) fn mistake(&self, position: &Chess) -> Option<Move> {
        let uci: UciMove = self.task.strip_prefix(PUNISH)?.parse().ok()?;
        uci.to_move(position).ok()
    }
}

impl Schedule {
    pub(crate) fn new(progress: Progress) -> Self {
        Self(progress)
    }

    pub(super) fn is_dropped(&self, card: &Card) -> bool {
        self.0.dropped.contains(card)
    }

    pub(super) fn memory(&self, card: &Card) -> Option<Memory> {
        self.0.memories.get(card).copied()
    }

    /// `None` for a new card.
    pub(super) fn due(&self, card: &Card) -> Option<i64> {
        self.0.memories.get(card).map(|memory| memory.due)
    }

    pub(super) fn is_due(&self, card: &Card, now: i64) -> bool {
        self.due(card).is_none_or(|due| due <= now)
    }

    /// The mistakes in this position that the player has had to punish before.
    pub(super) fn punishments<'a>(&'a self, position: &'a str) -> impl Iterator<Item = &'a Card> {
        let first = Card {
            position: position.to_owned(),
            task: PUNISH.to_owned(),
        };
        let later = self.0.memories.range(first..).map(|(card, _)| card);
        later.take_while(move |card| card.position == position && card.task.starts_with(PUNISH))
    }
}

impl Attempt {
    /// A move that the player forgot in a game counts as a miss.
    pub(crate) fn forgotten(card: Card) -> Self {
        Self {
            card,
            recall: Recall::Missed,
            when_asked: None,
        }
    }

    pub(crate) fn is_right(&self) -> bool {
        self.recall != Recall::Missed
    }

    /// What is to replace the `stored` memory, if anything. A miss always counts, and leaves the card
    /// due. A right answer counts only if the card is due, and no other drill has had it meanwhile.
    pub(crate) fn memory_after(&self, stored: Option<Memory>, now: i64) -> Result<Option<Memory>> {
        let is_due = stored.is_none_or(|memory| memory.due <= now);
        if self.recall != Recall::Missed && !(is_due && stored == self.when_asked) {
            return Ok(None);
        }
        let state = stored.map(|memory| MemoryState {
            stability: memory.stability,
            difficulty: memory.difficulty,
        });
        // FSRS counts in whole days, and learns next to nothing from a review on the same day. So
        // both the time that has passed and the time to wait are whole days.
        let elapsed = stored.map_or(0, |memory| now.saturating_sub(memory.reviewed).max(0));
        let elapsed_days = (elapsed as f64 / DAY as f64).round() as u32;
        let next = (FSRS::default().next_states(state, RETENTION, elapsed_days))
            .map_err(|cause| Error::Io(format!("the stored progress makes no sense: {cause:?}")))?;
        let whole_days = |interval: f32| interval.round().max(1.0) as i64;
        let (next, days) = match self.recall {
            Recall::Unaided => (next.good.memory, whole_days(next.good.interval)),
            Recall::Hinted => (next.hard.memory, whole_days(next.hard.interval)),
            Recall::Missed => (next.again.memory, 0),
        };
        Ok(Some(Memory {
            stability: next.stability,
            difficulty: next.difficulty,
            reviewed: now,
            due: now + days * DAY,
        }))
    }
}
