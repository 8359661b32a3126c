//! The numbers that steer a preparation, and why they are what they are. Values are in pawns.
//!
//! `scripts/bench prepare` measures what a change does.

pub(super) struct Parameters {
    // How much is searched.
    /// For each move to learn, so many positions get a quick look.
    pub looks_for_a_move: usize,
    /// After so many close looks for each move to learn, no more rivals are tried.
    pub confirmations_for_a_move: usize,
    /// The moves are chosen anew after so many quick looks.
    pub looks_in_a_round: usize,
    /// Choosing takes longer the more moves there are, so a large plan has longer rounds, not more.
    pub most_rounds: usize,
    /// Of our moves in one position, only the engine's choice and so many of the likeliest are tried.
    pub candidates: usize,
    /// A quick look may overstate a move's loss by this much.
    pub quick_error: f64,
    /// Our moves are checked by searches that go so much deeper than the user's limit.
    pub second_opinion_plies: u8,
    /// A bad reply with this chance is confirmed even if it is not among the likeliest few.
    pub notable_chance: f64,
    /// A move that looks as good as the best gets this share of its attention.
    pub rival_share: f64,
    /// That share falls by a factor of e for each this much that it looks worse.
    pub rival_pawns: f64,
    /// A line of the user's own gets a quick look from this reach on.
    pub kept_reach_to_look: f64,
    /// It gets a close look from this reach on.
    pub kept_reach_to_confirm: f64,

    // What a move is worth.
    /// The worth of knowing a good move, whatever the opponent then does.
    pub knowing: f64,
    /// The worth of knowing how to punish a bad move. It is fixed, since a worse move is easier
    /// to punish unprepared.
    pub punishing: f64,
    /// A mistake counts as this much at most, since a game cannot be lost twice.
    pub gravest_loss: f64,
    /// Their inaccuracy counts by this share of its loss, since few are punished.
    pub inaccuracy_share: f64,
    /// What our sound moves give up counts by this share, for the same reason.
    pub our_loss_share: f64,
    /// The worth of the risk that lies in unscored and borderline moves. It is less than a bad move
    /// loses, since a trap that can be named is worth more to a player.
    pub unnamed_mistake: f64,
    /// After their bad move, whatever follows counts by this share.
    pub stake_when_ahead: f64,
    /// What a quick look promises is discounted, since the best of many promises is too high.
    pub trust_in_a_quick_look: f64,
    /// The chances of the likeliest replies in a position that nobody has looked at.
    pub ordinary_replies: [f64; 3],
    /// A capture with this chance must get an answer, as must the likeliest reply if it captures.
    pub likely_capture: f64,

    // Which replies come first.
    /// A reply that so many games reach is answered before any other.
    pub main_reach: f64,
    /// So is their best reply, in a position that so many reach.
    pub main_position_reach: f64,
    /// A reply that fewer games reach is rare. It waits until the best and the likely ones are answered.
    pub rare_reach: f64,
    /// A reply with this chance is likely.
    pub likely_reply: f64,
    /// Only in positions that so many games reach do rare replies wait for those.
    pub common_position_reach: f64,

    // Where lines end.
    /// So many of the likeliest ends get a forecast.
    pub forecast_ends: usize,
    /// None that fewer games reach does.
    pub forecast_reach: f64,
    /// A short one is enough to tell a position that stays hard for them from one that turns on us.
    pub forecast_plies: usize,
    pub forecast_games: usize,
    /// The worth of each mistake that they are expected to make there, less ours. It is below what a
    /// mistake loses, since so few games give a rough figure.
    pub forecast_mistake: f64,

    // What their games show.
    /// The ways to so many of their repeated mistakes are looked at, and to every weak spot.
    pub mistakes_aimed_at: usize,
    /// The worth of a weak spot, for the whole point that they score below their usual. A pawn is
    /// about a tenth of a point, and half of a deficit is taken to be luck.
    pub point_of_deficit: f64,
    /// A position or a move recurs if they had it in so many games.
    pub recurring_games: u32,
    /// So many of their commonest positions get a quick look for mistakes.
    pub positions_scouted: usize,
    /// So many of those get a close look.
    pub suspects_confirmed: usize,
    /// How far from inaccurate towards bad a repeated move must be. Engines frown a little on
    /// whole openings, such as the Exchange Spanish.
    pub least_gravity: f64,
    /// How many of their usual moves are listed.
    pub habits_listed: usize,
    /// A usual move counts by this factor for each ply before it, or one long line would fill the list.
    pub ply_discount: f64,
    /// How many positions in which they score badly are listed.
    pub weak_spots_listed: usize,
    /// Fewer games say nothing about how they score.
    pub least_games_for_a_score: u32,
    /// A weak spot is so many standard errors below their usual score. Some are so by chance.
    pub notable_shortfall: f64,
    /// Even among hundreds of positions, few are this far below it by chance.
    pub certain_shortfall: f64,
    /// Weak spots are ranked as if each had so many more games at their usual score.
    pub prior_games: f64,
}

pub(super) const PREPARE: Parameters = Parameters {
    looks_for_a_move: 30,
    confirmations_for_a_move: 3,
    looks_in_a_round: 16,
    most_rounds: 57,
    candidates: 8,
    quick_error: 0.15,
    second_opinion_plies: 1,
    notable_chance: 0.03,
    rival_share: 0.6,
    rival_pawns: 0.25,
    kept_reach_to_look: 0.001,
    kept_reach_to_confirm: 0.02,
    knowing: 0.05,
    punishing: 0.8,
    gravest_loss: 3.0,
    inaccuracy_share: 0.3,
    our_loss_share: 0.3,
    unnamed_mistake: 0.7,
    stake_when_ahead: 0.1,
    trust_in_a_quick_look: 0.9,
    ordinary_replies: [0.45, 0.2, 0.1],
    likely_capture: 0.3,
    main_reach: 0.15,
    main_position_reach: 0.4,
    rare_reach: 0.02,
    likely_reply: 0.15,
    common_position_reach: 0.1,
    forecast_ends: 4,
    forecast_reach: 0.04,
    forecast_plies: 6,
    forecast_games: 8,
    forecast_mistake: 0.3,
    mistakes_aimed_at: 6,
    point_of_deficit: 5.0,
    recurring_games: 3,
    positions_scouted: 500,
    suspects_confirmed: 30,
    least_gravity: 0.4,
    habits_listed: 12,
    ply_discount: 0.8,
    weak_spots_listed: 5,
    least_games_for_a_score: 15,
    notable_shortfall: 1.3,
    certain_shortfall: 3.0,
    prior_games: 150.0,
};
