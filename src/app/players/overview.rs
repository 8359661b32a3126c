//! Puts together where a player stands, and what they have to practise, from the library alone.

use std::collections::{BTreeMap, HashSet};

use shakmaty::Chess;

use super::{repertoires, reviews};
use crate::{
    app::stored,
    chess::{
        fen,
        line::Line,
        side::{BySide, Side},
    },
    error::Result,
    library::{Answer, Card, GameMoves, Homework, Library, Member, PlayerId, now},
    study::{
        departures::{Departures, Encounter, Repertoires},
        drill::{Appetite, Deck, Item, Queue, Schedule, epd},
        overview::{Habit, Overview, Relapse, Retention, ReviewedTotals},
        review::{Review, USUAL_GAMES},
    },
};

/// So many of the latest games have their worst moments shown.
const RECENT_GAMES: usize = 10;
/// No named opening is longer.
const OPENING_PLIES: usize = 36;

/// All that the day's queue is made of.
pub(in crate::app) struct Practice {
    pub queue: Queue,
    /// The repertoires.
    lines: Deck,
    homework: Vec<Homework>,
    departures: Departures,
    answers: BTreeMap<Card, Vec<Answer>>,
    dropped: usize,
}

/// `games` has the latest first. Gaps get the answers that the library has.
pub(super) fn departures<'a>(
    library: &Library,
    player: PlayerId,
    repertoires: &Repertoires,
    games: impl Iterator<Item = &'a GameMoves>,
) -> Result<Departures> {
    let games = games.filter_map(|game| {
        let start = game
            .start
            .as_ref()
            .map_or(Some(Chess::new()), |start| fen::read(start, false).ok())?;
        let encounter = Encounter {
            side: game.facts.side,
            score: game.facts.score,
            record: game.facts.record,
            time: game.time,
        };
        Some((
            encounter,
            start.clone(),
            stored::read_line(&start, &game.moves),
        ))
    });
    let mut departures = Departures::of(repertoires, games);
    let answers = library.suggestions(player)?;
    for gap in departures.all.iter_mut().filter(|one| !one.is_by_player()) {
        let position = gap.after();
        if let Some(line) = answers.get(&epd(&position)) {
            gap.answer = stored::read_line(&position, line).collect();
        }
    }
    Ok(departures)
}

impl Practice {
    pub(in crate::app) fn of(
        library: &Library,
        player: PlayerId,
        games: &[GameMoves],
        appetite: Appetite,
    ) -> Result<Self> {
        let repertoires = repertoires::both(library, player)?;
        let departures = departures(library, player, &repertoires, games.iter())?;
        let lines =
            Deck::new([repertoires.white.chapters(), repertoires.black.chapters()].concat())?;
        let progress = library.progress(Some(player))?;
        let (homework, answers) = (library.homework(player)?, library.answers(player)?);
        let dropped = progress.dropped.len();
        let schedule = Schedule::new(progress);
        let mut items = Item::of_repertoires(&lines, &schedule, &departures);
        // Where the repertoire has a move, that is the lesson, whatever the engine would play.
        let asked =
            HashSet::<String>::from_iter(items.iter().map(|item| item.cards[0].position.clone()));
        items.extend(
            Item::of_homework(&homework)
                .into_iter()
                .filter(|item| !asked.contains(&item.cards[0].position)),
        );
        let queue = Queue::new(items, &schedule, &answers, appetite, now());
        Ok(Self {
            queue,
            lines,
            homework,
            departures,
            answers,
            dropped,
        })
    }

    /// The exercises that the queue's cards are in, and the queue.
    pub(in crate::app) fn into_deck(
        self,
        library: &Library,
        player: PlayerId,
    ) -> Result<(Deck, Queue)> {
        let wanted = Vec::from_iter(
            self.queue
                .today
                .iter()
                .filter_map(|item| Some(&self.homework[item.homework?])),
        );
        let puzzles = reviews::deck_of(&library.puzzles(player, &wanted)?)?;
        Ok((self.lines.after(puzzles), self.queue))
    }
}

/// `recent` has the ids of the games to show whole, the latest first. By default they are the latest few.
pub(crate) fn overview(
    library: &Library,
    player: Member,
    recent: Option<&[String]>,
) -> Result<Overview> {
    let games = library.moves_of_games(player.id)?;
    let mut totals = library.totals(player.id)?;
    let latest = games
        .iter()
        .filter(|game| totals.contains_key(&game.id))
        .take(RECENT_GAMES);
    let recent = recent.map_or_else(
        || latest.map(|game| game.id.clone()).collect(),
        <[_]>::to_vec,
    );
    let mut restored = reviews::restore(library, player.id, &recent)?;
    let recent = recent
        .iter()
        .rev()
        .filter_map(|id| Some(restored.remove(id)?.0));
    let reviewed = games.iter().filter_map(|game| {
        let (totals, made_by) = totals.remove(&game.id)?;
        Some(ReviewedTotals {
            date: game.facts.date(),
            totals,
            made_by,
        })
    });

    let Practice {
        queue,
        homework,
        departures,
        answers,
        dropped,
        ..
    } = Practice::of(library, player.id, &games, Appetite::default())?;
    let forgotten = departures.all.iter().filter(|one| one.is_by_player());
    let forgotten = Vec::from_iter(forgotten.map(|one| (epd(one.before.end_position()), one.time)));
    let errors = homework
        .iter()
        .map(|one| (&*one.cards[0].position, one.time));
    let errors = errors.chain(
        forgotten
            .iter()
            .map(|(position, time)| (&**position, *time)),
    );
    let opening = |game: &GameMoves| {
        let mut line = Line::new(Chess::new());
        stored::read_line(&Chess::new(), &game.moves)
            .take(OPENING_PLIES)
            .try_for_each(|legal| line.push(legal))
            .ok()?;
        game.start
            .is_none()
            .then_some((line, game.facts.side, game.facts.score))
    };
    Ok(Overview {
        openings: Habit::commonest(
            games
                .iter()
                .take(USUAL_GAMES.get() as usize)
                .filter_map(opening),
        ),
        games: games.len(),
        reviewed: reviewed.collect(),
        recent: Review::of(player.name.clone(), recent.collect()),
        repertoires: BySide {
            white: library.repertoire(player.id, Side::White)?,
            black: library.repertoire(player.id, Side::Black)?,
        },
        retention: Retention::of(&answers, dropped),
        relapses: Relapse::all(errors, &answers),
        departures,
        queue,
        player,
        is_brief: false,
    })
}
