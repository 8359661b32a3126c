//! The one step from sources to a person's games.
//!
//! The sources are read three times, so that no game has to stay in memory: a survey of the tags
//! finds the person, a choice picks the records that count, and then those are handed over.

use std::{collections::BTreeSet, num::NonZeroU32, sync::Arc};

use super::{
    choice::{Choice, Time},
    opened::{Found, Opened, quietly},
    request::{Purpose, Sources, on_a_thread},
    survey::{Survey, Whose},
};
use crate::{
    app::{task::Control, workbench::Workbench},
    chess::side::Side,
    error::{Error, Result},
    input::{identity::Identity, left_out::LeftOut, roster, unusual::Interest},
    library::GameFacts,
    note::Notes,
    text::excerpt,
};

/// At most so many more games are downloaded, in place of those that do not count.
const MOST_SPARE_GAMES: u32 = 20_000;

/// Games that are chosen, and not yet read.
pub(crate) struct Games {
    opened: Opened,
    choice: Arc<Choice>,
    /// The person's name. `None` if the games are nobody's in particular.
    pub name: Option<String>,
    why_nobody: Option<String>,
    pub left_out: LeftOut,
}

pub(crate) struct PersonsGame {
    pub found: Found,
    /// `None` if the games are nobody's in particular.
    pub side: Option<Side>,
    pub time: Time,
    pub identity: Identity,
    pub link: Option<String>,
}

impl PersonsGame {
    /// `None` if the game is nobody's in particular.
    pub(crate) fn facts(&self) -> Option<GameFacts> {
        let (side, record) = (self.side?, &self.found.record);
        let whites = record.result().and_then(|result| match result {
            "1-0" => Some(1.0),
            "0-1" => Some(0.0),
            "1/2-1/2" => Some(0.5),
            _ => None,
        });
        Some(GameFacts {
            source: self.found.source.to_string(),
            record: self.found.number,
            side,
            name: record.field(side.name()).map(roster::spelling),
            opponent: record.field(side.other().name()).map(excerpt),
            day: self.time.day.map(|day| day.0.to_string()),
            link: self.link.clone(),
            rating: record.rating(side),
            opponents_rating: record.rating(side.other()),
            is_scale_assumed: !record.knows_scale(side),
            clock: record.likely_clock(),
            is_daily: record.is_daily(),
            score: whites.map(|score| side.colour().fold_wb(score, 1.0 - score)),
        })
    }
}

/// The sources with all that was found out about them.
struct Sifted {
    opened: Opened,
    survey: Survey,
    choice: Choice,
}

