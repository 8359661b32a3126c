//! Waiting searches, in an order that shares the engines' time fairly between clients.
//!
//! Each client has a clock that its searches advance, and the one furthest behind goes next. So a
//! client with quick searches is not held up by one with deep ones.

use std::{collections::BTreeMap, time::Duration};

use super::evaluator::{Client, Priority};

/// Background work pays this much more for its time, so it yields but never starves.
const BACKGROUND_PRICE: u32 = 32;
/// Beyond this many, the clocks of clients that have nothing waiting are forgotten.
const MAX_ACCOUNTS: usize = 1024;

struct Account<T> {
    clock: Duration,
    waiting: BTreeMap<((u64, u64), u64), T>,
}

pub(super) struct Queue<T> {
    accounts: BTreeMap<Client, Account<T>>,
    /// The clock of the client served last. Nobody starts behind it, so idling earns nothing.
    now: Duration,
    pushed: u64,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { accounts: BTreeMap::new(), now: Duration::ZERO, pushed: 0 }
    }
}

impl<T> Queue<T> {
    fn account(&mut self, client: Client) -> &mut Account<T> {
        let (now, is_crowded) = (self.now, self.accounts.len() > MAX_ACCOUNTS);
        self.accounts.retain(|_, account| {
            !account.waiting.is_empty() || (account.clock > now && !is_crowded)
        });
        self.accounts.entry(client).or_insert(Account { clock: now, waiting: BTreeMap::new() })
    }

    pub(super) fn push(&mut self, priority: Priority, item: T) {
        self.pushed += 1;
        let key = (priority.rank, self.pushed);
        self.account(priority.client).waiting.insert(key, item);
    }

    pub(super) fn pop(&mut self) -> Option<T> {
        // Of equals the first is taken, and interactive clients sort first.
        let next = self
            .accounts
            .values_mut()
            .filter(|account| !account.waiting.is_empty())
            .min_by_key(|account| account.clock)?;
        self.now = self.now.max(next.clock);
        next.waiting.pop_first().map(|(_, item)| item)
    }

    /// The interactive clients who wait, and would go before `client` once it is charged this time.
    pub(super) fn due_before(
        &self,
        client: Client,
        time: Duration,
    ) -> impl Iterator<Item = Client> {
        let clock = self.accounts.get(&client).map_or(self.now, |account| account.clock)
            + price(client, time);
        let due = self.accounts.iter().filter(move |(other, account)| {
            !other.background && !account.waiting.is_empty() && account.clock < clock
        });
        due.map(|(other, _)| *other)
    }

    /// Books the time that a client's search took.
    pub(super) fn charge(&mut self, client: Client, time: Duration) {
        self.account(client).clock += price(client, time);
    }

    pub(super) fn len(&self) -> usize {
        self.accounts.values().map(|account| account.waiting.len()).sum()
    }
}

fn price(client: Client, time: Duration) -> Duration {
    if client.background { time * BACKGROUND_PRICE } else { time }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each client's searches, as letters in the order of their ranks, take so many milliseconds each.
    fn order(clients: &[(bool, &str, u64)]) -> String {
        let mut queue = Queue::default();
        for (id, &(background, searches, milliseconds)) in (0..).zip(clients) {
            let client = Client { background, id };
            for search in searches.chars() {
                queue.push(
                    Priority { client, rank: (search.into(), 0) },
                    (search, client, milliseconds),
                );
            }
        }
        let serve = || {
            let (search, client, milliseconds) = queue.pop()?;
            queue.charge(client, Duration::from_millis(milliseconds));
            Some(search)
        };
        std::iter::from_fn(serve).collect()
    }

    #[test]
    fn clients_share_time_and_each_goes_by_rank() {
        assert_eq!(order(&[(false, "CAB", 30), (false, "edcba", 10)]), "AabcBdeC");
    }

    #[test]
    fn background_work_yields_but_does_not_starve() {
        assert_eq!(order(&[(true, "XY", 1), (false, "abcdef", 10)]), "aXbcdYef");
    }
}
