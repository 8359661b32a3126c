//! The numbers that steer an audit, and why they are what they are.

pub(super) struct Parameters {
    /// In rarer positions of theirs, a quick look is enough to tell which replies are likely.
    pub careful_reach: f64,
    /// A reply needs an answer if it has this chance in its position.
    pub likely_reply: f64,
    /// So does one that comes in this share of all games.
    pub notable_reach: f64,
    /// An only move that fewer would miss need not be remembered.
    pub least_risk: f64,
}

pub(super) const AUDIT: Parameters = Parameters {
    careful_reach: 0.005,
    likely_reply: 0.05,
    notable_reach: 0.01,
    least_risk: 0.1,
};
