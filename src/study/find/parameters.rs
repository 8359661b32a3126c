//! The numbers that steer the search for lines, and why they are what they are.
//!
//! `scripts/bench find` measures what a change does.

pub(super) struct Parameters {
    /// The beam holds at least so many lines.
    pub least_width: usize,
    /// A search that gains less than this on the engine's own line is made again with a wider beam.
    pub least_gain: f64,
    /// That beam is so many times wider.
    pub widening: usize,
    /// Without a rating, so many of our moves are tried in each position.
    pub our_moves: usize,
    /// While the beam is still narrow, at least so many are tried in all.
    pub our_moves_at_each_ply: usize,
    /// They are sifted by an analysis to this depth.
    pub scout_depth: u8,
    /// So many of their replies are followed in each position.
    pub their_replies: usize,
    /// One line gets so many continuations before every other line has had its own.
    pub siblings: usize,
    /// Our moves are checked by searches that go so much deeper than the user's limit.
    pub second_opinion_plies: u8,
    /// Such a search has refuted a move if it takes so many pawns from it. Less may be noise.
    pub refutation: f64,
    /// While a line grows, using up all the allowed loss counts as this much less burden.
    pub thrift: f64,
    /// About this share of the opponents who are still in a growing line will yet go wrong.
    pub usual_risk_ahead: f64,
    /// With a rating, a line is judged as the trunk of a repertoire with so many moves to learn.
    pub repertoire_size: usize,
    /// At each of our turns, so many positions get a quick look for each line of the beam.
    pub looks_for_a_line: usize,
    /// Turns the pawns that they are expected to lose into the chance of a bad move.
    pub pawns_in_a_mistake: f64,
    /// So many tempting moves are confirmed together, in case the first proves sound.
    pub temptations: usize,
}

pub(super) const FIND: Parameters = Parameters {
    least_width: 6,
    least_gain: 0.01,
    widening: 2,
    our_moves: 5,
    our_moves_at_each_ply: 16,
    scout_depth: 7,
    their_replies: 2,
    siblings: 2,
    second_opinion_plies: 3,
    refutation: 0.5,
    thrift: 0.04,
    usual_risk_ahead: 0.2,
    repertoire_size: 8,
    looks_for_a_line: 20,
    pawns_in_a_mistake: 2.0,
    temptations: 2,
};
