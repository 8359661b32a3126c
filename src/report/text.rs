//! Reports for a person at a terminal.

use super::{
    board::{Diagram, Look},
    phrases::{
        bar, describe_trap, effort, explain, flag_words, method, percent, side_summary,
        state_in_a_word,
    },
    style::{FAINT, STRONG, of_class, paint},
};
use crate::{
    analysis::reports::{LineReport, MoveReport, PositionReport, Side, critical_moments},
    chess::fen,
    metric::classify::Class,
};

pub(crate) fn position(report: &PositionReport, look: Look, all_moves: bool) -> String {
    let board = fen::read_setup(&report.fen).map(|setup| setup.board).unwrap_or_default();
    let mut text = Diagram { look, ..Diagram::default() }.draw(&board) + "\n";
    let mut field = |name: &str, value: String| {
        text += &format!("{} {value}\n", paint(FAINT, format!("{name:<11}")))
    };
    field("FEN", report.fen.clone());
    field("Engine", report.engine.name.clone());
    let (Some(eval), Some(sharpness)) = (report.eval, report.sharpness) else {
        field("Status", format!("{}. A finished game has no sharpness.", state_in_a_word(report)));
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
    if let Some(risk) = &report.risk {
        let (blunder, loss) = (paint(STRONG, percent(risk.blunder)), risk.expected_loss);
        field(
            "Risk",
            format!(
                "{blunder} chance of a bad move at {} and {}; expected loss {loss:.2}",
                risk.rating, risk.time_control
            ),
        );
        for (index, trap) in risk.traps.iter().enumerate() {
            field(if index == 0 { "Traps" } else { "" }, describe_trap(report, trap));
        }
    }
    if let Some(metrics) = &report.metrics {
        field("Complexity", format!("{:.2} (Guid and Bratko)", metrics.complexity));
        field(
            "WDL sharp.",
            metrics.wdl_sharpness.map_or("not reported by this engine".to_owned(), |sharpness| {
                format!("{sharpness:.2}")
            }),
        );
        field("Fragility", format!("{:.3} (Barthelemy)", metrics.fragility));
    }
    for &flag in &report.flags {
        field("Note", explain(flag).to_owned());
    }
    text + "\n" + &move_table(report, all_moves)
}

fn move_table(report: &PositionReport, all_moves: bool) -> String {
    let title = if all_moves { "All moves" } else { "Good moves" };
    let chance = if report.risk.is_some() { "  Chance" } else { "" };
    let heading = format!(
        "  {:>7}  {:<8} {:<6} {:>6}  {:<10} {:>5}{chance}",
        "Eval", "SAN", "UCI", "Loss", "Class", "Depth"
    );
    let rows = report.moves.iter().filter(|one| all_moves || one.class == Class::Ok).map(|one| {
        let chance =
            one.probability.map_or(String::new(), |chance| format!("  {:>6}", percent(chance)));
        format!(
            "  {:>7}  {:<8} {:<6} {:>6}  {} {:>5}{chance}\n",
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
    let mut text = format!("{}\nFrom {}\n\n", method(first), first.fen);
    let risk = if first.risk.is_some() { "  Risk" } else { "" };
    let metrics = if first.metrics.is_some() { "  Complexity    WDL  Fragility" } else { "" };
    let heading = format!(
        "{:<14} {:<10} {:>6} {:>7}  {:^11}  {:<15}{risk}{metrics}  Flags",
        "Played", "Class", "Loss", "Eval", "Ok/Ina/Bad", "Sharpness"
    );
    text += &(paint(FAINT, heading) + "\n");
    text.extend(
        report.positions.iter().map(|position| row(position, look).trim_end().to_owned() + "\n"),
    );
    text += "\n";
    text.extend(
        Side::BOTH.map(|side| {
            side_summary(side, report.summary.get(side), Some(&report.positions)) + "\n"
        }),
    );
    for position in critical_moments(&report.positions, None)
        .into_iter()
        .take(1)
        .map(|ply| &report.positions[ply])
    {
        let trap = position.risk.as_ref().and_then(|risk| risk.traps.first());
        text.extend(
            trap.map(|trap| format!("The likeliest trap: {}\n", describe_trap(position, trap))),
        );
    }
    if all_moves {
        text.extend(report.positions.iter().map(|one| format!("\n{}", position(one, look, true))));
    }
    text
}

fn row(position: &PositionReport, look: Look) -> String {
    let name = format!("{:<14}", position.numbered_move());
    let (Some(eval), Some(sharpness)) = (position.eval, position.sharpness) else {
        return format!("{name} {}", state_in_a_word(position));
    };
    let played = position.played().map_or(" ".repeat(17), |played| {
        format!("{} {:>6}", class_cell(played.class), loss(played))
    });
    let mut measures = format!("{sharpness:.2} {}", bar(sharpness, look));
    measures.extend(position.risk.as_ref().map(|risk| format!("  {:>4}", percent(risk.blunder))));
    measures.extend(position.metrics.as_ref().map(|metrics| {
        let wdl =
            metrics.wdl_sharpness.map_or(String::new(), |sharpness| format!("{sharpness:.2}"));
        format!("  {:>10.2} {wdl:>6}  {:>9.3}", metrics.complexity, metrics.fragility)
    }));
    let (counts, flags) = (position.counts, flag_words(&position.flags));
    format!(
        "{name} {played} {eval:>7}  {:>2} /{:>3} /{:>2}  {measures}  {flags}",
        counts.ok, counts.inaccurate, counts.bad
    )
}

fn loss(one: &MoveReport) -> String {
    format!("{}{:.2}", if one.bound { ">" } else { "" }, one.loss)
}

fn class_cell(class: Class) -> String {
    paint(of_class(class), format!("{:<10}", class.name()))
}
