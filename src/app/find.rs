//! The task of finding sound lines that are hard for the opponent.

use std::time::Duration;

use super::{
    options::Options,
    study::{Found, Study, StudyRequest},
    task::{Control, Progress},
    workbench::Workbench,
};
use crate::{
    analysis::Analyser,
    chess::line::Line,
    engine::evaluator::Work,
    error::{Result, refuse},
    note::setting,
    report::find::why_empty,
    study::{
        explorer::Explorer,
        find::{Findings, Goal, Search},
    },
};

const MAX_PLIES: usize = 40;
const MAX_TOP: usize = 20;
const MAX_LOSS: f64 = 10.0;
const MAX_SECONDS: f64 = 1e6;
/// About what an analysed position takes in memory.
const ANALYSIS_BYTES: usize = 8_000;

pub(crate) struct FindRequest {
    pub given: Line,
    pub goal: Goal,
    /// After this long, it ends with the best so far.
    pub seconds: Option<f64>,
}

pub(crate) struct Find {
    analyser: Analyser,
    given: Line,
    goal: Goal,
    time: Option<Duration>,
}

impl StudyRequest for FindRequest {
    type Study = Find;

    fn check(&self) -> Result<()> {
        let Self { goal, seconds, .. } = self;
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
        Ok(())
    }

    async fn read(
        self,
        analyser: Analyser,
        _: &Options,
        _: &Workbench,
        _: &Control,
    ) -> Result<Find> {
        Ok(Find {
            analyser,
            given: self.given,
            goal: self.goal,
            time: self.seconds.map(Duration::from_secs_f64),
        })
    }
}

impl Study for Find {
    type Found = Findings;

    async fn run(self, control: &Control) -> Result<Findings> {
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
        let findings = search.findings(complete);
        control.notes.warn_of(why_empty(&findings));
        Ok(findings)
    }
}

impl Found for Findings {
    fn work(&self) -> Work {
        self.work
    }

    fn bytes(&self) -> usize {
        let positions = self.lines.iter().map(|line| line.positions.len());
        positions.sum::<usize>() * ANALYSIS_BYTES
    }
}
