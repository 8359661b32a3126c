//! How likely a person is to go wrong, and with which move.

use std::iter;

use serde::{Deserialize, Serialize};
use shakmaty::Move;

use super::{
    effort::{Effort, Moves},
    scores::Scores,
    settings::Settings,
    verdict::Verdict,
};
use crate::{
    chess::state::GameState,
    error::Result,
    human::{
        COVERED_RATINGS, Player,
        candidate::Candidate,
        fault::{Situation, UNSCORED_SHARE},
        model::{HumanModel, MoveChances, value_of},
        scale::Rating,
    },
    metric::{
        classify::{Class, Thresholds},
        rounded,
    },
};

const MOST_TRAPS: usize = 3;
/// A move that fewer play is no trap.
const LEAST_TRAP_CHANCE: f64 = 0.01;
/// The same where only likely moves are scored, and a trap's check would cost more than they all.
const LEAST_LIKELY_TRAP_CHANCE: f64 = 0.05;
/// A move that so many play is checked like a trap even if it is only just ok.
const FAVOURITES_CHANCE: f64 = 0.25;
/// A bad move is a hard miss where at least this share of the player's peers make one too.
const HARD_MISS_CHANCE: f64 = 0.25;
/// And where this share make that very move: a hard position excuses no move that tempts nobody.
const HARD_MISS_OWN_CHANCE: f64 = 0.1;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Risk {
    pub player: Player,
    pub chances: MoveChances,
    pub bad_chances: MoveChances,
    /// The chance of a bad move: each move's chance of being played, times that of being bad.
    pub blunder: f64,
    pub by_rating: Vec<RiskAtRating>,
    pub expected_loss: f64,
    /// The likeliest moves that are not ok.
    pub traps: Vec<Move>,
    /// What a sidecar calls the move that was played, which stands although the rule has changed.
    pub stored_miss: Option<(Move, Miss)>,
}

/// The chance of a bad move for a player of another rating, with the same clock.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
pub(crate) struct RiskAtRating {
    pub rating: u16,
    /// The same on the scale that the player's own rating was given on, if that is not Lichess's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub given: Option<Rating>,
    pub blunder: f64,
}

/// What kind of bad move was played: one that many would have, or one that few would.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Miss {
    Hard,
    Careless,
}

/// A warning that starts with its subject, such as "the rating is".
pub(crate) fn beyond_the_data(subject: &str) -> String {
    let lowest = COVERED_RATINGS.start();
    let highest = COVERED_RATINGS.end();
    format!(
        "{subject} outside the {lowest} to {highest} that the data covers, so the risk is that of the nearest rating within"
    )
}

/// A person at the board, and what the model says of their move before any search.
pub(super) struct Person<'a> {
    model: &'a dyn HumanModel,
    thresholds: Thresholds,
    /// Endgame tables give the scores, so no class is in doubt.
    is_exact: bool,
    own: Impression,
    across_ratings: Vec<Impression>,
}

/// How the moves look to one player.
struct Impression {
    player: Player,
    guess: MoveChances,
    suspicion: MoveChances,
}

/// What one player does with the scored moves, in their order.
struct Choices {
    chances: Vec<f64>,
    bad_chances: Vec<f64>,
}

impl<'a> Person<'a> {
    pub(super) async fn at(
        state: &GameState,
        model: &'a dyn HumanModel,
        player: Player,
        settings: &Settings,
        is_exact: bool,
    ) -> Result<Self> {
        let mut players = vec![player];
        // Other ratings would need the scores of other moves.
        if settings.effort.moves == Moves::All {
            players.extend(player.across_ratings());
        }
        let guesses = model.guesses(state, &players).await?;
        let looks = iter::zip(guesses, model.suspicions(state, &players).await);
        let mut impressions: Vec<Impression> = iter::zip(players, looks)
            .map(|(player, (guess, suspicion))| Impression {
                player,
                guess,
                suspicion,
            })
            .collect();
        Ok(Self {
            model,
            thresholds: settings.thresholds,
            is_exact,
            own: impressions.remove(0),
            across_ratings: impressions,
        })
    }

