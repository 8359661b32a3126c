//! The game so far: its moves, how it ended, and its PGN.

use std::time::{SystemTime, UNIX_EPOCH};

use chrono::{DateTime, Datelike};
use shakmaty::{ByColor, Color, KnownOutcome, Move, Position};

use crate::{
    app::save::Target,
    chess::{
        line::Line,
        pgn::{self, Game, Node, Variation},
        state::{GameState, Status},
    },
    error::{Error, Result},
};

#[derive(Debug, Clone)]
pub(super) struct Ending {
    pub outcome: KnownOutcome,
    pub reason: String,
}

pub(crate) struct Scoresheet {
    names: ByColor<String>,
    /// The start, and the state after each move.
    states: Vec<GameState>,
    /// An ending that the players chose.
    conceded: Option<Ending>,
}

impl Scoresheet {
    pub(crate) fn new(line: &Line, names: ByColor<String>) -> Self {
        let states = line.steps().into_iter().map(|(state, _)| state).collect();
        Self {
            names,
            states,
            conceded: None,
        }
    }

    pub(super) fn state(&self) -> &GameState {
        self.states.last().expect("the start is never taken back")
    }

    pub(super) fn turn(&self) -> Color {
        self.state().position().turn()
    }

    pub(super) fn play(&mut self, legal: Move) {
        self.states.push(self.state().after(legal));
    }

    /// Takes back this many plies, if so many have been played.
    pub(super) fn take_back(&mut self, plies: usize) -> bool {
        let is_possible = plies < self.states.len();
        if is_possible {
            self.states.truncate(self.states.len() - plies);
        }
        is_possible
    }

    pub(super) fn resign(&mut self) {
        let outcome = KnownOutcome::Decisive {
            winner: !self.turn(),
        };
        self.conceded = Some(Ending {
            outcome,
            reason: format!("{} resigns", title(self.turn())),
        });
    }

    pub(super) fn agree_draw(&mut self) {
        let reason = "Draw by agreement".to_owned();
        self.conceded = Some(Ending {
            outcome: KnownOutcome::Draw,
            reason,
        });
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        let state = self.state();
        let winner = !self.turn();
        let (outcome, reason) = match state.status() {
            Status::Playing => return self.conceded.clone(),
            Status::Checkmate => (
                KnownOutcome::Decisive { winner },
                format!("{} wins by checkmate", title(winner)),
            ),
            Status::Stalemate => (KnownOutcome::Draw, "Draw by stalemate".to_owned()),
            Status::Draw => (
                KnownOutcome::Draw,
                format!("Draw by {}", state.draw_reason()?),
            ),
        };
        Some(Ending { outcome, reason })
    }

    pub(crate) fn save(&self, target: &mut Target) -> Result<()> {
        self.save_as(target, self.ending().is_some())
    }

    pub(super) fn save_as(&self, target: &mut Target, is_finished: bool) -> Result<()> {
        let written = target.write(&self.pgn(), is_finished);
        written.map_err(|cause| Error::file("write", target.path(), cause))
    }

    fn pgn(&self) -> String {
        let ending = self.ending();
        let mut nodes: Vec<Node> = (self.states[1..].iter())
            .map(|state| Node {
                played: state.last_move(),
                ..Node::default()
            })
            .collect();
        if let (Some(last), Some(ending)) = (nodes.last_mut(), &ending) {
            last.comments.push(ending.reason.clone());
        }
        let tags = [
            ("Event", "Casual game"),
            ("Site", "?"),
            ("Date", &today()),
            ("Round", "-"),
            ("White", &self.names.white),
            ("Black", &self.names.black),
        ];
        pgn::write_game(&Game {
            tags: tags
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .into(),
            start: self.states[0].position().clone(),
            main_line: Variation {
                nodes,
                ..Variation::default()
            },
            result: ending.map(|ending| ending.outcome.as_str()),
        })
    }
}

pub(crate) fn title(side: Color) -> &'static str {
    side.fold_wb("White", "Black")
}

/// In UTC, as PGN writes dates.
fn today() -> String {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH).ok();
    match elapsed.and_then(|elapsed| DateTime::from_timestamp(elapsed.as_secs() as i64, 0)) {
        Some(now) => format!("{}.{:02}.{:02}", now.year(), now.month(), now.day()),
        None => "????.??.??".to_owned(),
    }
}
