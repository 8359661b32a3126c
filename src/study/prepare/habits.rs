//! What an opponent plays and where they score worst, which their games tell without an engine.

use shakmaty::{Color, Move, Position};

use super::parameters::PREPARE;
use crate::{
    chess::{
        line::Line,
        side::Side,
        state::GameState,
        tree::{
            Tree,
            tally::Tally,
            walk::{Visit, Walk},
        },
    },
    metric::evidence,
    study::repertoire::Opponent,
};

#[derive(Clone)]
pub(crate) struct Habits {
    /// Their games that had the given moves.
    pub games: Tally,
    /// Their commonest moves, each before those that follow it.
    pub moves: Vec<Habit>,
    /// The worst first, allowing for chance.
    pub weak_spots: Vec<WeakSpot>,
}

#[derive(Clone)]
pub(crate) struct Habit {
    /// It ends with their move.
    pub path: Vec<Move>,
    pub games: Tally,
    /// The games in which they had the choice.
    pub out_of: u32,
}

#[derive(Clone)]
pub(crate) struct WeakSpot {
    pub path: Vec<Move>,
    pub games: u32,
    pub score: f64,
    /// It holds their true score nineteen times in twenty.
    pub interval: [f64; 2],
    pub is_beyond_chance: bool,
    /// How far below their usual score they are likely to stay there.
    pub likely_deficit: f64,
}

/// A position that recurs in their games.
pub(super) struct Recurring {
    pub state: GameState,
    /// The commonest way there, the given moves included.
    pub path: Vec<Move>,
}

pub(super) fn recurring(games: &Tree, given: &Line) -> Vec<Recurring> {
    let walk = Walk::new(games, given.end(), |position, branch| {
        let count = branch.tally().games;
        let share = f64::from(count) / f64::from(games.tally(position).games);
        (count >= PREPARE.recurring_games).then_some(share)
    });
    let visits = walk.visits.iter().enumerate();
    let position = |(index, visit): (usize, &Visit)| Recurring {
        state: visit.state.clone(),
        path: [given.moves(), &walk.path(index)].concat(),
    };
    visits.map(position).collect()
}

impl Habits {
    /// `side` is ours.
    pub(crate) fn of(opponent: &Opponent, given: &Line, side: Side) -> Option<Self> {
        let games = &*opponent.games;
        let theirs = !side.colour();
        let positions = recurring(games, given);
        let usual_score = games.tally(given.start()).score(theirs);
        opponent.has_enough_games().then(|| Self {
            games: games.tally(given.end_position()),
            moves: commonest_moves(games, &positions, theirs),
            weak_spots: usual_score.map_or_else(Vec::new, |usual| {
                weak_spots(games, &positions, theirs, usual)
            }),
        })
    }
}

fn commonest_moves(games: &Tree, positions: &[Recurring], theirs: Color) -> Vec<Habit> {
    let mut habits = Vec::new();
    for Recurring { state, path } in positions {
        let position = state.position();
        let branches = games
            .branches(position)
            .filter(|_| position.turn() == theirs);
        habits.extend(branches.map(|branch| Habit {
            path: [&path[..], &[branch.played]].concat(),
            games: branch.tally(),
            out_of: games.tally(position).games,
        }));
    }
    habits.retain(|habit| habit.games.games >= PREPARE.recurring_games);
    let weight = |habit: &Habit| {
        f64::from(habit.games.games) * PREPARE.ply_discount.powi(habit.path.len() as i32)
    };
    habits.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    habits.truncate(PREPARE.habits_listed);

    // Each path sorts by the rank of the commonest habit that shares each of its beginnings.
    let commonest = habits.clone();
    habits.sort_by_cached_key(|habit| {
        let rank = |plies| {
            let beginning = &habit.path[..plies];
            commonest
                .iter()
                .position(|other| other.path.starts_with(beginning))
        };
        Vec::from_iter((1..=habit.path.len()).map(rank))
    });
    habits
}

fn weak_spots(games: &Tree, positions: &[Recurring], theirs: Color, usual: f64) -> Vec<WeakSpot> {
    let spot = |Recurring { state, path }: &Recurring| {
        let tally = games.tally(state.position());
        let count = tally.finished();
        let score = tally
            .score(theirs)
            .filter(|_| count >= PREPARE.least_games_for_a_score)?;
        let shortfall = evidence::standard_errors(usual - score, usual, count);
        let trust = f64::from(count) / (f64::from(count) + PREPARE.prior_games);
        let spot = WeakSpot {
            path: path.clone(),
            games: count,
            score,
            interval: evidence::interval(score, count),
            is_beyond_chance: shortfall >= PREPARE.certain_shortfall,
            likely_deficit: (usual - score) * trust,
        };
        (shortfall >= PREPARE.notable_shortfall).then_some(spot)
    };
    let mut found: Vec<WeakSpot> = positions.iter().filter_map(spot).collect();
    found.sort_by(|a, b| b.likely_deficit.total_cmp(&a.likely_deficit));

    let mut spots: Vec<WeakSpot> = Vec::new();
    for spot in found {
        let is_in_line_with = |other: &WeakSpot| {
            other.path.starts_with(&spot.path) || spot.path.starts_with(&other.path)
        };
        if spots.len() < PREPARE.weak_spots_listed && !spots.iter().any(is_in_line_with) {
            spots.push(spot);
        }
    }
    spots
}
