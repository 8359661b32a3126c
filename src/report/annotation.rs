//! Our commands in PGN comments. They stand in one run that begins with `[%sharp`, so that they
//! can be found again, even after another program has joined them to the user's own text.

use shakmaty::Move;

use super::{
    mistake::{Loss, Mistake},
    position::words,
};
use crate::{
    analysis::Analysis,
    chess::{
        notation,
        pgn::{Node, commands},
        score::Eval,
    },
    metric::classify::{Class, Flag},
};

pub(super) const GOOD_MOVE: u8 = 1;
const MISTAKE: u8 = 2;
const BLUNDER: u8 = 4;
const DUBIOUS: u8 = 6;
pub(super) const ONLY_MOVE: u8 = 7;
const REMARK_START: &str = "[%sharploss";
/// Lichess reads only one list of arrows, others allow no break in it, and a line holds no more.
const MOST_ARROWS: usize = 12;

/// The NAG that a move earns in this position.
pub(super) fn glyph(analysis: &Analysis, played: Move) -> Option<u8> {
    let verdict = analysis.verdict_on(played)?;
    match verdict.class {
        Class::Ok => (analysis.flags == [Flag::OnlyMove]).then_some(ONLY_MOVE),
        class => glyph_of(class).filter(|_| verdict.is_mistake()),
    }
}

/// Adds the glyph and gives it back, unless the move has a judgement already, which stays.
pub(super) fn add_glyph(node: &mut Node, glyph: Option<u8>) -> Option<u8> {
    let is_judged = node.glyphs.iter().any(|glyph| (1..=9).contains(glyph));
    let glyph = glyph.filter(|_| !is_judged);
    node.glyphs.splice(0..0, glyph);
    glyph
}

pub(super) fn glyph_of(class: Class) -> Option<u8> {
    match class {
        Class::Bad => Some(MISTAKE),
        Class::Inaccurate => Some(DUBIOUS),
        Class::Ok => None,
    }
}

pub(super) fn class_of(glyph: u8) -> Option<Class> {
    match glyph {
        MISTAKE | BLUNDER => Some(Class::Bad),
        DUBIOUS => Some(Class::Inaccurate),
        _ => None,
    }
}

/// What we say of a position, unless the game is over.
pub(super) fn commands(analysis: &Analysis) -> Option<String> {
    let sharpness =
        (analysis.sharpness()).map_or("-".to_owned(), |sharpness| format!("{sharpness:.2}"));
    let mut commands = vec![format!("[%sharp {sharpness}]")];
    let mut arrows: Vec<String> = analysis
        .moves_of(Class::Ok)
        .map(|one| format!("G{:.4}", notation::uci(analysis.position(), one.legal)))
        .collect();
    arrows.dedup();
    arrows.truncate(MOST_ARROWS);
    commands.extend(commands::list("cal", &arrows));
    // The eval or the result closes our arrows, so that any after it are known to be the user's.
    commands.extend(match analysis.eval()? {
        eval if eval.is_from_tables() => None,
        Eval::Cp(centipawns) => Some(format!("[%eval {:.2}]", f64::from(centipawns) / 100.0)),
        Eval::Mate(moves) => Some(format!("[%eval #{moves}]")),
    });
    if let Some(winner) = words::table_winner(analysis) {
        let winner = winner.map_or("draw", |side| side.name());
        commands.push(format!("[%table {}]", winner.to_lowercase()));
    }
    if let Some(risk) = &analysis.risk {
        commands.push(format!("[%risk {:.2}]", risk.blunder));
    }
    Some(commands.join(" "))
}

/// The comment after a move: the commands of the position that it leads to, and a record of the
/// glyph that we gave it.
pub(super) fn comment(commands: Option<&str>, glyph: Option<u8>) -> Option<String> {
    let glyph = glyph.map(|glyph| format!("[%sharpnag {glyph}]"));
    let parts: Vec<&str> = commands.into_iter().chain(glyph.as_deref()).collect();
    (!parts.is_empty()).then(|| parts.join(" "))
}

/// What a reader is told of a mistake. It lies between a command and the better move, by which
/// it is found again.
pub(super) fn remark(mistake: Mistake, has_refutation: bool) -> String {
    let loss = Loss::of(mistake.verdict).units();
    let loss = loss.map_or("table".to_owned(), |loss| format!("{loss:.2}"));
    format!("{REMARK_START} {loss}] {}", mistake.comment(has_refutation))
}

/// The comment without our remark. If the user has rewritten its end, the words are theirs.
pub(super) fn without_remark(comment: &str) -> String {
    let Some((before, rest)) = comment.split_once(REMARK_START) else {
        return comment.to_owned();
    };
    let words: Vec<&str> = rest.split_whitespace().skip(1).collect();
    let last_sentence = (words.windows(3))
        .position(|words| matches!(words, ["Better", "is", san] if san.ends_with('.')));
    let after = words[last_sentence.map_or(0, |start| start + 3)..].join(" ");
    format!("{} {after}", before.trim_end()).trim().to_owned()
}

