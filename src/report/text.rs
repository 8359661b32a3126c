//! Reports for a person at a terminal.

use super::{
    board::{Diagram, Look},
    style::{FAINT, STRONG, of_class, paint},
};
use crate::{
    analysis::reports::{LineReport, MoveReport, PositionReport, Side},
    chess::{fen, state::Status},
    metric::classify::{Class, Flag},
};

const BAR_CELLS: usize = 10;

pub(crate) fn position(report: &PositionReport, look: Look, all_moves: bool) -> String {
    let board = fen::read_setup(&report.fen).map(|setup| setup.board).unwrap_or_default();
    let mut text = Diagram { look, ..Diagram::default() }.draw(&board) + "\n";
    let mut field = |name: &str, value: String| {
        text += &format!("{} {value}\n", paint(FAINT, format!("{name:<11}")))
    };
    field("FEN", report.fen.clone());
    field("Engine", report.engine.name.clone());
    let (Some(eval), Some(sharpness)) = (report.eval, report.sharpness) else {
        field("Status", format!("{}. A finished game has no sharpness.", ending(report)));
        return text;
    };
    let (counts, thresholds) = (report.counts, report.settings.thresholds);
    field(
        "Eval",
        format!("{} at {}, {} to move", paint(STRONG, eval), effort(report), report.turn.name()),
    );
    field("Legal moves", format!("{:>3}", counts.legal));
    let (ok, bad, unit) = (thresholds.ok, thresholds.bad, thresholds.scale.unit());
    for (name, class, count, meaning) in [
        ("Ok", Class::Ok, counts.ok, format!("lose less than {ok} {unit}")),
        (
            "Inaccurate",
            Class::Inaccurate,
            counts.inaccurate,
            format!("lose from {ok} to under {bad}"),
        ),
        ("Bad", Class::Bad, counts.bad, format!("lose {bad} or more")),
    ] {
        field(name, format!("{}  {meaning}", paint(of_class(class), format!("{count:>3}"))));
    }
    let range = match report.sharpness_range {
        Some([low, high]) if high - low >= 0.005 => {
            format!(", probably {low:.2} to {high:.2} in a deeper search")
        }
        _ => String::new(),
    };
    field(
        "Sharpness",
        format!(
            "{} {}  bad / (ok + bad){range}",
            paint(STRONG, format!("{sharpness:.2}")),
            bar(sharpness, look)
        ),
    );
    for &flag in &report.flags {
        field("Note", explain(flag).to_owned());
    }
    text + "\n" + &move_table(report, all_moves)
}

fn move_table(report: &PositionReport, all_moves: bool) -> String {
    let title = if all_moves { "All moves" } else { "Good moves" };
    let heading = format!(
        "  {:>7}  {:<8} {:<6} {:>6}  {:<10} {:>5}",
        "Eval", "SAN", "UCI", "Loss", "Class", "Depth"
    );
    let rows = report.moves.iter().filter(|one| all_moves || one.class == Class::Ok).map(|one| {
        format!(
            "  {:>7}  {:<8} {:<6} {:>6}  {} {:>5}\n",
            one.eval,
            one.san,
            one.uci,
            loss(one),
            class_cell(one.class),
            one.depth
        )
    });
    format!("{}\n{}\n{}", paint(STRONG, title), paint(FAINT, heading), rows.collect::<String>())
}

pub(crate) fn line(report: &LineReport, look: Look, all_moves: bool) -> String {
    let Some(first) = report.positions.first() else { return String::new() };
    let thresholds = first.settings.thresholds;
    let mut text = format!(
        "{} at {}. Ok moves lose less than {} {}, bad ones {} or more.\nFrom {}\n\n",
        first.engine.name,
        effort(first),
        thresholds.ok,
        thresholds.scale.unit(),
        thresholds.bad,
        first.fen
    );
    let heading = format!(
        "{:<14} {:<10} {:>6} {:>7}  {:^11}  {:<15}  Flags",
        "Played", "Class", "Loss", "Eval", "Ok/Ina/Bad", "Sharpness"
    );
    text += &(paint(FAINT, heading) + "\n");
    text.extend(
        report.positions.iter().map(|position| row(position, look).trim_end().to_owned() + "\n"),
    );
    text += "\n";
    for side in Side::BOTH {
        let summary = report.summary.get(side);
        let sharpest = summary.sharpest_ply.map(|ply| &report.positions[ply]);
        text += &match (summary.mean_sharpness, sharpest) {
            (Some(mean), Some(sharpest)) => format!(
                "{}: mean sharpness {}, sharpest at {} ({:.2})\n",
                side.name(),
                paint(STRONG, format!("{mean:.2}")),
                sharpest.numbered_move(),
                sharpest.sharpness.unwrap_or_default()
            ),
            _ => format!("{}: no choice to make\n", side.name()),
        };
    }
    if all_moves {
        text.extend(report.positions.iter().map(|one| format!("\n{}", position(one, look, true))));
    }
    text
}

fn row(position: &PositionReport, look: Look) -> String {
    let name = format!("{:<14}", position.numbered_move());
    let (Some(eval), Some(sharpness)) = (position.eval, position.sharpness) else {
        return format!("{name} {}", ending(position));
    };
    let played = position.played().map_or(" ".repeat(17), |played| {
        format!("{} {:>6}", class_cell(played.class), loss(played))
    });
    let (counts, flags) = (position.counts, flag_words(&position.flags));
    format!(
        "{name} {played} {eval:>7}  {:>2} /{:>3} /{:>2}  {sharpness:.2} {}  {flags}",
        counts.ok,
        counts.inaccurate,
        counts.bad,
        bar(sharpness, look)
    )
}

pub(super) fn flag_words(flags: &[Flag]) -> String {
    flags.iter().map(|flag| flag.name().replace('_', " ")).collect::<Vec<_>>().join(", ")
}

fn explain(flag: Flag) -> &'static str {
    match flag {
        Flag::Forced => "Forced: there is only one legal move.",
        Flag::OnlyMove => "Only move: just one move is ok.",
        Flag::Recapture => {
            "Recapture: every ok move takes back, so it is easier than the ratio says."
        }
        Flag::Decided => {
            "Decided: one side is three pawns or more ahead, so the ratio says little."
        }
    }
}

pub(super) fn ending(report: &PositionReport) -> &'static str {
    match (report.status, report.turn) {
        (Status::Checkmate, Side::White) => "Checkmate: Black wins",
        (Status::Checkmate, Side::Black) => "Checkmate: White wins",
        (Status::Stalemate, _) => "Stalemate",
        _ => "Draw by the rules",
    }
}

pub(super) fn effort(report: &PositionReport) -> String {
    match report.settings.movetime {
        Some(time) => format!("{time} ms a move"),
        None => format!("depth {}", report.depth),
    }
}

fn loss(one: &MoveReport) -> String {
    format!("{}{:.2}", if one.bound { ">" } else { "" }, one.loss)
}

fn class_cell(class: Class) -> String {
    paint(of_class(class), format!("{:<10}", class.name()))
}

pub(super) fn bar(share: f64, look: Look) -> String {
    let filled = ((share * BAR_CELLS as f64).round() as usize).min(BAR_CELLS);
    let (full, empty) = if look.unicode { ("█", "░") } else { ("#", ".") };
    full.repeat(filled) + &paint(FAINT, empty.repeat(BAR_CELLS - filled))
}
