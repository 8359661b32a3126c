//! Wording that the formats for people share.

use super::{
    board::Look,
    style::{FAINT, STRONG, of_class, paint},
};
use crate::{
    analysis::reports::{PositionReport, Side, SideSummary, Trap},
    chess::{notation, state::Status},
    metric::classify::{Class, Flag},
};

const BAR_CELLS: usize = 10;
const GOOD_MOVES_NAMED: usize = 4;

/// A phrase without its terminal colours.
pub(super) fn plain(phrase: &str) -> String {
    anstream::adapter::strip_str(phrase).to_string()
}

pub(super) fn percent(chance: f64) -> String {
    match chance * 100.0 {
        0.0 => "0%".to_owned(),
        ..0.5 => "<1%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}

pub(super) fn bar(share: f64, look: Look) -> String {
    let filled = ((share * BAR_CELLS as f64).round() as usize).min(BAR_CELLS);
    let (full, empty) = if look.unicode { ("█", "░") } else { ("#", ".") };
    full.repeat(filled) + &paint(FAINT, empty.repeat(BAR_CELLS - filled))
}

pub(super) fn flag_words(flags: &[Flag]) -> String {
    flags.iter().map(|flag| flag.name().replace('_', " ")).collect::<Vec<_>>().join(", ")
}

pub(super) fn explain(flag: Flag) -> &'static str {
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

/// How the game ended, or else the flags.
pub(super) fn state_in_a_word(report: &PositionReport) -> String {
    match (report.status, report.turn) {
        (Status::Playing, _) => return flag_words(&report.flags),
        (Status::Checkmate, Side::White) => "Checkmate: Black wins",
        (Status::Checkmate, Side::Black) => "Checkmate: White wins",
        (Status::Stalemate, _) => "Stalemate",
        (Status::Draw, _) => "Draw by the rules",
    }
    .to_owned()
}

pub(super) fn effort(report: &PositionReport) -> String {
    match report.settings.movetime {
        Some(time) => format!("{time} ms a move"),
        None => format!("depth {}", report.depth),
    }
}

pub(super) fn method(report: &PositionReport) -> String {
    let (engine, thresholds) = (&report.engine.name, report.settings.thresholds);
    let (ok, bad, unit) = (thresholds.ok, thresholds.bad, thresholds.scale.unit());
    format!(
        "{engine} at {}. Ok moves lose less than {ok} {unit}, bad ones {bad} or more.",
        effort(report)
    )
}

/// Numbered moves that start `plies` after the report's position.
pub(super) fn numbered(report: &PositionReport, plies: u64, sans: &[String]) -> String {
    let number = report.move_number().trim_end_matches('.').parse().unwrap_or(1);
    notation::numbered(number, plies + u64::from(report.turn == Side::Black), sans)
}

pub(super) fn good_moves(report: &PositionReport) -> String {
    let named: Vec<&str> =
        report.moves_of(Class::Ok).take(GOOD_MOVES_NAMED).map(|one| one.san.as_str()).collect();
    match report.counts.ok - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

pub(super) fn describe_trap(report: &PositionReport, trap: &Trap) -> String {
    let name = paint(
        of_class(trap.class),
        format!("{} {}{}", report.move_number(), trap.san, trap.class.mark()),
    );
    let chance = trap.probability.map_or(String::new(), |chance| format!(" ({})", percent(chance)));
    let answer = if trap.refutation.is_empty() {
        String::new()
    } else {
        format!(" to {}", numbered(report, 1, &trap.refutation))
    };
    format!("{name}{chance} loses {:.2}{answer}", trap.loss)
}

/// With the positions that the summary is of, it also names the sharpest.
pub(super) fn side_summary(
    side: Side,
    summary: &SideSummary,
    positions: Option<&[PositionReport]>,
) -> String {
    let Some(mean) = summary.mean_sharpness else {
        return format!("{}: no choice to make", side.name());
    };
    let mut text =
        format!("{}: mean sharpness {}", side.name(), paint(STRONG, format!("{mean:.2}")));
    if let Some(sharpest) =
        positions.zip(summary.sharpest_ply).map(|(positions, ply)| &positions[ply])
    {
        text += &format!(
            ", sharpest at {} ({:.2})",
            sharpest.numbered_move(),
            sharpest.sharpness.unwrap_or_default()
        );
    }
    text.extend(
        summary.clean_chance.map(|chance| format!(", {} chance of no bad move", percent(chance))),
    );
    text
}
