//! One day's questions: what is due from homework and both repertoires, and a few new cards.

use std::collections::{BTreeMap, HashMap};

use shakmaty::{Chess, Position};

use super::{deck::Deck, schedule::Schedule};
use crate::{
    chess::state::hash,
    library::{Answer, Card, Homework},
    study::departures::Departures,
};

/// Each new card comes back about twice in its first week, so this makes about thirty questions a day.
pub(crate) const NEW_CARDS_A_DAY: usize = 10;
/// At twenty seconds each, they take ten minutes.
const MOST_AT_A_SITTING: usize = 30;
/// A little short of a day, so that drilling somewhat earlier than yesterday still brings new cards.
const DAY_OF_NEW_CARDS: i64 = 20 * 3600;
/// A mistake is worth half as much as one that was made so many seconds later.
const HALF_LIFE: f64 = 180.0 * 86_400.0;
/// In points of winning chance, as homework is: a move of a repertoire that every game needs, and
/// each time that it was forgotten in a game.
const WORTH_OF_A_MOVE: f64 = 20.0;
const WORTH_OF_FORGETTING: f64 = 30.0;

/// A puzzle, or one move of a repertoire.
pub(crate) struct Item {
    /// The first stands for all of them.
    pub cards: Vec<Card>,
    pub worth: f64,
    /// Its place in the homework, if it is a puzzle.
    pub homework: Option<usize>,
}

pub(crate) struct Queue {
    /// The most valuable first.
    pub today: Vec<Item>,
    /// How many items there are in all, but for those that were dropped.
    pub size: usize,
    /// So many that are due have to wait for the next sitting.
    pub later: usize,
    /// Seconds until there is more, beyond those.
    pub wait: Option<i64>,
}

/// How much is asked.
#[derive(Clone, Copy)]
pub(crate) struct Appetite {
    pub new_cards: usize,
    /// Also what is not due.
    pub asks_all: bool,
}

impl Default for Appetite {
    fn default() -> Self {
        Self {
            new_cards: NEW_CARDS_A_DAY,
            asks_all: false,
        }
    }
}

impl Item {
    /// Each position once. An error that was made again is worth that much more.
    pub(crate) fn of_homework(homework: &[Homework]) -> Vec<Self> {
        let latest = homework.iter().map(|one| one.time).max().unwrap_or(0);
        let mut items: Vec<Self> = Vec::new();
        let mut places = HashMap::new();
        for (index, one) in homework.iter().enumerate() {
            let place = *places.entry(&one.cards[0].position).or_insert(items.len());
            if place == items.len() {
                items.push(Self {
                    cards: one.cards.clone(),
                    worth: 0.0,
                    homework: Some(index),
                });
            }
            items[place].worth += one.worth * ((one.time - latest) as f64 / HALF_LIFE).exp2();
        }
        items
    }

    /// A move is worth more the more of the player's games need it, and the sooner it comes.
    pub(crate) fn of_repertoires(
        deck: &Deck,
        schedule: &Schedule,
        departures: &Departures,
    ) -> Vec<Self> {
        let mut forgotten: HashMap<_, usize> = HashMap::new();
        for one in departures.all.iter().filter(|one| one.is_by_player()) {
            *forgotten
                .entry(hash(one.before.end_position()))
                .or_default() += one.records.len();
        }
        let worth = |position: &Chess| {
            let visits = departures.visits.get(&hash(position)).copied().unwrap_or(0);
            let by_depth = 0.5f64.powi(position.fullmoves().get() as i32);
            let share = (f64::from(visits) + by_depth) / (departures.games + 1) as f64;
            let times = forgotten.get(&hash(position)).copied().unwrap_or(0);
            WORTH_OF_A_MOVE * share.sqrt() + WORTH_OF_FORGETTING * (times as f64).sqrt()
        };
        let mut items = BTreeMap::new();
        for exercise in &deck.exercises {
            for here in &exercise.positions {
                items.extend(
                    exercise
                        .cards_at(here, schedule)
                        .map(|card| (card, worth(&here.position))),
                );
            }
        }
        let item = |(card, worth): (&Card, f64)| Self {
            cards: vec![card.clone()],
            worth,
            homework: None,
        };
        items.into_iter().map(item).collect()
    }
}

