//! From a player's sources to their games: those that are new for the library, or all of them.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

use chrono::DateTime;

use super::places::{Identification, Place};
use crate::{
    app::{
        sources::PersonsGame,
        stored,
        task::{Control, in_library},
        workbench::Workbench,
    },
    chess::{fen, pgn::write_game, time_control::TimeControl},
    error::{Error, Result},
    input::{Day, filters::Filters, identity::UNREPEATED_PLIES, unusual::Interest},
    library::{Arrivals, GameFacts, GameMoves, Member, StoredGame, now},
    study::review::USUAL_GAMES,
};

/// A site lists a game by its start, and a daily game may end so many seconds after that.
const LONGEST_GAME: i64 = 45 * 86_400;
/// A game that was typed in again and differs only after so many plies is a correction.
const PLIES_OF_A_CORRECTION: usize = 10;

/// Reads one player's sources, one at a time, so that one that fails does not cost the others.
struct Reader<'a> {
    identification: Identification<'a>,
    interest: Interest,
    workbench: &'a Workbench,
    control: &'a Control,
}

/// By their ids: the games that are kept, with their facts, and those that were passed over.
type Known = HashMap<String, Option<GameFacts>>;

/// What one source has.
#[derive(Default)]
struct Reading {
    /// Of every game, with its time if it has one.
    ids: Vec<(String, Option<i64>)>,
    /// Those that are wanted whole, the oldest first.
    games: Vec<StoredGame>,
}

pub(super) struct Fetched {
    pub new_games: usize,
    /// Why a source could not be read, if one could not.
    pub failure: Option<Error>,
}

/// `added` is the time of a game that has no date. A game is written out only for a review.
fn to_store(game: &PersonsGame, interest: Interest, added: i64) -> Option<StoredGame> {
    let whole = &game.found.record.game;
    let pgn = (interest == Interest::WholeGames)
        .then(|| write_game(&game.found.record.with_fields_as_tags()));
    Some(StoredGame {
        line: GameMoves {
            id: game.identity.id(),
            time: game.time.seconds().unwrap_or(added),
            facts: game.facts()?,
            start: (whole.start != shakmaty::Chess::new()).then(|| fen::write(&whole.start)),
            moves: stored::write_line(whole.line().moves()),
        },
        digest: format!("{:032x}", game.identity.moves),
        pgn: pgn.unwrap_or_default(),
    })
}

impl<'a> Reader<'a> {
    fn new(
        player: &'a Member,
        kept: &[GameMoves],
        interest: Interest,
        workbench: &'a Workbench,
        control: &'a Control,
    ) -> Self {
        let identification = Identification {
            name: &player.name,
            profile: &player.profile,
            earlier: kept
                .iter()
                .filter_map(|game| game.facts.name.clone())
                .collect(),
        };
        Self {
            identification,
            interest,
            workbench,
            control,
        }
    }

    /// Only the latest `most` games are kept whole, and none that is `known` as it now is.
    async fn read(
        &self,
        place: &Place,
        filters: Filters,
        known: Arc<Known>,
        most: usize,
    ) -> Result<Reading> {
        let Self {
            workbench,
            control,
            interest,
            ..
        } = *self;
        let sources = place
            .sources(self.identification.profile, filters, &workbench.library)
            .await?;
        let whose = self
            .identification
            .in_sources(&sources, workbench, control)
            .await?;
        let chosen = sources
            .games_of(whose, interest, workbench, control)
            .await?;
        let added = now();
        let add = move |(ids, games): &mut (Vec<_>, BTreeMap<_, _>), game: PersonsGame| {
            let id = game.identity.id();
            let is_edited =
                |kept: &GameFacts| game.facts().is_some_and(|now| kept.is_corrected_by(&now));
            if known
                .get(&id)
                .is_none_or(|kept| kept.as_ref().is_some_and(is_edited))
            {
                games.extend(to_store(&game, interest, added).map(|stored| (game.time, stored)));
            }
            if games.len() > most {
                games.pop_first();
            }
            ids.push((id, game.time.seconds()));
        };
        let (ids, games) = chosen.fold(control, Default::default(), add).await?;
        Ok(Reading {
            ids,
            games: games.into_values().collect(),
        })
    }

    /// A source that cannot be read leaves a gap, and the work goes on.
    fn go_on_without(&self, place: &Place, error: Error) -> Result<Error> {
        let name = self.identification.name;
        match error {
            Error::Stopped => return Err(error),
            Error::Input(_) if matches!(place, Place::File(_)) => self.control.notes.gap(format!(
                "{}: {error}. {name} keeps the games that came from it.",
                place.key()
            )),
            _ => self.control.notes.gap(format!(
                "{error}. {name} keeps the games that came from there."
            )),
        }
        Ok(error)
    }
}