impl Sources {
    /// Finds the person, and chooses the games that show their usual play.
    pub(crate) async fn games_of(
        &self,
        whose: Whose,
        interest: Interest,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Games> {
        let is_named = !whose.names.is_empty();
        let sifting = self.sifted(
            Some(whose),
            Some(interest),
            Purpose::Reading,
            workbench,
            control,
        );
        let Sifted {
            opened,
            survey,
            choice,
        } = sifting.await?;
        control.notes.warn_of(choice.note.clone());
        let games = Games {
            left_out: choice.left_out,
            choice: choice.into(),
            opened,
            name: survey.name,
            why_nobody: survey.why_nobody,
        };
        if is_named && games.why_nobody.is_some() {
            games.person()?;
        }
        control.notes.warn_of(games.left_out.notes());
        Ok(games)
    }

    /// How the sources write the person's name, by their tags alone. It is empty only if there is no game.
    pub(crate) async fn spellings_of(
        &self,
        whose: Whose,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<BTreeSet<String>> {
        let opened = self
            .open_inputs(Purpose::Reading, true, workbench, control)
            .await?;
        let watcher = control.clone();
        let look = move || quietly(|| Survey::of(&opened.with_own_notes(), Some(&whose), &watcher));
        let survey = on_a_thread(control, look).await?;
        match survey.why_nobody.filter(|_| survey.name.is_none()) {
            Some(why) => Err(Error::Input(why)),
            None => Ok(survey.spellings.into_iter().flatten().collect()),
        }
    }

    /// Checks that each source is there, and downloads what is new, before any work starts. Where a
    /// player is named, each record says which side is theirs.
    pub(crate) async fn open_for(
        &self,
        purpose: Purpose,
        player: Option<&str>,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Opened> {
        let whose = player.map(|_| Whose::named(player, "player")).transpose()?;
        if whose.is_none() && self.filters.last.is_none() && self.filters.since.is_none() {
            return self.open_inputs(purpose, false, workbench, control).await;
        }
        let Sifted { opened, survey, .. } = self
            .sifted(whose, None, purpose, workbench, control)
            .await?;
        if survey.name.is_none() {
            control.notes.warn_of(survey.why_nobody);
        }
        Ok(opened)
    }

    async fn sifted(
        &self,
        whose: Option<Whose>,
        interest: Option<Interest>,
        purpose: Purpose,
        workbench: &Workbench,
        control: &Control,
    ) -> Result<Sifted> {
        let mut opened = self.open_inputs(purpose, true, workbench, control).await?;
        let mut spare = 0;
        loop {
            let (unread, whose, watcher) = (opened.clone(), whose.clone(), control.clone());
            let work = move || quietly(|| sift(unread, whose.as_ref(), interest, &watcher));
            let mut sifted = on_a_thread(control, work).await?;
            let last = self.filters.last.map_or(0, NonZeroU32::get);
            let shortfall = last.saturating_sub(sifted.choice.games as u32);
            let has_more = opened.inputs.iter().any(|input| input.has_more_online);
            if shortfall == 0
                || !has_more
                || sifted.survey.name.is_none()
                || spare == MOST_SPARE_GAMES
            {
                control
                    .notes
                    .warn_of(std::mem::take(&mut sifted.survey.notes));
                sifted.opened.notes = control.notes.clone();
                return Ok(sifted);
            }
            spare = MOST_SPARE_GAMES.min(shortfall.saturating_add(spare).saturating_mul(2));
            let more = NonZeroU32::new(last.saturating_add(spare));
            for input in &mut opened.inputs {
                if let Some(account) = input.account.clone().filter(|_| input.has_more_online) {
                    *input = self
                        .download(account, more, purpose, workbench, control)
                        .await?;
                }
            }
        }
    }
}

fn sift(
    mut opened: Opened,
    whose: Option<&Whose>,
    interest: Option<Interest>,
    control: &Control,
) -> Result<Sifted> {
    // What is wrong with the records is told when they are read for real.
    opened.notes = Notes::default();
    let mut survey = Survey::of(&opened, whose, control)?;
    for (index, input) in opened.inputs.iter_mut().enumerate() {
        input.dates = survey.dates[index].order();
        input.spellings = survey.spellings.get(index).cloned().unwrap_or_default();
    }
    let needs_choice = interest.is_some() || opened.filters.last.is_some();
    let uses_dates = needs_choice || opened.filters.since.is_some();
    let has_open_dates = uses_dates && survey.dates.iter().any(|dates| dates.is_open());
    let mut choice = Choice::default();
    if needs_choice || has_open_dates {
        choice = Choice::of(&opened, interest, control)?;
    }
    if has_open_dates {
        let notes = about_open_dates(&opened, &survey, &choice, interest, control)?;
        survey.notes.extend(notes);
    }
    if needs_choice {
        for (index, input) in opened.inputs.iter_mut().enumerate() {
            input.chosen = Some(choice.numbers_in(index).into());
        }
    }
    Ok(Sifted {
        opened,
        survey,
        choice,
    })
}

/// A note, if reading the month first would give other games or another order.
fn about_open_dates(
    opened: &Opened,
    survey: &Survey,
    choice: &Choice,
    interest: Option<Interest>,
    control: &Control,
) -> Result<Option<String>> {
    let mut swapped = opened.clone();
    let mut names = Vec::new();
    for (input, dates) in swapped.inputs.iter_mut().zip(&survey.dates) {
        if dates.is_open() {
            input.dates = input.dates.other();
            names.push(input.name.to_string());
        }
    }
    let other = Choice::of(&swapped, interest, control)?;
    // A batch keeps the order of its input.
    let matters = match interest {
        Some(_) => choice.in_order() != other.in_order(),
        None => !choice.records.keys().eq(other.records.keys()),
    };
    Ok(matters.then(|| {
        format!(
            "No date in {} shows whether the day or the month comes first, and which games are the latest depends on it. The day is taken to come first, so 08.03.2021 is in March.",
            excerpt(&names.join(", "))
        )
    }))
}

impl Games {
    /// The person's name, or a refusal that says why there is none.
    pub(crate) fn person(&self) -> Result<String> {
        let why = self.why_nobody.as_deref().unwrap_or("there are no games");
        self.name
            .clone()
            .ok_or_else(|| Error::Input(why.to_owned()))
    }

    /// Adds each game to `sum`, in the order of the sources, on a thread of its own.
    pub(crate) async fn fold<Sum: Send + 'static>(
        &self,
        control: &Control,
        mut sum: Sum,
        mut add: impl FnMut(&mut Sum, PersonsGame) + Send + 'static,
    ) -> Result<Sum> {
        let (opened, watcher) = (self.opened.clone(), control.clone());
        let choice = Arc::clone(&self.choice);
        on_a_thread(control, move || {
            opened.each_game(&watcher, |input, raw, found| {
                if let Some(&time) = choice.records.get(&(input, raw.number)) {
                    let game = PersonsGame {
                        side: raw.players_sides.first().copied(),
                        identity: Identity::of(&found.record, &raw.tags(), time.day),
                        link: raw.tags().link(),
                        found,
                        time,
                    };
                    add(&mut sum, game);
                }
                true
            })?;
            Ok(sum)
        })
        .await
    }
}
