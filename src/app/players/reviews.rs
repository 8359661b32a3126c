//! A game's review as the library holds it. A change takes a new version of that format.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::{
    analysis::Verdict,
    app::stored::{self, StoredVerdict},
    chess::{
        pgn::Game,
        repertoire::{Files, SetUps},
        score::Eval,
        state::GameState,
    },
    error::{Error, Result},
    human::{Player, scale::Rating},
    input::own_games,
    library::{
        ErrorTotals, GameMoves, Homework, Library, MadeBy, PlayerId, Puzzle, StoredGame,
        StoredReview,
    },
    report::review::puzzle,
    study::{
        drill::Deck,
        review::{Kind, Moment, Phase, PlayedGame, Review, ReviewedGame, ReviewedMove, Standing},
    },
};

#[derive(Serialize, Deserialize)]
struct Findings {
    /// The peers': their Lichess rating, and what that was converted from.
    rating: u16,
    given: Option<Rating>,
    opponent_lead: i16,
    clock: [u32; 2],
    moves: Vec<StoredMove>,
}

#[derive(Serialize, Deserialize)]
struct StoredMove {
    ply: usize,
    standing: Standing,
    eval: Eval,
    expected: [f64; 4],
    #[serde(skip_serializing_if = "Option::is_none")]
    moment: Option<StoredMoment>,
}

#[derive(Serialize, Deserialize)]
struct StoredMoment {
    played: StoredVerdict,
    better: Option<StoredVerdict>,
    risk: f64,
    own_chance: f64,
    best_chance: f64,
    also_good: Vec<String>,
}

fn unreadable() -> Error {
    Error::Io("a review in the library is damaged".to_owned())
}

pub(in crate::app) fn game_of(stored: &StoredGame) -> Result<Game> {
    Ok(own_games(&stored.pgn)?.pop().ok_or_else(unreadable)?.game)
}

/// Keeps the review with its homework, all at once.
pub(super) fn keep(
    library: &Library,
    player: PlayerId,
    time: i64,
    game: ReviewedGame,
    made_by: MadeBy,
) -> Result<()> {
    let peers = game.played.player;
    let findings = Findings {
        rating: peers.rating,
        given: peers.given,
        opponent_lead: peers.opponent_lead,
        clock: peers.time_control().0,
        moves: game.moves.iter().map(StoredMove::new).collect(),
    };
    let totals = ErrorTotals {
        moves: game.moves.len(),
        actual: Kind::ALL.map(|kind| {
            game.moves
                .iter()
                .filter(|one| one.kind_of_error() == Some(kind))
                .count() as u32
        }),
        expected: Kind::ALL.map(|kind| {
            game.moves
                .iter()
                .map(|one| one.expected[kind as usize])
                .sum()
        }),
    };
    let moves = serde_json::to_string(&findings).expect("what is stored has only string keys");
    let id = game.played.id.clone();
    let review = Review::of(String::new(), vec![game]);
    let mut puzzles = Vec::new();
    for place in review.homework() {
        let pgn = puzzle(place);
        let cards = deck_of(&pgn)?.cards();
        let homework = Homework {
            game: id.clone(),
            ply: place.ply as u32,
            time,
            worth: place.moment.worth_as_a_puzzle(),
            cards,
        };
        puzzles.extend((!homework.cards.is_empty()).then_some(Puzzle { homework, pgn }));
    }
    library.add_review(
        player,
        &id,
        &StoredReview {
            made_by,
            totals,
            moves,
        },
        &puzzles,
    )
}

/// Of puzzles that the library has kept.
pub(super) fn deck_of(pgn: &str) -> Result<Deck> {
    let mut files = Files::default();
    for record in own_games(pgn)? {
        files.add(record.game, false)?;
    }
    Deck::new(
        files
            .sort(None, SetUps::Puzzles)
            .map_err(|_| unreadable())?
            .chapters,
    )
}

/// The reviews that the library has of these games, by their ids.
pub(in crate::app) fn restore(
    library: &Library,
    player: PlayerId,
    ids: &[String],
) -> Result<HashMap<String, (ReviewedGame, MadeBy)>> {
    let mut reviews = library.reviews(player, ids)?;
    let mut restored = HashMap::new();
    for stored in library.games(player, ids)? {
        let Some(review) = reviews.remove(&stored.line.id) else {
            continue;
        };
        let findings: Findings = serde_json::from_str(&review.moves).map_err(|_| unreadable())?;
        let peers = Player {
            rating: findings.rating,
            given: findings.given,
            opponent_lead: findings.opponent_lead,
            base_seconds: findings.clock[0],
            increment_seconds: findings.clock[1],
        };
        let game = game_of(&stored)?;
        let GameMoves { id, facts, .. } = stored.line;
        let played = PlayedGame::new(id.clone(), facts, game, peers);
        let steps = played.game.line().steps();
        let restore = |one: StoredMove| {
            let (state, _) = steps.get(one.ply)?;
            one.restore(state, &played)
        };
        let moves = findings
            .moves
            .into_iter()
            .map(restore)
            .collect::<Option<_>>()
            .ok_or_else(unreadable)?;
        restored.insert(id, (ReviewedGame { played, moves }, review.made_by));
    }
    Ok(restored)
}

impl StoredMove {
    fn new(one: &ReviewedMove) -> Self {
        let moment = one.moment.as_ref().map(|moment| StoredMoment {
            played: StoredVerdict::new(&moment.verdict),
            better: moment.verdict.better.as_deref().map(StoredVerdict::new),
            risk: moment.risk,
            own_chance: moment.own_chance,
            best_chance: moment.best_chance,
            also_good: moment
                .also_good
                .iter()
                .copied()
                .map(stored::write_move)
                .collect(),
        });
        Self {
            ply: one.ply,
            standing: one.standing,
            eval: one.eval,
            expected: one.expected,
            moment,
        }
    }

    fn restore(self, state: &GameState, game: &PlayedGame) -> Option<ReviewedMove> {
        let moment = match self.moment {
            Some(moment) => Some(Box::new(moment.restore(state)?)),
            None => None,
        };
        Some(ReviewedMove {
            ply: self.ply,
            phase: Phase::of(state.position()),
            standing: self.standing,
            time_left: game.time_left(self.ply),
            eval: self.eval,
            expected: self.expected,
            moment,
        })
    }
}

impl StoredMoment {
    fn restore(self, state: &GameState) -> Option<Moment> {
        let position = state.position();
        let better = match self.better {
            Some(better) => Some(better.restore(position)?.into()),
            None => None,
        };
        Some(Moment {
            state: state.clone(),
            verdict: Verdict {
                better,
                ..self.played.restore(position)?
            },
            risk: self.risk,
            own_chance: self.own_chance,
            best_chance: self.best_chance,
            also_good: self
                .also_good
                .iter()
                .map(|uci| stored::read_move(position, uci))
                .collect::<Option<_>>()?,
        })
    }
}
