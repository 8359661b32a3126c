//! The games of a review, each with the peers that it is compared with.

use std::num::NonZeroU32;

use crate::{
    analysis::{
        beyond_the_data,
        settings::{self, DEFAULT_TIME_CONTROL},
    },
    app::{
        options::Options,
        sources::{PersonsGame, Sources, Whose},
        task::Control,
        workbench::Workbench,
    },
    chess::time_control::TimeControl,
    error::{Result, refuse},
    human::{COVERED_RATINGS, Player, scale::Rating},
    input::{left_out::LeftOut, unusual::Interest},
    note::setting,
    study::{
        ratings::{self, Conditions},
        review::PlayedGame,
    },
    text::excerpt,
};

const USUAL_GAMES: NonZeroU32 = NonZeroU32::new(100).unwrap();
/// A review holds its games whole, to write them again, so their variations and comments are bounded.
const ITEMS_OF_A_LONG_GAME: usize = 2_000;
const MOST_EXCESS_ITEMS: usize = 1_000_000;

pub(super) struct ChosenGames {
    pub player: String,
    /// Oldest first.
    pub games: Vec<PlayedGame>,
    pub left_out: LeftOut,
}

pub(super) async fn read(
    mut sources: Sources,
    whose: Whose,
    options: &Options,
    workbench: &Workbench,
    control: &Control,
) -> Result<ChosenGames> {
    sources.filters.last.get_or_insert(USUAL_GAMES);
    let notes = &control.notes;
    let chosen = (sources.games_of(whose, Interest::WholeGames, workbench, control)).await?;
    let keep = |(games, excess): &mut (Vec<_>, usize), game: PersonsGame| {
        *excess += (game.found.record.game.items()).saturating_sub(ITEMS_OF_A_LONG_GAME);
        games.extend((*excess <= MOST_EXCESS_ITEMS).then_some(game));
    };
    let (mut games, excess) = chosen.fold(control, (Vec::new(), 0), keep).await?;
    if excess > MOST_EXCESS_ITEMS {
        refuse!(
            "the games are over the limit of {MOST_EXCESS_ITEMS} variations, moves in them and comments"
        );
    }
    let player = chosen.person()?;
    if games.is_empty() {
        let reasons = chosen.left_out.notes().join(" ");
        refuse!(
            "{}",
            format!("there is no game to review. {reasons}").trim_end()
        );
    }
    games.sort_by_key(|game| game.time);

    let conditions = |game: &PersonsGame| Some(Conditions::of(&game.found.record, game.side?));
    let conditions = Vec::from_iter(games.iter().filter_map(conditions));
    let usual = Conditions::usual(&conditions);
    let defaults = workbench.with_defaults(options)?;
    let peers = Peers {
        options,
        rating: usual.rating.or(defaults.given_rating()).unwrap_or_default(),
        clock: (usual.clock.or(defaults.time_control)).unwrap_or(DEFAULT_TIME_CONTROL),
    };
    if let Some(rating) = options.given_rating() {
        let clock = TimeControl(options.time_control.unwrap_or(peers.clock));
        notes.warn_of(
            rating
                .conversion(clock)
                .map(|taken| format!("The peers are rated {taken}.")),
        );
    } else {
        notes.warn_of(usual.what_was_taken(TimeControl(peers.clock)));
        notes.warn_of(about_unrated(&conditions, peers.rating));
    }
    let played = games
        .into_iter()
        .filter_map(|game| peers.played(game).transpose());
    let games = played.collect::<Result<Vec<_>>>()?;
    if (games.iter()).any(|game| !COVERED_RATINGS.contains(&game.player.rating)) {
        notes.warn(beyond_the_data("Some ratings are") + ".");
    }
    Ok(ChosenGames {
        player,
        games,
        left_out: LeftOut {
            unreadable: notes.faults(),
            ..chosen.left_out
        },
    })
}

/// The options' rating and clock come before a game's own, and those before these.
struct Peers<'a> {
    options: &'a Options,
    rating: Rating,
    clock: [u32; 2],
}

impl Peers<'_> {
    fn played(&self, game: PersonsGame) -> Result<Option<PlayedGame>> {
        let Some(side) = game.side else {
            return Ok(None);
        };
        let record = game.found.record;
        let own = ratings::player(
            &record,
            side,
            self.rating,
            record.likely_clock().unwrap_or(self.clock),
        );
        let mut player = own.with_clock(self.options.time_control);
        if let Some(rating) = self.options.given_rating() {
            player = Player {
                opponent_lead: own.opponent_lead,
                ..settings::player(rating, Some(player.time_control().0))?
            };
        }
        Ok(Some(PlayedGame {
            id: game.id,
            source: game.found.source,
            record: game.found.number,
            side,
            player,
            opponent: record.field(side.other().name()).map(excerpt),
            date: game.time.day.map(|day| day.0),
            link: game.link,
            is_daily: record.is_daily(),
            game: record.game,
        }))
    }
}

fn about_unrated(games: &[Conditions], stand_in: Rating) -> Option<String> {
    match games.iter().filter(|game| game.rating.is_none()).count() {
        0 => None,
        unrated if unrated == games.len() => Some(format!(
            "No game has a rating, so the peers are players rated {stand_in}. Name another with {}.",
            setting("rating")
        )),
        unrated => Some(format!(
            "Games without a rating: {unrated}. The median of the others, {stand_in}, stands in."
        )),
    }
}
