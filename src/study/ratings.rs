//! The players whom a record's ratings and clock describe.

use crate::{
    analysis::settings::DEFAULT_TIME_CONTROL,
    chess::{side::Side, time_control::TimeControl},
    human::{
        Player,
        scale::{Rating, RatingScale},
    },
    input::Record,
    library::GameFacts,
    note::setting,
};

/// What a game says about one player's rating and clock.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Conditions {
    pub rating: Option<Rating>,
    pub clock: Option<[u32; 2]>,
    /// Neither the game nor the user says which scale the rating is on.
    is_scale_assumed: bool,
}

impl Conditions {
    pub(crate) fn of(game: &GameFacts) -> Self {
        Self {
            rating: game.rating,
            clock: game.clock,
            is_scale_assumed: game.is_scale_assumed,
        }
    }

    /// The median clock, and the median rating in the games at its speed.
    pub(crate) fn usual(games: &[Self]) -> Self {
        let mut clocks = Vec::from_iter(games.iter().filter_map(|game| game.clock));
        clocks.sort_by_key(|&clock| (TimeControl(clock).length(), clock));
        let clock = clocks.get(clocks.len() / 2).copied();
        let speed = |clock: Option<[u32; 2]>| TimeControl(clock?).speed();
        let mut rated = Vec::from_iter(games.iter().filter(|game| game.rating.is_some()));
        if rated.iter().any(|game| speed(game.clock) == speed(clock)) {
            rated.retain(|game| speed(game.clock) == speed(clock));
        }
        rated.sort_by_key(|game| {
            let clock = TimeControl(game.clock.unwrap_or(DEFAULT_TIME_CONTROL));
            (game.rating).map(|rating| rating.on(RatingScale::Lichess, clock))
        });
        let median = rated.get(rated.len() / 2).map(|&&game| game);
        Self {
            clock,
            ..median.unwrap_or_default()
        }
    }

    /// One line on how the rating was read, unless it is plainly Lichess's.
    pub(crate) fn what_was_taken(self, clock: TimeControl) -> Option<String> {
        let rating = self.rating?;
        let taken = match rating.conversion(clock) {
            Some(conversion) => conversion,
            None if self.is_scale_assumed => format!("Lichess {rating}"),
            None => return None,
        };
        let doubt = self.is_scale_assumed.then(|| {
            let setting = setting("rating_scale");
            format!(" The games do not name their scale; {setting} sets another.")
        });
        Some(format!(
            "The rating is taken as {taken}.{}",
            doubt.unwrap_or_default()
        ))
    }
}

/// `rating` and `clock` stand in for what the record does not say.
pub(crate) fn player(record: &Record, side: Side, rating: Rating, clock: [u32; 2]) -> Player {
    let clock = TimeControl(record.clock.seconds().unwrap_or(clock));
    pairing(
        [side, side.other()].map(|side| record.rating(side)),
        rating,
        clock,
    )
}

/// The first of two players. Their opponent's rating counts only beside their own.
pub(crate) fn pairing(
    [own, opponent]: [Option<Rating>; 2],
    stand_in: Rating,
    clock: TimeControl,
) -> Player {
    let player = Player::new(own.unwrap_or(stand_in), clock);
    own.and(opponent).map_or(player, |opponent| {
        player.against(Player::new(opponent, clock).rating)
    })
}
