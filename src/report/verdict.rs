//! A position and the moves played in it, in the words and figures that the daemon's page shows.
//! All of it is of one analysis, so that a screen drawn from it cannot contradict itself.

use schemars::JsonSchema;
use serde::Serialize;
use shakmaty::{Chess, Move};

use super::{
    choices::Choice,
    forecast,
    lines::with_its_line,
    mistake::{Mistake, loss_in_short},
    phrases::{out_of_100, percent},
    position::words::{self, Ply},
};
use crate::{
    analysis::{Analysis, RiskAtRating, Verdict},
    chess::{line::Line, notation},
    metric::classify::{Class, Counts},
    study::forecast::Forecast,
};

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
    /// The same in two parts.
    circumstances: Vec<String>,
    traps: Vec<Trap>,
    /// The best moves and the tempting ones, in UCI.
    arrows: Vec<(String, Class)>,
    /// Best first.
    moves: Vec<Row>,
    /// On the request's `move`.
    played: Option<PlayedMove>,
    /// On its `others`.
    others: Vec<PlayedMove>,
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
    /// The same as in `moves`.
    #[serde(flatten)]
    row: Row,
    /// A move that is not ok, but changes little in a decided game, is no mistake.
    is_mistake: bool,
    remark: String,
    /// The start of the remark on a mistake, and what that costs.
    headline: Option<String>,
    cost: Option<String>,
    /// In points of winning chance, if it is a mistake.
    win_loss: f64,
    /// For a player who may still take a bad move back.
    warning: Option<String>,
    /// Both start in the position, and are empty unless the move is a mistake.
    refutation: Vec<Choice>,
    better: Vec<Choice>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "BoardTrap")]
struct Trap {
    /// The tempting move, and its refutation.
    line: Vec<Choice>,
    class: Class,
    chance: Option<String>,
    reason: String,
}

/// A forecast, for the board that shows its position.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Outlook {
    index: f64,
    /// Such as "sharper than a usual game".
    verdict: &'static str,
    summary: String,
    critical: Vec<CriticalPosition>,
}

#[derive(Serialize, JsonSchema)]
struct CriticalPosition {
    /// The moves from the forecast's position.
    line: Vec<Choice>,
    reach: String,
    risk: String,
    trap: Trap,
    best: Choice,
}

impl Trap {
    fn new(position: &Chess, trap: &Verdict, chance: Option<f64>) -> Self {
        Self {
            line: Choice::along(position, &with_its_line(trap)),
            class: trap.class,
            chance: chance.map(percent),
            reason: Mistake::new(position, trap).reason().trim().to_owned(),
        }
    }
}

impl Outlook {
    pub(crate) fn new(line: &Line, found: &Forecast) -> Self {
        let critical = found.critical.iter().map(|one| CriticalPosition {
            line: Choice::along(line.end_position(), &one.path[line.moves().len()..]),
            reach: percent(one.reach),
            risk: percent(one.risk),
            trap: Trap::new(one.state.position(), &one.trap, Some(one.trap_chance)),
            best: Choice::new(one.state.position(), one.trap.best().legal),
        });
        let (scope, total) = (forecast::scope(found), found.total());
        Self {
            index: found.index(),
            verdict: forecast::verdict(found),
            summary: format!(
                "In {scope}, {total:.2} mistakes are expected. {} {}",
                forecast::for_whom(found),
                forecast::in_practice(found)
            ),
            critical: critical.collect(),
        }
    }
}

impl VerdictReport {
    pub(crate) fn new(analysis: &Analysis, played: Option<Move>, others: &[Move]) -> Self {
        let ply = Ply::new(analysis, None);
        let risk = analysis.risk.as_ref();
        let arrow = |(legal, class)| (notation::uci(analysis.position(), legal), class);
        let judged = |&legal: &Move| PlayedMove::new(Ply::new(analysis, Some(legal)));
        Self {
            engine: analysis.engine.clone(),
            depth: words::depth(analysis),
            eval: analysis.eval().map(|eval| eval.to_string()),
            lead: words::lead(analysis),
            gauge: (risk.filter(|_| analysis.poses_a_problem()))
                .map(|risk| out_of_100(risk.blunder)),
            sharpness: analysis.sharpness(),
            counts: analysis.counts(),
            risk: risk.map(|risk| percent(risk.blunder)),
            peers: risk.map(|risk| format!("at {}", words::rating_of(risk))),
            by_rating: risk.map(|risk| risk.by_rating.clone()).unwrap_or_default(),
            notes: ply.observations().iter().map(ToString::to_string).collect(),
            circumstances: ply.circumstances().collect(),
            traps: analysis
                .traps
                .iter()
                .take(words::TRAPS_NAMED)
                .map(|trap| Trap::new(analysis.position(), trap, analysis.chance_of(trap.legal)))
                .collect(),
            arrows: ply.arrows().into_iter().map(arrow).collect(),
            moves: (analysis.moves.iter().map(|one| Row::new(analysis, one))).collect(),
            played: played.as_ref().and_then(judged),
            others: others.iter().filter_map(judged).collect(),
        }
    }
}

impl Row {
    fn new(analysis: &Analysis, verdict: &Verdict) -> Self {
        Self {
            san: notation::san(analysis.position(), verdict.legal),
            uci: notation::uci(analysis.position(), verdict.legal),
            class: verdict.class,
            eval: analysis.for_white(verdict.score).to_string(),
            loss: loss_in_short(verdict),
            chance: analysis.chance_of(verdict.legal).map(percent),
        }
    }
}

impl PlayedMove {
    fn new(ply: Ply) -> Option<Self> {
        let verdict = ply.verdict()?;
        let mistake = ply.mistake();
        let along = |first: &Verdict| match mistake {
            Some(mistake) => Choice::along(mistake.position, &with_its_line(first)),
            None => Vec::new(),
        };
        Some(Self {
            row: Row::new(ply.analysis, verdict),
            is_mistake: verdict.is_mistake(),
            remark: ply.remark().unwrap_or_else(|| no_mistake(ply, verdict)),
            headline: mistake.map(|one| one.headline().to_string()),
            cost: mistake.map(|one| one.cost()),
            win_loss: mistake.map_or(0.0, |_| verdict.win_loss()),
            warning: (mistake.filter(|_| verdict.is_error())).map(|one| one.warning().to_string()),
            refutation: along(verdict),
            better: along(verdict.best()),
        })
    }
}

fn no_mistake(ply: Ply, verdict: &Verdict) -> String {
    let (name, loss) = (ply.name(), loss_in_short(verdict));
    match verdict.class {
        _ if verdict.score == verdict.best().score => format!("{name} is the best move."),
        Class::Ok => format!("{name} is ok. It loses {loss}."),
        class => format!(
            "{name} is {} by its loss ({loss}), but changes little in a decided game.",
            class.name()
        ),
    }
}
