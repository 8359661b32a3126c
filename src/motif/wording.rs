//! Puts a gain of material into words, for the side that allowed it or the side that missed it.

use shakmaty::{Position, Role, Square};

use super::{
    material::{exchange, points, takings},
    reason::{Reason, Theme},
    sequence::{Gain, Sequence},
    tactics::{self, Tactic},
};

const LAST_SURE_PLY: usize = 4;

/// The opponent's line wins material.
pub(super) fn allowed(line: &Sequence, gain: Gain) -> Reason {
    let tactics = tactics::find(line, gain.ply);
    let Some(&first) = tactics.first() else {
        return Reason::new(Theme::HangsPiece, plain_loss(line, gain));
    };
    let text = match (first.theme, named(line, first)) {
        (_, Some(name)) if first.ply == 0 => format!("walks into {name}"),
        (_, Some(name)) => format!("allows {}, then {name}", moves(line, first.ply)),
        (Theme::Promotion, _) => format!("lets the {}-pawn promote", pawn_file(line, first)),
        (Theme::TrappedPiece, _) => format!(
            "gets {} trapped after {}",
            piece(line, first.ply + 1, first.square),
            moves(line, first.ply + 1)
        ),
        _ => format!(
            "loses {} {} {}, as {} is pinned",
            spoils(line, gain),
            if gain.ply <= first.ply + 2 {
                "to"
            } else {
                "after"
            },
            moves(line, first.ply + 1),
            piece(line, first.ply + 1, first.square)
        ),
    };
    Reason::new(first.theme, text).with(tactics.iter().map(|tactic| tactic.theme))
}

/// The line of the best move wins material. The opponent had just captured on `owed`.
pub(super) fn missed(line: &Sequence, gain: Gain, owed: Option<Square>) -> Reason {
    let best = line.san(0);
    let spoils = spoils(line, gain);
    if gain.ply == 0 && line.moves[0].is_capture() {
        let text = if owed == Some(line.moves[0].to()) {
            format!("misses the recapture {best}")
        } else {
            format!("misses {best}, which wins {spoils}")
        };
        return Reason::new(Theme::MissedCapture, text);
    }
    let first = tactics::find(line, gain.ply).first().copied();
    if first.is_none() && gain.ply == 2 && line.starts_with_a_free_capture() {
        let taken = piece(line, 0, line.moves[0].to());
        return Reason::new(
            Theme::MissedCapture,
            format!("misses {best}, which wins {taken}"),
        );
    }
    let text = match first.map(|tactic| (tactic, named(line, tactic))) {
        Some((tactic, Some(name))) if tactic.ply == 0 => format!("misses {name}"),
        Some((tactic, Some(name))) => format!("misses {}, then {name}", moves(line, tactic.ply)),
        Some((tactic, _)) if tactic.theme == Theme::Promotion && tactic.ply == 0 => {
            format!("misses the promotion {best}")
        }
        Some((tactic, _)) if tactic.theme == Theme::Promotion => {
            let file = pawn_file(line, tactic);
            format!("misses {best}, after which the {file}-pawn promotes")
        }
        Some((tactic, _)) if tactic.theme == Theme::TrappedPiece && tactic.ply == 0 => {
            let trapped = piece(line, 1, tactic.square);
            format!("misses {best}, which traps {trapped}")
        }
        _ => match pinned_target(line) {
            Some(pinned) => format!("misses {best}, which attacks {pinned} and wins {spoils}"),
            None => format!("misses {best}, which wins {spoils}"),
        },
    };
    Reason::new(Theme::MissedTactic, text)
}

/// "the pinned knight on c3", if the line's first move attacks such a piece and its player then takes it.
fn pinned_target(line: &Sequence) -> Option<String> {
    let (position, moved) = (line.after(0), line.moves[0].to());
    let (pinned, _) = tactics::pins(position).find(|&(pinned, pinner)| {
        pinner != moved && position.board().attacks_from(moved).contains(pinned)
    })?;
    let role = position.board().role_at(pinned)?;
    let is_taken = line.moves[line.capture_of(pinned, 0)?].to() == pinned;
    (role != Role::Pawn && is_taken).then(|| format!("the pinned {} on {pinned}", name(role)))
}

/// "the fork Nxc7+", if the move itself is the tactic.
pub(super) fn named(line: &Sequence, tactic: Tactic) -> Option<String> {
    let position = line.after(tactic.ply);
    let name = match tactic.theme {
        Theme::Fork => "fork",
        Theme::Skewer => "skewer",
        Theme::Pin if tactics::makes_pin(line, tactic) => "pin",
        Theme::DiscoveredAttack if position.checkers().more_than_one() => "double check",
        Theme::DiscoveredAttack if position.board().kings().contains(tactic.square) => {
            "discovered check"
        }
        Theme::DiscoveredAttack => "discovered attack",
        _ => return None,
    };
    Some(format!("the {name} {}", line.san(tactic.ply)))
}

pub(super) fn plain_loss(line: &Sequence, gain: Gain) -> String {
    let reply = line.moves[0];
    // A piece that is lost at once is the point, whatever pawns follow it.
    let is_at_once = (takings(reply) > 1 && line.balance(2) > 0)
        || (gain.ply == 2 && line.starts_with_a_free_capture());
    let gain = if is_at_once {
        Gain { ply: 0, ..gain }
    } else {
        gain
    };
    let square = reply.to();
    let is_retaken = line.moves.get(1).is_some_and(|next| next.to() == square);
    let is_free = gain.ply == 0 && !is_retaken && !reply.is_en_passant();
    match line.provoked_by {
        Some(played) if played.to() == square && played.is_capture() && gain.ply == 0 => {
            format!("gives up {}", spoils(line, gain))
        }
        Some(played) if played.to() == square && is_free => {
            format!("hangs {}", piece(line, 0, square))
        }
        _ if is_free && exchange(line.before(0), reply) > 0 => {
            format!("leaves {} hanging", piece(line, 0, square))
        }
        _ if gain.ply <= 2 => {
            let capture = moves(line, gain.ply + 1);
            format!("loses {} to {capture}", spoils(line, gain))
        }
        _ => format!("loses {} after {}", spoils(line, gain), line.san(0)),
    }
}