impl Queue {
    pub(crate) fn new(
        mut items: Vec<Item>,
        schedule: &Schedule,
        answers: &BTreeMap<Card, Vec<Answer>>,
        appetite: Appetite,
        now: i64,
    ) -> Self {
        items.retain(|item| !schedule.is_dropped(&item.cards[0]));
        items.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        let size = items.len();
        let first_answered = |item: &Item| Some(answers.get(&item.cards[0])?.first()?.time);
        let begun_today = items
            .iter()
            .filter_map(first_answered)
            .filter(|time| now - time < DAY_OF_NEW_CARDS);
        let begun_today = Vec::from_iter(begun_today);
        let due = |item: &Item| {
            item.cards
                .iter()
                .filter_map(|card| schedule.due(card))
                .min()
        };
        let next_due = items.iter().filter_map(due).filter(|&due| due > now).min();

        let (new, mut today): (Vec<_>, Vec<_>) =
            items.into_iter().partition(|item| due(item).is_none());
        today.retain(|item| appetite.asks_all || due(item) <= Some(now));
        let later = today.len().saturating_sub(MOST_AT_A_SITTING);
        today.truncate(MOST_AT_A_SITTING);
        // What was begun is finished before more is begun, unless the player asks for more than usual.
        let room =
            (MOST_AT_A_SITTING + appetite.new_cards.saturating_sub(NEW_CARDS_A_DAY)) - today.len();
        let allowed = appetite
            .new_cards
            .saturating_sub(begun_today.len())
            .min(room);
        let next_new = begun_today
            .iter()
            .min()
            .map(|first| first + DAY_OF_NEW_CARDS);
        let next_new = next_new.filter(|_| new.len() > allowed);
        today.extend(shared_out(new, allowed));
        today.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        Self {
            today,
            size,
            later,
            wait: next_due
                .into_iter()
                .chain(next_new)
                .min()
                .map(|time| time - now),
        }
    }

    /// With today's new cards, and with what has to wait for the next sitting.
    pub(crate) fn due(&self) -> usize {
        self.today.len() + self.later
    }

    /// The cards to ask, each with its item's place. A puzzle's later moves come with its first.
    pub(super) fn ranks(&self, schedule: &Schedule) -> BTreeMap<Card, usize> {
        let mut ranks = BTreeMap::new();
        for (rank, item) in self.today.iter().enumerate() {
            let seen = item.cards[1..]
                .iter()
                .filter(|card| schedule.due(card).is_some());
            for card in seen.chain(&item.cards[..1]) {
                ranks.entry(card.clone()).or_insert(rank);
            }
        }
        ranks
    }
}

/// So many of the best, half of them homework and half from repertoires, as far as each has them.
fn shared_out(best_first: Vec<Item>, count: usize) -> impl Iterator<Item = Item> {
    let mut counts = [0, 0];
    let mut ranked = Vec::from_iter(best_first.into_iter().map(|item| {
        let among_its_kind = &mut counts[usize::from(item.homework.is_some())];
        *among_its_kind += 1;
        (*among_its_kind, item)
    }));
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().take(count).map(|(_, item)| item)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::{Memory, Progress};

    const DAY: i64 = 86_400;

    fn card(number: usize) -> Card {
        Card {
            position: number.to_string(),
            task: String::new(),
        }
    }

    /// Of 100 items, the first 50 of them homework and each worth its number, with these memories.
    fn queue(seen: impl Iterator<Item = usize>, answered: i64, due: i64, now: i64) -> Vec<usize> {
        let item = |number| Item {
            cards: vec![card(number)],
            worth: number as f64,
            homework: (number < 50).then_some(number),
        };
        let memory = Memory {
            stability: 1.0,
            difficulty: 5.0,
            reviewed: answered,
            due,
        };
        let memories = BTreeMap::from_iter(seen.map(|number| (card(number), memory)));
        let answer = |card: &Card| {
            (
                card.clone(),
                vec![Answer {
                    time: answered,
                    is_right: true,
                }],
            )
        };
        let answers = memories.keys().map(answer).collect();
        let schedule = Schedule::new(Progress {
            memories,
            dropped: [card(99)].into(),
        });
        let queue = Queue::new(
            (0..100).map(item).collect(),
            &schedule,
            &answers,
            Appetite::default(),
            now,
        );
        queue.today.iter().map(|item| item.worth as usize).collect()
    }

    #[test]
    fn a_day_has_ten_new_cards_of_both_kinds_and_a_sitting_thirty_in_all() {
        assert_eq!(
            queue(0..0, 0, 0, 0),
            [98, 97, 96, 95, 94, 49, 48, 47, 46, 45]
        );
        assert_eq!(queue(0..8, 0, 3 * DAY, 3600), [98, 49]);
        assert_eq!(queue(0..8, 0, 3 * DAY, DAY).len(), 10);
        assert_eq!(queue(0..8, 0, DAY, DAY).len(), 18);
        assert_eq!(queue(0..40, 0, DAY, DAY), Vec::from_iter((10..40).rev()));
    }
}