    pub(super) fn guess(&self) -> &MoveChances {
        &self.own.guess
    }

    fn situation<'b>(
        &self,
        impression: &'b Impression,
        scores: &'b Scores,
        candidates: &'b [Candidate],
    ) -> Situation<'b> {
        let [_, bad_from] = self.thresholds.boundaries(scores.best().score);
        Situation {
            position: scores.question.state.position(),
            player: &impression.player,
            candidates,
            bad_from,
            scale: self.thresholds.scale,
            has_every_move: scores.question.shortlist.is_none(),
        }
    }

    fn choices(&self, impression: &Impression, scores: &Scores, verdicts: &[Verdict]) -> Choices {
        let candidates = impression.candidates(scores, verdicts);
        let situation = self.situation(impression, scores, &candidates);
        let bad_chances = if self.is_exact {
            let is_bad = |one: &Candidate| one.is_at_most(situation.bad_from);
            candidates.iter().map(is_bad).map(f64::from).collect()
        } else {
            self.model.bad_chances(&situation)
        };
        let state = scores.question.state;
        Choices {
            chances: self.model.chances(state, &impression.player, &candidates),
            bad_chances,
        }
    }

    /// The moves that have no score, and what the person does with them.
    fn unscored(&self, scores: &Scores, verdicts: &[Verdict]) -> (Vec<Move>, Choices) {
        let candidates = self.own.candidates(scores, verdicts);
        let situation = self.situation(&self.own, scores, &candidates);
        let mut guesses = self.own.guess.clone();
        guesses.retain(|&(legal, _)| scores.get(legal).is_none());
        let bad_chance = |&(legal, guess): &(Move, f64)| {
            situation.chance_of_unscored(guess, chance_in(&self.own.suspicion, legal))
        };
        let choices = Choices {
            chances: Vec::from_iter(guesses.iter().map(|(_, guess)| UNSCORED_SHARE * guess)),
            bad_chances: guesses.iter().map(bad_chance).collect(),
        };
        (guesses.iter().map(|&(legal, _)| legal).collect(), choices)
    }
}

impl Impression {
    /// `verdicts` is in the order of the scores' moves.
    fn candidates(&self, scores: &Scores, verdicts: &[Verdict]) -> Vec<Candidate> {
        let position = scores.question.state.position();
        let preferred: Vec<Option<Move>> = (scores.position.iterations.iter())
            .map(|iteration| iteration.variation.first()?.to_move(position).ok())
            .collect();
        iter::zip(&scores.moves, verdicts)
            .map(|(scored, verdict)| Candidate {
                legal: scored.legal,
                prior: chance_in(&self.guess, scored.legal),
                suspicion: chance_in(&self.suspicion, scored.legal),
                score: scored.score,
                by_depth: scores.impressions(scored),
                reply: verdict.line.first().copied(),
                preferred: Vec::from_iter(preferred.iter().map(|&one| one == Some(scored.legal))),
            })
            .collect()
    }
}

impl Choices {
    fn blunder(&self) -> f64 {
        let each = iter::zip(&self.chances, &self.bad_chances);
        rounded(each.map(|(played, bad)| played * bad).sum(), 6)
    }
}

fn chance_in(chances: &MoveChances, legal: Move) -> f64 {
    value_of(chances, legal).unwrap_or(0.0)
}

