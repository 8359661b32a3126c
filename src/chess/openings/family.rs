//! How named openings stand under each other.

use super::table::{OPENINGS, Opening};

impl Opening {
    /// The name up to its colon, such as "Sicilian Defense".
    pub(crate) fn family(&self) -> &'static str {
        self.name.split(':').next().unwrap_or(self.name)
    }

    pub(super) fn plies(&self) -> usize {
        self.moves.split(' ').count()
    }

    /// Whether its name goes on from the other's, as a variation's does from its family's.
    pub(super) fn is_under(&self, other: &Self) -> bool {
        let rest = self.name.strip_prefix(other.name);
        rest.is_some_and(|rest| {
            rest.starts_with([':', ','])
                || rest.starts_with(" Accepted")
                || rest.starts_with(" Declined")
        })
    }

    /// How many named positions it has, with those under it. Much-played lines have many.
    pub(super) fn prominence(&self) -> usize {
        let is_part = |other: &&Self| other.name == self.name || other.is_under(self);
        OPENINGS.iter().filter(is_part).count()
    }

    /// The names one step under this one, each at its first position, the most prominent first.
    pub(crate) fn variations(&self) -> Vec<&'static Self> {
        let all = first_of_each_name(OPENINGS.iter().filter(|other| other.is_under(self)));
        let mut variations = all.clone();
        // "Accepted" and "Declined" only sort the variations, unless they have none.
        let is_heading =
            |one: &Self| !one.name.contains(':') && all.iter().any(|other| other.is_under(one));
        variations.retain(|one| {
            !is_heading(one)
                && !all
                    .iter()
                    .any(|other| one.is_under(other) && !is_heading(other))
        });
        variations.sort_by_cached_key(|one| std::cmp::Reverse(one.prominence()));
        variations
    }
}

/// Many names stand at several positions, of which the earliest defines them.
pub(super) fn first_of_each_name(
    openings: impl Iterator<Item = &'static Opening>,
) -> Vec<&'static Opening> {
    let mut openings = Vec::from_iter(openings);
    openings.sort_by_cached_key(|one| (one.name, one.plies(), one.eco));
    openings.dedup_by_key(|one| one.name);
    openings
}
