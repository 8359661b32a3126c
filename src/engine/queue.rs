//! Waiting searches, in an order that is fair between clients.

use std::collections::{BTreeMap, VecDeque};

use super::evaluator::{Client, Priority};

/// While both kinds wait, background work gets one turn in this many, so that it never starves.
const BACKGROUND_SHARE: u64 = 8;

type Ranked<T> = BTreeMap<((u64, u64), u64), T>;

pub(super) struct Queue<T> {
    /// Clients with something waiting, the one whose turn is next first.
    clients: VecDeque<(Client, Ranked<T>)>,
    pushed: u64,
    popped: u64,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { clients: VecDeque::new(), pushed: 0, popped: 0 }
    }
}

impl<T> Queue<T> {
    pub(super) fn push(&mut self, priority: Priority, item: T) {
        self.pushed += 1;
        let key = (priority.rank, self.pushed);
        match self.clients.iter_mut().find(|(client, _)| *client == priority.client) {
            Some((_, waiting)) => drop(waiting.insert(key, item)),
            None => self.clients.push_back((priority.client, BTreeMap::from([(key, item)]))),
        }
    }

    pub(super) fn pop(&mut self) -> Option<T> {
        self.popped += 1;
        let background = self.popped.is_multiple_of(BACKGROUND_SHARE);
        let turn = self.clients.iter().position(|(client, _)| client.background == background);
        let (client, mut waiting) = self.clients.remove(turn.unwrap_or(0))?;
        let (_, item) = waiting.pop_first()?;
        if !waiting.is_empty() {
            self.clients.push_back((client, waiting));
        }
        Some(item)
    }

    pub(super) fn len(&self) -> usize {
        self.clients.iter().map(|(_, waiting)| waiting.len()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(items: &[(bool, u64, u64, char)]) -> String {
        let mut queue = Queue::default();
        for &(background, id, rank, item) in items {
            queue.push(Priority { client: Client { background, id }, rank: (rank, 0) }, item);
        }
        std::iter::from_fn(|| queue.pop()).collect()
    }

    #[test]
    fn clients_take_turns_and_each_goes_by_rank() {
        assert_eq!(
            order(&[
                (false, 1, 5, 'b'),
                (false, 1, 5, 'c'),
                (false, 1, 2, 'a'),
                (false, 2, 9, 'X')
            ]),
            "aXbc"
        );
    }

    #[test]
    fn background_work_waits_but_does_not_starve() {
        let items = [[(true, 1, 0, 'b'); 2].as_slice(), &[(false, 2, 0, 'i'); 9]].concat();
        assert_eq!(order(&items), "iiiiiiibiib");
    }
}
