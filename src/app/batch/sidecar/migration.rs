//! Turns a sidecar of format 1 or 2 into the present one. Nothing else knows those formats.
//!
//! Both hold each position's report as `--json` gave it. Format 2 has a line for each, and format 1
//! has a record's reports on the record's own line.

use std::{
    fs::File,
    io::{BufRead, BufReader, BufWriter, Write},
    path::Path,
};

use serde::Deserialize;
use serde_json::{Map, Value, json};
use shakmaty::{Chess, Position, san::SanPlus};
use tempfile::{NamedTempFile, TempPath};

use super::{
    analysis::{StoredAnalysis, StoredRisk},
    header::Header,
    lines::{AnalysisLine, LastLine, RecordLine, StoredPosition, damaged},
    restore,
};
use crate::{
    analysis::{Metrics, Miss, RiskAtRating},
    app::stored::{StoredVerdict, read_move, write_line},
    chess::{
        score::{Eval, Mover, Outcome, Score},
        side::Side,
    },
    engine::evaluator::Work,
    error::{Error, Result},
    input::{RawRecord, names::Name},
    metric::classify::{Class, Flag},
    motif::Reason,
    report::json,
    study::batch::Plan,
};

#[derive(Deserialize)]
#[serde(untagged)]
enum OldLine {
    Record {
        sequence: u64,
        input: usize,
        record: Map<String, Value>,
        reports: Option<Vec<OldReport>>,
    },
    Position {
        position: usize,
        report: Box<OldReport>,
    },
    Last {
        complete: bool,
        records: Option<u64>,
    },
}

#[derive(Deserialize)]
struct OldReport {
    fen: String,
    depth: u8,
    sharpness_range: Option<[f64; 2]>,
    flags: Vec<Flag>,
    moves: Vec<OldMove>,
    risk: Option<OldRisk>,
    metrics: Option<Metrics>,
    played: Option<NamedMove>,
    #[serde(default)]
    alternatives: Vec<NamedMove>,
    work: Work,
}

#[derive(Deserialize)]
struct NamedMove {
    uci: String,
}

#[derive(Deserialize)]
struct OldMove {
    uci: String,
    /// From White's view.
    eval: Eval,
    table: Option<Outcome>,
    loss: f64,
    class: Class,
    depth: u8,
    probability: Option<f64>,
    bad_chance: Option<f64>,
    #[serde(default)]
    bound: bool,
    #[serde(default)]
    line: Vec<String>,
    why: Option<Reason>,
}

#[derive(Deserialize)]
struct OldRisk {
    rating: u16,
    time_control: String,
    blunder: f64,
    expected_loss: f64,
    traps: Vec<OldTrap>,
    miss: Option<Miss>,
    #[serde(default)]
    by_rating: Vec<RiskAtRating>,
}

#[derive(Deserialize)]
struct OldTrap {
    uci: String,
    loss: f64,
    class: Class,
    refutation: Vec<String>,
    why: Option<Reason>,
}

/// A temporary file with all that follows the header. The old file stays as it is.
pub(super) async fn migrate(path: &Path, header: &mut Header) -> Result<TempPath> {
    // Each analysis has its own rating and clock. Today's reading of the tags could contradict them.
    header.options.auto_rating = None;
    let cannot_read = |cause| Error::file("read", path, cause);
    let cannot_write = |cause| Error::file("make a temporary copy of", path, cause);
    let old = BufReader::new(File::open(path).map_err(cannot_read)?);
    let (new, new_path) = NamedTempFile::new().map_err(cannot_write)?.into_parts();
    let mut new = BufWriter::new(new);
    let mut migration = Migration {
        header,
        open: None,
        records: 0,
    };
    for line in old.split(b'\n').skip(1) {
        let line = serde_json::from_slice(&line.map_err(cannot_read)?).ok();
        let text = line.and_then(|line| migration.take(line));
        let text = text.ok_or_else(|| damaged(path))?;
        new.write_all(text.as_bytes()).map_err(cannot_write)?;
        // Lets Ctrl-C through.
        tokio::task::consume_budget().await;
    }
    new.flush().map_err(cannot_write)?;
    Ok(new_path)
}

struct Migration<'a> {
    header: &'a Header,
    /// The latest record, with its analyses as lines. It waits until its list of positions is whole.
    open: Option<(RecordLine, String)>,
    records: u64,
}

