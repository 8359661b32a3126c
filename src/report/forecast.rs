//! What is said of a forecast, in words and in JSON.

use serde::Serialize;
use shakmaty::Position;

use super::{
    document::{Block, Entry, List, Text, Viewer},
    lines::{numbered, with_its_line},
    mistake::Mistake,
    phrases::percent,
    playthrough::START,
    position::{MoveReport, time_control},
};
use crate::{
    chess::{
        continuation, fen,
        line::Line,
        notation,
        openings::Opening,
        side::{BySide, Side},
    },
    human::scale::Rating,
    metric::{classify::Class, rounded},
    study::forecast::{Critical, Forecast},
};

/// One side is said to have the harder time if it makes this share of the mistakes, beyond the error.
const HARDER_SHARE: f64 = 0.56;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "Forecast")
)]
pub(crate) struct ForecastReport {
    /// On Lichess's scale.
    rating: u16,
    /// The rating before it was converted to that scale.
    #[serde(skip_serializing_if = "Option::is_none")]
    given: Option<Rating>,
    /// In seconds.
    time_control: String,
    plies: usize,
    /// How many moves that lose 10 points of winning chance each side is expected to make.
    mistakes: BySide<f64>,
    /// The standard error of their sum.
    error: f64,
    /// How many a usual game has in the same plies.
    usual: f64,
    /// The sum over that: 2 is twice as sharp as a usual game.
    index: f64,
    chance: WinningChance,
    critical: Vec<CriticalReport>,
}

/// White's, from 0 to 1.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
struct WinningChance {
    now: f64,
    then: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(
    feature = "server",
    derive(schemars::JsonSchema),
    schemars(rename = "Critical")
)]
struct CriticalReport {
    /// In SAN, the given moves included.
    path: Vec<String>,
    fen: String,
    reach: f64,
    risk: f64,
    best: String,
    trap: MoveReport,
}

impl ForecastReport {
    pub(super) fn new(line: &Line, forecast: &Forecast) -> Self {
        let critical = |one: &Critical| {
            let position = one.state.position();
            CriticalReport {
                path: continuation::sans(line.start(), one.path.iter().copied()),
                fen: fen::write(position),
                reach: rounded(one.reach, 4),
                risk: rounded(one.risk, 4),
                best: notation::san(position, one.trap.best().legal),
                trap: MoveReport::new(position, &one.trap, Some(one.trap_chance)),
            }
        };
        Self {
            rating: forecast.player.rating,
            given: forecast.player.given,
            time_control: time_control(forecast.player),
            plies: forecast.plies,
            mistakes: BySide::new(|side| rounded(*forecast.mistakes.get(side), 3)),
            error: rounded(forecast.error, 3),
            usual: rounded(forecast.usual, 3),
            index: rounded(forecast.index(), 3),
            chance: WinningChance {
                now: rounded(forecast.chance_now, 3),
                then: rounded(forecast.chance_then, 3),
            },
            critical: forecast.critical.iter().map(critical).collect(),
        }
    }
}

/// Such as "the next 10 plies between two players rated 1500 at 10+0".
pub(super) fn scope(forecast: &Forecast) -> String {
    let plies = match forecast.plies {
        1 => "ply".to_owned(),
        plies => format!("{plies} plies"),
    };
    format!(
        "the next {plies} between two players rated {} at {}",
        forecast.player.own_rating(),
        forecast.player.time_control()
    )
}

/// The critical positions, and then the answer in a few sentences. The viewer's first game is the line.
pub(super) fn blocks(line: &Line, forecast: &Forecast, viewer: &mut Viewer) -> Vec<Block> {
    let end = line.end();
    let mut sentences = Vec::from_iter(end.opening().map(opening_in_words));
    if end.choices() == 0 {
        sentences.push("The game is over, so there are no mistakes ahead.".into());
    } else {
        sentences.extend([
            sharpness(forecast),
            for_whom(forecast).into(),
            in_practice(forecast).into(),
        ]);
        sentences.push(critical_moment(line, forecast));
    }
    let positions =
        critical_positions(line, forecast, viewer).titled(Text::strong("Critical positions ahead"));
    let positions = (positions.total > 0).then_some(Block::List(positions));
    positions
        .into_iter()
        .chain(sentences.into_iter().map(Block::Paragraph))
        .collect()
}

