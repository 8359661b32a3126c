//! From a rating, a name and sources of games to the opponent that a repertoire has to face.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    options::Options,
    sources::{PersonsGame, Sources, Time, Whose},
    task::Control,
    workbench::Workbench,
};
use crate::{
    analysis::settings::{self, DEFAULT_TIME_CONTROL},
    chess::{side::Side, time_control::TimeControl, tree::Tree},
    error::{Result, refuse},
    human::Player,
    input::unusual::Interest,
    study::{ratings::Conditions, repertoire::Opponent},
};

/// No position recurs much later in a game.
const BOOK_PLIES: usize = 40;
/// Their rating and clock are those that are usual in so many of their latest games.
const LATEST_GAMES: usize = 20;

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
    latest: BTreeMap<Time, Conditions>,
}

impl Gathered {
    fn add(&mut self, game: PersonsGame, theirs: Side) {
        let record = &game.found.record;
        if game.side.is_none_or(|side| side == theirs) {
            let day = game.time.day.map(|day| day.0);
            self.tree.add_game(&record.game, day, BOOK_PLIES);
        }
        if let Some(side) = game.side {
            self.latest.insert(game.time, Conditions::of(record, side));
            if self.latest.len() > LATEST_GAMES {
                self.latest.pop_first();
            }
        }
    }
}

impl OpponentRequest {
    pub(crate) fn check(&self) -> Result<()> {
        if self.name.is_some() && self.games.list.is_empty() {
            refuse!("an opponent's name needs games to be found in");
        }
        self.whose().map(drop)
    }

    fn whose(&self) -> Result<Whose> {
        Whose::named(self.name.as_deref(), "opponent")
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
        let choosing = (self.games).games_of(self.whose()?, Interest::Openings, workbench, control);
        let games = choosing.await?;
        let add = move |gathered: &mut Gathered, game| gathered.add(game, theirs);
        let gathered = games.fold(control, Gathered::default(), add).await?;

        let usual = Conditions::usual(&Vec::from_iter(gathered.latest.into_values()));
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
        if games.name.is_some() && usual.rating.is_none() && options.rating.is_none() {
            let stand_in = player.own_rating();
            notes.warn(format!(
                "The games give no rating, so {stand_in} stands in for it."
            ));
        }
        let opponent = Opponent {
            name: games.name,
            player,
            games: Arc::new(gathered.tree),
        };
        if !self.games.list.is_empty() && !opponent.has_enough_games() {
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
