//! The numbers that steer a review, and why they are what they are.

use std::num::NonZeroU32;

/// So many of a player's latest games are reviewed, unless they ask for others.
pub(crate) const USUAL_GAMES: NonZeroU32 = NonZeroU32::new(100).unwrap();

pub(crate) struct Parameters {
    // Which moves get a close look.
    /// Every move is first looked at to this depth.
    pub quick_depth: u8,
    /// Where there was an error, every move is scored to this one, to find the others that would do.
    pub survey_depth: u8,
    /// A move that then loses this share of the bad threshold may well be bad.
    pub suspect_share: f64,
    /// A good move is a find only if at least this share of the peers play a bad one.
    pub least_risk_of_a_find: f64,
    /// And only if at most this share play a good one.
    pub most_peers_who_find: f64,
    /// With more than one, no engine waits while a game's last searches end.
    pub games_at_once: usize,

    // How moves are grouped.
    /// The opening phase ends with this move.
    pub last_opening_move: u32,
    /// An endgame has at most so many pieces of both sides, without kings and pawns.
    pub most_endgame_pieces: usize,
    /// In centipawns. With such a lead a side is winning.
    pub clear_lead: i32,
    /// An opening is not blamed for an error after so many plies.
    pub opening_plies: usize,
    /// The games are split into at most so many periods.
    pub most_periods: usize,
    /// Fewer would show only chance.
    pub least_games_in_a_period: usize,
    /// So many of the commonest openings are compared.
    pub most_openings: usize,
    /// A rarer opening is left out.
    pub least_games_of_an_opening: usize,

    // What is worth a word.
    /// In standard errors. A review makes about twenty comparisons, and by chance alone should name
    /// a weakness in one review of twenty.
    pub beyond_chance: f64,
    /// What peers would do is itself known only to about this factor.
    pub model_margin: f64,
    /// However unlikely fewer errors were, they show no habit.
    pub least_errors: f64,
    /// The opponent's move was a blunder if it gave so many points of winning chance.
    pub least_gift: f64,
    /// Nobody works on more things at once.
    pub most_advice: usize,
    /// Each piece of advice has at most so many.
    pub examples: usize,
    /// Circumstances that are no weakness are worth a word if they hold this share of the errors.
    pub telling_share: f64,
    /// An error may repeat one that was made up to so many plies before.
    pub plies_of_a_run: usize,
    /// A puzzle counts by this share if its reason is a quiet one, and again if it has several answers.
    pub vague_puzzle_share: f64,
    /// In centipawns. A puzzle should not be about the best way to lose.
    pub least_puzzle_score: i32,
}

pub(crate) const REVIEW: Parameters = Parameters {
    quick_depth: 9,
    survey_depth: 8,
    suspect_share: 0.6,
    least_risk_of_a_find: 0.5,
    most_peers_who_find: 0.35,
    games_at_once: 2,
    last_opening_move: 12,
    most_endgame_pieces: 6,
    clear_lead: 150,
    opening_plies: 40,
    most_periods: 4,
    least_games_in_a_period: 10,
    most_openings: 6,
    least_games_of_an_opening: 3,
    beyond_chance: 2.8,
    model_margin: 1.1,
    least_errors: 4.0,
    least_gift: 20.0,
    most_advice: 4,
    examples: 3,
    telling_share: 0.4,
    plies_of_a_run: 4,
    vague_puzzle_share: 0.6,
    least_puzzle_score: -200,
};
