//! The task of bringing players up to date. Each step is in the library before the next begins, so it can end anywhere.

use std::{collections::HashSet, pin::pin};

use futures_util::TryStreamExt;

use super::{games, overview, repertoires, reviews};
use crate::{
    analysis::Analyser,
    app::{
        options::Options,
        review::Peers,
        stored,
        study::{Found, POSITION_BYTES, Study, StudyRequest, made_by},
        task::{Control, Progress, in_library},
        workbench::Workbench,
    },
    engine::evaluator::Work,
    error::Result,
    input::filters::Filters,
    library::{Card, GameMoves, Library, Member, Memory, PlayerId, now},
    report::player::{News, Updated},
    study::{
        departures::Departures,
        drill::{Attempt, epd},
        explorer::Explorer,
        review::Reviewer,
    },
};

/// So many games are in memory at once.
const GAMES_AT_ONCE: usize = 50;
/// The worst new mistakes are looked for in so many of the latest new games.
const MOST_GAMES_TOLD: usize = 100;

pub(crate) struct UpdateRequest {
    /// Without a name, everyone.
    pub player: Option<String>,
    /// The games to take, if not the usual ones.
    pub filters: Filters,
}

pub(crate) struct Update {
    analyser: Analyser,
    library: Library,
    backlogs: Vec<Backlog>,
}

/// What there is to do for one player.
struct Backlog {
    player: Member,
    peers: Peers,
    new_games: usize,
    /// The latest first.
    unreviewed: Vec<GameMoves>,
    departures: Departures,
}

impl StudyRequest for UpdateRequest {
    type Study = Update;

    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Fetches the new games, and compares them with the repertoires.
    async fn read(
        self,
        analyser: Analyser,
        options: &Options,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Update> {
        let library = &workbench.library;
        let mut players = in_library(library, Library::players).await?;
        if self.player.is_some() || players.is_empty() {
            players = vec![super::find(library, self.player.as_deref()).await?];
        }
        let is_alone = players.len() == 1;
        let mut backlogs = Vec::new();
        for player in players {
            repertoires::refresh(&player, workbench, control).await?;
            let fetched = games::fetch(&player, &self.filters, workbench, control).await?;
            let (id, has_new) = (player.id, fetched.new_games > 0);
            let (games, unreviewed, departures) = in_library(library, move |library| {
                let (games, reviewed) = (library.moves_of_games(id)?, library.totals(id)?);
                let unreviewed = Vec::from_iter(
                    games
                        .iter()
                        .filter(|game| !reviewed.contains_key(&game.id))
                        .cloned(),
                );
                let repertoires = repertoires::both(library, id)?;
                let departures = overview::departures(library, id, &repertoires, games.iter())?;
                let new = overview::departures(
                    library,
                    id,
                    &repertoires,
                    unreviewed.iter().filter(|_| has_new),
                )?;
                bring_back_forgotten(library, id, &departures, &new)?;
                Ok((games, unreviewed, departures))
            })
            .await?;
            if let Some(failure) = fetched.failure.filter(|_| is_alone && games.is_empty()) {
                return Err(failure);
            }
            let peers = Peers::of(
                games.iter().map(|game| &game.facts),
                &super::with_rating_of(&player, options),
                workbench,
            )?;
            if !unreviewed.is_empty() {
                peers.remark_on(unreviewed.iter().map(|game| &game.facts), &control.notes);
            }
            backlogs.push(Backlog {
                player,
                peers,
                new_games: fetched.new_games,
                unreviewed,
                departures,
            });
        }
        Ok(Update {
            analyser,
            library: library.clone(),
            backlogs,
        })
    }
}

/// A move that the player forgot is due at once. It counts as a miss, unless they have drilled it since that game.
fn bring_back_forgotten(
    library: &Library,
    player: PlayerId,
    all: &Departures,
    new: &Departures,
) -> Result<()> {
    let forgotten = |departures: &Departures| {
        let own = departures.all.iter().filter(|one| one.is_by_player());
        Vec::from_iter(own.map(|one| {
            (
                Card::to_play(one.before.end_position(), one.expected[0]),
                one.time,
            )
        }))
    };
    let is_new =
        std::collections::BTreeSet::from_iter(forgotten(new).into_iter().map(|(card, _)| card));
    let (now, memories) = (now(), library.progress(Some(player))?.memories);
    let after = |card: &Card, played: i64, stored: Option<Memory>| match stored {
        Some(memory) if memory.due <= now => Ok(None),
        Some(memory) if memory.reviewed >= played => Ok(is_new
            .contains(card)
            .then_some(Memory { due: now, ..memory })),
        _ => Attempt::forgotten(card.clone()).memory_after(stored, now),
    };
    for (card, played) in forgotten(all) {
        if after(&card, played, memories.get(&card).copied())?.is_some() {
            library.change_card(Some(player), &card, None, |stored| {
                after(&card, played, stored)
            })?;
        }
    }
    Ok(())
}

impl Study for Update {
    type Found = Updated;

