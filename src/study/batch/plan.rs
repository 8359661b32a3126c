//! From a record to the positions that are to be analysed.

use shakmaty::{Move, Position};

use super::{
    options::PlanOptions,
    path::variation_path,
    shard::{Loads, Shard},
};
use crate::{
    chess::{
        pgn::{self, Fault, Node, Variation},
        side::{BySide, Side},
        state::GameState,
    },
    human::Player,
    input::{RawRecord, Record},
};

/// A record, and those of its positions that are to be analysed.
pub(crate) struct Plan {
    /// Among the records of all inputs, from 0.
    pub sequence: u64,
    /// The index of its input.
    pub input: usize,
    pub file: String,
    pub raw: RawRecord,
    /// The record, or a message that names it and says why it is refused.
    pub record: Result<Record, String>,
    /// Why it is refused, or the illegal move before which it is cut off.
    pub fault: Option<Fault>,
    pub positions: Vec<PlannedPosition>,
}

/// One position of a record.
pub(crate) struct PlannedPosition {
    pub ply: usize,
    /// Empty on the main line. `6v1/9v2` is the second alternative at ply 9, within the first at ply 6.
    pub path: String,
    pub state: GameState,
    /// The move that its line goes on with. `Some(None)` is a null move.
    pub played: Option<Option<Move>>,
    /// The path and the first move of each variation that branches off here.
    pub alternatives: Vec<(String, Move)>,
    /// Set only if ratings come from the record.
    pub player: Option<Player>,
}

impl PlannedPosition {
    /// The same position, as each variation that branches off here has it.
    pub(crate) fn in_variations(&self) -> impl Iterator<Item = Self> {
        self.alternatives.iter().map(|(path, first)| Self {
            ply: self.ply,
            path: path.clone(),
            state: self.state.clone(),
            played: Some(Some(*first)),
            alternatives: Vec::new(),
            player: self.player,
        })
    }

    /// Each move that the record plays here.
    pub(crate) fn moves(&self) -> impl Iterator<Item = Move> {
        let alternatives = self.alternatives.iter().map(|(_, legal)| *legal);
        self.played.flatten().into_iter().chain(alternatives)
    }
}

impl Plan {
    pub(crate) fn new(
        sequence: u64,
        input: usize,
        file: &str,
        raw: RawRecord,
        options: &PlanOptions,
    ) -> Self {
        let read = raw.read(options.chess960);
        Self::of_record(sequence, input, file, raw, read, options)
    }

    /// The same record of the batch, with another reading of its text.
    pub(crate) fn with_record(&self, read: Result<Record, Fault>, options: &PlanOptions) -> Self {
        Self::of_record(
            self.sequence,
            self.input,
            &self.file,
            self.raw.clone(),
            read,
            options,
        )
    }

    fn of_record(
        sequence: u64,
        input: usize,
        file: &str,
        raw: RawRecord,
        read: Result<Record, Fault>,
        options: &PlanOptions,
    ) -> Self {
        let fault = match &read {
            Ok(record) => record.fault.clone(),
            Err(fault) => Some(fault.clone()),
        };
        let record =
            read.map_err(|fault| format!("{}: {}", raw.place(file, fault.line), fault.cause));
        let mut positions = Vec::new();
        if let Ok(record) = &record {
            let mut walk = Walk {
                options,
                is_included: BySide::new(|side| options.includes_side(&raw, side)),
                players: BySide::new(|side| options.player(record, side)),
                positions: &mut positions,
            };
            let start = GameState::new(record.game.start.clone());
            walk.line(&record.game.main_line, start, 0, "");
        }
        Self {
            sequence,
            input,
            file: file.to_owned(),
            raw,
            record,
            fault,
            positions,
        }
    }

    /// Whether a stand-in was used for a rating that was to come from the record.
    pub(crate) fn lacks_rating(&self) -> bool {
        let lacks = |record: &Record| self.rated_sides().any(|side| record.rating(side).is_none());
        self.record.as_ref().is_ok_and(lacks)
    }

