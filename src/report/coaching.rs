//! What a coach says of a move that was just played.

use shakmaty::{Chess, Position};

use super::{
    lines::{beginning, numbered},
    style::{of_class, paint},
};
use crate::{analysis::Verdict, chess::notation, metric::stakes};

/// Such as "3... Nf6? allows Qxf7#". `position` is the one before the move.
pub(crate) fn headline(position: &Chess, played: &Verdict) -> String {
    let name = numbered(position, &[played.legal]) + played.class.mark();
    let why = played.why.as_ref().map(|why| format!(" {}", why.text));
    paint(of_class(played.class), name) + &why.unwrap_or_default()
}

/// Such as "Winning chance 52% to 3%, after 4. Qxf7#."
pub(crate) fn cost(position: &Chess, verdict: &Verdict) -> String {
    let (played, best) = (verdict, verdict.best());
    let chance = |verdict: &Verdict| stakes::winning_chance(verdict.score.eval());
    let mut text = format!(
        "Winning chance {:.0}% to {:.0}%",
        chance(best),
        chance(played)
    );
    let mut after = position.clone();
    after.play_unchecked(played.legal);
    if let line @ [_, ..] = beginning(&played.line) {
        text += &format!(", after {}", numbered(&after, line));
    }
    text + "."
}

pub(crate) fn better(position: &Chess, verdict: &Verdict) -> String {
    format!("Better is {}.", numbered(position, &[verdict.best().legal]))
}

/// The cost, and the better move.
pub(crate) fn details(position: &Chess, verdict: &Verdict) -> String {
    format!("{} {}", cost(position, verdict), better(position, verdict))
}

/// Why a move is wrong, for a player who may try again: it does not give the better move away.
pub(crate) fn warning(position: &Chess, verdict: &Verdict) -> String {
    let mut played = verdict.clone();
    let better = notation::san(position, verdict.best().legal);
    if let Some(why) = played.why.as_mut().filter(|why| why.text.contains(&better)) {
        "misses something much better".clone_into(&mut why.text);
    }
    format!(
        "{}. {}",
        headline(position, &played),
        cost(position, verdict)
    )
}