    async fn run(mut self, control: &Control) -> Result<Updated> {
        let on_progress = |done, of| control.report(Progress::Reached { done, of });
        let explorer = Explorer::new(&self.analyser, control.requester(), &on_progress);
        let mut later = self
            .backlogs
            .iter()
            .map(|one| own_moves(&one.unreviewed))
            .sum();
        for backlog in &mut self.backlogs {
            let work = async {
                backlog.review(&self.library, &explorer, &mut later).await?;
                backlog.answer_gaps(&self.library, &explorer).await
            };
            control.unless_stopped(work).await.transpose()?;
        }
        let players = in_library(&self.library, |library| {
            self.backlogs
                .into_iter()
                .map(|one| one.news(library))
                .collect()
        });
        Ok(Updated {
            players: players.await?,
            work: explorer.work(),
        })
    }
}

/// About how many moves there are to review in these games.
fn own_moves(games: &[GameMoves]) -> usize {
    games
        .iter()
        .map(|game| game.moves.split(' ').count() / 2)
        .sum()
}

impl Backlog {
    /// `later` counts the moves that are still to come, these among them.
    async fn review(
        &self,
        library: &Library,
        explorer: &Explorer<'_>,
        later: &mut usize,
    ) -> Result<()> {
        let id = self.player.id;
        for chunk in self.unreviewed.chunks(GAMES_AT_ONCE) {
            *later -= own_moves(chunk);
            let ids = Vec::from_iter(chunk.iter().rev().map(|game| game.id.clone()));
            let stored = in_library(library, move |library| library.games(id, &ids)).await?;
            let games = stored.iter().map(|game| {
                self.peers.played(
                    game.line.id.clone(),
                    game.line.facts.clone(),
                    reviews::game_of(game)?,
                )
            });
            let games = games.collect::<Result<Vec<_>>>()?;
            let made_by = made_by(explorer.analyser).await?;
            let reviewer = Reviewer::new(explorer, &games).one_by_one();
            let (mut reviewed, mut times) = (
                pin!(reviewer.reviews(*later)),
                stored.iter().rev().map(|game| game.line.time),
            );
            while let Some((game, time)) = reviewed.try_next().await?.zip(times.next()) {
                let made_by = made_by.clone();
                in_library(library, move |library| {
                    reviews::keep(library, id, time, game, made_by)
                })
                .await?;
            }
        }
        Ok(())
    }

    async fn answer_gaps(&mut self, library: &Library, explorer: &Explorer<'_>) -> Result<()> {
        let open = self.departures.gaps().filter(|gap| gap.lacks_an_answer());
        let open: HashSet<_> = open.map(|gap| epd(&gap.after())).collect();
        if open.is_empty() {
            return Ok(());
        }
        self.departures.suggest(explorer).await?;
        let answers = self
            .departures
            .gaps()
            .map(|gap| (epd(&gap.after()), stored::write_line(&gap.answer)));
        let answers = Vec::from_iter(answers.filter(|(position, _)| open.contains(position)));
        let (id, made_by) = (self.player.id, made_by(explorer.analyser).await?);
        in_library(library, move |library| {
            library.add_suggestions(id, &answers, &made_by)
        })
        .await
    }

    fn news(self, library: &Library) -> Result<News> {
        let id = self.player.id;
        let mut departures = Departures::default();
        let mut reviewed = Vec::new();
        if !self.unreviewed.is_empty() {
            let totals = library.totals(id)?;
            reviewed.extend(
                self.unreviewed
                    .iter()
                    .filter_map(|game| Some((game.id.clone(), totals.get(&game.id)?.0))),
            );
            departures = overview::departures(
                library,
                id,
                &repertoires::both(library, id)?,
                self.unreviewed.iter(),
            )?;
        }
        let told = Vec::from_iter(
            reviewed
                .iter()
                .take(MOST_GAMES_TOLD)
                .map(|(id, _)| id.clone()),
        );
        Ok(News {
            overview: overview::overview(library, self.player, Some(&told))?,
            new_games: self.new_games,
            reviewed: reviewed.into_iter().map(|(_, totals)| totals).collect(),
            departures,
        })
    }
}

impl Found for Updated {
    fn work(&self) -> Work {
        self.work
    }

    fn bytes(&self) -> usize {
        self.players
            .iter()
            .map(|news| news.overview.recent.moves() * POSITION_BYTES)
            .sum()
    }
}
