//! The training games, as `scripts/risk/prior.py` writes them.
//!
//! A line has White's rating, Black's, the base time, the increment, `dated` or `recent`, a word
//! with a [`Verdict`]'s letter for each ply, and the moves in SAN, with spaces between them all.

use std::error::Error;

use shakmaty::{Chess, Move, Position, san::SanPlus};

use crate::{chess::state::RECENT_PLIES, human::player::Player};

pub(super) type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What Lichess's analysis says of a move.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    /// A digit from 0 to 3, in an open game: how many of three growing thresholds its loss reaches.
    /// It is kept as a share of the three.
    Fault(f32),
    /// `w`: the game was as good as won for one side.
    Won,
    /// Any other letter.
    Unknown,
}

/// A position of a game, and the move played in it.
pub(super) struct Turn {
    pub position: Chess,
    /// The moves that led here, the latest first.
    pub recent: Vec<Move>,
    pub player: Player,
    pub dated: bool,
    pub played: Move,
    pub verdict: Verdict,
}

/// The game's first so many turns.
pub(super) fn turns(game: &str, most: usize) -> Result<Vec<Turn>> {
    let words: Vec<&str> = game.split_whitespace().collect();
    let [white, black, base, increment, age, verdicts, moves @ ..] = &words[..] else {
        return Err(format!("not a game: {game}").into());
    };
    let mut position = Chess::new();
    let mut recent = Vec::new();
    let mut turns = Vec::new();
    for (san, letter) in moves.iter().zip(verdicts.chars()).take(most) {
        let player = Player {
            rating: position.turn().fold_wb(white, black).parse()?,
            given: None,
            opponent_lead: 0,
            base_seconds: base.parse()?,
            increment_seconds: increment.parse()?,
        };
        let played = san.parse::<SanPlus>()?.san.to_move(&position)?;
        turns.push(Turn {
            position: position.clone(),
            recent: recent.clone(),
            player: player.against(position.turn().fold_wb(black, white).parse()?),
            dated: *age == "dated",
            played,
            verdict: match letter {
                '0'..='3' => Verdict::Fault(f32::from(letter as u8 - b'0') / 3.0),
                'w' => Verdict::Won,
                _ => Verdict::Unknown,
            },
        });
        position.play_unchecked(played);
        recent.insert(0, played);
        recent.truncate(RECENT_PLIES);
    }
    Ok(turns)
}
