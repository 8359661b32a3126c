//! From a record to the positions that are to be analysed.

use serde::{Deserialize, Serialize};
use shakmaty::{Move, Position};

use super::{Selection, Shard, shard::Dealer};
use crate::{
    analysis::reports::{BySide, Played, PositionReport, Side},
    chess::{
        notation,
        pgn::{self, Variation},
        state::GameState,
    },
    human::Player,
    input::{RawRecord, Record},
};

/// A record's place in the batch, and its reports once it has them. A sidecar holds one to a line.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Entry<Raw = RawRecord, Reports = Vec<PositionReport>> {
    /// Among the records of all inputs, from 0.
    pub sequence: u64,
    /// The index of its input.
    pub input: usize,
    pub record: Raw,
    pub reports: Reports,
}

pub(crate) struct Plan {
    pub sequence: u64,
    pub input: usize,
    pub file: String,
    pub raw: RawRecord,
    /// The record, or a message that names it and says why it is refused.
    pub record: Result<Record, String>,
    pub spots: Vec<Spot>,
    /// `--rating auto` found no rating for a side that is analysed.
    pub lacks_rating: bool,
}

/// One position of a record.
pub(crate) struct Spot {
    pub ply: usize,
    /// Empty on the main line. `6v1/9v2` is the second alternative at ply 9, within the first at ply 6.
    pub path: String,
    pub state: GameState,
    /// The move that its line goes on with. `Some(None)` is a null move.
    pub played: Option<Option<Move>>,
    pub player: Option<Player>,
}

impl Spot {
    /// The move played, where there is no report to take it from.
    pub(crate) fn unscored_move(&self) -> Option<Played> {
        let position = self.state.position();
        self.played.map(|played| match played {
            Some(legal) => Played::Unscored {
                san: notation::san(position, legal),
                uci: notation::uci(position, legal),
            },
            None => Played::Unscored { san: "--".to_owned(), uci: "0000".to_owned() },
        })
    }

    /// The path of the `index`th alternative, from 0, to the move at `ply` of the line at `path`.
    pub(crate) fn branch(path: &str, ply: usize, index: usize) -> String {
        format!("{path}{}{ply}v{}", if path.is_empty() { "" } else { "/" }, index + 1)
    }
}

impl Plan {
    pub(crate) fn new(
        sequence: u64,
        input: usize,
        file: &str,
        raw: RawRecord,
        selection: &Selection,
    ) -> Self {
        let record = raw.read(selection.chess960).map_err(|fault| {
            format!(
                "{file}, record {}, line {}: {}",
                raw.number,
                raw.line + fault.line as u64,
                fault.cause
            )
        });
        let (mut spots, mut lacks_rating) = (Vec::new(), false);
        if let Ok(record) = &record {
            let sides = BySide::new(|side| {
                selection.includes_side(record, side).then(|| selection.player(record, side))
            });
            lacks_rating =
                Side::BOTH.iter().any(|&side| matches!(sides.get(side), Some(Some((_, false)))));
            let mut walk = Walk { selection, sides, spots: &mut spots };
            walk.line(&record.game.main_line, GameState::new(record.game.start.clone()), 0, "");
        }
        Self { sequence, input, file: file.to_owned(), raw, record, spots, lacks_rating }
    }

    /// Each legal move is a search, and so is each position.
    fn cost(&self) -> u64 {
        1 + self.spots.iter().map(|spot| 1 + spot.state.choices() as u64).sum::<u64>()
    }
}

struct Walk<'a> {
    selection: &'a Selection,
    /// `None` for a side that is left out.
    sides: BySide<Option<Option<(Player, bool)>>>,
    spots: &'a mut Vec<Spot>,
}

impl Walk<'_> {
    /// A variation's first position belongs to the line that it branches from.
    fn line(&mut self, variation: &Variation, mut state: GameState, first_ply: usize, path: &str) {
        let selection = self.selection;
        for index in 0..=variation.nodes.len() {
            let (ply, node) = (first_ply + index, variation.nodes.get(index));
            let is_wanted = (index > 0 || path.is_empty())
                && selection.includes_ply(ply)
                && !(selection.r#final && node.is_some());
            if is_wanted && let Some(player) = self.sides.get(state.position().turn().into()) {
                let (played, player) =
                    (node.map(|node| node.played), player.map(|(player, _)| player));
                self.spots.push(Spot {
                    ply,
                    path: path.to_owned(),
                    state: state.clone(),
                    played,
                    player,
                });
            }
            let Some(node) = node else { return };
            if !(selection.mainline || selection.r#final) {
                for (index, alternative) in node.alternatives.iter().enumerate() {
                    self.line(alternative, state.clone(), ply, &Spot::branch(path, ply, index));
                }
            }
            state = match node.played {
                Some(legal) => state.after(legal),
                None => pgn::after(state.position(), None).map_or(state, GameState::new),
            };
        }
    }
}

/// Numbers the records of a batch, and plans those of one shard.
pub(crate) struct Planner {
    selection: Selection,
    shard: Shard,
    dealer: Dealer,
    sequence: u64,
}

impl Planner {
    pub(crate) fn new(selection: Selection, shard: Shard) -> Self {
        Self { selection, shard, dealer: Dealer::new(shard.count), sequence: 0 }
    }

    /// `None` if the record is another shard's.
    pub(crate) fn plan(&mut self, input: usize, file: &str, raw: RawRecord) -> Option<Plan> {
        let plan = Plan::new(self.sequence, input, file, raw, &self.selection);
        self.sequence += 1;
        (self.shard.count == 1 || self.dealer.deal(plan.cost()) == self.shard.index).then_some(plan)
    }
}
