//! A drill, with its clock and its stored progress.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
};

use rand::{SeedableRng, rngs::StdRng};
use shakmaty::Move;

use super::{
    opponent::OpponentRequest,
    options::Options,
    players::{self, Practice, repertoires},
    repertoire,
    sources::Sources,
    task::{Control, blocking, in_library},
    workbench::Workbench,
};
use crate::{
    analysis::Analyser,
    chess::{
        repertoire::SetUps,
        side::{BySide, Side},
    },
    error::{Result, refuse},
    library::{Answer, Library, PlayerId, Progress, ProgressFile, now},
    note::setting,
    study::{
        drill::{
            Appetite, Attempt, Deck, Drill, DrillSummary, Feedback, NEW_CARDS_A_DAY, Question,
            Schedule,
        },
        repertoire::Opponent,
    },
};

pub(crate) struct DrillRequest {
    /// Without any, the drill is the day's queue of a player.
    pub file: Sources,
    pub player: Option<String>,
    pub side: Option<Side>,
    pub opponent: OpponentRequest,
    /// For a file's drill that names no player, in place of the library.
    pub progress: Option<PathBuf>,
    pub asks_all: bool,
    pub new_cards: Option<usize>,
    /// Cards that were dropped are asked again.
    pub undrops: bool,
    pub seed: u64,
}

pub(crate) struct Training {
    drill: Drill,
    store: Store,
}

#[derive(Clone)]
enum Store {
    /// Without a player, it is the progress of whoever drills where nobody is named.
    Library(Library, Option<PlayerId>),
    File(Arc<Mutex<ProgressFile>>),
}

impl Store {
    /// Stores the attempt, and gives the progress with all that other drills have stored too.
    fn exchange(&self, attempt: Option<Attempt>) -> Result<Progress> {
        let time = now();
        match self {
            Self::Library(library, player) => {
                if let Some(attempt) = attempt {
                    let answer = Answer {
                        time,
                        is_right: attempt.is_right(),
                    };
                    library.change_card(*player, &attempt.card, Some(answer), |stored| {
                        attempt.memory_after(stored, time)
                    })?;
                }
                library.progress(*player)
            }
            Self::File(file) => {
                let mut file = file.lock().expect("no panic holds this lock");
                if let Some(attempt) = attempt {
                    file.change_card(&attempt.card, |stored| attempt.memory_after(stored, time))?;
                }
                Ok(Progress {
                    memories: file.read()?,
                    ..Progress::default()
                })
            }
        }
    }
}

impl DrillRequest {
    pub(crate) async fn read(
        mut self,
        analyser: &Analyser,
        options: &Options,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Training> {
        self.check()?;
        let (library, name) = (&workbench.library, self.player.as_deref());
        let is_queue = self.file.list.is_empty();
        let player = match name {
            _ if is_queue => Some(players::in_place_of("no file is named", library, name).await?),
            Some(_) => Some(players::find(library, name).await?),
            None => None,
        };
        let id = player.as_ref().map(|player| player.id);
        if self.undrops {
            in_library(library, move |library| library.restore_cards(id)).await?;
        }
        let (deck, queue) = match player.as_ref().filter(|_| is_queue) {
            Some(player) => {
                repertoires::refresh(player, workbench, control).await?;
                let appetite = Appetite {
                    new_cards: self.new_cards.unwrap_or(NEW_CARDS_A_DAY),
                    asks_all: self.asks_all,
                };
                let id = player.id;
                let today = move |library: &Library| {
                    Practice::of(library, id, &library.moves_of_games(id)?, appetite)?
                        .into_deck(library, id)
                };
                let (deck, queue) = in_library(library, today).await?;
                (deck, Some(queue))
            }
            None => (self.deck(workbench, control).await?, None),
        };
        let options = &player.map_or_else(
            || options.clone(),
            |player| players::with_rating_of(&player, options),
        );
        let opponents = self.opponents(&deck, options, workbench, control).await?;
        let store = match self.progress.take().filter(|_| id.is_none()) {
            Some(path) => Store::File(Arc::new(Mutex::new(
                blocking(move || ProgressFile::open(&path)).await?,
            ))),
            None => Store::Library(library.clone(), id),
        };
        let mut drill = Drill::new(deck, analyser, &opponents, StdRng::seed_from_u64(self.seed));
        drill.asks_all = self.asks_all;
        drill.requester = control.requester();
        let mut training = Training { drill, store };
        training.exchange_progress(None).await?;
        if let Some(queue) = queue {
            training.drill.keep_to(queue);
        }
        Ok(training)
    }

    fn check(&self) -> Result<()> {
        let for_a_file = [
            ("side", self.side.is_some()),
            ("games", self.opponent.is_given()),
        ];
        if !self.file.list.is_empty() {
            if self.new_cards.is_some() {
                refuse!(
                    "{} is for the daily queue, which takes no file",
                    setting("new")
                );
            }
        } else if let Some((key, _)) = for_a_file.into_iter().find(|&(_, is_given)| is_given) {
            refuse!(
                "{} is for the drill of a file, and none is named",
                setting(key)
            );
        }
        self.opponent.check()
    }

    async fn deck(&self, workbench: &Workbench, control: &Control) -> Result<Deck> {
        let chapters =
            repertoire::chapters(&self.file, self.side, SetUps::Puzzles, workbench, control)
                .await?;
        let deck = blocking(move || Deck::new(chapters)).await?;
        if deck.is_empty() {
            refuse!("there is no move to practise");
        }
        Ok(deck)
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
    async fn exchange_progress(&mut self, attempt: Option<Attempt>) -> Result<()> {
        let store = self.store.clone();
        self.drill.schedule = Schedule::new(blocking(move || store.exchange(attempt)).await?);
        Ok(())
    }

    #[cfg(feature = "server")]
    pub(crate) fn open_question(&self) -> Option<&Question> {
        self.drill.open_question()
    }

    #[cfg(feature = "server")]
    pub(crate) fn bookmark(&self) -> crate::study::drill::Bookmark {
        self.drill.bookmark()
    }

    #[cfg(feature = "server")]
    pub(crate) async fn resume(&mut self, bookmark: crate::study::drill::Bookmark) -> Result<()> {
        self.drill.resume(bookmark, now()).await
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

    /// Ends the open question for good. False if the progress is in a file, which cannot hold that.
    pub(crate) async fn drop_question(&mut self) -> Result<bool> {
        let Store::Library(library, player) = self.store.clone() else {
            return Ok(false);
        };
        let cards = self.drill.drop_question()?;
        blocking(move || library.drop_cards(player, &cards)).await?;
        self.exchange_progress(None).await.map(|()| true)
    }

    pub(crate) fn summary(&self) -> DrillSummary {
        self.drill.summary(now())
    }
}
