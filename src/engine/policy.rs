//! Move chances from lc0's `VerboseMoveStats`, which is how Maia's networks are asked.

use shakmaty::{Chess, Move, Position, uci::UciMove};

/// The options under which lc0 prints its network's chances unchanged.
pub(crate) const OPTIONS: [(&str, &str); 2] =
    [("VerboseMoveStats", "true"), ("PolicyTemperature", "1")];

/// Reads a line such as `info string e2e4  (322 ) N: 0 (+ 0) (P: 65.95%) (Q: …)`.
pub(super) fn read(position: &Chess, line: &str) -> Option<(Move, f64)> {
    let word = line.strip_prefix("info string")?.split_whitespace().next()?;
    let percent: f64 = line.split_once("(P:")?.1.split_once('%')?.0.trim().parse().ok()?;
    let legal = word.parse::<UciMove>().ok()?.to_move(position).ok()?;
    (0.0..=100.0).contains(&percent).then_some((legal, percent / 100.0))
}

/// Each legal move's chance, scaled to a sum of 1.
pub(super) fn complete(
    position: &Chess,
    heard: &[(Move, f64)],
) -> Result<Vec<(Move, f64)>, &'static str> {
    // Two decimals of a percentage round a rare move down to nothing.
    const LEAST_CHANCE: f64 = 0.000_025;
    let latest = |legal: Move| {
        Some((legal, heard.iter().rfind(|(one, _)| *one == legal)?.1.max(LEAST_CHANCE)))
    };
    let chances: Vec<_> = position
        .legal_moves()
        .into_iter()
        .map(latest)
        .collect::<Option<_>>()
        .ok_or("it did not give every move's chance")?;
    let total: f64 = chances.iter().map(|(_, chance)| chance).sum();
    Ok(chances.into_iter().map(|(legal, chance)| (legal, chance / total)).collect())
}
