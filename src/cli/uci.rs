//! `uci`.

use std::io;

use super::{
    exit::{Outcome, interruptibly},
    terminal,
};
use crate::search::uci;

pub(super) fn run() -> Outcome {
    interruptibly(|| {
        let say = |line: &str| terminal::print_plain(format!("{line}\n").as_bytes()).is_ok();
        Ok(uci::serve(io::stdin().lock(), &say)?)
    })
}