    /// The side to move in each position whose rating comes from the record.
    fn rated_sides(&self) -> impl Iterator<Item = Side> {
        let rated = self.positions.iter().filter(|one| one.player.is_some());
        rated.map(|one| one.state.position().turn().into())
    }

    /// Each legal move is a search, and so is each position.
    fn cost(&self) -> u64 {
        let searches = |planned: &PlannedPosition| 1 + planned.state.choices() as u64;
        1 + self.positions.iter().map(searches).sum::<u64>()
    }
}

/// Collects the wanted positions of a game's tree.
struct Walk<'a> {
    options: &'a PlanOptions,
    is_included: BySide<bool>,
    players: BySide<Option<Player>>,
    positions: &'a mut Vec<PlannedPosition>,
}

impl Walk<'_> {
    /// A variation's first position belongs to the line that it branches from.
    fn line(&mut self, variation: &Variation, mut state: GameState, first_ply: usize, path: &str) {
        let options = self.options;
        let follows_variations = !(options.mainline || options.r#final);
        for index in 0..=variation.nodes.len() {
            let ply = first_ply + index;
            let node = variation.nodes.get(index);
            let side = state.position().turn().into();
            let is_wanted = (index > 0 || path.is_empty())
                && *self.is_included.get(side)
                && options.includes_ply(ply)
                && !(options.r#final && node.is_some());
            if is_wanted {
                let branching = node.filter(|_| follows_variations);
                self.positions.push(PlannedPosition {
                    ply,
                    path: path.to_owned(),
                    state: state.clone(),
                    played: node.map(|node| node.played),
                    alternatives: branching
                        .map_or(Vec::new(), |node| alternatives(node, path, ply)),
                    player: *self.players.get(side),
                });
            }
            let Some(node) = node else { return };
            if follows_variations {
                for (index, alternative) in own_variations(node) {
                    self.line(
                        alternative,
                        state.clone(),
                        ply,
                        &variation_path(path, ply, index),
                    );
                }
            }
            state = match node.played {
                Some(legal) => state.after(legal),
                None => pgn::after(state.position(), None).map_or(state, GameState::new),
            };
        }
    }
}

/// With their indices, and without the engine's lines that an earlier annotation added.
fn own_variations(node: &Node) -> impl Iterator<Item = (usize, &Variation)> {
    let variations = node.alternatives.iter().enumerate();
    variations.filter(|(_, variation)| !pgn::engine_line::is_untouched(variation))
}

/// A variation's first move may have alternatives of its own, which start from the same position.
fn alternatives(node: &Node, path: &str, ply: usize) -> Vec<(String, Move)> {
    let mut found = Vec::new();
    for (index, variation) in own_variations(node) {
        let Some(first) = variation.nodes.first() else {
            continue;
        };
        let path = variation_path(path, ply, index);
        found.extend(first.played.map(|legal| (path.clone(), legal)));
        found.extend(alternatives(first, &path, ply));
    }
    found
}

/// Numbers the records of a batch, and plans those of one shard.
pub(crate) struct Planner {
    options: PlanOptions,
    shard: Shard,
    loads: Loads,
    sequence: u64,
}

impl Planner {
    pub(crate) fn new(options: PlanOptions, shard: Shard) -> Self {
        Self {
            options,
            shard,
            loads: Loads::new(shard.count),
            sequence: 0,
        }
    }

    #[cfg(feature = "server")]
    pub(crate) fn player(&self) -> Option<&str> {
        self.options.player.as_deref()
    }

    /// `None` if the record is another shard's.
    pub(crate) fn plan(&mut self, input: usize, file: &str, raw: RawRecord) -> Option<Plan> {
        let plan = Plan::new(self.sequence, input, file, raw, &self.options);
        self.sequence += 1;
        (self.shard.count == 1 || self.loads.assign(plan.cost()) == self.shard.index)
            .then_some(plan)
    }
}