pub(super) fn opening_in_words(opening: &Opening) -> Text {
    Text::from("The opening is ") + Text::strong(opening) + "."
}

pub(super) fn verdict(forecast: &Forecast) -> &'static str {
    let (index, error) = (forecast.index(), forecast.index_error());
    if (index - 1.0).abs() <= (2.0 * error).max(0.1) {
        "about as sharp as a usual game"
    } else if index > 1.0 {
        "sharper than a usual game"
    } else {
        "calmer than a usual game"
    }
}

fn sharpness(forecast: &Forecast) -> Text {
    let (index, error) = (forecast.index(), forecast.index_error());
    Text::from("It is ")
        + Text::strong(verdict(forecast))
        + format!(
            ", with an index of {index:.2} ± {error:.2}: in {}, {:.2} mistakes are expected, where {:.2} are usual.",
            scope(forecast),
            forecast.total(),
            forecast.usual
        )
}

pub(super) fn for_whom(forecast: &Forecast) -> String {
    let of = |side| *forecast.mistakes.get(side);
    let is_harder = |&side: &Side| {
        of(side) >= HARDER_SHARE * forecast.total()
            && of(side) - of(side.other()) > forecast.error.max(0.05)
            && forecast.plies.is_multiple_of(2)
    };
    let counts = format!(
        "White makes {:.2} of them and Black {:.2}",
        of(Side::White),
        of(Side::Black)
    );
    match Side::BOTH.into_iter().find(is_harder) {
        Some(side) => format!("It is harder for {}: {counts}.", side.name()),
        None => counts + ".",
    }
}

pub(super) fn in_practice(forecast: &Forecast) -> String {
    let [now, then] = [forecast.chance_now, forecast.chance_then].map(percent);
    format!("White's winning chance is {now} by the engine, and {then} in practice.")
}

fn critical_moment(line: &Line, forecast: &Forecast) -> Text {
    let Some(critical) = forecast.critical.first() else {
        return "No one position stands out as critical.".into();
    };
    let best = numbered(critical.state.position(), &[critical.trap.best().legal]);
    let reach = if critical.path.len() > line.moves().len() {
        format!(", which {} of games reach", percent(critical.reach))
    } else {
        String::new()
    };
    Text::from(format!(
        "The critical moment is {}{reach}. There {} go wrong, typically with ",
        place(line, critical),
        percent(critical.risk)
    )) + trap_name(critical)
        + format!(" in place of {best}.")
}

/// Such as "after 3. Nf3 g5", with only the moves that follow the line.
pub(super) fn place(line: &Line, critical: &Critical) -> String {
    match &critical.path[line.moves().len()..] {
        [] => "now".to_owned(),
        moves => format!("after {}", numbered(line.end_position(), moves)),
    }
}

pub(super) fn trap_name(critical: &Critical) -> Text {
    Mistake::new(critical.state.position(), &critical.trap).name()
}

/// The viewer's first game is the line, and gains the way to each position.
pub(super) fn critical_positions(line: &Line, forecast: &Forecast, viewer: &mut Viewer) -> List {
    let entry = |critical: &Critical| {
        let (position, trap) = (critical.state.position(), &critical.trap);
        let (side, risk) = (Side::from(position.turn()).name(), percent(critical.risk));
        let headline = if critical.path.len() == line.moves().len() {
            format!("Now, {side} goes wrong {risk} of the time.")
        } else {
            format!(
                "In {} of games, {}, {side} goes wrong {risk} of the time.",
                percent(critical.reach),
                place(line, critical)
            )
        };
        let mistake = Mistake::new(position, trap);
        let arrows = [(trap.legal, trap.class), (trap.best().legal, Class::Ok)];
        viewer.games[0].follow(START, &critical.path, true);
        Entry::new(headline)
            .detail(mistake.as_trap(Some(critical.trap_chance)) + " " + mistake.better())
            .linked(viewer.link(0, &critical.path, &arrows, &with_its_line(trap)))
    };
    List::new(forecast.critical.iter().map(entry).collect())
}
