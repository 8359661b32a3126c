//! Rules of thumb that the move breaks and the best move keeps.

use shakmaty::{Bitboard, Color, Move, Position, Rank, Role, Square};

use super::case::{Case, Finding};
use crate::motif::{evidence::passed, reason::Theme, tactics};

/// After this move, a piece that stands at home is no longer simply undeveloped.
const LAST_MOVE_OF_DEVELOPMENT: u32 = 22;

/// The best move castles or brings a piece out, and this one does neither.
pub(super) fn slow_development(case: &Case) -> Option<Finding> {
    let (played, best, us) = (case.played, case.best(), case.us());
    let brings_out = |one: Move| {
        let is_at_home = one.from().is_some_and(|from| from.rank() == us.backrank());
        matches!(one.role(), Role::Knight | Role::Bishop) && is_at_home
    };
    let has_queen = (case.before().board().queens() & case.before().them()).any();
    let is_put_off = case.refutation.moves.get(1) == Some(&best);
    if played.is_castle() || is_put_off || best.is_capture() || !has_queen {
        return None;
    }
    let san = case.better.san(0);
    if best.is_castle() {
        let text = format!("leaves the king in the centre, where {san} brings it to safety");
        return Finding::new(1.15, Theme::KingSafety, text);
    }
    let is_early = case.before().fullmoves().get() <= LAST_MOVE_OF_DEVELOPMENT;
    if !is_early
        || !brings_out(best)
        || brings_out(played)
        || played.is_capture()
        || case.after().is_check()
    {
        return None;
    }
    let text = format!("is too slow, where {san} brings a piece out");
    Finding::new(1.05, Theme::LosesTempo, text)
}

/// A central pawn takes another, where the best move keeps them facing each other or goes past.
pub(super) fn released_tension(case: &Case) -> Option<Finding> {
    let (played, best) = (case.played, case.best());
    let is_central =
        Bitboard::CENTER.contains(played.to()) || Bitboard::CENTER.contains(played.from()?);
    let is_pawn_trade = played.role() == Role::Pawn && played.capture() == Some(Role::Pawn);
    if !is_central || !is_pawn_trade || best.is_capture() {
        return None;
    }
    let text = format!(
        "releases the tension in the centre, where {} keeps the pressure on",
        case.better.san(0)
    );
    Finding::new(1.1, Theme::BadTrade, text)
}

/// The piece that pinned moves away, and the one that it pinned moves at once.
pub(super) fn released_pin(case: &Case) -> Option<Finding> {
    let (from, freed) = (case.played.from()?, case.own_reply()?.from()?);
    let theirs = passed(case.before())?;
    let was_pinned = tactics::pins(&theirs).any(|pin| pin == (freed, from));
    if !was_pinned || tactics::pins(case.after()).any(|(pinned, _)| pinned == freed) {
        return None;
    }
    let text = format!(
        "gives up the pin on {freed}, and allows {}",
        case.refutation.san(0)
    );
    Finding::new(1.5, Theme::AllowsThreat, text)
}

/// A rook could have reached the seventh rank, or their reply does.
pub(super) fn seventh_rank(case: &Case) -> Option<Finding> {
    let enters = |one: Move, side: Color| {
        let is_seventh = |square: Square| side.relative_rank(square.rank()) == Rank::Seventh;
        one.role() == Role::Rook
            && !one.is_capture()
            && is_seventh(one.to())
            && !one.from().is_some_and(is_seventh)
    };
    let us = case.us();
    if case.own_reply().is_some_and(|reply| enters(reply, !us)) {
        let text = format!("lets their rook in with {}", case.refutation.san(0));
        return Finding::new(1.1, Theme::AllowsThreat, text);
    }
    let is_missed = enters(case.best(), us)
        && !enters(case.played, us)
        && case.refutation.moves.get(1) != Some(&case.best());
    let text = format!(
        "misses {}, which brings the rook to the seventh rank",
        case.better.san(0)
    );
    Finding::new(1.0, Theme::MissedIdea, text).filter(|_| is_missed)
}
