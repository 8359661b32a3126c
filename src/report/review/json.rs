//! What `review` reports. Serialised, it is the documented JSON.

use serde::Serialize;

use super::wording;
use crate::{
    analysis::Miss,
    chess::{continuation, side::Side},
    engine::evaluator::Work,
    human::scale::Rating,
    input::left_out::LeftOut,
    metric::rounded,
    report::{
        departures::DepartureReport,
        position::{MistakeReport, OpeningReport, SCHEMA},
    },
    study::{
        departures::Departures,
        review::{Advice, Comparison, Place, Recurrence, Review, Topic},
    },
};

#[derive(Serialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "Review")
)]
pub(crate) struct ReviewReport {
    schema: u32,
    player: String,
    games: usize,
    /// The player's, but for those that were forced.
    moves: usize,
    complete: bool,
    left_out: LeftOut,
    notes: Vec<String>,
    errors: AgainstPeers,
    periods: Vec<AgainstPeers>,
    phases: Vec<AgainstPeers>,
    openings: Vec<AgainstPeers>,
    themes: Vec<AgainstPeers>,
    standings: Vec<AgainstPeers>,
    time_left: Vec<AgainstPeers>,
    /// Every error, worst first.
    mistakes: Vec<NotableMove>,
    thrown_wins: Vec<NotableMove>,
    unpunished: Vec<NotableMove>,
    recurring: Vec<Recurring>,
    finds: Vec<NotableMove>,
    work_on: Vec<WorkOn>,
    /// Only with a repertoire.
    #[serde(skip_serializing_if = "Option::is_none")]
    departures: Option<Vec<DepartureReport>>,
    /// Oldest first.
    by_game: Vec<GameErrors>,
    work: Work,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(in crate::report) struct AgainstPeers {
    name: String,
    games: usize,
    moves: usize,
    actual: u64,
    expected: f64,
    /// Of actual over expected, at 95%.
    interval: Option<[f64; 2]>,
    weakness: bool,
    strength: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(in crate::report) struct NotableMove {
    file: String,
    record: u64,
    /// In words.
    game: String,
    link: Option<String>,
    /// Of the position before it.
    ply: usize,
    #[serde(flatten)]
    mistake: MistakeReport,
    /// The chance that a peer plays a bad move here.
    risk: f64,
    miss: Option<Miss>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct Recurring {
    /// The latest time.
    #[serde(flatten)]
    latest: NotableMove,
    path: Vec<String>,
    games: usize,
    records: Vec<u64>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct WorkOn {
    text: String,
    /// It is one beyond chance.
    weakness: bool,
    /// In points of winning chance.
    cost: f64,
    examples: Vec<NotableMove>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct GameErrors {
    /// It is the same in every run, and in every export of the game.
    id: String,
    file: String,
    record: u64,
    link: Option<String>,
    side: Side,
    opening: Option<OpeningReport>,
    rating: u16,
    /// The rating before it was converted to Lichess's scale.
    #[serde(skip_serializing_if = "Option::is_none")]
    given: Option<Rating>,
    moves: usize,
    actual: usize,
    expected: f64,
}

impl ReviewReport {
    pub(super) fn new(
        review: &Review,
        left_out: &LeftOut,
        departures: Option<&Departures>,
        notes: &[String],
    ) -> Self {
        let compared = |all: Vec<Comparison>| {
            all.iter()
                .map(|one| AgainstPeers::new(one, review))
                .collect()
        };
        let notable = |places: &[Place]| places.iter().map(NotableMove::new).collect();
        let work_on = |advice: &Advice| WorkOn {
            text: wording::advice(advice, review),
            weakness: advice.is_weakness(),
            cost: rounded(advice.cost, 1),
            examples: notable(&advice.examples),
        };
        let by_game = review.games.iter().map(|game| GameErrors {
            id: game.played.id.clone(),
            file: game.played.source.to_string(),
            record: game.played.record,
            link: game.played.link.clone(),
            side: game.played.side,
            opening: OpeningReport::at(&game.played.game.line().end()),
            rating: game.played.player.rating,
            given: game.played.player.given,
            moves: game.moves.len(),
            actual: game.moves.iter().filter_map(|one| one.error()).count(),
            expected: rounded(game.moves.iter().flat_map(|one| one.expected).sum(), 3),
        });
        Self {
            schema: SCHEMA,
            player: review.player.clone(),
            games: review.games.len(),
            moves: review.moves(),
            complete: review.unfinished == 0,
            left_out: *left_out,
            departures: departures.map(DepartureReport::all),
            notes: notes.to_vec(),
            errors: AgainstPeers::new(&review.compare(Topic::All), review),
            periods: compared(review.periods()),
            phases: compared(review.phases()),
            openings: compared(review.openings()),
            themes: compared(review.kinds()),
            standings: compared(review.standings()),
            time_left: compared(review.times_left()),
            mistakes: notable(&review.errors()),
            thrown_wins: notable(&review.thrown_wins()),
            unpunished: notable(&review.unpunished()),
            recurring: review.recurrences().iter().map(Recurring::new).collect(),
            finds: notable(&review.finds()),
            work_on: review.advice().iter().map(work_on).collect(),
            by_game: by_game.collect(),
            work: review.work,
        }
    }
}

impl AgainstPeers {
    pub(in crate::report) fn new(one: &Comparison, review: &Review) -> Self {
        Self {
            name: wording::topic(&one.topic, review),
            games: one.errors.batches(),
            moves: one.moves,
            actual: one.errors.actual() as u64,
            expected: rounded(one.errors.expected(), 3),
            interval: one.interval().map(|ends| ends.map(|end| rounded(end, 3))),
            weakness: one.is_weakness(),
            strength: one.is_strength(),
        }
    }
}

impl NotableMove {
    pub(in crate::report) fn new(place: &Place) -> Self {
        let moment = place.moment;
        let chances = [moment.own_chance, moment.best_chance].map(Some);
        Self {
            file: place.game.played.source.to_string(),
            record: place.game.played.record,
            game: wording::game(&place.game.played),
            link: place.game.played.link.clone(),
            ply: place.ply,
            mistake: MistakeReport::new(moment.state.position(), &moment.verdict, chances),
            risk: moment.risk,
            miss: moment.miss(),
        }
    }
}

impl Recurring {
    fn new(Recurrence(places): &Recurrence) -> Self {
        let latest = &places[0];
        let line = latest.game.played.game.line();
        Self {
            latest: NotableMove::new(latest),
            path: continuation::sans(line.start(), line.moves()[..=latest.ply].iter().copied()),
            games: places.len(),
            records: places
                .iter()
                .map(|place| place.game.played.record)
                .collect(),
        }
    }
}
