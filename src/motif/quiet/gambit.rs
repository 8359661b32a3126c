//! A known gambit is played on purpose, whatever the engine thinks of it.

use shakmaty::{Chess, Position, Role};

use super::{case::Case, trade::lead};
use crate::{
    chess::openings::Opening,
    motif::{
        material::{exchange, points},
        reason::{Reason, Theme},
        wording,
    },
};

/// The last part of a position's name, such as "Stafford Gambit", if that is a gambit.
fn gambit_at(position: &Chess) -> Option<&'static str> {
    let part = Opening::at(position)?
        .name
        .rsplit([':', ','])
        .next()?
        .trim();
    let name = part.strip_suffix(" Accepted").unwrap_or(part);
    name.to_lowercase().ends_with("gambit").then_some(name)
}

pub(in crate::motif) fn gambit(case: &Case) -> Option<Reason> {
    let after = case.after();
    let offers = after
        .capture_moves()
        .into_iter()
        .filter(|&capture| exchange(after, capture) > 0);
    let offers = Vec::from_iter(offers.map(|capture| {
        let mut accepted = after.clone();
        accepted.play_unchecked(capture);
        (capture, gambit_at(&accepted))
    }));
    // Some gambits have their name only once they are accepted.
    let name = gambit_at(after).or_else(|| offers.iter().find_map(|&(_, name)| name))?;
    let offered = offers
        .iter()
        .filter_map(|(capture, _)| capture.capture())
        .max_by_key(|&role| points(role));
    let is_behind = lead(after, case.us()) < 0;
    let given = match offered {
        // The move accepts the gambit.
        _ if lead(after, case.us()) > 0 => return None,
        None if lead(after, case.us()) == -1 => "gives up a pawn".to_owned(),
        Some(Role::Pawn) if is_behind => "offers another pawn".to_owned(),
        Some(role) => format!("offers a {}", wording::name(role)),
        None if is_behind => "gives up material".to_owned(),
        None => return None,
    };
    let text = format!("is the {name}, which {given} for too little against best play");
    Some(Reason::new(Theme::Gambit, text).with([Theme::Positional]))
}
