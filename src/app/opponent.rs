//! From a rating, a name and sources of games to the opponent that a repertoire has to face.

use std::{collections::BTreeMap, sync::Arc};

use chrono::NaiveDate;
use shakmaty::Chess;

use super::{
    options::Options,
    players,
    sources::{PersonsGame, Sources, Time, Whose},
    stored,
    task::Control,
    workbench::Workbench,
};
use crate::{
    analysis::settings::{self, DEFAULT_TIME_CONTROL},
    chess::{
        pgn::{Game, Node},
        side::Side,
        time_control::TimeControl,
        tree::Tree,
    },
    error::Result,
    human::{Player, scale::Rating},
    input::unusual::Interest,
    library::{GameFacts, GameMoves},
    study::{ratings::Conditions, repertoire::Opponent},
};

/// No position recurs much later in a game.
const BOOK_PLIES: usize = 40;
/// Their rating and clock are those that are usual in so many of their latest games.
pub(super) const LATEST_GAMES: usize = 20;

#[derive(Clone, Default)]
pub(crate) struct OpponentRequest {
    pub games: Sources,
    pub name: Option<String>,
}

/// One person's games, or everyone's.
#[derive(Default)]
struct Gathered {
    /// Of the games in which they had the colour that they will have against us.
    tree: Tree,
    conditions: Vec<Conditions>,
}

impl Gathered {
    fn add(
        &mut self,
        game: &Game,
        day: Option<NaiveDate>,
        facts: Option<&GameFacts>,
        theirs: Side,
    ) {
        if facts.is_none_or(|facts| facts.side == theirs) {
            self.tree.add_game(game, day, BOOK_PLIES);
        }
        self.conditions.extend(facts.map(Conditions::of));
    }
}

/// Enough of a kept game to count its moves and its result.
fn as_game(kept: &GameMoves) -> Game {
    let mut game = Game::at(Chess::new());
    game.main_line.nodes = Node::all(&Vec::from_iter(
        stored::read_line(&game.start, &kept.moves).take(BOOK_PLIES),
    ));
    let whites = kept
        .facts
        .score
        .map(|score| kept.facts.side.colour().fold_wb(score, 1.0 - score));
    game.result = whites.map(|score| ["0-1", "1/2-1/2", "1-0"][(2.0 * score) as usize % 3]);
    game
}

impl OpponentRequest {
    pub(crate) fn check(&self) -> Result<()> {
        self.whose().map(drop)
    }

    /// Without games, the name is that of a player of the library.
    pub(crate) fn is_given(&self) -> bool {
        self.name.is_some() || !self.games.list.is_empty()
    }

    fn whose(&self) -> Result<Whose> {
        Whose::named(self.name.as_deref(), "opponent")
    }

    /// With the person's name and what the user has said of their rating. Their games' conditions have the oldest first.
    async fn gather(
        &self,
        theirs: Side,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<(Gathered, Option<String>, Option<Rating>)> {
        let mut gathered = Gathered::default();
        if self.is_given() && self.games.list.is_empty() {
            let missing = "an opponent's name needs games to be found in";
            let player =
                players::in_place_of(missing, &workbench.library, self.name.as_deref()).await?;
            for game in players::all_games(
                &player,
                &self.games.filters,
                Interest::Openings,
                workbench,
                control,
            )
            .await?
            {
                gathered.add(
                    &as_game(&game.line),
                    game.line.facts.date(),
                    Some(&game.line.facts),
                    theirs,
                );
            }
            return Ok((gathered, Some(player.name), player.profile.rating));
        }
        let games = (self.games)
            .games_of(self.whose()?, Interest::Openings, workbench, control)
            .await?;
        let add = move |(gathered, times): &mut (Gathered, Vec<Time>), game: PersonsGame| {
            gathered.add(
                &game.found.record.game,
                game.time.day.map(|day| day.0),
                game.facts().as_ref(),
                theirs,
            );
            times.extend(game.side.map(|_| game.time));
        };
        let (mut gathered, times) = games.fold(control, (gathered, Vec::new()), add).await?;
        gathered.conditions = BTreeMap::from_iter(times.into_iter().zip(gathered.conditions))
            .into_values()
            .collect();
        Ok((gathered, games.name, None))
    }

    /// Reads the games. We play `side`. A rating or a clock in the options comes before that of
    /// the games, and that before the config's.
    pub(crate) async fn read(
        &self,
        side: Side,
        options: &Options,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Opponent> {
        let theirs = side.other();
        let (gathered, name, told) = self.gather(theirs, workbench, control).await?;
        let options = &options.clone().with_rating(options.given_rating().or(told));
        let usual = Conditions::usual(
            gathered
                .conditions
                .rchunks(LATEST_GAMES)
                .next()
                .unwrap_or_default(),
        );
        let defaults = workbench.with_defaults(options)?;
        let clock = (options.time_control.or(usual.clock)).or(defaults.time_control);
        let notes = &control.notes;
        let player = match usual.rating.filter(|_| options.rating.is_none()) {
            Some(rating) => {
                let own_clock = TimeControl(usual.clock.or(clock).unwrap_or(DEFAULT_TIME_CONTROL));
                notes.warn_of(usual.what_was_taken(own_clock));
                Player::new(rating, own_clock).with_clock(clock)
            }
            None => {
                let rating = defaults.given_rating().unwrap_or_default();
                let player = settings::player(rating, clock)?;
                let conversion = rating.conversion(player.time_control());
                notes.warn_of(conversion.map(|taken| format!("The rating is taken as {taken}.")));
                player
            }
        };
        if name.is_some() && usual.rating.is_none() && options.rating.is_none() {
            let stand_in = player.own_rating();
            notes.warn(format!(
                "The games give no rating, so {stand_in} stands in for it."
            ));
        }
        let opponent = Opponent {
            name,
            player,
            games: Arc::new(gathered.tree),
        };
        if self.is_given() && !opponent.has_enough_games() {
            notes.warn(too_few_games(&opponent, theirs));
        }
        Ok(opponent)
    }
}

fn too_few_games(opponent: &Opponent, theirs: Side) -> String {
    let colour = (opponent.name.as_ref()).map(|_| format!(" with {}", theirs.name()));
    format!(
        "Too few games{} to go by ({}, where {} are needed), so the opponent is anyone rated {}.",
        colour.unwrap_or_default(),
        opponent.games.games(),
        Opponent::LEAST_GAMES,
        opponent.player.own_rating()
    )
}
