//! Recent answers as they were sent, so that a repeated request is not even rebuilt from the cache.

use std::{collections::HashMap, sync::Mutex};

use axum::body::Bytes;

use super::limits::KEPT_ANSWER_BYTES;

pub(super) struct Answers(Option<Mutex<Generations>>);

#[derive(Default)]
struct Generations {
    newer: HashMap<String, Bytes>,
    older: HashMap<String, Bytes>,
    newer_bytes: usize,
}

impl Answers {
    pub(super) fn new(enabled: bool) -> Self {
        Self(enabled.then(Mutex::default))
    }

    pub(super) fn get(&self, question: &str) -> Option<Bytes> {
        let kept = self.0.as_ref()?.lock().ok()?;
        kept.newer
            .get(question)
            .or_else(|| kept.older.get(question))
            .cloned()
    }

    pub(super) fn forget(&self) {
        if let Some(mut kept) = self.0.as_ref().and_then(|kept| kept.lock().ok()) {
            *kept = Generations::default();
        }
    }

    pub(super) fn keep(&self, question: String, answer: impl FnOnce() -> String) {
        let Some(mut kept) = self.0.as_ref().and_then(|kept| kept.lock().ok()) else {
            return;
        };
        let answer = answer().into_bytes().into_boxed_slice();
        if kept.newer_bytes > KEPT_ANSWER_BYTES / 2 {
            (kept.older, kept.newer_bytes) = (std::mem::take(&mut kept.newer), 0);
        }
        kept.newer_bytes += question.len() + answer.len();
        kept.newer.insert(question, answer.into());
    }
}
