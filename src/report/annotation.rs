//! Our commands in PGN comments. They stand in one run that begins with `[%sharp`, so that they
//! can be found again, even after another program has joined them to the user's own text.

use crate::{
    analysis::reports::PositionReport,
    chess::score::Eval,
    metric::classify::{Class, Flag},
};

const MISTAKE: u8 = 2;
const DUBIOUS: u8 = 6;
const ONLY_MOVE: u8 = 7;
/// More would make a word that is too long for a line.
const ARROWS_IN_ONE_COMMAND: usize = 10;

/// The NAG that a move earns in this position.
pub(super) fn glyph(report: &PositionReport, uci: &str) -> Option<u8> {
    match report.moves.iter().find(|one| one.uci == uci)?.class {
        Class::Bad => Some(MISTAKE),
        Class::Inaccurate => Some(DUBIOUS),
        Class::Ok => (report.flags == [Flag::OnlyMove]).then_some(ONLY_MOVE),
    }
}

/// The comment on a position, which also records a glyph that we gave the move before it.
pub(super) fn comment(report: Option<&PositionReport>, glyph: Option<u8>) -> Option<String> {
    let mut commands = Vec::new();
    if let Some(report @ PositionReport { sharpness: Some(sharpness), eval: Some(eval), .. }) =
        report
    {
        commands.push(format!("[%sharp {sharpness:.2}]"));
        let mut arrows: Vec<String> =
            report.moves_of(Class::Ok).map(|one| format!("G{:.4}", one.uci)).collect();
        arrows.dedup();
        commands.extend(
            arrows
                .chunks(ARROWS_IN_ONE_COMMAND)
                .map(|arrows| format!("[%cal {}]", arrows.join(","))),
        );
        // The eval closes our arrows, so that any after it are known to be the user's.
        commands.push(match eval {
            Eval::Cp(centipawns) => format!("[%eval {:.2}]", f64::from(*centipawns) / 100.0),
            Eval::Mate(moves) => format!("[%eval #{moves}]"),
        });
        commands.extend(report.risk.as_ref().map(|risk| format!("[%risk {:.2}]", risk.blunder)));
    }
    commands.extend(glyph.map(|glyph| format!("[%sharpnag {glyph}]")));
    (!commands.is_empty()).then(|| commands.join(" "))
}

/// Takes out our commands, and the glyph that they say is ours.
pub(super) fn remove(comments: &mut Vec<String>, glyphs: &mut Vec<u8>) {
    comments.retain_mut(|comment| {
        let Some(start) = ["[%sharp ", "[%sharp\n", "[%sharpnag"]
            .iter()
            .filter_map(|mark| comment.find(mark))
            .min()
        else {
            return true;
        };
        let mut rest = &comment[start..];
        let mut awaits_eval = false;
        while let Some((command, after)) =
            rest.trim_start().strip_prefix("[%").and_then(|inside| inside.split_once(']'))
        {
            match command.split_once(char::is_whitespace) {
                Some(("sharpnag", ours)) => glyphs.retain(|glyph| glyph.to_string() != ours.trim()),
                Some(("sharp", _)) => awaits_eval = true,
                Some(("cal", arrows))
                    if awaits_eval
                        && arrows.split(',').all(|arrow| arrow.trim().starts_with('G')) => {}
                Some(("eval", _)) if awaits_eval => awaits_eval = false,
                Some(("risk", _)) => {}
                _ => break,
            }
            rest = after;
        }
        *comment =
            format!("{} {}", comment[..start].trim_end(), rest.trim_start()).trim().to_owned();
        !comment.is_empty()
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_commands_and_glyph_are_removed() {
        let ours = "[%sharp 0.50] [%cal Ge2e4]\n[%eval 0.10] [%sharpnag 2]";
        let mut comments = vec![
            "[%eval 0.3]".to_owned(),
            ours.to_owned(),
            format!("[%cal Ra1a2] before {ours} [%cal Ra7a5] after"),
        ];
        let mut glyphs = vec![2, 14];
        remove(&mut comments, &mut glyphs);
        assert_eq!(comments, ["[%eval 0.3]", "[%cal Ra1a2] before [%cal Ra7a5] after"]);
        assert_eq!(glyphs, [14]);
    }

    #[test]
    fn the_users_commands_that_follow_ours_stay() {
        for ours in ["[%sharp 0.50] [%cal Ge2e4] [%eval 0.10]", "[%sharpnag 2]"] {
            for theirs in ["[%cal Gd2d4]", "[%eval 0.3]"] {
                let mut comments = vec![format!("{ours} {theirs}")];
                remove(&mut comments, &mut Vec::new());
                assert_eq!(comments, [theirs]);
            }
        }
    }
}
