//! Serialised, these are the documented JSON of `players` and `update`.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{document::day, news::Updated};
use crate::{
    chess::{side::BySide, time_control::Speed},
    engine::evaluator::Work,
    human::scale::Rating,
    library::MadeBy,
    report::{
        departures::DepartureReport,
        position::SCHEMA,
        review::{AgainstPeers, NotableMove},
    },
    study::{
        overview::{Overview, Record},
        review::Topic,
    },
};

const MOST_MISTAKES: usize = 10;

#[derive(Serialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "Player")
)]
pub(crate) struct PlayerReport {
    schema: u32,
    name: String,
    games: usize,
    reviewed: usize,
    errors: AgainstPeers,
    themes: Vec<AgainstPeers>,
    /// The oldest first.
    months: Vec<Month>,
    /// The worst in the latest games, or after an update in those that it reviewed.
    mistakes: Vec<NotableMove>,
    departures: Vec<DepartureReport>,
    /// Puzzles and moves of the repertoires, but for those that were dropped.
    cards: usize,
    /// So many are due, with today's new ones.
    due: usize,
    drills: Drills,
    /// Positions that were drilled, and then went wrong in a game. The latest first.
    relapses: Vec<RelapseReport>,
    sources: Vec<String>,
    /// How many files were sent to the daemon.
    uploads: usize,
    #[serde(rename = "as")]
    names: Vec<String>,
    rating: Option<Rating>,
    #[cfg_attr(feature = "server", schemars(with = "Vec<String>"))]
    speeds: BTreeSet<Speed>,
    repertoires: BySide<Option<RepertoireReport>>,
    made_by: Vec<Reviewer>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct Month {
    /// Such as 2024-03.
    month: String,
    errors: AgainstPeers,
    themes: Vec<AgainstPeers>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct Drills {
    drilled: usize,
    /// How often a card was asked again after about a day or more, and how often it was then known.
    asked_again: usize,
    retained: usize,
    dropped: usize,
}

#[derive(Serialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "Relapse")
)]
struct RelapseReport {
    epd: String,
    /// The days of the first drill and of the game.
    drilled: String,
    played: String,
}

#[derive(Serialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "Repertoire")
)]
struct RepertoireReport {
    file: Option<String>,
    /// Those that were made on the page.
    edits: usize,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct Reviewer {
    #[serde(flatten)]
    made_by: MadeBy,
    games: usize,
}

#[derive(Serialize)]
pub(super) struct PlayerList {
    schema: u32,
    players: Vec<PlayerReport>,
}

#[derive(Serialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "Update")
)]
pub(crate) struct UpdateReport {
    schema: u32,
    players: Vec<UpdatedPlayer>,
    /// Every source was read, and every game is reviewed.
    complete: bool,
    notes: Vec<String>,
    work: Work,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct UpdatedPlayer {
    #[serde(flatten)]
    player: PlayerReport,
    new_games: usize,
}

impl PlayerReport {
    pub(super) fn new(overview: &Overview) -> Self {
        let Overview {
            player,
            recent,
            queue,
            retention,
            ..
        } = overview;
        let compared = |record: Record| {
            let against_peers = |one| AgainstPeers::new(one, recent);
            (
                against_peers(&record.all),
                Vec::from_iter(record.kinds.iter().map(against_peers)),
            )
        };
        let month = |(month, record)| {
            let (errors, themes) = compared(record);
            Month {
                month,
                errors,
                themes,
            }
        };
        let (errors, themes) = compared(overview.record());
        let files = player
            .profile
            .files
            .iter()
            .map(|file| file.display().to_string());
        let relapses = overview.relapses.iter().map(|one| RelapseReport {
            epd: one.card.position.clone(),
            drilled: day(one.drilled),
            played: day(one.played),
        });
        let repertoire = |side| {
            let stored = overview.repertoires.get(side).as_ref()?;
            Some(RepertoireReport {
                file: stored.file.as_ref().map(|file| file.display().to_string()),
                edits: stored.edits.len(),
            })
        };
        Self {
            schema: SCHEMA,
            name: player.name.clone(),
            games: overview.games,
            reviewed: overview.reviewed.len(),
            errors,
            themes,
            months: overview.months().into_iter().map(month).collect(),
            mistakes: recent
                .lessons_in(&Topic::All)
                .iter()
                .take(MOST_MISTAKES)
                .map(NotableMove::new)
                .collect(),
            departures: DepartureReport::all(&overview.departures),
            cards: queue.size,
            due: queue.due(),
            drills: Drills {
                drilled: retention.drilled,
                asked_again: retention.asked_again,
                retained: retention.retained,
                dropped: retention.dropped,
            },
            relapses: relapses.collect(),
            sources: player
                .profile
                .accounts
                .iter()
                .cloned()
                .chain(files)
                .collect(),
            uploads: player.profile.uploads.len(),
            names: player.profile.names.clone(),
            rating: player.profile.rating,
            speeds: player.profile.speeds.clone(),
            repertoires: BySide::new(repertoire),
            made_by: overview
                .reviewers()
                .into_iter()
                .map(|(made_by, games)| Reviewer {
                    made_by: made_by.clone(),
                    games,
                })
                .collect(),
        }
    }
}

impl PlayerList {
    pub(super) fn new(players: &[Overview]) -> Self {
        Self {
            schema: SCHEMA,
            players: players.iter().map(PlayerReport::new).collect(),
        }
    }
}

impl UpdateReport {
    pub(super) fn new(updated: &Updated, notes: &[String]) -> Self {
        let players = updated.players.iter();
        Self {
            schema: SCHEMA,
            complete: players
                .clone()
                .all(|news| news.overview.reviewed.len() == news.overview.games),
            players: players
                .map(|news| UpdatedPlayer {
                    player: PlayerReport::new(&news.overview),
                    new_games: news.new_games,
                })
                .collect(),
            notes: notes.to_vec(),
            work: updated.work,
        }
    }
}