impl Risk {
    pub(super) fn assess(person: &Person, scores: &Scores) -> Self {
        let verdicts = &scores.verdicts();
        let choices = person.choices(&person.own, scores, verdicts);
        let by_rating = person.across_ratings.iter().map(|other| RiskAtRating {
            rating: other.player.rating,
            given: other.player.given,
            blunder: person.choices(other, scores, verdicts).blunder(),
        });
        let bad_chances = iter::zip(verdicts, &choices.bad_chances)
            .map(|(verdict, &chance)| (verdict.legal, rounded(chance, 6)));

        let mut expected_loss = 0.0;
        let mut chances = Vec::new();
        let mut traps = Vec::new();
        for (verdict, &exact) in iter::zip(verdicts, &choices.chances) {
            expected_loss += exact * verdict.loss;
            let chance = rounded(exact, 6);
            chances.push((verdict.legal, chance));
            if verdict.class != Class::Ok && chance >= LEAST_TRAP_CHANCE {
                traps.push(verdict.legal);
            }
        }
        traps.sort_by(|&a, &b| chance_in(&chances, b).total_cmp(&chance_in(&chances, a)));
        traps.truncate(MOST_TRAPS);
        let mut risk = Self {
            player: person.own.player,
            chances,
            bad_chances: bad_chances.collect(),
            blunder: choices.blunder(),
            by_rating: by_rating.collect(),
            expected_loss: rounded(expected_loss, 4),
            traps,
            stored_miss: None,
        };
        let effort = scores.question.settings.effort;
        if effort.moves != Moves::All {
            let (moves, choices) = person.unscored(scores, verdicts);
            risk.allow_for_unscored(&moves, &choices, effort);
        }
        risk
    }

    /// For a risk that was assessed on some of the moves: adds the others.
    fn allow_for_unscored(&mut self, moves: &[Move], unscored: &Choices, effort: Effort) {
        let rest: f64 = unscored.chances.iter().sum();
        for (_, chance) in &mut self.chances {
            *chance *= 1.0 - rest;
        }
        (self.chances).extend(iter::zip(moves.to_vec(), unscored.chances.clone()));
        for (_, chance) in &mut self.chances {
            *chance = rounded(*chance, 6);
        }
        self.blunder = rounded(self.blunder * (1.0 - rest) + unscored.blunder(), 6);
        self.traps.retain(|&trap| {
            effort.finds_traps && chance_in(&self.chances, trap) >= LEAST_LIKELY_TRAP_CHANCE
        });
    }

    /// The traps, and the moves that would be the chief ones if they were a little worse.
    pub(super) fn suspects(&self, effort: Effort) -> Vec<Move> {
        let favourites = (self.chances.iter())
            .filter(|&&(_, chance)| effort.moves == Moves::All && chance >= FAVOURITES_CHANCE)
            .map(|&(legal, _)| legal);
        self.traps.iter().copied().chain(favourites).collect()
    }

    /// Of every legal move.
    pub(crate) fn chances(&self) -> &MoveChances {
        &self.chances
    }

    pub(crate) fn chance_of(&self, legal: Move) -> f64 {
        chance_in(&self.chances, legal)
    }

    pub(crate) fn bad_chance_of(&self, legal: Move) -> f64 {
        chance_in(&self.bad_chances, legal)
    }

    /// The part of `blunder` that comes from the moves without a score.
    pub(crate) fn of_unscored(&self) -> f64 {
        let scored = (self.bad_chances.iter()).map(|&(legal, bad)| self.chance_of(legal) * bad);
        (self.blunder - scored.sum::<f64>()).max(0.0)
    }

    /// So many go wrong here that no move can be called careless, though few may play that one.
    pub(crate) fn is_treacherous(&self) -> bool {
        self.blunder >= HARD_MISS_CHANCE
    }

    pub(crate) fn is_beyond_the_data(&self) -> bool {
        !COVERED_RATINGS.contains(&self.player.rating)
    }

    /// What kind of miss it is to play this move, if it is bad.
    pub(crate) fn miss(&self, played: &Verdict) -> Option<Miss> {
        match self.stored_miss {
            Some((legal, miss)) if legal == played.legal => Some(miss),
            _ => Miss::of(played, self.chance_of(played.legal), self.blunder),
        }
    }
}

impl Miss {
    /// For a move with this chance, where `blunder` is the chance of any bad move. A gambit is
    /// played on purpose, and so is no miss.
    pub(crate) fn of(played: &Verdict, chance: f64, blunder: f64) -> Option<Self> {
        let is_hard = blunder >= HARD_MISS_CHANCE && chance >= HARD_MISS_OWN_CHANCE;
        let is_miss = played.class == Class::Bad && !played.is_gambit();
        is_miss.then_some(if is_hard { Self::Hard } else { Self::Careless })
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Hard => "hard",
            Self::Careless => "careless",
        }
    }
}
