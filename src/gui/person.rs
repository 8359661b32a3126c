//! `uci --human`: a sparring partner who keeps to the clock.

use std::sync::Arc;

use futures_util::future::{FutureExt, LocalBoxFuture, Shared};
use rand::{SeedableRng, rngs::StdRng};
use shakmaty::{Move, Position};

use super::settings::Settings;
use crate::{
    analysis::{Analyser, Requester, settings::player},
    app::{Workbench, opponent::OpponentRequest, players, seed, task::Control},
    chess::side::{BySide, Side},
    error::{Error, Result},
    human::{embedded::Embedded, model::HumanModel, scale::Rating},
    search::uci::protocol::Search,
    study::{
        repertoire::Opponent,
        sparring::{self, SparringPartner},
    },
};

/// It goes on from where it was whenever it is awaited, so a move that cannot wait loses none of it.
type Reading = Shared<LocalBoxFuture<'static, Result<Opponent>>>;

type NameAndRating = (Option<String>, Option<Rating>);

pub(super) struct Person {
    /// For whoever was last asked for.
    readings: Option<(NameAndRating, BySide<Reading>)>,
    control: Control,
    /// Both are settled by a game's first move.
    random: Option<StdRng>,
    clock: Option<[u32; 2]>,
}

impl Person {
    pub(super) fn new() -> Self {
        Self {
            readings: None,
            control: Control::default(),
            random: None,
            clock: None,
        }
    }

    pub(super) fn new_game(&mut self) {
        (self.random, self.clock) = (None, None);
    }

    pub(super) fn notes(&self) -> Vec<String> {
        self.control.notes.texts()
    }

    /// Who they are with this colour.
    pub(super) async fn with_colour(
        &mut self,
        side: Side,
        workbench: &Arc<Workbench>,
        settings: &Settings,
    ) -> Result<Opponent> {
        let who = (settings.player.clone(), settings.options().given_rating());
        self.readings.take_if(|(known, _)| *known != who);
        let reading = |side: Side| {
            let (workbench, control) = (Arc::clone(workbench), self.control.clone());
            let (name, options) = (settings.player.clone(), settings.options());
            let read = async move {
                if name.is_some() {
                    players::find(&workbench.library, name.as_deref()).await?;
                }
                let request = OpponentRequest {
                    name,
                    ..OpponentRequest::default()
                };
                request
                    .read(side.other(), &options, &workbench, &control)
                    .await
            };
            read.boxed_local().shared()
        };
        let (_, readings) = self
            .readings
            .get_or_insert_with(|| (who, BySide::new(reading)));
        readings.get(side).clone().await
    }

    fn random(&mut self, settings: &Settings) -> &mut StdRng {
        let given = Some(settings.seed.into()).filter(|&seed| seed > 0);
        (self.random).get_or_insert_with(|| StdRng::seed_from_u64(seed::or_random(given)))
    }

    /// The move by its looks alone, which takes a millisecond and no engine.
    pub(super) async fn first_thought(
        &mut self,
        search: &Search,
        settings: &Settings,
    ) -> Result<Move> {
        let (limits, options) = (&search.go.limits, settings.options());
        let seconds = |time: std::time::Duration| time.as_secs_f32().round() as u32;
        let shown = limits
            .clock
            .map(|clock| [seconds(clock.left).max(1), seconds(clock.increment)]);
        self.clock = options.time_control.or(self.clock).or(shown);
        let player = player(options.given_rating().unwrap_or_default(), self.clock)?;
        let mut chances = Embedded.guess(&search.line.end(), &player).await?;
        chances.retain(|&(legal, _)| limits.allow(legal));
        sparring::draw(&chances, self.random(settings))
            .ok_or_else(|| Error::Input("the game is over".to_owned()))
    }

    /// `None` if the move that they would play is not among those that are allowed.
    pub(super) async fn choose(
        &mut self,
        workbench: &Arc<Workbench>,
        analyser: &Analyser,
        search: &Search,
        settings: &Settings,
    ) -> Result<Option<Move>> {
        let state = search.line.end().played_on();
        let mut person = self
            .with_colour(state.position().turn().into(), workbench, settings)
            .await?;
        person.player = person.player.with_clock(self.clock);
        let partner = SparringPartner::new(analyser, &person);
        let chosen = partner
            .choose(&state, &Requester::default(), self.random(settings))
            .await?;
        Ok(search.go.limits.allow(chosen).then_some(chosen))
    }
}