/// Adds what is new in the player's sources to the library. Of sources that have never been read it takes
/// the latest hundred games. `wanted` asks for other games than that, and for those alone.
pub(super) async fn fetch(
    player: &Member,
    wanted: &Filters,
    workbench: &Workbench,
    control: &Control,
) -> Result<Fetched> {
    let (library, id) = (&workbench.library, player.id);
    let states = in_library(library, move |library| library.sources(id)).await?;
    let is_told = wanted.last.is_some() || wanted.since.is_some();
    let mut places = Vec::from_iter(
        Place::all(&player.profile)
            .into_iter()
            .map(|place| (place.fingerprint(), place)),
    );
    places.retain(|(now, place)| {
        is_told
            || now.is_none()
            || now.as_ref() != states.get(&place.key()).map(|state| &state.fingerprint)
    });
    if places.is_empty() {
        return Ok(Fetched {
            new_games: 0,
            failure: None,
        });
    }
    let (kept, mut skipped) = in_library(library, move |library| {
        Ok((library.moves_of_games(id)?, library.passed_over(id)?))
    })
    .await?;
    if is_told {
        skipped.clear();
    }
    let mut known = Known::from_iter(skipped.into_iter().map(|id| (id, None)));
    known.extend(
        kept.iter()
            .map(|game| (game.id.clone(), Some(game.facts.clone()))),
    );
    let known = Arc::new(known);
    let reader = Reader::new(player, &kept, Interest::WholeGames, workbench, control);
    let last = wanted
        .last
        .or(wanted.since.is_none().then_some(USUAL_GAMES));
    let most = last.map_or(usize::MAX, |last| last.get() as usize);

    let (mut arrivals, mut failure) = (Arrivals::default(), None);
    // The games of which only the latest are taken, each with whether it is passed over otherwise.
    let (mut contenders, mut whole) = (Vec::new(), Vec::new());
    for (fingerprint, place) in places {
        let state = states.get(&place.key());
        let is_capped = is_told || state.is_none();
        let filters = match (&place, state) {
            (Place::Account(_), _) if is_capped => Filters {
                last,
                ..wanted.clone()
            },
            (Place::Account(_), Some(state)) if state.last.is_none() => Filters {
                last,
                ..Filters::default()
            },
            (Place::Account(_), Some(state)) => Filters {
                since: state
                    .first
                    .max(state.last.map(|last| last - LONGEST_GAME))
                    .and_then(day_of),
                ..Filters::default()
            },
            _ => Filters::default(),
        };
        let reading = reader.read(
            &place,
            filters,
            Arc::clone(&known),
            if is_capped { most } else { usize::MAX },
        );
        let mut reading = match reading.await {
            Ok(reading) => reading,
            Err(error) => {
                failure = Some(reader.go_on_without(&place, error)?);
                continue;
            }
        };
        let times = || reading.ids.iter().filter_map(|&(_, time)| time);
        let mut next = state.cloned().unwrap_or_default();
        if matches!(place, Place::Account(_)) {
            next.first = next
                .first
                .into_iter()
                .chain(times().filter(|_| is_capped))
                .min();
            // What a site did not give this time must be asked for again.
            if state.is_none() || !(is_told || control.notes.has_gap()) {
                next.last = next.last.max(times().max());
            }
            reading
                .games
                .retain(|game| Some(game.line.time) >= next.first);
        } else {
            arrivals.corrected.extend(corrected(&kept, &reading));
        }
        if state.is_none() || !is_told {
            next.fingerprint = fingerprint.unwrap_or_default();
        }
        if is_capped {
            contenders.extend(
                reading
                    .ids
                    .into_iter()
                    .map(|(id, time)| (time, id, state.is_none())),
            );
            whole.extend(reading.games);
        } else {
            arrivals.games.extend(reading.games);
        }
        arrivals.sources.push((place.key(), next));
    }

    contenders.sort_by_key(|&(time, ..)| time);
    let mut taken = HashSet::new();
    for (time, id, is_first) in contenders.into_iter().rev() {
        if taken.len() < most && time.and_then(day_of) >= wanted.since {
            taken.insert(id);
        } else if is_first && !taken.contains(&id) {
            arrivals.passed_over.push(id);
        }
    }
    arrivals.games.extend(
        whole
            .into_iter()
            .filter(|game| taken.contains(&game.line.id)),
    );
    arrivals.games.sort_by_key(|game| game.line.time);
    if !arrivals.passed_over.is_empty() && !is_told {
        control.notes.warn(format!(
            "{} has more games than the latest {most}, which are taken. To take more, give {}.",
            player.name,
            crate::note::setting("last")
        ));
    }
    let arriving: HashSet<_> = arrivals.games.iter().map(|game| &game.line.id).collect();
    arrivals.corrected.retain(|(_, new)| arriving.contains(new));
    if !arrivals.corrected.is_empty() {
        control.notes.warn(format!(
            "Games of {} that were corrected, and replace their earlier versions: {}.",
            player.name,
            arrivals.corrected.len()
        ));
    }
    let new_games = in_library(library, move |library| library.add_games(id, &arrivals)).await?;
    Ok(Fetched { new_games, failure })
}

