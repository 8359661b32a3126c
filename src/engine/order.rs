//! Something that an engine is asked, and where its answer goes.

use tokio::sync::oneshot;

use super::{
    evaluator::{Evaluation, Priority, Series, Work},
    policy::Policy,
    uci::Handshake,
};
use crate::{
    chess::state::CanonicalPosition,
    error::{Error, Result},
};

pub(super) type Reply<T> = oneshot::Sender<Result<T>>;

pub(super) enum Question {
    Introduction(Reply<(String, Handshake)>),
    Policy(Box<CanonicalPosition>, Reply<Policy>),
    Search(Box<Series>, Reply<(Vec<Evaluation>, Work)>),
}

pub(super) struct Order {
    pub question: Question,
    pub priority: Priority,
    pub failures: usize,
    pub times_given_way: usize,
}

impl Question {
    pub(super) fn position(&self) -> Option<&CanonicalPosition> {
        match self {
            Self::Introduction(_) => None,
            Self::Policy(position, _) => Some(position),
            Self::Search(series, _) => Some(&series.first.position),
        }
    }
}

impl Order {
    pub(super) fn new(question: Question, priority: Priority) -> Self {
        Self {
            question,
            priority,
            failures: 0,
            times_given_way: 0,
        }
    }

    pub(super) fn is_abandoned(&self) -> bool {
        match &self.question {
            Question::Introduction(reply) => reply.is_closed(),
            Question::Policy(_, reply) => reply.is_closed(),
            Question::Search(_, reply) => reply.is_closed(),
        }
    }

    pub(super) fn fail(self, error: Error) {
        match self.question {
            Question::Introduction(reply) => drop(reply.send(Err(error))),
            Question::Policy(_, reply) => drop(reply.send(Err(error))),
            Question::Search(_, reply) => drop(reply.send(Err(error))),
        }
    }
}
