//! A drill, with its clock and its stored progress.

mod progress;

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
    time::SystemTime,
};

use rand::{SeedableRng, rngs::StdRng};
use shakmaty::Move;

use self::progress::ProgressFile;
use super::{
    opponent::OpponentRequest,
    options::Options,
    repertoire,
    sources::Sources,
    task::{Control, blocking},
    workbench::Workbench,
};
use crate::{
    analysis::Analyser,
    chess::{
        repertoire::SetUps,
        side::{BySide, Side},
    },
    error::Result,
    study::{
        drill::{Attempt, Deck, Drill, DrillSummary, Feedback, Question, Schedule},
        repertoire::Opponent,
    },
};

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
    progress: Arc<Mutex<ProgressFile>>,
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
        let reading =
            repertoire::chapters(&self.file, self.side, SetUps::Puzzles, workbench, control);
        let chapters = reading.await?;
        let deck = blocking(move || Deck::new(chapters)).await?;
        let opponents = self.opponents(&deck, options, workbench, control).await?;
        let progress = blocking(move || ProgressFile::open(self.progress.as_deref())).await?;
        let mut drill = Drill::new(deck, analyser, &opponents, StdRng::seed_from_u64(self.seed));
        drill.asks_all = self.asks_all;
        drill.requester = control.requester();
        let mut training = Training {
            drill,
            progress: Arc::new(Mutex::new(progress)),
        };
        training.exchange_progress(None).await?;
        Ok(training)
    }

    /// The opponent has other games with each colour, so a study of both colours reads them twice.
    async fn opponents(
        &self,
        deck: &Deck,
        options: &Options,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<BySide<Opponent>> {
        let against = |side| self.opponent.read(side, options, workbench, control);
        let only = match Side::BOTH.map(|side| deck.has_repertoire_for(side)) {
            [true, true] => {
                return Ok(BySide {
                    white: against(Side::White).await?,
                    black: against(Side::Black).await?,
                });
            }
            [_, true] => against(Side::Black).await?,
            [_, false] => against(Side::White).await?,
        };
        Ok(BySide::new(|_| only.clone()))
    }
}

impl Training {
    /// Stores the attempt, and takes in what other drills on the same file have stored.
    async fn exchange_progress(&mut self, attempt: Option<Attempt>) -> Result<()> {
        let progress = Arc::clone(&self.progress);
        let memories = blocking(move || {
            let mut file = progress.lock().expect("no panic holds this lock");
            if let Some(attempt) = attempt {
                file.record(&attempt, now())?;
            }
            file.read()
        });
        self.drill.schedule = Schedule::new(memories.await?);
        Ok(())
    }

    #[cfg(feature = "server")]
    pub(crate) fn open_question(&self) -> Option<&Question> {
        self.drill.open_question()
    }

    /// The question that stands, or else the next. `None` when nothing is due.
    pub(crate) async fn question(&mut self) -> Result<Option<Question>> {
        self.exchange_progress(None).await?;
        self.drill.question(now()).await
    }

    pub(crate) fn hint(&mut self) -> Result<Move> {
        self.drill.hint()
    }

    /// `None` gives up. The progress is stored before the player hears how the answer went.
    pub(crate) async fn answer(&mut self, played: Option<Move>) -> Result<Feedback> {
        let (feedback, attempt) = self.drill.answer(played).await?;
        self.exchange_progress(attempt).await?;
        Ok(feedback)
    }

    pub(crate) fn summary(&self) -> DrillSummary {
        self.drill.summary(now())
    }
}
