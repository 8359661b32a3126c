//! The documented JSON of a position and of a move, which is also what the library exports.

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Move, Position};

use super::words;
use crate::{
    analysis::{self, Analysis, Metrics, Miss, RiskAtRating, Verdict},
    chess::{
        continuation, fen, notation,
        score::{Eval, Outcome},
        side::Side,
        state::{GameState, Status},
    },
    engine::evaluator::{Limit, Work},
    human::{Player, scale::Rating},
    metric::{
        classify::{Class, Counts, Flag, Thresholds},
        rounded,
    },
    motif::Reason,
    report::lines::REFUTATION_PLIES,
    study::batch::PlannedPosition,
};

pub(crate) const SCHEMA: u32 = 1;

/// How sharp one position is.
///
/// ```
/// fn headline(report: &line_sharpness::PositionReport) -> Option<String> {
///     let best = report.moves.first()?;
///     Some(format!("{} ({}), sharpness {:.2}", best.san, best.eval, report.sharpness?))
/// }
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "Position")
)]
#[non_exhaustive]
pub struct PositionReport {
    pub(crate) schema: u32,
    pub(crate) engine: EngineName,
    /// The depth that was asked for, or under another limit the depth that the position reached.
    pub depth: u8,
    pub(crate) settings: ReportSettings,
    /// The position.
    pub fen: String,
    /// The last named position that the game has passed.
    pub(crate) opening: Option<OpeningReport>,
    pub(crate) turn: Side,
    /// Whether the game goes on.
    pub status: Status,
    /// The best move's score, from White's view. A finished game has none.
    pub eval: Option<Eval>,
    /// The result for the side to move, where endgame tables cover the position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<Outcome>,
    /// How many moves are in each class.
    pub counts: Counts,
    /// bad / (ok + bad). A finished game has none, nor has a report on the likely moves alone.
    pub sharpness: Option<f64>,
    /// Where a deeper search will probably put `sharpness`.
    pub sharpness_range: Option<[f64; 2]>,
    /// Reasons not to take `sharpness` at its word.
    pub flags: Vec<Flag>,
    /// Every legal move, best first.
    pub moves: Vec<MoveReport>,
    /// If only the likely moves were scored, the chance of the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) unscored: Option<f64>,
    /// How likely a person is to go wrong, if a rating was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<Risk>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) metrics: Option<Metrics>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) played: Option<Played>,
    /// The entries in `moves` of the first moves of the variations that branch off here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) alternatives: Vec<MoveReport>,
    /// What this report cost.
    pub work: Work,
}

/// One legal move and what it costs.
///
/// ```
/// use line_sharpness::{Class, MoveReport};
///
/// fn is_tempting_mistake(candidate: &MoveReport) -> bool {
///     candidate.class == Class::Bad && candidate.probability > Some(0.1)
/// }
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "Move")
)]
#[non_exhaustive]
pub struct MoveReport {
    /// The move in standard algebraic notation.
    pub san: String,
    /// The move as engines write it.
    pub uci: String,
    /// Its score, from White's view.
    pub eval: Eval,
    /// The result for the mover, where endgame tables cover the position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<Outcome>,
    /// How much worse it is than the best move.
    pub loss: f64,
    /// The class of that loss.
    pub class: Class,
    /// The depth it was searched to, or 0 if the rules gave its score.
    pub depth: u8,
    /// The chance that a person plays it, if a rating was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
    /// The chance that a deep search finds it bad if they do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bad_chance: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) bound: bool,
    /// The engine's line after it, in SAN.
    #[serde(default)]
    pub(crate) line: Vec<String>,
    /// Why it is a mistake, if it is one that was played or is a trap.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) why: Option<Reason>,
}

/// How a person of some rating fares in a position.
///
/// ```
/// fn warning(risk: &line_sharpness::Risk) -> String {
///     format!("{:.0}% of players rated {} go wrong", 100.0 * risk.blunder, risk.rating)
/// }
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Risk {
    /// The person's rating, on Lichess's scale.
    pub rating: u16,
    /// The rating as it was given, if that was on another scale.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) given: Option<Rating>,
    /// In seconds.
    pub(crate) time_control: String,
    /// The chance of a bad move.
    pub blunder: f64,
    /// The mean loss, with each move weighed by its chance.
    pub expected_loss: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) beyond_the_data: bool,
    /// The likeliest moves that are not ok.
    pub(crate) traps: Vec<Trap>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) miss: Option<Miss>,
    /// The chance of a bad move across the ratings that the model covers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) by_rating: Vec<RiskAtRating>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct Trap {
    #[serde(flatten)]
    played: MoveReport,
    /// The first few moves of its `line`.
    refutation: Vec<String>,
}

/// A move that was played, beside the best, as a review and a repertoire list it.
#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct MistakeReport {
    /// Before the move.
    fen: String,
    pub played: MoveReport,
    pub best: MoveReport,
    /// In points of winning chance.
    win_loss: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct EngineName {
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "Settings")
)]
pub(crate) struct ReportSettings {
    #[serde(flatten)]
    pub thresholds: Thresholds,
    pub exhaustive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub movetime: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub(crate) enum Played {
    Scored(MoveReport),
    /// A null move, or a move on from a draw that nobody claimed.
    Unscored {
        san: String,
        uci: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "Opening")
)]
pub(crate) struct OpeningReport {
    eco: String,
    name: String,
}

impl OpeningReport {
    pub(crate) fn at(state: &GameState) -> Option<Self> {
        state.opening().map(|opening| Self {
            eco: opening.eco.to_owned(),
            name: opening.name.to_owned(),
        })
    }
}

