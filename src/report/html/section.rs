//! What a page shows of one position, line or record.

use crate::{
    analysis::reports::{MoveReport, PositionReport, Side, SideSummary, Trap, critical_moments},
    chess::{fen, score::Eval, state::Status},
    metric::classify::Class,
    report::{
        phrases::{
            describe_trap, explain, flag_words, method, percent, plain, side_summary,
            state_in_a_word,
        },
        svg,
    },
};

const MOMENTS_SHOWN: usize = 4;
const GOOD_ARROWS: usize = 4;
/// The chart's eval reaches three quarters of its height at this many centipawns.
const CHART_CENTIPAWNS: f64 = 300.0;

/// Each column's name and class.
pub(super) type Headings = &'static [(&'static str, &'static str)];

const POSITION_HEADINGS: Headings = &[
    ("Played", ""),
    ("Class", ""),
    ("Loss", "number"),
    ("Eval", "number"),
    ("Ok", "number"),
    ("Inaccurate", "number"),
    ("Bad", "number"),
    ("Sharpness", "number"),
    ("Risk", "number"),
    ("Flags", ""),
];
const MOVE_HEADINGS: Headings = &[
    ("Move", ""),
    ("Class", ""),
    ("Loss", "number"),
    ("Eval", "number"),
    ("Depth", "number"),
    ("Chance", "number"),
];

#[derive(Default)]
pub(crate) struct Section {
    pub(super) number: usize,
    pub(super) title: String,
    pub(super) method: String,
    pub notes: Vec<String>,
    pub(super) columns: Vec<Column>,
    pub moments: Vec<Moment>,
    pub(super) table_title: &'static str,
    pub(super) headings: Headings,
    pub(super) rows: Vec<Vec<Cell>>,
    pub(super) is_open: bool,
}

/// One position in the chart, which is 100 units high.
pub(super) struct Column {
    pub kind: &'static str,
    pub height: u32,
    pub eval_y: u32,
    pub label: String,
}

pub(crate) struct Moment {
    pub(super) title: String,
    pub(super) board: String,
    pub(super) notes: Vec<String>,
    /// Each move's class and text.
    pub(super) moves: Vec<(&'static str, String)>,
    pub(super) fen: String,
}

#[derive(Default)]
pub(super) struct Cell {
    pub text: String,
    pub class: &'static str,
    /// What it sorts by, if not its text.
    pub value: Option<f64>,
    pub link: Option<usize>,
}

impl Section {
    pub(crate) fn of_line(number: usize, title: String, reports: &[PositionReport]) -> Self {
        Self::of_tree(number, title, reports, &vec![""; reports.len()])
    }

