//! A position and the move played in it, in the words and figures that a page shows.

use schemars::JsonSchema;
use serde::Serialize;
use shakmaty::Move;

use super::{
    choices::Choice,
    coaching,
    mistake::{self, Mistake, describe_trap},
    phrases::{explain, percent, plain, rating_of},
    position::{MoveReport, PositionReport, REFUTATION_PLIES},
};
use crate::{
    analysis::{Analysis, RiskAtRating, Verdict},
    metric::classify::{Class, Counts},
};

const GOOD_ARROWS: usize = 3;
const TRAPS: usize = 2;

#[derive(Serialize, JsonSchema)]
pub(crate) struct VerdictReport {
    engine: String,
    depth: u8,
    eval: Option<String>,
    /// White's winning chance, and the risk where there is something to find, out of 100.
    lead: u8,
    gauge: Option<u8>,
    sharpness: Option<f64>,
    counts: Counts,
    risk: Option<String>,
    /// Whose risk that is.
    peers: Option<String>,
    by_rating: Vec<RiskAtRating>,
    notes: Vec<String>,
    /// The best moves and the tempting ones, in UCI.
    arrows: Vec<(String, Class)>,
    /// Best first.
    moves: Vec<Row>,
    played: Option<PlayedMove>,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    san: String,
    uci: String,
    class: Class,
    eval: String,
    loss: String,
    chance: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct PlayedMove {
    /// A loss that changes nothing in a decided game is ok here.
    class: Class,
    remark: String,
    /// In points of winning chance.
    win_loss: f64,
    /// For a player who may still take a bad move back.
    warning: Option<String>,
    /// Both start in the position, and are empty unless the move is a mistake.
    refutation: Vec<Choice>,
    better: Vec<Choice>,
}

impl VerdictReport {
    pub(crate) fn new(analysis: &Analysis, played: Option<Move>) -> Self {
        let report = PositionReport::new(analysis, played);
        let risk = report.risk.as_ref();
        let traps = Vec::from_iter(risk.iter().flat_map(|risk| risk.traps.iter().take(TRAPS)));
        let good = report.moves_of(Class::Ok).take(GOOD_ARROWS);
        let mut notes = Vec::from_iter(
            report
                .table_verdict()
                .map(|said| format!("Result: {said}.")),
        );
        notes.extend(
            mistake::flags(&report)
                .into_iter()
                .map(|flag| explain(flag).to_owned()),
        );
        notes.extend(
            traps
                .iter()
                .map(|trap| format!("Tempting: {}", plain(&describe_trap(&report, trap)))),
        );
        let verdict = played.and_then(|played| analysis.verdict_on(played));
        Self {
            engine: analysis.engine.clone(),
            depth: report.depth,
            eval: report.eval.map(|eval| eval.to_string()),
            lead: report.lead(),
            gauge: (risk.filter(|_| report.poses_a_problem()))
                .map(|risk| (100.0 * risk.blunder).round() as u8),
            sharpness: report.sharpness,
            counts: report.counts,
            risk: risk.map(|risk| percent(risk.blunder)),
            peers: risk.map(|risk| format!("at Lichess {}", rating_of(risk))),
            by_rating: risk.map(|risk| risk.by_rating.clone()).unwrap_or_default(),
            notes,
            arrows: (traps.iter().map(|trap| (trap.uci.clone(), trap.class)))
                .chain(good.map(|one| (one.uci.clone(), one.class)))
                .collect(),
            moves: report
                .moves
                .iter()
                .map(|one| Row::new(&report, one))
                .collect(),
            played: verdict.map(|verdict| PlayedMove::new(analysis, &report, verdict)),
        }
    }
}

impl Row {
    fn new(report: &PositionReport, one: &MoveReport) -> Self {
        Self {
            san: one.san.clone(),
            uci: one.uci.clone(),
            class: one.class,
            eval: one.eval.to_string(),
            loss: report.loss_in_short(one),
            chance: one.probability.map(percent),
        }
    }
}

impl PlayedMove {
    fn new(analysis: &Analysis, report: &PositionReport, verdict: &Verdict) -> Self {
        let (played, best) = (verdict, verdict.best());
        let position = analysis.position();
        let Some(mistake) = Mistake::played_in(report) else {
            let name = report.numbered_move();
            let loss = report
                .played()
                .map(|one| report.loss_in_short(one))
                .unwrap_or_default();
            return Self {
                class: Class::Ok,
                remark: match played.class {
                    _ if played.score == best.score => format!("{name} is the best move."),
                    Class::Ok => format!("{name} is ok. It loses {loss}."),
                    _ => format!("{name} is not the best, but changes little in a decided game."),
                },
                win_loss: 0.0,
                warning: None,
                refutation: Vec::new(),
                better: Vec::new(),
            };
        };
        Self {
            class: played.class,
            remark: plain(&format!("{}. {}", mistake.headline(), mistake.details())),
            win_loss: mistake.gravity(),
            warning: (verdict.is_error()).then(|| plain(&coaching::warning(position, verdict))),
            refutation: Choice::along(position, &played.with_line(1 + REFUTATION_PLIES)),
            better: Choice::along(position, &best.with_line(1 + REFUTATION_PLIES)),
        }
    }
}
