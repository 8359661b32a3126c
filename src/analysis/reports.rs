//! Plain data that every output format reads. Serialised, it is the documented JSON.

use serde::{Deserialize, Serialize};
use shakmaty::{Color, uci::UciMove};

use crate::{
    chess::{score::Eval, state::Status},
    engine::evaluator::Work,
    metric::{
        classify::{Class, Counts, Flag, Thresholds},
        mean, rounded,
    },
};

pub(crate) const SCHEMA: u32 = 1;

/// How sharp one position is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PositionReport {
    pub(crate) schema: u32,
    pub(crate) engine: EngineName,
    /// The depth that was asked for, or with a move time the depth that the position reached.
    pub depth: u8,
    pub(crate) settings: ReportSettings,
    /// The position.
    pub fen: String,
    pub(crate) turn: Side,
    /// Whether the game goes on.
    pub status: Status,
    /// The best move's score, from White's view. A finished game has none.
    pub eval: Option<Eval>,
    /// How many moves are in each class.
    pub counts: Counts,
    /// bad / (ok + bad). A finished game has none.
    pub sharpness: Option<f64>,
    /// Where a deeper search will probably put `sharpness`.
    pub sharpness_range: Option<[f64; 2]>,
    /// Reasons not to take `sharpness` at its word.
    pub flags: Vec<Flag>,
    /// Every legal move, best first.
    pub moves: Vec<MoveReport>,
    /// How likely a person is to go wrong, if a rating was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<Risk>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) metrics: Option<Metrics>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) played: Option<Played>,
    /// What the search of the position itself gave, from White's view.
    #[serde(skip)]
    pub(crate) searched_eval: Option<Eval>,
    /// What this report cost.
    pub work: Work,
}

/// One legal move and what it costs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MoveReport {
    /// The move in standard algebraic notation.
    pub san: String,
    /// The move as engines write it.
    pub uci: String,
    /// Its score, from White's view.
    pub eval: Eval,
    /// How much worse it is than the best move.
    pub loss: f64,
    /// The class of that loss.
    pub class: Class,
    /// The depth it was searched to, or 0 if the rules gave its score.
    pub depth: u8,
    /// The chance that a person plays it, if a rating was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) bound: bool,
    /// The engine's line after this move.
    #[serde(skip)]
    pub(crate) continuation: Vec<UciMove>,
}

/// How a person of some rating fares in a position.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Risk {
    /// The person's rating.
    pub rating: u16,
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
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trap {
    pub san: String,
    pub uci: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
    pub loss: f64,
    pub class: Class,
    /// The engine's line after it, in SAN.
    pub refutation: Vec<String>,
}

/// What kind of bad move was played: one that many would have, or one that few would.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Miss {
    Hard,
    Careless,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Metrics {
    pub complexity: f64,
    pub wdl_sharpness: Option<f64>,
    pub fragility: f64,
}

/// How sharp each position of a line is.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LineReport {
    pub(crate) schema: u32,
    /// One more than the line has moves.
    pub positions: Vec<PositionReport>,
    pub(crate) summary: BySide<SideSummary>,
    /// What this report cost.
    pub work: Work,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct EngineName {
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReportSettings {
    #[serde(flatten)]
    pub thresholds: Thresholds,
    pub exhaustive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub movetime: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    White,
    Black,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Played {
    Scored(MoveReport),
    /// A null move, or a move on from a draw that nobody claimed.
    Unscored {
        san: String,
        uci: String,
    },
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub(crate) struct BySide<T> {
    pub white: T,
    pub black: T,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct SideSummary {
    pub mean_sharpness: Option<f64>,
    /// The index of its sharpest position, one that says something if there is any.
    pub sharpest_ply: Option<usize>,
    /// With a rating, the chance of no bad move in any of its positions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clean_chance: Option<f64>,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::White, Self::Black];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::White => "White",
            Self::Black => "Black",
        }
    }
}

impl From<Color> for Side {
    fn from(color: Color) -> Self {
        color.fold_wb(Self::White, Self::Black)
    }
}

impl Miss {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Hard => "hard",
            Self::Careless => "careless",
        }
    }
}

impl<T> BySide<T> {
    pub(crate) fn new(mut of: impl FnMut(Side) -> T) -> Self {
        Self { white: of(Side::White), black: of(Side::Black) }
    }

