//! `uci`.

use std::{io, panic::resume_unwind};

use super::{
    exit::{self, Outcome},
    terminal,
};
use crate::search::uci;

pub(super) fn run() -> Outcome {
    interruptibly(|| {
        let say = |line: &str| terminal::print_plain(format!("{line}\n").as_bytes()).is_ok();
        Ok(uci::serve(io::stdin().lock(), &say)?)
    })
}

/// Runs work that never yields on a thread of its own, so that Ctrl-C is still heard.
pub(super) fn interruptibly(work: impl FnOnce() -> Outcome + Send + 'static) -> Outcome {
    exit::until_interrupted(async {
        let ended = tokio::task::spawn_blocking(work).await;
        ended.unwrap_or_else(|panic| resume_unwind(panic.into_panic()))
    })
}
