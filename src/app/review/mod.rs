//! The task of reviewing one player's games.

mod peers;
mod selection;

use std::collections::HashMap;

pub(super) use self::peers::Peers;
use self::selection::ChosenGames;
use super::{
    options::Options,
    players::{self, repertoires, reviews},
    repertoire,
    sources::{Sources, Whose},
    study::{Found, POSITION_BYTES, Study, StudyRequest, made_by},
    task::{Control, Progress, in_library},
    workbench::Workbench,
};
use crate::{
    analysis::Analyser,
    chess::side::{BySide, Side},
    engine::evaluator::Work,
    error::Result,
    library::MadeBy,
    report::review::Reviewed,
    study::{
        departures::{Departures, Repertoires},
        explorer::Explorer,
        review::{PlayedGame, ReviewedGame, Reviewer, USUAL_GAMES},
    },
};

pub(crate) struct ReviewRequest {
    /// Without any, the games are those of a player of the library.
    pub games: Sources,
    pub player: Option<String>,
    pub repertoires: BySide<Sources>,
}

pub(crate) struct Reviewing {
    analyser: Analyser,
    selection: ChosenGames,
    repertoires: Repertoires,
    /// What the library has of these games.
    kept: HashMap<String, (ReviewedGame, MadeBy)>,
}

impl ReviewRequest {
    fn whose(&self) -> Result<Whose> {
        Whose::named(self.player.as_deref(), "player")
    }
}

impl StudyRequest for ReviewRequest {
    type Study = Reviewing;

    fn check(&self) -> Result<()> {
        self.whose().map(drop)
    }

    /// Reads the games, which takes no engine. The options' rating and clock come before theirs.
    async fn read(
        mut self,
        analyser: Analyser,
        options: &Options,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Reviewing> {
        self.games.filters.last.get_or_insert(USUAL_GAMES);
        let (library, mut repertoires) = (&workbench.library, Repertoires::default());
        let mut member = None;
        if self.games.list.is_empty() {
            let player =
                players::in_place_of("no games are named", library, self.player.as_deref()).await?;
            repertoires = repertoires::current(&player, workbench, control).await?;
            member = Some(player);
        }
        for side in Side::BOTH {
            let files = self.repertoires.get(side);
            if !files.list.is_empty() {
                *repertoires.get_mut(side) =
                    repertoire::read(files, Some(side), workbench, control).await?;
            }
        }
        let Some(player) = member else {
            let whose = self.whose()?;
            let selection = selection::read(self.games, whose, options, workbench, control).await?;
            return Ok(Reviewing {
                analyser,
                selection,
                repertoires,
                kept: HashMap::new(),
            });
        };
        let selection =
            selection::of_player(&player, &self.games.filters, options, workbench, control).await?;
        let ids = Vec::from_iter(selection.games.iter().map(|game| game.id.clone()));
        let kept = in_library(library, move |library| {
            reviews::restore(library, player.id, &ids)
        })
        .await?;
        Ok(Reviewing {
            analyser,
            selection,
            repertoires,
            kept,
        })
    }
}

impl Study for Reviewing {
    type Found = Reviewed;

    async fn run(mut self, control: &Control) -> Result<Reviewed> {
        let ChosenGames {
            player,
            mut games,
            left_out,
        } = self.selection;
        let mut departures = Departures::of_played(&self.repertoires, &games);
        let order: HashMap<_, _> = games.iter().map(|game| game.id.clone()).zip(0..).collect();
        // A kept review stands if it is what the engine would now find.
        if !self.kept.is_empty() {
            let now = made_by(&self.analyser).await?;
            let peers: HashMap<_, _> = games.iter().map(|game| (&game.id, game.player)).collect();
            self.kept
                .retain(|id, (game, then)| *then == now && peers[id] == game.played.player);
        }
        games.retain(|game: &PlayedGame| !self.kept.contains_key(&game.id));

        let on_progress = |done, of| control.report(Progress::Reached { done, of });
        let explorer = Explorer::new(&self.analyser, control.requester(), &on_progress);
        let reviewer = Reviewer::new(&explorer, &games);
        let work = async {
            reviewer.run().await?;
            departures.suggest(&explorer).await
        };
        control.unless_stopped(work).await.transpose()?;
        let mut review = reviewer.findings(player);
        if !self.kept.is_empty() {
            review
                .games
                .extend(self.kept.into_values().map(|(game, _)| game));
            review.games.sort_by_key(|game| order[&game.played.id]);
        }
        let has_repertoire = Side::BOTH
            .iter()
            .any(|&side| self.repertoires.get(side).side().is_some());
        Ok(Reviewed {
            review,
            left_out,
            departures: has_repertoire.then_some(departures),
        })
    }
}

impl Found for Reviewed {
    fn work(&self) -> Work {
        self.review.work
    }

    fn bytes(&self) -> usize {
        self.review.moves() * POSITION_BYTES
    }

    fn homework(&self) -> Option<String> {
        Some(Reviewed::homework(self))
    }
}
