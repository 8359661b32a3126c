//! The numbers that steer an audit, and why they are what they are.

pub(super) struct Parameters {
    /// In rarer positions of theirs, a quick look is enough to tell which replies are likely. Rarer
    /// ones of ours get the full depth only if a first look finds them suspect.
    pub careful_reach: f64,
    pub plies_spared_on_screening: u8,
    /// A position is suspect if it has this share of what makes an only move.
    pub suspect_share: f64,
    /// So is one in which our move's loss is within this share of the threshold.
    pub borderline_share: f64,
    /// The answer to a rarer gap is only a suggestion, and there are hundreds.
    pub plies_spared_on_rare_answers: u8,
    /// No plies are spared below this.
    pub least_depth: u8,
    /// A reply needs an answer if it has this chance in its position.
    pub likely_reply: f64,
    /// So does one that comes in this share of all games.
    pub notable_reach: f64,
    /// An only move that fewer would miss need not be remembered.
    pub least_risk: f64,
}

pub(super) const AUDIT: Parameters = Parameters {
    careful_reach: 0.005,
    plies_spared_on_screening: 4,
    suspect_share: 0.6,
    borderline_share: 0.2,
    plies_spared_on_rare_answers: 5,
    least_depth: 10,
    likely_reply: 0.05,
    notable_reach: 0.01,
    least_risk: 0.1,
};
