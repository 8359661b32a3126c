//! The lines that follow a sidecar's header.

use std::path::Path;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use shakmaty::{Chess, Move, uci::UciMove};

use super::analysis::StoredAnalysis;
use crate::{
    app::stored::{read_move, write_move},
    chess::fen,
    error::Error,
    input::RawRecord,
    study::batch::{Plan, PlannedPosition},
};

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct RecordLine {
    /// Among the records of all inputs, from 0.
    pub sequence: u64,
    /// The index of its input.
    pub input: usize,
    pub record: RawRecord,
    /// They are listed since another release may read the record's text differently. A dry run has no list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub positions: Option<Vec<StoredPosition>>,
}

/// A position, and the moves that its record plays there, in UCI.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct StoredPosition {
    pub fen: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub played: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct AnalysisLine {
    /// Its index in its record's list.
    pub position: usize,
    pub analysis: StoredAnalysis,
}

#[derive(Serialize, Deserialize)]
pub(super) struct LastLine {
    pub complete: bool,
    /// How many the sidecar holds.
    pub records: u64,
}

impl RecordLine {
    pub(super) fn new(plan: &Plan, is_dry_run: bool) -> Self {
        let positions = plan.positions.iter().map(StoredPosition::new);
        Self {
            sequence: plan.sequence,
            input: plan.input,
            record: plan.raw.clone(),
            positions: (!is_dry_run).then(|| positions.collect()),
        }
    }
}

impl StoredPosition {
    fn new(planned: &PlannedPosition) -> Self {
        let or_null = |played: Option<Move>| played.map_or(UciMove::Null.to_string(), write_move);
        let alternatives = planned.alternatives.iter();
        Self {
            fen: fen::write(planned.state.position()),
            played: planned.played.map(or_null),
            alternatives: alternatives.map(|&(_, legal)| write_move(legal)).collect(),
        }
    }

    pub(super) fn position(&self) -> Option<Chess> {
        fen::playable_position(fen::read_setup(&self.fen).ok()?, false).ok()
    }

    /// `Some(None)` is a null move.
    pub(super) fn played_in(&self, position: &Chess) -> Option<Option<Move>> {
        self.played.as_ref().map(|uci| read_move(position, uci))
    }

    pub(super) fn is(&self, planned: &PlannedPosition) -> bool {
        let position = planned.state.position();
        self.fen == fen::write(position) && self.played_in(position) == planned.played
    }
}

pub(in crate::app::batch) fn damaged(sidecar: &Path) -> Error {
    Error::Input(format!(
        "{} is damaged or cut short: run that shard again with --resume",
        sidecar.display()
    ))
}

/// A line without its end was cut short, however whole it looks.
pub(super) fn parse<Line: DeserializeOwned>(line: &[u8]) -> Option<Line> {
    serde_json::from_slice(line.strip_suffix(b"\n")?).ok()
}
