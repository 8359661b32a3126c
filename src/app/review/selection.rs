//! The games of a review, each with the peers that it is compared with.

use super::peers::Peers;
use crate::{
    app::{
        options::Options,
        players::{self, reviews},
        sources::{PersonsGame, Sources, Whose},
        task::Control,
        workbench::Workbench,
    },
    chess::pgn::Game,
    error::{Result, refuse},
    input::{filters::Filters, left_out::LeftOut, unusual::Interest},
    library::{GameFacts, Member},
    study::review::PlayedGame,
};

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
    sources: Sources,
    whose: Whose,
    options: &Options,
    workbench: &Workbench,
    control: &Control,
) -> Result<ChosenGames> {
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
    games.sort_by_key(|game| game.time);
    let parts =
        |game: PersonsGame| Some((game.identity.id(), game.facts()?, game.found.record.game));
    let games = games.into_iter().filter_map(parts).collect();
    with_peers(
        chosen.person()?,
        games,
        chosen.left_out,
        options,
        workbench,
        control,
    )
}

pub(super) async fn of_player(
    player: &Member,
    filters: &Filters,
    options: &Options,
    workbench: &Workbench,
    control: &Control,
) -> Result<ChosenGames> {
    let mut games = Vec::new();
    for stored in
        players::all_games(player, filters, Interest::WholeGames, workbench, control).await?
    {
        let game = reviews::game_of(&stored)?;
        games.push((stored.line.id, stored.line.facts, game));
    }
    let options = players::with_rating_of(player, options);
    with_peers(
        player.name.clone(),
        games,
        LeftOut::default(),
        &options,
        workbench,
        control,
    )
}

fn with_peers(
    player: String,
    games: Vec<(String, GameFacts, Game)>,
    left_out: LeftOut,
    options: &Options,
    workbench: &Workbench,
    control: &Control,
) -> Result<ChosenGames> {
    if games.is_empty() {
        let reasons = left_out.notes().join(" ");
        refuse!(
            "{}",
            format!("there is no game to review. {reasons}").trim_end()
        );
    }
    let facts = games.iter().map(|(_, facts, _)| facts);
    let peers = Peers::of(facts.clone(), options, workbench)?;
    peers.remark_on(facts, &control.notes);
    let played = games
        .into_iter()
        .map(|(id, facts, game)| peers.played(id, facts, game));
    Ok(ChosenGames {
        player,
        games: played.collect::<Result<_>>()?,
        left_out: LeftOut {
            unreadable: control.notes.faults(),
            ..left_out
        },
    })
}