impl Played {
    /// `None` is a null move.
    pub(crate) fn unscored(position: &Chess, played: Option<Move>) -> Self {
        Self::Unscored {
            san: words::san_or_null(position, played),
            uci: played.map_or("0000".to_owned(), |legal| notation::uci(position, legal)),
        }
    }
}

impl PositionReport {
    pub(crate) fn new(analysis: &Analysis, played: Option<Move>) -> Self {
        let settings = &analysis.settings;
        let (nodes, movetime) = match settings.limit {
            Limit::Depth(_) => (None, None),
            Limit::Nodes(nodes) => (Some(nodes), None),
            Limit::Milliseconds(time) => (None, Some(time)),
        };
        let verdict = played.and_then(|played| analysis.verdict_on(played));
        let counts = analysis.counts();
        Self {
            schema: SCHEMA,
            engine: EngineName {
                name: analysis.engine.clone(),
            },
            depth: words::depth(analysis),
            settings: ReportSettings {
                thresholds: settings.thresholds,
                exhaustive: settings.exhaustive,
                nodes,
                movetime,
            },
            fen: fen::write(analysis.position()),
            opening: OpeningReport::at(&analysis.state),
            turn: analysis.turn(),
            status: analysis.status(),
            eval: analysis.eval(),
            table: analysis.best().and_then(|best| best.table),
            counts,
            sharpness: analysis.sharpness(),
            unscored: analysis.unscored(),
            sharpness_range: analysis.sharpness_range,
            flags: analysis.flags.clone(),
            moves: analysis
                .moves
                .iter()
                .map(|verdict| MoveReport::in_analysis(analysis, verdict))
                .collect(),
            risk: analysis
                .risk
                .as_ref()
                .map(|risk| Risk::new(analysis, risk, verdict)),
            metrics: analysis.metrics,
            played: played.map(|played| match verdict {
                Some(verdict) => Played::Scored(MoveReport::in_analysis(analysis, verdict)),
                None => Played::unscored(analysis.position(), Some(played)),
            }),
            alternatives: Vec::new(),
            work: analysis.work,
        }
    }

    /// Of a position in a record, whose line may go on with a null move.
    pub(crate) fn in_record(analysis: &Analysis, planned: &PlannedPosition) -> Self {
        let mut report = Self::new(analysis, planned.played.flatten());
        if planned.played == Some(None) {
            report.played = Some(Played::unscored(analysis.position(), None));
        }
        report.alternatives = (planned.alternatives.iter())
            .filter_map(|&(_, legal)| analysis.verdict_on(legal))
            .map(|verdict| MoveReport::in_analysis(analysis, verdict))
            .collect();
        report
    }

    /// The entry in `moves` of the move that a line goes on with.
    pub fn played(&self) -> Option<&MoveReport> {
        match &self.played {
            Some(Played::Scored(played)) => Some(played),
            _ => None,
        }
    }
}

impl MoveReport {
    /// `probability` is the chance that a person plays it.
    pub(crate) fn new(position: &Chess, verdict: &Verdict, probability: Option<f64>) -> Self {
        let after = continuation::after(position, &[verdict.legal]);
        Self {
            san: notation::san(position, verdict.legal),
            uci: notation::uci(position, verdict.legal),
            eval: verdict.score.for_white(position.turn()),
            table: verdict.table,
            loss: verdict.loss,
            class: verdict.class,
            depth: verdict.depth,
            probability,
            bad_chance: None,
            bound: verdict.is_bound,
            line: continuation::sans(&after, verdict.line.iter().copied()),
            why: verdict.why.clone(),
        }
    }

    fn in_analysis(analysis: &Analysis, verdict: &Verdict) -> Self {
        Self {
            bad_chance: (analysis.risk.as_ref()).map(|risk| risk.bad_chance_of(verdict.legal)),
            ..Self::new(
                analysis.position(),
                verdict,
                analysis.chance_of(verdict.legal),
            )
        }
    }
}

impl MistakeReport {
    /// `chances` are those that a person plays the move, and the best.
    pub(crate) fn new(position: &Chess, verdict: &Verdict, chances: [Option<f64>; 2]) -> Self {
        Self {
            fen: fen::write(position),
            played: MoveReport::new(position, verdict, chances[0]),
            best: MoveReport::new(position, verdict.best(), chances[1]),
            win_loss: rounded(verdict.win_loss(), 1),
        }
    }
}

/// Such as "600+0".
pub(crate) fn time_control(player: Player) -> String {
    format!("{}+{}", player.base_seconds, player.increment_seconds)
}

impl Risk {
    fn new(analysis: &Analysis, risk: &analysis::Risk, played: Option<&Verdict>) -> Self {
        let player = risk.player;
        Self {
            rating: player.rating,
            given: player.given,
            time_control: time_control(player),
            blunder: risk.blunder,
            expected_loss: risk.expected_loss,
            beyond_the_data: risk.is_beyond_the_data(),
            traps: words::traps(analysis)
                .map(|verdict| Trap::new(analysis, verdict))
                .collect(),
            miss: played.and_then(|played| risk.miss(played)),
            by_rating: risk.by_rating.clone(),
        }
    }
}

impl Trap {
    pub(crate) fn new(analysis: &Analysis, verdict: &Verdict) -> Self {
        let played = MoveReport::in_analysis(analysis, verdict);
        let refutation = played.line.iter().take(REFUTATION_PLIES).cloned().collect();
        Self { played, refutation }
    }
}