/// The first so many plies.
pub(super) fn moves(line: &Sequence, plies: usize) -> String {
    let sans: Vec<String> = (0..plies).map(|ply| line.san(ply)).collect();
    sans.join(" ")
}

/// "the bishop on g4", as it stands before a ply.
pub(super) fn piece(line: &Sequence, ply: usize, square: Square) -> String {
    let role = line.before(ply).board().role_at(square);
    format!("the {} on {square}", role.map_or("piece", name))
}

/// The file on which the pawn that promotes stands when the line starts.
fn pawn_file(line: &Sequence, promotion: Tactic) -> char {
    let earlier = line.moves[..=promotion.ply].iter().rev().step_by(2);
    let start = earlier.fold(promotion.square, |square, played| {
        played
            .from()
            .filter(|_| played.to() == square)
            .unwrap_or(square)
    });
    start.file().char()
}

/// What changes hands, less even trades: "a knight", "the exchange" or "the queen for a rook".
fn spoils(line: &Sequence, gain: Gain) -> String {
    let pieces_taken = |first: usize| {
        let moves = line.moves.iter().skip(first).step_by(2);
        moves.filter(|&&played| takings(played) > 1).count()
    };
    // So late in a line, which men change hands is the engine's choice, and only their worth is sure.
    match gain.points {
        _ if gain.ply <= LAST_SURE_PLY => {}
        2 if pieces_taken(0) > pieces_taken(1) => return "about a piece".to_owned(),
        3..=4 => return "about a piece".to_owned(),
        5..=6 => return "about a rook".to_owned(),
        _ => return "material".to_owned(),
    }
    let square = line.moves[gain.ply].to();
    let recaptures = line.moves[gain.ply..]
        .iter()
        .take_while(|next| next.to() == square);
    let mut plies = (gain.ply + recaptures.count()).max(gain.ply + 2);
    // A recapture with check may let the defender take as much again elsewhere.
    let takes_too = line
        .moves
        .get(plies + 1)
        .is_some_and(|&next| takings(next) > 1);
    if plies.is_multiple_of(2) && takes_too && line.before(plies).is_check() {
        plies += 3;
    }
    // A queen that is made only to be taken was a pawn.
    if line
        .moves
        .iter()
        .take(plies)
        .skip(1)
        .step_by(2)
        .any(|played| played.is_promotion())
    {
        return "material".to_owned();
    }
    let taken = |first: usize| {
        let moves = line.moves.iter().take(plies).skip(first).step_by(2);
        moves.filter_map(|played| played.capture())
    };
    let mut won: Vec<Role> = taken(0).collect();
    let provoking = line.provoked_by.and_then(|played| played.capture());
    let mut given: Vec<Role> = provoking.into_iter().chain(taken(1)).collect();
    // A bishop is traded for a bishop before it is for a knight.
    cancel_trades(&mut won, &mut given, |one, other| one == other);
    cancel_trades(&mut won, &mut given, |one, other| {
        points(one) == points(other)
    });
    let total = |roles: &[Role]| roles.iter().copied().map(points).sum::<i32>();
    if total(&won) <= total(&given) {
        return "material".to_owned();
    }
    // Beside a piece, a pawn won on the way is not worth a word.
    if won.iter().any(|&role| role != Role::Pawn) && given.is_empty() {
        won.retain(|&role| role != Role::Pawn);
    }
    given.sort();
    match (&won[..], &given[..]) {
        ([Role::Rook], [Role::Knight | Role::Bishop]) => return "the exchange".to_owned(),
        ([Role::Rook], [Role::Pawn, Role::Knight | Role::Bishop]) => {
            return "the exchange for a pawn".to_owned();
        }
        _ => {}
    }
    match (listed(&won), listed(&given)) {
        (Some(won), _) if given.is_empty() => won,
        (Some(won), Some(given)) => format!("{won} for {given}"),
        _ => "material".to_owned(),
    }
}

fn cancel_trades(won: &mut Vec<Role>, given: &mut Vec<Role>, is_even: fn(Role, Role) -> bool) {
    given.retain(|&role| {
        let traded = won.iter().position(|&other| is_even(other, role));
        traded.map(|index| won.remove(index)).is_none()
    });
}

/// One or two men. More would be no easier to read than the line.
fn listed(roles: &[Role]) -> Option<String> {
    let one = |role: Role| match role {
        Role::Queen => "the queen".to_owned(),
        _ => format!("a {}", name(role)),
    };
    match *roles {
        [only] => Some(one(only)),
        [first, second] if first == second => Some(format!("two {}s", name(first))),
        [first, second] => Some(format!(
            "{} and {}",
            one(first.max(second)),
            one(first.min(second))
        )),
        _ => None,
    }
}

pub(super) fn name(role: Role) -> &'static str {
    match role {
        Role::Pawn => "pawn",
        Role::Knight => "knight",
        Role::Bishop => "bishop",
        Role::Rook => "rook",
        Role::Queen => "queen",
        Role::King => "king",
    }
}