    /// `paths` says which variation each report is in. The chart follows the main line.
    pub(super) fn of_tree(
        number: usize,
        title: String,
        reports: &[PositionReport],
        paths: &[&str],
    ) -> Self {
        let moment = |index: usize| {
            Moment::new(
                &reports[index],
                paths[index],
                reports[index].risk.as_ref().map_or(&[], |risk| &risk.traps),
            )
        };
        let section = Self {
            number,
            title,
            method: reports.first().map(method).unwrap_or_default(),
            ..Self::default()
        };
        let (table_title, headings, rows, moments) = match reports {
            [] => return section,
            [only] => {
                ("Every move", MOVE_HEADINGS, only.moves.iter().map(move_row).collect(), vec![0])
            }
            all => (
                "Every position",
                POSITION_HEADINGS,
                all.iter().zip(paths).enumerate().map(position_row).collect(),
                critical_moments(all, None),
            ),
        };
        let main_line = || {
            reports.iter().zip(paths).filter(|(_, path)| path.is_empty()).map(|(report, _)| report)
        };
        let summary = |side| {
            let mut summary = SideSummary::of(side, reports);
            summary.clean_chance = SideSummary::of(side, main_line()).clean_chance;
            plain(&side_summary(side, &summary, Some(reports)))
        };
        Self {
            notes: Side::BOTH.into_iter().filter(|_| reports.len() > 1).map(summary).collect(),
            columns: main_line().map(column).collect(),
            moments: moments.into_iter().take(MOMENTS_SHOWN).map(moment).collect(),
            table_title,
            headings,
            rows,
            ..section
        }
    }
}

impl Moment {
    pub(crate) fn new(report: &PositionReport, path: &str, traps: &[Trap]) -> Self {
        let good = report.moves_of(Class::Ok).take(GOOD_ARROWS).map(|one| (&one.uci, one.class));
        let played = report.played().filter(|played| {
            played.class != Class::Ok && traps.iter().all(|trap| trap.uci != played.uci)
        });
        let mistakes = traps
            .iter()
            .map(|trap| (&trap.uci, trap.class))
            .chain(played.map(|played| (&played.uci, played.class)));
        let arrows: Vec<_> = mistakes
            .chain(good)
            .filter_map(|(uci, class)| Some((uci.parse().ok()?, class)))
            .collect();
        let board = fen::read_setup(&report.fen).map(|setup| setup.board).unwrap_or_default();

        let mut notes = Vec::new();
        let title = match report.sharpness.zip(report.eval) {
            Some((sharpness, eval)) => format!(
                "{} {} to move: sharpness {sharpness:.2}, eval {eval}",
                report.move_number(),
                report.turn.name()
            ),
            None => state_in_a_word(report),
        };
        notes.extend((!path.is_empty()).then(|| format!("In variation {path}.")));
        notes.extend(report.played().map(|played| {
            let miss = report
                .risk
                .as_ref()
                .and_then(|risk| risk.miss)
                .map_or(String::new(), |miss| format!(", a {} miss", miss.name()));
            format!("Played: {} ({}{miss}).", played.san, played.class.name())
        }));
        notes.extend(
            report.risk.as_ref().map(|risk| {
                format!("At {}, {} play a bad move.", risk.rating, percent(risk.blunder))
            }),
        );
        notes.extend(
            traps
                .iter()
                .take(2)
                .map(|trap| format!("Tempting: {}", plain(&describe_trap(report, trap)))),
        );
        notes.extend(report.flags.iter().map(|&flag| explain(flag).to_owned()));
        Self {
            title,
            board: svg::board(&board, report.turn == Side::Black, &arrows),
            notes,
            moves: report
                .moves
                .iter()
                .map(|one| (one.class.name(), format!("{}{}", one.san, one.class.mark())))
                .collect(),
            fen: report.fen.clone(),
        }
    }
}

fn column(report: &PositionReport) -> Column {
    let centipawns = match (report.status, report.turn) {
        (Status::Checkmate, Side::White) => -1000,
        (Status::Checkmate, Side::Black) => 1000,
        _ => report.eval.map_or(0, Eval::clamped_centipawns),
    };
    let sharpness = report.sharpness.unwrap_or(0.0);
    Column {
        kind: if !report.poses_a_problem() {
            "plain"
        } else if report.turn == Side::White {
            "white"
        } else {
            "black"
        },
        height: (sharpness * 100.0).round() as u32,
        eval_y: (50.0 - 48.0 * (f64::from(centipawns) / CHART_CENTIPAWNS).tanh()).round() as u32,
        label: report.eval.map_or_else(
            || state_in_a_word(report),
            |eval| format!("{}: sharpness {sharpness:.2}, eval {eval}", report.numbered_move()),
        ),
    }
}

fn position_row((order, (report, path)): (usize, (&PositionReport, &&str))) -> Vec<Cell> {
    let name = if path.is_empty() {
        report.numbered_move()
    } else {
        format!("{} (in {path})", report.numbered_move())
    };
    let played = report.played();
    vec![
        Cell { value: Some(order as f64), ..Cell::text(&name) },
        played.map(Cell::class).unwrap_or_default(),
        Cell::share(played.map(|played| played.loss)),
        report.eval.map(Cell::eval).unwrap_or_default(),
        Cell::count(report.counts.ok),
        Cell::count(report.counts.inaccurate),
        Cell::count(report.counts.bad),
        Cell::share(report.sharpness),
        Cell::share(report.risk.as_ref().map(|risk| risk.blunder)),
        Cell::text(&if report.sharpness.is_some() {
            flag_words(&report.flags)
        } else {
            state_in_a_word(report)
        }),
    ]
}

fn move_row(one: &MoveReport) -> Vec<Cell> {
    vec![
        Cell::text(&one.san),
        Cell::class(one),
        Cell::share(Some(one.loss)),
        Cell::eval(one.eval),
        Cell::count(one.depth.into()),
        Cell::share(one.probability),
    ]
}

impl Cell {
    pub(super) fn text(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    pub(super) fn count(count: usize) -> Self {
        Self { text: count.to_string(), class: "number", ..Self::default() }
    }

    pub(super) fn share(number: Option<f64>) -> Self {
        Self {
            text: number.map_or(String::new(), |number| format!("{number:.2}")),
            class: "number",
            ..Self::default()
        }
    }

    fn eval(eval: Eval) -> Self {
        Self {
            text: eval.to_string(),
            class: "number",
            value: Some(eval.clamped_centipawns().into()),
            link: None,
        }
    }

    fn class(one: &MoveReport) -> Self {
        Self { class: one.class.name(), value: Some(one.loss), ..Self::text(one.class.name()) }
    }
}