    pub(crate) fn get(&self, side: Side) -> &T {
        match side {
            Side::White => &self.white,
            Side::Black => &self.black,
        }
    }
}

impl Played {
    pub(crate) fn san(&self) -> &str {
        match self {
            Self::Scored(MoveReport { san, .. }) | Self::Unscored { san, .. } => san,
        }
    }
}

impl PositionReport {
    /// The entry in `moves` of the move that a line goes on with.
    pub fn played(&self) -> Option<&MoveReport> {
        match &self.played {
            Some(Played::Scored(played)) => Some(played),
            _ => None,
        }
    }

    /// "12." if White is to move and "12..." if Black is.
    pub(crate) fn move_number(&self) -> String {
        let number = self.fen.rsplit(' ').next().unwrap_or_default();
        format!("{number}{}", if self.turn == Side::White { "." } else { "..." })
    }

    /// The move played here with its number, or the number alone.
    pub(crate) fn numbered_move(&self) -> String {
        format!("{} {}", self.move_number(), self.played.as_ref().map_or("", Played::san))
            .trim_end()
            .to_owned()
    }

    pub(crate) fn moves_of(&self, class: Class) -> impl Iterator<Item = &MoveReport> {
        self.moves.iter().filter(move |one| one.class == class)
    }

    /// The sharpness, where the player has a choice.
    pub(crate) fn sharpness_of_choice(&self) -> Option<f64> {
        self.sharpness.filter(|_| !self.flags.contains(&Flag::Forced))
    }

    /// The risk where there is one, else the sharpness; and nothing where there is nothing to find.
    pub(crate) fn difficulty(&self) -> f64 {
        let measure = self.risk.as_ref().map(|risk| risk.blunder).or(self.sharpness);
        measure.filter(|_| self.poses_a_problem()).unwrap_or(0.0)
    }

    /// Whether there is something to find: no forced move, plain recapture or decided game.
    pub(crate) fn poses_a_problem(&self) -> bool {
        self.status == Status::Playing && self.flags.iter().all(|&flag| flag == Flag::OnlyMove)
    }
}

impl SideSummary {
    pub(crate) fn of<'a>(
        side: Side,
        positions: impl IntoIterator<Item = &'a PositionReport>,
    ) -> Self {
        let choices: Vec<(usize, &PositionReport, f64)> = (positions.into_iter().enumerate())
            .filter(|(_, position)| position.turn == side)
            .filter_map(|(ply, position)| Some((ply, position, position.sharpness_of_choice()?)))
            .collect();
        let sharpest = choices.iter().rev().max_by(|(_, a, a_sharpness), (_, b, b_sharpness)| {
            a.poses_a_problem().cmp(&b.poses_a_problem()).then(a_sharpness.total_cmp(b_sharpness))
        });
        Self {
            mean_sharpness: mean(choices.iter().map(|choice| choice.2))
                .map(|mean| rounded(mean, 3)),
            sharpest_ply: sharpest.map(|choice| choice.0),
            clean_chance: choices
                .iter()
                .filter_map(|choice| Some(1.0 - choice.1.risk.as_ref()?.blunder))
                .reduce(|all, one| all * one)
                .map(|chance| rounded(chance, 6)),
        }
    }
}

impl LineReport {
    pub(crate) fn new(positions: Vec<PositionReport>) -> Self {
        Self {
            schema: SCHEMA,
            summary: BySide::new(|side| SideSummary::of(side, &positions)),
            work: positions.iter().map(|position| position.work).sum(),
            positions,
        }
    }
}

/// Over both sides' positions that offer a choice.
pub(crate) fn mean_sharpness(reports: &[PositionReport]) -> Option<f64> {
    mean(reports.iter().filter_map(PositionReport::sharpness_of_choice))
}

/// The indices of the positions in which a side, or either, has something to find, hardest first.
pub(crate) fn critical_moments(reports: &[PositionReport], side: Option<Side>) -> Vec<usize> {
    let is_critical = |report: &PositionReport| {
        report.difficulty() > 0.0 && side.is_none_or(|side| report.turn == side)
    };
    let mut moments: Vec<usize> =
        (0..reports.len()).filter(|&index| is_critical(&reports[index])).collect();
    moments.sort_by(|&a, &b| reports[b].difficulty().total_cmp(&reports[a].difficulty()));
    moments
}
