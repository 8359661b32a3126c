//! The task of finding sound lines that are hard for the opponent.

use std::time::Duration;

use super::task::{Control, Progress, Task};
use crate::{
    analysis::Analyser,
    chess::line::Line,
    error::{Result, refuse},
    note::setting,
    report::format::WithNotes,
    study::{
        explorer::Explorer,
        find::{Findings, Goal, Search},
    },
};

const MAX_PLIES: usize = 40;
const MAX_TOP: usize = 20;
const MAX_LOSS: f64 = 10.0;
const MAX_SECONDS: f64 = 1e6;

pub(crate) struct Find {
    analyser: Analyser,
    given: Line,
    goal: Goal,
    time: Option<Duration>,
}

impl Find {
    /// After `seconds`, it ends with the best so far.
    pub(crate) fn new(
        analyser: Analyser,
        given: Line,
        goal: Goal,
        seconds: Option<f64>,
    ) -> Result<Self> {
        for (key, value, most) in [("plies", goal.plies, MAX_PLIES), ("top", goal.top, MAX_TOP)] {
            if !(1..=most).contains(&value) {
                refuse!("{} must be from 1 to {most}, not {value}", setting(key));
            }
        }
        if !(0.0..=MAX_LOSS).contains(&goal.max_loss) {
            refuse!(
                "{} must be from 0 to {MAX_LOSS} pawns, not {}",
                setting("max_loss"),
                goal.max_loss
            );
        }
        if seconds.is_some_and(|seconds| !(seconds > 0.0 && seconds <= MAX_SECONDS)) {
            refuse!(
                "{} must be a number of seconds above 0 and at most {MAX_SECONDS}",
                setting("time")
            );
        }
        Ok(Self {
            analyser,
            given,
            goal,
            time: seconds.map(Duration::from_secs_f64),
        })
    }
}

impl Task for Find {
    type Output = Result<WithNotes<Findings>>;

    async fn run(self, control: &Control) -> Self::Output {
        let requester = control.counting_moves();
        let explorer = Explorer::new(&self.analyser, requester, &|_, _| {});
        let mut search = Search::new(&explorer, &self.given, self.goal);
        let on_ply = |ply| {
            control.report(Progress::Ply {
                ply,
                of: self.goal.plies,
            })
        };
        let searching = search.run(self.time.is_some(), on_ply);
        let in_time = tokio::time::timeout(self.time.unwrap_or(Duration::MAX), searching);
        let ended = control.unless_stopped(in_time).await.and_then(Result::ok);
        let complete = ended.transpose()?.is_some();
        Ok(WithNotes::new(
            search.findings(complete),
            control.notes.texts(),
        ))
    }
}
