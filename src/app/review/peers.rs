//! Whom a player is compared with in each of their games.

use crate::{
    analysis::{
        beyond_the_data,
        settings::{self, DEFAULT_TIME_CONTROL},
    },
    app::{options::Options, workbench::Workbench},
    chess::{pgn::Game, time_control::TimeControl},
    error::Result,
    human::{COVERED_RATINGS, Player, scale::Rating},
    library::GameFacts,
    note::{Notes, setting},
    study::{
        ratings::{self, Conditions},
        review::PlayedGame,
    },
};

pub(in crate::app) struct Peers {
    /// These come before a game's own.
    given_rating: Option<Rating>,
    given_clock: Option<[u32; 2]>,
    usual: Conditions,
    /// These stand in for what a game does not say.
    rating: Rating,
    clock: [u32; 2],
}

impl Peers {
    pub(in crate::app) fn of<'a>(
        games: impl Iterator<Item = &'a GameFacts>,
        options: &Options,
        workbench: &Workbench,
    ) -> Result<Self> {
        let usual = Conditions::usual(&Vec::from_iter(games.map(Conditions::of)));
        let defaults = workbench.with_defaults(options)?;
        Ok(Self {
            given_rating: options.given_rating(),
            given_clock: options.time_control,
            usual,
            rating: usual.rating.or(defaults.given_rating()).unwrap_or_default(),
            clock: (usual.clock.or(defaults.time_control)).unwrap_or(DEFAULT_TIME_CONTROL),
        })
    }

    /// Says what was taken for the ratings of these games, where that is not plain.
    pub(in crate::app) fn remark_on<'a>(
        &self,
        games: impl Iterator<Item = &'a GameFacts> + Clone,
        notes: &Notes,
    ) {
        if let Some(rating) = self.given_rating {
            let conversion = rating.conversion(TimeControl(self.given_clock.unwrap_or(self.clock)));
            notes.warn_of(conversion.map(|taken| format!("The peers are rated {taken}.")));
        } else {
            notes.warn_of(self.usual.what_was_taken(TimeControl(self.clock)));
            notes.warn_of(
                self.about_unrated(games.clone().filter(|game| game.rating.is_none()).count()),
            );
        }
        let mut players = games.flat_map(|game| self.player(game));
        if players.any(|player| !COVERED_RATINGS.contains(&player.rating)) {
            notes.warn(beyond_the_data("Some ratings are") + ".");
        }
    }

    fn about_unrated(&self, unrated: usize) -> Option<String> {
        let stand_in = self.rating;
        (unrated > 0).then(|| match self.usual.rating {
            None => format!("No game has a rating, so the peers are players rated {stand_in}. Name another with {}.", setting("rating")),
            Some(_) => format!("Games without a rating: {unrated}. The median of the others, {stand_in}, stands in."),
        })
    }

    fn player(&self, game: &GameFacts) -> Result<Player> {
        let clock = TimeControl(game.clock.unwrap_or(self.clock));
        let own = ratings::pairing([game.rating, game.opponents_rating], self.rating, clock);
        let player = own.with_clock(self.given_clock);
        Ok(match self.given_rating {
            Some(rating) => Player {
                opponent_lead: own.opponent_lead,
                ..settings::player(rating, Some(player.time_control().0))?
            },
            None => player,
        })
    }

    pub(in crate::app) fn played(
        &self,
        id: String,
        facts: GameFacts,
        game: Game,
    ) -> Result<PlayedGame> {
        let player = self.player(&facts)?;
        Ok(PlayedGame::new(id, facts, game, player))
    }
}
