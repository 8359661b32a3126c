//! On whose behalf an analysis runs.

use std::sync::Arc;

use shakmaty::Chess;

use super::verdict::Verdict;
use crate::{chess::line::Line, engine::evaluator::Client};

pub(super) type OnMoveScored = Arc<dyn Fn() + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct Requester {
    pub client: Client,
    /// Called once for each legal move, when it has a score.
    pub on_move_scored: Option<OnMoveScored>,
    pub on_news: Option<Arc<dyn Fn(News) + Send + Sync>>,
}

/// What long work has found on its way, for someone who waits.
pub(crate) enum News {
    Mistake(Box<(Chess, Verdict)>),
    /// The line that leads for now.
    Leader(Box<Line>),
    /// A line's index of sharpness.
    Index(Box<Line>, f64),
}

impl Requester {
    /// The news is put together only if someone listens.
    pub(crate) fn tell(&self, news: impl FnOnce() -> News) {
        if let Some(listener) = &self.on_news {
            listener(news());
        }
    }

    pub(crate) fn tell_if_mistake(&self, position: &Chess, verdict: Option<&Verdict>) {
        if let Some(mistake) = verdict.filter(|verdict| verdict.is_mistake()) {
            self.tell(|| News::Mistake(Box::new((position.clone(), mistake.clone()))));
        }
    }
}