fn day_of(time: i64) -> Option<Day> {
    Some(Day(DateTime::from_timestamp(time, 0)?.date_naive()))
}

/// The kept games that a file now has in another form, each with the id of the game that stands for it.
fn corrected(kept: &[GameMoves], reading: &Reading) -> Vec<(String, String)> {
    let present: HashSet<_> = reading.ids.iter().map(|(id, _)| id).collect();
    let ids: HashSet<_> = kept.iter().map(|game| &game.id).collect();
    let gone = || kept.iter().filter(|game| !present.contains(&game.id));
    let by_record: HashMap<_, _> = gone()
        .map(|game| ((&game.facts.source, game.facts.record), game))
        .collect();
    let by_moves: HashMap<_, _> = gone()
        .map(|game| ((&game.facts.source, &game.moves), game))
        .collect();
    let mut replaced = HashSet::new();
    let earlier_state_of = |new: &GameMoves| {
        if ids.contains(&new.id) {
            return Some((new.id.clone(), new.id.clone()));
        }
        let in_its_place = by_record.get(&(&new.facts.source, new.facts.record));
        let with_its_moves = by_moves.get(&(&new.facts.source, &new.moves));
        let old = in_its_place
            .into_iter()
            .chain(with_its_moves)
            .find(|old| is_correction(old, new))?;
        replaced
            .insert(&old.id)
            .then(|| (old.id.clone(), new.id.clone()))
    };
    reading
        .games
        .iter()
        .map(|new| &new.line)
        .filter_map(earlier_state_of)
        .collect()
}

/// Either the moves are the same and a tag is not, or the occasion is the same and a later move is not.
fn is_correction(old: &GameMoves, new: &GameMoves) -> bool {
    let (was, now) = (&old.facts, &new.facts);
    let is_same_day = was.day.as_ref().map(|_| old.time) == now.day.as_ref().map(|_| new.time);
    let is_same_opponent = was.opponent == now.opponent;
    if was.link != now.link {
        return false;
    } else if old.moves == new.moves {
        // A short game may really have been played again, in a file that has been started anew.
        let is_in_place = was.record == now.record && (is_same_day || is_same_opponent);
        return is_in_place || new.moves.split(' ').count() >= UNREPEATED_PLIES;
    }
    let starts = old.moves.split(' ').zip(new.moves.split(' '));
    let is_known = was.opponent.is_some() || new.moves.starts_with(&old.moves);
    is_known
        && is_same_day
        && is_same_opponent
        && was.side == now.side
        && starts
            .take(PLIES_OF_A_CORRECTION)
            .all(|(old, new)| old == new)
}

/// The wanted games of the player's sources and of the library together, the oldest first. Nothing is stored.
pub(in crate::app) async fn all_games(
    player: &Member,
    wanted: &Filters,
    interest: Interest,
    workbench: &Workbench,
    control: &Control,
) -> Result<Vec<StoredGame>> {
    let (library, id) = (&workbench.library, player.id);
    let mut kept = in_library(library, move |library| library.moves_of_games(id)).await?;
    let reader = Reader::new(player, &kept, interest, workbench, control);
    let most = wanted.last.map_or(usize::MAX, |last| last.get() as usize);
    let mut games = Vec::new();
    for place in Place::all(&player.profile) {
        match reader
            .read(&place, wanted.clone(), Arc::default(), most)
            .await
        {
            Ok(reading) => games.extend(reading.games),
            Err(error) => drop(reader.go_on_without(&place, error)?),
        }
    }
    kept.retain(|GameMoves { facts, start, .. }| {
        let speed = facts.clock.and_then(|clock| TimeControl(clock).speed());
        facts.date().map(Day) >= wanted.since
            && (wanted.speeds.is_empty()
                || speed.is_some_and(|speed| wanted.speeds.contains(&speed)))
            && (interest == Interest::WholeGames || start.is_none())
    });
    kept.truncate(most);
    kept.reverse();
    games.extend(if interest == Interest::WholeGames {
        let ids = Vec::from_iter(kept.into_iter().map(|game| game.id));
        in_library(library, move |library| library.games(id, &ids)).await?
    } else {
        Vec::from_iter(kept.into_iter().map(|line| StoredGame {
            line,
            digest: String::new(),
            pgn: String::new(),
        }))
    });
    // Within one source copies are gone already. Another source may name the players otherwise.
    let (mut ids, mut first_sources) = (HashSet::new(), HashMap::new());
    games.retain(|StoredGame { line, .. }| {
        let first = first_sources
            .entry((line.moves.clone(), line.facts.day.clone()))
            .or_insert_with(|| line.facts.source.clone());
        ids.insert(line.id.clone()) && *first == line.facts.source
    });
    games.sort_by_key(|game| game.line.time);
    Ok(games.split_off(games.len().saturating_sub(most)))
}
