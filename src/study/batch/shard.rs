//! Splits a batch between machines that do not talk to each other.

use std::{cmp::Reverse, collections::BinaryHeap, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

const MAX_SHARDS: u32 = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    /// Counted from 1.
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) && count <= MAX_SHARDS => {
                Ok(Self { index, count })
            }
            _ => Err(format!(
                "write I/N, with I from 1 to N and N at most {MAX_SHARDS}"
            )),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

/// The work that each shard has so far, with its index.
pub(super) struct Loads(BinaryHeap<Reverse<(u64, u32)>>);

impl Loads {
    pub(super) fn new(count: u32) -> Self {
        Self((1..=count).map(|index| Reverse((0, index))).collect())
    }

    /// Gives a record to the shard with the least work, and names that shard. Every shard reads the
    /// whole input and so comes to the same split. Parts that users keep rely on this rule.
    pub(super) fn assign(&mut self, cost: u64) -> u32 {
        let Some(mut lightest) = self.0.peek_mut() else {
            return 1;
        };
        let Reverse((load, index)) = &mut *lightest;
        *load += cost;
        *index
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_record_is_balanced_by_short_ones() {
        let mut loads = Loads::new(2);
        assert_eq!(
            [9, 3, 3, 3, 1, 1].map(|cost| loads.assign(cost)),
            [1, 2, 2, 2, 1, 2]
        );
    }
}
