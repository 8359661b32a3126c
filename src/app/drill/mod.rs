//! A drill, with its clock and its stored progress.

mod progress;

use std::{path::PathBuf, time::SystemTime};

use rand::{SeedableRng, rngs::StdRng};
use shakmaty::Move;

use self::progress::ProgressFile;
use super::{
    opponent::OpponentRequest, options::Options, sources::Sources, task::Control,
    workbench::Workbench,
};
use crate::{
    analysis::Analyser,
    chess::side::Side,
    error::{Result, refuse},
    report::drill::Standing,
    study::drill::{Deck, Drill, Feedback, Question, Schedule},
};

/// A database of games is no repertoire, and is refused before it fills the memory.
const MOST_CHAPTERS: usize = 2_000;
const MOST_POSITIONS: usize = 100_000;

pub(crate) struct DrillRequest {
    pub file: Sources,
    pub side: Option<Side>,
    pub opponent: OpponentRequest,
    pub progress: Option<PathBuf>,
    pub asks_all: bool,
    pub seed: u64,
}

pub(crate) struct Training {
    drill: Drill,
    progress: ProgressFile,
}

fn now() -> i64 {
    let since = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    since.as_secs() as i64
}

impl DrillRequest {
    pub(crate) async fn read(
        self,
        analyser: &Analyser,
        options: &Options,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Training> {
        self.opponent.check()?;
        let reading = self
            .file
            .fold(workbench, control, Vec::new(), |games, found| {
                if games.len() <= MOST_CHAPTERS {
                    games.push(found.record.game);
                }
            });
        let games = reading.await?;
        if games.len() > MOST_CHAPTERS {
            refuse!("a drill takes at most {MOST_CHAPTERS} chapters");
        }
        let deck = Deck::new(&games, self.side)?;
        if deck.positions() > MOST_POSITIONS {
            refuse!("a drill takes at most {MOST_POSITIONS} positions");
        }
        let side = deck.repertoire_side().unwrap_or(Side::White);
        let opponent = (self.opponent)
            .read(side, options, workbench, control)
            .await?;
        let progress = ProgressFile::open(self.progress.as_deref())?;
        let schedule = Schedule::new(progress.read()?);
        let random = StdRng::seed_from_u64(self.seed);
        let mut drill = Drill::new(deck, schedule, analyser, &opponent, random);
        drill.asks_all = self.asks_all;
        drill.requester = control.requester();
        Ok(Training { drill, progress })
    }
}

impl Training {
    /// The question that stands, or else the next. `None` when nothing is due.
    pub(crate) async fn question(&mut self) -> Result<Option<Question>> {
        self.drill.question(now()).await
    }

    pub(crate) fn hint(&mut self) -> Result<Move> {
        self.drill.hint()
    }

    /// `None` gives up. The progress is stored before the player hears the outcome.
    pub(crate) async fn answer(&mut self, played: Option<Move>) -> Result<Feedback> {
        let feedback = self.drill.answer(played, now()).await?;
        for (card, memory) in self.drill.take_progress() {
            self.progress.write(&card, memory)?;
        }
        Ok(feedback)
    }

    pub(crate) fn standing(&self) -> Standing {
        let [due, moves] = self.drill.due(now());
        Standing {
            due,
            moves,
            tally: self.drill.tally(),
            wait: self.drill.next_due().map(|due| due - now()),
        }
    }
}
