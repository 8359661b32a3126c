//! Trades that should not be made, and those that should.

use shakmaty::{Chess, Color, Move, Piece, Position, Role, Square};

use super::{
    case::{Case, Finding},
    king,
    pieces::mobility,
};
use crate::{
    chess::state::is_pawn_ending,
    motif::{material::points, reason::Theme, wording},
};

/// Two pieces of one worth that come off the board.
#[derive(Clone, Copy, PartialEq)]
struct Trade {
    given: Role,
    taken: Role,
}

/// Our moves stand at the even plies. It begins with the first or the second.
fn trade_in(moves: &[Move]) -> Option<Trade> {
    (0..2).find_map(|ply| {
        let &[capture, recapture] = moves.get(ply..ply + 2)? else {
            return None;
        };
        let roles = [capture.capture()?, recapture.capture()?];
        let is_even = recapture.to() == capture.to() && points(roles[0]) == points(roles[1]);
        let (taken, given) = (roles[ply], roles[1 - ply]);
        (is_even && given != Role::Pawn).then_some(Trade { given, taken })
    })
}

impl Trade {
    fn words(self) -> String {
        let [given, taken] = [self.given, self.taken].map(wording::name);
        match self.given == self.taken {
            true => format!("{given}s"),
            false => format!("a {given} for a {taken}"),
        }
    }
}

/// In points, for one side.
pub(super) fn lead(position: &Chess, side: Color) -> i32 {
    let worth = |(_, piece): (Square, Piece)| {
        if piece.color == side {
            points(piece.role)
        } else {
            -points(piece.role)
        }
    };
    position.board().iter().map(worth).sum()
}

fn played_line(case: &Case) -> Vec<Move> {
    [&[case.played], &case.refutation.moves[..]].concat()
}

pub(super) fn bad_trade(case: &Case) -> Option<Finding> {
    let line = played_line(case);
    let trade = trade_in(&line)?;
    let us = case.us();
    let is_at_once = case.played.capture() == Some(trade.taken);
    let is_ours = case.played.is_capture();
    let after = case.ends(if is_at_once { 2 } else { 3 })[0];
    let board = after.board();
    let [pressure_left, pressure] = king::dangers(case, !us);
    let circumstance = if is_pawn_ending(after) {
        Some(" into a worse pawn ending")
    } else if pressure >= king::NOTABLE_DANGER
        && pressure - pressure_left >= king::NOTABLE_DIFFERENCE
    {
        Some(", which ends the attack")
    } else if lead(case.before(), us) < 0 && case.best_score < 0 {
        Some(" when behind")
    } else {
        None
    };
    let is_freed = |&bishop: &Square| {
        case.before().board().role_at(bishop) == Some(Role::Bishop)
            && mobility(after, bishop) >= mobility(case.before(), bishop) + 3
            && mobility(case.before(), bishop) <= 2
    };
    let freed = (board.bishops() & board.by_color(!us))
        .into_iter()
        .find(is_freed);
    if trade_in(&case.better.moves) == Some(trade) && freed.is_none() {
        return None;
    }
    let had_the_pair = (case.before().board().bishops() & case.before().us()).more_than_one();
    let consequence = match freed {
        Some(bishop) => Some(format!(", and frees the bishop on {bishop}")),
        None if had_the_pair && (trade.given, trade.taken) == (Role::Bishop, Role::Knight) => {
            Some(", and gives up the bishop pair".to_owned())
        }
        None => None,
    };
    let grounds = [
        circumstance.is_some(),
        consequence.is_some(),
        trade.given == Role::Queen,
    ];
    let grounds = grounds.into_iter().filter(|&holds| holds).count();
    let is_invited = is_ours || line[1].to() == case.played.to();
    let keeps = || format!(", where {} keeps them on", case.better.san(0));
    let text = format!(
        "{} {}{}{}",
        if is_ours { "trades" } else { "lets them trade" },
        trade.words(),
        circumstance.unwrap_or_default(),
        consequence
            .or(circumstance.is_none().then(keeps))
            .unwrap_or_default()
    );
    let weight = (if is_invited { 1.1 } else { 0.65 }) + 0.4 * grounds as f64;
    Finding::new(weight, Theme::BadTrade, text)
}

pub(super) fn missed_trade(case: &Case) -> Option<Finding> {
    let trade = trade_in(&case.better.moves)?;
    let comes_anyway = played_line(case)
        .iter()
        .take(4)
        .any(|one| one.capture() == Some(trade.given));
    let is_its_doing = case.best().is_capture() || case.better.moves[1].to() == case.best().to();
    if comes_anyway || !is_its_doing || case.best().capture() == Some(Role::Pawn) {
        return None;
    }
    let is_ahead = lead(case.before(), case.us()) > 0 && case.best_score > 0;
    let text = format!(
        "misses {}, which trades {}{}",
        case.better.san(0),
        trade.words(),
        if is_ahead { " when ahead" } else { "" }
    );
    let weight = if is_ahead && trade.given == Role::Queen {
        1.4
    } else {
        0.6
    };
    Finding::new(case.weight_of_a_miss(weight), Theme::MissedIdea, text)
}

/// The best move takes the same man with another. `heaviest` says what comes of that.
pub(super) fn wrong_capture(case: &Case, heaviest: Option<&Finding>) -> Option<Finding> {
    let (played, best) = (case.played, case.best());
    if !played.is_capture() || played.to() != best.to() || played.from() == best.from() {
        return None;
    }
    let consequence =
        heaviest.filter(|one| !one.text.starts_with("misses") && !one.text.contains(", and "));
    let consequence = consequence.map_or(String::new(), |one| format!(", and {}", one.text));
    let text = format!("takes with the wrong piece{consequence}");
    Finding::new(f64::INFINITY, Theme::BadTrade, text)
}
