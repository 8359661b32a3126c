//! The games that say nothing of how a person usually plays, by reason.

use serde::Serialize;

use super::unusual::Unusual;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct LeftOut {
    pub copies: u64,
    pub forfeits: u64,
    pub odds: u64,
    /// Against an engine, a bot or a site's coach.
    pub computers: u64,
    /// Chess960.
    pub variants: u64,
    pub short: u64,
    /// They count only in a review.
    #[serde(skip)]
    pub set_positions: u64,
    /// Records with a fault, those of other variants among them.
    pub unreadable: u64,
}

impl LeftOut {
    pub(crate) fn count(&mut self, reason: Unusual) {
        *match reason {
            Unusual::Forfeit => &mut self.forfeits,
            Unusual::Odds => &mut self.odds,
            Unusual::Computer => &mut self.computers,
            Unusual::Chess960 => &mut self.variants,
            Unusual::Short => &mut self.short,
            Unusual::SetPosition => &mut self.set_positions,
        } += 1;
    }

    pub(crate) fn notes(self) -> Vec<String> {
        let reasons = [
            (
                self.copies,
                "Copies left out, so that each game counts once",
            ),
            (
                self.forfeits,
                "Forfeits and other games left out, as they were not played",
            ),
            (self.odds, "Games at odds left out"),
            (
                self.computers,
                "Games against an engine, a bot or a site's coach left out",
            ),
            (self.variants, "Games of Chess960 left out"),
            (
                self.short,
                "Games left out, as they end within 5 moves and not in mate",
            ),
            (
                self.set_positions,
                "Games from a set position left out, as they show no choice of opening",
            ),
        ];
        let told = reasons.into_iter().filter(|&(count, _)| count > 0);
        Vec::from_iter(told.map(|(count, reason)| format!("{reason}: {count}.")))
    }
}