/// Puts our comment after the user's. Readers take only the first evaluation and the first list of
/// arrows, so theirs becomes `[%inputeval]`, and our arrows join their list, as `[%sharpcal]` records.
pub(super) fn add(comments: &mut Vec<String>, ours: Option<String>) {
    let Some(mut ours) = ours else { return };
    if ours.contains("[%eval ") {
        for comment in comments.iter_mut() {
            *comment = commands::replace(comment, "eval", |old| format!("[%inputeval {old}]"));
        }
    }
    let theirs = commands::items(&comments.join(" "), "cal");
    let has_arrows = |comment: &&mut String| !commands::items(comment, "cal").is_empty();
    if let Some(last) = comments.iter_mut().rfind(has_arrows) {
        // The first letter is the colour.
        let is_drawn = |arrow: &String| theirs.iter().any(|other| other.get(1..) == arrow.get(1..));
        let mut added = commands::items(&ours, "cal");
        added.retain(|arrow| !is_drawn(arrow));
        added.truncate(MOST_ARROWS.saturating_sub(theirs.len()));
        let record = commands::list("sharpcal", &added).unwrap_or_default();
        ours = commands::replace(&ours, "cal", |_| record.clone());
        added.splice(0..0, commands::items(last, "cal"));
        *last = commands::with_items(last, "cal", &added);
    }
    comments.push(ours);
}

/// Takes out our commands, and the glyph and the arrows that they say are ours.
pub(super) fn remove(comments: &mut Vec<String>, glyphs: &mut Vec<u8>) {
    let added = commands::items(&comments.join(" "), "sharpcal");
    for comment in comments.iter_mut().filter(|_| !added.is_empty()) {
        let mut arrows = commands::items(comment, "cal");
        arrows.retain(|arrow| !added.contains(arrow));
        *comment = commands::with_items(comment, "cal", &arrows);
    }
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
        while let Some((command, after)) = rest
            .trim_start()
            .strip_prefix("[%")
            .and_then(|inside| inside.split_once(']'))
        {
            match command.split_once(char::is_whitespace) {
                Some(("sharpnag", ours)) => glyphs.retain(|glyph| glyph.to_string() != ours.trim()),
                Some(("sharp", _)) => awaits_eval = true,
                Some(("cal", arrows))
                    if awaits_eval
                        && arrows.split(',').all(|arrow| arrow.trim().starts_with('G')) => {}
                Some(("eval", _)) if awaits_eval => awaits_eval = false,
                Some(("table", _)) => awaits_eval = false,
                Some(("risk" | "sharpcal", _)) => {}
                _ => break,
            }
            rest = after;
        }
        *comment = format!("{} {}", comment[..start].trim_end(), rest.trim_start())
            .trim()
            .to_owned();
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
        assert_eq!(
            comments,
            ["[%eval 0.3]", "[%cal Ra1a2] before [%cal Ra7a5] after"]
        );
        assert_eq!(glyphs, [14]);
    }

    #[test]
    fn our_evaluation_and_arrows_are_the_first_and_can_be_taken_out_again() {
        let mut comments = vec!["[%eval 9.9] mine [%cal Re2e4,Gh2h4]".to_owned()];
        let ours = "[%sharp 0.50] [%cal Ge2e4,Gd2d4] [%eval 0.10]";
        add(&mut comments, Some(ours.to_owned()));
        assert_eq!(
            comments.join(" "),
            "[%inputeval 9.9] mine [%cal Re2e4,Gh2h4,Gd2d4] [%sharp 0.50] [%sharpcal Gd2d4] [%eval 0.10]"
        );
        let mut read_back = vec![comments.join(" ")];
        remove(&mut read_back, &mut Vec::new());
        assert_eq!(read_back, ["[%inputeval 9.9] mine [%cal Re2e4,Gh2h4]"]);
    }

    #[test]
    fn a_remark_is_removed_unless_the_user_has_made_it_theirs() {
        let ours = "[%sharploss\n2.10] Allows Qh4#. Loses 2.10 (+0.30 to #-1). Better\nis Nf3.";
        assert_eq!(without_remark(&format!("Oh. {ours} Why?")), "Oh. Why?");
        assert_eq!(
            without_remark("[%sharploss 2.10] I was tired"),
            "I was tired"
        );
    }

    #[test]
    fn the_users_commands_that_follow_ours_stay() {
        for ours in [
            "[%sharp 0.50] [%cal Ge2e4] [%eval 0.10]",
            "[%sharp 0.50] [%cal Ge2e4] [%table white]",
            "[%sharpnag 2]",
        ] {
            for theirs in ["[%cal Gd2d4]", "[%eval 0.3]"] {
                let mut comments = vec![format!("{ours} {theirs}")];
                remove(&mut comments, &mut Vec::new());
                assert_eq!(comments, [theirs]);
            }
        }
    }
}
