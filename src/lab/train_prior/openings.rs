//! Fits the table of popular openings: for each move, the shift that takes the network's guess to
//! how often it was played. The fewer the games, the nearer a shift stays to nothing.

use std::collections::{BTreeMap, HashMap};

use shakmaty::{MoveList, Position};

use super::games::{Result, Turn, turns};
use crate::human::{
    features::Features,
    network::{Dials, Network, Question, known_skill},
    odds::softmax,
    openings::{self, Entry, SHIFT_UNIT},
};

const PLIES: usize = 24;
const LEAST_GAMES: u32 = 12;
/// A move that was played less often keeps the network's guess.
const LEAST_PLAYS: u32 = 2;
/// Fashions change.
const WEIGHT_OF_DATED: f64 = 0.5;
/// Players whose ratings round alike share one guess.
const BAND: u16 = 200;
/// One over the variance that is expected of a shift's level, and of its slope.
const STIFFNESS: [f64; 2] = [4.0, 25.0];
const ROUNDS: usize = 150;

/// The players of one band and age in one position.
struct Group {
    skill: f64,
    logits: Vec<f64>,
    /// The weight of the games in which each move was played.
    played: Vec<f64>,
}

struct Tally {
    moves: MoveList,
    plays: Vec<u32>,
    groups: BTreeMap<(u16, bool), Group>,
}

impl Tally {
    fn new(turn: &Turn) -> Self {
        let moves = turn.position.legal_moves();
        Self {
            plays: vec![0; moves.len()],
            moves,
            groups: BTreeMap::new(),
        }
    }

    fn add(&mut self, network: &Network, turn: &Turn) {
        let Some(played) = self.moves.iter().position(|&one| one == turn.played) else {
            return;
        };
        let mut player = turn.player;
        player.rating = (player.rating + BAND / 2) / BAND * BAND;
        let group = self.groups.entry((player.rating, turn.dated));
        let group = group.or_insert_with(|| {
            let (_, features) = Features::of(&turn.position, &turn.recent);
            let dials = Dials::in_training(&player, turn.dated);
            Group {
                skill: known_skill(&player),
                logits: network.logits(Question::Choice, &network.sums(&features), &dials),
                played: vec![0.0; self.moves.len()],
            }
        });
        group.played[played] += if turn.dated { WEIGHT_OF_DATED } else { 1.0 };
        self.plays[played] += 1;
    }

    /// The likeliest shifts of the `free` moves, by Newton's steps on each shift alone. All take
    /// their steps at once, so each takes a short one.
    fn shifts(&self, free: &[usize]) -> Vec<[f64; 2]> {
        let mut shifts = vec![[0.0; 2]; self.moves.len()];
        for _ in 0..ROUNDS {
            let mut slopes = vec![[0.0; 2]; shifts.len()];
            let mut curvatures = vec![STIFFNESS; shifts.len()];
            for group in self.groups.values() {
                let games: f64 = group.played.iter().sum();
                let shifted = group.logits.iter().zip(&shifts);
                let chances = softmax(
                    shifted.map(|(logit, [level, slope])| logit + level + slope * group.skill),
                );
                for &index in free {
                    let expected = games * chances[index];
                    for (axis, factor) in [1.0, group.skill].into_iter().enumerate() {
                        slopes[index][axis] += factor * (group.played[index] - expected);
                        curvatures[index][axis] +=
                            factor * factor * expected * (1.0 - chances[index]);
                    }
                }
            }
            for &index in free {
                for axis in 0..2 {
                    let slope = slopes[index][axis] - STIFFNESS[axis] * shifts[index][axis];
                    shifts[index][axis] += 0.3 * (slope / curvatures[index][axis]).clamp(-1.0, 1.0);
                }
            }
        }
        shifts
    }

    fn entries(&self, position: u64) -> Vec<Entry> {
        // An entry names only the squares, so it cannot tell promotions apart.
        let is_free =
            |&index: &usize| self.plays[index] >= LEAST_PLAYS && !self.moves[index].is_promotion();
        let free: Vec<usize> = (0..self.moves.len()).filter(is_free).collect();
        let shifts = self.shifts(&free);
        let games: u32 = self.plays.iter().sum();
        let entry = |&index: &usize| Entry {
            position,
            squares: openings::squares(self.moves[index]),
            games: games.try_into().unwrap_or(u16::MAX),
            shift: shifts[index].map(|shift| (shift / SHIFT_UNIT).round() as i16),
        };
        free.iter().map(entry).collect()
    }
}

/// The inverse of `Entry::unpack`.
fn pack(entry: &Entry) -> Vec<u8> {
    let [level, slope] = entry.shift.map(i16::to_le_bytes);
    let rest = [entry.squares, entry.games.to_le_bytes(), level, slope];
    [&entry.position.to_le_bytes(), rest.as_flattened()].concat()
}

/// The packed table. Bullet is left out: its openings are played before the reply is seen.
pub(super) fn table(network: &Network, games: &[String]) -> Result<Vec<u8>> {
    let thoughtful = |game| -> Result<Vec<Turn>> {
        let mut turns = turns(game, PLIES)?;
        turns.retain(|turn| turn.player.leisure() > -1.0);
        Ok(turns)
    };
    let mut counts: HashMap<u64, u32> = HashMap::new();
    for game in games {
        for turn in thoughtful(game)? {
            *counts.entry(openings::key(&turn.position)).or_default() += 1;
        }
    }
    let mut tallies = BTreeMap::new();
    for game in games {
        for turn in thoughtful(game)? {
            let key = openings::key(&turn.position);
            if counts[&key] >= LEAST_GAMES {
                let tally = tallies.entry(key).or_insert_with(|| Tally::new(&turn));
                tally.add(network, &turn);
            }
        }
    }
    let entries = tallies.iter().flat_map(|(&key, tally)| tally.entries(key));
    let mut entries: Vec<Entry> = entries.collect();
    entries.sort_unstable();
    eprintln!("{} openings, {} moves", tallies.len(), entries.len());
    Ok(entries.iter().flat_map(pack).collect())
}