impl Migration<'_> {
    /// The new lines that this one completes, or `None` if it is damaged.
    fn take(&mut self, line: OldLine) -> Option<String> {
        match line {
            OldLine::Record {
                sequence,
                input,
                mut record,
                reports,
            } => {
                let finished = self.close_record()?;
                // Format 1 knew only English piece letters.
                let english = json!({"letters": {"given": "en"}});
                record.entry("conventions").or_insert(english);
                let mut record: RawRecord = serde_json::from_value(record.into()).ok()?;
                if let Some(player) = &self.header.options.player {
                    record.players_sides = sides_named(player, &record);
                }
                let line = RecordLine {
                    sequence,
                    input,
                    record,
                    positions: (!self.header.is_dry_run()).then(Vec::new),
                };
                self.open = Some((line, String::new()));
                self.records += 1;
                for (index, report) in reports.into_iter().flatten().enumerate() {
                    self.add_report(index, report)?;
                }
                Some(finished)
            }
            OldLine::Position { position, report } => {
                self.add_report(position, *report).map(|()| String::new())
            }
            OldLine::Last { complete, records } => {
                let records = records.unwrap_or(self.records);
                Some(self.close_record()? + &json::line(&LastLine { complete, records }))
            }
        }
    }

    /// The index is passed on as it is, so that the reader notices a gap.
    fn add_report(&mut self, index: usize, report: OldReport) -> Option<()> {
        let (record, analyses) = self.open.as_mut()?;
        let stored = StoredPosition {
            fen: report.fen.clone(),
            played: report.played.as_ref().map(|played| played.uci.clone()),
            alternatives: report
                .alternatives
                .iter()
                .map(|one| one.uci.clone())
                .collect(),
        };
        *analyses += &json::line(&AnalysisLine {
            position: index,
            analysis: report.into_analysis(&stored.position()?)?,
        });
        record.positions.as_mut()?.push(stored);
        Some(())
    }

    fn close_record(&mut self) -> Option<String> {
        let Some((line, analyses)) = self.open.take() else {
            return Some(String::new());
        };
        // Nothing counts a record's positions, so only its text shows that the last are missing.
        let plan = Plan::new(0, 0, "", line.record.clone(), &self.header.options);
        let stored = line.positions.as_deref().unwrap_or_default();
        let is_cut_short = (1..plan.positions.len()).contains(&stored.len())
            && restore::begins_with(&plan, stored);
        (!is_cut_short).then(|| json::line(&line) + &analyses)
    }
}

/// Format 2 took each name that has all of the player's words.
fn sides_named(player: &str, record: &RawRecord) -> Vec<Side> {
    let (player, tags) = (Name::new(player), record.tags());
    let is_named = |side: &Side| {
        let name = tags.get(side.name());
        name.is_some_and(|name| player.is_part_of(&Name::new(name)))
    };
    Vec::from_iter(Side::BOTH.into_iter().filter(is_named))
}

impl OldReport {
    fn into_analysis(self, position: &Chess) -> Option<StoredAnalysis> {
        let moves = self.moves.iter().map(|one| one.verdict(position));
        let moves: Vec<StoredVerdict> = moves.collect::<Option<_>>()?;
        let traps = self.risk.iter().flat_map(|risk| &risk.traps);
        let traps = traps.map(|trap| trap.verdict(position, &moves));
        let traps = traps.collect::<Option<_>>()?;
        let risk = match self.risk {
            Some(risk) => Some(risk.into_risk(&self.moves, self.played)?),
            None => None,
        };
        Some(StoredAnalysis {
            own_search: moves.first().map(|best| (self.depth, best.score)),
            moves,
            sharpness_range: self.sharpness_range,
            flags: self.flags,
            risk,
            traps,
            metrics: self.metrics,
            work: self.work,
        })
    }
}

impl OldMove {
    fn verdict(&self, position: &Chess) -> Option<StoredVerdict> {
        Some(StoredVerdict {
            uci: self.uci.clone(),
            // The change of view is its own inverse.
            score: Score::<Mover>::new(self.eval).for_white(position.turn()),
            loss: self.loss,
            class: self.class,
            depth: self.depth,
            bound: self.bound,
            table: self.table,
            too_slow: false,
            line: line_in_uci(position, &self.uci, &self.line)?,
            why: self.why.clone(),
        })
    }
}

impl OldTrap {
    fn verdict(&self, position: &Chess, moves: &[StoredVerdict]) -> Option<StoredVerdict> {
        let scored = moves.iter().find(|one| one.uci == self.uci)?;
        Some(StoredVerdict {
            loss: self.loss,
            class: self.class,
            line: line_in_uci(position, &self.uci, &self.refutation)?,
            why: self.why.clone(),
            ..scored.clone()
        })
    }
}

impl OldRisk {
    fn into_risk(self, moves: &[OldMove], played: Option<NamedMove>) -> Option<StoredRisk> {
        let (base, increment) = self.time_control.split_once('+')?;
        let chance = |one: &OldMove| Some((one.uci.clone(), one.probability?));
        // The risk of format 1 took each move's class as certain.
        let bad_chance = |one: &OldMove| {
            let certain = f64::from(one.class == Class::Bad);
            (one.uci.clone(), one.bad_chance.unwrap_or(certain))
        };
        Some(StoredRisk {
            rating: self.rating,
            given: None,
            opponent_lead: 0,
            time_control: [base.parse().ok()?, increment.parse().ok()?],
            chances: moves.iter().filter_map(chance).collect(),
            bad_chances: moves.iter().map(bad_chance).collect(),
            blunder: self.blunder,
            by_rating: self.by_rating,
            expected_loss: self.expected_loss,
            miss: played.map(|played| played.uci).zip(self.miss),
        })
    }
}

/// `sans` follow the move `first`.
fn line_in_uci(position: &Chess, first: &str, sans: &[String]) -> Option<String> {
    let mut position = position.clone();
    position.play_unchecked(read_move(&position, first)?);
    let mut moves = Vec::new();
    for san in sans {
        let legal = san.parse::<SanPlus>().ok()?.san.to_move(&position).ok()?;
        position.play_unchecked(legal);
        moves.push(legal);
    }
    Some(write_line(&moves))
}
