//! The latest jobs, uploads or drills, by their ids.

use std::sync::{Arc, Mutex, MutexGuard};

use axum::{
    extract::{FromRequestParts, Path},
    http::request::Parts,
};

use super::error::ApiError;

const ID_BYTES: usize = 16;

/// Something that the daemon keeps until it needs the room.
pub(super) trait Kept {
    const MOST: usize;
    const MOST_BYTES: usize = usize::MAX;
    /// What a client is told about one that has been forgotten.
    const GONE: &str;

    /// What it takes in memory or on disk. `None` while it must not be forgotten.
    fn bytes(&self) -> Option<usize> {
        Some(0)
    }
}

/// Oldest first.
pub(super) struct Registry<T>(Mutex<Vec<(String, Arc<T>)>>);

impl<T> Default for Registry<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Kept> Registry<T> {
    fn entries(&self) -> MutexGuard<'_, Vec<(String, Arc<T>)>> {
        self.0.lock().expect("no panic holds this lock")
    }

    pub(super) fn all(&self) -> Vec<Arc<T>> {
        Vec::from_iter(self.entries().iter().map(|(_, one)| Arc::clone(one)))
    }

    pub(super) fn remove(&self, id: &str) -> Option<Arc<T>> {
        let mut entries = self.entries();
        let place = entries.iter().position(|(known, _)| known == id)?;
        Some(entries.remove(place).1)
    }

    /// It takes the place of any other with this id.
    pub(super) fn add(&self, id: &str, one: impl Into<Arc<T>>) {
        self.remove(id);
        self.entries().push((id.to_owned(), one.into()));
        self.trim();
    }

    pub(super) fn get(&self, id: &str) -> Result<Arc<T>, ApiError> {
        match self.entries().iter().find(|(known, _)| known == id) {
            Some((_, one)) => Ok(Arc::clone(one)),
            None if is_id(id) => Err(ApiError::Gone(T::GONE)),
            None => Err(ApiError::NotFound),
        }
    }

    /// Forgets the oldest, down to the limits.
    pub(super) fn trim(&self) {
        let mut entries = self.entries();
        let sizes = || entries.iter().filter_map(|(_, one)| one.bytes());
        let (mut count, mut bytes) = (sizes().count(), sizes().sum::<usize>());
        entries.retain(|(_, one)| match one.bytes() {
            Some(size) if count > T::MOST || bytes > T::MOST_BYTES => {
                (count, bytes) = (count - 1, bytes - size);
                false
            }
            _ => true,
        });
    }
}

pub(super) fn new_id() -> Result<String, ApiError> {
    let mut id = [0; ID_BYTES];
    getrandom::fill(&mut id).map_err(|_| ApiError::Busy("no id could be drawn"))?;
    Ok(format!("{:032x}", u128::from_be_bytes(id)))
}

pub(super) fn is_id(text: &str) -> bool {
    text.len() == 2 * ID_BYTES && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// The `{id}` or `{name}` in a route's path.
pub(super) struct Id(pub String);

impl<State: Send + Sync> FromRequestParts<State> for Id {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &State) -> Result<Self, ApiError> {
        let path = Path::from_request_parts(parts, state).await;
        path.map(|Path(id)| Self(id))
            .map_err(|_| ApiError::NotFound)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Kept for Option<usize> {
        const MOST: usize = 2;
        const MOST_BYTES: usize = 10;
        const GONE: &str = "gone";

        fn bytes(&self) -> Option<usize> {
            *self
        }
    }

    #[test]
    fn the_oldest_make_room_unless_they_are_in_use() {
        let registry = Registry::<Option<usize>>::default();
        let add = |bytes| {
            let id = new_id().unwrap();
            registry.add(&id, bytes);
            (id, Vec::from_iter(registry.all().iter().map(|one| **one)))
        };
        let [_, (first, _), _, (_, by_count)] = [None, Some(1), Some(2), Some(3)].map(add);
        assert_eq!(by_count, [None, Some(2), Some(3)]);
        assert_eq!(add(Some(8)).1, [None, Some(8)]);
        assert!(matches!(registry.get(&first), Err(ApiError::Gone(_))));
        assert!(matches!(registry.get("other"), Err(ApiError::NotFound)));
    }
}
