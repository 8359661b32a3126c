//! The numbers that steer a forecast, and why they are what they are.
//!
//! `scripts/bench forecast` measures what a change does.

pub(crate) struct Parameters {
    /// How far a forecast looks, unless the user says otherwise.
    pub usual_plies: usize,
    /// The cost grows with the plies, and so does the error.
    pub most_plies: usize,

    // How the games are played.
    /// The risk is calibrated for shallow searches too, and more games help more than more depth.
    pub depth: u8,
    /// For an engine that searches by nodes, each search gets at most so many.
    pub most_nodes: u64,
    /// The games of one round are spread evenly over the likely moves.
    pub games_in_a_round: usize,
    /// Fewer games would misjudge their own spread.
    pub least_rounds: usize,
    /// No further round begins once so many positions have been searched for each ply.
    pub positions_for_a_ply: usize,
    /// Nor after so many rounds, which limits a forecast in which few moves are possible.
    pub most_rounds: usize,
    /// Nor once the standard error is this share of the mistakes.
    pub wanted_error: f64,
    /// A game that took a turn with more risk in store than usual is corrected by this multiple of
    /// what the network guesses of that risk.
    pub luck_weight: f64,
    /// Less likely moves are not worth that guess.
    pub least_guessed_chance: f64,

    // What is told.
    /// So many critical positions are named.
    pub critical_positions: usize,
    /// So many are looked at closely, since some prove harmless.
    pub critical_candidates: usize,
    /// A position with less risk is not called critical.
    pub least_risk: f64,
    /// Nor is one that fewer games reach.
    pub least_reach: f64,
    /// Moving an attacked piece is obvious unless this share of people get it wrong.
    pub least_risk_of_a_retreat: f64,
    /// A move that fewer play, or a smaller share of the mistakes, tempts nobody.
    pub least_temptation: f64,
    /// Without this, the close looks would all go to likely moves that lose a little.
    pub least_bad_chance: f64,
    /// Two forecasts differ if they are so many standard errors apart.
    pub errors_that_differ: f64,
}

pub(crate) const FORECAST: Parameters = Parameters {
    usual_plies: 10,
    most_plies: 40,
    depth: 7,
    most_nodes: 2_000,
    games_in_a_round: 16,
    least_rounds: 2,
    positions_for_a_ply: 30,
    most_rounds: 8,
    wanted_error: 0.06,
    luck_weight: 1.0,
    least_guessed_chance: 0.03,
    critical_positions: 3,
    critical_candidates: 6,
    least_risk: 0.1,
    least_reach: 0.015,
    least_risk_of_a_retreat: 0.3,
    least_temptation: 0.03,
    least_bad_chance: 0.65,
    errors_that_differ: 2.0,
};
